//! Tonus in each of its hosts, through the calls that a game makes.

use crate::cast::Cast;
use crate::level::Level;
use crate::scene::{HIP_HERTZ, MAX_TORQUE, Part, Scene, WALL_HALF};
use crate::{Entrant, Result, World};
use rayon::prelude::*;
use serde_json::json;
use std::cell::RefCell;
use tonus_core::rapier_0_36::rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, SharedShape, TriMeshFlags, Vector,
};
use tonus_core::scene::{self, Shape};
use tonus_core::{Character, Drawn, Solid, Step, Transform, Tuning, rapier_0_36};

pub fn worlds<'a>(
    scene: Scene<'a>,
    entrant: &Entrant,
    parts: &[Vec<Part<'a>>],
) -> Result<Vec<Box<dyn World + 'a>>> {
    let tuning = tuning(scene, entrant)?;
    let world = |parts: &Vec<Part<'a>>| -> Result<Box<dyn World + 'a>> {
        Ok(match entrant.shared {
            false => Box::new(Together::new(scene.cast, &tuning, parts)?),
            true => Box::new(Shared::new(scene, &tuning, entrant, parts)?),
        })
    };
    parts.iter().map(world).collect()
}

/// The fitted ragdoll with no profiles: joint motors, the hip constraint and nothing else.
fn tuning(Scene { cast, case, self_collision, .. }: Scene, entrant: &Entrant) -> Result<Tuning> {
    let bodies = &cast.ragdoll().bodies;
    let mut ragdoll = cast.tuning["ragdoll"].clone();
    let pairs = (0..bodies.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let exempt = pairs.filter(|(a, b)| !cast.collides[a * bodies.len() + b]);
    ragdoll["no_collision"] = exempt.map(|(a, b)| json!([bodies[a].bone, bodies[b].bone])).collect();
    let driven = f32::from(!case.is_limp());
    let all = json!({
        "influence": entrant.influence,
        "muscle": entrant.muscle * driven,
        "damping": entrant.damping,
        "inertia": entrant.inertia,
        "assist": f32::from(entrant.feed_forward) * driven,
        "support": driven,
        "root_inertia": 1.0 - driven,
        "max_torque": MAX_TORQUE,
        "friction": case.friction(),
        "snap": 0.0,
    });
    let file = json!({
        "format": cast.tuning["format"],
        "version": cast.tuning["version"],
        "solver": {
            "substeps": entrant.steps,
            "limp_substeps": entrant.steps,
            "iterations": entrant.iterations,
            "self_collision": if self_collision { "always" } else { "off" },
        },
        "ragdoll": ragdoll,
        "base": {"all": all, "bodies": {&bodies[0].bone: {"pin": HIP_HERTZ * driven, "damping": 1.0}}},
    });
    Ok(Tuning::from_json(&file.to_string())?)
}

fn keys<'a>(part: &Part<'a>, frame: usize) -> Step<'a> {
    Step::new(part.pose(frame), part.root(frame).to_transform())
}

fn strike<Host>(cast: &Cast, character: &mut Character<Host>, part: &Part, frame: usize) {
    if let Some(impulse) = part.blow(frame) {
        let chest = &cast.binding.bodies[cast.chest];
        let point = part.keyed(frame - 1, cast.chest).point(chest.center);
        character.apply_impulse(chest.bone, point.to_array(), impulse.to_array());
    }
}

/// Draws into the thread's one `Drawn`, and copies the pose to the game's skeleton. A sleeper's stays as it is.
fn show<Host>(
    character: &Character<Host>,
    pose: &[Transform],
    root: Transform,
    shown: &mut Vec<Transform>,
) -> Result<()> {
    thread_local! {
        static DRAWN: RefCell<Drawn> = RefCell::default();
    }
    if character.is_asleep() {
        return Ok(());
    }
    DRAWN.with_borrow_mut(|drawn| {
        character.draw(1.0, pose, root, drawn)?;
        drawn.local().clone_into(shown);
        Ok(())
    })
}

