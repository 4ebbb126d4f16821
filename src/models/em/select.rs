//! Choosing K, and the covariance structure, by BIC.

use super::{Em, Family, Fit, Plan, Search, best};
use crate::error::{Error, Result, listed};
use crate::limits;
use crate::models::mixture::Structure;
use std::ops::RangeInclusive;

/// `auto` goes up from 1 until so many sizes in a row are no better, or to the most below.
const PATIENCE: usize = 2;
const MOST_COMPONENTS: usize = 24;
const MOST_STATES: usize = 10;

/// The best fit of one size and structure.
#[derive(Clone, Debug)]
pub struct Choice {
    pub size: usize,
    pub structure: Structure,
    pub search: Search,
    pub fit: Fit,
    /// For an HMM, the number of stays in one state along the best paths.
    pub segments: Option<usize>,
}

/// The sizes that were tried, and the one that BIC chooses.
#[derive(Clone, Debug)]
pub struct Selection {
    pub choices: Vec<Choice>,
    pub chosen: usize,
    /// BIC goes on falling past the sizes tried, so `chosen` is only the one to show, as the notes explain.
    pub at_edge: bool,
    pub notes: Vec<String>,
}

/// The lowest BIC among sound fits, or else the first.
fn lowest(choices: &[Choice]) -> usize {
    best(
        choices.iter().map(|choice| if choice.fit.collapsed.is_empty() { -choice.fit.bic } else { f64::MIN }),
    )
}

impl Em<'_> {
    /// The plan's best fit.
    pub fn fit(&self, plan: &Plan) -> Result<Fit> {
        self.run(self.search(plan, &mut |_| ())?.start, &mut |_, _| ())
    }

    /// Fits each of `sizes`, or with `None` as many as BIC calls for, in each structure. `watch` sees every one.
    pub fn select(
        &self,
        plan: &Plan,
        sizes: Option<RangeInclusive<usize>>,
        structures: &[Structure],
        watch: &mut dyn FnMut(&Choice),
    ) -> Result<Selection> {
        let each = plan.family.gaussians_each();
        let (least, wanted) = sizes.clone().map_or(
            (1, if plan.family == Family::Gmm { MOST_COMPONENTS } else { MOST_STATES }),
            RangeInclusive::into_inner,
        );
        if least > wanted {
            return Err(Error::usage(
                format!("the range {least}..{wanted} is empty"),
                "Put the smaller size first.",
            ));
        }
        limits::STATES.check(wanted)?;
        self.admit(&Plan { size: least, ..plan.clone() })?;
        let possible = (self.most_states((wanted + 1) * each) / each).min(limits::STATES.most / each);
        let (most, mut notes) = (wanted.min(possible), Vec::new());
        if most < wanted && sizes.is_some() {
            notes.push(format!("The data has too few distinct rows for K above {most}."));
        }
        let mut choices = Vec::new();
        for &structure in
            if structures.is_empty() { std::slice::from_ref(&plan.structure) } else { structures }
        {
            let first = choices.len();
            for size in least..=most {
                choices.push(self.choice(plan, size, structure)?);
                choices.last().into_iter().for_each(&mut *watch);
                if sizes.is_none() && size - least >= lowest(&choices[first..]) + PATIENCE {
                    break;
                }
            }
        }
        let mut chosen = lowest(&choices);
        let Choice { size, structure, fit, .. } = &choices[chosen];
        // The lowest BIC at an edge is a minimum only if the size beyond it is worse.
        let beyond = [
            (*size == most && most < possible).then_some(most + 1),
            (*size == least && least > 1).then(|| least - 1),
        ];
        let beyond = beyond
            .into_iter()
            .flatten()
            .next()
            .filter(|_| least < most)
            .map(|size| self.choice(plan, size, *structure))
            .transpose()?;
        let at_edge =
            beyond.as_ref().is_some_and(|beyond| beyond.fit.collapsed.is_empty() && beyond.fit.bic < fit.bic);
        if let Some(beyond) = beyond.filter(|_| at_edge) {
            let falling =
                format!("BIC is still falling at K = {size}, the edge of the range, so it chooses no K.");
            notes.push(match bend(&choices, &beyond) {
                Some(bend) => {
                    chosen = bend;
                    format!(
                        "{falling} Shown is K = {}, after which it falls much more slowly.",
                        choices[bend].size
                    )
                }
                None => {
                    format!("{falling} That fit is shown, but is not a choice; widen the range or give K.")
                }
            });
            if plan.family != Family::Gmm && beyond.size > most {
                notes.push("On an autocorrelated series more states always fit better. Compare the counts of segments.".to_owned());
            }
        } else if least < most {
            notes.push(format!(
                "K = {size} has the lowest BIC, of K from {least} to {}.",
                choices.iter().map(|choice| choice.size).fold(0, usize::max)
            ));
        }
        let shown = choices[chosen].fit.bic;
        let passed =
            choices.iter().filter(|choice| !choice.fit.collapsed.is_empty() && choice.fit.bic < shown);
        let passed: Vec<String> = passed.map(|choice| choice.size.to_string()).collect();
        if !passed.is_empty() {
            notes.push(format!(
                "K = {} collapsed onto a few distinct values, and cannot be chosen.",
                listed(passed)
            ));
        }
        Ok(Selection { choices, chosen, at_edge, notes })
    }

    fn choice(&self, plan: &Plan, size: usize, structure: Structure) -> Result<Choice> {
        let template = plan.template.clone().filter(|_| size == plan.size && structure == plan.structure);
        let search = self.search(&Plan { size, structure, template, ..plan.clone() }, &mut |_| ())?;
        let fit = self.run(search.start.clone(), &mut |_, _| ())?;
        let labels =
            (plan.family != Family::Gmm).then(|| fit.model.labels(self.data, self.cancel)).transpose()?;
        let segments = labels.map(|labels| {
            self.data.sequences().map(|range| labels[range].chunk_by(|a, b| a == b).count()).sum()
        });
        Ok(Choice { size, structure, search, fit, segments })
    }
}

/// The last size after which BIC never again falls by even a third as much, if there is one short of the edge.
fn bend(choices: &[Choice], beyond: &Choice) -> Option<usize> {
    let line: Vec<(usize, &Choice)> = choices
        .iter()
        .chain([beyond])
        .enumerate()
        .filter(|(_, choice)| choice.structure == beyond.structure)
        .collect();
    let falls: Vec<f64> = line.windows(2).map(|pair| pair[0].1.fit.bic - pair[1].1.fit.bic).collect();
    let sharpness =
        |step: usize| falls[step] / falls[step + 1..].iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let sharp = (0..falls.len().saturating_sub(2))
        .rfind(|&step| sharpness(step) > 3.0 && line[step + 1].1.fit.collapsed.is_empty());
    sharp.filter(|_| beyond.size > choices[0].size).map(|step| line[step + 1].0)
}
