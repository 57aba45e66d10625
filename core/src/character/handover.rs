//! From a clip to a ragdoll, and back.

use super::Character;
use crate::behaviours::rising::choosing::fit;
use crate::constants::{GET_UP_GRIP_SECONDS, GET_UP_LEAST_SECONDS};
use crate::math::{Rigid, turn_between};
use crate::step::Scratch;
use crate::{Error, Transform};
use glam::{Affine3A, Vec3};

impl<Host> Character<Host> {
    /// Turns off every outside force (`pin`, `snap`, `assist`, `support`) at once and leaves the muscles: the
    /// character falls, still acting its clip. Its bodies keep their velocities.
    pub fn release(&mut self) {
        self.state.mixer.released.start(1.0, 0.0);
        self.state.mixer.stale = true;
    }

    /// Hands over to a free ragdoll, keeping its velocities. Over `seconds` the drives fade out and influence
    /// rises to 1; 0.2 shows no seam.
    pub fn go_limp(&mut self, seconds: f32) {
        self.state.mixer.go_limp(seconds, |_| seconds);
    }

    /// Whether it is limp or going limp: by [`go_limp`](Self::go_limp), a collapse with its death, or giving up against a wall.
    pub fn is_limp(&self) -> bool {
        self.state.mixer.is_limp() || self.state.director.as_ref().is_some_and(|it| it.is_dying())
    }

    /// Whether the root body's front is toward the sky, for choosing a clip to get up with.
    pub fn is_face_up(&self) -> bool {
        (self.state.drawn_body(0).rotation * Vec3::Z).dot(self.state.up) > 0.0
    }

    /// The root at which `pose`, the first of a clip to get up with, lies nearest to where the character does.
    ///
    /// # Errors
    /// If `pose` does not have one transform per bone.
    pub fn root_under(&self, pose: &[Transform]) -> Result<Transform, Error> {
        self.state.validate_length(pose)?;
        let (binding, up) = (&self.state.binding, self.state.up);
        let upright = turn_between(Vec3::Y, up);
        let keyed = binding.frames(&binding.skeleton.matrices(pose, Affine3A::from_quat(upright)));

        let lying = |body: usize| self.state.drawn_body(body);
        let lowest = binding
            .bodies
            .iter()
            .enumerate()
            .map(|(index, body)| body.deepest_point(&lying(index), up).dot(up));
        let Rigid { position, rotation } = fit(binding, up, &keyed, lying);
        Ok(Rigid::new(position + up * lowest.fold(f32::MAX, f32::min), rotation * upright).to_transform())
    }

    /// Takes the character back from a ragdoll. From the next step on, pass the new clip at
    /// [`root_under`](Self::root_under): over `seconds` the body is drawn from where it lies into that clip.
    ///
    /// ```
    /// # use tonus_core::{Error, Step, Transform, private_world::Character};
    /// # fn rise(character: &mut Character, from_back: &[Transform], from_front: &[Transform]) -> Result<(), Error> {
    /// let first_pose = if character.is_face_up() { from_back } else { from_front };
    /// let root = character.root_under(first_pose)?;
    /// character.get_up(0.5);
    /// character.step(Step::new(first_pose, root))
    /// # }
    /// ```
    pub fn get_up(&mut self, seconds: f32) {
        let seconds = seconds.max(GET_UP_LEAST_SECONDS);
        let state = &mut self.state;
        Scratch::lend(|scratch| state.leave_keys(scratch));
        let simulated: Vec<Rigid> = state.bodies.iter().map(|body| body.simulated).collect();
        state.binding.to_joints(&simulated, &mut state.lying_joints);
        state.getting_up = true;
        state.balancer = None;
        if let Some(director) = &mut state.director {
            director.stand_down();
            director.take_displacement();
            // From here the fades of a limp character take over.
            let loose = state.mixer.directed.loose.max(state.mixer.released.value());
            state.mixer.released.start(loose, 0.0);
            state.mixer.directed.fade(1.0);
        }
        let mixer = &mut state.mixer;
        mixer.overrides.clear();
        for fade in mixer.limp.iter_mut().chain([&mut mixer.released]) {
            fade.start(0.0, GET_UP_GRIP_SECONDS);
        }
        // Influence returns more slowly than the targets, so that it does not uncover keys that are still far off.
        for (fade, seconds) in [(&mut mixer.lying, seconds), (&mut mixer.takeover, 3.0 * seconds)] {
            fade.start(1.0, 0.0);
            fade.start(0.0, seconds);
        }
        mixer.stale = true;
    }
}
