//! The calls that a recursive E(n) makes to E, since E(n) reads E(n−1) down to E(1):
//!
//! ```text
//! without a memo   C(n) = 1 + Σ_{k<n} C(k) = 2^(n−1)
//! with one         1 + n(n−1)/2, all but n of them hits
//! ```

/// One call, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub n: usize,
    /// The call that made this one.
    pub caller: Option<usize>,
    /// The earlier call that first worked out the same E(n). With a memo, this call is a hit.
    pub repeats: Option<usize>,
}

/// Every call that E(`n`) makes, itself included.
pub fn call_tree(n: usize, memo: bool) -> Vec<Call> {
    fn call(n: usize, caller: Option<usize>, memo: bool, first: &mut [Option<usize>], calls: &mut Vec<Call>) {
        let (index, repeats) = (calls.len(), first[n]);
        calls.push(Call { n, caller, repeats });
        first[n].get_or_insert(index);
        if !memo || repeats.is_none() {
            (1..n).for_each(|i| call(n - i, Some(index), memo, first, calls));
        }
    }
    let mut calls = Vec::new();
    call(n, None, memo, &mut vec![None; n + 1], &mut calls);
    calls
}

/// The size of the tree without a memo, as a power of 2.
pub fn log2_plain_calls(n: usize) -> usize {
    n - 1
}

/// The size of the tree with a memo.
pub fn memoised_calls(n: usize) -> usize {
    1 + n * (n - 1) / 2
}
