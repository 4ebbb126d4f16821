//! JSON that is produced while it is written, so that a large result is never held twice.

use crate::error::Result;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::Write;

/// A number that is not finite, such as the logarithm of zero, is written as `null`.
pub enum Json<'a> {
    Value(serde_json::Value),
    Text(Cow<'a, str>),
    Numbers(&'a [f64]),
    List(usize, Box<dyn Fn(usize) -> Json<'a> + 'a>),
    Object(Vec<(&'static str, Json<'a>)>),
    /// A large value, which is made only if JSON is the format asked for.
    Deferred(Box<dyn Fn() -> serde_json::Value + 'a>),
}

impl<'a> Json<'a> {
    pub fn list(len: usize, item: impl Fn(usize) -> Json<'a> + 'a) -> Self {
        Self::List(len, Box::new(item))
    }

    pub fn object(fields: impl Into<Vec<(&'static str, Json<'a>)>>) -> Self {
        Self::Object(fields.into())
    }

    pub fn write_line(&self, out: &mut dyn Write) -> Result<()> {
        // The serialiser writes a few bytes at a time, which is slow through a trait object.
        let mut buffered = std::io::BufWriter::new(out);
        serde_json::to_writer(&mut buffered, self).map_err(std::io::Error::from)?;
        buffered.write_all(b"\n")?;
        buffered.into_inner().map_err(|error| error.into_error())?;
        Ok(())
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(serializer),
            Self::Deferred(make) => make().serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
            Self::List(len, item) => serializer.collect_seq((0..*len).map(item)),
            Self::Object(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}

macro_rules! plain_values {
    ($($type:ty),*) => {$(
        impl From<$type> for Json<'_> {
            fn from(value: $type) -> Self {
                Self::Value(value.into())
            }
        }
    )*};
}
plain_values!(f64, usize, bool, String, Option<f64>, Option<usize>, Vec<f64>, Vec<usize>, serde_json::Value);

impl<'a> From<&'a str> for Json<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a [f64]> for Json<'a> {
    fn from(numbers: &'a [f64]) -> Self {
        Self::Numbers(numbers)
    }
}
