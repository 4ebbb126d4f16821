//! The tabs. Each folder holds one tab's parameters, computation and views.

mod baum_welch;
mod common;
mod fitting;
mod forward_backward;
mod gmm;
mod lsa;
mod ngram;
mod parse;
mod span;
mod tag;
mod viterbi;

use crate::view::Pane;

/// In the order of the tab bar.
pub fn all() -> Vec<&'static Pane> {
    vec![
        span::TAB,
        viterbi::TAB,
        forward_backward::TAB,
        baum_welch::TAB,
        gmm::TAB,
        tag::TAB,
        parse::TAB,
        ngram::TAB,
        lsa::TAB,
    ]
}
