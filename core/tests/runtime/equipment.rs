//! Equipment, strands and jiggle through the public calls.

use crate::game::*;
use crate::yard::*;
use glam::Vec3;
use rapier3d::prelude::*;
use serde_json::{Value, json};
use tonus_core::scene::Scene;
use tonus_core::{Bone, Drawn, Event, Skeleton, Step, Transform, Tuning, private_world};

const HAND: [f32; 3] = [-0.745, 1.44, -0.015];

fn arm(tuning: &mut Value) {
    let shape = json!({"capsule": {"a": [0, 0, 0], "b": [0, 0, 1], "radius": 0.02}});
    tuning["equipment"] = json!([
        {"name": "sword", "bone": "rightHand", "rest": HAND, "shape": shape, "mass": 1.5, "drops_at": 2.0},
        {"name": "axe", "bone": "rightHand", "rest": HAND, "shape": shape, "mass": 2, "stowed": true, "drops_on_death": true},
    ]);
    tuning["equipment_sets"] = json!({"bare": [], "both": ["sword", "axe"]});
}

#[test]
fn what_is_carried_stays_out_of_a_wall_and_what_is_put_away_does_not_matter() {
    let mut game = Game::with(arm);
    game.world
        .insert_collider(ColliderBuilder::cuboid(3.0, 3.0, 0.5).translation(Vec3::new(0.0, 1.0, 1.5)), None);
    let tip_after_a_walk = |game: &mut Game| {
        for step in 0..90 {
            game.root.translation[2] = (0.01 * step as f32).min(0.4);
            game.run(1);
        }
        let hand = game.drawn("rightHand");
        (Vec3::from(hand.translation) + glam::Quat::from_array(hand.rotation) * Vec3::Z).z
    };
    assert!((0.9..0.99).contains(&tip_after_a_walk(&mut game)));
    game.character.equip("bare").unwrap();
    assert!(tip_after_a_walk(&mut game) > 1.35);
    assert!(game.character.equip("bow").unwrap_err().to_string().contains("both"));
}

#[test]
fn a_hard_hit_and_a_death_each_drop_their_item_once_in_every_host() {
    let tuning = Tuning::from_json(&changed(arm)).unwrap();
    for (host, mut yard) in Yard::of_each_host() {
        yard.spawn(&tuning, Transform::IDENTITY);
        on!(yard, 0, |it| it.equip("both")).unwrap();
        let dropped = |yard: &mut Yard| {
            let mut items = Vec::new();
            for _ in 0..20 {
                yard.run(1);
                let events = on!(yard, 0, |it| it.events().to_vec());
                items.extend(
                    events
                        .iter()
                        .filter_map(|it| if let Event::Dropped(it) = it { Some(it.item) } else { None }),
                );
            }
            items
        };
        for (strength, items) in [(1.0, &[][..]), (2.5, &[0]), (2.5, &[])] {
            on!(yard, 0, |it| it.hit(3, [0.0, 1.4, 0.0], [0.0, 0.0, -1.0], strength)).unwrap();
            assert_eq!(dropped(&mut yard), items, "{host}");
        }
        on!(yard, 0, |it| it.go_limp(0.0));
        assert_eq!(dropped(&mut yard), [1], "{host}");
        assert!(on!(yard, 0, |it| it.equipment().all(|item| !item.is_carried)));
    }
}

/// Armed, with a lock of hair and a belly.
fn dressed() -> Tuning {
    let body = |bone: &str, parent: &str, rest: [f32; 3], stiff: bool| {
        let shape = json!({"capsule": {"a": [0, 0, 0], "b": [0, -0.1, 0], "radius": 0.02}});
        json!({"bone": bone, "parent": parent, "rest": rest, "mass": 0.1, "shape": shape, "passenger": true, "strand": {"stiff": stiff}})
    };
    let text = changed(|tuning| {
        arm(tuning);
        let bodies = tuning["ragdoll"]["bodies"].as_array_mut().unwrap();
        bodies.extend([
            body("hair", "head", [0.0, 1.75, -0.2], false),
            body("belly", "spine", [0.0, 1.1, 0.1], true),
        ]);
        tuning["base"] = json!({"bodies": {"belly": {"jiggle": 0.7, "squash": 1}}});
    });
    Tuning::from_json(&text).unwrap()
}

