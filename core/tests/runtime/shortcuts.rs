//! The cheaper ways to take a step look like the general one, and both like rapier's.

use crate::game::*;

use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use tonus_core::rapier_0_36::Character;
use tonus_core::{Detail, Drawn, Event, Step, Transform, private_world};

impl Game {
    fn is_solved_by_rapier(&self) -> bool {
        let is_own = |(handle, _): &(ColliderHandle, &Collider)| self.character.bone_of(*handle).is_some();
        let mut own = self.world.colliders.iter().filter(is_own);
        own.any(|(_, collider)| self.world.bodies[collider.parent().unwrap()].is_dynamic())
    }

    /// Waves the left arm and sways the spine, and returns where the hand is drawn after each step.
    fn wave(&mut self, steps: std::ops::Range<usize>) -> Vec<Vec3> {
        let step = |step: usize| {
            let swing = (step as f32 * 0.15).sin();
            for (bone, turn) in [
                ("leftUpperArm", Quat::from_rotation_z(0.6 * swing)),
                ("spine", Quat::from_rotation_y(0.3 * swing)),
            ] {
                let bone = self.bone(bone);
                self.pose[bone].rotation = turn.to_array();
            }
            self.run(1);
            self.position("leftHand")
        };
        steps.map(step).collect()
    }

    fn bone_hit_at(&self, point: Vec3) -> Option<usize> {
        let ray = Ray::new(point + Vec3::Z * 3.0, Vec3::NEG_Z);
        self.character.bone_of(self.world.cast_ray(&ray, 6.0, true, QueryFilter::new())?.0)
    }
}

fn furthest(these: &[Vec3], those: &[Vec3]) -> f32 {
    these.iter().zip(those).map(|(this, that)| this.distance(*that)).fold(0.0, f32::max)
}

fn always_full() -> Game {
    Game::new(&crate::yard::always_full())
}

fn hidden() -> Game {
    let mut game =
        Game::with(|tuning| tuning["profiles"]["natural"]["values"]["all"]["influence"] = 0.into());
    game.character.set_profile("natural", 0.0).unwrap();
    game
}

#[test]
fn an_untouched_character_moves_as_rapier_would_move_it() {
    let (mut alone, mut full) = (Game::new(&tuning()), always_full());
    let (path, full_path) = (alone.wave(0..120), full.wave(0..120));
    assert!(!alone.is_solved_by_rapier() && full.is_solved_by_rapier());
    let (apart, lag) = (furthest(&path, &full_path), furthest(&full_path, &hidden().wave(0..120)));
    assert!(lag > 0.03 && apart < 0.15 * lag, "{apart} m apart, of a lag of {lag} m");
}

#[test]
fn changing_between_the_quick_solve_and_the_general_one_does_not_show() {
    let (mut calm, mut watched) = (Game::new(&tuning()), Game::new(&tuning()));
    // Near enough to be company, and never touched.
    let hovering = RigidBodyBuilder::dynamic().translation(Vec3::new(0.0, 0.9, 0.2)).gravity_scale(0.0);
    let (prop, _) = watched.world.insert(hovering, ColliderBuilder::ball(0.02));
    let mut path = Vec::new();
    for spell in 0..8 {
        watched.world.bodies[prop].set_enabled(spell % 2 == 1);
        path.extend(watched.wave(spell * 15..spell * 15 + 15));
    }
    let calm_path = calm.wave(0..120);
    let offsets: Vec<Vec3> = path.iter().zip(&calm_path).map(|(this, that)| *this - *that).collect();
    let jerk = furthest(&offsets, &offsets[1..]);
    assert!(jerk > 0.0 && jerk < 0.003, "{jerk} m in a step");
}

#[test]
fn a_wall_that_squeezes_an_arm_against_the_trunk_makes_it_lean_and_is_not_pressed_on() {
    let mut game = Game::with(|tuning| tuning["solver"]["self_collision"] = "always".into());
    game.character.set_profile("tight", 0.0).unwrap();
    let (arm, mut pressed) = (game.bone("leftUpperArm"), 0);
    let wall = ColliderBuilder::cuboid(0.5, 3.0, 3.0).translation(Vec3::X * 1.5);
    game.world.insert_collider(wall, None);
    for step in 0..150 {
        game.pose[arm].rotation = Quat::from_rotation_z(-1.3 * (step as f32 / 30.0).min(1.0)).to_array();
        game.root.translation[0] = 0.8 * (step as f32 / 90.0).min(1.0);
        game.run(1);
        let presses =
            |event: &Event| matches!(event, Event::Contact(it) if it.normal[0] < -0.9 && it.impulse > 0.0);
        pressed += usize::from(game.character.events().iter().any(presses));
    }
    assert!(game.lean("upperChest") > 3.0 && pressed == 0, "{}°, {pressed} steps", game.lean("upperChest"));
}

#[test]
fn rays_find_a_character_that_solves_itself() {
    for mut game in [Game::new(&tuning()), hidden()] {
        game.root = Transform::from_translation([0.5, 0.0, 0.0]);
        game.wave(0..70);
        assert!(!game.is_solved_by_rapier());
        assert_eq!(game.bone_hit_at(game.position("head") + Vec3::Y * 0.08), Some(game.bone("head")));
    }
}

