use crate::support::assert_near;
use crate::{TEST, TINY, TRAIN, read};
use std::sync::Arc;
use trellis::models::em::Parameters;
use trellis::models::hmm::Emission;
use trellis::models::tag::{Candidate, Counted, Counts, Given, Lattice, Options, State, Tagged, Tagger};

fn tagger(training: &str, options: Options) -> Counted {
    Counted::new(Counts::of(&read(training).unwrap()).into(), options)
}

fn every_combination() -> impl Iterator<Item = Options> {
    (0..16).map(|bits| {
        let [second_order, suffixes, lower_case, word_states] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Options { second_order, suffixes, lower_case, word_states, ..Options::default() }
    })
}

fn words(sentence: &str) -> Vec<String> {
    sentence.split(' ').map(String::from).collect()
}

/// The best score and states over every path, by enumeration.
fn enumerate(tagger: &dyn Tagger, states: [State; 2], rest: &[Vec<Candidate>]) -> (f64, Vec<State>) {
    let Some((column, rest)) = rest.split_first() else { return (0.0, Vec::new()) };
    let next_tags = tagger.next_tags(states);
    let paths = column.iter().map(|&Candidate { state, log_emission }| {
        let transition = next_tags[state.column(tagger.tags().len())] * tagger.class_share(states[1], state);
        let (score, path) = enumerate(tagger, [states[1], state], rest);
        (transition.ln() + log_emission + score, [vec![state], path].concat())
    });
    paths.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn viterbi_finds_the_best_of_all_paths_under_every_combination_of_refinements() {
    let split_tag = |(index, token): (usize, &str)| {
        format!("{token}{}{}", index % 16, if token == "./PUNCT" { "\n" } else { " " })
    };
    let many_tags: String =
        TRAIN.lines().skip(1).flat_map(|line| line.split(' ')).enumerate().map(split_tag).collect();
    assert!(read(&many_tags).unwrap().tags.words().len() > 100);
    for (training, options) in
        every_combination().map(|options| (TRAIN, options)).chain([(&*many_tags, Options::default())])
    {
        let tagger = tagger(training, options);
        for words in ["Will", "They can blick", "Mark saw the light"].map(words) {
            let columns = words.iter().enumerate().map(|(t, word)| tagger.candidates(word, t == 0));
            let columns: Vec<_> = columns.chain([vec![Candidate::EDGE]]).collect();
            let (score, states) = enumerate(&tagger, [State::EDGE; 2], &columns);
            let lattice = Lattice::new(&tagger, &words).unwrap();
            let (path, end) = (lattice.path().unwrap(), words.len() + 1);
            assert_near(lattice.log_deltas(end)[path[end]], score, 1e-9);
            let found: Vec<_> =
                (1..=end).map(|column| lattice.candidate(column, path[column]).state).collect();
            assert_eq!(found, states, "{words:?} with {options:?}");
        }
    }
}

#[test]
fn transitions_sum_to_one_over_all_next_states() {
    for options in every_combination() {
        let tagger = tagger(TRAIN, options);
        let (tags, classes) =
            (tagger.tags().len(), tagger.counts.own_words.words().len() as u16 + State::FIRST_OWN);
        let state = |word| tagger.candidates(word, false)[0].state;
        for states in [
            [State::EDGE; 2],
            [State::EDGE, state("The")],
            [state("the"), state("Oslo")],
            [state("."), state("blick")],
        ] {
            let classes = if options.word_states { classes } else { 1 };
            let nexts = (0..classes).flat_map(|class| (0..tags as u16).map(move |tag| State { class, tag }));
            let probability = |next: State| {
                tagger.next_tags(states)[next.column(tags)] * tagger.class_share(states[1], next)
            };
            assert_near(nexts.chain([State::EDGE]).map(probability).sum(), 1.0, 1e-12);
        }
    }
}

#[test]
fn the_textbook_model_is_add_k_worked_by_hand() {
    let hmm = tagger(TINY, Options { k: 1.0, ..Options::default() }).textbook_hmm(&[]).unwrap();
    hmm.check().unwrap();
    let Emission::Categorical { symbols, probabilities } = &hmm.emission else { panic!("not categorical") };
    assert_eq!(hmm.states, ["D", "N", "V"]);
    assert_eq!(symbols, &["the", "dog", "runs", "a", "cat", "sleeps", "<unk>"]);
    let same = |found: &[f64], above: &[u8], below: f64| {
        assert_eq!(found.len(), above.len());
        found
            .iter()
            .zip(above)
            .for_each(|(found, above)| assert_near(*found, f64::from(*above) / below, 1e-15));
    };
    same(&hmm.start, &[3, 1, 1], 5.0);
    same(&hmm.transition, &[1, 3, 1, 1, 1, 3, 1, 1, 1], 6.0);
    same(hmm.stop.as_ref().unwrap(), &[1, 1, 3], 6.0);
    same(&probabilities[..7], &[2, 1, 1, 2, 1, 1, 1], 9.0);
}

#[test]
fn the_textbook_model_tags_alike_as_an_hmm_with_or_without_further_words() {
    let (textbook, test) = (tagger(TRAIN, Options::default().textbook()), Arc::new(read(TEST).unwrap()));
    let tags = |tagger: &dyn Tagger| {
        let tagged = Tagged::new(tagger, test.clone(), &|_| Ok(())).unwrap();
        (0..test.tokens.len()).map(|token| tagged.tag(token).unwrap().to_owned()).collect::<Vec<_>>()
    };
    for further in [&[], test.words.words()] {
        let hmm = textbook.textbook_hmm(further).unwrap();
        hmm.check().unwrap();
        assert_eq!(tags(&Given::new(hmm).unwrap()), tags(&textbook));
    }
}

#[test]
fn a_training_word_spelled_like_the_unknown_symbol_stays_apart_from_it() {
    let hmm = tagger("<unk>/X a/D\n", Options::default()).textbook_hmm(&[]).unwrap();
    let Emission::Categorical { symbols, .. } = &hmm.emission else { panic!("not categorical") };
    assert_eq!(symbols, &["<unk>", "a", "<unk>>"]);
}

#[test]
fn an_unknown_word_is_guessed_from_its_ending_its_shape_and_its_other_case() {
    let likeliest = |word, options| {
        let tagger = tagger(TRAIN, options);
        let priors = tagger.evidence(word, false).priors.into_iter().zip(tagger.tags());
        priors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1.clone()
    };
    for (word, tag) in
        [("blickly", "ADV"), ("blicked", "VERB"), ("blickful", "ADJ"), ("Blick", "PROPN"), ("7531", "NUM")]
    {
        assert_eq!(likeliest(word, Options::default()), tag, "{word}");
    }
    assert_eq!(likeliest("WE", Options { suffixes: false, ..Options::default() }), "PRON");
    assert_ne!(likeliest("WE", Options { lower_case: false, ..Options::default() }), "PRON");
}

#[test]
fn any_word_gets_a_tag_whatever_classes_training_lacked() {
    for training in ["A/X B/Y\n".into(), "a/X b/Y\n".into(), "a/X\n".repeat(40), "a/X b/Y\n".repeat(40)] {
        for options in every_combination() {
            let lattice = Lattice::new(&tagger(&training, options), &words("Zed a zed A 7 ?")).unwrap();
            assert!(lattice.path().is_some(), "{training} with {options:?}");
        }
    }
}

#[test]
fn a_long_sentence_does_not_underflow() {
    let words = words(&["the dog runs"; 5_000].join(" "));
    let lattice = Lattice::new(&tagger(TINY, Options::default()), &words).unwrap();
    let path = lattice.path().unwrap();
    assert!(lattice.log_deltas(words.len())[path[words.len()]] < -5_000.0);
    assert!((0..words.len()).all(|t| usize::from(lattice.candidate(t + 1, path[t + 1]).state.tag) == t % 3));
}
