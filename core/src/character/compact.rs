//! A pose that is small enough to send to another machine several times a second.

use super::Character;
use crate::Error;
use crate::constants::FURTHEST_KEY;
use crate::envelope::Envelope;
use crate::math::{Rigid, turn_of, turn_vector};
use crate::step::{Easing, Scratch};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

const ENVELOPE: Envelope =
    Envelope { mark: b'C', version: 1, name: "a compact pose", writer: "compact_pose" };
/// m/s: the most that is sent along any axis.
const FASTEST: f32 = 256.0;

/// A vector in 16 bits an axis, as shares of its greatest size.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Packed([[u8; 2]; 3]);

impl Packed {
    fn new(vector: Vec3, most: f32) -> Self {
        Self((vector * (f32::from(i16::MAX) / most)).to_array().map(|it| (it.round() as i16).to_le_bytes()))
    }

    fn vector(self, most: f32) -> Vec3 {
        Vec3::from_array(self.0.map(|it| f32::from(i16::from_le_bytes(it)))) * (most / f32::from(i16::MAX))
    }
}

#[derive(Serialize, Deserialize)]
struct CompactPose {
    is_asleep: bool,
    /// Of the whole character's centre of mass.
    velocity: Packed,
    /// Of the root body and of each severed limb, with their indices.
    places: Vec<(usize, Vec3)>,
    /// Per body: its rotation in the world.
    turns: Vec<Packed>,
}

impl<Host> Character<Host> {
    /// Where its simulated bodies are, in 28 bytes and 6 more for each body, for [`ease_toward`](Self::ease_toward) on
    /// another machine.
    pub fn compact_pose(&self) -> Vec<u8> {
        let state = &self.state;
        let pieces = (0..state.bodies.len()).filter(|&body| body == 0 || state.bodies[body].cut);
        ENVELOPE.write(&CompactPose {
            is_asleep: self.is_asleep(),
            velocity: Packed::new(state.mean_velocity(), FASTEST),
            places: pieces.map(|body| (body, state.simulated_body(body).position)).collect(),
            turns: (0..state.bodies.len())
                .map(|body| Packed::new(turn_vector(state.simulated_body(body).rotation), PI))
                .collect(),
        })
    }

    /// Makes up the difference to another machine's [`compact_pose`](Self::compact_pose) over `seconds`, while it goes
    /// on moving. A later pose replaces what is left of an earlier one. It changes only where the bodies are: the game
    /// makes the same calls on both machines, such as [`go_limp`](Self::go_limp).
    ///
    /// # Errors
    /// If the bytes are damaged, or are from a character with another number of bodies. Nothing has then changed.
    pub fn ease_toward(&mut self, bytes: &[u8], seconds: f32) -> Result<(), Error> {
        let (pose, state): (CompactPose, _) = (ENVELOPE.read(bytes)?, &mut self.state);
        let (sent, own) = (pose.turns.len(), state.bodies.len());
        let is_valid = |&(body, place): &(usize, Vec3)| body < own && place.length() < FURTHEST_KEY;
        if sent != own || !pose.places.iter().all(is_valid) {
            let reason = format!(
                "it does not fit this character: it has {sent} bodies, and the tuning {own}. Use one tuning on both machines"
            );
            return Err(Error::invalid(ENVELOPE.name, reason));
        }
        Scratch::lend(|scratch| state.leave_keys(scratch));
        let goal = |(body, turn): (usize, &Packed)| {
            let place = pose.places.iter().find(|(index, _)| *index == body);
            let position = place.map_or(state.bodies[body].simulated.position, |it| it.1);
            Rigid::new(position, turn_of(turn.vector(PI)))
        };
        let goals = pose.turns.iter().enumerate().map(goal).collect();
        let velocity = (!pose.is_asleep).then(|| pose.velocity.vector(FASTEST) - state.mean_velocity());
        let easing = Easing::new(&state.binding, &state.bodies, goals, velocity, seconds);
        state.easing = Some(Box::new(easing.after(state.easing.as_deref())));
        Ok(())
    }
}
