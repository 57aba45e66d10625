//! What a game needs to fit the runtime around its own world, skeletons and threads.

use crate::game::*;
use crate::hosts::bones_of;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};
use tonus_core::rapier_0_36::Character;
use tonus_core::scene::Shape;
use tonus_core::{Bone, Drawn, Event, MisfitKind, Skeleton, Step, Transform, Tuning, private_world};

const _: () = {
    const fn is_shareable<T: Send + Sync + Clone + std::fmt::Debug + 'static>() {}
    is_shareable::<(Character, private_world::Character, Tuning, Skeleton, Drawn, Event)>();
    is_shareable::<(tonus_core::Layers, tonus_core::Clip, tonus_core::Watcher, tonus_core::Error)>();
};

/// The game's mark on a collider that its hook lets everything through.
const GHOSTLY: u128 = 77;

struct Ghosts(AtomicUsize);

impl PhysicsHooks for Ghosts {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        self.0.fetch_add(1, Ordering::Relaxed);
        let marks = [context.collider1, context.collider2].map(|it| context.colliders[it].user_data);
        (!marks.contains(&GHOSTLY)).then(SolverFlags::default)
    }
}

#[test]
fn the_games_hooks_groups_sensors_and_user_data_work_beside_a_character() {
    let mut game = Game::new(&tuning());
    let player = InteractionGroups::all().with_memberships(Group::GROUP_2);
    game.character.set_collision_groups(&mut game.world, player);
    // Three tables at knee height, none of which may hold the character up.
    let table = || ColliderBuilder::cuboid(3.0, 0.05, 3.0).translation(Vector::Y * 0.6);
    let hooked = table().user_data(GHOSTLY).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
    let (_, hooked) = game.world.insert(RigidBodyBuilder::dynamic().locked_axes(LockedAxes::all()), hooked);
    let not_for_players = InteractionGroups::all().with_filter(Group::ALL ^ Group::GROUP_2);
    game.world.insert_collider(table().collision_groups(not_for_players), None);
    let sensor = game.world.insert_collider(table().sensor(true), None);

    let (hooks, mut sensed) = (Ghosts(AtomicUsize::new(0)), false);
    game.hit_chest("death");
    for _ in 0..120 {
        game.character.before_step(&mut game.world, Step::new(&game.pose, game.root)).unwrap();
        game.world.step_with_events(&hooks, &());
        game.character.after_step(&mut game.world).unwrap();
        let mut inside = game.world.narrow_phase.intersection_pairs_with(sensor).filter(|pair| pair.2);
        sensed |= inside.any(|(a, b, _)| [a, b].iter().any(|&it| game.character.bone_of(it).is_some()));
    }
    assert!(game.position("head").y < 0.4 && sensed && hooks.0.into_inner() > 0);
    let marked: Vec<_> = game.world.colliders.iter().filter(|(_, it)| it.user_data != 0).collect();
    assert!(marked.len() == 1 && marked[0].0 == hooked);
    assert!(game.world.bodies.iter().all(|(_, body)| body.user_data == 0));
}

#[test]
fn bones_in_any_order_give_the_same_motion() {
    let bones = bones_of(&tuning().skeleton());
    let mut shuffled: Vec<usize> = (0..bones.len()).collect();
    fastrand::Rng::with_seed(3).shuffle(&mut shuffled);
    let place = |bone: usize| shuffled.iter().position(|&it| it == bone).unwrap();
    let listed: Vec<Bone> = shuffled
        .iter()
        .map(|&it| Bone { parent: bones[it].parent.map(place), ..bones[it].clone() })
        .collect();
    assert!(Skeleton::new(listed.clone()).is_err());
    let (skeleton, order) = Skeleton::in_any_order(listed.clone()).unwrap();

    let (mut plain, mut game) = (Game::new(&tuning()), Game::with_skeleton(&tuning(), skeleton));
    let mut games_pose: Vec<Transform> = listed.iter().map(|bone| bone.rest).collect();
    let (elbow, bent) = (plain.bone("leftLowerArm"), Quat::from_rotation_y(-0.5).to_array());
    (plain.pose[elbow].rotation, games_pose[place(elbow)].rotation) = (bent, bent);
    order.read(&games_pose, &mut game.pose).unwrap();
    let [plain, sorted] = [plain, game].map(|mut game| {
        game.hit_chest("flinch");
        game.run(10);
        let mut drawn = Drawn::default();
        game.character.draw(1.0, &game.pose, game.root, &mut drawn).unwrap();
        drawn
    });
    order.write(sorted.local(), &mut games_pose).unwrap();
    assert!((0..bones.len()).all(|bone| games_pose[place(bone)] == plain.local()[bone]));
    assert!(order.write(sorted.local(), &mut games_pose[1..]).is_err());

    for parent in [0, 99] {
        let lost = Bone { parent: Some(parent), ..bones[0].clone() };
        assert!(Skeleton::in_any_order([lost]).unwrap_err().to_string().contains("hips"));
    }
}

#[test]
fn every_bone_that_differs_is_named_with_how() {
    let (tuning, skeleton) = (tuning(), tuning().skeleton());
    assert_eq!(tuning.misfits(&skeleton), []);
    let (mut bones, bone) = (bones_of(&skeleton), |name| skeleton.find(name).unwrap());
    bones[bone("spine")].name = "belly".into();
    bones[bone("leftFoot")].name = "mixamorig:Left_Foot".into();
    bones[bone("leftHand")].rest.translation[0] += 0.05;
    bones[bone("rightLowerArm")].rest.rotation = Quat::from_rotation_z(45_f32.to_radians()).to_array();
    let misfits = tuning.misfits(&Skeleton::new(bones).unwrap());
    assert_eq!(misfits[0].kind, MisfitKind::Missing { similar: None });
    let sentences: Vec<String> = misfits.iter().map(ToString::to_string).collect();
    let expected = [
        "\"spine\" is missing",
        "\"leftHand\" is 0.310 m from its parent, and was tuned at 0.260 m",
        "\"leftFoot\" is missing, though the skeleton has \"mixamorig:Left_Foot\"",
        "\"rightHand\" rests 45.0° from the direction in which it was tuned",
    ];
    assert_eq!(sentences, expected);
}

