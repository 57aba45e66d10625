//! Hits and behaviours, in every host.

use crate::game::*;
use crate::scenes::seen;
use crate::yard::*;
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use tonus_core::scene::{Scene, Shape};
use tonus_core::{Behaviour, Drawn, Event, Solid, Step, Transform, Tuning, private_world};

const BACKWARD: [f32; 3] = [0.0, 0.0, -1.0];

/// The mannequin with every behaviour, and no clips for them.
fn lively(change: impl Fn(&mut Value)) -> Tuning {
    let text = changed(|tuning| {
        for name in ["stagger", "falling", "wounds", "dying", "getting_up", "weight", "feet", "switches"] {
            tuning["behaviours"][name] = json!({"on": true});
        }
        tuning["reactions"]["stagger"]["outcome"] = "stagger".into();
        tuning["reactions"]["down"] = json!({"outcome": "knock_down"});
        tuning["hits"] = json!([
            {"strength": 0, "reaction": "flinch"},
            {"strength": 0.7, "reaction": "stagger"},
            {"strength": 2.7, "reaction": "down"},
        ]);
        change(tuning);
    });
    Tuning::from_json(&text).unwrap()
}

/// One character on a floor, which holds its rest pose.
struct Alone {
    character: private_world::Character,
    pose: Vec<Transform>,
    root: Transform,
    follows: bool,
    events: Vec<Event>,
}

impl Alone {
    fn new(tuning: &Tuning) -> Self {
        let (pose, root) = (tuning.skeleton().rest_pose().to_vec(), Transform::IDENTITY);
        let mut character =
            private_world::Character::new(tuning, &tuning.skeleton(), Step::new(&pose, root)).unwrap();
        character.add_floor(Transform::IDENTITY).unwrap();
        let mut alone = Self { character, pose, root, follows: true, events: Vec::new() };
        alone.run(0.2);
        alone
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 60.0).round() as usize {
            self.character.step(Step::new(&self.pose, self.root)).unwrap();
            self.events.extend(self.character.events().iter().filter(|it| !matches!(it, Event::Contact(_))));
            if let Some(displacement) = self.follows.then(|| self.character.take_displacement()).flatten() {
                self.root = displacement.apply(self.root);
            }
        }
    }

    fn hit(&mut self, bone: &str, direction: [f32; 3], strength: f32) {
        let (point, bone) = (self.at(bone), self.character.skeleton().find(bone).unwrap());
        self.character.hit(bone, point.to_array(), direction, strength).unwrap();
    }

    fn at(&self, bone: &str) -> Vec3 {
        let mut drawn = Drawn::default();
        self.character.draw(1.0, &self.pose, self.root, &mut drawn).unwrap();
        drawn.world(self.character.skeleton().find(bone).unwrap()).unwrap().translation.into()
    }

    fn steps(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Stepped { .. })).count()
    }
}

#[test]
fn in_each_host_it_staggers_falls_and_gets_up() {
    let full = lively(|tuning| tuning["solver"]["always_full"] = true.into());
    for (tuning, (strength, wanted)) in [lively(|_| {}), full]
        .iter()
        .flat_map(|it| [(it, (1.5, Event::Recovered)), (it, (4.0, Event::GotUp))])
    {
        for (host, mut yard) in Yard::of_each_host() {
            yard.spawn(tuning, Transform::IDENTITY);
            yard.run(5);
            on!(yard, 0, |it| it.hit(2, [0.0, 1.3, 0.1], BACKWARD, strength).unwrap());
            let mut events = Vec::new();
            for _ in 0..540 {
                yard.run(1);
                events.extend(on!(yard, 0, |it| it.events().to_vec()));
                let root = yard.keys[0].1;
                yard.keys[0].1 = on!(yard, 0, |it| it.take_displacement()).map_or(root, |it| it.apply(root));
            }
            let (hips, root) = (yard.body(0, "hips").0, Vec3::from(yard.keys[0].1.translation));
            assert!(
                events.contains(&wanted) && hips.y > 0.9 && hips.z < -0.4,
                "{host} at {strength}: {hips}"
            );
            assert!(
                (hips - root).with_y(0.0).length() < 0.05 && root.y.abs() < 0.005,
                "{host}: {hips} over {root}"
            );
        }
    }
}

