//! A character, as far as it is the same in every host.

pub(crate) mod event;
pub(crate) mod state;
pub(crate) mod step;

use crate::pose::draw::Steps;
use crate::{Drawn, Error, Event, Transform};
use state::State;

/// A physical character. `Host` is where its bodies live: see [`rapier_0_36`](crate::rapier_0_36).
///
/// Each physics step, call the host's `before_step`, step the world, and call `after_step`. Each frame, call
/// [`draw`](Self::draw).
#[derive(Debug, Clone)]
pub struct Character<Host> {
    pub(crate) state: State,
    pub(crate) host: Host,
}

impl<Host> Character<Host> {
    /// Fades a profile in over `seconds`, and the others of its priority out.
    ///
    /// # Errors
    /// If the tuning has no such profile.
    pub fn set_profile(&mut self, name: &str, seconds: f32) -> Result<(), Error> {
        self.state.mixer.switch_to(name, seconds)
    }

    /// Fades one profile to `weight`, from 0 to 1, and leaves the others as they are.
    ///
    /// # Errors
    /// If the tuning has no such profile.
    pub fn set_profile_weight(&mut self, name: &str, weight: f32, seconds: f32) -> Result<(), Error> {
        self.state.mixer.set_weight(name, weight, seconds)
    }

    /// Turns off every outside force (`pin`, `snap`, `assist`, `support`) and leaves the muscles: the character
    /// falls, still acting its clip. Its bodies keep their velocities.
    pub fn release(&mut self) {
        self.state.mixer.set_released(true, 0.0);
    }

    /// Hands over to a free ragdoll, keeping its velocities. The muscles fade out over `seconds`, while
    /// influence rises to 1.
    pub fn go_limp(&mut self, seconds: f32) {
        self.state.go_limp(seconds);
    }

    /// Whether it has gone limp, by [`go_limp`](Self::go_limp) or by giving up against a wall.
    pub fn is_limp(&self) -> bool {
        self.state.mixer.limp.goal > 0.0
    }

    /// Adds a velocity, in m/s, to every body at the start of the next step.
    pub fn add_velocity(&mut self, velocity: impl Into<mint::Vector3<f32>>) {
        let velocity = glam::Vec3::from_array(velocity.into().into());
        if velocity.is_finite() {
            self.state.kicks.iter_mut().for_each(|kick| kick.linear += velocity);
        }
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// The pose to show. `share` is how far the frame lies between the last two steps, from 0 to 1, and `pose`
    /// and `root` are the keyframes of that same instant. It changes no state.
    ///
    /// # Errors
    /// If `pose` does not have one transform per bone.
    pub fn draw(
        &self,
        share: f32,
        pose: &[Transform],
        root: Transform,
        drawn: &mut Drawn,
    ) -> Result<(), Error> {
        let State { binding, earlier, bodies, held_pose, .. } = &self.state;
        self.state.check_length(pose)?;
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        drawn.fill(binding, Steps { earlier, later: bodies, share, held_pose }, pose, &root);
        Ok(())
    }
}
