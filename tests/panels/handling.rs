//! The plain sliders, groups, the table, the gizmos, poking and the scenario editor.

use super::bench::Bench;
use eframe::egui::{Event, Key, Pos2, Role, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Body;
use tonus_core::authoring::Channel::*;
use tonus_lab::Project;
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::model::block::Block;
use tonus_lab::model::scenario::Action;

/// The mannequin at rest in the middle of one pane.
fn standing() -> Bench {
    let mut bench = Bench::new();
    bench.click("idle");
    [Key::Num1, Key::F].into_iter().for_each(|key| bench.press(key));
    bench
}

fn project(bench: &Bench) -> Project {
    bench.state().document().project.clone()
}

fn body(bench: &Bench, bone: &str) -> Body {
    bench.tuning().ragdoll.bodies[bench.tuning().ragdoll.find(bone).unwrap()].clone()
}

fn pull(bench: &mut Bench, control: &str, by: Vec2) {
    let from = bench.control(control).rect().center();
    bench.drag(&[from, from + by / 3.0, from + by / 2.0, from + by]);
}

fn chest(bench: &Bench) -> Pos2 {
    let pane = bench.harness.get_by_role_and_label(Role::Canvas, "Simulation").rect();
    pane.center() - vec2(0.0, 0.2 * pane.height())
}

fn assert_is_one_step(bench: &mut Bench, before: &Project) {
    let after = project(bench);
    bench.command(Key::Z);
    assert!(project(bench) == *before && after != *before);
    bench.command(Key::Y);
    assert!(project(bench) == after);
}

#[test]
fn a_plain_slider_sets_the_selection_in_one_step() {
    let mut bench = standing();
    bench.click("head");
    let (before, neck) = (project(&bench), bench.natural("neck", Muscle));
    pull(&mut bench, "Loose to tight", vec2(140.0, 0.0));
    assert_eq!([bench.natural("head", Muscle), bench.natural("neck", Muscle)], [15.0, neck]);
    assert_is_one_step(&mut bench, &before);
}

#[test]
fn values_are_copied_to_a_named_group_and_reset_in_the_table() {
    let mut bench = standing();
    bench.click("spine");
    ["Select a group", "New group from selection"].into_iter().for_each(|label| bench.click(label));
    bench.enter("belly");
    assert_eq!(project(&bench).groups["belly"], ["spine"]);
    bench.click("head");
    bench.set("Friction", "1.5");
    bench.harness.event(Event::Copy);
    bench.settle();
    ["Select a group", "belly", "Paste values", "Table of values"]
        .into_iter()
        .for_each(|label| bench.click(label));
    assert_eq!(bench.natural("spine", Friction), 1.5);
    assert!(!bench.shows("Reset chest friction"));
    bench.click("Reset spine friction");
    assert_eq!([bench.natural("spine", Friction), bench.natural("head", Friction)], [0.6, 1.5]);
}

#[test]
fn the_gizmo_moves_turns_and_sizes_a_shape_and_its_mirror_image() {
    let mut bench = standing();
    bench.click("leftLowerArm");
    bench.press(Key::S);
    bench.click("Mirror");
    let block = |bench: &Bench, bone| Block::around(&body(bench, bone).shape);
    for (key, handle) in [(Key::W, "Move Z"), (Key::E, "Turn X"), (Key::R, "Size X")] {
        bench.press(key);
        let (before, old) = (project(&bench), block(&bench, "leftLowerArm"));
        pull(&mut bench, handle, vec2(25.0, 12.0));
        let [new, other] = ["leftLowerArm", "rightLowerArm"].map(|bone| block(&bench, bone));
        let changes = [
            new.frame.position.distance(old.frame.position),
            new.frame.angle_to(&old.frame),
            new.half.distance(old.half),
        ];
        assert_eq!(
            changes.map(|change| change > 0.005),
            [Key::W, Key::E, Key::R].map(|it| it == key),
            "{changes:?}"
        );
        assert!(new.half.distance(other.half) < 1e-4 && new.frame.position.x == -other.frame.position.x);
        assert_is_one_step(&mut bench, &before);
    }
}

#[test]
fn a_body_is_refitted_weighed_removed_and_added() {
    let mut bench = standing();
    bench.click("head");
    bench.press(Key::S);
    bench.click("Hull");
    bench.set("Mass", "9");
    assert_eq!(
        (ShapeKind::of(&body(&bench, "head").shape), body(&bench, "head").mass),
        (ShapeKind::Hull, 9.0)
    );
    ["Collides with", "Collides with leftHand"].into_iter().for_each(|label| bench.click(label));
    assert_eq!(tonus_lab::edit::bodies::collides(&bench.tuning().ragdoll, ["head", "leftHand"]), Some(false));
    bench.click("Remove");
    assert_eq!(bench.tuning().ragdoll.find("head"), None);
    bench.click("Add body");
    assert_eq!(body(&bench, "head").parent.unwrap(), "neck");
}

#[test]
fn a_knob_moves_one_end_of_a_hinge_and_the_clips_fit_it_again() {
    let mut bench = standing();
    bench.click("leftLowerArm");
    bench.press(Key::J);
    let (before, old) = (project(&bench), body(&bench, "leftLowerArm").limit.unwrap());
    pull(&mut bench, "Most bend handle", vec2(-30.0, 30.0));
    let new = body(&bench, "leftLowerArm").limit.unwrap();
    assert!(
        (new.twist[1] - old.twist[1]).abs() > 5.0 && (new.twist[0], new.swing) == (old.twist[0], old.swing)
    );
    assert_is_one_step(&mut bench, &before);
    bench.set("Most bend", "0");
    bench.wait_until(|bench| bench.shows("outside the limit"));
    bench.click("Fit to clips");
    assert!(bench.shows("inside the limit"));
}

#[test]
fn a_poke_a_drag_and_a_throw_are_cues_in_a_copy_of_the_stock_scenario() {
    let mut bench = standing();
    bench.press(Key::X);
    let (before, chest) = (project(&bench), chest(&bench));
    bench.flick(chest, chest);
    assert_is_one_step(&mut bench, &before);
    assert_eq!(bench.state().take().unwrap().shot.scenario.name, "my floor");
    let rewind = |bench: &mut Bench| [Key::ArrowLeft, Key::Home].into_iter().for_each(|key| bench.press(key));
    rewind(&mut bench);
    let before = project(&bench);
    bench.drag(&[0.0, 20.0, 40.0, 60.0, 80.0].map(|right| chest + vec2(right, 0.0)));
    assert_is_one_step(&mut bench, &before);
    rewind(&mut bench);
    bench.click("Throws");
    bench.flick(chest, chest);
    let cues = project(&bench).scenarios.remove(0).cues;
    assert_eq!(cues.iter().map(|cue| cue.action.kind()).collect::<Vec<_>>(), ["poke", "drag", "throw"]);
    assert!(
        matches!(&cues[0].action, Action::Poke { bone, direction, .. } if bone.ends_with("hest") && direction[2] < -0.5)
    );
    bench.click("Clear all");
    assert!(project(&bench).scenarios[0].cues.is_empty());
}

#[test]
fn a_scenario_is_made_furnished_with_the_gizmo_and_deleted() {
    let mut bench = standing();
    ["Test workspace", "Scenario tab", "New scenario"].into_iter().for_each(|label| bench.click(label));
    bench.enter("yard");
    ["Add…", "Crate"].into_iter().for_each(|label| bench.click(label));
    let before = project(&bench);
    pull(&mut bench, "Move Y", vec2(0.0, -60.0));
    let lifted = project(&bench).scenarios[0].props[0].position[1] - before.scenarios[0].props[0].position[1];
    assert!(lifted > 0.15, "{lifted}");
    assert_is_one_step(&mut bench, &before);
    bench.set("Mass", "12");
    for part in [
        "Stairs",
        "Platform",
        "Wind",
        "Held prop",
        "Path key",
        "Game parameter",
        "Next clip",
        "Hit",
        "Thrown ball",
    ] {
        let count = project(&bench).scenarios[0].items().len();
        ["Add…", part].into_iter().for_each(|label| bench.click(label));
        assert!(project(&bench).scenarios[0].items().len() > count, "{part}");
    }
    let played = &bench.state().take().unwrap().shot.scenario;
    assert_eq!((played.name.as_str(), played.props[0].mass, played.cues.len()), ("yard", 12.0, 3));
    bench.click("Delete scenario");
    assert!(project(&bench).scenarios.is_empty());
}
