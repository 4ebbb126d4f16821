//! The matrices from the counts to the reconstruction, each cell with its working.

use super::analysis::{Analysis, noun};
use super::words::{TERMS, WEIGHT_COLUMN};
use crate::error::{counted, quoted};
use crate::explain::{
    Axis, Cell, Explanation, Factor, Grid, Place, Term, Tone, Value, significant, subscript,
};
use crate::models::lsa::{Side, Weighting};
use crate::view::{At, Step};

pub const STAGE: &str = "stage";
pub const COUNTS: &str = "counts";
pub const WEIGHTS: &str = "weights";
pub const U: &str = "u";
pub const SIGMA: &str = "sigma";
pub const V: &str = "v";
pub const REBUILT: &str = "rebuilt";
pub const TERM_ROWS: &str = "term-rows";
pub const DOCUMENT_ROWS: &str = "document-rows";
const TEXTS: &str = "texts";

/// What the main timeline shows at each step, and its caption.
pub const STAGES: [(&str, &str); 7] = [
    (TEXTS, "documents"),
    (COUNTS, "count"),
    (WEIGHTS, "weigh"),
    (U, "factor"),
    (SIGMA, "factor"),
    (V, "factor"),
    (REBUILT, "rebuild"),
];

/// A number in a matrix, where small ones need no more digits than large ones.
pub fn rounded(x: f64, decimals: usize) -> Cell {
    match x {
        0.0 => Cell::number(0.0).toned(Tone::Dim),
        // What rounds to 0 has no sign.
        _ if x.abs() < 0.5 * 0.1f64.powi(decimals as i32) => {
            Value::Written(format!("{:.decimals$}", 0.0), x).into()
        }
        _ => Value::Written(format!("{x:.decimals$}"), x).into(),
    }
}

fn as_given(given: bool, working: Explanation) -> Explanation {
    if given {
        Explanation::given(working.formula).remark("The factors view has its working.")
    } else {
        working
    }
}

fn shaded(cell: Cell, share: f64) -> Cell {
    if share > 0.02 { cell.heated(share.min(1.0)) } else { cell }
}

impl Analysis {
    pub fn stage_step(&self, at: &At) -> Step {
        let (id, verb) = STAGES[at.step.min(STAGES.len() - 1)];
        let term = self.neighbours.term;
        let document = self.telling_document();
        let (row, column) = match id {
            U => (term, 0),
            SIGMA | TEXTS => (0, 0),
            V => (0, document),
            REBUILT => (term, document),
            _ => (term, self.first_document(term)),
        };
        let caption = format!("{verb}, {} of {}", at.step, STAGES.len() - 1);
        Step { caption: Some(caption), cell: (at.step > 0).then(|| Place::new(STAGE, row, column)) }
    }

    fn first_document(&self, term: usize) -> usize {
        self.space.matrix.by(Side::Terms).row(term).next().map_or(0, |(document, _)| document)
    }

    /// A document in which the chosen term's partner stands in for it.
    fn telling_document(&self) -> usize {
        self.first_document(self.neighbours.versus)
    }

    /// The cell that a step of the weighing fills.
    pub fn weighed_at(&self, step: usize) -> Option<Place> {
        let matrix = self.space.matrix.by(Side::Documents);
        let (document, term) = matrix.cell_at(step.checked_sub(1)?.min(matrix.entries() - 1));
        Some(Place::new(WEIGHTS, term, document))
    }

    /// The cell that a step of the reconstruction fills.
    pub fn rebuilt_at(&self, step: usize) -> Option<Place> {
        let (terms, index) = (self.space.matrix.count(Side::Terms), step.checked_sub(1)?);
        Some(Place::new(REBUILT, index % terms, index / terms))
    }

    pub fn count(&self, term: usize, document: usize) -> f64 {
        self.corpus.counts.by_document.get(document, self.space.matrix.words[term])
    }

    fn weight(&self, term: usize, document: usize) -> f64 {
        self.space.matrix.by(Side::Documents).get(document, term)
    }

    /// X and its reconstruction are shaded alike.
    fn weight_cell(&self, weight: f64) -> Cell {
        let (decimals, darkest) =
            if self.space.matrix.weighting == Weighting::Count { (2, 2.0) } else { (3, 0.8) };
        shaded(rounded(weight, decimals), weight / darkest)
    }

