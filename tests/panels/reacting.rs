//! Reactions, curves, rules and the solver, through their controls.

use super::bench::Bench;
use eframe::egui::{self, Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::{Channel, Input, Recovery, SelfCollision, Trigger, file};
use tonus_lab::model::scenario::{Action, Comparison, Scenario};

fn on_tab(workspace: &str, tab: &str) -> Bench {
    let mut bench = Bench::new();
    bench.open(workspace, tab);
    bench
}

/// The option is found by its role, since a row of the outliner may have its name.
pub fn choose(bench: &mut Bench, list: &str, option: &str) {
    bench.click(list);
    bench.harness.get_all_by_role_and_label(Role::Button, option).last().unwrap().click_accesskit();
    bench.settle();
    if egui::Popup::is_any_open(&bench.harness.ctx) {
        bench.press(Key::Escape);
    }
}

fn peak(bench: &Bench) -> f32 {
    bench.state().take().unwrap().recoil().unwrap().peak_deg
}

#[test]
fn a_reaction_is_tried_on_the_selected_bone_from_a_side_and_its_figures_follow_its_values() {
    let mut bench = on_tab("Hits", "Reactions");
    let before = bench.state().document().project.clone();
    bench.click("head");
    bench.click("Left");
    let cues = &bench.state().take().unwrap().shot.scenario.cues;
    let hit = Action::React {
        reaction: "flinch".into(),
        bone: "head".into(),
        direction: [-1.0, 0.0, 0.0],
        scale: 1.0,
    };
    assert_eq!(cues.iter().map(|cue| &cue.action).collect::<Vec<_>>(), [&hit]);
    assert_eq!(bench.state().document().project, before, "trying changes nothing");
    let hard = peak(&bench);
    assert!(
        bench.shows(&format!("Hit bends it {hard:.1}°"))
            && bench.shows("Recovers in")
            && bench.shows("Overshoot")
    );

    bench.set("Impulse", "0.5");
    assert!(peak(&bench) < hard);
    bench.click("Stop");
    assert!(bench.state().take().unwrap().shot.scenario.cues.is_empty() && !bench.shows("Hit bends it"));
}

#[test]
fn every_value_of_a_new_reaction_can_be_set() {
    let mut bench = on_tab("Hits", "Reactions");
    bench.click("New reaction");
    bench.enter("slap");
    let numbers = ["Impulse", "Spread", "Weakening", "Hips give", "Influence", "Hold", "Recovery"];
    numbers.into_iter().for_each(|label| bench.set(label, "0.25"));
    bench.click("Late");
    choose(&mut bench, "Next profile", "tight");
    bench.click("Collapse");
    ["They take", "The rest take"].into_iter().for_each(|label| bench.set(label, "0.25"));
    let slap = &bench.tuning().reactions["slap"];
    let collapse = slap.collapse.as_ref().unwrap();
    let shares = [slap.impulse, slap.spread, slap.weakening, slap.unpinning, slap.influence];
    assert_eq!(
        (shares, [slap.hold_s, slap.recovery_s, collapse.first_s, collapse.rest_s]),
        ([0.25; 5], [0.25; 4])
    );
    assert_eq!((slap.recovery, slap.next_profile.as_deref()), (Recovery::Late, Some("tight")));
    assert!(collapse.first.contains(&"leftLowerLeg".to_owned()));
}

#[test]
fn the_stock_hit_follows_its_reaction_to_a_new_name_and_still_plays_without_it() {
    let mut bench = on_tab("Hits", "Reactions");
    choose(&mut bench, "Choose a scenario", "hit");
    let before = peak(&bench);
    bench.click("Rename reaction");
    bench.enter("ouch");
    assert!(before > 5.0 && peak(&bench) == before && !bench.shows("cannot be simulated"));
    assert_eq!(bench.state().document().project.scenario_names()[0], "floor");
    bench.click("Delete reaction");
    assert!(peak(&bench) == 0.0 && !bench.shows("cannot be simulated"));
}

#[test]
fn a_curve_is_made_for_the_selection_and_its_points_are_dragged_and_typed() {
    let mut bench = on_tab("Feel", "Profile");
    bench.click("head");
    bench.click("New curve");
    choose(&mut bench, "Follows", "turn rate");
    let curve = |bench: &Bench| bench.tuning().profiles["natural"].curves[0].clone();
    let level = curve(&bench);
    assert_eq!(
        (level.channel, &level.bodies[..], &level.response.input),
        (Channel::Muscle, &["head".to_owned()][..], &Input::TurnRate)
    );

    let handle = bench.control("Muscle point 2").rect().center();
    bench.drag(&[handle, handle + vec2(-20.0, 10.0), handle + vec2(-900.0, 300.0)]);
    let [first, second] = curve(&bench).response.points[..] else { panic!("two points") };
    assert!(first == level.response.points[0] && second[0] > first[0] && second[1] == 0.0, "{second:?}");
    bench.command(Key::Z);
    assert_eq!(curve(&bench), level, "a drag is one step");
    bench.set("Muscle value", "22");
    assert_eq!(curve(&bench).response.points[1], [360.0, 22.0]);
}

#[test]
fn a_weight_follows_a_named_parameter_and_a_profile_has_a_priority() {
    let mut bench = on_tab("Feel", "Profile");
    bench.click("tight");
    bench.set("Priority", "3");
    bench.click("Default");
    bench.click("By a curve");
    choose(&mut bench, "Follows", "a game parameter");
    bench.click("Parameter");
    bench.command(Key::A);
    bench.enter("fear");
    let tight = &bench.tuning().profiles["tight"];
    assert_eq!(
        (tight.priority, &tight.weight.as_ref().unwrap().input),
        (3, &Input::Parameter("fear".into()))
    );
    assert_eq!(bench.tuning().default_profile.as_deref(), Some("tight"));
}

#[test]
fn a_rule_switches_a_profile_in_the_take_and_follows_its_clip_and_profile_to_new_names() {
    let mut bench = on_tab("Feel", "Profile");
    bench.click("punch");
    bench.click("New rule");
    choose(&mut bench, "Switch on", "tight");
    choose(&mut bench, "When", "part of a clip plays");
    bench.set("From", "0.5");
    bench.set("Until", "0.75");
    bench.click("Rename clip");
    bench.enter("jab");
    let rule = bench.tuning().rules.last().unwrap();
    assert_eq!(rule.when, Trigger::Clip { name: "jab".into(), range_s: Some([0.5, 0.75]) });
    let switches = &bench.state().take().unwrap().switches;
    let on = switches.iter().find(|switch| switch.profile == "tight" && switch.on).unwrap();
    assert!((on.time - 0.5).abs() < 0.04, "{on:?}");

    choose(&mut bench, "When", "a body touches something");
    bench.click("Ground too");
    assert!(matches!(bench.tuning().rules.last().unwrap().when, Trigger::Contact { ground: true, .. }));
    let count = bench.tuning().rules.len();
    bench.click("Delete rule");
    assert_eq!(bench.tuning().rules.len(), count - 1);
}

#[test]
fn the_solver_is_set_within_its_limits_and_its_cost_is_shown() {
    let mut bench = on_tab("Ragdoll", "Rig");

    bench.set("Step rate", "1000");
    assert!(!bench.shows("Iterations"));
    bench.click("Always full");
    bench.set("Substeps", "2.4");
    ["Off", "Even masses", "Rope", "Projection", "Exact joints"]
        .into_iter()
        .for_each(|label| bench.click(label));
    let played = file(&bench.state().take().unwrap().shot.tuning);
    let solver = played.solver;
    assert_eq!((played.world.step_hz, solver.substeps, solver.max_mass_ratio), (240.0, 2, 0.0));
    assert!(
        solver.self_collision == SelfCollision::Off
            && solver.rope
            && solver.projection
            && solver.reduced_coordinates
    );
    assert!(bench.shows("µs a step"));
    bench.click("Back to the defaults");
    assert_eq!(bench.tuning().solver, Default::default());
}

#[test]
fn giving_up_is_told_and_comparisons_are_labelled() {
    let mut bench = Bench::new();
    assert!(!bench.shows("Gave up"));
    choose(&mut bench, "Choose a scenario", "thin-wall");
    assert!(bench.shows("Gave up at"));

    let mut document = bench.state().document().clone();
    let twin = Comparison {
        label: "twin".into(),
        solver: Default::default(),
        set: Vec::new(),
        offset: [1.0, 0.0, 0.0],
    };
    document.project.scenarios =
        vec![Scenario { name: "pair".into(), comparisons: vec![twin], ..Default::default() }];
    document.save(&bench.path("pair.tonus")).unwrap();
    bench.answer(Key::L, "pair.tonus");
    let stretch = 100.0 * bench.state().take().unwrap().others[0].metrics().stretch_share;
    assert!(bench.shows(&format!("2.  twin: {stretch:.1}% stretch")) && bench.shows("this tuning"));
}

#[test]
fn the_selected_bone_is_made_into_a_chain_in_one_undo_step() {
    let mut bench = Bench::new();
    bench.click("head");
    assert!(!bench.shows("Make chain"), "a head is no tail");
    let sample = tonus::samples::ALL.iter().find(|sample| sample.name == "tail").unwrap();
    sample.document().unwrap().save(&bench.path("tailed.tonus")).unwrap();
    bench.answer(Key::L, "tailed.tonus");
    let before = bench.tuning().clone();
    let first = before.ragdoll.bodies.iter().find(|body| body.role.as_deref() == Some("tail")).unwrap();
    bench.click("Search bones");
    bench.enter(&first.bone);
    bench.harness.get_all_by_role_and_label(Role::ListItem, &first.bone).last().unwrap().click();
    bench.settle();
    bench.click("Ragdoll workspace");
    bench.click("hair");
    assert!(bench.tuning().profiles["hair"].values.bodies.contains_key(&first.bone));
    bench.command(Key::Z);
    assert_eq!(*bench.tuning(), before);

    bench.open("Feel", "Tune");
    assert!(bench.shows("values in “tail” change too"));
    bench.open("Feel", "Values");
    bench.number("Muscle").hover();
    bench.wait_until(|bench| bench.shows("No effect now: “tail” is always on"));
    bench.click("Edit “tail”");
    assert!(!bench.shows("overrules"));
    bench.set("Muscle", "7");
    assert_eq!(bench.tuning().value(Some("tail"), &first.bone, Channel::Muscle), 7.0);
    bench.click("Ragdoll workspace");
    bench.harness.get_by_role_and_label(Role::RadioButton, "tail").scroll_to_me();
    bench.harness.run_steps(30);
    bench.harness.get_by_role_and_label(Role::RadioButton, "tail").click();
    bench.settle();
    assert!(bench.shows("It keeps 1 edited value."));
    assert!(bench.shows("Made a chain of 6 bodies, in the profile “tail”"));
}
