//! Profiles, rules and curves, seen through the influence of a limp arm: it hangs as far as it is drawn.

use crate::game::*;
use serde_json::{Value, json};
use tonus_core::Step;

struct Dial {
    game: Game,
    /// The arm's lean at influence 1.
    full: f32,
}

impl Dial {
    /// Influence is 1 in `natural`, and `profiles` lie over it.
    fn new(profiles: Value, rules: Value) -> Self {
        let mut game = Game::with(|json| {
            json["base"] = json!({"all": {"mode": "animated"}, "bodies": {"leftHand": {"mode": "simulated", "muscle": 0.5, "support": 0, "max_drift": 20}}});
            (json["profiles"], json["rules"], json["reactions"]) = (profiles, rules, json!({}));
            json["profiles"]["natural"] = json!({});
        });
        game.run(60);
        Self { full: 20.0, game }
    }

    fn after(&mut self, steps: usize, tell: impl for<'a> Fn(Step<'a>) -> Step<'a>) -> f32 {
        (0..steps).for_each(|_| self.game.step_with(&tell));
        self.game.lean("leftHand") / self.full
    }
}

fn drawing(share: f32, priority: i32) -> Value {
    json!({"priority": priority, "values": {"all": {"influence": share}}})
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.04, "{found}, not {expected}");
}

#[test]
fn profiles_stack_by_priority_and_weight_and_peers_cross_fade() {
    let mut dial =
        Dial::new(json!({"a": drawing(0.2, 0), "b": drawing(0.6, 0), "over": drawing(0.0, 1)}), json!([]));
    assert_near(dial.after(1, |step| step), 1.0);
    dial.game.character.set_profile("a", 0.0).unwrap();
    assert_near(dial.after(1, |step| step), 0.2);
    dial.game.character.set_profile("b", 1.0).unwrap();
    assert_near(dial.after(30, |step| step), 0.4);
    assert_near(dial.after(30, |step| step), 0.6);
    dial.game.character.set_profile_weight("over", 0.5, 0.0).unwrap();
    assert_near(dial.after(1, |step| step), 0.3);
}

#[test]
fn rules_switch_on_a_clip_a_time_range_and_an_event() {
    let rules = json!([
        {"when": {"clip": {"name": "slide"}}, "profile": "a", "fade_s": 0.1},
        {"when": {"clip": {"name": "punch", "range_s": [0.2, 0.4]}}, "profile": "b", "fade_s": 0.0},
        {"when": {"event": {"name": "scare", "hold_s": 0.5}}, "profile": "b", "fade_s": 0.0},
    ]);
    let mut dial = Dial::new(json!({"a": drawing(0.2, 0), "b": drawing(0.6, 0)}), rules);
    assert_near(dial.after(10, |step| step.playing(&[("slide", 3.0)])), 0.2);
    assert_near(dial.after(10, |step| step.playing(&[("punch", 0.1)])), 1.0);
    assert_near(dial.after(1, |step| step.playing(&[("punch", 0.3)])), 0.6);
    assert_near(dial.after(1, |step| step.playing(&[("punch", 0.5)])), 1.0);
    dial.game.character.signal("scare");
    assert_near(dial.after(25, |step| step), 0.6);
    assert_near(dial.after(10, |step| step), 1.0);
}

#[test]
fn one_rule_takes_many_clips() {
    let rules = json!([{"when": {"clips": {"names": ["walk", "run"]}}, "profile": "a", "fade_s": 0.0}]);
    let mut dial = Dial::new(json!({"a": drawing(0.2, 0)}), rules);
    assert_near(dial.after(1, |step| step.playing(&[("idle", 0.0), ("run", 3.0)])), 0.2);
    assert_near(dial.after(1, |step| step.playing(&[("idle", 0.0)])), 1.0);
    assert_near(dial.after(1, |step| step.playing(&[("walk", 0.0)])), 0.2);
}

