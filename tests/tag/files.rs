use crate::{TINY, TRAIN, lines, read, row};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trellis::formats::Text;
use trellis::formats::tagged::{
    Fields, inline_sentence, read_tagged, read_tagger, write_conllu, write_tagger,
};
use trellis::models::tag::{Corpus, Counted, Counts, Options, Tagged};

#[track_caller]
fn reads_as(content: &str, wanted: &str) {
    assert_eq!(lines(&read(content).unwrap()), wanted, "from {content:?}");
}

#[track_caller]
fn fails_at(content: &str, line: usize, words: &str) {
    let error = read(content).unwrap_err();
    assert_eq!((error.file.as_deref(), error.line), (Some("file"), Some(line)), "{error}");
    assert!(error.cause.contains(words), "{error}");
}

fn tiny_conllu() -> String {
    let sentence = |words: [&str; 3]| {
        row("1", words[0], "D", "DT") + &row("2", words[1], "N", "NN") + &row("3", words[2], "V", "VBZ")
    };
    format!(
        "# text = the dog runs\n{}\n{}\n",
        sentence(["the", "dog", "runs"]),
        sentence(["a", "cat", "sleeps"])
    )
}

#[test]
fn multiword_tokens_and_empty_nodes_are_not_words() {
    let rows = [
        ("1-2", "du", "_"),
        ("1", "de", "ADP"),
        ("2", "le", "DET"),
        ("3", "pain", "NOUN"),
        ("3.1", "mange", "VERB"),
    ];
    reads_as(&rows.map(|(id, word, tag)| row(id, word, tag, "_")).concat(), "de/ADP le/DET pain/NOUN\n");
}

#[test]
fn every_form_of_one_corpus_reads_alike() {
    let (conllu, columns) = (tiny_conllu(), "the\tD\ndog\tN\nruns\tV\n\na\tD\ncat\tN\nsleeps\tV\n");
    let forms = [
        conllu.clone(),
        conllu.replace('\t', " "),
        conllu.replace('\n', "\r\n"),
        conllu.replace("\n\n", "\n"),
        conllu.replace('\n', "\n\n"),
        "# global.columns = UPOS FORM\nD\tthe\nN\tdog\nV\truns\n\nD\ta\nN\tcat\nV\tsleeps\n".into(),
        format!("# a comment\n\n{}", TINY.replace(' ', " \t ")),
        TINY.replace('/', "_"),
        columns.into(),
        columns.replace('\t', "   "),
        columns.replace('\t', ",").replace("\n\n", "\n,\n"),
        format!("Wort\tPOS\n{columns}"),
        format!("My corpus\nWord;POS\n{}", columns.replace('\t', ";")),
        "-DOCSTART- -X- O\n\nthe D B\ndog N I\nruns V B\n\na D B\ncat N I\nsleeps V B\n".into(),
        "1\tthe\tD\n2\tdog\tN\n3\truns\tV\n\n1\ta\tD\n2\tcat\tN\n3\tsleeps\tV\n".into(),
        "Sentence #,Word,POS,Tag\ns1,the,D,O\n,dog,N,O\n,runs,V,O\ns2,\"a\",D,O\n,cat,N,O\n,sleeps,V,O\n"
            .into(),
        "(S (NP (D the) (N dog)) (VP (V runs)))\n(S (NP (D a) (N cat))\n  (VP (V sleeps)))\n".into(),
    ];
    forms.iter().for_each(|form| reads_as(form, TINY));
}

#[test]
fn signs_that_formats_use_are_still_words() {
    for line in ["and/or/CC 1/2/CD ///SYM\n", "(/( a/D )/)\n", "#/# 1/CD ,/,\n"] {
        reads_as(line, line);
    }
    reads_as("(\t(\n#\t#\n\"\t''\nand/or\tCC\n", "(/( #/# \"/'' and/or/CC\n");
    reads_as("( (\n, ,\n; :\nx N\ny N\n", "(/( ,/, ;/: x/N y/N\n");
    reads_as("word,tag\n\",\",P\n\"\"\"\",Q\n", ",/P \"/Q\n");
    reads_as(
        &(row("1", "#", "SYM", "_") + &row("2", "_", "SYM", "_") + &row("3", "10 000", "NUM", "_")),
        "#/SYM _/SYM 10 000/NUM\n",
    );
}

#[test]
fn composed_and_decomposed_accents_are_one_word() {
    assert_eq!(read("caf\u{e9}/N cafe\u{301}/N\n").unwrap().words.words(), ["café"]);
}

#[test]
fn tags_that_look_alike_are_pointed_out() {
    for (content, count) in
        [("a/NOUN b/noun\n", 1), ("a/NOUN b/NOUN.\n", 1), ("a/$ b/$. c/. d/NN e/NNS\n", 0)]
    {
        let mut notes = Vec::new();
        read_tagged(&Text::new("file", content), Fields::default(), &mut notes).unwrap();
        assert_eq!(notes.len(), count, "{content}");
    }
}

#[test]
fn the_tag_column_can_be_chosen() {
    let chosen = |content: &str, fields| {
        lines(&read_tagged(&Text::new("file", content), fields, &mut Vec::new()).unwrap())
    };
    assert!(
        chosen(&tiny_conllu(), Fields { xpos: true, ..Fields::default() })
            .starts_with("the/DT dog/NN runs/VBZ\n")
    );
    assert_eq!(chosen("the D B\ndog N I\n", Fields { tag: Some(2), ..Fields::default() }), "the/B dog/I\n");
}