#[test]
fn a_game_that_ignores_the_displacement_gets_its_character_back_on_foot() {
    for (strength, seconds) in [(1.5, 6.0), (4.0, 18.0)] {
        let mut alone = Alone { follows: false, ..Alone::new(&lively(|_| {})) };
        let (home, hand) = (alone.at("hips"), alone.at("leftHand"));
        alone.hit("chest", [1.0, 0.0, -1.0], strength);
        alone.run(1.5);
        assert!(alone.at("hips").distance(home) > 0.4);
        let before = alone.steps();
        alone.run(seconds);
        assert!(alone.steps() >= before + 2 && alone.character.behaviour().is_none(), "{:?}", alone.events);
        assert!(alone.at("hips").distance(home) < 0.002 && alone.at("leftHand").distance(hand) < 0.005);
    }
}

#[test]
fn strength_is_the_speed_that_it_gains_and_no_blow_whips_the_body_that_it_lands_on() {
    let weightless = lively(|tuning| tuning["world"]["gravity"] = json!([0, 0, 0]));
    for bone in ["head", "leftHand", "chest", "rightFoot"] {
        for is_limp in [true, false] {
            let [(hips, struck), (_, unstruck)] = [bone, "hips"].map(|struck| {
                let mut alone = Alone::new(&if is_limp { weightless.clone() } else { lively(|_| {}) });
                if is_limp {
                    alone.character.go_limp(0.0);
                }
                alone.hit(struck, BACKWARD, 2.0);
                let (index, mut fastest) = (alone.character.skeleton().find(bone).unwrap(), 0.0_f32);
                for _ in 0..7 {
                    alone.run(1.0 / 60.0);
                    fastest = fastest.max(Vec3::from(alone.character.body(index).unwrap().velocity).length());
                }
                (alone.character.body(0).unwrap().velocity[2], fastest)
            });
            // A foot that steps is fast anyway, so the measure is a blow to the hips.
            assert!(
                (-2.3..-1.5).contains(&hips) && struck < unstruck + 2.0,
                "{bone}: {hips}, {struck}, {unstruck} m/s"
            );
        }
    }
}

#[test]
fn hits_add_up_and_are_forgotten() {
    for (gap, staggers) in [(0.1, true), (3.0, false)] {
        let mut alone = Alone::new(&lively(|_| {}));
        for _ in 0..3 {
            alone.hit("chest", BACKWARD, 0.4);
            alone.run(gap);
        }
        alone.run(2.0);
        assert_eq!(alone.steps() > 0, staggers);
    }
}

#[test]
fn the_table_chooses_by_zone_and_side() {
    let tuning = lively(|tuning| {
        let rows = tuning["hits"].as_array_mut().unwrap();
        rows.push(json!({"zone": "head", "from": "left", "strength": 0, "reaction": "down"}));
    });
    for (bone, way, falls) in [("head", -1.0, true), ("head", 1.0, false), ("chest", -1.0, false)] {
        let mut alone = Alone::new(&tuning);
        alone.hit(bone, [way, 0.0, 0.0], 0.3);
        alone.run(0.5);
        assert_eq!(alone.events.contains(&Event::Fell), falls, "{bone}, {way}");
    }
}

#[test]
fn a_limp_character_has_no_behaviours_and_stays_down_until_it_is_told() {
    let let_go: [fn(&mut private_world::Character); 3] =
        [|it| it.go_limp(0.2), |it| it.release(), |it| it.set_profile("limp", 0.0).unwrap()];
    for let_go in let_go {
        let mut alone = Alone::new(&lively(|_| {}));
        let_go(&mut alone.character);
        alone.hit("chest", BACKWARD, 1.5);
        alone.run(7.0);
        assert!(alone.events.is_empty() && alone.at("hips").y < 0.3, "{:?}", alone.events);
        alone.character.set_profile("natural", 0.0).unwrap();
        alone.character.stand_up();
        let mut last = alone.at("hips");
        for _ in 0..360 {
            alone.run(1.0 / 60.0);
            let moved = std::mem::replace(&mut last, alone.at("hips")).distance(last);
            assert!(moved < 0.04, "{moved} m to {last}, {:?}", alone.character.behaviour());
        }
        assert!(alone.events.contains(&Event::GotUp) && last.y > 0.9 && !alone.character.is_limp());
    }
}

#[test]
fn one_that_is_left_to_the_game_lies_asleep_until_it_is_told() {
    let mut alone = Alone::new(&lively(|tuning| tuning["behaviours"]["getting_up"]["on"] = false.into()));
    alone.hit("chest", BACKWARD, 4.0);
    alone.run(10.0);
    assert!(alone.character.is_asleep() && alone.character.behaviour() == Some(Behaviour::Lying));
    alone.character.stand_up();
    alone.run(5.0);
    assert!(alone.events.contains(&Event::GotUp) && alone.at("head").y > 1.4);
}

