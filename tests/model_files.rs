//! Models read back as they were written, faults are named, and edits keep every row a distribution.

use proptest::prelude::*;
use trellis::formats::model::{ModelFile, address, write};
use trellis::formats::{Text, Tokens};
use trellis::models::em::{Locks, Model, Parameters, Part};
use trellis::models::hmm::{Emission, Hmm};
use trellis::models::mixture::{Gaussians, Gmm, Structure};

const ICE_CREAM: &str = r#"{"format": 1, "kind": "hmm", "states": ["hot", "cold"], "start": [0.8, 0.2],
 "transition": [[0.6, 0.4], [0.5, 0.5]],
 "emission": {"kind": "categorical", "symbols": ["1", "2", "3"],
              "probabilities": [[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]]}}"#;

fn read(text: &str) -> Result<ModelFile, String> {
    ModelFile::read(&Text::new("m.json", text)).map_err(|error| error.to_string())
}

fn edited(commands: &[&str]) -> Result<ModelFile, String> {
    let mut file = read(ICE_CREAM)?;
    for command in commands {
        file.apply(command, &Locks::default()).map_err(|error| error.to_string())?;
    }
    file.model.check().map(|()| file).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_row(file: &ModelFile, part: Part, row: usize, wanted: &[f64]) {
    let found = file.model.row(part, row);
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-12),
        "{found:?}"
    );
}

