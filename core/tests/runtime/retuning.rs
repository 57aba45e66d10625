//! Another tuning for a living character, and the watcher that brings it.

use crate::game::*;
use glam::Vec3;
use rapier3d::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;
use tonus_core::{Error, Event, Solid, Stance, Step, Transform, Tuning, Watcher, private_world};

fn edited(change: impl FnOnce(&mut Value)) -> Tuning {
    Tuning::from_json(&changed(change)).unwrap()
}

/// The children of each removed body hang from its parent.
fn without(bones: &[&str]) -> Tuning {
    edited(|json| {
        let bodies = json["ragdoll"]["bodies"].as_array_mut().unwrap();
        for bone in bones {
            let gone = bodies.remove(bodies.iter().position(|body| body["bone"] == *bone).unwrap());
            for child in bodies.iter_mut().filter(|body| body["parent"] == *bone) {
                child["parent"] = gone["parent"].clone();
            }
        }
    })
}

fn fewer() -> Tuning {
    without(&["chest", "neck", "leftHand", "rightToes"])
}

fn heavier_head() -> Tuning {
    edited(|json| json["ragdoll"]["bodies"][5]["mass"] = json!(5.5))
}

fn positions(game: &Game) -> Vec<Vec3> {
    game.skeleton.names().iter().map(|name| game.position(name)).collect()
}

fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn the_same_tuning_again_changes_no_bit() {
    let [plain, retuned] = [false, true].map(|retunes| {
        let mut game = Game::new(&tuning());
        game.character.set_profile("tight", 0.5).unwrap();
        game.hit_chest("stagger");
        for _ in 0..30 {
            game.run(1);
            if retunes {
                game.character.retune(&mut game.world, &tuning()).unwrap();
            }
        }
        positions(&game)
    });
    assert_eq!(plain, retuned);
}

/// Retunes in mid-stagger and in mid-fall, beside a twin that is left alone. It gives the furthest, in metres, that a
/// drawn bone jumped.
fn assert_carries_on(before: &Tuning, after: &Tuning) -> f32 {
    let jumps = [("stagger", 6), ("death", 25)].map(|(reaction, steps)| {
        let [mut twin, mut game] = [(); 2].map(|()| Game::with_skeleton(before, tuning().skeleton()));
        for game in [&mut twin, &mut game] {
            game.run(2);
            game.hit_chest(reaction);
            game.run(steps);
        }
        game.character.retune(&mut game.world, after).unwrap();
        let head = game.bone("head");
        assert_eq!(game.character.body(head), twin.character.body(head));
        let starts = [&twin, &game].map(positions);
        let [twins, own] = [(&mut twin, &starts[0]), (&mut game, &starts[1])].map(|(game, start)| {
            game.run(2);
            positions(game).iter().zip(start).map(|(now, start)| *now - *start).collect::<Vec<_>>()
        });
        let (moved, apart) = (furthest(&twins, &vec![Vec3::ZERO; twins.len()]), furthest(&twins, &own));
        let jump = furthest(&starts[0], &starts[1]);
        println!("{reaction}: jumped {jump} m, then strayed {apart} m in moving {moved} m");
        assert!(moved > 0.03 && apart < 0.2 * moved);
        game.run(110);
        assert_eq!(game.character.is_limp(), reaction == "death");
        assert_eq!(game.position("head").y < 0.5, reaction == "death");
        jump
    });
    jumps[0].max(jumps[1])
}

#[test]
fn pose_and_velocity_carry_on_when_a_body_changes() {
    assert_eq!(assert_carries_on(&tuning(), &heavier_head()), 0.0);
}

#[test]
fn pose_and_velocity_carry_on_when_bodies_are_added() {
    assert!(assert_carries_on(&fewer(), &tuning()) < 0.001);
}

/// A bone that loses its body is drawn on its keys from then on, which moves those below it a little.
#[test]
fn pose_and_velocity_carry_on_when_bodies_are_removed() {
    assert!(assert_carries_on(&tuning(), &fewer()) < 0.03);
}

#[test]
fn new_values_act_in_the_profile_that_the_game_chose() {
    let mut game = Game::new(&tuning());
    game.character.set_profile("tight", 0.0).unwrap();
    game.run(10);
    let slack_arm = edited(|json| {
        json["profiles"]["tight"]["values"]["bodies"]["leftUpperArm"] = json!({"muscle": 0, "support": 0});
        // An earlier name shifts every index.
        json["profiles"]["aaa"] = json!({});
    });
    game.character.retune(&mut game.world, &slack_arm).unwrap();
    game.run(40);
    assert!(game.lean("leftUpperArm") > 10.0 && game.lean("rightUpperArm") < 2.0);
}

#[test]
fn the_default_profile_replaces_one_that_is_gone() {
    let mut game = Game::new(&tuning());
    game.character.set_profile("tight", 0.0).unwrap();
    game.run(2);
    let untight = edited(|json| drop(json["profiles"].as_object_mut().unwrap().remove("tight")));
    game.character.retune(&mut game.world, &untight).unwrap();
    game.character.add_velocity([2.0, 0.0, 0.0]);
    game.run(60);
    assert!(game.position("hips").distance(Vec3::Y * 0.98) < 0.02, "nothing pins it");
}