#[test]
fn no_two_seeds_die_alike_and_each_ends_limp() {
    let places = (0..12).map(|seed| {
        let mut alone = Alone::new(&lively(|_| {}));
        alone.character.set_seed(seed);
        alone.character.react("death", 2, [0.0, 1.3, 0.1], BACKWARD, 1.0).unwrap();
        alone.run(1.2);
        assert!(alone.character.is_limp() && alone.character.behaviour() == Some(Behaviour::Dying));
        let dying = alone.at("head");
        alone.run(8.0);
        assert!(alone.character.is_asleep() && alone.at("head").y < 0.5, "seed {seed}");
        [dying, alone.at("head")]
    });
    let places: Vec<[Vec3; 2]> = places.collect();
    for (seed, own) in places.iter().enumerate() {
        assert!(
            places[..seed].iter().all(|other| own[0].distance(other[0]) + own[1].distance(other[1]) > 0.1)
        );
    }
    // Those that sink to their knees keel over any way. The others go with the shot.
    assert!(places.iter().filter(|[_, dead]| dead.z < -0.3).count() >= 6, "{places:?}");
    let heights = || places.iter().map(|[dying, _]| dying.y);
    assert!(heights().any(|it| it > 1.3) && heights().any(|it| it < 0.8), "{places:?}");
}

#[test]
fn feet_stand_within_a_centimetre_of_their_steps_and_do_not_creep() {
    for (influence, rise) in [(1.0, 0.17), (0.5, 0.17), (1.0, -0.17), (0.0, 0.17)] {
        let tuning =
            lively(|tuning| tuning["profiles"]["natural"]["values"]["all"]["influence"] = influence.into());
        let mut alone = Alone::new(&tuning);
        let [left, right] = ["leftFoot", "rightFoot"].map(|foot| alone.at(foot));
        // The root stands on the right foot's step, a metre up.
        for (x, top) in [(0.5, 1.0 + rise), (-0.5, 1.0)] {
            let step = Solid::cuboid([x, top / 2.0, 0.0], [0.5, top / 2.0, 0.5]);
            alone.character.add_obstacle(&step, Transform::IDENTITY).unwrap();
        }
        alone.root = Transform::from_translation([0.0, 1.0, 0.0]);
        alone.character.step(Step::new(&alone.pose, alone.root).teleported()).unwrap();
        alone.run(1.0);
        let early = alone.at("leftFoot");
        let wanted = [left + Vec3::Y * (1.0 + if influence > 0.0 { rise } else { 0.0 }), right + Vec3::Y];
        alone.run(20.0);
        for (foot, wanted) in ["leftFoot", "rightFoot"].into_iter().zip(wanted) {
            assert!(
                alone.at(foot).distance(wanted) < 0.01,
                "{influence}, {rise}: {} for {wanted}",
                alone.at(foot)
            );
        }
        assert!(alone.at("leftFoot").distance(early) < 0.001);
    }
}

#[test]
fn a_root_that_jumps_takes_its_feet_along() {
    let mut alone = Alone::new(&lively(|_| {}));
    let slab = Solid::cuboid([0.0, 0.05, 0.0], [0.4, 0.05, 0.4]);
    alone.character.add_obstacle(&slab, Transform::IDENTITY).unwrap();
    let foot = alone.at("leftFoot").y;
    alone.root.translation[1] = 0.1;
    alone.run(1.0);
    for step in 0..40 {
        let time = step as f32 / 60.0;
        alone.root.translation[1] = 0.1 + (3.2 * time - 4.9 * time * time).max(0.0);
        alone.run(1.0 / 60.0);
        assert!((alone.at("leftFoot").y - alone.root.translation[1] - foot).abs() < 0.02, "at {time}");
    }
}

#[test]
fn a_cut_between_clips_is_smoothed_but_not_at_influence_0() {
    let jump = |is_on: bool, influence: f32| {
        let mut alone = Alone::new(&lively(|tuning| {
            tuning["behaviours"]["switches"]["on"] = is_on.into();
            tuning["profiles"]["natural"]["values"]["all"]["influence"] = influence.into();
        }));
        let (mut last, mut furthest) = (alone.at("leftHand"), 0.0_f32);
        for step in 0..60 {
            if step == 10 {
                let arm = alone.character.skeleton().find("leftUpperArm").unwrap();
                alone.pose[arm].rotation = Quat::from_rotation_y(-1.2).to_array();
            }
            let clips = [(if step < 10 { "idle" } else { "point" }, 0.0)];
            alone.character.step(Step::new(&alone.pose, alone.root).playing(&clips)).unwrap();
            furthest = furthest.max(std::mem::replace(&mut last, alone.at("leftHand")).distance(last));
        }
        furthest
    };
    let (smoothed, cut, keyed) = (jump(true, 0.5), jump(false, 0.5), jump(true, 0.0));
    assert!(smoothed < 0.35 * cut && keyed > cut, "{smoothed}, {cut} and {keyed} m");
}

