//! The clip library, and the stack of what drives the character.

use super::bench::Bench;
use super::reacting::choose;
use eframe::egui::{Key, Modifiers};
use tonus_core::authoring::{Channel, Trigger};

fn with_weighty_gaits() -> Bench {
    let mut bench = Bench::new();
    bench.click("Clips workspace");
    bench.click("walk");
    bench.control("run").click_modifiers(Modifiers::COMMAND);
    bench.settle();
    choose(&mut bench, "Plays in", "weighty (preset)");
    bench
}

#[test]
fn clips_get_a_profile_by_one_rule_and_a_newcomer_to_their_group_gets_it_too() {
    let (mut bench, fresh) = (with_weighty_gaits(), Bench::new());
    assert_eq!(Vec::from_iter(fresh.tuning().profiles.keys()), ["limp", "natural", "tight"]);
    bench.click("New group");
    bench.enter("gaits");
    bench.click("punch");
    choose(&mut bench, "Group", "gaits");
    let [rule] = &bench.tuning().rules[..] else { panic!("one rule") };
    assert_eq!(
        (&rule.when, &*rule.profile),
        (&Trigger::Clips { names: ["punch", "run", "walk"].map(String::from).into() }, "weighty")
    );
    bench.click("Group gaits");
    choose(&mut bench, "Plays in", "the game's profile");
    assert_eq!(bench.tuning().rules, []);
    (0..4).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.tuning(), fresh.tuning());
    assert!(bench.state().document().project.clips.is_empty());
}

#[test]
fn a_clips_profile_is_the_one_on_show_and_plays_on_no_other_clip() {
    let mut bench = with_weighty_gaits();
    bench.click("Feel workspace");
    assert!(
        bench.shows("Driving: weighty, rule: this clip  100%") && bench.shows("In the profile “weighty”")
    );
    // A bake of every clip asks for the same profile.
    assert_eq!(bench.state().take().unwrap().shot.profile.as_deref(), Some("natural"));
    bench.click("natural");
    assert!(bench.shows("“weighty” takes over") && bench.shows("rule"));
    bench.click("run");
    bench.click("idle");
    assert!(!bench.shows("Driving: weighty") && bench.shows("In the profile “natural”"));
}

#[test]
fn a_value_names_the_keys_or_the_reaction_that_set_it() {
    let mut bench = Bench::new();
    bench.click("head");
    bench.press(Key::K);
    bench.set("Key value", "9");
    choose(&mut bench, "Choose a scenario", "hit");
    let (take, head) = (bench.state().take().unwrap(), [bench.tuning().ragdoll.find("head").unwrap()]);
    let source = |time| take.sources(time, &head, Channel::Muscle).remove(0);
    let [(calm, keys), (struck, reaction)] =
        [0.5, 1.1].map(source).map(|(value, driver)| (value, driver.unwrap()));
    assert!(
        calm == 9.0 && matches!(keys.kind, tonus_lab::take::DriverKind::Curve(Channel::Muscle, _)),
        "{keys:?}"
    );
    assert!(struck < 8.0 && reaction.name == "flinch");
    assert!(bench.shows("Driving: Muscle, keys") && !bench.shows("Driving: flinch"));
}

#[test]
fn reviewing_goes_through_the_clips_that_the_filters_leave() {
    let mut bench = Bench::new();
    ["Clips workspace", "Group by name", "To review 18", "Search clips"]
        .into_iter()
        .for_each(|label| bench.click(label));
    bench.enter("GET up");
    assert!(bench.shows("Group get") && !bench.shows("punch"));
    bench.click("get_up_front");
    bench.shift(Key::R);
    assert_eq!(bench.state().take().unwrap().shot.motion.name(), "get_up_back");
    bench.shift(Key::R);
    assert!(bench.shows("To review 16") && !bench.shows("Group get"));
}

#[test]
fn the_library_finds_the_clips_in_which_something_goes_wrong() {
    let mut bench = Bench::new();
    bench.click("Clips workspace");
    assert!(bench.shows("Problems 0"));
    bench.click("Feel workspace");
    bench.set("Pin", "0");
    bench.click("Clips workspace");
    assert!(!bench.shows("Problems 0") && bench.shows("Find fixes"));
}

#[test]
fn a_faster_clip_is_shorter_and_its_keys_stay_on_its_own_frames() {
    let mut bench = Bench::new();
    bench.click("punch");
    let seconds = bench.state().take().unwrap().duration();
    bench.click("Clips workspace");
    bench.set("Clip speed", "2");
    assert_eq!(bench.state().take().unwrap().duration(), seconds / 2.0);
    bench.press(Key::Home);
    (0..6).for_each(|_| bench.press(Key::ArrowRight));
    bench.press(Key::K);
    assert!((bench.state().time() - 0.05).abs() < 1e-6);
    assert_eq!(bench.tuning().profiles["natural"].curves[0].response.points[0][0], 0.1);
}
