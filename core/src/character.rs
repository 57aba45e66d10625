//! A character, as far as it is the same in every host.

mod balancing;
mod compact;
mod detail;
mod handover;
mod react;
pub(crate) mod reading;
pub(crate) mod sever;

use crate::draw::Steps;
use crate::step::{Pace, State};
use crate::{Drawn, Error, Event, Transform};

/// A physical character. `Host` is where its bodies live: see [`scene`](crate::scene),
/// [`private_world`](crate::private_world) and [`rapier_0_36`](crate::rapier_0_36).
///
/// Step it as its host says, and [`draw`](Self::draw) it each frame.
///
/// A clone is a snapshot for rollback: stepping it gives the same bits. In a private world it holds everything. In
/// a game's world it holds only handles, so [copy that world](crate::rapier_0_36::copy_world) with it.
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
        self.state.mixer.stale = true;
        self.state.mixer.profiles.switch_to(name, seconds)
    }

    /// Fades one profile to `weight`, from 0 to 1, and leaves the others as they are.
    ///
    /// # Errors
    /// If the tuning has no such profile.
    pub fn set_profile_weight(&mut self, name: &str, weight: f32, seconds: f32) -> Result<(), Error> {
        self.state.mixer.stale = true;
        self.state.mixer.profiles.set_weight(name, weight, seconds)
    }

    /// Tells the tuning's rules that a game event happened. One that no rule waits for is ignored.
    pub fn signal(&mut self, event: &str) {
        self.state.mixer.profiles.signal(event);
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
    /// and `root` are the keyframes of that same instant. It changes no state. Keyframes with a NaN in them
    /// are replaced by the last step's.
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
        let State { binding, earlier, bodies, held_pose, sound_keys, .. } = &self.state;
        self.state.check_length(pose)?;
        let is_sound = root.is_finite() && Transform::are_finite(pose);
        let (pose, root) = if is_sound { (pose, root) } else { (&sound_keys.0[..], sound_keys.1) };
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        if self.state.pace == Pace::OnKeys {
            drawn.fill_with_keys(binding, pose, &root);
        } else {
            drawn.fill(binding, Steps { earlier, later: bodies, share, held_pose }, pose, &root);
        }
        Ok(())
    }
}
