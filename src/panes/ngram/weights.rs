//! Interpolation's λs, in the sidebar.

use super::parameters::{self, LAMBDAS, ORDER};
use super::study::Study;
use crate::error::{Error, Result};
use crate::explain::{Axis, Cell, Explanation, Grid, Touch, Value, significant, subscript};
use crate::formats::number;
use crate::view::{Edit, Settings};

pub const WEIGHTS: &str = "weights";
const STEP: f64 = 0.05;

impl Study {
    /// From λ₀, each with its spelling. Typed ones come from the settings, which may be newer.
    fn lambdas(&self, settings: &Settings) -> Vec<(String, f64)> {
        let (order, typed) = (self.model.order(), settings.text(&LAMBDAS));
        match parameters::lambdas(typed, order) {
            Ok(lambdas) => number::typed_items(typed).into_iter().map(String::from).zip(lambdas).collect(),
            Err(_) => {
                let lambdas = self.smoothing().into_iter().flat_map(|smoothing| smoothing.lambdas(order));
                lambdas.map(|lambda| (significant(lambda, 4), lambda)).collect()
            }
        }
    }

    pub fn weights(&self, settings: &Settings) -> Grid<'_> {
        let (order, lambdas) = (self.model.order(), self.lambdas(settings));
        let label = move |row| match order - row {
            0 => "λ₀ uniform".into(),
            n => format!("λ{} {n}-gram", subscript(n)),
        };
        let rows = Axis::new("", lambdas.len(), label);
        let cell = move |row: usize, _| {
            let (text, lambda) = &lambdas[order - row];
            Cell::from(Value::Written(
                if text.len() > 9 { significant(*lambda, 4) } else { text.clone() },
                *lambda,
            ))
        };
        let about = "This order's weight. The others are rescaled when it changes, and f fits them all.";
        Grid::new("weights", rows, Axis::of("", &[""]), cell).touch(Touch::Edit).explained(move |_, _| {
            Explanation::given(about)
                .remark("An unseen context hands its weight to the shorter ones, in proportion.")
        })
    }

    pub fn edit_weight(&self, row: usize, edit: Edit, settings: &mut Settings) -> Result<()> {
        let (order, lambdas) = (self.model.order(), self.lambdas(settings));
        // The order may have been changed since this was solved.
        let Some(n) =
            order.checked_sub(row).filter(|&n| n < lambdas.len() && settings.count(&ORDER) == order)
        else {
            return Ok(());
        };
        let (text, value) = match edit {
            Edit::Typed(typed) if number::typed_items(typed).len() > 1 => {
                parameters::lambdas(typed, order)?;
                return settings.set(&LAMBDAS, typed);
            }
            Edit::Typed(typed) => (typed.split_whitespace().collect(), number::typed(typed)?),
            Edit::Nudge(by) => {
                let value = ((lambdas[n].1 + f64::from(by) * STEP).clamp(0.0, 1.0) * 1e4).round() / 1e4;
                (significant(value, 4), value)
            }
            Edit::Pick => return Ok(()),
        };
        if !(0.0..=1.0).contains(&value) {
            return Err(Error::input(format!("a weight cannot be {text}"), "Give a number from 0 to 1."));
        }
        let rest: f64 =
            lambdas.iter().enumerate().filter(|(other, _)| *other != n).map(|(_, lambda)| lambda.1).sum();
        let share = |lambda: f64| if rest > 0.0 { lambda / rest } else { 1.0 / order as f64 };
        let mut items: Vec<_> =
            lambdas.iter().map(|lambda| significant(share(lambda.1) * (1.0 - value), 9)).collect();
        items[n] = text;
        settings.set(&LAMBDAS, &items.join(" "))
    }
}
