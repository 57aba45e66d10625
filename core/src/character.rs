//! A character, as far as it is the same in every host.

mod balancing;
mod behaving;
mod compact;
pub(crate) mod equipment;
mod gripping;
mod handover;
mod react;
pub(crate) mod reading;
pub(crate) mod sever;

use crate::constants::DETAIL_FADE_SECONDS;
use crate::math::from_mint;
use crate::step::{State, Status};
use crate::{Detail, Drawn, Error, Event, Transform};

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
        let velocity = from_mint(velocity);
        if velocity.is_finite() {
            self.state.kicks.iter_mut().for_each(|kick| kick.linear += velocity);
        }
    }

    /// Sets the level of detail. The simulation fades out of the drawn pose and back in over a fifth of a
    /// second, so a change does not show; before the first step it is immediate.
    pub fn set_detail(&mut self, detail: Detail) {
        let state = &mut self.state;
        if std::mem::replace(&mut state.detail, detail) != detail {
            state.follow_detail(if state.restart { 0.0 } else { DETAIL_FADE_SECONDS });
        }
    }

    /// The level that [`set_detail`](Self::set_detail) set.
    pub fn detail(&self) -> Detail {
        self.state.detail
    }

    /// Whether it lies limp and still. Its drawn pose then stays as it is in the world, so a game that leaves
    /// its root alone need not [`draw`](Self::draw) it again.
    pub fn is_asleep(&self) -> bool {
        self.state.status == Status::Asleep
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
        let State { binding, last_keys, .. } = &self.state;
        self.state.validate_length(pose)?;
        let is_valid = root.is_finite() && Transform::are_finite(pose);
        let (pose, root) = if is_valid { (pose, root) } else { (&last_keys.0[..], last_keys.1) };
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        if self.state.status == Status::OnKeys {
            drawn.fill_with_keys(binding, pose, &root);
        } else {
            self.state.draw(share, pose, &root, drawn);
        }
        Ok(())
    }
}
