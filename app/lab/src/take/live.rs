//! A take that is played as it is simulated, from the keyboard. Each order changes only what is still to come, so
//! nothing is simulated twice, and the orders replay as a scenario.

use super::player::Play;
use super::{Shot, Simulation, Take};
use crate::Error;
use crate::model::block::{Block, tidy};
use crate::model::scenario::{Action, Cue, Length, Order, PathKey, Scenario};
use glam::Vec3;
use std::sync::Arc;

/// Seconds by which the take is lengthened at a time.
const AHEAD: f64 = 10.0;
/// How briskly the root follows the keys: m/s² at size 1, degrees a second, and the fewest seconds for any change.
const ACCELERATION: f32 = 9.0;
const TURN_RATE: f32 = 420.0;
const LEAST_CHANGE: f32 = 0.25;
/// m/s at size 1 of a walk and of a run, for a character that has no gaits.
const USUAL_SPEEDS: [f32; 2] = [1.3, 4.0];
/// Heights: how far from a wall the root stops, and how high up it looks for one.
const CLEARANCE: f32 = 0.25;
const LOOKOUT: f32 = 0.5;

pub struct Live {
    player: Box<dyn Play>,
    /// The speed and the heading in degrees that the root was last told to reach.
    goal: (f32, f32),
    /// The way that a balancing character was last steered.
    way: Vec3,
}

impl Live {
    /// Simulates a shot up to `time`.
    pub fn start(shot: Shot, time: f64) -> Result<(Self, Take), Error> {
        let heading = shot.path.motion_at(time).1.x;
        let (player, mut take) = Simulation::with_crowd(shot)?.into_parts();
        let mut live = Self { player, goal: (0.0, heading), way: Vec3::ZERO };
        live.play_to(&mut take, time)?;
        Ok((live, take))
    }

    /// Simulates the steps that are missing before `time`.
    pub fn play_to(&mut self, take: &mut Take, time: f64) -> Result<(), Error> {
        if time + AHEAD / 2.0 > take.shot.seconds {
            lengthen(take, time + AHEAD)?;
        }
        while take.duration() < time {
            self.player.advance(take)?;
        }
        Ok(())
    }

    /// Heads along `way`, in the world. A way of zero stands still.
    pub fn steer(&mut self, take: &mut Take, way: Vec3, is_running: bool) {
        if take.shot.scenario.balance.is_some() {
            if std::mem::replace(&mut self.way, way) != way {
                self.order(take, Order::Steer { way: tidy(way) });
            }
            return;
        }
        let (shot, now) = (&take.shot, take.duration());
        let (velocity, turn) = shot.path.motion_at(now);
        let root = take.keys.latest().sample(shot, now, &mut Vec::new());
        let mut goal = (0.0, self.goal.1);
        if let Some(way) = way.with_y(0.0).try_normalize() {
            let own = root.rotation.conjugate() * way;
            let heading = (turn.x + libm::atan2f(own.x, own.z).to_degrees()).round();
            let (speed, size) = (speeds(shot)[usize::from(is_running)], shot.ragdoll().size());
            let braking = speed * (speed / (ACCELERATION * size)).max(LEAST_CHANGE) / 2.0;
            let is_new = (heading - self.goal.1).abs() > 1.0;
            goal = (
                if is_blocked(shot, root.position, way, braking) { 0.0 } else { speed },
                if is_new { heading } else { self.goal.1 },
            );
        }
        if std::mem::replace(&mut self.goal, goal) == goal {
            return;
        }
        let to_speed = (goal.0 - velocity.length()).abs() / (ACCELERATION * shot.ragdoll().size());
        let seconds = to_speed.max((goal.1 - turn.x).abs() / TURN_RATE).max(LEAST_CHANGE);
        let key = PathKey {
            time: now as f32 + seconds,
            velocity: tidy(Vec3::Z * goal.0),
            turn: [goal.1, 0.0, 0.0],
        };
        let segment = take.keys.latest().rerouted(shot, now);
        take.keys.begin(segment);
        let Shot { path, gaits, seconds, .. } = Arc::make_mut(&mut take.shot);
        path.redirect(now as f32, key);
        gaits.iter_mut().for_each(|gaits| Arc::make_mut(gaits).pace(path, now, *seconds));
    }

    /// Gives a balancing character an order in the next step.
    pub fn order(&mut self, take: &mut Take, order: Order) {
        let time = take.duration() as f32;
        Arc::make_mut(&mut take.shot).cues.push(Cue { time, action: Action::Order(order) });
    }

    /// The scenario that plays the take so far once more.
    pub fn scenario(take: &Take) -> Scenario {
        let (shot, length) = (&take.shot, Length::Seconds((take.duration() as f32 * 10.0).ceil() / 10.0));
        let mut scenario = Scenario { cues: shot.cues.clone(), length, ..(*shot.scenario).clone() };
        if scenario.balance.is_none() {
            scenario.path.keys.clone_from(&shot.path.keys);
            scenario.gaits = shot
                .gaits
                .as_ref()
                .map(|gaits| gaits.list.iter().map(|it| it.motion.name().to_owned()).collect());
        }
        scenario
    }
}

fn lengthen(take: &mut Take, seconds: f64) -> Result<(), Error> {
    let (now, shot) = (take.duration(), Arc::make_mut(&mut take.shot));
    shot.set_seconds(seconds)?;
    shot.gaits.iter_mut().for_each(|gaits| Arc::make_mut(gaits).pace(&shot.path, now, seconds));
    take.others.iter_mut().try_for_each(|other| lengthen(other, seconds))
}

/// Those of its slowest and its fastest gait.
fn speeds(shot: &Shot) -> [f32; 2] {
    let moving = || {
        shot.gaits.iter().flat_map(|gaits| &gaits.list).map(|gait| gait.speed()).filter(|speed| *speed > 0.0)
    };
    match moving().next().zip(moving().next_back()) {
        Some((slowest, fastest)) => [slowest, fastest],
        None => USUAL_SPEEDS.map(|speed| speed * shot.ragdoll().size()),
    }
}

/// Whether a game's controller would have to brake for a wall. One that breaks is there to be run into.
fn is_blocked(shot: &Shot, root: Vec3, way: Vec3, braking: f32) -> bool {
    let height = shot.ragdoll().height;
    let (from, reach) = (root + Vec3::Y * LOOKOUT * height, braking + CLEARANCE * height);
    let mut walls = shot.objects.statics.iter().filter(|it| !it.is_walkable() && it.breakable.is_none());
    let is_near = |block: Block| block.distance_along(from, way).is_some_and(|distance| distance < reach);
    walls.any(|it| is_near(Block { frame: it.frame(), half: it.half.into() }))
        || shot.levels.crossing(from, from + way * reach).is_some()
}
