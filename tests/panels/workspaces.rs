//! Every tab of every workspace: its layout, its names and its keyboard. And what reopening brings back.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::accesskit::{Action, Role};
use eframe::egui::{Key, Shape};
use egui_kittest::kittest::{NodeT, Queryable};
use std::collections::HashSet;

const TABS: [(&str, &[&str]); 6] = [
    ("Ragdoll", &["Body", "Rig", "Gear", "Cloth"]),
    ("Clips", &["Clip", "Layers"]),
    ("Feel", &["Values", "Profile", "Tune"]),
    ("Hits", &["Reactions", "Table", "Behaviours", "Balance"]),
    ("Test", &["Scenario", "Locomotion", "Stage", "Checks"]),
    ("Deliver", &["Deliver"]),
];

/// With a hit to measure, a selection, and something in each list that starts empty.
fn on_every_tab(mut faults: impl FnMut(&mut Bench) -> Vec<String>) {
    let mut bench = Bench::new();
    choose(&mut bench, "Choose a scenario", "stagger");
    bench.click("leftLowerArm");
    let mut found = Vec::new();
    for (workspace, tabs) in TABS {
        for tab in tabs {
            bench.open(workspace, tab);
            let additions: &[&str] = match *tab {
                "Cloth" => &["New cloth"],
                "Layers" => &["New layer"],
                "Profile" => &["New curve", "New rule"],
                "Locomotion" => &["Blend"],
                "Checks" => &["Add a comparison"],
                _ => &[],
            };
            for label in additions {
                bench.click(label);
                if bench.harness.ctx.text_edit_focused() {
                    bench.press(Key::Enter);
                }
            }
            found.extend(faults(&mut bench).into_iter().map(|fault| format!("{tab}: {fault}")));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn at_1280_by_720_no_text_is_cut_off_and_only_sentences_wrap() {
    on_every_tab(|bench| {
        let timeline = bench.control("Playhead").rect();
        let fault = |it: &eframe::egui::epaint::ClippedShape| {
            let Shape::Text(text) = &it.shape else { return None };
            let (rect, words) = (text.visual_bounding_rect(), text.galley.text());
            let is_cut = rect.left() < it.clip_rect.left() - 1.0 || rect.right() > it.clip_rect.right() + 1.0;
            let wraps = text.galley.rows.len() > 1 && !words.ends_with('.');
            // A mark on the timeline is as wide as its time.
            let counts = !words.is_empty() && !timeline.contains(rect.center());
            (counts && (is_cut || wraps || text.galley.elided)).then(|| words.to_owned())
        };
        bench.harness.output().shapes.iter().filter_map(fault).collect()
    });
}

#[test]
fn every_control_has_a_name_and_the_tab_key_reaches_it() {
    // These are places to point at. The menus and the forms do all that they do, and focus scrolls.
    const SURFACES: [&str; 7] =
        ["Scroll", "Playhead", "Keyframes", "Simulation", "Muscle curve", "Muscle point 1", "Muscle point 2"];
    on_every_tab(|bench| {
        let controls = bench.harness.query_all_by(|node| {
            !node.is_disabled() && node.role() != Role::Label && node.data().supports_action(Action::Click)
        });
        let describe = |node: egui_kittest::Node| {
            (node.accesskit_node().id(), node.accesskit_node().label().unwrap_or_default(), node.rect())
        };
        let (controls, mut reached) = (controls.map(describe).collect::<Vec<_>>(), HashSet::new());
        assert!(controls.len() > 40);
        for _ in 0..2 * controls.len() {
            bench.harness.key_press(Key::Tab);
            bench.harness.step();
            reached.extend(
                bench.harness.query_all_by(|node| node.is_focused()).map(|node| node.accesskit_node().id()),
            );
            if controls.iter().all(|(id, name, _)| reached.contains(id) || SURFACES.contains(&&**name)) {
                break;
            }
        }
        bench.harness.ctx.memory_mut(|memory| memory.stop_text_input());
        let fault = |(id, name, rect): (_, String, _)| match () {
            _ if name.is_empty() => Some(format!("the control at {rect:?} has no name")),
            _ => (!reached.contains(&id) && !SURFACES.contains(&&*name))
                .then(|| format!("{name} is not reached")),
        };
        controls.into_iter().filter_map(fault).collect()
    });
}

#[test]
fn a_workspace_has_only_its_own_tools_and_a_tools_key_goes_there() {
    let mut bench = Bench::new();
    let offers = |bench: &Bench, tool: &str| bench.harness.query_all_by_label(tool).next().is_some();
    assert!(offers(&bench, "Paint") && !offers(&bench, "Limit") && !offers(&bench, "Body tab"));
    bench.press(Key::J);
    assert!(!offers(&bench, "Paint") && offers(&bench, "Limit") && bench.shows("Open or close"));
    bench.command(Key::Num3);
    bench.command(Key::Num1);
    assert!(offers(&bench, "Body tab") && !bench.shows("Open or close"));
}

#[test]
fn reopening_returns_to_the_same_clip_scenario_tab_and_camera() {
    let mut bench = Bench::at_home();
    bench.write_rig("hero.glb", &tonus_assets::mannequin());
    bench.answer(Key::O, "hero.glb");
    bench.answer(Key::S, "hero.tonus");
    bench.press(Key::Space);
    bench.click("punch");
    choose(&mut bench, "Choose a scenario", "wall");
    bench.open("Hits", "Table");
    bench.press(Key::Num4);
    let camera = bench.harness.state().camera();
    bench.restart();
    bench.click("hero.tonus");
    let (shot, now) = (&bench.state().take().unwrap().shot, bench.harness.state().camera());
    assert_eq!((shot.motion.name(), &*shot.scenario.name), ("punch", "wall"));
    assert!(
        bench.shows("New row") && now.is_flat && now.eye().distance(camera.eye()) < 0.02,
        "{now:?} {camera:?}"
    );
}

#[test]
fn bounds_comparisons_scenery_and_a_carrier_have_forms_and_undo_takes_each_back() {
    let mut bench = Bench::new();
    let before = bench.text();
    bench.write_rig("horse.glb", &tonus_assets::quadruped());
    bench.open("Test", "Checks");
    choose(&mut bench, "Add a bound", "Foot slide");
    bench.set("Foot slide, at most", "12");
    bench.click("Add a comparison");
    ["Scenario tab", "Add…", "Scenery", "Rides another"].into_iter().for_each(|label| bench.click(label));
    bench.enter_path("horse.glb");
    let scenario = &bench.state().take().unwrap().shot.scenario;
    assert_eq!(scenario.expect["ground_slide_m"].at_most, Some(0.12));
    assert!(scenario.comparisons.len() == 1 && scenario.scenery.len() == 1 && scenario.carrier.is_some());
    (0..5).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.text(), before);
}