#[test]
fn a_malformed_line_is_named() {
    let conllu = tiny_conllu();
    fails_at("the/D dog/N\na/D cat sleeps/V\n", 2, "\"cat\"");
    fails_at("the/D dog\n", 1, "\"dog\"");
    fails_at("sentence,tag\n1,D\n1,N\n", 1, "no column holds words");
    fails_at("the/D dog/N runs/\n", 1, "\"runs/\"");
    fails_at("the\tD\ndog\nruns\tV\n", 2, "1 field and not 2");
    fails_at("the D\nhot dog N\nruns V\n", 2, "3 fields and not 2");
    fails_at(&conllu.replace("dog\t_\t", "dog\t"), 3, "9 fields and not 10");
    fails_at(&conllu.replace("dog\t_\t", "dog\t_\t_\t"), 3, "11 fields and not 10");
    fails_at(&conllu.replace("cat\t_\tN", "cat\t_\t_"), 7, "\"cat\" has no UPOS");
    fails_at(&conllu.replace("2\tcat", "two\tcat"), 7, "\"two\"");
    fails_at(&conllu.replace("3\truns", "4\truns"), 4, "word 4");
    fails_at(
        "\nThe dog runs.\nIt sleeps on the mat all day.\nWhy?\nNobody knows at all.\n",
        2,
        "has no tags",
    );
    assert!(read("# nothing\n").unwrap_err().cause.contains("no tagged words"));
}

#[test]
fn plain_text_is_not_taken_for_columns() {
    for text in
        ["the dog runs\na cat sleeps\n", "The dog runs in the park .\n", "Well, it runs.\nYes, it does.\n"]
    {
        fails_at(text, 1, "has no tags");
    }
}

#[test]
fn columns_with_the_tag_first_are_not_misread() {
    let swapped: String = (0..30).map(|word| format!("N\tword{word}\n")).collect();
    assert!(read(&swapped).unwrap_err().remedy.contains("--word-column"));
}

#[test]
fn too_many_tags_are_refused_at_their_line() {
    fails_at(
        &(0..3_000).map(|tag| format!("a/T{tag} b/T0\n")).collect::<String>(),
        2_049,
        "limit on distinct tags",
    );
}

fn saved(counts: &Counts, name: &str) -> String {
    let mut bytes = Vec::new();
    write_tagger(counts, Default::default(), name, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_damaged_model_is_refused() {
    let whole: serde_json::Value =
        serde_json::from_str(&saved(&Counts::of(&read(TRAIN).unwrap()), "m.json")).unwrap();
    let changes = [
        ("/format", 2u32),
        ("/words/0/1/0/0", 900),
        ("/words/0/1/0/1", u32::MAX),
        ("/words/0/1/0/2", 9_999),
        ("/trigrams/0/1", 77),
        ("/trigrams/0/0/2/1", 900),
        ("/tags", 1),
    ];
    for (place, value) in changes {
        let mut file = whole.clone();
        *file.pointer_mut(place).unwrap() = value.into();
        assert!(read_tagger(&Text::new("m.json", file.to_string())).is_err(), "{place}");
    }
}

fn corpora() -> impl Strategy<Value = Corpus> {
    let sentence = prop::collection::vec(("[a-cA/_#(\",é我]{1,3}", "[A-C$.]{1,2}"), 1..6);
    prop::collection::vec(sentence, 1..30).prop_map(|sentences| {
        let mut corpus = Corpus::default();
        for sentence in sentences {
            sentence.iter().for_each(|(word, tag)| corpus.push_tagged(word, tag).unwrap());
            corpus.end_sentence();
        }
        corpus
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back(corpus in corpora()) {
        let counts = Counts::of(&corpus);
        for name in ["m.json", "m.toml"] {
            let loaded = read_tagger(&Text::new(name, saved(&counts, name))).unwrap().unwrap().counts;
            prop_assert_eq!((&loaded.lexicon, &loaded.trigrams, loaded.words.words()), (&counts.lexicon, &counts.trigrams, counts.words.words()));
        }
        let tagged = Tagged::new(&Counted::new(counts.into(), Options::default()), corpus.into(), &|_| Ok(())).unwrap();
        let inline: String = (0..tagged.corpus.sentences()).map(|index| inline_sentence(&tagged, index) + "\n").collect();
        let mut conllu = Vec::new();
        write_conllu(&tagged, false, 0, &mut conllu).unwrap();
        prop_assert_eq!(&lines(&read(&inline).unwrap()), &inline);
        prop_assert_eq!(lines(&read(&String::from_utf8(conllu).unwrap()).unwrap()), inline);
    }

    #[test]
    fn any_text_is_read_or_refused_without_a_panic(content in "(1|2|1-2|a|word|tag|é|[_/#(),;\"]|\t|\t| |\n|\n|# global.columns = |FORM |UPOS ){0,60}") {
        if let Ok(corpus) = read(&content) {
            prop_assert!(Counts::of(&corpus).check().is_ok());
        }
    }
}