#[test]
fn props_groups_cuts_and_contacts_outlast_their_bodies_and_nothing_is_left_over() {
    let mut game = Game::new(&tuning());
    let (hand, arm) = (game.bone("leftHand"), game.bone("rightLowerArm"));
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_3);
    game.character.set_collision_groups(&mut game.world, groups);
    game.character
        .attach(&mut game.world, hand, &Solid::capsule([0.0; 3], [0.0, 0.0, 0.8], 0.02), 0.3)
        .unwrap();
    game.character.sever(arm).unwrap();
    game.run(90);
    let lying = game.position("rightHand");
    game.character.retune(&mut game.world, &fewer()).unwrap();
    game.run(1);
    let on_the_floor = |began: bool| {
        let is_arm = |bone| bone == arm || bone == game.bone("rightHand");
        let mut events = game.character.events().iter();
        events.any(|event| matches!(event, Event::Contact(it) if is_arm(it.bone) && it.began == began))
    };
    assert!(on_the_floor(false) && !on_the_floor(true));
    game.run(10);
    assert!(lying.y < 0.2 && game.position("rightHand").distance(lying) < 0.03);

    let down_on_the_blade = Ray::new(Vector::new(0.745, 3.0, 0.5), Vector::NEG_Y);
    let (hit, _) = game.world.cast_ray(&down_on_the_blade, 10.0, true, QueryFilter::new()).unwrap();
    assert_eq!(game.character.bone_of(hit), Some(game.bone("leftLowerArm")));
    assert_eq!(game.world.colliders.iter().filter(|(_, it)| it.collision_groups() == groups).count(), 16 + 1);
    let Game { mut world, character, .. } = game;
    character.despawn(&mut world);
    assert_eq!((world.bodies.len(), world.colliders.len(), world.impulse_joints.len()), (0, 1, 0));
}

#[test]
fn a_balancing_character_walks_on_and_refuses_to_lose_its_legs() {
    let mut game = Game::new(&tuning());
    game.character.start_balancing().unwrap();
    game.character.intent().unwrap().goal = Some([0.0, 0.0, 5.0]);
    game.run(50);
    let legless = without(&["leftLowerLeg"]);
    assert!(game.character.retune(&mut game.world, &legless).unwrap_err().to_string().contains("biped"));
    game.character.retune(&mut game.world, &fewer()).unwrap();
    let before = game.position("hips").z;
    game.run(70);
    assert!(game.character.stance() == Some(Stance::Standing) && game.position("hips").z > before + 0.5);
}

#[test]
fn a_tuning_that_does_not_fit_leaves_the_old_one_in_force() {
    let renamed = Tuning::from_json(&VERSION_1.replace("\"head\"", "\"skull\"")).unwrap();
    let [plain, refused] = [false, true].map(|tries| {
        let mut game = Game::new(&tuning());
        game.hit_chest("flinch");
        game.run(5);
        if tries {
            let refusal = game.character.retune(&mut game.world, &renamed);
            assert_eq!(refusal, Err(Error::MissingBones(vec!["skull".into()])));
        }
        game.run(5);
        positions(&game)
    });
    assert_eq!(plain, refused);
}

#[test]
fn a_private_world_keeps_its_obstacles_and_takes_the_new_gravity() {
    let skeleton = tuning().skeleton();
    let step = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let mut character = private_world::Character::new(&tuning(), &skeleton, step).unwrap();
    character.add_floor(Transform::IDENTITY).unwrap();
    character.go_limp(0.0);
    let mut hips_after = |tuning: Tuning| {
        character.retune(&tuning).unwrap();
        (0..90).for_each(|_| character.step(step).unwrap());
        character.body(0).unwrap().frame.translation[1]
    };
    assert!((0.0..0.6).contains(&hips_after(fewer())));
    assert!(hips_after(edited(|json| json["world"]["gravity"] = json!([0, 9.81, 0]))) > 5.0);
}

#[test]
fn the_watcher_gives_each_change_once_and_says_why_a_file_is_broken() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.tuning.json");
    assert!(Watcher::open(&file).unwrap_err().to_string().contains("hero.tuning.json"));
    std::fs::write(&file, VERSION_1).unwrap();
    let (watcher, first) = Watcher::open(&file).unwrap();
    let mut patient = watcher.clone().with_interval(Duration::MAX);
    let mut watcher = watcher.with_interval(Duration::ZERO);
    assert_eq!((first, watcher.poll()), (tuning(), None));

    let text = heavier_head().to_json();
    std::fs::write(&file, &text[..text.len() / 2]).unwrap();
    let message = watcher.poll().unwrap().unwrap_err().to_string();
    assert!(["hero.tuning.json", "cut short", "line"].iter().all(|part| message.contains(part)), "{message}");
    assert_eq!(watcher.poll(), None);
    std::fs::remove_file(&file).unwrap();
    assert!(matches!((watcher.poll(), watcher.poll()), (Some(Err(Error::File { .. })), None)));
    std::fs::write(&file, text).unwrap();
    assert_eq!((watcher.poll(), watcher.poll()), (Some(Ok(heavier_head())), None));
    assert_eq!(patient.poll(), None);
}