    fn term_by_document<'a>(&'a self, title: String, cell: impl Fn(usize, usize) -> Cell + 'a) -> Grid<'a> {
        Grid::new(title, self.axis(Side::Terms), self.axis(Side::Documents), cell)
    }

    pub fn texts(&self, title: String) -> Grid<'_> {
        let cell = |document, _| Cell::text(self.opening(document));
        let explain = |document, _| Explanation::given(self.opening(document));
        Grid::new(title, self.axis(Side::Documents), Axis::of("", &["text"]), cell)
            .flush_left()
            .explained(explain)
    }

    pub fn counts(&self) -> Grid<'_> {
        let cell = |term, document| match self.count(term, document) {
            0.0 => Cell::count(0).toned(Tone::Dim),
            count => Cell::count(count as usize).heated((count / 2.0).min(1.0)),
        };
        self.term_by_document("counts".into(), cell).explained(|term, document| {
            let times = counted(self.count(term, document) as usize, "time");
            let (word, name) =
                (quoted(&self.label(Side::Terms, term)), self.label(Side::Documents, document));
            Explanation::given(format!("{word} occurs {times} in document {name}"))
                .remark(self.opening(document))
        })
    }

    /// `filled` is the number of cells above 0 that are shown.
    pub fn weights(&self, filled: usize) -> Grid<'_> {
        let matrix = &self.space.matrix;
        let cell = move |term, document| match matrix.by(Side::Documents).position(document, term) {
            Some(position) if position >= filled => Value::Pending.into(),
            _ => self.weight_cell(self.weight(term, document)),
        };
        let title = format!("X: weights by {}", matrix.weighting.name());
        self.term_by_document(title, cell).explained(|term, document| self.explain_weight(term, document))
    }

    fn explain_weight(&self, term: usize, document: usize) -> Explanation {
        let (matrix, count) = (&self.space.matrix, self.count(term, document));
        let name = format!("X({})", self.address(term, document));
        if count == 0.0 {
            return Explanation::given(format!("{name} = 0, since the document lacks the term"));
        }
        let counted = Factor::number(count).at(COUNTS, term, document);
        let (formula, local) = match matrix.weighting {
            Weighting::Count => return Explanation::product(format!("{name} = the count"), [counted]),
            Weighting::TfIdf => ("count".into(), counted),
            Weighting::LogEntropy => {
                (format!("ln(1 + {count})"), Factor::number(matrix.weighting.local(count)))
            }
        };
        let global = Factor::number(matrix.global[term]).at(TERMS, term, WEIGHT_COLUMN);
        Explanation::product(format!("{name} = {formula} × term weight ÷ length"), [local, global])
            .over(Factor::number(matrix.divisors[document]))
            .remark("The length is that of the document's column before this division.")
    }

    fn address(&self, term: usize, document: usize) -> String {
        format!("{},{}", self.label(Side::Terms, term), self.label(Side::Documents, document))
    }

    /// A cell of U or of Vᵀ, as a factor.
    pub fn unit_factor(&self, side: Side, index: usize, dimension: usize) -> Factor {
        let factor = Factor::number(self.space.factors.unit(side, index, dimension));
        if side == Side::Terms { factor.at(U, index, dimension) } else { factor.at(V, dimension, index) }
    }

    fn sigma_factor(&self, dimension: usize) -> Factor {
        Factor::number(self.space.factors.singular_values[dimension]).at(SIGMA, 0, dimension)
    }

    fn unit_cell(&self, side: Side, index: usize, dimension: usize) -> Cell {
        rounded(self.space.factors.unit(side, index, dimension), self.decimals())
    }

    /// The cells of U and V shrink as a collection grows.
    fn decimals(&self) -> usize {
        if self.space.matrix.count(Side::Documents) > 100 { 5 } else { 3 }
    }

    /// Where U and V are `given`, as for working out the reconstruction by hand, they have no working.
    pub fn u(&self, given: bool) -> Grid<'_> {
        let cell = |term, dimension| self.unit_cell(Side::Terms, term, dimension);
        Grid::new("U: terms", self.axis(Side::Terms), self.dimension_axis(), cell).explained(
            move |term, dimension| as_given(given, self.explain_unit(Side::Terms, term, dimension)),
        )
    }

    pub fn v(&self, given: bool) -> Grid<'_> {
        let cell = |dimension, document| self.unit_cell(Side::Documents, document, dimension);
        Grid::new("Vᵀ: documents", self.dimension_axis(), self.axis(Side::Documents), cell).explained(
            move |dimension, document| {
                as_given(given, self.explain_unit(Side::Documents, document, dimension))
            },
        )
    }

    /// U = X·V·Σ⁻¹ and V = Xᵀ·U·Σ⁻¹: each side is a weighted sum of the other.
    pub fn explain_unit(&self, side: Side, index: usize, dimension: usize) -> Explanation {
        let (own, d) = (self.label(side, index), dimension + 1);
        let (other, formula) = match side {
            Side::Terms => {
                (Side::Documents, format!("U({own},{d}) = Σ X({own},j)·V(j,{d}) ÷ σ{}", subscript(d)))
            }
            Side::Documents => {
                (Side::Terms, format!("V({own},{d}) = Σ X(t,{own})·U(t,{d}) ÷ σ{}", subscript(d)))
            }
        };
        let total = self.space.factors.vectors(side).get(index, dimension);
        let terms = self.space.matrix.by(side).row(index).map(|(across, weight)| {
            let (term, document) = if side == Side::Terms { (index, across) } else { (across, index) };
            let factors = [
                Factor::number(weight).at(WEIGHTS, term, document),
                self.unit_factor(other, across, dimension),
            ];
            Term::new(self.mention(other, across), factors)
        });
        Explanation::long_sum(formula, terms, total).over(self.sigma_factor(dimension))
    }

    pub fn sigma(&self) -> Grid<'_> {
        let cell = |_, dimension: usize| Cell::number(self.space.singular_values()[dimension]);
        Grid::new("Σ: singular values", Axis::of("", &["σ"]), self.dimension_axis(), cell)
            .decimals(3)
            .explained(|_, dimension| self.explain_sigma(dimension))
    }

    pub fn explain_sigma(&self, dimension: usize) -> Explanation {
        let (d, value) = (subscript(dimension + 1), self.space.factors.singular_values[dimension]);
        let among = if dimension == 0 { "" } else { " at right angles to the earlier ones" };
        Explanation::given(format!("σ{d} = the length of X·v{d} = {}", significant(value, 7))).remark(
            format!(
                "v{d} is the unit vector{among} that X stretches most. σ{d}² = {} is an eigenvalue of X·Xᵀ.",
                significant(value * value, 6)
            ),
        )
    }

    /// `filled` is the number of cells that are shown, counting down the columns.
    pub fn rebuilt(&self, filled: usize) -> Grid<'_> {
        let terms = self.space.matrix.count(Side::Terms);
        let cell = move |term, document| match document * terms + term < filled {
            true => self.weight_cell(self.space.rebuilt(term, document)),
            false => Value::Pending.into(),
        };
        self.term_by_document(
            format!("X at rank {}: keeps {:.0}%", self.space.rank, 100.0 * self.space.kept(self.space.rank)),
            cell,
        )
        .explained(|term, document| {
            let part = |dimension: usize| {
                let u = self.unit_factor(Side::Terms, term, dimension);
                let v = self.unit_factor(Side::Documents, document, dimension);
                Term::new(format!("dim {}", dimension + 1), [u, self.sigma_factor(dimension), v])
            };
            let formula = format!(
                "X{}({}) = Σ U(t,d)·σ(d)·V(j,d)",
                subscript(self.space.rank),
                self.address(term, document)
            );
            Explanation::long_sum(formula, (0..self.space.rank).map(part), self.space.rebuilt(term, document))
                .remark(format!("At full rank it is {}.", significant(self.weight(term, document), 6)))
        })
    }

    /// U·Σ or V·Σ.
    pub fn rows(&self, side: Side) -> Grid<'_> {
        let letter = if side == Side::Terms { "U" } else { "V" };
        let cell = move |index, dimension| {
            rounded(self.space.factors.vectors(side).get(index, dimension), self.decimals())
        };
        let title = format!("{letter}·Σ: {} vectors", noun(side));
        Grid::new(title, self.axis(side), self.dimension_axis(), cell).explained(move |index, dimension| {
            let formula = format!(
                "{letter}({},{})·σ{}",
                self.label(side, index),
                dimension + 1,
                subscript(dimension + 1)
            );
            Explanation::product(
                formula,
                [self.unit_factor(side, index, dimension), self.sigma_factor(dimension)],
            )
        })
    }
}
