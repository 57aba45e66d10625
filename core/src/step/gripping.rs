//! A character's grips in its step: where each one's other end is, and whether it still holds.

use super::{Scratch, State};
use crate::collision::survey::Kind;
use crate::constants::FURTHEST_KEY;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity, exp};
use crate::solver::general::SHARED_GRIP;
use crate::solver::grip::{Anchor, Gripping};
use crate::targets::surroundings::Tie;
use crate::world::World;
use crate::{Error, Event, Grip};
use glam::Vec3;

/// Seconds in which a grip's two points are drawn together, and the most m/s at size 1.
const CLOSING_SECONDS: f32 = 0.3;
const FASTEST_CLOSING: f32 = 3.0;
/// Seconds over which a force must last to break a grip. The jolt of one step does not.
const FORCE_SECONDS: f32 = 0.05;
/// The share of the gap between two characters that a step closes, and how fast they learn a lasting load, in 1/s.
const SHARED_CLOSING: f32 = 0.6;
const SHARED_LEARNING: f32 = 3.0;

impl State {
    pub fn grip(&mut self, grip: &Grip, thing: Option<ThingId>, is_mutual: bool) -> Result<(), Error> {
        let body = self.grip_body(grip)?;
        Scratch::lend(|scratch| self.leave_keys(scratch));
        let frame = self.bodies[body].simulated;
        self.grips.retain(|other| other.body != body);
        self.grips.push(Gripping {
            body,
            point: frame.inverse().point(grip.point),
            thing,
            is_mutual,
            place: Rigid::new(grip.to, frame.rotation),
            is_rigid: grip.is_rigid && !is_mutual,
            breaks_at: grip.breaks_at,
            slack: grip.to - grip.point,
            ..Gripping::default()
        });
        Ok(())
    }

    /// The body that would hold on, if it can.
    pub fn grip_body(&self, grip: &Grip) -> Result<usize, Error> {
        let reason = "rapier solves this tuning, and holds no grips. Turn off `always_full`";
        Error::unless(!self.binding.tuning.0.solver.always_full, "a grip", reason)?;
        let is_valid =
            [grip.point, grip.to].iter().all(|it| it.length() < FURTHEST_KEY) && grip.breaks_at > 0.0;
        let reason = "it needs a bone that a body moves, finite points, and a breaking force above 0";
        self.binding.body_of(grip.bone).filter(|_| is_valid).ok_or_else(|| Error::invalid("a grip", reason))
    }

    /// Ends the grips that are `lost`, and tells the game.
    fn lose_grips(&mut self, lost: impl Fn(&Gripping) -> bool) {
        for grip in self.grips.extract_if(.., |grip| lost(grip)) {
            self.events.push(Event::LostGrip { bone: self.binding.bodies[grip.body].bone });
        }
    }

    /// Finds where each grip's other end is. A loose body joins the survey, however far off it is.
    pub(super) fn find_anchors(&mut self, world: &impl World, Scratch { survey, .. }: &mut Scratch) {
        self.ties.clear();
        if self.grips.is_empty() {
            return;
        }
        // A teleport would tear the body between its two places.
        let (jumped, seconds, size) = (self.jumped, self.seconds, self.binding.size);
        self.lose_grips(|grip| {
            jumped || grip.breaks_at <= 0.0 || grip.thing.is_some_and(|id| world.thing(id).is_none())
        });
        for grip in &mut self.grips {
            (grip.goal, grip.velocity, grip.anchor) = (grip.place, Velocity::default(), Anchor::Firm);
            if let Some((thing, kind)) = grip.thing.and_then(|id| world.thing(id)) {
                let carrier = thing.carrier(if kind.is_none() { -seconds } else { 0.0 }, Vec3::ZERO);
                let pose = thing.pose_on(&carrier);
                let frame = Rigid::new(pose.translation, pose.rotation);
                grip.place = if grip.has_begun { grip.place } else { frame.seeing(&grip.place) };
                grip.goal = frame * grip.place;
                grip.velocity = Velocity {
                    linear: thing.velocity.at(grip.goal.position - carrier.position),
                    ..thing.velocity
                };
                match kind {
                    Some(kind @ Kind::Loose(_)) => {
                        grip.anchor = Anchor::Loose;
                        survey.add_gripped(thing, kind);
                    }
                    Some(Kind::Simulated { whole, .. }) if grip.is_mutual => {
                        grip.anchor = Anchor::Shared(whole.min(self.binding.total_mass()));
                    }
                    _ => {}
                }
            }
            if !std::mem::replace(&mut grip.has_begun, true) {
                grip.closing = (grip.slack.length() / CLOSING_SECONDS).min(FASTEST_CLOSING * size);
            }
            let taken_in = grip.slack.clamp_length_max(grip.closing * seconds);
            grip.goal.position -= grip.slack;
            grip.velocity.linear += taken_in / seconds;
            grip.slack -= taken_in;
            let (frame, body) = (self.bodies[grip.body].simulated, &self.binding.bodies[grip.body]);
            if let Anchor::Shared(mass) = grip.anchor {
                // The other character knows only the mean velocity over the last step, and both must use the same.
                let moved = grip.last.map(|last| Velocity::between(&last, &frame, body.center, seconds));
                let own = moved
                    .unwrap_or(self.velocities[grip.body])
                    .at(frame.rotation * (grip.point - body.center));
                grip.last = Some(frame);
                let closing =
                    (grip.goal.position - frame.point(grip.point)) * (0.5 * SHARED_CLOSING / seconds);
                let closing = closing.clamp_length_max(FASTEST_CLOSING * size);
                grip.velocity.linear = 0.5 * (own + grip.velocity.linear) + closing;
                grip.load[0] += closing * (SHARED_GRIP * mass * SHARED_LEARNING);
            } else if grip.anchor == Anchor::Firm && self.pinned {
                let place = grip.velocity.carry(&grip.goal, Vec3::ZERO, seconds);
                self.ties.push(Tie {
                    body: grip.body,
                    point: grip.point,
                    to: None,
                    place,
                    turns: grip.is_rigid,
                    give: 0.0,
                });
            }
        }
    }

    /// After the solve. Each gripping body is drawn where it is simulated, whatever its influence.
    pub(super) fn feel_grips(&mut self) {
        let Some(general) = self.general.as_deref().filter(|_| !self.grips.is_empty()) else { return };
        self.ties.retain(|tie| tie.to.is_some() && self.grips.iter().all(|grip| grip.body != tie.body));
        for (grip, solved) in self.grips.iter_mut().zip(&general.memory.grips) {
            let force = solved.impulse.length() / self.seconds;
            (grip.load, grip.force) =
                (solved.load, force + (grip.force - force) * exp(-self.seconds / FORCE_SECONDS));
            let frame = self.bodies[grip.body].simulated;
            let place = Rigid::new(frame.point(grip.point), frame.rotation);
            self.ties.push(Tie {
                body: grip.body,
                point: grip.point,
                to: None,
                place,
                turns: true,
                give: 0.0,
            });
        }
        self.lose_grips(|grip| grip.force > grip.breaks_at);
    }
}
