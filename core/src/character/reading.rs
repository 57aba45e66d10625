//! What a game may read of the simulation, whatever is drawn.

use super::Character;
use crate::binding::geometry::Geometry;
use crate::math::{Rigid, Velocity};
use crate::step::Status;
use crate::{Skeleton, Solid, Transform, Tuning};
use glam::Vec3;

/// Where a simulated body is after the last step, and how it moved in that step. All is in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BodyMotion {
    /// The index of the body's bone in the skeleton.
    pub bone: usize,
    /// That bone's frame without scale, before `influence` blends it with the keyframes.
    pub frame: Transform,
    /// Of that frame's origin, in m/s.
    pub velocity: [f32; 3],
    /// The axis of its turn, times rad/s.
    pub angular_velocity: [f32; 3],
}

impl<Host> Character<Host> {
    /// The body that moves `bone`, if any does: for a dropped weapon's velocity, or to tell that a corpse is still.
    /// While only the keys are drawn, it is on them and has the root's velocity.
    pub fn body(&self, bone: usize) -> Option<BodyMotion> {
        let state = &self.state;
        let index = state.binding.body_of(bone)?;
        let (body, frame) = (&state.binding.bodies[index], state.simulated_body(index));
        let moved = if state.status == Status::OnKeys {
            Velocity { linear: state.mixer.senses.velocity, angular: Vec3::ZERO }
        } else {
            Velocity::between(&state.earlier[index].simulated, &frame, Vec3::ZERO, state.seconds)
        };
        let rotation = frame.rotation * body.bone_from_body.conjugate();
        Some(BodyMotion {
            bone: body.bone,
            frame: Rigid::new(frame.position, rotation).to_transform(),
            velocity: moved.linear.into(),
            angular_velocity: moved.angular.into(),
        })
    }

    /// The shapes of its bodies and of what they hold, each with its bone. They are in that bone's frame without scale,
    /// as [`Drawn::world`](crate::Drawn::world) gives it.
    pub fn solids(&self) -> impl Iterator<Item = (usize, Solid)> {
        self.state.binding.bodies.iter().flat_map(|body| {
            let bone_from_body = Rigid::new(Vec3::ZERO, body.bone_from_body);
            let shapes = body.geometry.iter().filter_map(Geometry::tuned_shape);
            shapes.map(move |shape| (body.bone, Solid(shape.moved(&bone_from_body))))
        })
    }

    /// The tuning in force.
    pub fn tuning(&self) -> &Tuning {
        &self.state.binding.whole().tuning
    }

    /// The skeleton that it was made with.
    pub fn skeleton(&self) -> &Skeleton {
        &self.state.binding.skeleton
    }
}