#[test]
fn a_fast_ball_strikes_as_hard_whoever_was_solving() {
    let struck = |mut game: Game| {
        game.run(30);
        let start = game.position("upperChest") + Vec3::Z * 4.0;
        let ball = RigidBodyBuilder::dynamic().translation(start).linvel(Vec3::Z * -12.0).gravity_scale(0.0);
        game.world.insert(ball, ColliderBuilder::ball(0.15).mass(5.0));
        let lean = |_| {
            game.run(1);
            game.lean("upperChest")
        };
        (0..40).map(lean).fold(0.0, f32::max)
    };
    let (alone, full) = (struck(Game::new(&tuning())), struck(always_full()));
    assert!(full > 3.0 && (alone / full - 1.0).abs() < 0.1, "{alone}° against {full}°");
}

#[test]
fn characters_that_meet_push_each_other() {
    let mut game = Game::new(&tuning());
    let at = |step: usize| Transform::from_translation([0.0, 0.0, (1.5 - 0.02 * step as f32).max(0.1)]);
    let mut other =
        Character::spawn(&mut game.world, &tuning(), &game.skeleton, Step::new(&game.pose, at(0))).unwrap();
    let mut met = false;
    for step in 0..80 {
        other.before_step(&mut game.world, Step::new(&game.pose, at(step))).unwrap();
        game.run(1);
        other.after_step(&mut game.world).unwrap();
        met |= game.character.events().iter().any(|event| match event {
            Event::Contact(contact) => other.bone_of(game.character.collider_of(contact)).is_some(),
            _ => false,
        });
    }
    assert!(met && game.position("head").z < -0.03 && !game.character.is_limp(), "{}", game.position("head"));
}

#[test]
fn keys_only_fades_out_leaves_the_world_and_comes_back_in_step() {
    let (mut game, mut keys, mut full) = (Game::new(&tuning()), hidden(), Game::new(&tuning()));
    let (keyed, full_path) = (keys.wave(0..180), full.wave(0..180));
    let mut path = game.wave(0..40);
    game.character.set_detail(Detail::KeysOnly);
    path.extend(game.wave(40..100));
    assert_eq!(path[60..], keyed[60..100]);
    assert_eq!(game.bone_hit_at(game.position("head") + Vec3::Y * 0.08), None);

    game.character.set_detail(Detail::Full);
    path.extend(game.wave(100..180));
    assert!(furthest(&path[150..], &full_path[150..]) < 0.002);
    assert_eq!(game.bone_hit_at(game.position("head") + Vec3::Y * 0.08), Some(game.bone("head")));
    let lag_changes = |path: &[Vec3]| {
        let lags: Vec<Vec3> = path.iter().zip(&keyed).map(|(drawn, keyed)| *drawn - *keyed).collect();
        furthest(&lags[30..], &lags[31..])
    };
    assert!(lag_changes(&path) < 1.5 * lag_changes(&full_path));
}

#[test]
fn a_running_character_on_keys_only_falls_with_its_speed() {
    let tuning = tuning();
    let (skeleton, mut drawn) = (tuning.skeleton(), Drawn::default());
    let (pose, at) =
        (skeleton.rest_pose(), |step: u8| Transform::from_translation([0.0, 0.0, 0.05 * f32::from(step)]));
    let mut runner = private_world::Character::new(&tuning, &skeleton, Step::new(pose, at(0))).unwrap();
    runner.add_floor(Transform::IDENTITY).unwrap();
    runner.set_detail(Detail::KeysOnly);
    (1..=60).for_each(|step| runner.step(Step::new(pose, at(step))).unwrap());
    assert!((runner.body(0).unwrap().frame.translation[2] - 3.0).abs() < 0.1);

    runner.go_limp(0.0);
    runner.step(Step::new(pose, at(61))).unwrap();
    assert!((runner.body(0).unwrap().velocity[2] - 3.0).abs() < 0.3, "{:?}", runner.body(0));
    (0..400).for_each(|_| runner.step(Step::new(pose, at(61))).unwrap());
    runner.draw(1.0, pose, at(61), &mut drawn).unwrap();
    let [_, height, along] = drawn.world(0).unwrap().translation;
    assert!(runner.is_asleep() && height < 0.3 && along > 3.3, "{height} m up, {along} m along");
}

#[test]
fn a_sleeping_character_wakes_when_something_lands_on_it() {
    let mut game = Game::new(&tuning());
    game.character.go_limp(0.0);
    game.character.add_velocity([0.0, 0.0, 1.0]);
    game.run(400);
    let lying = game.position("hips");
    assert!(game.character.is_asleep());

    let ball =
        RigidBodyBuilder::dynamic().translation(lying + Vec3::new(-1.0, 0.1, 0.0)).linvel(Vec3::X * 8.0);
    game.world.insert(ball, ColliderBuilder::ball(0.2).mass(40.0));
    game.run(20);
    assert!(!game.character.is_asleep() && game.position("hips").distance(lying) > 0.05);
}

#[test]
fn reduced_detail_takes_a_hit_and_recovers() {
    let mut game = Game::new(&tuning());
    game.character.set_detail(Detail::Reduced);
    game.run(10);
    game.hit_chest("flinch");
    game.run(12);
    assert!(game.lean("upperChest") > 8.0, "{}°", game.lean("upperChest"));
    game.run(120);
    assert!(game.lean("upperChest") < 0.5);
}

#[test]
fn keys_only_holds_under_a_profile_that_keeps_changing_and_yields_to_a_limp_one() {
    let mut game = Game::new(&tuning());
    game.character.set_detail(Detail::KeysOnly);
    game.character.set_profile("tight", 1.0).unwrap();
    game.run(30);
    assert_eq!(game.bone_hit_at(game.position("head") + Vec3::Y * 0.08), None);

    game.character.set_profile("limp", 0.1).unwrap();
    game.run(240);
    assert!(game.position("head").y < 0.5, "{}", game.position("head"));
}