#[test]
fn flesh_lags_a_jump_keeps_its_volume_and_settles() {
    let mut game = Game::new(&dressed());
    let mut offsets = Vec::new();
    for step in 0..150 {
        game.root.translation[1] = 0.02 * step.clamp(10, 16) as f32;
        game.run(1);
        let mut drawn = Drawn::default();
        game.character.draw(1.0, &game.pose, game.root, &mut drawn).unwrap();
        let (belly, rest) = (drawn.local()[game.bone("belly")], game.pose[game.bone("belly")]);
        assert!((Vec3::from(belly.scale).element_product() - 1.0).abs() < 0.05, "{belly:?}");
        offsets.push((belly.translation[1] - rest.translation[1], (belly.scale[1] - 1.0).abs()));
    }
    assert!(offsets[11..16].iter().any(|it| it.0 < -0.004 && it.1 > 0.005), "{:?}", &offsets[8..20]);
    assert!(offsets[17..40].iter().any(|it| it.0 > 0.004) && offsets[149].0.abs() < 5e-4, "{offsets:?}");
}

#[test]
fn a_snapshot_keeps_strands_equipment_and_grips() {
    let (tuning, mut scene) = (dressed(), floored_scene());
    let skeleton = tuning.skeleton();
    scene.spawn(&tuning, &skeleton, Step::new(skeleton.rest_pose(), Transform::IDENTITY)).unwrap();
    let run = |scene: &mut Scene| {
        let keys = || Step::new(skeleton.rest_pose(), Transform::IDENTITY);
        (0..20).for_each(|_| scene.step(|all, view| all[0].step(view, keys()).unwrap()));
        let (character, mut drawn) = (&scene.characters()[0], Drawn::default());
        character.draw(1.0, skeleton.rest_pose(), Transform::IDENTITY, &mut drawn).unwrap();
        (drawn.local().to_vec(), Vec::from_iter(character.equipment().map(|it| it.is_carried)))
    };
    let character = &mut scene.characters_mut()[0];
    character.equip("both").unwrap();
    character.grip(tonus_core::Grip::new(skeleton.find("rightHand").unwrap(), HAND)).unwrap();
    character.go_limp(0.0);
    run(&mut scene);
    let mut copy = Scene::from_bytes(&scene.to_bytes()).unwrap();
    assert_eq!(run(&mut copy), run(&mut scene));
}

#[test]
fn strands_and_equipment_on_a_moving_socket_allocate_nothing() {
    let text = changed(|tuning| {
        arm(tuning);
        tuning["equipment"][0]["bone"] = "socket".into();
    });
    let socketed = Tuning::from_json(&text).unwrap();
    for tuning in [dressed(), socketed] {
        let mut bones: Vec<Bone> = crate::hosts::bones_of(&tuning.skeleton());
        bones
            .iter_mut()
            .filter(|it| it.name == "socket")
            .for_each(|it| (it.parent, it.rest) = (Some(14), Transform::IDENTITY));
        let skeleton = Skeleton::new(bones).unwrap();
        let mut pose = skeleton.rest_pose().to_vec();
        let mut character =
            private_world::Character::new(&tuning, &skeleton, Step::new(&pose, Transform::IDENTITY)).unwrap();
        let mut run = || {
            for step in 0..20 {
                pose.last_mut().unwrap().translation[2] += 0.01 * (step as f32 - 9.5).signum();
                character.step(Step::new(&pose, Transform::IDENTITY)).unwrap();
            }
        };
        run();
        assert_eq!(allocation_counter::measure(run).count_total, 0);
    }
}