#[test]
fn ten_thousand_spawns_and_despawns_leave_memory_and_the_sets_flat() {
    let (tuning, skeleton, mut world) = (tuning(), tuning().skeleton(), floored_world());
    let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let mut churn = |lives: usize| {
        for life in 0..lives {
            let mut character = Character::spawn(&mut world, &tuning, &skeleton, keys).unwrap();
            // Only stepping makes pins and contacts, and it costs far more than spawning.
            if life % 20 == 0 {
                character.before_step(&mut world, keys).unwrap();
                world.step();
                character.after_step(&mut world).unwrap();
            }
            character.despawn(&mut world);
            world.step();
        }
    };
    churn(200);
    let grown = allocation_counter::measure(|| churn(10_000)).bytes_current;
    assert!(grown < 10_000, "{grown} bytes, which is one or more a spawn");
    assert_eq!((world.bodies.len(), world.colliders.len(), world.impulse_joints.len()), (0, 1, 0));
    assert_eq!(world.narrow_phase.contact_pairs().count(), 0);
}

#[test]
fn a_private_character_lies_on_a_mesh_or_terrain_and_says_which_it_touched() {
    let skeleton = tuning().skeleton();
    let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let corners = [[-4.0, 0.0, -4.0], [-4.0, 0.0, 4.0], [4.0, 0.0, 4.0], [4.0, 0.0, -4.0]];
    // Level only between its first two rows and last two columns, which the placement puts under the character.
    let heights = [9.0, 0.5, 0.5, 9.0, 0.5, 0.5, 9.0, 9.0, 9.0];
    for is_mesh in [true, false] {
        let mut character = private_world::Character::new(&tuning(), &skeleton, keys).unwrap();
        character.add_floor(Transform::from_translation([0.0, -3.0, 0.0])).unwrap();
        let (shape, placed) = match is_mesh {
            true => (Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]), Transform::IDENTITY),
            false => {
                (Shape::heightfield(&heights, 3, [16.0; 2]), Transform::from_translation([-4.0, -0.5, 4.0]))
            }
        };
        let ground = character.add_shape(&shape.unwrap(), placed);
        character.react("death", 3, [0.0, 1.4, 0.1], [0.0, 0.0, -1.0], 1.0).unwrap();
        (0..100).for_each(|_| character.step(keys).unwrap());
        let Some(Event::Contact(contact)) = character.events().first() else { panic!("it touches nothing") };
        assert_eq!(character.obstacle_of(contact), Some(ground.unwrap()));
        assert!((0.0..0.4).contains(&character.body(0).unwrap().frame.translation[1]));

        let refusals = [
            Shape::mesh(&corners, &[[0, 1, 4]]),
            Shape::mesh(&corners, &[]),
            Shape::mesh(&[[f32::NAN; 3]; 3], &[[0, 1, 2]]),
            Shape::heightfield(&heights, 0, [1.0; 2]),
            Shape::heightfield(&heights, 4, [1.0; 2]),
            Shape::heightfield(&heights, 3, [1.0, 0.0]),
        ];
        assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    }
}

#[test]
fn a_body_tells_where_it_is_and_how_fast_it_goes() {
    let mut game = Game::new(&tuning());
    game.character.set_collision_groups(&mut game.world, InteractionGroups::none());
    game.character.go_limp(0.0);
    game.character.add_velocity([2.0, 0.0, 0.0]);
    game.run(30);
    let head = game.character.body(game.bone("head")).unwrap();
    assert!(Vec3::from(head.velocity).distance(Vec3::new(2.0, -9.81 * 0.5, 0.0)) < 0.15, "{head:?}");
    assert!(Vec3::from(head.frame.translation).distance(game.position("head")) < 1e-3);
    assert_eq!(game.character.body(99), None);
}

#[test]
fn a_tuning_lists_the_names_that_it_waits_for() {
    let follows = |input| json!({"input": input, "points": [[0, 1]]});
    let text = changed(|json| {
        let rule = |when| json!({"when": when, "profile": "tight", "fade_s": 0.1});
        json["rules"] = json!([
            rule(json!({"event": {"name": "land", "hold_s": 1}})),
            rule(json!({"clip": {"name": "run"}}))
        ]);
        json["profiles"]["tight"]["weight"] = follows(json!({"parameter": "fatigue"}));
        json["profiles"]["limp"]["curves"] =
            json!([{"channel": "drag", "response": follows(json!({"clip": "dive"}))}]);
        json["layers"] = json!([{"name": "kick", "event": "shot", "parameter": "fatigue"}, {"name": "off", "event": "never", "muted": true}]);
    });
    let tuning = Tuning::from_json(&text).unwrap();
    assert_eq!(tuning.events().collect::<Vec<_>>(), ["land", "shot"]);
    assert_eq!(tuning.parameters().collect::<Vec<_>>(), ["fatigue"]);
    assert_eq!(tuning.clips().collect::<Vec<_>>(), ["dive", "run"]);
    assert_eq!(tuning.default_profile(), Some("natural"));
}
