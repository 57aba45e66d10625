//! From a clip to a ragdoll, and back.

use super::Character;
use crate::constants::{GET_UP_GRIP_SECONDS, GET_UP_LEAST_SECONDS};
use crate::math::{Rigid, atan2, turn_between, turn_of};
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

    /// Whether it is limp or going limp: by [`go_limp`](Self::go_limp), a collapse, or giving up against a wall.
    pub fn is_limp(&self) -> bool {
        self.state.mixer.is_limp()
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

        let flat = |frames: &[Rigid], index: usize| {
            frames[index].point(binding.bodies[index].center).reject_from_normalized(up)
        };
        let mass: f32 = binding.bodies.iter().map(|body| body.mass).sum();
        let share = |index: usize| binding.bodies[index].mass / mass;
        let middle = |frames: &[Rigid]| {
            (0..frames.len()).map(|index| flat(frames, index) * share(index)).sum::<Vec3>()
        };
        let lying: Vec<Rigid> = (0..keyed.len()).map(|body| self.state.drawn_body(body)).collect();
        let (keyed_middle, lying_middle) = (middle(&keyed), middle(&lying));
        // The turn that fits the one set of points to the other by least squares.
        let (mut sine, mut cosine, mut ground) = (0.0_f32, 0.0_f32, f32::MAX);
        for (index, body) in binding.bodies.iter().enumerate() {
            let (from, to) = (flat(&keyed, index) - keyed_middle, flat(&lying, index) - lying_middle);
            sine += from.cross(to).dot(up) * share(index);
            cosine += from.dot(to) * share(index);
            ground = ground.min(body.deepest_point(&lying[index], up).dot(up));
        }
        let turn = turn_of(up * atan2(sine, cosine));
        Ok(Rigid::new(lying_middle - turn * keyed_middle + up * ground, turn * upright).to_transform())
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
