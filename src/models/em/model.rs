//! Either kind of model that EM fits.

use super::{Entry, Parameters, Part};
use crate::error::Result;
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::{Gaussians, Gmm};

/// What EM fits. [`Parameters`] reads and writes either kind alike.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    Hmm(Hmm),
    Gmm(Gmm),
}

macro_rules! either {
    ($model:expr, $inner:ident => $body:expr) => {
        match $model {
            Model::Hmm($inner) => $body,
            Model::Gmm($inner) => $body,
        }
    };
}

impl Model {
    /// K: the number of states or components.
    pub fn size(&self) -> usize {
        either!(self, model => model.size())
    }

    /// The names of the columns that it was fitted to; empty if it does not record them.
    pub fn columns(&self) -> &[String] {
        either!(self, model => &model.columns)
    }

    /// Its Gaussians, in the order of the rows of `Part::Means`: one set, or one for each state's mixture.
    pub fn gaussians(&self) -> Vec<&Gaussians> {
        match self {
            Self::Gmm(Gmm { components: set, .. })
            | Self::Hmm(Hmm { emission: Emission::Gaussian(set), .. }) => vec![set],
            Self::Hmm(Hmm { emission: Emission::Mixture(mixtures), .. }) => {
                mixtures.iter().map(|gmm| &gmm.components).collect()
            }
            Self::Hmm(_) => Vec::new(),
        }
    }

    pub(crate) fn gaussians_mut(&mut self) -> Vec<&mut Gaussians> {
        match self {
            Self::Gmm(Gmm { components: set, .. })
            | Self::Hmm(Hmm { emission: Emission::Gaussian(set), .. }) => vec![set],
            Self::Hmm(Hmm { emission: Emission::Mixture(mixtures), .. }) => {
                mixtures.iter_mut().map(|gmm| &mut gmm.components).collect()
            }
            Self::Hmm(_) => Vec::new(),
        }
    }

    /// How many numbers it holds in memory.
    pub(crate) fn numbers(&self) -> usize {
        let whole =
            self.parts().iter().filter(|&&part| part != Part::Covariances).map(|&part| self.shape(part));
        let covariances = self.gaussians().into_iter().map(|set| set.covariances.len());
        whole.map(|(rows, columns)| rows * columns).chain(covariances).sum()
    }

    pub fn state_name(&self, state: usize) -> String {
        match self {
            Self::Hmm(hmm) => hmm.states[state].clone(),
            Self::Gmm(_) => (state + 1).to_string(),
        }
    }
}

impl Parameters for Model {
    fn parts(&self) -> &'static [Part] {
        either!(self, model => model.parts())
    }

    fn shape(&self, part: Part) -> (usize, usize) {
        either!(self, model => model.shape(part))
    }

    fn get(&self, entry: Entry) -> f64 {
        either!(self, model => model.get(entry))
    }

    fn set(&mut self, entry: Entry, value: f64) {
        either!(self, model => model.set(entry, value));
    }

    fn row_name(&self, part: Part, row: usize) -> String {
        either!(self, model => model.row_name(part, row))
    }

    fn column_name(&self, part: Part, column: usize) -> String {
        either!(self, model => model.column_name(part, column))
    }

    fn check(&self) -> Result<()> {
        either!(self, model => model.check())
    }
}
