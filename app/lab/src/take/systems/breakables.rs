//! What breaks in a take: setting it up, and reading the record of it.

use super::{System, Tick};
use crate::Error;
use crate::model::block::to_pose;
use crate::model::error::invalid;
use crate::take::world::{SceneWorld, World};
use crate::take::{Shot, Take};
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::*;
use tonus_core::authoring::Rigid;
use tonus_shatter::{Break, Breakable, Placed, Wreck, Wreckage};

/// Over all of a scenario's things: each chunk is cut into as many as a hundred pieces before every take.
const MAX_CHUNKS_IN_ALL: usize = 1024;

/// A static or a prop that can break.
#[derive(Debug, Clone, Copy)]
pub struct BreakableObject<'a> {
    pub name: &'a str,
    pub settings: Breakable,
    /// Kilograms, if it is a prop.
    pub mass: Option<f32>,
    /// Its place among the props if it has a mass, and among the statics if not.
    index: usize,
    /// Its whole size along its own axes.
    extent: Vec3,
}

impl Shot {
    /// Statics, then props. A take's wreck numbers its things in this order.
    pub fn breakables(&self) -> impl Iterator<Item = BreakableObject<'_>> {
        let statics = self.objects.statics.iter().enumerate().filter_map(|(index, it)| {
            Some(BreakableObject {
                name: &it.name,
                settings: it.breakable?,
                mass: None,
                index,
                extent: it.extent(),
            })
        });
        let props = self.objects.props.iter().enumerate().filter_map(|(index, it)| {
            Some(BreakableObject {
                name: &it.name,
                settings: it.breakable?,
                mass: Some(it.mass),
                index,
                extent: it.extent(),
            })
        });
        statics.chain(props)
    }
}

/// `None` if nothing can break.
#[derive(Clone)]
pub(super) struct Breakables(Option<Wreckage>);

impl Breakables {
    /// Adds the breakable statics to the world, and cuts them and the breakable props.
    pub fn start(world: &mut SceneWorld, take: &mut Take) -> Result<Self, Error> {
        let (shot, size, mut wreckage) = (&take.shot, take.binding.size, None::<Wreckage>);
        let chunks: usize = shot.breakables().map(|it| it.settings.chunk_count(it.extent, size)).sum();
        if chunks > MAX_CHUNKS_IN_ALL {
            let reason = format!(
                "they have {chunks} chunks, and may have at most {MAX_CHUNKS_IN_ALL}. \
                 Make fewer things breakable, or raise their chunk_size"
            );
            return Err(invalid(shot.scenario.place("breakables"), reason).into());
        }
        for BreakableObject { name, settings, mass, index, extent } in shot.breakables() {
            let collider = if mass.is_some() {
                world.physics.bodies[world.props[index]].colliders()[0]
            } else {
                let whole = ColliderBuilder::new(SharedShape::new(Cuboid::new(extent / 2.0))).friction(1.0);
                world
                    .physics
                    .insert_collider(whole.position(to_pose(&shot.objects.statics[index].frame())), None)
            };
            wreckage
                .get_or_insert_default()
                .add(&mut world.physics, collider, (&settings, size), &mut take.wreck)
                .map_err(|why| {
                    invalid(shot.scenario.place(&format!("{name}, breakable")), why.to_string())
                })?;
        }
        Ok(Self(wreckage))
    }
}

/// Nothing breaks in the pre-roll.
impl System<SceneWorld> for Breakables {
    /// Breaks what is struck too hard, which slows the character.
    fn before_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        if let Some(wreckage) = self.0.as_mut().filter(|_| tick.number > 0) {
            let SceneWorld { physics, shown, .. } = tick.world;
            let mass = |collider| Some(tick.take.binding.bodies[shown.first()?.body_of(collider)?].mass);
            let slowing = wreckage.before_step(physics, mass, &mut tick.take.wreck);
            tick.world.character_mut().add_velocity(slowing.to_array());
        }
        Ok(())
    }

    fn after_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        if let Some(wreckage) = self.0.as_mut().filter(|_| tick.number > 0) {
            wreckage.after_step(&tick.world.physics, &mut tick.take.wreck);
            tick.world.debris = wreckage.moving_debris().collect();
        }
        Ok(())
    }
}

impl Take {
    /// The record of the shot's [`breakables`](Shot::breakables). A companion's is its carrier's, in whose world they are.
    pub fn wreck(&self) -> &Wreck {
        &self.carrier().unwrap_or(self).wreck
    }

    /// Every piece of every breakable at `time`. An unbroken one is a single piece.
    pub fn pieces(&self, time: f64) -> impl Iterator<Item = Placed> {
        let (step, share) = self.step_at(time);
        self.wreck().at(step as u32, share)
    }

    /// Each thing's first break, with its time.
    pub fn breaks(&self) -> impl Iterator<Item = (f64, BreakableObject<'_>, &Break)> {
        self.wreck().breaks.iter().filter_map(|it| {
            Some((f64::from(it.step) / self.shot.step_hz(), self.shot.breakables().nth(it.thing)?, it))
        })
    }

    /// Whether a static breaks at any time.
    pub(crate) fn breaks_static(&self, index: usize) -> bool {
        self.breaks().any(|(_, thing, _)| thing.mass.is_none() && thing.index == index)
    }

    /// The deepest that a collider, on a body at `frame`, is inside what stands of the breakable statics.
    pub(crate) fn depth_in_breakables(&self, time: f64, frame: &Rigid, collider: &Collider) -> f32 {
        let pose = to_pose(frame) * *collider.position();
        let bounds = collider.shape().compute_bounding_sphere(&pose);
        let standing = self.wreck().standing(self.step_at(time).0 as u32);
        let depths = standing.filter_map(|placed| {
            let piece = self.wreck().piece(&placed);
            let is_near = placed.pose.translation.distance(bounds.center()) < piece.radius + bounds.radius();
            let shape = is_near.then(|| piece.shape())??;
            Some(-query::contact(&placed.pose, &*shape.0, &pose, collider.shape(), 0.0).ok()??.dist)
        });
        depths.fold(0.0, f32::max)
    }
}
