//! Buoyancy and current, as impulses before each step: what a game would do.

use super::{System, Tick};
use crate::Error;
use crate::take::Take;
use crate::take::stage::PlacedStage;
use crate::take::world::SceneWorld;
use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, RigidBodyHandle};
use tonus_core::authoring::{BoundBody, Channel, Rigid, inside};
use tonus_core::{Character, private_world};

/// kg/m³.
const WATER_DENSITY: f32 = 1000.0;
/// Water's density over a character's. A real body's 1.03 would leave next to nothing of it in sight.
const CHARACTER_BUOYANCY: f32 = 1.45;
/// The most for a prop. A lighter one would leap out of the water within a step.
const MOST_BUOYANCY: f32 = 5.0;
/// Per second: how fast a sunken thing takes up the water's velocity, and how much faster for each m/s between them.
const DRAG: f32 = 2.5;
const DRAG_PER_SPEED: f32 = 1.5;

#[derive(Clone)]
pub(super) struct Water;

impl System<SceneWorld> for Water {
    fn prepare(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        if let Some(stage) = &tick.take.shot.stage {
            stage.float_props(&mut tick.world.physics, &tick.world.props);
            tick.world
                .scene
                .characters_mut()
                .iter_mut()
                .for_each(|character| stage.float_character(character));
        }
        Ok(())
    }
}

impl System<private_world::Character> for Water {
    fn prepare(&mut self, tick: &mut Tick<private_world::Character>) -> Result<(), Error> {
        tick.take.shot.stage.iter().for_each(|stage| stage.float_character(tick.world));
        Ok(())
    }
}

/// What water does to one thing in one step.
struct Immersion {
    /// The share of its height that is under the surface.
    sunk: f32,
    /// The share of its motion through the water that it loses.
    slowed: f32,
    /// The change of velocity that this makes.
    drag: Vec3,
}

impl PlacedStage {
    fn immersion(&self, at: Vec3, [low, high]: [f32; 2], velocity: Vec3, seconds: f32) -> Option<Immersion> {
        let water = self.water(at).filter(|water| water.surface > low)?;
        let (sunk, passing) = (((water.surface - low) / (high - low)).min(1.0), water.current - velocity);
        // Implicit, so that it never overshoots.
        let rate = sunk * (DRAG + DRAG_PER_SPEED * passing.length()) * seconds;
        let slowed = rate / (1.0 + rate);
        Some(Immersion { sunk, slowed, drag: passing * slowed })
    }

    fn float_character<Host>(&self, character: &mut Character<Host>) {
        let (inside, mut impulses) = (inside(character), Vec::new());
        let (seconds, gravity) = (inside.binding.tuning.step_seconds(), inside.binding.tuning.gravity());
        for (index, body) in inside.binding.bodies.iter().enumerate() {
            let (now, earlier) = (inside.bodies[index].simulated, inside.earlier[index].simulated);
            // Each half is pushed by itself, which lays a limb along the surface and damps its spin.
            let (half, heights) = (half_length(body), heights_of(body, &now));
            for point in [body.center - half, body.center + half] {
                let (at, velocity) = (now.point(point), (now.point(point) - earlier.point(point)) / seconds);
                let raised = (at.y - now.point(body.center).y) / 2.0;
                let Some(wet) = self.immersion(at, heights.map(|y| y + raised), velocity, seconds) else {
                    continue;
                };
                // Water first takes over the weight that Support carries.
                let lift = (wet.sunk * CHARACTER_BUOYANCY - inside.values[index][Channel::Support]).max(0.0);
                let change = wet.drag - Vec3::from(gravity) * lift * seconds;
                impulses.push((body.bone, at, change * body.mass / 2.0));
            }
        }
        for (bone, at, impulse) in impulses {
            character.apply_impulse(bone, at.to_array(), impulse.to_array());
        }
    }

    fn float_props(&self, world: &mut PhysicsWorld, props: &[RigidBodyHandle]) {
        let (seconds, gravity) = (world.integration_parameters.dt, world.gravity);
        for &prop in props {
            let body = &mut world.bodies[prop];
            let Some(&collider) = body.colliders().first().filter(|_| body.is_enabled()) else { continue };
            let (collider, at) = (&world.colliders[collider], body.center_of_mass());
            let bounds = collider.compute_aabb();
            let Some(wet) = self.immersion(at, [bounds.mins.y, bounds.maxs.y], body.linvel(), seconds) else {
                continue;
            };
            let buoyancy = (WATER_DENSITY * collider.volume() / collider.mass()).min(MOST_BUOYANCY);
            body.set_linvel(body.linvel() + wet.drag - gravity * wet.sunk * buoyancy * seconds, true);
            body.set_angvel(body.angvel() * (1.0 - wet.slowed), true);
        }
    }
}

/// From a body's middle to the middle of one half of it, along its longest way.
fn half_length(body: &BoundBody) -> Vec3 {
    let arms = body.corners.iter().map(|(corner, _)| *corner - body.center);
    let extent = arms.clone().fold(Vec3::ZERO, |extent, arm| extent.max(arm.abs()));
    let is_capsule = body.corners.len() == 2;
    let longest = Vec3::AXES[extent.max_position()] * extent.max_element();
    arms.take(1).find(|_| is_capsule).unwrap_or(longest) / 2.0
}

/// Of its lowest and its highest point.
fn heights_of(body: &BoundBody, frame: &Rigid) -> [f32; 2] {
    [Vec3::Y, Vec3::NEG_Y].map(|up| body.deepest_point(frame, up).y)
}

impl Take {
    /// When the character first touches water, if it does.
    pub(crate) fn first_wet(&self) -> Option<f64> {
        let stage = self.shot.stage.as_ref()?;
        let is_wet = |&step: &usize| {
            self.binding.bodies.iter().zip(self.states_after(step)).any(|(body, state)| {
                let lowest = body.deepest_point(&state.simulated, Vec3::Y);
                stage.water(lowest).is_some_and(|water| water.surface > lowest.y)
            })
        };
        Some((0..=self.steps()).find(is_wet)? as f64 / self.shot.step_hz())
    }
}