#[test]
fn an_eased_curve_starts_level_and_does_not_overshoot() {
    let response = json!({"input": {"clip": "punch"}, "points": [[0, 0], [1, 0.8], [2, 0.8]], "eased": true});
    let mut dial = Dial::new(
        json!({"a": {"curves": [{"channel": "influence", "response": response}]}}),
        json!([{"when": "always", "profile": "a", "fade_s": 0}]),
    );
    assert_near(dial.after(1, |step| step.playing(&[("punch", 0.2)])), 0.08);
    assert_near(dial.after(1, |step| step.playing(&[("punch", 0.8)])), 0.72);
    assert_near(dial.after(1, |step| step.playing(&[("punch", 1.3)])), 0.8);
}

#[test]
fn a_rule_switches_on_a_contact() {
    use rapier3d::prelude::*;
    let rules = json!([{"when": {"contact": {"bodies": ["upperChest"], "hold_s": 1.0}}, "profile": "a", "fade_s": 0.0}]);
    let mut dial = Dial::new(json!({"a": drawing(0.2, 0)}), rules);
    assert_near(dial.after(5, |step| step), 1.0);
    let thrown = RigidBodyBuilder::dynamic()
        .translation(Vector::new(0.0, 1.4, 0.4))
        .linvel(Vector::new(0.0, 0.0, -4.0));
    dial.game.world.insert(thrown, ColliderBuilder::ball(0.05));
    assert_near(dial.after(20, |step| step), 0.2);
    assert_near(dial.after(90, |step| step), 1.0);
}

#[test]
fn channels_and_weights_follow_parameters_clips_and_the_roots_motion() {
    let falling = |input: Value, at: f32| json!({"input": input, "points": [[0, 1], [at, 0]]});
    let curved = |response: Value| {
        Dial::new(
            json!({"a": {"priority": 1, "curves": [{"channel": "influence", "response": response}]}}),
            json!([{"when": "always", "profile": "a", "fade_s": 0}]),
        )
    };
    assert_near(
        curved(falling(json!({"parameter": "fear"}), 4.0))
            .after(1, |step| step.with_parameters(&[("fear", 1.0)])),
        0.75,
    );
    let mut keyed = curved(falling(json!({"clip": "punch"}), 1.0));
    assert_near(keyed.after(1, |step| step.playing(&[("punch", 0.6)])), 0.4);
    assert_near(keyed.after(1, |step| step.playing(&[("walk", 0.6)])), 1.0);

    // After a second of this the root has 2 m/s, 2 m/s² or 20°/s: half of each curve.
    for (input, at, travels) in
        [("speed", 4.0, true), ("acceleration", 4.0, true), ("turn_rate", 40.0, false)]
    {
        let mut dial = curved(falling(json!(input), at));
        for step in 1..=60 {
            let time = step as f32 / 60.0;
            let (along, turn) =
                if travels { (time * time, 0.0) } else { (0.0, 20.0_f32.to_radians() * time) };
            dial.game.root =
                tonus_core::Transform::new([0.0, 0.0, along], glam::Quat::from_rotation_y(turn).to_array());
            dial.game.run(1);
        }
        assert_near(dial.after(0, |step| step), 0.5);
    }

    let mut weighted = drawing(0.0, 1);
    weighted["weight"] = falling(json!({"parameter": "calm"}), 1.0);
    let mut dial =
        Dial::new(json!({"a": weighted}), json!([{"when": "always", "profile": "a", "fade_s": 0}]));
    assert_near(dial.after(1, |step| step.with_parameters(&[("calm", 0.3)])), 0.3);
}

#[test]
fn a_reaction_leads_to_its_next_profile() {
    let mut game = Game::with(|json| json["reactions"]["flinch"]["next_profile"] = json!("limp"));
    game.hit_chest("flinch");
    game.run(180);
    assert!(game.position("head").y < 0.6);
}
