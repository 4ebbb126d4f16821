use super::Tab;
use super::support::assert_near;
use trellis::explain::{Place, Tone, Value};
use trellis::report::Mark;
use trellis::view::{Edit, Outcome, Verb};

#[test]
fn a_parameter_is_a_ratio_of_counts_that_are_sums_over_the_data() {
    for (command, example, part) in [
        ("baum-welch", "diary", "transition"),
        ("baum-welch", "calls", "rates"),
        ("gmm", "clouds", "covariances"),
    ] {
        let tab = Tab::open(command, example, &[]).at(4);
        let ratio = tab.grid(part).explain(1, 0);
        assert!(
            ratio.divisor.is_some() && ratio.comes_to(&Value::Number(tab.number(part, 1, 0))),
            "{example}"
        );
        for factor in ratio.sourced() {
            let Place { grid, row, column } = factor.source.unwrap();
            let sum = tab.grid(grid).explain(row, column);
            assert!(sum.terms.len() > 30 && sum.terms.iter().all(|term| term.label != "all the rest"));
            assert!(sum.comes_to(&factor.value), "{example}: {}", sum.formula);
        }
    }
}

#[test]
fn every_count_comes_to_its_working_in_every_kind_of_model() {
    let mut tabs = vec![Tab::open(
        "baum-welch",
        "diary",
        &[("pseudo-count", "0.5"), ("observations", "1 2 NA 3; 3 3 1; 2")],
    )];
    for structure in ["full", "tied", "diagonal", "spherical"] {
        let flags = [("covariance", structure), ("init", "random"), ("iterations", "3")];
        tabs.push(Tab::open("gmm", "iris", &[&flags[..], &[("components", "2")]].concat()));
        for emission in ["gaussian", "mixture"] {
            tabs.push(Tab::open(
                "baum-welch",
                "nile",
                &[&flags[..], &[("states", "2"), ("emission", emission)]].concat(),
            ));
        }
    }
    for tab in tabs.into_iter().map(|tab| tab.at(4)) {
        let (counts, mut worked) = (tab.grid("counts"), 0);
        for (row, column) in (0..counts.rows.len).flat_map(|row| [(row, 0), (row, 1), (row, 2)]) {
            let explanation = counts.explain(row, column);
            if !explanation.terms.is_empty() {
                assert!(explanation.comes_to(&counts.cell(row, column).value), "{}", explanation.formula);
                worked += 1;
            }
        }
        assert!(worked >= counts.rows.len, "only {worked} of {} rows", counts.rows.len);
    }
}

#[test]
fn the_bound_touches_after_the_e_step_and_its_parts_add_up() {
    for (command, example) in [("gmm", "clouds"), ("baum-welch", "calls"), ("baum-welch", "diary")] {
        let tab = Tab::open(command, example, &[]).at(3);
        let history = tab.history();
        let [old, new] = [0, 1].map(|column| [0, 1, 2, 3, 4].map(|row| tab.number("bound", row, column)));
        for ([log_likelihood, q, entropy, kl, _], wanted) in [(old, history[1]), (new, history[2])] {
            assert_near(q + entropy + kl, wanted, 1e-7);
            assert_near(log_likelihood, wanted, 1e-7);
        }
        assert_near(old[3], 0.0, 1e-7);
        assert!(new[4] > old[4] && new[3] > 0.0);
        let chart = tab.chart("bound chart");
        assert!(
            chart.series[0]
                .points
                .iter()
                .zip(&chart.series[1].points)
                .all(|(above, below)| above.1 >= below.1 - 1e-7)
        );
    }
}

