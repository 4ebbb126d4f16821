//! The kinds of start, and the turns that they take in a search.

use super::{Family, Init};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Asked(Init),
    /// K-means with the correlations taken out.
    Sphered,
    /// The points nearest to random ones.
    Nearest,
    /// Uneven slices across a random direction.
    Slices,
    /// Small neighbourhoods of random points.
    Narrow,
    /// Random stretches of time.
    Windows,
    /// Each sequence cut into equal parts, as suits a left-to-right model.
    Stages,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Asked(init) => init.name(),
            Self::Sphered => "sphered",
            Self::Nearest => "nearest",
            Self::Slices => "slices",
            Self::Narrow => "narrow",
            Self::Windows => "windows",
            Self::Stages => "stages",
        }
    }

    /// The kind of a search's start number `index`.
    pub fn in_turn(family: Family, index: usize) -> Self {
        use Kind::{Narrow, Nearest, Slices, Sphered, Stages, Windows};
        let [random, kmeans, quantiles] = Init::ALL.map(Kind::Asked);
        let (once, cycle): (&[Self], &[Self]) = match family {
            Family::Gmm => {
                (&[kmeans, quantiles], &[Sphered, Narrow, Nearest, kmeans, random, Narrow, Slices])
            }
            Family::Categorical => (&[kmeans, random, Stages, quantiles], &[Windows, random, kmeans, random]),
            _ => (&[kmeans, quantiles, Stages], &[Windows, Nearest, Narrow, Sphered, Slices, random, kmeans]),
        };
        once.get(index).copied().unwrap_or_else(|| cycle[(index - once.len()) % cycle.len()])
    }
}
