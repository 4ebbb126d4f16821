//! Every reader on its samples, and on damaged copies of them.

mod encodings;
mod readers;
#[path = "../support/mod.rs"]
mod support;

use rand::{RngExt, SeedableRng};
use std::path::{Path, PathBuf};

fn inside(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(folder)).unwrap();
    let mut entries: Vec<_> =
        entries.flatten().map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).collect();
    entries.sort();
    entries
}

fn samples() -> impl Iterator<Item = (String, String)> {
    inside("samples".as_ref()).into_iter().flat_map(|(reader, folder)| {
        inside(&folder)
            .into_iter()
            .map(move |(_, path)| (reader.clone(), std::fs::read_to_string(path).unwrap()))
    })
}

#[test]
fn every_sample_is_read() {
    for (reader, text) in samples() {
        assert!(readers::feed(&reader, &text), "{reader}: {text}");
    }
}

#[test]
fn a_cut_or_spliced_file_is_read_or_refused() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut refused = 0;
    for (reader, text) in samples() {
        let letters: Vec<char> = text.chars().collect();
        for _ in 0..40 {
            let [head, tail] = [(); 2].map(|()| random.random_range(0..=letters.len()));
            let damaged: String = letters[..head].iter().chain(&letters[tail..]).collect();
            refused += usize::from(!readers::feed(&reader, &damaged));
        }
    }
    assert!(refused > 100);
}
