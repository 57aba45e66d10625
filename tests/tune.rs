//! Auto-tuning, by the command line and the lab.

use crate::harness::*;
use serde_json::Value;
use std::path::Path;
use tonus_core::authoring::Channel;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::analyse::tune::{Axis, Goal, Outcome, Place, Scope, tune, variations};
use tonus_lab::model::anatomy::{group, mirror_bodies};
use tonus_lab::take::TakeRequest;
use tonus_lab::{Document, Project};

/// Tunes and saves, and gives the report and the metrics of a separate `simulate`, which must be of the same take.
fn tune_and_confirm(folder: &Path, take: &str, options: &str, profile: &str) -> (Value, Value) {
    let report = json(folder, &format!("tune {take} {options} --save {profile} --json"));
    let metrics = json(folder, &format!("simulate {take} --profile {profile} --json"));
    assert_eq!((&report["met"], &report["after"]["hash"]), (&true.into(), &metrics["hash"]));
    (report, metrics)
}

#[track_caller]
fn assert_within_a_tenth(metrics: &Value, name: &str, goal: f64) {
    let found = metrics[name].as_f64().unwrap();
    assert!((found - goal).abs() <= 0.1 * goal, "{name} is {found}, and the goal {goal}");
}

fn reaches_tracking_and_a_hit(folder: &Path, project: &str, [run, idle]: [&str; 2], tracking: f64) {
    let take = format!("{project} --clip {run}");
    let (_, metrics) = tune_and_confirm(folder, &take, &format!("--goal tracking_deg={tracking}"), "running");
    assert_within_a_tenth(&metrics, "tracking_deg", tracking);
    assert!(metrics["worst_bone_deg"].as_f64().unwrap() <= 3.0 * tracking, "{metrics}");
    assert!(metrics["foot_slide_m"].as_f64().unwrap() < 0.011, "{metrics}");

    let take = format!("{project} --clip {idle} --scenario hit");
    let (report, metrics) =
        tune_and_confirm(folder, &take, "--goal peak_deg=20 --goal recover_s=0.6", "struck");
    assert_within_a_tenth(&metrics, "peak_deg", 20.0);
    assert_within_a_tenth(&metrics, "recover_s", 0.6);
    assert_eq!(report["notes"], serde_json::json!([]));
    for change in report["changes"].as_array().unwrap() {
        let channel = change["channel"].as_str().unwrap();
        assert!(["muscle", "damping", "assist"].contains(&channel), "{change}");
    }
}

fn tuned(document: &Document, scope: &Scope, goals: &[&str]) -> Outcome {
    let goals: Vec<Goal> = goals.iter().map(|goal| goal.parse().unwrap()).collect();
    tune(document, scope, &goals, 0, &Progress::default()).unwrap()
}

fn running() -> Scope {
    Scope::of(request("floor", "run", "natural", &[]))
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_reaches_its_tracking_and_its_hit_as_a_separate_take_confirms() {
    let folder = tempfile::tempdir().unwrap();
    ual().save(&folder.path().join("ual.tonus")).unwrap();
    reaches_tracking_and_a_hit(folder.path(), "ual.tonus", ["Sprint_Loop", "Idle_Loop"], 3.0);
}

#[test]
fn the_mannequin_reaches_its_tracking_and_its_hit_and_keeps_its_other_profiles() {
    let folder = folder_with_mannequin();
    reaches_tracking_and_a_hit(folder.path(), "mannequin.tonus", ["run", "idle"], 1.5);
    let (saved, before) =
        (Project::read(&folder.path().join("mannequin.tonus")).unwrap().tuning, mannequin().project.tuning);
    assert_eq!(saved.profiles["natural"], before.profiles["natural"]);
    assert_eq!(saved.reactions, before.reactions);
}

#[test]
fn the_reaction_that_fires_is_tuned_for_every_profile_when_that_is_asked_for() {
    let folder = folder_with_mannequin();
    let (take, goals) = ("mannequin.tonus --clip idle --scenario hit", "--goal peak_deg=20 recover_s=0.6");
    let (report, _) = tune_and_confirm(folder.path(), take, &format!("{goals} --vary-reactions"), "struck");
    assert_eq!(report["notes"], serde_json::json!(["Reaction \"flinch\" changes, in every profile."]));
    let saved = Project::read(&folder.path().join("mannequin.tonus")).unwrap().tuning.reactions;
    let before = mannequin().project.tuning.reactions;
    assert_eq!(
        (&saved["stagger"], saved["flinch"].influence),
        (&before["stagger"], before["flinch"].influence)
    );
}

#[test]
fn saving_replaces_another_profiles_values_only_by_force() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    let profile =
        |name: &str| Project::read(&folder.join("mannequin.tonus")).unwrap().tuning.profiles[name].clone();
    let (tune, tight) =
        ("tune mannequin.tonus --clip run --seconds 0.5 --goal tracking_deg=4", profile("tight"));
    let message = refusal(folder, &format!("{tune} --save tight"));
    assert!(message.contains("\"tight\" has values of its own") && message.contains("--force"), "{message}");
    assert_eq!(profile("tight"), tight);
    for again in ["running", "running", "tight --force", "natural"] {
        succeed(folder, &format!("{tune} --save {again}"));
    }
    assert!(profile("tight") == profile("running") && profile("natural") == profile("running"));
}

