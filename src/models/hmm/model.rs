//! A hidden Markov model's parameters. Matrices are flat and stored by rows.

use crate::error::{Error, Result};
use crate::limits;
use crate::models::em::{Entry, Parameters, Part, check_numbers};
use crate::models::mixture::{Gaussians, Gmm, column_name};

/// What each state emits.
#[derive(Clone, Debug, PartialEq)]
pub enum Emission {
    /// `probabilities` is K × V.
    Categorical {
        symbols: Vec<String>,
        probabilities: Vec<f64>,
    },
    Poisson {
        rates: Vec<f64>,
    },
    Gaussian(Gaussians),
    /// A mixture for each state, all of one size, dimension and structure. Their own `columns` are not read.
    Mixture(Vec<Gmm>),
}

/// A hidden Markov model. Its matrices are flat, by rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Hmm {
    pub states: Vec<String>,
    pub start: Vec<f64>,
    /// K × K, from a row's state to a column's.
    pub transition: Vec<f64>,
    /// Each state's probability of ending the sequence. With it, a transition row and its stop sum to 1.
    pub stop: Option<Vec<f64>>,
    pub emission: Emission,
    /// The names of the columns that it was fitted to; empty if they are not known.
    pub columns: Vec<String>,
}

impl Hmm {
    /// A model with no stop, whose states are named 1, 2 and so on.
    pub fn new(start: Vec<f64>, transition: Vec<f64>, emission: Emission) -> Self {
        let states = (1..=start.len()).map(|number| number.to_string()).collect();
        Self { states, start, transition, stop: None, emission, columns: Vec::new() }
    }

    pub fn size(&self) -> usize {
        self.start.len()
    }

    fn component_name(&self, component: usize) -> String {
        match &self.emission {
            Emission::Mixture(mixtures) => {
                let each = mixtures[0].size();
                format!("{}.{}", self.states[component / each], component % each + 1)
            }
            _ => self.states[component].clone(),
        }
    }

    fn check_shape(&self) -> Result<()> {
        let k = self.size();
        limits::STATES.check(k)?;
        let emits = match &self.emission {
            Emission::Categorical { symbols, probabilities } => probabilities.len() == k * symbols.len(),
            Emission::Poisson { rates } => rates.len() == k,
            Emission::Gaussian(gaussians) => gaussians.check_shape(k, &self.columns).map(|()| true)?,
            Emission::Mixture(mixtures) => {
                let form = |gmm: &Gmm| (gmm.size(), gmm.components.dimension, gmm.components.structure);
                if mixtures.iter().any(|gmm| form(gmm) != form(&mixtures[0]) || gmm.size() == 0) {
                    let remedy = "Give each the same number of components, columns and covariance structure.";
                    return Err(Error::input("the states' mixtures differ in form", remedy));
                }
                mixtures.iter().try_for_each(|gmm| gmm.components.check_shape(gmm.size(), &self.columns))?;
                mixtures.len() == k
            }
        };
        let stops = self.stop.as_ref().is_none_or(|stop| stop.len() == k);
        if k > 0 && emits && stops && self.states.len() == k && self.transition.len() == k * k {
            return Ok(());
        }
        let remedy = "Give every state a name, a start, a row of transitions and an emission.";
        Err(Error::input("the parts of the model differ in their number of states", remedy))
    }
}

/// Which state's mixture holds an entry, and where.
fn within(mixtures: &[Gmm], entry: Entry) -> (usize, Entry) {
    let rows = mixtures[0].shape(entry.part).0;
    (entry.row / rows, Entry { row: entry.row % rows, ..entry })
}