#[test]
fn while_nothing_happens_behaviours_change_no_bit() {
    let [mut with, mut without] =
        [lively(|_| {}), lively(|tuning| tuning["behaviours"] = json!({}))].map(|it| Alone::new(&it));
    for step in 0..90 {
        for alone in [&mut with, &mut without] {
            alone.root = Transform::from_translation([0.0, 0.0, 0.001 * (step * step) as f32]);
            alone.run(1.0 / 60.0);
        }
        assert_eq!(with.at("leftHand"), without.at("leftHand"));
    }
}

#[test]
fn a_warm_character_allocates_nothing_in_a_stagger_a_fall_or_a_get_up() {
    let mut alone = Alone::new(&lively(|_| {}));
    alone.events.reserve(100);
    let [_, warm] = [(); 2].map(|()| {
        allocation_counter::measure(|| {
            for strength in [1.5, 4.0] {
                alone.character.hit(2, [0.0; 3], BACKWARD, strength).unwrap();
                alone.run(8.0);
            }
        })
    });
    assert!(warm.count_total == 0 && alone.events.contains(&Event::GotUp), "{warm:?}");
}

#[test]
fn snapshots_retuning_and_a_new_origin_carry_a_behaviour_on() {
    let (tuning, mut scene) = (lively(|_| {}), floored_scene());
    let roots = [0.0, 5.0, 10.0].map(|x| Transform::from_translation([x, 0.0, 0.0]));
    for root in roots {
        scene.spawn(&tuning, &tuning.skeleton(), Step::new(tuning.skeleton().rest_pose(), root)).unwrap();
    }
    let step = Shape::solid(&Solid::cuboid([0.0, 0.05, -0.8], [1.0, 0.05, 0.4])).unwrap();
    scene.add_obstacle(&step, Transform::IDENTITY).unwrap();
    step_at(&mut scene, &roots);
    let [first, second, third] = scene.characters_mut() else { unreachable!() };
    first.hit(2, [0.0, 1.3, 0.1], BACKWARD, 1.5).unwrap();
    second.hit(2, [5.0, 1.3, 0.1], BACKWARD, 4.0).unwrap();
    third.react("death", 2, [10.0, 1.3, 0.1], BACKWARD, 1.0).unwrap();
    for _ in 0..14 {
        let (mut copy, mut moved) = (Scene::from_bytes(&scene.to_bytes()).unwrap(), scene.clone());
        moved.characters_mut().iter_mut().for_each(|it| it.retune(&tuning).unwrap());
        moved.shift_origin([8.0, 2.0, 0.0]).unwrap();
        let shifted = roots.map(|it| Transform::from_translation([it.translation[0] - 8.0, -2.0, 0.0]));
        for step in 0..30 {
            [&mut scene, &mut copy].into_iter().for_each(|scene| step_at(scene, &roots));
            assert!(seen(&scene) == seen(&copy));
            step_at(&mut moved, &shifted);
            for (own, other) in scene.characters().iter().zip(moved.characters()).filter(|_| step < 5) {
                let [own, other] = [own, other].map(|it| Vec3::from(it.body(0).unwrap().frame.translation));
                assert!(own.distance(other + Vec3::new(8.0, 2.0, 0.0)) < 0.02, "{own} and {other}");
            }
        }
    }
}

#[test]
fn a_bad_hit_or_a_missing_clip_is_an_error_that_says_so() {
    let mut alone = Alone::new(&lively(|_| {}));
    assert!(alone.character.hit(999, [0.0; 3], BACKWARD, 1.0).unwrap_err().to_string().contains("bone"));
    assert!(alone.character.hit(2, [0.0; 3], BACKWARD, f32::NAN).unwrap_err().to_string().contains("finite"));
    let refusal = |change: fn(&mut Value)| Tuning::from_json(&changed(change)).unwrap_err().to_string();
    assert!(refusal(|it| it["behaviours"]["getting_up"]["clips"] = json!(["rise"])).contains("\"rise\""));
    assert!(refusal(|it| it["hits"] = json!([{"strength": 1, "reaction": "reel"}])).contains("hit 1"));
    assert!(
        refusal(|it| it["behaviours"]["stagger"]["lean"] = 90.into()).contains("behaviours.stagger.lean")
    );
    assert!(
        refusal(|it| it["recordings"]["a"] = json!({"seconds": 1, "places": [0], "turns": {}}))
            .contains("cut short")
    );
}
