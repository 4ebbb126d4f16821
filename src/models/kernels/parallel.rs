//! Parallel sums whose grouping, and so whose rounding, does not depend on the number of threads.

use crate::error::Result;

/// Halves `items` down to at most `leaf` of them, and merges the results in order. The earliest error wins.
pub fn reduce<I: Send, T: Send>(
    items: &mut [I],
    leaf: usize,
    work: &(dyn Fn(&mut [I]) -> Result<T> + Sync),
    merge: &(dyn Fn(T, T) -> T + Sync),
) -> Result<T> {
    if items.len() <= leaf.max(1) {
        return work(items);
    }
    let (left, right) = items.split_at_mut(items.len() / 2);
    let (left, right) = rayon::join(|| reduce(left, leaf, work, merge), || reduce(right, leaf, work, merge));
    Ok(merge(left?, right?))
}

pub fn add(sums: &mut [f64], more: &[f64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// Cuts the front off a table that is being shared out. An empty table, which nobody wants, stays empty.
pub fn share<'a, T>(table: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    table.split_off_mut(..length).unwrap_or_default()
}
