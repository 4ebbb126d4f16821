use super::support::assert_near;
use super::{Tab, numbers};
use trellis::explain::Place;
use trellis::view::{Edit, Job, Memo, Outcome, Scene, Verb};

const MEAN: Place = Place { grid: "means", row: 0, column: 0 };

#[test]
fn an_edit_keeps_the_past_and_em_goes_on_from_it() {
    let tab = Tab::open("gmm", "clouds", &[]).at(10);
    let edited = tab.edit(MEAN, Edit::Typed("-3")).at(10);
    let (before, after) = (tab.history(), edited.history());
    assert_eq!(before[..5], after[..5]);
    assert!(after[5] < before[5] && after[5..].is_sorted());
    assert_eq!(edited.number("means", 0, 0), -3.0);
    assert!(edited.grid("means").explain(0, 0).remarks[0].contains("An edit"));
}

#[test]
fn a_resumed_run_equals_one_from_scratch() {
    let mut tab = Tab::open("baum-welch", "calls", &[]);
    let rate = Place::new("rates", 1, 0);
    for step in [6, 13, 13, 40, 9, 0] {
        tab = tab.at(step).edit(rate, Edit::Nudge(3));
        assert_eq!(
            tab.json(),
            Tab::solved(tab.scene.settings.clone(), Memo::default()).json(),
            "step {step}"
        );
    }
}

#[test]
fn undoing_a_late_edit_gives_the_first_run_back() {
    let tab = Tab::open("gmm", "stuck", &[]);
    let (first, settings, last) = (tab.json(), tab.scene.settings.clone(), tab.scene.step);
    let edited = tab.at(last).edit(MEAN, Edit::Nudge(5));
    assert_ne!(edited.json(), first);
    assert_eq!(Tab::solved(settings, edited.memo).json(), first);
}

#[test]
fn a_lock_holds_from_its_iteration_until_it_is_lifted() {
    let tab = Tab::open("gmm", "clouds", &[]).at(4);
    let (locked, _) = tab.act(Verb::Lock, MEAN, None);
    assert_eq!(locked.number("means", 0, 0), tab.number("means", 0, 0));
    assert_eq!(locked.grid("means").cell(0, 0).mark, Some('='));
    assert_eq!(locked.act(Verb::Lock, MEAN, None).0.json(), tab.json());
}

#[test]
fn lifting_one_lock_of_a_part_keeps_the_others() {
    let (tab, _) = Tab::open("gmm", "stuck", &[("lock", "means")]).act(Verb::Lock, MEAN, None);
    let means = numbers(&tab.json()["model"]["means"]);
    assert!(means[0] != 4.0 && means[1..] == [5.0, 9.0, 7.0, 11.0, 7.0]);
}

#[test]
fn a_random_start_keeps_the_kind_of_a_given_model() {
    let (first, outcome) = Tab::open("baum-welch", "diary", &[]).act(Verb::Reseed, MEAN, None);
    let (second, _) = first.act(Verb::Reseed, MEAN, None);
    assert!(matches!(outcome, Outcome::Restart));
    assert_eq!(numbers(&first.json()["model"]["emission"]["probabilities"]).len(), 6);
    assert_ne!(first.history()[0], second.history()[0]);
}

#[test]
fn the_search_frees_a_stuck_fit() {
    let stuck = Tab::open("gmm", "stuck", &[]);
    let (freed, _) = stuck.act(Verb::Fit, MEAN, None);
    let truth = numbers(&stuck.json()["truth_log_likelihood"])[0];
    assert!(stuck.history().pop().unwrap() < truth - 20.0 && freed.history().pop().unwrap() > truth);
}

#[test]
fn a_picked_start_replays_its_own_curve() {
    let tab = Tab::open("gmm", "clouds", &[("init", "auto"), ("restarts", "12")]);
    let (reached, updates) = (tab.number("rivals", 11, 0), tab.number("rivals", 11, 1));
    let replayed = tab.edit(Place::new("rivals", 11, 0), Edit::Pick);
    assert_near(replayed.history()[updates as usize], reached, 1e-9);
    assert_ne!(replayed.history()[0], tab.history()[0]);
}

#[test]
fn a_picked_size_is_fitted() {
    let tab = Tab::open("gmm", "iris", &[("components", "1..3"), ("restarts", "4")]);
    let picked = tab.edit(Place::new("sizes", 2, 0), Edit::Pick);
    assert_eq!(picked.history().pop().unwrap(), tab.number("sizes", 2, 1));
}

#[test]
fn a_sample_is_fitted_beside_the_model_that_made_it() {
    for (command, example) in
        [("gmm", "clouds"), ("baum-welch", "calls"), ("baum-welch", "diary"), ("baum-welch", "nile")]
    {
        let tab = Tab::open(command, example, &[("restarts", "2")]);
        let (refitted, _) = tab.act(Verb::New, MEAN, Some("300"));
        assert!(refitted.json()["truth_log_likelihood"].is_f64(), "{example}");
        assert!(refitted.grid("posterior").rows.len >= 300);
        assert_eq!(refitted.grid("posterior").columns.len, tab.grid("posterior").columns.len);
    }
}

#[test]
fn a_workspace_opens_on_its_kept_start_without_a_search() {
    let (tab, other) = (Tab::open("gmm", "clouds", &[]), Tab::open("gmm", "clouds", &[("seed", "5")]));
    let (settings, mut job) = (tab.scene.settings.clone(), Job::quiet(true));
    job.kept = other.scene.solution.kept();
    let scene = Scene::solved(settings.solve(&job).unwrap(), settings, tab.scene.view);
    assert_ne!(tab.json(), other.json());
    assert_eq!(Tab { scene, memo: Memo::default() }.json(), other.json());
}
