//! Seeing why a take moved, and comparing takes.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::{Event, Key, Pos2, Role, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

fn punching_a_wall() -> Bench {
    let mut bench = Bench::new();
    bench.click("punch");
    choose(&mut bench, "Choose a scenario", "wall");
    bench
}

fn point_at(bench: &mut Bench, place: Pos2) {
    bench.harness.event(Event::PointerMoved(place));
    bench.settle();
}

fn labels(bench: &Bench, part: &str) -> Vec<String> {
    bench.harness.query_all_by_label_contains(part).filter_map(|node| node.accesskit_node().label()).collect()
}

#[test]
fn pointing_at_the_spike_of_a_punch_blames_the_wall_and_pointing_before_it_does_not() {
    let mut bench = punching_a_wall();
    let (take, mut frame) = (bench.state().take().unwrap(), Frame::default());
    let mut worst = |time: &f64| {
        take.frame(*time, &mut frame);
        frame.deviations().fold(0.0, f32::max)
    };
    let touching = take.frame_times().filter(|time| take.contacts(*time).any(|it| !take.is_footing(it)));
    let (_, spike) = touching.map(|time| (worst(&time), time)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let (lane, share) = (bench.control("Deviation curve").rect(), (spike / take.duration()) as f32);
    point_at(&mut bench, pos2(lane.left() + share * lane.width(), lane.center().y));
    assert!(bench.shows("hand on the wall"));
    point_at(&mut bench, lane.left_center() + eframe::egui::vec2(2.0, 0.0));
    assert!(bench.shows("° off at 0.0") && !bench.shows("on the wall"));

    bench.click("By body");
    let row = bench.control("Heat of hips").rect();
    point_at(&mut bench, row.center());
    assert!(bench.shows("hips is"));
}

#[test]
fn marks_are_of_the_selection_and_a_weak_joint_is_said_to_be_at_full_strength() {
    let mut bench = punching_a_wall();
    assert!(bench.shows("Contacts, ") && !bench.shows("Contacts, 0 marks"));
    bench.click("spine");
    assert!(!bench.shows("Contacts, ") && !bench.shows("Too weak, "));
    bench.click("Advanced");
    bench.set("Max torque", "0.05");
    assert!(bench.shows("Too weak, "));
    let (take, spine) = (bench.state().take().unwrap(), bench.tuning().ragdoll.find("spine").unwrap());
    assert!(take.frame_times().any(|time| take.explain(time, &[spine]).contains("spine at full strength")));

    bench.press(Key::Escape);
    bench.click("limp");
    assert!(bench.shows("At its limit, "));
}

#[test]
fn hits_and_profile_switches_are_marked_at_their_times() {
    let mut bench = Bench::new();
    bench.open("Hits", "Reactions");
    choose(&mut bench, "Next profile", "tight");
    choose(&mut bench, "Choose a scenario", "hit");
    assert!(bench.shows("flinch at chest at 1.00 s") && bench.shows("tight on at 1."));
}

#[test]
fn scrubbing_backward_shows_the_same_bits_as_forward() {
    let bench = punching_a_wall();
    let (take, mut frame) = (bench.state().take().unwrap(), Frame::default());
    let mut bones = |time: &f64| {
        take.frame(*time, &mut frame);
        frame.detail().bones.to_vec()
    };
    let times: Vec<f64> = take.frame_times().map(|time| time + 0.003).collect();
    let forward: Vec<_> = times.iter().map(&mut bones).collect();
    assert!(forward[0] != forward[30] && times.iter().rev().map(&mut bones).eq(forward.into_iter().rev()));
}

#[test]
fn a_long_take_is_on_show_before_it_is_whole() {
    let mut bench = Bench::new();
    let mut document = bench.state().document().clone();
    let length = tonus_lab::model::scenario::Length::Seconds(1200.0);
    document.project.scenarios =
        vec![tonus_lab::model::scenario::Scenario { name: "long".into(), length, ..Default::default() }];
    document.save(&bench.path("long.tonus")).unwrap();
    bench.command(Key::L);
    bench.harness.event(Event::Text(bench.path("long.tonus").display().to_string()));
    bench.harness.key_press(Key::Enter);
    bench.wait_until(|bench| bench.state().take().is_some_and(|take| take.shot.seconds == 1200.0));
    assert!(bench.state().take().unwrap().duration() < 1200.0);
}

#[test]
fn a_pinned_take_keeps_its_pane_and_figures_while_edits_change_the_other() {
    let mut bench = Bench::new();
    let tracking = |bench: &Bench| format!("{:.1}°", bench.state().take().unwrap().metrics().tracking_deg);
    let pinned = tracking(&bench);
    bench.click("Pin take");
    bench.set("Muscle", "0.5");
    assert!(
        tracking(&bench) != pinned
            && bench.shows(&format!("Off the keys {}, pinned {pinned}", tracking(&bench)))
    );
    let left_of = |name: &str| bench.harness.get_by_role_and_label(Role::Canvas, name).rect().left();
    assert!(["Keyframes", "Pinned take", "Simulation"].map(left_of).is_sorted());
    bench.press(Key::Num1);
    assert!(!bench.shows("Pinned take") && bench.shows(", pinned"));
    bench.click("Pin take");
    assert!(!bench.shows(", pinned"));
}

#[test]
fn the_contact_sheet_ranks_every_clip_worst_first_and_a_click_opens_one() {
    let mut bench = Bench::new();
    let document = bench.state().document().clone();
    let count = document.library.motions.len();
    bench.click("Contact sheet");
    bench.wait_until(|bench| bench.shows(&format!("natural on {count} of {count} clips")));
    let tracking = |clip: &str| {
        let request = TakeRequest { clip: Some(clip.into()), ..Default::default() };
        Take::simulate(Shot::new(&document, &request).unwrap()).unwrap().metrics().tracking_deg
    };
    let mut ranked: Vec<_> =
        document.library.motions.iter().map(|it| (tracking(it.name()), it.name())).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let expected: Vec<_> = ranked.iter().map(|(angle, clip)| format!("Tile {clip}: {angle:.1}°")).collect();
    let tiles = labels(&bench, "Tile ");
    assert!(tiles.len() >= 6 && expected.starts_with(&tiles), "{tiles:?} of {expected:?}");
    bench.click(&tiles[1]);
    assert!(bench.state().take().unwrap().shot.motion.name() == ranked[1].1 && !bench.shows("Tile "));
}

#[test]
fn a_contact_sheet_shows_its_progress_and_can_be_cancelled() {
    let mut bench = Bench::new();
    bench.open("Ragdoll", "Rig");

    bench.click("Always full");
    [("Step rate", "240"), ("Substeps", "64")].into_iter().for_each(|(label, value)| bench.set(label, value));
    bench.click("Contact sheet");
    bench.click("Cancel");
    assert!(bench.shows("natural on ") && bench.shows("Run again"));
}
