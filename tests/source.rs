//! Rules on the source itself: imports run one way, and every limit is stated.

use std::path::{Path, PathBuf};

/// Each may use only those after it.
const LAYERS: [&str; 8] = ["cli", "app", "panes", "view", "report", "formats", "models", "explain"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_uses_one_above_it() {
    let mut faults = Vec::new();
    for (depth, layer) in LAYERS.iter().enumerate() {
        // The explorer is handed its tabs, so that it cannot come to depend on any.
        let barred: &[&str] = if *layer == "app" { &["cli", "panes", "models"] } else { &LAYERS[..depth] };
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let code = std::fs::read_to_string(&path).unwrap();
            let used = barred.iter().filter(|other| code.contains(&format!("crate::{other}")));
            faults.extend(used.map(|other| format!("{} uses {other}", path.display())));
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn every_limit_is_in_the_manual() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/formats.md")).unwrap();
    let code: String =
        sources(&root.join("src")).iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let names: Vec<_> =
        code.split("Limit { name: \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(names.len() > 10);
    assert_eq!(names.iter().find(|name| !manual.contains(&format!("| {name} |"))), None);
}
