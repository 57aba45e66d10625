//! A character as a guest in a game's world, and in a world of its own.

use crate::game::*;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Bone, Drawn, Error, Event, Skeleton, Solid, Step, Transform, private_world};

pub fn bones_of(skeleton: &Skeleton) -> Vec<Bone> {
    let bone = |index: usize| Bone {
        name: skeleton.names()[index].clone(),
        parent: skeleton.parents()[index],
        rest: skeleton.rest_pose()[index],
    };
    (0..skeleton.bone_count()).map(bone).collect()
}

#[test]
fn despawning_leaves_the_world_as_it_was() {
    let mut game = Game::new(&tuning());
    let parameters = game.world.integration_parameters;
    game.character.attach(&mut game.world, 5, &Solid::capsule([0.0; 3], [0.0, 0.0, 0.4], 0.02), 1.0).unwrap();
    game.run(5);
    let Game { mut world, character, .. } = game;
    character.despawn(&mut world);
    assert_eq!((world.bodies.len(), world.colliders.len(), world.impulse_joints.len()), (0, 1, 0));
    assert_eq!(world.integration_parameters, parameters);
}

#[test]
fn misuse_is_an_error_that_says_what_to_do() {
    let (mut game, tuning) = (Game::new(&tuning()), tuning());
    let short = game.character.before_step(&mut game.world, Step::new(&game.pose[1..], game.root));
    assert!(matches!(short, Err(Error::PoseLength { .. })));
    let elsewhere = game.character.before_step(&mut floored_world(), Step::new(&game.pose, game.root));
    assert!(elsewhere.unwrap_err().to_string().contains("spawned in"));
    assert!(game.character.set_profile("floppy", 0.0).unwrap_err().to_string().contains("natural"));
    assert!(
        game.character.react("faint", 0, [0.0; 3], [1.0; 3], 1.0).unwrap_err().to_string().contains("flinch")
    );

    let mut spawn = |skeleton: Skeleton| {
        Character::spawn(&mut game.world, &tuning, &skeleton, Step::new(skeleton.rest_pose(), game.root))
            .err()
    };
    let mut bones = bones_of(&tuning.skeleton());
    bones[1].name = "belly".into();
    assert_eq!(spawn(Skeleton::new(bones).unwrap()), Some(Error::MissingBones(vec!["spine".into()])));
    let centimetres =
        tuning.skeleton().with_placement(Transform { scale: [100.0; 3], ..Transform::IDENTITY });
    assert!(matches!(spawn(centimetres), Some(Error::WrongSize { .. })));
}

#[test]
fn other_bone_axes_and_units_give_the_same_motion() {
    let tuning = tuning();
    let mut bones = bones_of(&tuning.skeleton());
    let axes = |bone: usize| Quat::from_scaled_axis(Vec3::new(bone as f32, 1.0, -0.5 * bone as f32));
    for (index, bone) in bones.iter_mut().enumerate() {
        let to_parent = bone.parent.map_or(Quat::IDENTITY, axes).conjugate();
        bone.rest = Transform::new(
            (to_parent * Vec3::from(bone.rest.translation) * 100.0).to_array(),
            (to_parent * axes(index)).to_array(),
        );
    }
    let turned =
        Skeleton::new(bones).unwrap().with_placement(Transform { scale: [0.01; 3], ..Transform::IDENTITY });
    let [plain, turned] = [tuning.skeleton(), turned].map(|skeleton| {
        let mut game = Game::with_skeleton(&tuning, skeleton);
        game.hit_chest("flinch");
        game.run(12);
        game.position("head")
    });
    assert!(plain.z < -0.1 && plain.distance(turned) < 1e-3, "{plain} and {turned}");
}

