//! Workspaces that are saved without being asked for. Each running copy has a file of its own.

use super::Workspace;
use crate::error::{Error, Result};
use etcetera::BaseStrategy;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const KEPT: usize = 20;
const AUTOSAVES: &str = "autosaves";

fn folder(name: &str) -> Result<PathBuf> {
    let homeless =
        |_| Error::input("there is no home folder to save the work in", "Set HOME or XDG_STATE_HOME.");
    let base = etcetera::choose_base_strategy().map_err(homeless)?;
    Ok(base.state_dir().unwrap_or_else(|| base.data_dir()).join("trellis").join(name))
}

/// Names sort by time. The folder is private, since a workspace holds copies of the user's data.
fn new_path(name: &str) -> Result<PathBuf> {
    let folder = folder(name)?;
    let created = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder);
    created.map_err(|error| Error::from(error).in_file(&folder.display().to_string()))?;
    let time = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f");
    Ok(folder.join(format!("{time}-{}.toml", std::process::id())))
}

/// The newest first.
fn saved_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
    paths.sort_by(|a, b| b.cmp(a));
    paths
}

pub fn newest_autosave() -> Option<PathBuf> {
    saved_in(&folder(AUTOSAVES).ok()?).into_iter().next()
}

pub fn autosave(workspace: &Workspace) -> Result<()> {
    workspace.write(&new_path(AUTOSAVES)?)?;
    for old in saved_in(&folder(AUTOSAVES)?).into_iter().skip(KEPT) {
        let _ = std::fs::remove_file(old);
    }
    Ok(())
}

/// A copied command may be run at any later time, so these are never removed.
pub fn path_for_command() -> Result<PathBuf> {
    new_path("commands")
}