impl Parameters for Hmm {
    fn parts(&self) -> &'static [Part] {
        use Part::{Covariances, Means, Rates, Start, Transition, Weights};
        match self.emission {
            Emission::Categorical { .. } => &[Start, Transition, Part::Emission],
            Emission::Poisson { .. } => &[Start, Transition, Rates],
            Emission::Gaussian(_) => &[Start, Transition, Means, Covariances],
            Emission::Mixture(_) => &[Start, Transition, Weights, Means, Covariances],
        }
    }

    fn shape(&self, part: Part) -> (usize, usize) {
        let k = self.size();
        match (part, &self.emission) {
            (Part::Start, _) => (1, k),
            (Part::Transition, _) => (k, k + usize::from(self.stop.is_some())),
            (Part::Emission, Emission::Categorical { symbols, .. }) => (k, symbols.len()),
            (Part::Rates, Emission::Poisson { .. }) => (k, 1),
            (_, Emission::Gaussian(gaussians)) => gaussians.shape(part),
            (_, Emission::Mixture(mixtures)) => (k * mixtures[0].shape(part).0, mixtures[0].shape(part).1),
            _ => (0, 0),
        }
    }

    fn get(&self, entry: Entry) -> f64 {
        let (Entry { part, row, column }, k) = (entry, self.size());
        match (part, &self.stop, &self.emission) {
            (Part::Start, ..) => self.start[column],
            (Part::Transition, Some(stop), _) if column == k => stop[row],
            (Part::Transition, ..) => self.transition[row * k + column],
            (.., Emission::Categorical { symbols, probabilities }) => {
                probabilities[row * symbols.len() + column]
            }
            (.., Emission::Poisson { rates }) => rates[row],
            (.., Emission::Gaussian(gaussians)) => gaussians.get(entry),
            (.., Emission::Mixture(mixtures)) => {
                let (state, entry) = within(mixtures, entry);
                mixtures[state].get(entry)
            }
        }
    }

    fn set(&mut self, entry: Entry, value: f64) {
        let (Entry { part, row, column }, k) = (entry, self.size());
        match (part, &mut self.stop, &mut self.emission) {
            (Part::Start, ..) => self.start[column] = value,
            (Part::Transition, Some(stop), _) if column == k => stop[row] = value,
            (Part::Transition, ..) => self.transition[row * k + column] = value,
            (.., Emission::Categorical { symbols, probabilities }) => {
                probabilities[row * symbols.len() + column] = value;
            }
            (.., Emission::Poisson { rates }) => rates[row] = value,
            (.., Emission::Gaussian(gaussians)) => gaussians.set(entry, value),
            (.., Emission::Mixture(mixtures)) => {
                let (state, entry) = within(mixtures, entry);
                mixtures[state].set(entry, value);
            }
        }
    }

    fn row_name(&self, part: Part, row: usize) -> String {
        let name = |component| self.component_name(component);
        match (part, &self.emission) {
            (Part::Start, _) => String::new(),
            (Part::Means | Part::Covariances, Emission::Gaussian(gaussians)) => {
                gaussians.row_name(part, row, name, &self.columns)
            }
            (Part::Means | Part::Covariances, Emission::Mixture(mixtures)) => {
                mixtures[0].components.row_name(part, row, name, &self.columns)
            }
            _ => self.states[row].clone(),
        }
    }

    fn column_name(&self, part: Part, column: usize) -> String {
        match (part, &self.emission) {
            (Part::Start | Part::Transition, _) => {
                self.states.get(column).map_or("stop", String::as_str).to_owned()
            }
            (_, Emission::Categorical { symbols, .. }) => symbols[column].clone(),
            (Part::Rates, _) => "rate".to_owned(),
            (Part::Weights, _) => (column + 1).to_string(),
            _ => column_name(&self.columns, column),
        }
    }

    fn check(&self) -> Result<()> {
        self.check_shape()?;
        check_numbers(self)?;
        let name = |component| format!("state {}", self.component_name(component));
        match &self.emission {
            Emission::Gaussian(gaussians) => gaussians.check_covariances(name),
            Emission::Mixture(mixtures) => mixtures.iter().enumerate().try_for_each(|(state, gmm)| {
                gmm.components.check_covariances(|component| name(state * gmm.size() + component))
            }),
            _ => Ok(()),
        }
    }
}
