//! Hitting and pushing a character.

use super::Character;
use crate::Error;
use crate::behaviours::director::Demand;
use crate::constants::{MAX_REACTION_SCALE, REACTION_MASS_RATIO};
use crate::math::from_mint;
use crate::step::{Scratch, State};
use crate::tuning::hits::MOST_STRENGTH;
use crate::values::reactions::reach;
use glam::Vec3;

impl<Host> Character<Host> {
    /// Gives the body that moves `bone` an impulse, in N·s, at `point` in the world, at the start of the next
    /// step. Unlike a reaction it weakens nothing. A number that is not finite makes it do nothing.
    pub fn apply_impulse(
        &mut self,
        bone: usize,
        point: impl Into<mint::Vector3<f32>>,
        impulse: impl Into<mint::Vector3<f32>>,
    ) {
        let (point, impulse) = (from_mint(point), from_mint(impulse));
        let is_finite = point.is_finite() && impulse.is_finite();
        if is_finite && let Some(body) = self.state.binding.body_of(bone) {
            self.state.strike(body, point, impulse);
        }
    }

    /// Fires one of the tuning's reactions on the body that moves `bone`. `point` is where it was hit and
    /// `direction` which way, both in the world; `scale` multiplies the impulse, and is 1 as tuned.
    ///
    /// ```
    /// # fn shoot(character: &mut tonus_core::private_world::Character) -> Result<(), tonus_core::Error> {
    /// let head = character.skeleton().find("head").unwrap_or(0);
    /// character.react("flinch", head, [0.0, 1.7, 0.1], [0.0, 0.0, -1.0], 1.0)
    /// # }
    /// ```
    ///
    /// # Errors
    /// If the tuning has no such reaction, the skeleton no such bone, or a number is not finite.
    pub fn react(
        &mut self,
        name: &str,
        bone: usize,
        point: impl Into<mint::Vector3<f32>>,
        direction: impl Into<mint::Vector3<f32>>,
        scale: f32,
    ) -> Result<(), Error> {
        let state = &mut self.state;
        let (binding, tuning) = (&state.binding, &state.binding.tuning.0);
        let found = tuning.reactions.iter().enumerate().find(|(_, (found, _))| *found == name);
        let (index, (_, reaction)) =
            found.ok_or_else(|| Error::unknown("reaction", name, tuning.reactions.keys()))?;
        let (point, direction) = (from_mint(point), from_mint(direction));
        let is_finite = point.is_finite() && direction.is_finite() && scale.is_finite();
        let (place, reason) =
            (format_args!("reaction \"{name}\""), "it needs a bone of the skeleton and finite numbers");
        Error::unless(is_finite && bone < binding.skeleton.bone_count(), place, reason)?;
        let (struck, scale) = (binding.body_of(bone).unwrap_or(0), scale.clamp(0.0, MAX_REACTION_SCALE));
        let velocity = direction.normalize_or_zero() * (reaction.impulse * scale * binding.size);

        let target = &binding.bodies[struck];
        for (index, (body, kick)) in binding.bodies.iter().zip(&mut state.kicks).enumerate() {
            // A hit on a hand must not move the chest as fast as it moves the forearm.
            let lighter = (REACTION_MASS_RATIO * target.mass / body.mass).min(1.0);
            let is_joined = state.mixer.severed[index] == state.mixer.severed[struck];
            if index != struck && body.passenger == target.passenger && is_joined {
                kick.linear += velocity * (reach(binding, reaction, struck, index) * lighter);
            }
        }
        let impulse = velocity * target.mass;
        let velocity =
            direction.normalize_or_zero() * (reaction.shove * scale * binding.size.sqrt()).min(MOST_STRENGTH);
        state.drop_by_hit(velocity.length());
        state.strike(struck, point, impulse);
        let demand = Demand {
            outcome: Default::default(),
            body: struck,
            wound: None,
            velocity,
            direction,
            death: None,
            row: None,
        };
        state.start_reaction(index, scale, demand, false);
        Ok(())
    }
}

impl State {
    fn strike(&mut self, body: usize, point: Vec3, impulse: Vec3) {
        Scratch::lend(|scratch| self.leave_keys(scratch));
        let bound = &self.binding.bodies[body];
        let arm = (point - self.bodies[body].simulated.point(bound.center)).clamp_length_max(bound.reach);
        self.kicks[body].linear += impulse / bound.mass;
        self.kicks[body].angular += arm.cross(impulse) / self.inertias[body].own.max_element();
    }
}
