//! A folder in which each text file, at any depth, is a document named by its path.

use super::{Collection, Columns, DOCUMENTS, Gathered, Name};
use crate::error::{Error, ErrorKind, Result, counted, listed};
use crate::formats::Source;
use encoding_rs::Encoding;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Files that are in memory at once.
const BATCH: usize = 256;

pub fn read(name: &str, encoding: Option<&'static Encoding>, columns: &Columns) -> Result<Collection> {
    if columns.asks_for_table() {
        return Err(Error::usage("a folder has no columns", "Leave out --columns and --names."));
    }
    let (mut gathered, mut skipped, mut recoded) = (Gathered::default(), Vec::new(), Vec::new());
    for batch in files(Path::new(name), &mut skipped)?.chunks(BATCH) {
        let read = |path: &PathBuf| Source::path(&path.to_string_lossy()).read(encoding);
        for (path, text) in batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>()) {
            let inside = path.strip_prefix(name).unwrap_or(path).display().to_string();
            match text {
                Ok(text) => {
                    recoded.extend(text.notes.iter().cloned());
                    gathered.copy(Name::Given(inside), &text.content)?;
                }
                Err(error) if error.kind == ErrorKind::NotText => skipped.push(inside),
                Err(error) => return Err(error),
            }
        }
    }
    if recoded.len() > 3 {
        let more = counted(recoded.drain(3..).count(), "more file");
        recoded.push(format!("The like goes for {more}."));
    }
    gathered.notes = recoded;
    if !skipped.is_empty() {
        let (files, names) = (counted(skipped.len(), "file"), listed(&skipped));
        gathered.notes.push(format!("Left out {files} of {name}, as not being text: {names}."));
    }
    gathered.finish(name, "empty file")
}

/// The regular files in order of path, hidden ones aside. A link to a folder is not followed.
fn files(root: &Path, skipped: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        let in_folder = |error| Error::from(error).in_file(&folder.display().to_string());
        for entry in folder.read_dir().map_err(in_folder)? {
            let entry = entry.map_err(in_folder)?;
            let (kind, path) = (entry.file_type().map_err(in_folder)?, entry.path());
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() || path.is_file() {
                files.push(path);
            } else {
                skipped.push(entry.file_name().display().to_string());
            }
            DOCUMENTS.check(files.len())?;
        }
    }
    files.sort_unstable();
    skipped.sort_unstable();
    Ok(files)
}
