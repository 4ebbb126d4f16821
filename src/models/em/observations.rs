//! What a model is fitted to or run on: symbols, counts or points, cut into sequences.

use crate::error::{Error, Result};
use crate::limits;
use foldhash::HashMap;
use std::ops::Range;

/// The id of a symbol or count that was not observed.
pub const MISSING: u32 = u32::MAX;

/// Rows of real numbers, stored by column. NaN is a missing cell.
#[derive(Clone, Debug, Default)]
pub struct Points {
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
}

impl Points {
    /// Columns named x1, x2 and so on.
    pub fn unnamed(columns: Vec<Vec<f64>>) -> Self {
        Self { names: (1..=columns.len()).map(|number| format!("x{number}")).collect(), columns }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    pub fn dimension(&self) -> usize {
        self.columns.len()
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[row]).collect()
    }
}

/// The observations themselves, of one of three kinds.
#[derive(Clone, Debug)]
pub enum Values {
    /// Each id is [`MISSING`] or indexes `names`. A model matches the names with its own.
    Symbols {
        ids: Vec<u32>,
        names: Vec<String>,
    },
    /// Each id is [`MISSING`] or indexes `counts`, so that a mass is computed once for each distinct count.
    Counts {
        ids: Vec<u32>,
        counts: Vec<f64>,
    },
    Points(Points),
}

impl Values {
    /// Symbols numbered in their order of appearance. `None` is a missing one.
    pub fn symbols<'a>(symbols: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let (mut names, mut known) = (Vec::new(), HashMap::default());
        let mut id = |symbol: &'a str| {
            *known.entry(symbol).or_insert_with(|| {
                names.push(symbol.to_owned());
                names.len() as u32 - 1
            })
        };
        let ids = symbols.into_iter().map(|symbol| symbol.map_or(MISSING, &mut id)).collect();
        Self::Symbols { ids, names }
    }

    /// Counts for a Poisson model. NaN is a missing one; an error carries the index of a number that is no count.
    pub fn counts(numbers: &[f64]) -> Result<Self> {
        let (mut counts, mut known) = (Vec::new(), HashMap::default());
        let mut ids = Vec::with_capacity(numbers.len());
        for (index, &number) in numbers.iter().enumerate() {
            if number.is_nan() {
                ids.push(MISSING);
                continue;
            }
            if !(0.0..9e15).contains(&number) || number as u64 as f64 != number {
                let remedy =
                    "A Poisson model needs whole numbers from 0 up; use Gaussian emissions for others.";
                return Err(Error::input(format!("{number} is not a count"), remedy).at_observation(index));
            }
            ids.push(*known.entry(number as u64).or_insert_with(|| {
                counts.push(number.abs());
                counts.len() as u32 - 1
            }));
        }
        Ok(Self::Counts { ids, counts })
    }

    fn len(&self) -> usize {
        match self {
            Self::Symbols { ids, .. } | Self::Counts { ids, .. } => ids.len(),
            Self::Points(points) => points.rows(),
        }
    }
}

/// Values end to end, and where each sequence ends. An observation's index counts through all sequences.
#[derive(Clone, Debug)]
pub struct Observations {
    values: Values,
    ends: Vec<usize>,
}

impl Observations {
    /// `ends` rises to the number of values. Empty sequences are dropped.
    pub fn new(values: Values, mut ends: Vec<usize>) -> Result<Self> {
        let length = values.len();
        if length == 0 {
            return Err(Error::input("there are no observations", "Give at least one."));
        }
        assert!(ends.is_sorted() && ends.last() == Some(&length), "the sequences must cover the values");
        limits::OBSERVATIONS.check(length)?;
        if let Values::Points(points) = &values {
            limits::COLUMNS.check(points.dimension())?;
            assert!(points.columns.iter().all(|column| column.len() == length), "columns differ in length");
        }
        ends.dedup();
        ends.retain(|&end| end > 0);
        Ok(Self { values, ends })
    }

    /// One sequence, or the rows of a mixture.
    pub fn single(values: Values) -> Result<Self> {
        let length = values.len();
        Self::new(values, vec![length])
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    pub fn points(&self) -> Option<&Points> {
        match &self.values {
            Values::Points(points) => Some(points),
            _ => None,
        }
    }

    /// The number of observations in all sequences together, which is at least 1.
    pub fn length(&self) -> usize {
        self.values.len()
    }

    pub fn sequence_count(&self) -> usize {
        self.ends.len()
    }

    pub fn sequence(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    pub fn sequences(&self) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        (0..self.ends.len()).map(|index| self.sequence(index))
    }

    /// Which sequence holds an observation.
    pub fn sequence_of(&self, observation: usize) -> usize {
        self.ends.partition_point(|&end| end <= observation)
    }

    /// Whether nothing at all was observed at this index.
    pub fn is_missing(&self, observation: usize) -> bool {
        match &self.values {
            Values::Symbols { ids, .. } | Values::Counts { ids, .. } => ids[observation] == MISSING,
            Values::Points(points) => points.columns.iter().all(|column| column[observation].is_nan()),
        }
    }

    /// The number of observations that are not wholly missing.
    pub fn observed(&self) -> usize {
        match &self.values {
            Values::Symbols { ids, .. } | Values::Counts { ids, .. } => {
                ids.iter().filter(|&&id| id != MISSING).count()
            }
            Values::Points(points) => {
                let unseen = points.columns[0].iter().enumerate().filter(|(_, cell)| cell.is_nan());
                points.rows() - unseen.filter(|&(row, _)| self.is_missing(row)).count()
            }
        }
    }

    /// An observation as text, with `?` for what is missing.
    pub fn label(&self, observation: usize) -> String {
        let number = |value: f64| if value.is_nan() { "?".to_owned() } else { value.to_string() };
        match &self.values {
            Values::Symbols { ids, names } => {
                names.get(ids[observation] as usize).map_or("?", String::as_str).to_owned()
            }
            Values::Counts { ids, counts } => {
                number(counts.get(ids[observation] as usize).copied().unwrap_or(f64::NAN))
            }
            Values::Points(points) => {
                points.row(observation).into_iter().map(number).collect::<Vec<_>>().join(", ")
            }
        }
    }

    /// A copy of some stretches, each as a sequence of its own.
    pub fn select(&self, stretches: &[Range<usize>]) -> Result<Self> {
        fn pick<T: Copy>(all: &[T], stretches: &[Range<usize>]) -> Vec<T> {
            stretches.iter().flat_map(|stretch| &all[stretch.clone()]).copied().collect()
        }
        let values = match &self.values {
            Values::Symbols { ids, names } => {
                Values::Symbols { ids: pick(ids, stretches), names: names.clone() }
            }
            Values::Counts { ids, counts } => {
                Values::Counts { ids: pick(ids, stretches), counts: counts.clone() }
            }
            Values::Points(Points { names, columns }) => Values::Points(Points {
                names: names.clone(),
                columns: columns.iter().map(|column| pick(column, stretches)).collect(),
            }),
        };
        let ends = stretches.iter().scan(0, |end, stretch| {
            *end += stretch.len();
            Some(*end)
        });
        Self::new(values, ends.collect())
    }
}

/// The error for a model that emits `wanted` and data of another kind.
pub(crate) fn wrong_kind(wanted: &str, data: &Observations) -> Error {
    let found = match data.values {
        Values::Symbols { .. } => "symbols",
        Values::Counts { .. } => "counts",
        Values::Points(_) => "numbers",
    };
    Error::input(
        format!("the model is of {wanted}, and the data is {found}"),
        "Use a model of the data's kind.",
    )
}