#[test]
fn a_tight_profile_is_loosened_and_penetration_and_overshoot_are_brought_down() {
    let document = mannequin();
    for (take, goal) in [
        (request("floor", "walk", "tight", &[]), "tracking_deg=2"),
        (request("wall", "punch", "natural", &[]), "penetration_m=0.0004"),
        (request("hit", "idle", "natural", &[]), "overshoot<=0.12"),
    ] {
        let outcome = tuned(&document, &Scope::of(take), &[goal]);
        assert!(outcome.met && !outcome.changes.is_empty(), "{:?}", outcome.goals);
    }
}

#[test]
fn set_values_are_carried_into_the_saved_profile_and_stay_out_of_its_source() {
    let folder = folder_with_mannequin();
    let take = "mannequin.tonus --clip run --set head.muscle=2 --set all.drag=0.5";
    let (report, _) = tune_and_confirm(folder.path(), take, "--goal tracking_deg=4", "loose");
    let plain = json(folder.path(), "simulate mannequin.tonus --clip run --profile loose --json");
    assert_eq!(plain["hash"], report["after"]["hash"]);
    let saved = Project::read(&folder.path().join("mannequin.tonus")).unwrap().tuning;
    assert_eq!(saved.value(Some("loose"), "head", Channel::Muscle), 2.0);
    assert_eq!(saved.profiles["natural"], mannequin().project.tuning.profiles["natural"]);
}

#[test]
fn a_profile_over_or_under_the_default_starts_from_its_own_take_under_any_name() {
    for (priority, name) in [(1, "over"), (1, "new"), (1, "natural"), (-1, "over")] {
        let mut document = mannequin();
        let over = document.project.tuning.profiles.entry("over".into()).or_default();
        over.priority = priority;
        over.values.set("leftUpperArm", Channel::Muscle, 2.0);
        over.values.set("leftHand", Channel::Drag, 3.0);
        let take = request("floor", "run", "over", &[]);
        let scope = Scope { profile: Some(name.into()), ..Scope::of(take.clone()) };
        let outcome = tuned(&document, &scope, &["tracking_deg<=2"]);
        assert_eq!(outcome.before.hash, simulate(&document, &take).metrics().hash, "{priority} {name}");
        assert!(outcome.met && outcome.before.tracking_deg > 2.0);
        if name == "over" {
            outcome.apply(&mut document.project.tuning);
            assert_eq!(document.project.tuning, outcome.tuning);
        }
        document.project.tuning = outcome.tuning;
        let again = simulate(&document, &TakeRequest { profile: Some(name.into()), ..take });
        assert_eq!(again.metrics().hash, outcome.after.hash);
    }
}

#[test]
fn locked_values_stay_on_both_sides_whether_the_project_or_the_command_locks_them() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), mannequin());
    document.project.locks.set("leftLowerArm", Channel::Muscle, true);
    document.save(&folder.path().join("x.tonus")).unwrap();
    let line = "tune x.tonus --scenario hit --goal peak_deg=30 --vary-reactions --lock legs --lock all.assist --lock reaction.impulse --json";
    let report = json(folder.path(), line);
    let text = |change: &Value, key: &str| change[key].as_str().unwrap_or_default().to_owned();
    let changes = report["changes"].as_array().unwrap().iter();
    let changed: Vec<String> = changes
        .map(|it| format!("{}.{}{}", text(it, "bone"), text(it, "channel"), text(it, "value")))
        .collect();
    for locked in ["LowerArm.muscle", "Leg.", "Foot.", ".assist", ".impulse"] {
        assert!(changed.iter().all(|place| !place.contains(locked)), "{locked}: {changed:?}");
    }
    for free in ["rightLowerArm.damping", "leftUpperArm.muscle", ".spread"] {
        assert!(changed.iter().any(|place| place == free), "{free}: {changed:?}");
    }
    assert_eq!(Project::read(&folder.path().join("x.tonus")).unwrap().tuning, document.project.tuning);
}