#[test]
fn json_toml_and_a_printed_fit_are_the_same_model() {
    let model = read(ICE_CREAM).unwrap().model;
    assert_eq!(read(include_str!("../assets/hmm/ice-cream.toml")).unwrap().model, model);
    assert_eq!(read(&format!("{{\"bic\": 1, \"model\": {ICE_CREAM}}}")).unwrap().model, model);
    assert_eq!(
        read(&ICE_CREAM.replace(r#"["1", "2", "3"]"#, "[1, 2, 3]").replace("0.8", "\"4/5\"")).unwrap().model,
        model
    );
}

#[test]
fn a_rounded_row_is_rescaled_with_a_note() {
    let file = read(&ICE_CREAM.replace("0.2, 0.4, 0.4", "0.333, 0.333, 0.333")).unwrap();
    assert_row(&file, Part::Emission, 0, &[1.0 / 3.0; 3]);
    assert_eq!(file.notes, ["The emission row of hot sums to 0.999, so it was rescaled to 1."]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (old, new, wanted) in [
        ("[0.5, 0.5]", "[0.25, 0.25]", "line 2: the transition row of cold sums to 0.5"),
        ("[0.5, 0.5]", "[1.5, -0.5]", "line 2: the transition row of cold holds -0.5"),
        ("[0.5, 0.5]", "[1]", "line 2: \"transition\" has a list of 1 item where 2 should be"),
        ("0.1]]", "\"x\"]]", "line 4: \"probabilities\" holds \"x\""),
        ("\"cold\"", "\"hot\"", "line 1: two states are named \"hot\""),
        ("categorical", "gamma", "\"kind\" cannot be \"gamma\""),
        ("\"format\": 1", "\"format\": 2", "line 1: \"format\" is not 1"),
        ("0.6,", "0.6", "line 2: this is not JSON"),
        ("\"start\"", "\"begin\"", "has no \"start\""),
    ] {
        let message = read(&ICE_CREAM.replace(old, new)).unwrap_err();
        assert!(message.starts_with("m.json") && message.contains(wanted), "{message}");
    }
}

#[test]
fn deep_nesting_and_too_many_states_are_refused() {
    assert!(read(&format!("{{\"start\": {}", "[".repeat(100_000))).is_err());
    assert!(read(&format!("start = {}", "[".repeat(100_000))).is_err());
    assert!(read(&format!("start = [{}]", "0,".repeat(2000))).unwrap_err().contains("1024"));
}

#[test]
fn a_row_can_be_typed_one_value_after_another() {
    let file = edited(&["emission hot 1 = 1/6", "emission hot 2 = 1/3"]).unwrap();
    assert_row(&file, Part::Emission, 0, &[1.0 / 6.0, 1.0 / 3.0, 0.5]);
    assert_eq!(file.written.values().collect::<Vec<_>>(), ["1/6", "1/3"]);
}

#[test]
fn a_nudge_keeps_the_proportions_of_the_rest() {
    let file = edited(&["emission cold 2 = 0.4", "emission cold 1 ~ 0.75"]).unwrap();
    assert_row(&file, Part::Emission, 1, &[0.75, 0.2, 0.05]);
    assert!(file.written.is_empty());
}

#[test]
fn a_typed_row_is_checked_as_a_whole() {
    assert_row(&edited(&["start = 1,0"]).unwrap(), Part::Start, 0, &[1.0, 0.0]);
    assert_eq!(edited(&["emission hot = .333 .333 .333"]).unwrap().notes.len(), 1);
    assert!(edited(&["emission hot = .1 .2 .2"]).unwrap_err().contains("row of hot sums to 0.5"));
    assert!(edited(&["emission hot = .5 .5"]).unwrap_err().contains("takes 3 values"));
    assert!(edited(&["start hot = 1.2"]).unwrap_err().contains("not a probability"));
    assert!(edited(&["start warm = 1"]).unwrap_err().contains("hot, cold"));
}

#[test]
fn states_and_symbols_come_and_go() {
    let file =
        edited(&["start = 1/3 2/3", "add state warm", "rename state hot sun", "add symbol 4"]).unwrap();
    assert_row(&file, Part::Start, 0, &[1.0 / 3.0, 2.0 / 3.0, 0.0]);
    assert_row(&file, Part::Emission, 0, &[0.2, 0.4, 0.4, 0.0]);
    assert_eq!((file.model.state_name(0).as_str(), file.written.len()), ("sun", 2));
    assert_row(&edited(&["remove symbol 1"]).unwrap(), Part::Emission, 1, &[0.8, 0.2]);
    assert_row(&edited(&["remove state hot"]).unwrap(), Part::Emission, 0, &[0.5, 0.4, 0.1]);
    assert_row(&edited(&["add stop"]).unwrap(), Part::Transition, 1, &[0.45, 0.45, 0.1]);
    assert!(edited(&["remove state hot", "remove state cold"]).unwrap_err().contains("only state"));
    assert!(edited(&["add symbol 3"]).unwrap_err().contains("two symbols"));
}

/// A model of any kind, whose numbers come from `seeds`.
fn model(kind: usize, names: Vec<String>, seeds: &[f64]) -> Model {
    let (k, mut numbers) = (names.len(), seeds.iter().copied().cycle());
    let mut take = |count: usize| numbers.by_ref().take(count).collect::<Vec<_>>();
    let rows = |numbers: Vec<f64>, width: usize| -> Vec<f64> {
        numbers.chunks(width).flat_map(|row| row.iter().map(|x| x / row.iter().sum::<f64>())).collect()
    };
    let covariances = take(k).iter().flat_map(|&x| [x, x / 3.0, x / 3.0, 2.0 * x]).collect();
    let components = Gaussians { structure: Structure::Full, dimension: 2, means: take(2 * k), covariances };
    let gmm = Gmm { weights: rows(take(k), k), components: components.clone(), columns: Vec::new() };
    let emission = match kind {
        0 => return Model::Gmm(Gmm { columns: vec!["a b".into(), "é\"".into()], ..gmm }),
        1 => Emission::Categorical { symbols: names.clone(), probabilities: rows(take(k * k), k) },
        2 => Emission::Poisson { rates: take(k) },
        3 => Emission::Gaussian(components),
        _ => Emission::Mixture(vec![gmm; k]),
    };
    Model::Hmm(Hmm { states: names, ..Hmm::new(rows(take(k), k), rows(take(k * k), k), emission) })
}

fn models() -> impl Strategy<Value = Model> {
    let names = prop::collection::btree_set("[a-c=~'\"\\\\#猫][a-c =~']?[a-c0-9]", 1..4);
    let seeds = prop::collection::vec((-30.0..30.0f64).prop_map(f64::exp), 7);
    (0..5usize, names, seeds)
        .prop_map(|(kind, names, seeds)| model(kind, names.into_iter().collect(), &seeds))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_saved_model_reads_back_to_the_last_digit(model in models(), name in "m\\.(json|toml)") {
        let mut saved = Vec::new();
        write(&model, Some(Tokens::Chars), &name, &mut saved).unwrap();
        let file = read(std::str::from_utf8(&saved).unwrap()).unwrap();
        prop_assert_eq!((file.model, file.tokens, file.notes), (model, Some(Tokens::Chars), Vec::new()));
    }

    #[test]
    fn any_edits_leave_a_sound_model_or_an_error(commands in prop::collection::vec(
        "(add|remove|rename) (state|symbol|stop) (hot|cold|3|x)?( y)?|(start|transition|emission)( (hot|cold|x|1|stop)){0,2} [=~]( (0|1|1/3|.5|2)){1,3}",
        1..8,
    )) {
        let mut file = read(ICE_CREAM).unwrap();
        for command in &commands {
            let mut next = file.clone();
            if next.apply(command, &Locks::default()).is_ok() {
                file = next;
            }
            prop_assert_eq!(file.model.check(), Ok(()), "{}", command);
            for (entry, text) in &file.written {
                prop_assert!((file.model.get(*entry) - trellis::formats::number::typed(text).unwrap()).abs() < 1e-8, "{}", command);
            }
        }
    }

    #[test]
    fn every_entry_can_be_named_in_an_edit(model in models()) {
        for entry in model.parts().iter().flat_map(|&part| model.entries(part)) {
            let value = if model.shape(entry.part).1 == 1 { 1.0 } else { 0.25 };
            let mut file = ModelFile::from(model.clone());
            let command = format!("{} = {value}", address(&model, entry.part, entry.row, Some(entry.column)));
            file.apply(&command, &Locks::default()).unwrap();
            prop_assert_eq!(file.model.get(entry), value, "{}", command);
        }
    }
}
