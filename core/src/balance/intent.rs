//! What a game asks of a character that stands by itself.

use super::Balancer;
use crate::{Character, Error};

/// What a self-balancing character is trying to do. Points are in the world, in metres; one that is not a
/// number counts as absent. The default stands still.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Intent {
    /// Where to walk to. Its height is ignored.
    pub goal: Option<[f32; 3]>,
    /// What to keep the body turned to. Without it the character faces the way that it walks.
    pub facing: Option<[f32; 3]>,
    /// What to turn the head to.
    pub gaze: Option<[f32; 3]>,
    /// Where to hold each wrist or ankle, indexed by [`Limb`].
    pub reaches: [Option<[f32; 3]>; 4],
    /// For the left hand and the right: a weapon to guide. It overrules that hand's reach.
    pub weapons: [Option<Wield>; 2],
    /// The middle and the radius of the ring. A foot that lands outside it raises
    /// [`Event::LeftRing`](crate::Event::LeftRing).
    pub ring: Option<([f32; 3], f32)>,
    /// Whether to stay down after a fall.
    pub stays_down: bool,
}

/// A held weapon, and where its tip should be at the end of the coming step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wield {
    /// In the frame of the hand's bone, without its scale.
    pub tip: [f32; 3],
    /// In the world.
    pub target: [f32; 3],
}

/// What reaches and strikes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limb {
    /// The left arm.
    LeftHand,
    /// The right arm.
    RightHand,
    /// The left leg.
    LeftFoot,
    /// The right leg.
    RightFoot,
}

/// Whether a self-balancing character is on its feet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// Standing, stepping, or in the air.
    Standing,
    /// Down, with every controller off.
    Fallen,
    /// Getting up.
    Rising,
}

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
            state.mixer.tones = vec![None; state.bodies.len()];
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
