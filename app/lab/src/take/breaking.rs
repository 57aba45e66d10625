//! What breaks in a take: setting it up, and reading the record of it.

use super::Take;
use super::stage::Stage;
use crate::model::block::to_pose;
use crate::model::scenario::{Fragile, Item};
use rapier3d::parry::query;
use rapier3d::prelude::*;
use tonus_core::Error;
use tonus_core::authoring::Rigid;
use tonus_shatter::{Break, Placed, Wreck, Wreckage};

/// Adds the breakable statics to a stage, and cuts them and the breakable props. `None` if there are none.
pub(super) fn start(stage: &mut Stage, take: &mut Take) -> Result<Option<Wreckage>, Error> {
    let (scenario, mut wreckage) = (&take.shot.scenario, None::<Wreckage>);
    scenario.check_chunks(take.binding.size)?;
    for Fragile { item, name, settings, extent, .. } in scenario.breakables() {
        let collider = match item {
            Item::Prop(prop) => stage.world.bodies[stage.props[prop]].colliders()[0],
            Item::Static(block) => {
                let whole = ColliderBuilder::new(SharedShape::new(Cuboid::new(extent / 2.0))).friction(1.0);
                stage.world.insert_collider(whole.position(to_pose(&scenario.statics[block].frame())), None)
            }
            _ => continue,
        };
        wreckage
            .get_or_insert_default()
            .add(&mut stage.world, collider, (&settings, take.binding.size), &mut take.wreck)
            .map_err(|why| scenario.refusal_to_break(name, why))?;
    }
    Ok(wreckage)
}

impl Take {
    /// The record of the scenario's [`breakables`](crate::model::scenario::Scenario::breakables). A companion's is its
    /// carrier's, in whose world they are.
    pub fn wreck(&self) -> &Wreck {
        let carrier = self.others.first().filter(|_| self.shot.seat.is_some());
        carrier.map_or(&self.wreck, |carrier| &carrier.take.wreck)
    }

    /// Every piece of every breakable at `time`. An unbroken one is a single piece.
    pub fn pieces(&self, time: f64) -> impl Iterator<Item = Placed> {
        let (step, share) = self.step_at(time);
        self.wreck().at(step as u32, share)
    }

    /// Each thing's first break, with its time.
    pub fn breaks(&self) -> impl Iterator<Item = (f64, Fragile<'_>, &Break)> {
        self.wreck().breaks.iter().filter_map(|it| {
            Some((
                f64::from(it.step) / self.shot.step_hz(),
                self.shot.scenario.breakables().nth(it.thing)?,
                it,
            ))
        })
    }

    /// Whether a static breaks at any time.
    pub(crate) fn breaks_static(&self, index: usize) -> bool {
        self.breaks().any(|(_, thing, _)| thing.item == Item::Static(index))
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
