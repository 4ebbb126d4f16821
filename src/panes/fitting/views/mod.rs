//! The views of a fit, and which figure each id stands for.

mod bound;
mod counts;
mod curves;
mod gallery;
mod matrices;
mod scatter;
mod series;
mod states;
mod working;

pub use counts::{COUNTS, ENTRY};
pub use curves::{RIVALS, SIZES, ranked, sizes_table};
pub use gallery::{Decoded, Gallery};
pub use scatter::next_axes;
pub use series::deepest_zoom;
pub use states::{POSTERIOR, SEGMENT_TABLE, chain_table, segment_table};

use super::moment::Moment;
use super::solution::Setup;
use crate::models::em::{Family, Part};
use crate::panes::common::data::COLUMNS_SHEET;
use crate::panes::common::model::part_of;
use crate::report::Figure;
use crate::view::{At, View};
use matrices::{MAPS, TRACES};

const SCATTER: &str = "scatter";
const SERIES: &str = "series";
/// The series again, around the segment under the cursor.
const CLOSE_UP: &str = "close-up";
const CURVE: &str = "curve";
const CHAIN: &str = "chain";
const RACE: &str = "race";
const CRITERIA: &str = "criteria";
const BOUND: &str = "bound";
const BOUND_CHART: &str = "bound chart";

pub const POSTERIOR_VIEW: &str = "posterior";

/// A part's heat map, above the traces of its entries.
fn traced(part: Part) -> View {
    const fn bands(part: usize) -> [&'static [&'static str]; 2] {
        [std::slice::from_ref(&MAPS[part]), std::slice::from_ref(&TRACES[part])]
    }
    static BANDS: [[&[&str]; 2]; 7] = [bands(0), bands(1), bands(2), bands(3), bands(4), bands(5), bands(6)];
    View::new(part.name(), &BANDS[part as usize])
}

pub fn list(setup: &Setup) -> Vec<View> {
    let gaussians = [traced(Part::Means), traced(Part::Covariances)];
    let mut views = Vec::new();
    if setup.is_chain() {
        views.push(View::new("fit", &[&[SERIES], &[CURVE]]));
        views.extend((setup.dimension() > 0).then_some(View::new("scatter", &[&[SCATTER], &[CURVE]])));
        views.push(traced(Part::Transition));
    } else {
        views.push(View::new("fit", &[&[SCATTER], &[CURVE]]));
    }
    match setup.task.family {
        Family::Categorical => views.push(traced(Part::Emission)),
        Family::Poisson => views.push(traced(Part::Rates)),
        Family::Gaussian => views.extend(gaussians),
        Family::Gmm | Family::Mixture(_) => {
            views.extend(gaussians.into_iter().chain([traced(Part::Weights)]))
        }
    }
    views.push(View::new("counts", &[&[COUNTS]]));
    if setup.is_chain() {
        views.push(View::new(POSTERIOR_VIEW, &[&[POSTERIOR], &[SERIES]]));
        views.push(View::new("segments", &[&[SEGMENT_TABLE], &[CLOSE_UP]]));
        views.push(View::new("chain", &[&[CHAIN], &[SERIES]]));
    } else {
        views.push(View::new(POSTERIOR_VIEW, &[&[POSTERIOR, SCATTER]]));
    }
    views.push(View::new("bound", &[&[BOUND_CHART], &[BOUND]]));
    let findings = &setup.findings;
    views.extend((findings.rivals.len() > 1).then_some(View::new("restarts", &[&[RACE], &[RIVALS]])));
    views.extend((findings.sizes.len() > 1).then_some(View::new("sizes", &[&[SIZES], &[CRITERIA]])));
    views
}

pub fn figure<'a>(moment: Moment<'a>, id: &str, at: &At) -> Figure<'a> {
    let (setup, model) = (moment.setup, moment.model());
    let part_in = |ids: [&str; 7]| Part::ALL.into_iter().find(|&part| ids[part as usize] == id);
    if let Some(part) = part_of(model, id) {
        return moment.sheet(part).into();
    }
    if let Some(part) = part_in(MAPS) {
        return moment.heat_map(part).into();
    }
    if let Some(part) = part_in(TRACES) {
        return moment.traces(part, at).into();
    }
    let figure = match id {
        COLUMNS_SHEET => setup.task.data.sheet().map(Figure::from),
        SCATTER => moment.scatter(at).map(Figure::from),
        SERIES => Some(moment.series(at).into()),
        CLOSE_UP => Some(moment.close_up(at).into()),
        CURVE => Some(moment.curve().into()),
        COUNTS => Some(moment.counts().into()),
        POSTERIOR => Some(moment.posterior(at)),
        SEGMENT_TABLE => Some(moment.segments(at)),
        CHAIN => moment.chain(at),
        RIVALS => Some(curves::rivals_table(setup).into()),
        RACE => Some(curves::race(setup, at).into()),
        SIZES => Some(sizes_table(setup).into()),
        CRITERIA => Some(curves::criteria(setup, at).into()),
        BOUND => Some(moment.bound_table(at)),
        BOUND_CHART => Some(moment.bound_chart(at).into()),
        _ => None,
    };
    figure.unwrap_or_else(|| Figure::Text(id.into(), vec!["This does not apply to the model.".into()]))
}

/// For a chart that is the point of its view: on a small screen it takes the room of the panel below it.
const TALL: Option<(usize, usize)> = Some((0, 10));

/// A range with a margin, so that nothing is drawn on the frame.
fn padded([low, high]: [f64; 2]) -> [f64; 2] {
    let margin = 0.04 * (high - low);
    [low - margin, high + margin]
}

/// The least and the greatest of the finite values.
fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

/// Labels for an axis of whole numbers, where plain ticks would fall between them.
fn whole_labels(first: usize, last: usize) -> Vec<(f64, String)> {
    (first..=last).filter(|_| last - first <= 12).map(|number| (number as f64, number.to_string())).collect()
}
