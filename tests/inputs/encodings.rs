//! The same text gives the same result however it was saved.

use crate::support::Desk;
use std::io::Write;

const FRENCH: &str = "le café est très chaud\nl'été à la forêt\noù est le café préféré\n";
const CHINESE: &str = "我们今天在学校学习中文\n他们明天在北京开会讨论问题\n我们喜欢学习\n";

fn read(bytes: &[u8], flags: &str) -> (serde_json::Value, String) {
    let desk = Desk::new().with("corpus", bytes);
    let ran = desk.run(&format!("ngram corpus --order 1 --next '' --top 0 --format json {flags}"));
    let notes = ran.err.clone();
    let words = ran.json()["next"].clone();
    assert!(words.as_array().unwrap().len() > 10);
    (words, notes)
}

#[test]
fn marks_line_ends_accents_and_gzip_change_nothing() {
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipped.write_all(FRENCH.as_bytes()).unwrap();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{FRENCH}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let clean = read(FRENCH.as_bytes(), "").0;
    for saved in [
        format!("\u{feff}{FRENCH}").into_bytes(),
        FRENCH.replace('\n', "\r\n").into_bytes(),
        FRENCH.replacen('é', "e\u{301}", 2).into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        zipped.finish().unwrap(),
    ] {
        assert_eq!(read(&saved, "").0, clean);
    }
}

#[test]
fn a_legacy_encoding_is_read_and_named() {
    for (text, encoding) in [(FRENCH, encoding_rs::WINDOWS_1252), (CHINESE, encoding_rs::GBK)] {
        let (words, notes) = read(&encoding.encode(text).0, "");
        assert_eq!(words, read(text.as_bytes(), "").0);
        assert!(notes.contains(encoding.name()), "{notes}");
    }
}

#[test]
fn the_flag_overrides_the_guess() {
    let unmarked: Vec<u8> = FRENCH.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Desk::new().with("corpus", &unmarked).run("ngram corpus").fails(1, &["corpus, line 1", "--encoding"]);
    assert_eq!(read(&unmarked, "--encoding utf-16le").0, read(FRENCH.as_bytes(), "").0);
}
