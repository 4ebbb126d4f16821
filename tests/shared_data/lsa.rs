//! Retrieval on the MED collection.

use crate::support::{Desk, assert_near, shared};

#[test]
fn the_defaults_reach_a_mean_average_precision_of_68_percent_on_med() {
    let (documents, queries) = (shared("med/docs.txt"), shared("med/queries.txt"));
    let report = Desk::new().json(&format!("lsa {documents} --queries {queries} --top 0"));
    let judged = std::fs::read_to_string(shared("med/qrels.tsv")).unwrap();
    let average_precision = |(query, number): (&serde_json::Value, usize)| {
        let is_relevant = |hit: &serde_json::Value| {
            let start = format!("{number}\t{}\t", hit["document"]);
            judged.lines().any(|line| line.starts_with(&start))
        };
        let results = query["results"].as_array().unwrap();
        assert_eq!(results.len(), 1033);
        let places: Vec<_> = results.iter().zip(1..).filter(|(hit, _)| is_relevant(hit)).collect();
        places.iter().zip(1..).map(|((_, place), found)| f64::from(found) / f64::from(*place)).sum::<f64>()
            / places.len() as f64
    };
    let mean =
        report["queries"].as_array().unwrap().iter().zip(1..).map(average_precision).sum::<f64>() / 30.0;
    assert!(mean >= 0.68, "{mean}");
    // NumPy's dense decomposition of the same weights gives this.
    assert_near(mean, 0.687, 0.001);
}
