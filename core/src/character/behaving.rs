//! The calls of a character that has behaviours.

use super::Character;
use crate::constants::GET_UP_GRIP_SECONDS;
use crate::math::{from_mint, turn_of};
use crate::step::Scratch;
use crate::tuning::hits::MOST_STRENGTH;
use crate::{Behaviour, Displacement, Error};

impl<Host> Character<Host> {
    /// Hits the body that moves `bone`, and lets the tuning's table choose the reaction. `point` and `direction` are in
    /// the world. `strength` is the speed in m/s that the centre of mass gains, over a tenth of a second.
    ///
    /// ```
    /// # fn shove(character: &mut tonus_core::private_world::Character) -> Result<(), tonus_core::Error> {
    /// let chest = character.skeleton().find("chest").unwrap_or(0);
    /// character.hit(chest, [0.0, 1.3, 0.1], [0.0, 0.0, -1.0], 1.5)
    /// # }
    /// ```
    ///
    /// # Errors
    /// If the skeleton has no such bone, or a number is not finite.
    pub fn hit(
        &mut self,
        bone: usize,
        point: impl Into<mint::Vector3<f32>>,
        direction: impl Into<mint::Vector3<f32>>,
        strength: f32,
    ) -> Result<(), Error> {
        let (state, point, direction) = (&mut self.state, from_mint(point), from_mint(direction));
        let is_finite = point.is_finite() && direction.is_finite() && strength.is_finite();
        let reason = "it needs a bone of the skeleton and finite numbers";
        Error::unless(is_finite && bone < state.binding.skeleton.bone_count(), "a hit", reason)?;
        let (body, velocity) = (
            state.binding.body_of(bone).unwrap_or(0),
            direction.normalize_or_zero() * strength.clamp(0.0, MOST_STRENGTH),
        );
        Scratch::lend(|scratch| state.leave_keys(scratch));
        if state.mixer.severed[body] {
            state.kicks[body].linear += velocity;
        } else if velocity != glam::Vec3::ZERO {
            let center = state.bodies[body].simulated.point(state.binding.bodies[body].center);
            let point = center + (point - center).clamp_length_max(2.0 * state.binding.bodies[body].reach);
            state.hit(body, Some(point), velocity);
        }
        Ok(())
    }

    /// How far behaviours have carried the character from its root since the last call, if at all. Call it after each
    /// step, and move the root by it. A character whose game never does so walks back to its root.
    ///
    /// ```
    /// # use tonus_core::{Error, Step, Transform, private_world::Character};
    /// # fn tick(character: &mut Character, pose: &[Transform], mut root: Transform) -> Result<(), Error> {
    /// character.step(Step::new(pose, root))?;
    /// if let Some(displacement) = character.take_displacement() {
    ///     root = displacement.apply(root);
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn take_displacement(&mut self) -> Option<Displacement> {
        let state = &mut self.state;
        let (shift, turn) = state.director.as_mut()?.take_displacement();
        if shift == glam::Vec3::ZERO && turn == 0.0 {
            return None;
        }
        let (shift, turn) = (state.upright_from_world().conjugate() * shift, turn_of(state.up * turn));
        state.move_root(shift.reject_from_normalized(state.up), turn);
        Some(Displacement { shift: shift.into(), turn: turn.to_array() })
    }

    /// What has the whole body, if anything has. A game holds its own steering meanwhile, or not, as it likes.
    pub fn behaviour(&self) -> Option<Behaviour> {
        self.state.director.as_ref()?.owners()[1]
    }

    /// Tells a character that is down, limp or dying to get up, once it lies still. It chooses among the tuning's ways,
    /// and raises [`Event::GotUp`](crate::Event::GotUp). A creature with no clip for it stays down, and so does any
    /// character under a profile that pins nothing.
    pub fn stand_up(&mut self) {
        let state = &mut self.state;
        if let Some(balancer) = &mut state.balancer {
            balancer.intent.stays_down = false;
        }
        let is_let_go = state.is_abandoned() && state.balancer.is_none();
        state.director().tell_up(is_let_go);
        state.mixer.limp.iter_mut().for_each(|fade| fade.start(0.0, GET_UP_GRIP_SECONDS));
        if is_let_go {
            state.mixer.directed.set_loose(1.0);
            [&mut state.mixer.released, &mut state.mixer.takeover]
                .into_iter()
                .for_each(|fade| fade.start(0.0, 0.0));
        }
        state.mixer.stale = true;
    }

    /// Characters with different seeds stagger, fall and die differently. A scene gives each of its own another.
    pub fn set_seed(&mut self, seed: u32) {
        self.state.seed = seed;
        self.state.director.iter_mut().for_each(|director| director.reseed(seed));
    }
}