#[test]
fn the_local_pose_puts_a_mirrored_skeleton_where_the_world_pose_says() {
    let tuning = tuning();
    let mut bones = bones_of(&tuning.skeleton());
    let arm = tuning.skeleton().find("leftUpperArm").unwrap();
    bones[arm].rest.scale = [1.0, -1.0, 1.0];
    let mut game = Game::with_skeleton(&tuning, Skeleton::new(bones).unwrap());
    game.character.go_limp(0.0);
    game.run(40);
    let mut drawn = Drawn::default();
    game.character.draw(1.0, &game.pose, game.root, &mut drawn).unwrap();
    let mut matrices: Vec<glam::Affine3A> = Vec::new();
    for (bone, local) in drawn.local().iter().enumerate() {
        let matrix = glam::Affine3A::from_scale_rotation_translation(
            local.scale.into(),
            Quat::from_array(local.rotation),
            local.translation.into(),
        );
        matrices.push(game.skeleton.parents()[bone].map_or(matrix, |parent| matrices[parent] * matrix));
        assert!(
            Vec3::from(matrices[bone].translation).distance(drawn.world(bone).unwrap().translation.into())
                < 1e-4
        );
        assert_eq!(local.scale, game.pose[bone].scale);
    }
    assert!(game.position("head").y < 1.3);
}

#[test]
fn a_nan_resets_its_own_character_and_no_other() {
    let tuning = tuning();
    let neighbour_after = |poison: bool| {
        let mut game = Game::new(&tuning);
        let (rest, beside) = (game.pose.clone(), Transform::from_translation([3.0, 0.0, 0.0]));
        let mut neighbour =
            Character::spawn(&mut game.world, &tuning, &game.skeleton, Step::new(&rest, beside)).unwrap();
        for step in 0..20 {
            let is_poisoned = poison && (5..8).contains(&step);
            game.pose[2].rotation[0] = if is_poisoned { f32::NAN } else { 0.0 };
            neighbour.before_step(&mut game.world, Step::new(&rest, beside)).unwrap();
            game.step_with(|step| {
                if is_poisoned {
                    step.in_wind([f32::NAN; 3]).with_parameters(&[("x", f32::NAN)])
                } else {
                    step
                }
            });
            neighbour.after_step(&mut game.world).unwrap();
            assert_eq!(game.character.events().contains(&Event::Reset), is_poisoned);
            assert!(!neighbour.events().contains(&Event::Reset));
            assert!(game.world.bodies.iter().all(|(_, body)| body.translation().is_finite()));
            assert!(game.position("head").y > 1.4);
        }
        let mut drawn = Drawn::default();
        neighbour.draw(1.0, &rest, beside, &mut drawn).unwrap();
        Vec3::from(drawn.world(game.bone("head")).unwrap().translation)
    };
    assert!(neighbour_after(true).distance(neighbour_after(false)) < 1e-5);
}

#[test]
fn a_prop_pushes_back_and_the_game_learns_which_it_was() {
    let mut game = Game::new(&tuning());
    let thrown = RigidBodyBuilder::dynamic()
        .translation(Vector::new(0.0, 1.4, 0.6))
        .linvel(Vector::new(0.0, 0.0, -6.0));
    let (ball, collider) = game.world.insert(thrown, ColliderBuilder::ball(0.12).mass(10.0));
    let (mut began, mut lean) = (Vec::new(), 0.0_f32);
    for _ in 0..20 {
        game.run(1);
        lean = lean.max(game.lean("upperChest"));
        for event in game.character.events() {
            if let Event::Contact(contact) = event
                && contact.began
                && game.character.collider_of(contact) == collider
            {
                began.push(*contact);
            }
        }
    }
    assert!(began[0].normal[2] < -0.8 && (1.2..1.6).contains(&began[0].point[1]), "{began:?}");
    assert!(lean > 2.0 && game.world.bodies[ball].linvel().z > -2.0);
}

#[test]
fn a_falling_character_stops_at_the_face_of_a_loose_thing() {
    let mut game = Game::new(&tuning());
    let slab = RigidBodyBuilder::dynamic().translation(Vec3::Y * 3.0).locked_axes(LockedAxes::all());
    let (_, slab) = game.world.insert(slab, ColliderBuilder::cuboid(3.0, 0.5, 3.0));
    game.root.translation[1] = 6.0;
    game.run(5);
    game.character.go_limp(0.0);
    let mut lowest = f32::MAX;
    for _ in 0..60 {
        game.run(1);
        let own = game.world.colliders.iter().filter(|(handle, _)| game.character.bone_of(*handle).is_some());
        lowest = own.map(|(_, collider)| collider.compute_aabb().mins.y).fold(lowest, f32::min);
    }
    let depth = game.world.colliders[slab].compute_aabb().maxs.y - lowest;
    assert!((-0.01..0.02).contains(&depth), "{depth} m deep");
}

