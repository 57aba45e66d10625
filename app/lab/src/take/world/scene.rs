//! A scene, with a rapier world beside it for all that is not a character.

mod mirror;

use super::World;
use crate::model::block::to_pose;
use crate::model::scenario::Static;
use crate::take::Shot;
use glam::Vec3;
use mirror::Mirror;
use rapier3d::prelude::*;
use tonus_core::authoring::{ShownBodies, collider_for, preview_world, solid};
use tonus_core::scene::{Character, LooseBody, Member, Scene};
use tonus_core::{Error, Step, Transform};

/// Metres at size 1: the side of a triangle of a meshed static, so that a body spans several.
const TRIANGLE_SIDE: f32 = 0.25;
/// Along one edge of a meshed static.
const MAX_TRIANGLES_ACROSS: f32 = 64.0;
const PROP_FRICTION: f32 = 0.6;

pub(in crate::take) struct SceneWorld {
    /// It holds the scenario's character, and then a bout's rival or the guests.
    pub scene: Scene,
    /// It moves the props and the debris, and the scene mirrors it.
    pub physics: PhysicsWorld,
    mirror: Mirror,
    /// The characters in that world, once anything there has to meet them.
    pub shown: Vec<ShownBodies>,
    /// Those that cannot break.
    pub statics: Vec<ColliderHandle>,
    pub props: Vec<RigidBodyHandle>,
    pub platform: Option<RigidBodyHandle>,
    /// Where each moving piece is that is too small for a body.
    pub debris: Vec<Vec3>,
    /// One for each character after the first.
    pub company: Vec<CompanyKeys>,
    /// Dropped items that still overlap a character, and so meet none.
    pub parting: Vec<ColliderHandle>,
}

/// What a further character in the scene is given in the coming step.
#[derive(Clone, Default)]
pub(in crate::take) struct CompanyKeys {
    pub pose: Vec<Transform>,
    pub root: Transform,
    pub clips: Vec<(String, f32)>,
    pub time: f64,
    pub jumps: bool,
}

/// Rapier's world is no `Clone`.
impl Clone for SceneWorld {
    fn clone(&self) -> Self {
        let Self { scene, physics, mirror, shown, statics, props, platform, debris, company, parting } = self;
        Self {
            scene: scene.clone(),
            physics: tonus_core::rapier_0_36::copy_world(physics),
            mirror: mirror.clone(),
            shown: shown.clone(),
            statics: statics.clone(),
            props: props.clone(),
            platform: *platform,
            debris: debris.clone(),
            company: company.clone(),
            parting: parting.clone(),
        }
    }
}

impl SceneWorld {
    /// From now on, props, debris and cloth meet the characters.
    pub fn show_characters(&mut self) {
        let unshown = self.scene.characters().iter().skip(self.shown.len());
        self.shown.extend(unshown.map(|character| ShownBodies::new(&mut self.physics, character)));
    }

    fn update_mirror(&mut self) -> Result<(), Error> {
        let is_left_out = |collider| {
            self.parting.contains(&collider) || self.shown.iter().any(|it| it.body_of(collider).is_some())
        };
        self.mirror.update(&self.physics, &mut self.scene, is_left_out)
    }

    /// A prop as the scene has it, if it is in the world.
    pub fn loose_body(&mut self, prop: usize) -> Result<Option<LooseBody>, Error> {
        self.update_mirror()?;
        Ok(self
            .physics
            .bodies
            .get(self.props[prop])
            .and_then(|body| self.mirror.loose_body(*body.colliders().first()?)))
    }
}

impl World for SceneWorld {
    type Host = Member;

