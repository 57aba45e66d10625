//! A shot: the game casts a ray, finds the bone that it hit, and fires the animator's reaction there.
//!
//! `cargo run -p tonus-core --example hit_reaction`

use tonus_core::rapier_0_36::Character;
use tonus_core::rapier_0_36::rapier3d::prelude::*;
use tonus_core::{Drawn, Step, Transform, Tuning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tuning = Tuning::from_json(include_str!("mannequin.tuning.json"))?;
    let skeleton = tuning.skeleton();
    let head = skeleton.find("head").ok_or("the mannequin has a head")?;
    let (pose, root) = (skeleton.rest_pose(), Transform::IDENTITY);

    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    let mut character = Character::spawn(&mut world, &tuning, &skeleton, Step::new(pose, root))?;
    let mut drawn = Drawn::default();

    for step in 0..72 {
        let shot = Ray::new(Vector::new(0.05, 1.4, 5.0), Vector::NEG_Z);
        if step == 6
            && let Some((collider, metres)) = world.cast_ray(&shot, 100.0, true, QueryFilter::new())
            && let Some(bone) = character.bone_of(collider)
        {
            println!("hit in the {}", skeleton.names()[bone]);
            character.react("flinch", bone, shot.point_at(metres).to_array(), shot.dir.to_array(), 1.0)?;
        }
        character.before_step(&mut world, Step::new(pose, root))?;
        world.step();
        character.after_step(&mut world)?;

        character.draw(1.0, pose, root, &mut drawn)?;
        if step % 6 == 5 {
            let back = -100.0 * drawn.world(head).unwrap_or(root).translation[2];
            println!("{:.1} s: the head is {back:.0} cm back", (step + 1) as f32 * tuning.step_seconds());
        }
    }
    Ok(())
}