#[test]
fn an_e_step_colours_the_points_and_an_m_step_moves_the_ellipses() {
    let marks = |step, wanted: Mark| {
        let chart = Tab::open("gmm", "stuck", &[]).at(step).chart("scatter");
        let coloured =
            chart.series.into_iter().filter(|series| series.mark == wanted && series.tone != Tone::Dim);
        coloured.flat_map(|series| series.points).collect::<Vec<_>>()
    };
    assert!(marks(0, Mark::Dots).is_empty() && marks(1, Mark::Dots).len() > 300);
    assert!(marks(1, Mark::Line) == marks(0, Mark::Line) && marks(2, Mark::Line) != marks(1, Mark::Line));
    assert!(marks(2, Mark::Dots) == marks(1, Mark::Dots) && marks(3, Mark::Dots) != marks(2, Mark::Dots));
}

#[test]
fn an_ellipse_lies_one_standard_deviation_out() {
    let tab = Tab::open("gmm", "clouds", &[]);
    let [a, b, d] = [(0, 0), (0, 1), (1, 1)].map(|(row, column)| tab.number("covariances", row, column));
    let ellipse = tab.chart("scatter").series.into_iter().find(|series| series.mark == Mark::Line).unwrap();
    for (x, y) in ellipse.points {
        let (x, y) = (x - tab.number("means", 0, 0), y - tab.number("means", 0, 1));
        assert_near((d * x * x - 2.0 * b * x * y + a * y * y) / (a * d - b * b), 1.0, 1e-9);
    }
}

#[test]
fn one_key_goes_through_every_pair_of_axes_and_every_column() {
    let mut tab = Tab::open("gmm", "iris", &[("components", "2"), ("init", "kmeans")]);
    let mut seen = Vec::new();
    for _ in 0..=10 {
        let chart = tab.chart("scatter");
        seen.push((chart.x_name, chart.y_name));
        tab = tab.act(Verb::Switch, Place::new("", 0, 0), None).0;
    }
    assert_eq!(seen[0], seen[10]);
    assert_eq!(seen.iter().collect::<std::collections::HashSet<_>>().len(), 10);
}

#[test]
fn the_zoomed_series_keeps_the_cursor_in_sight_and_names_the_years() {
    let mut tab = Tab::open("baum-welch", "nile", &[("states", "2"), ("init", "quantiles"), ("zoom", "3")]);
    for cursor in 0..100 {
        tab.scene.positions.insert("row".into(), cursor);
        let chart = tab.chart("series");
        let [low, high] = chart.x_range.unwrap();
        assert!(high - low == 13.0 && (low..high).contains(&(cursor as f64)));
        assert!(
            chart.x_labels.len() > 1
                && chart.x_labels.iter().all(|(x, year)| *year == (1871.0 + x).to_string())
        );
    }
}

#[test]
fn a_segment_leads_to_its_first_step() {
    let mut tab = Tab::open("baum-welch", "nile", &[("states", "2"), ("init", "quantiles")]);
    tab.scene.positions.insert("segment".into(), 1);
    let mut settings = tab.scene.settings.clone();
    let outcome =
        tab.scene.solution.edit(Place::new("segments", 1, 0), Edit::Pick, &tab.scene.at(), &mut settings);
    let Ok(Outcome::Show { cell: Some(cell), .. }) = outcome else { panic!("it goes nowhere") };
    assert_eq!((tab.grid(cell.grid).rows.label)(cell.row), "1899");
}

#[test]
fn the_entropy_and_the_gap_are_those_of_the_responsibilities() {
    let shares = |step| {
        let tab = Tab::open("gmm", "clouds", &[]).at(step);
        (0..400)
            .flat_map(|row| [1, 2, 3].map(|column| tab.number("posterior", row, column)))
            .collect::<Vec<_>>()
    };
    let (old, new, tab) = (shares(3), shares(5), Tab::open("gmm", "clouds", &[]).at(4));
    assert_near(tab.number("bound", 2, 1), old.iter().map(|q| -q * q.ln()).sum(), 1e-7);
    assert_near(tab.number("bound", 3, 1), old.iter().zip(new).map(|(q, p)| q * (q / p).ln()).sum(), 1e-7);
}
