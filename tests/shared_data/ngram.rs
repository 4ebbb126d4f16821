//! Kneser-Ney against KenLM's figures on the King James Bible, which Debian's `bible-kjv` prints.

use crate::support::{Desk, assert_near};

const CORPUS: &str = "bible -f gen1:1-rev22:21 | cut -d' ' -f2- | tr 'A-Z' 'a-z' |
    sed -E 's/([.,;:!?()])/ \\1 /g; s/ +/ /g; s/^ //; s/ $//' |
    awk '{ print > (NR % 20 ? \"train\" : \"test\") }'";

#[test]
fn kneser_ney_agrees_with_kenlm_before_and_after_saving() {
    let desk = Desk::new();
    let made = std::process::Command::new("bash")
        .args(["-o", "pipefail", "-c", CORPUS])
        .current_dir(desk.path())
        .status();
    assert!(made.unwrap().success(), "install bible-kjv");
    for (order, all, known) in [(3, 46.588827, 44.474762), (5, 39.122367, 37.327206)] {
        let trained =
            desk.json(&format!("ngram train --tokens whitespace --order {order} --test test --save lm"));
        for result in [trained, desk.json("ngram --model lm --test test")] {
            assert_near(result["perplexity"].as_f64().unwrap() / all, 1.0, 1e-5);
            assert_near(result["perplexity_known"].as_f64().unwrap() / known, 1.0, 1e-5);
        }
    }
}
