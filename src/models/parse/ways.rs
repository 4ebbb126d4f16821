//! Exact counts. The chart adds a product at a time, which is done in place here; `BigUint` would
//! allocate for each.

use super::Semiring;
use num_bigint::BigUint;
use std::f64::consts::LN_2;
use std::fmt::{self, Display, Formatter};

/// A number of derivations. It displays as its digits, or as `infinite`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ways(
    /// Digits in base 2⁶⁴ from the lowest, of which the last is not 0. `None` is infinitely many.
    Option<Vec<u64>>,
);

impl Ways {
    pub const INFINITE: Self = Self(None);

    pub fn of(count: u64) -> Self {
        Self(Some(if count == 0 { Vec::new() } else { vec![count] }))
    }

    pub fn is_infinite(&self) -> bool {
        self.0.is_none()
    }

    /// The count, if it fits a machine word.
    pub fn small(&self) -> Option<u64> {
        self.0.as_ref().filter(|digits| digits.len() < 2).map(|digits| digits.iter().sum())
    }

    pub fn ln(&self) -> f64 {
        match self.0.as_deref() {
            None => f64::INFINITY,
            Some([lower @ .., low, high]) => {
                (*high as f64 * 2f64.powi(64) + *low as f64).ln() + lower.len() as f64 * 64.0 * LN_2
            }
            Some(digits) => (digits.iter().sum::<u64>() as f64).ln(),
        }
    }
}

impl Display for Ways {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(digits) = &self.0 else { return out.write_str("infinite") };
        let bytes: Vec<u8> = digits.iter().flat_map(|digit| digit.to_le_bytes()).collect();
        BigUint::from_bytes_le(&bytes).fmt(out)
    }
}

/// `sum += a × b` by long multiplication, where neither factor is 0.
#[inline]
fn multiply_into(sum: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    // The product has at least this many digits, so no leading zero is left.
    if sum.len() < a.len() + b.len() - 1 {
        sum.resize(a.len() + b.len() - 1, 0);
    }
    for (shift, &factor) in short.iter().enumerate() {
        let mut carry = 0;
        for (digit, &other) in sum[shift..].iter_mut().zip(long) {
            (*digit, carry) = factor.carrying_mul_add(other, *digit, carry);
        }
        let mut place = shift + long.len();
        while carry != 0 {
            if place == sum.len() {
                sum.push(0);
            }
            let (digit, overflowed) = sum[place].overflowing_add(carry);
            (sum[place], carry, place) = (digit, overflowed.into(), place + 1);
        }
    }
}

impl Semiring for Ways {
    const ZERO: Self = Self(Some(Vec::new()));

    fn is_zero(&self) -> bool {
        self.0.as_ref().is_some_and(Vec::is_empty)
    }

    fn add(&mut self, other: &Self) {
        self.add_product(other, &Self::of(1));
    }

    fn times(&self, other: &Self) -> Self {
        let mut product = Self::ZERO;
        product.add_product(self, other);
        product
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        match (&mut self.0, &a.0, &b.0) {
            _ if a.is_zero() || b.is_zero() => {}
            (Some(sum), Some(a), Some(b)) => multiply_into(sum, a, b),
            _ => *self = Self::INFINITE,
        }
    }

    #[inline]
    fn set_to_dot(&mut self, left: &[Self], right: &[Self]) {
        self.0.get_or_insert_default().clear();
        left.iter().zip(right).for_each(|(left, right)| self.add_product(left, right));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_products_carry_as_a_big_integer_library_does() {
        let seeds = [0, 1, u64::MAX, 3, u64::MAX - 1, 1 << 63];
        let mut numbers: Vec<_> = seeds.map(|seed| (Ways::of(seed), BigUint::from(seed))).into();
        for index in 0..3_000 {
            let [mut sum, a, b] =
                [7, 11, 13].map(|stride| numbers[(index * stride + index / stride) % numbers.len()].clone());
            sum.0.add_product(&a.0, &b.0);
            sum.1 += a.1 * b.1;
            assert_eq!(sum.0, Ways(Some(sum.1.to_u64_digits())));
            assert_eq!(sum.0.to_string(), sum.1.to_string());
            numbers.extend((sum.1.bits() < 600 && numbers.len() < 101).then_some(sum));
        }
        assert!(numbers.iter().any(|(_, number)| number.bits() > 400));
    }
}
