//! Writing a file whole or not at all.

use crate::error::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

/// Writes beside `path` and then renames, so that a failure leaves any earlier file as it was.
/// On Linux the draft has no name, so nothing is left even if the program is killed.
/// A name that ends in `.gz` is compressed.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, write).map_err(|error| error.in_file(&path.display().to_string()))
}

/// What says which format to write: a name's extension in lower case, `.gz` aside. It may be empty.
pub fn extension(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, last)| last).to_owned()
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &File| -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut zipped =
                BufWriter::new(flate2::write::GzEncoder::new(&mut out, flate2::Compression::fast()));
            write(&mut zipped)?;
            zipped.into_inner().map_err(|error| error.into_error())?.finish()?;
        } else {
            write(&mut out)?;
        }
        Ok(out.flush()?)
    };
    let earlier = fs::metadata(path).ok();
    // A device or a pipe must not be replaced by a file.
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fill(&File::create(path)?);
    }
    if earlier.is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(Error::input("the file is read-only", "Choose another name."));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = AtomicWriteFile::open(target)?;
    fill(draft.as_file())?;
    Ok(draft.commit()?)
}
