//! Saving a workspace or a model, and exporting a result or a view.

use super::App;
use super::dialog::{Dialog, Purpose};
use super::message::Message;
use super::open::expanded;
use super::worker::surviving;
use crate::error::{Error, Result};
use crate::formats::write_file;
use crate::report::{Format, Sheet};
use crate::view::Output;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Export {
    Workspace,
    Of(Output),
}

impl Export {
    /// What it is, and its form.
    fn described(self) -> (String, String) {
        let (what, format) = match self {
            Self::Workspace => return ("Workspace".into(), "every tab's inputs, edits and step".into()),
            Self::Of(Output::Model) => return ("Model".into(), "as it stands at this step".into()),
            Self::Of(Output::Report(format)) => ("Whole result", format),
            Self::Of(Output::Page(format, Sheet::Values)) => ("This view", format),
            Self::Of(Output::Page(format, Sheet::Blank)) => ("Blank worksheet", format),
            Self::Of(Output::Page(format, Sheet::Worked)) => ("With the working", format),
        };
        (what.into(), format.title().into())
    }
}

impl App {
    pub(super) fn ask_what_to_save(&mut self) {
        let mut outputs = Vec::new();
        if let Some(scene) = self.tab().scene().filter(|_| self.tab().is_answered()) {
            outputs.extend(scene.solution.model_extension().map(|_| Output::Model));
            outputs.extend([Format::Text, Format::Json, Format::Csv].map(Output::Report));
            let has_chart = scene.solution.has_chart(scene.view, &self.tab().at());
            outputs.extend(has_chart.then_some(Output::Page(Format::Svg, Sheet::Values)));
            for sheet in [Sheet::Values, Sheet::Blank, Sheet::Worked]
                .into_iter()
                .filter(|_| self.tab().cursor().is_some())
            {
                outputs.extend(
                    [Format::Markdown, Format::Latex, Format::Csv].map(|format| Output::Page(format, sheet)),
                );
            }
        }
        let exports: Vec<_> =
            [Export::Workspace].into_iter().chain(outputs.into_iter().map(Export::Of)).collect();
        let choices = exports.iter().map(|export| export.described()).collect();
        let menu = Dialog::menu("Save or export", choices, Purpose::ChooseExport(exports));
        let is_busy = self.tab().worker.running.is_some();
        self.dialog =
            Some(if is_busy { menu.saying("The result can be saved once the work is done.") } else { menu });
    }

    pub(super) fn ask_for_name(&mut self, export: Export) {
        let tab = self.tab();
        let (command, view) =
            (tab.settings.pane.command, tab.view().name.to_lowercase().replace([' ', '/'], "-"));
        let model = tab.solution.as_ref().and_then(|solution| solution.model_extension());
        let name = match export {
            Export::Workspace => "workspace.toml".into(),
            Export::Of(Output::Model) => format!("{command}-model.{}", model.unwrap_or("json")),
            Export::Of(Output::Report(format)) => format!("{command}.{}", format.extension()),
            Export::Of(Output::Page(format, sheet)) => {
                format!(
                    "{command}-{view}{}.{}",
                    ["", "-blank", "-worked"][sheet as usize],
                    format.extension()
                )
            }
        };
        self.dialog = Some(Dialog::prompt(
            &format!("{}: file name", export.described().0),
            &name,
            Purpose::NameExport(export),
        ));
    }

    pub(super) fn export_unless_there(&mut self, export: Export, typed: &str) -> Result<()> {
        let path = expanded(typed);
        if path.is_empty() || Path::new(&path).is_dir() {
            return Err(Error::input("this is not the name of a file", "Type one."));
        }
        self.tabs.iter().try_for_each(|tab| tab.settings.guard_inputs(&path))?;
        if Path::new(&path).exists() {
            let choices = [("n", "keep it, and choose another name"), ("y", "replace it")];
            let choices = choices.map(|(key, effect)| (key.into(), effect.into())).into();
            let question = format!("{path} already exists.");
            self.dialog = Some(
                Dialog::menu("Replace the file?", choices, Purpose::Replace(export, path)).saying(question),
            );
        } else {
            self.export(export, path);
        }
        Ok(())
    }

    pub(super) fn export(&mut self, export: Export, path: String) {
        let (workspace, scene, notes) = (self.workspace(), self.tab().scene(), self.tab().notes());
        self.write_in_background(move || {
            match (export, scene) {
                (Export::Of(output), Some(scene)) => {
                    write_file(Path::new(&path), |out| scene.write(output, &path, &notes, out))?
                }
                (Export::Of(_), None) => {
                    return Err(Error::input("there is no result to save", "Mend the inputs first."));
                }
                (Export::Workspace, _) => workspace.write(Path::new(&path))?,
            }
            Ok(Some(format!("Saved {path}.")))
        });
    }

    /// A file may be large, so the drawing thread does not wait for it. `write` returns what to say.
    pub(super) fn write_in_background(
        &mut self,
        write: impl FnOnce() -> Result<Option<String>> + Send + 'static,
    ) {
        let sender = self.sender.clone();
        self.writing += 1;
        std::thread::spawn(move || {
            let _ = sender.send(Message::Written(surviving(write)));
        });
        self.wait(std::time::Instant::now() + super::solving::QUICK, |app| app.writing > 0);
    }
}
