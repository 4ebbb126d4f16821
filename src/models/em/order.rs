//! Putting states in an order that does not depend on where EM started.

use super::{Model, Parameters, Part};
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::{Gaussians, Gmm};

/// The blocks of `table`, one for each state, in a new order.
fn picked<T: Clone>(table: &[T], order: &[usize]) -> Vec<T> {
    let each = table.len() / order.len();
    order.iter().flat_map(|&state| &table[state * each..][..each]).cloned().collect()
}

fn pick_gaussians(set: &mut Gaussians, order: &[usize]) {
    (set.means, set.covariances) = (picked(&set.means, order), picked(&set.covariances, order));
}

fn pick_components(gmm: &mut Gmm, order: &[usize]) {
    gmm.weights = picked(&gmm.weights, order);
    pick_gaussians(&mut gmm.components, order);
}

fn rising(count: usize, key: impl Fn(usize) -> Vec<f64>) -> Vec<usize> {
    let (keys, mut order): (Vec<_>, Vec<_>) = (0..count).map(|index| (key(index), index)).unzip();
    order.sort_by(|&a, &b| keys[a].partial_cmp(&keys[b]).unwrap_or(std::cmp::Ordering::Equal));
    order
}

impl Model {
    /// Gives state i the parameters of state `order[i]`. Names stay in place. If a state is named twice, rows need rescaling.
    pub(super) fn rearrange(&mut self, order: &[usize]) {
        let hmm = match self {
            Self::Gmm(gmm) => return pick_components(gmm, order),
            Self::Hmm(hmm) => hmm,
        };
        hmm.start = picked(&hmm.start, order);
        hmm.transition =
            picked(&hmm.transition, order).chunks(order.len()).flat_map(|row| picked(row, order)).collect();
        hmm.stop = hmm.stop.as_ref().map(|stop| picked(stop, order));
        match &mut hmm.emission {
            Emission::Categorical { probabilities: table, .. } | Emission::Poisson { rates: table } => {
                *table = picked(table, order)
            }
            Emission::Gaussian(gaussians) => pick_gaussians(gaussians, order),
            Emission::Mixture(mixtures) => *mixtures = picked(mixtures, order),
        }
    }

    /// Rearranges this start so that `fitted`, which EM reached from it, would come out by rising mean: of the
    /// first column, of the count, or of the symbol's place in the alphabet.
    pub(super) fn sort_as(&mut self, fitted: &Self) {
        if let Self::Hmm(Hmm { emission: Emission::Mixture(mixtures), .. }) = self {
            for (gmm, set) in mixtures.iter_mut().zip(fitted.gaussians()) {
                pick_components(gmm, &rising(set.size(), |component| set.mean(component).to_vec()));
            }
        }
        let mean = |state: usize| match fitted {
            Self::Hmm(Hmm { emission: Emission::Categorical { .. }, .. }) => {
                vec![
                    fitted
                        .row(Part::Emission, state)
                        .iter()
                        .zip(0..)
                        .map(|(share, place)| share * f64::from(place))
                        .sum(),
                ]
            }
            Self::Hmm(Hmm { emission: Emission::Poisson { rates }, .. }) => vec![rates[state]],
            Self::Hmm(Hmm { emission: Emission::Mixture(mixtures), .. }) => {
                let Gmm { weights, components, .. } = &mixtures[state];
                vec![
                    weights
                        .iter()
                        .enumerate()
                        .map(|(component, weight)| weight * components.mean(component)[0])
                        .sum(),
                ]
            }
            _ => fitted.row(Part::Means, state),
        };
        self.rearrange(&rising(fitted.size(), mean));
    }
}