#[test]
fn a_ray_finds_the_bone_that_it_hit() {
    let mut game = Game::new(&tuning());
    game.run(1);
    let (collider, _) = game
        .world
        .cast_ray(&Ray::new(Vector::new(0.0, 3.0, 0.0), Vector::NEG_Y), 10.0, true, QueryFilter::new())
        .unwrap();
    assert_eq!(game.character.bone_of(collider), Some(game.bone("head")));
}

#[test]
fn collision_groups_let_a_character_through_the_floor() {
    let mut game = Game::new(&tuning());
    game.character.set_collision_groups(&mut game.world, InteractionGroups::none());
    game.character.go_limp(0.0);
    game.run(60);
    assert!(game.position("head").y < -1.0);
}

#[test]
fn a_private_world_moves_as_the_games_does_and_its_obstacles_push() {
    let (tuning, mut game) = (tuning(), Game::new(&tuning()));
    let (pose, root, hand) = (game.pose.clone(), game.root, game.bone("leftHand"));
    let mut private = private_world::Character::new(&tuning, &game.skeleton, Step::new(&pose, root)).unwrap();
    private.add_floor(Transform::IDENTITY).unwrap();
    let run = |character: &mut private_world::Character, steps| {
        let mut drawn = Drawn::default();
        (0..steps).for_each(|_| character.step(Step::new(&pose, root)).unwrap());
        character.draw(1.0, &pose, root, &mut drawn).unwrap();
        Vec3::from(drawn.world(hand).unwrap().translation)
    };
    let rest = game.position("leftHand");
    private
        .react(
            "flinch",
            game.bone("upperChest"),
            game.position("upperChest").to_array(),
            [0.0, 0.0, -1.0],
            1.0,
        )
        .unwrap();
    game.hit_chest("flinch");
    game.run(12);
    assert!(run(&mut private, 12).distance(game.position("leftHand")) < 1e-3);

    run(&mut private, 90);
    let wall = private
        .add_obstacle(&Solid::cuboid([0.0; 3], [0.1, 3.0, 3.0]), Transform::from_translation([1.3, 0.0, 0.0]))
        .unwrap();
    for step in 1..=40 {
        private
            .move_obstacle(wall, Transform::from_translation([1.3 - 0.015 * step as f32, 0.0, 0.0]))
            .unwrap();
        run(&mut private, 1);
    }
    assert!(rest.x > 0.65 && run(&mut private, 10).x < 0.6);
    private.remove_obstacle(wall);
    assert!(run(&mut private, 120).distance(rest) < 0.01);
}

#[test]
fn characters_can_move_between_threads() {
    let tuning = tuning();
    let skeleton = tuning.skeleton();
    let private = private_world::Character::new(
        &tuning,
        &skeleton,
        Step::new(skeleton.rest_pose(), Transform::IDENTITY),
    )
    .unwrap();
    let guest = Game::new(&tuning).character;
    assert!(!std::thread::spawn(move || private.is_limp() || guest.is_limp()).join().unwrap());
}

#[test]
fn a_corpse_on_rough_ground_does_not_twitch() {
    let (tuning, skeleton) = (tuning(), tuning().skeleton());
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let heights: Vec<f32> = (0..15 * 15).map(|_| -0.3 * random.f32()).collect();
        let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
        let mut character = private_world::Character::new(&tuning, &skeleton, keys).unwrap();
        character.add_heightfield(&heights, 15, [6.0, 6.0], Transform::IDENTITY).unwrap();
        character.go_limp(0.0);
        let (mut drawn, mut hips) = (Drawn::default(), Vec::new());
        for _ in 0..210 {
            character.step(keys).unwrap();
            character.draw(1.0, skeleton.rest_pose(), Transform::IDENTITY, &mut drawn).unwrap();
            hips.push(Vec3::from(drawn.world(skeleton.find("hips").unwrap()).unwrap().translation));
        }
        let jerk = hips[150..].windows(3).map(|it| (it[0] + it[2]).distance(2.0 * it[1])).fold(0.0, f32::max);
        assert!(jerk < 0.002, "seed {seed}: {jerk} m");
    }
}
