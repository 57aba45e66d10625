//! Keys over a clip, from the editor to a game.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::{Key, Modifiers, vec2};
use tonus_core::authoring::{Channel, ChannelCurve, Input, inside, profile_weights};
use tonus_core::private_world::Character;
use tonus_core::{Step, Transform, Tuning};

fn go_to_frame(bench: &mut Bench, frame: usize) {
    bench.press(Key::Home);
    (0..frame).for_each(|_| bench.harness.key_press(Key::ArrowRight));
    bench.settle();
}

fn curves(bench: &Bench) -> Vec<ChannelCurve> {
    bench.tuning().profiles["natural"].curves.clone()
}

/// A game's character after one step at this time in a clip, from the file that the editor exports.
fn in_a_game(tuning: &Tuning, clip: &str, time: f32) -> Character {
    let (skeleton, clips) = (tuning.skeleton(), [(clip, time)]);
    let step = || Step::new(skeleton.rest_pose(), Transform::IDENTITY).playing(&clips);
    let mut character = Character::new(tuning, &skeleton, step()).unwrap();
    character.step(step()).unwrap();
    character
}

fn export(bench: &mut Bench) -> Tuning {
    bench.answer(Key::E, "keyed.tuning.json");
    bench.wait_until(|bench| bench.path("keyed.tuning.json").exists());
    Tuning::from_json(&std::fs::read_to_string(bench.path("keyed.tuning.json")).unwrap()).unwrap()
}

#[test]
fn keys_on_a_channel_export_and_play_in_the_runtime_on_their_clip_and_body_alone() {
    let mut bench = Bench::new();
    bench.click("punch");
    bench.click("head");
    let (plain, neck) = (bench.natural("head", Channel::Muscle), bench.natural("neck", Channel::Muscle));
    let unkeyed = bench.state().take().unwrap().metrics().hash;
    go_to_frame(&mut bench, 6);
    bench.click("Key muscle");
    go_to_frame(&mut bench, 18);
    bench.set("Key value", "0");
    assert_eq!(curves(&bench)[0].response.points, [[0.1, plain], [0.3, 0.0]]);
    assert_ne!(bench.state().take().unwrap().metrics().hash, unkeyed);
    assert!(bench.shows("Muscle has keys on punch"));

    bench.click("Rename clip");
    bench.enter("jab");
    let tuning = export(&mut bench);
    let muscle = |bone: &str, clip: &str, time: f32| {
        inside(&in_a_game(&tuning, clip, time)).values[bench.tuning().ragdoll.find(bone).unwrap()]
            [Channel::Muscle]
    };
    assert!((muscle("head", "jab", 0.2) - plain / 2.0).abs() < 1e-4);
    assert_eq!(
        [muscle("head", "jab", 1.0), muscle("head", "walk", 1.0), muscle("neck", "jab", 1.0)],
        [0.0, plain, neck]
    );
}

#[test]
fn a_profiles_weight_is_keyed_and_plays_in_the_runtime() {
    let mut bench = Bench::new();
    bench.click("punch");
    bench.click("Keys");
    choose(&mut bench, "What to key", "Profile weight");
    bench.press(Key::K);
    go_to_frame(&mut bench, 12);
    bench.set("Key value", "0.5");
    let character = in_a_game(&export(&mut bench), "punch", 0.1);
    let weight = profile_weights(&character).find(|(name, _)| *name == "natural").unwrap().1;
    assert!((weight - 0.75).abs() < 1e-5, "{weight}");

    bench.click("walk");
    bench.press(Key::K);
    assert!(bench.shows("already follows keys on punch"));
    assert_eq!(
        bench.tuning().profiles["natural"].weight.as_ref().unwrap().input,
        Input::Clip("punch".into())
    );
}

#[test]
fn keying_every_body_keeps_their_different_values_and_one_can_then_be_changed_alone() {
    let mut bench = Bench::new();
    let before = bench.state().take().unwrap().metrics().hash;
    go_to_frame(&mut bench, 3);
    bench.press(Key::K);
    assert!(curves(&bench).len() > 1);
    assert_eq!(bench.state().take().unwrap().metrics().hash, before);
    bench.click("head");
    bench.set("Key value", "41");
    let changed: Vec<_> =
        curves(&bench).into_iter().filter(|curve| curve.response.points[0][1] == 41.0).collect();
    assert_eq!(changed.iter().map(|curve| &curve.bodies[..]).collect::<Vec<_>>(), [["head"]]);
    bench.press(Key::Escape);
    bench.harness.key_press_modifiers(Modifiers::SHIFT, Key::K);
    bench.settle();
    assert_eq!(curves(&bench), []);
}

#[test]
fn a_key_is_dragged_in_one_undo_step_and_never_past_its_neighbour() {
    let mut bench = Bench::new();
    bench.click("head");
    for frame in [6, 18] {
        go_to_frame(&mut bench, frame);
        bench.press(Key::K);
    }
    let before = curves(&bench);
    let key = bench.control("Muscle key 1").rect().center();
    bench.drag(&[key, key + vec2(20.0, -5.0), key + vec2(700.0, -300.0)]);
    let [moved, still] = curves(&bench)[0].response.points[..] else { panic!("two keys") };
    assert!(
        (moved[0] - 17.0 / 60.0).abs() < 1e-5 && moved[1] == Channel::Muscle.spec().slider_max,
        "{moved:?}"
    );
    assert_eq!(still, before[0].response.points[1]);
    bench.command(Key::Z);
    assert_eq!(curves(&bench), before);
    bench.control("Muscle key 2").click_secondary();
    bench.settle();
    assert_eq!(curves(&bench)[0].response.points, before[0].response.points[..1]);
}

#[test]
fn a_key_on_a_later_pass_of_a_loop_is_at_the_clips_own_time() {
    let mut bench = Bench::new();
    choose(&mut bench, "Choose a scenario", "no-hit");
    bench.click("head");
    bench.press(Key::End);
    bench.press(Key::K);
    let (time, clip) = (bench.state().time(), bench.state().take().unwrap().shot.motion.duration());
    assert!(time > 2.0 * clip && (curves(&bench)[0].response.points[0][0] - time % clip).abs() < 1.0 / 120.0);
}

#[test]
fn removing_a_clips_file_takes_its_keys_and_rules_with_it() {
    let mut bench = Bench::new();
    let mut rig = tonus_assets::mannequin();
    rig.clips.truncate(1);
    bench.write_rig("extra.glb", &rig);
    bench.answer(Key::I, "extra.glb");
    bench.press(Key::Escape);
    let before = bench.tuning().clone();
    bench.press(Key::K);
    bench.open("Feel", "Profile");
    bench.click("New rule");
    assert!(!curves(&bench).is_empty() && bench.tuning().rules.len() > before.rules.len());
    bench.click("Remove clip file");
    assert_eq!(*bench.tuning(), before);
}

#[test]
fn the_bar_of_a_keyed_channel_sets_the_key_at_the_playhead_and_leaves_the_profile() {
    let mut bench = Bench::new();
    bench.click("punch");
    bench.click("head");
    let plain = bench.natural("head", Channel::Muscle);
    go_to_frame(&mut bench, 6);
    bench.click("Key muscle");
    bench.set("Muscle", "11");
    let values: Vec<f32> = curves(&bench).last().unwrap().response.points.iter().map(|key| key[1]).collect();
    assert_eq!((values, bench.natural("head", Channel::Muscle)), (vec![11.0], plain));
}