struct Together<'a> {
    cast: &'a Cast,
    scene: scene::Scene,
    parts: Vec<(Part<'a>, Vec<Transform>)>,
}

impl<'a> Together<'a> {
    fn new(cast: &'a Cast, tuning: &Tuning, parts: &[Part<'a>]) -> Result<Self> {
        let (mut scene, level) = (scene::Scene::like(tuning), Level::under(parts));
        let ground = if level.triangles.is_empty() {
            Shape::floor()
        } else {
            Shape::mesh(&level.vertices, &level.triangles)?
        };
        scene.add_obstacle(&ground, Transform::IDENTITY)?;
        let wall = Shape::solid(&Solid::cuboid([0.0; 3], WALL_HALF.to_array()))?;
        for part in parts {
            if let Some(middle) = part.wall {
                scene.add_obstacle(&wall, Transform::from_translation(middle.to_array()))?;
            }
            scene.spawn(tuning, &cast.binding.skeleton, keys(part, 0))?;
        }
        Ok(Self { cast, scene, parts: parts.iter().map(|part| (*part, Vec::new())).collect() })
    }
}

impl World for Together<'_> {
    fn step(&mut self, frame: usize) -> Result<()> {
        self.scene.step(|characters, view| {
            let step = |(character, (part, shown)): (&mut scene::Character, &mut (Part, Vec<Transform>))| {
                strike(self.cast, character, part, frame);
                character.step(view, keys(part, frame))?;
                show(character, part.pose(frame), part.root(frame).to_transform(), shown)
            };
            match rayon::current_num_threads() {
                1 => characters.iter_mut().zip(&mut self.parts).try_for_each(step),
                _ => characters.par_iter_mut().zip(&mut self.parts).try_for_each(step),
            }
        })
    }

    fn pose(&self, character: usize) -> &[Transform] {
        &self.parts[character].1
    }
}

struct Shared<'a> {
    cast: &'a Cast,
    world: PhysicsWorld,
    characters: Vec<(Part<'a>, rapier_0_36::Character, Vec<Transform>)>,
}

impl<'a> Shared<'a> {
    fn new(scene: Scene<'a>, tuning: &Tuning, entrant: &Entrant, parts: &[Part<'a>]) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        // A character never counts on fewer substeps than its world has.
        world.integration_parameters.num_solver_iterations = entrant.steps as usize;
        let Level { vertices, triangles } = Level::under(parts);
        let ground = match triangles.is_empty() {
            true => SharedShape::halfspace(Vector::Y),
            false => SharedShape::trimesh_with_flags(
                vertices.into_iter().map(Vector::from).collect(),
                triangles,
                TriMeshFlags::FIX_INTERNAL_EDGES,
            )?,
        };
        world.insert_collider(ColliderBuilder::new(ground).friction(1.0), None);
        let mut characters = Vec::new();
        for part in parts {
            if let Some(wall) = part.wall {
                let solid = ColliderBuilder::cuboid(WALL_HALF.x, WALL_HALF.y, WALL_HALF.z);
                world.insert_collider(solid.translation(wall).friction(1.0), None);
            }
            let skeleton = &scene.cast.binding.skeleton;
            let character = rapier_0_36::Character::spawn(&mut world, tuning, skeleton, keys(part, 0))?;
            characters.push((*part, character, Vec::new()));
        }
        Ok(Self { cast: scene.cast, world, characters })
    }
}

impl World for Shared<'_> {
    fn step(&mut self, frame: usize) -> Result<()> {
        for (part, character, _) in &mut self.characters {
            strike(self.cast, character, part, frame);
            character.before_step(&mut self.world, keys(part, frame))?;
        }
        // Rapier's own allocations are the game's, and are not counted here.
        allocation_counter::opt_out(|| self.world.step());
        for (part, character, shown) in &mut self.characters {
            character.after_step(&mut self.world)?;
            show(character, part.pose(frame), part.root(frame).to_transform(), shown)?;
        }
        Ok(())
    }

    fn pose(&self, character: usize) -> &[Transform] {
        &self.characters[character].2
    }
}
