//! The calls of a character that stands by itself.

use super::Character;
use crate::behaviours::balance::Balancer;
use crate::{Error, Intent, Limb, Stance};

impl<Host> Character<Host> {
    /// Makes the character stand by itself, with no `pin`, `snap`, `assist` or `support`. The pose passed to each
    /// step then moves only bones that have no body, so the rest pose will do. Called before the first step, it
    /// starts the character at ease on its root. [`get_up`](Self::get_up) hands it back to a clip.
    ///
    /// # Errors
    /// If the bodies' roles are not those of a biped.
    pub fn start_balancing(&mut self) -> Result<(), Error> {
        let state = &mut self.state;
        if state.balancer.is_none() {
            state.balancer = Some(Box::new(Balancer::new(&state.binding)?));
            state.mixer.overrides = vec![None; state.bodies.len()];
        }
        state.mixer.limp.iter_mut().for_each(|fade| fade.start(0.0, 0.0));
        state.mixer.takeover.start(1.0, 0.0);
        self.release();
        Ok(())
    }

    /// What it is trying to do, to read or to change. `None` unless it is balancing.
    pub fn intent(&mut self) -> Option<&mut Intent> {
        Some(&mut self.state.balancer.as_mut()?.intent)
    }

    /// `None` unless it is balancing.
    pub fn stance(&self) -> Option<Stance> {
        Some(self.state.balancer.as_ref()?.stance)
    }

    /// Throws a hand or a foot at a point in the world, and draws it back. It does nothing unless the character
    /// is balancing.
    pub fn strike(&mut self, limb: Limb, point: impl Into<mint::Vector3<f32>>) {
        if let Some(balancer) = &mut self.state.balancer {
            balancer.efforts[limb as usize].strike = Some((point.into().into(), 0.0));
        }
    }

    /// Weakens a balancing character: 1 takes all of its control. Most of it wears off, and the tuning's `lasting`
    /// share stays. An amount that is not above 0 does nothing.
    pub fn damage(&mut self, amount: f32) {
        if let Some(balancer) = self.state.balancer.as_mut().filter(|_| amount > 0.0) {
            balancer.damage.add(amount, balancer.settings.lasting);
        }
    }

    /// The share of its controllers' strength that damage has left it, from 0 to 1.
    pub fn control(&self) -> f32 {
        self.state.balancer.as_ref().map_or(1.0, |balancer| balancer.damage.control())
    }
}