#[test]
fn one_arm_is_tuned_with_the_other_alike_and_smoothly_and_nothing_else() {
    let document = mannequin();
    let ragdoll = &document.project.tuning.ragdoll;
    let arm = ["leftUpperArm", "leftLowerArm", "leftHand"];
    let scope = Scope { bodies: arm.map(|bone| ragdoll.find(bone).unwrap()).into(), ..running() };
    let outcome = tuned(&document, &scope, &["tracking_deg=3"]);
    assert!(outcome.met && outcome.before.tracking_deg > 5.0, "{:?}", outcome.goals);
    let arms = group(ragdoll, "arms").unwrap();
    for change in &outcome.changes {
        assert!(
            matches!(&change.place, Place::Body { bone, .. } if arms.contains(&ragdoll.find(bone).unwrap()))
        );
    }
    let value = |bone: &str, channel| outcome.tuning.value(Some("natural"), bone, channel);
    for (body, opposite) in mirror_bodies(ragdoll).into_iter().enumerate() {
        for channel in Channel::ALL {
            assert_eq!(
                value(&ragdoll.bodies[body].bone, channel),
                value(&ragdoll.bodies[opposite].bone, channel)
            );
        }
    }
    let [upper, lower, hand] = arm.map(|bone| value(bone, Channel::Muscle));
    assert!((lower / (upper * hand).sqrt() - 1.0).abs() < 0.05 && upper != hand, "{upper} {lower} {hand}");
}

#[test]
fn over_many_takes_the_goal_is_for_the_worst_one() {
    let (mut document, mut scope) = (mannequin(), Scope::of(request("floor", "walk", "natural", &[])));
    scope.widen(&["run".into()], &[]);
    document.project.tuning = tuned(&document, &scope, &["tracking_deg=1.5"]).tuning;
    let [walk, run] = [0, 1].map(|take| simulate(&document, &scope.takes[take]).metrics().tracking_deg);
    assert!((run - 1.5).abs() <= 0.15 && walk < run, "{walk} {run}");
}

#[test]
fn an_unreachable_goal_exits_1_with_the_nearest_result_and_a_seed_repeats_it_on_any_number_of_threads() {
    let folder = folder_with_mannequin();
    let run = |threads: &str, seed: &str| {
        let line = "tune mannequin.tonus --clip punch --seconds 0.5 --vary damping --goal tracking_deg=90 --json --seed";
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tonus"));
        command.args(line.split(' ')).arg(seed).current_dir(folder.path()).env("RAYON_NUM_THREADS", threads);
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("missed tracking_deg=90: the nearest"));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let report = run("1", "7");
    assert_eq!(report, run("3", "7"));
    assert_ne!(report["changes"], run("3", "8")["changes"]);
    let goal = &report["goals"][0];
    assert!(report["met"] == false && goal["after"].as_f64() > goal["before"].as_f64(), "{goal}");
}

#[test]
fn a_goal_that_only_sag_would_buy_is_missed() {
    let (mut document, settings) = (mannequin(), ["all.support=0"]);
    // With it, the hips would sink on purpose.
    document.project.tuning.behaviours.weight.on = false;
    let short = |settings: &[&str]| TakeRequest {
        seconds: Some(0.6),
        ..request("floor", "idle", "natural", settings)
    };
    let drooping = simulate(&document, &short(&[settings[0], "upper.muscle=0.4"])).metrics().tracking_deg;
    let scope = Scope { channels: vec![Channel::Muscle], ..Scope::of(short(&settings)) };
    let outcome = tuned(&document, &scope, &[&format!("tracking_deg={drooping}")]);
    assert!(!outcome.met && outcome.after.tracking_deg > outcome.before.tracking_deg, "{:?}", outcome.goals);
    assert!(
        (0.005..=0.0205).contains(&outcome.after.sag_m) && outcome.after.foot_slide_m <= 0.0103,
        "{:?}",
        outcome.after
    );
}

