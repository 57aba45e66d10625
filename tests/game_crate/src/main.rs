//! `game TUNING ANIMATION`: plays an animation on a floor in both hosts.
//!
//! The animation is tab-separated. Its first three lines are the bones' names, their parents and the rest pose, and
//! each further line is a step's pose. Each step prints, for each host, a line of the drawn bones' positions.

use std::error::Error;
use tonus_core::rapier_0_36::{self, rapier3d::prelude::*};
use tonus_core::{Bone, Drawn, Skeleton, Step, Transform, Tuning, private_world};

fn read_pose(line: &str) -> Result<Vec<Transform>, Box<dyn Error>> {
    let numbers: Vec<f32> = line.split('\t').map(str::parse).collect::<Result<_, _>>()?;
    let local = |&[x, y, z, i, j, k, w, sx, sy, sz]: &[f32; 10]| Transform {
        translation: [x, y, z],
        rotation: [i, j, k, w],
        scale: [sx, sy, sz],
    };
    Ok(numbers.as_chunks().0.iter().map(local).collect())
}

fn print(drawn: &Drawn) {
    let places = (0..drawn.local().len()).filter_map(|bone| drawn.world(bone));
    println!("{:?}", places.map(|place| place.translation).collect::<Vec<_>>());
}

fn main() -> Result<(), Box<dyn Error>> {
    let texts: Vec<String> =
        std::env::args().skip(1).map(std::fs::read_to_string).collect::<Result<_, _>>()?;
    let [tuning, animation] = &texts[..] else { return Err("usage: game TUNING ANIMATION".into()) };
    let [names, parents, rest, start, steps @ ..] = &animation.lines().collect::<Vec<_>>()[..] else {
        return Err("the animation has no pose".into());
    };
    let tuning = Tuning::from_json(tuning)?;
    let bones = names.split('\t').zip(parents.split('\t')).zip(read_pose(rest)?);
    let bones =
        bones.map(|((name, parent), rest)| Bone { name: name.into(), parent: parent.parse().ok(), rest });
    let skeleton = Skeleton::new(bones)?.with_placement(tuning.placement());
    let (start, root, mut drawn) = (read_pose(start)?, Transform::IDENTITY, Drawn::default());

    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(1.0), None);
    let mut guest = rapier_0_36::Character::spawn(&mut world, &tuning, &skeleton, Step::new(&start, root))?;
    let mut private = private_world::Character::new(&tuning, &skeleton, Step::new(&start, root))?;
    private.add_floor(Transform::IDENTITY)?;

    for line in steps {
        let pose = read_pose(line)?;
        guest.before_step(&mut world, Step::new(&pose, root))?;
        world.step();
        guest.after_step(&mut world)?;
        guest.draw(1.0, &pose, root, &mut drawn)?;
        print(&drawn);

        private.step(Step::new(&pose, root))?;
        private.draw(1.0, &pose, root, &mut drawn)?;
        print(&drawn);
    }
    Ok(())
}
