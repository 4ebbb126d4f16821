//! One view of a solution as a page, for export from the explorer and the command line alike.

use super::{At, Placement, Settings, Shown, Solution, View};
use crate::error::{Error, Result, listed, quoted};
use crate::explain::Touch;
use crate::report::{Block, Document, Figure, Sheet};

/// The view of that name, or the first if there is no name.
pub fn find_view(solution: &dyn Solution, name: Option<&str>) -> Result<View> {
    let views = solution.views();
    let found = views.iter().find(|view| name.is_none_or(|name| view.name.eq_ignore_ascii_case(name)));
    found.copied().ok_or_else(|| {
        let names = listed(views.iter().map(|view| view.name));
        Error::usage(
            format!("there is no view {}", quoted(name.unwrap_or(""))),
            format!("Choose one of {names}."),
        )
    })
}

/// A worksheet also states what is given: the parameters and the model.
pub fn page<'a>(solution: &'a dyn Solution, panels: &[&str], at: &At, sheet: Sheet) -> Document<'a> {
    let settings = at.settings;
    let mut page = Document::new(&format!("{}: {}", settings.pane.title, settings.title()));
    if sheet != Sheet::Values {
        let shown =
            Settings::parameters(settings.pane).filter(|parameter| parameter.placement == Placement::Top);
        for parameter in shown.filter(|parameter| !parameter.display) {
            let value = match solution.shown(parameter) {
                Shown::Hidden => continue,
                Shown::Resolved(value) => value,
                Shown::AsSet => settings.text(parameter).to_owned(),
            };
            if !value.is_empty() {
                page.blocks.push(Block::Fact(parameter.label.into(), value));
            }
        }
        let givens = solution.sheets().into_iter().filter(|id| !panels.contains(id));
        let givens =
            givens.filter_map(|id| solution.figure(id, at).grid()).filter(|grid| grid.touch != Touch::Pick);
        page.blocks.extend(givens.map(|grid| Block::Figure(grid.into(), Sheet::Values)));
    }
    for figure in panels.iter().map(|id| solution.figure(id, at)) {
        if sheet != Sheet::Blank || matches!(figure, Figure::Grid(_)) {
            page.blocks.push(Block::Figure(figure, sheet));
        }
    }
    if sheet != Sheet::Blank {
        page.blocks.insert(0, Block::Fact("result".into(), solution.headline(at)));
    }
    page
}