#[test]
fn the_cheapest_solver_drops_work_that_does_not_show_and_keeps_what_the_take_does_not_test() {
    let mut document = mannequin();
    let solver = &mut document.project.tuning.solver;
    (solver.substeps, solver.iterations, solver.limp_substeps) = (12, 6, 16);
    let outcome = tuned(&document, &running(), &["solver=cheapest"]);
    let solver = outcome.tuning.solver;
    assert!(solver.substeps * solver.iterations <= 12 * 6 / 4 && solver.limp_substeps == 16, "{solver:?}");
    assert!((outcome.after.tracking_deg - outcome.before.tracking_deg).abs() < 0.3);
    assert_eq!(outcome.tuning.profiles, document.project.tuning.profiles);
}

#[test]
fn a_cancelled_search_stops_before_it_finishes_a_take() {
    let progress = Progress::default();
    progress.cancel();
    let ended = tune(&mannequin(), &running(), &["tracking_deg=1".parse().unwrap()], 0, &progress);
    assert!(matches!(ended, Err(tonus_lab::Error::Cancelled)) && progress.done() == 0);
}

#[test]
fn variations_rise_across_and_down_around_the_present_values_and_keep_locks() {
    let mut document = mannequin();
    document.project.locks.set("head", Channel::Muscle, true);
    let axes = [Channel::Muscle, Channel::Damping].map(|channel| Axis { channel, step: 2.0 });
    let grid = variations(&document, &running(), axes).unwrap();
    assert_eq!(grid[4].tuning, document.project.tuning);
    let value = |cell: usize, bone, channel| grid[cell].tuning.value(Some("natural"), bone, channel);
    let middle = value(4, "leftHand", Channel::Muscle);
    assert!(
        value(3, "leftHand", Channel::Muscle) < 0.55 * middle
            && value(5, "leftHand", Channel::Muscle) > 1.9 * middle
    );
    assert!(grid[1].means[1] < grid[4].means[1] && grid[4].means[1] < grid[7].means[1]);
    assert_eq!(value(5, "head", Channel::Muscle), value(4, "head", Channel::Muscle));
}

#[test]
fn bad_goals_are_refused_with_the_remedy_and_nothing_is_written() {
    let folder = folder_with_mannequin();
    let text = || std::fs::read_to_string(folder.path().join("mannequin.tonus")).unwrap();
    let before = text();
    for (options, remedy) in [
        ("--json", "--goal"),
        ("--goal tracking_deg", "METRIC=VALUE"),
        ("--goal trackin=3", "tracking_deg"),
        ("--goal tracking_deg=3cm", "from 0 to 180"),
        ("--goal tracking_deg=-1", "from 0 to 180"),
        ("--goal tracking_deg=NaN", "from 0 to 180"),
        ("--goal solver=3", "solver=cheapest"),
        ("--goal tracking_deg=3 tracking_deg=4", "Keep one"),
        ("--goal peak_deg=20", "a scenario with a hit"),
        ("--goal peak_deg=20 --scenario hit --seconds 0.5", "a scenario with a hit"),
        ("--goal recover_s=9 --scenario hit", "Lengthen the take"),
        ("--goal tracking_deg=3 --vary influence", "never varies it"),
        ("--goal tracking_deg=3 --lock all", "Unlock something"),
        ("--goal tracking_deg=3 --lock arms.mussel", "muscle"),
        ("--goal tracking_deg=3 --lock reaction.force", "impulse"),
        ("--goal tracking_deg=3 --bodies wings", "arms"),
        ("--goal tracking_deg=3 --bodies tail", "no bodies in it"),
        ("--goal tracking_deg=3 --also-clip nothing", "walk"),
    ] {
        let message = refusal(folder.path(), &format!("tune mannequin.tonus --save x {options}"));
        assert!(message.contains(remedy), "{options}: {message}");
    }
    assert!(
        refusal(folder.path(), "tune mannequin.glb --goal tracking_deg=3 --save x").contains("tonus new")
    );
    assert_eq!(text(), before);
}

#[test]
fn a_stagger_is_tuned_to_its_steps_its_distance_and_its_time() {
    let (document, scope) = (mannequin(), Scope::of(request("stagger", "idle", "natural", &[])));
    for goal in ["stagger_steps=6", "distance_m=0.5", "recover_s=2.4"] {
        let outcome = tuned(&document, &scope, &[goal]);
        assert!(outcome.met && outcome.after.hash != outcome.before.hash, "{:?}", outcome.goals);
    }
}