    fn start(shot: &Shot, time: f64, start: Step) -> Result<Self, Error> {
        let (mut world, objects) = (preview_world(&shot.tuning), &shot.objects);
        // A box as large as a floor sometimes blows a ragdoll apart.
        if shot.stage.is_none() {
            let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Y));
            world.insert_collider(floor.translation(Vec3::Y * shot.floor.solid).friction(1.0), None);
        }
        let statics = objects.statics.iter().filter(|block| block.breakable.is_none()).map(|block| {
            let [x, y, z] = block.half;
            let meshed = block.triangles.then(|| triangles_of(block, shot.ragdoll().size())).flatten();
            let collider = meshed.unwrap_or_else(|| ColliderBuilder::cuboid(x, y, z));
            world.insert_collider(collider.position(to_pose(&block.frame())).friction(1.0), None)
        });
        let statics = statics.collect();
        for level in &shot.levels.0 {
            world.insert_collider(
                ColliderBuilder::new(level.shape.clone()).position(to_pose(&level.frame)).friction(1.0),
                None,
            );
        }
        let props = objects.props.iter().map(|prop| {
            let mut collider = collider_for(&prop.shape);
            collider.set_mass(prop.mass);
            collider.set_friction(PROP_FRICTION);
            world.insert(RigidBodyBuilder::dynamic().pose(to_pose(&prop.frame())), collider).0
        });
        let props = props.collect();
        let platform = objects.platform.as_ref().map(|platform| {
            let mut collider = collider_for(&platform.shape());
            collider.set_friction(1.0);
            world
                .insert(
                    RigidBodyBuilder::kinematic_position_based().pose(to_pose(&platform.path.at(time))),
                    collider,
                )
                .0
        });
        let mut scene = Scene::like(&shot.tuning);
        scene.spawn(&shot.tuning, &shot.library.rig.skeleton, start)?;
        for held in &objects.held {
            scene.characters_mut()[0].attach(
                shot.bone(&held.bone)?,
                &solid(held.shape.clone()),
                held.mass,
            )?;
        }
        let (mirror, shown, debris, company, parting) = Default::default();
        Ok(Self { scene, physics: world, mirror, shown, statics, props, platform, debris, company, parting })
    }

    fn character(&self) -> &Character {
        &self.scene.characters()[0]
    }

    fn character_mut(&mut self) -> &mut Character {
        &mut self.scene.characters_mut()[0]
    }

    fn scene(&self) -> Option<&SceneWorld> {
        Some(self)
    }

    fn advance(&mut self, shot: &Shot, keys: Step) -> Result<(), Error> {
        self.update_mirror()?;
        let Self { scene, physics: world, mirror, shown, company, .. } = self;
        scene.step(|characters, view| {
            characters[0].step(view, keys)?;
            characters[1..].iter_mut().zip(&*company).try_for_each(|(character, keys)| {
                let clips: Vec<(&str, f32)> =
                    keys.clips.iter().map(|(name, time)| (name.as_str(), *time)).collect();
                let (parameters, wind) =
                    (shot.scenario.parameters_at(keys.time), shot.scenario.wind_at(keys.time));
                let step = Step::new(&keys.pose, keys.root)
                    .playing(&clips)
                    .with_parameters(&parameters)
                    .in_wind(wind);
                character.step(view, if keys.jumps { step.teleported() } else { step })
            })
        })?;
        shown
            .iter_mut()
            .zip(scene.characters())
            .for_each(|(shown, character)| shown.follow(world, character));
        mirror.give_blows(world, scene);
        world.step();
        Ok(())
    }
}

/// The six faces of a box, each a grid.
fn triangles_of(block: &Static, size: f32) -> Option<ColliderBuilder> {
    let half = Vec3::from(block.half);
    let cells =
        (half * 2.0 / (TRIANGLE_SIDE * size)).ceil().clamp(Vec3::ONE, Vec3::splat(MAX_TRIANGLES_ACROSS));
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (u, v) =
            if side > 0.0 { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
        let (across, first) = (cells[u] as u32 + 1, vertices.len() as u32);
        for (row, column) in
            (0..=cells[v] as u32).flat_map(|row| (0..across).map(move |column| (row, column)))
        {
            let mut point = Vec3::splat(side);
            (point[u], point[v]) = (column as f32 / cells[u] * 2.0 - 1.0, row as f32 / cells[v] * 2.0 - 1.0);
            vertices.push(point * half);
            if row > 0 && column > 0 {
                let corner = first + row * across + column;
                indices.extend([
                    [corner - across - 1, corner - across, corner],
                    [corner - across - 1, corner, corner - 1],
                ]);
            }
        }
    }
    ColliderBuilder::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()
}
