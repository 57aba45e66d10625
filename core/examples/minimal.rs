//! Plays an exported tuning: the character twists from side to side, and its arms follow through.
//!
//! `cargo run -p tonus-core --example minimal [X.tuning.json]`

use glam::Quat;
use tonus_core::rapier_0_36::Character;
use tonus_core::rapier_0_36::rapier3d::prelude::*;
use tonus_core::{Drawn, Step, Transform, Tuning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let exported = std::env::args().nth(1).map(std::fs::read_to_string).transpose()?;
    let tuning = Tuning::from_json(exported.as_deref().unwrap_or(include_str!("mannequin.tuning.json")))?;
    // A game builds this from its own rig, with `Skeleton::new`.
    let skeleton = tuning.skeleton();
    let (spine, hand) = (1.min(skeleton.bone_count() - 1), skeleton.find("leftHand").unwrap_or(0));
    let (mut pose, root) = (skeleton.rest_pose().to_vec(), Transform::IDENTITY);

    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    let mut character = Character::spawn(&mut world, &tuning, &skeleton, Step::new(&pose, root))?;
    let mut drawn = Drawn::default();

    for step in 1..=60 {
        // The game's animation system gives the pose at the end of the step.
        let time = step as f32 * tuning.step_seconds();
        pose[spine].rotation = Quat::from_rotation_y(0.3 * (1.0 - (8.0 * time).cos())).to_array();

        character.before_step(&mut world, Step::new(&pose, root))?;
        world.step();
        character.after_step(&mut world)?;

        // `drawn.local()` is the pose to give to the game's skeleton.
        character.draw(1.0, &pose, root, &mut drawn)?;
        if step % 10 == 0 {
            println!("{time:.2} s: the hand is at {:.3?}", drawn.world(hand).unwrap_or(root).translation);
        }
    }
    Ok(())
}
