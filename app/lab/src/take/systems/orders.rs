//! Gives a self-balancing character its scenario's orders, and records what its controllers did.

use super::{System, Tick};
use crate::Error;
use crate::model::anatomy::{Part, Role, Side};
use crate::model::scenario::{Action, Order, Swing};
use crate::take::world::World;
use crate::take::{Frame, Shot, Take};
use glam::Vec3;
use tonus_core::authoring::{self, Binding, BodyState, Gauges, Rigid, Steps, inside};
use tonus_core::{Character, Intent, Limb, Wield};

/// Seconds before a swing in which the tip is brought to its path's start, and after it that it stays at the end.
const WIND_UP_SECONDS: f32 = 0.7;
const FOLLOW_THROUGH_SECONDS: f32 = 0.6;
/// Heights: how far ahead a steered character's goal is kept, and a strike at nothing is aimed.
const AHEAD: f32 = 0.6;

/// Of a limb's length: how far it reaches at ease with nothing in it, and beyond a weapon's length.
const BARE_REACH: f32 = 0.85;
const ARMED_REACH: f32 = 0.45;

#[derive(Clone)]
pub(super) struct Orders;

impl<W: World> System<W> for Orders {
    fn before_step(&mut self, tick: &mut Tick<W>) -> Result<(), Error> {
        give(tick.world.character_mut(), &tick.take.shot, tick.number - 1, Intent::default(), None)
    }
}

/// What the controllers did in every step.
#[derive(Debug, Clone, Default)]
pub(in crate::take) struct Controlled {
    gauges: Vec<Gauges>,
    /// Every body in the pose that they gave the motors.
    targets: Vec<Rigid>,
}

impl Shot {
    /// Each order with its time, in order of time.
    pub fn orders(&self) -> Vec<(f32, &Order)> {
        let cues = self.cues.iter();
        let orders = cues.filter_map(|cue| {
            if let Action::Order(order) = &cue.action { Some((cue.time, order)) } else { None }
        });
        let mut orders: Vec<_> = orders.collect();
        orders.sort_by(|a, b| a.0.total_cmp(&b.0));
        orders
    }
}

/// The body that holds a limb's weapon, and the weapon's tip in that body's frame.
pub fn weapon_of(binding: &Binding, limb: Limb) -> Option<(usize, Vec3)> {
    let roles = match limb {
        Limb::LeftHand => ["leftHand", "leftLowerArm"],
        Limb::RightHand => ["rightHand", "rightLowerArm"],
        Limb::LeftFoot | Limb::RightFoot => return None,
    };
    let bodies = &authoring::file(&binding.tuning).ragdoll.bodies;
    let hand =
        roles.iter().find_map(|role| bodies.iter().position(|body| body.role.as_deref() == Some(role)))?;
    // What the scenario puts in the hand comes before the equipment.
    let held = || binding.props.iter().filter(|prop| prop.body == hand);
    let is_item = held().all(|prop| prop.item.is_some());
    let weapons = held().filter(|prop| prop.item.is_some() == is_item);
    let corners =
        weapons.flat_map(|prop| prop.shape.corners().0.into_iter().map(|corner| prop.moved.point(corner)));
    Some((hand, corners.max_by(|a, b| a.length().total_cmp(&b.length()))?))
}

/// The middle of the body that moves a bone.
pub(super) fn middle_of<Host>(character: &Character<Host>, bone: Option<usize>) -> Vec3 {
    let inside = inside(character);
    let body = bone.and_then(|bone| inside.binding.body_of(bone)).unwrap_or(0);
    inside.bodies[body].simulated.point(inside.binding.bodies[body].center)
}

/// Gives the orders of the step that starts at `step`, over `intent`. A strike with no point goes to `foe`.
pub(super) fn give<Host>(
    character: &mut Character<Host>,
    shot: &Shot,
    step: isize,
    mut intent: Intent,
    foe: Option<Vec3>,
) -> Result<(), Error> {
    let (hips, ahead) = (inside(character).bodies[0].simulated, AHEAD * shot.ragdoll().height);
    let end = ((step + 1) as f64 / shot.step_hz()) as f32;
    let mut swung: [Option<(f32, &Swing)>; 4] = [None; 4];
    for (time, order) in shot.orders() {
        let (has_begun, begins) = (shot.step_of(time) <= step, shot.step_of(time) == step);
        match order {
            Order::WalkTo { point } if has_begun => intent.goal = Some(*point),
            Order::LookAt { point } if has_begun => intent.gaze = Some(*point),
            Order::Steer { way } if has_begun => {
                let way = Vec3::from(*way).with_y(0.0).try_normalize();
                intent.goal = way.map(|way| (hips.position + way * ahead).into());
            }
            Order::Reach { limb, point, seconds } if has_begun && end <= time + seconds => {
                intent.reaches[*limb as usize] = Some(*point);
            }
            Order::Strike { limb, point } if begins => {
                let in_front =
                    || middle_of(character, shot.bone("chest").ok()) + hips.rotation * Vec3::Z * ahead;
                character.strike(*limb, point.unwrap_or_else(|| foe.unwrap_or_else(in_front).into()));
            }
            Order::Swing(swing) => {
                let earlier = swung[swing.limb as usize].replace((time, swing));
                if let Some(target) = swing_target(swing, time, earlier, end) {
                    guide(inside(character).binding, swing.limb, target, &mut intent);
                }
            }
            Order::Shove { velocity } if begins => character.add_velocity(*velocity),
            Order::Damage { amount } if begins => character.damage(*amount),
            Order::Sever { bone } if begins => character.sever(shot.named_bone(bone)?)?,
            _ => {}
        }
    }
    if let (Some(own), Some(balancing)) = (character.intent(), shot.scenario.balance) {
        intent.ring = balancing.ring.map(|radius| ([0.0; 3], radius));
        intent.stays_down = balancing.stays_down;
        *own = intent;
    }
    Ok(())
}

/// Where a swing cued at `time` wants the tip `now`, if it wants it anywhere. `earlier` is the limb's last swing.
fn swing_target(swing: &Swing, time: f32, earlier: Option<(f32, &Swing)>, now: f32) -> Option<Vec3> {
    let earlier = earlier.map(|(time, swing)| (time + swing.seconds(), swing.at(f32::from(u16::MAX))));
    let earlier = earlier.filter(|(ended, _)| ended + FOLLOW_THROUGH_SECONDS > time - WIND_UP_SECONDS);
    let from = earlier.map_or(time - WIND_UP_SECONDS, |(ended, _)| ended.clamp(time - WIND_UP_SECONDS, time));
    if now < from || now > time + swing.seconds() + FOLLOW_THROUGH_SECONDS {
        return None;
    }
    let target = swing.at(now - time);
    let Some((_, last)) = earlier.filter(|_| now < time) else { return Some(target) };
    let share = (now - from) / (time - from);
    Some(last.lerp(target, share * share * (3.0 - 2.0 * share)))
}

fn guide(binding: &Binding, limb: Limb, target: Vec3, intent: &mut Intent) {
    match weapon_of(binding, limb) {
        Some((hand, tip)) => {
            let tip = (binding.bodies[hand].bone_from_body * tip).into();
            intent.weapons[limb as usize] = Some(Wield { tip, target: target.into() });
        }
        None => intent.reaches[limb as usize] = Some(target.into()),
    }
}

impl Take {
    pub(in crate::take) fn record_control<Host>(&mut self, character: &Character<Host>) {
        let Some((gauges, targets)) = authoring::controlled(character) else { return };
        // The pose is the motors' alone, so it is shown where the hips are.
        let moved = inside(character).bodies[0].simulated * targets[0].inverse();
        // The first step stands for time 0 too.
        while self.controlled.gauges.len() <= self.steps() {
            self.controlled.gauges.push(gauges);
            self.controlled.targets.extend(targets.iter().map(|target| moved * *target));
            // Strands come last, and stay on their parents as they are at rest.
            let (first, bodies) =
                (self.controlled.targets.len() - targets.len(), &self.shot.ragdoll().bodies);
            for (body, bound) in self.binding.bodies.iter().enumerate().skip(targets.len()) {
                let parent = bound.parent.unwrap_or(0);
                let frame = self.controlled.targets[first + parent];
                let position = frame.point(Vec3::from(bodies[body].rest) - Vec3::from(bodies[parent].rest));
                self.controlled.targets.push(Rigid { position, ..frame });
            }
        }
    }

    /// The sphere on which a limb holds its weapon's tip, or its wrist or ankle, at ease: its middle and radius.
    pub fn reach_of(&self, limb: Limb, frame: &Frame) -> Option<(Vec3, f32)> {
        let side = if matches!(limb, Limb::LeftHand | Limb::LeftFoot) { Side::Left } else { Side::Right };
        let parts = if matches!(limb, Limb::LeftHand | Limb::RightHand) { Part::ARM } else { Part::LEG };
        let place = |part| {
            Some(
                frame
                    .detail()
                    .bones
                    .get(Role::Sided(side, part).find(&self.shot.library.roles)?)?
                    .translation,
            )
        };
        let (upper, lower) = (place(parts[0])?, place(parts[1])?);
        let length = upper.distance(lower) + place(parts[2]).unwrap_or(upper).distance(lower);
        let armed = weapon_of(&self.binding, limb).map(|(_, tip)| tip.length() + ARMED_REACH * length);
        Some((upper.into(), armed.unwrap_or_default().max(BARE_REACH * length)))
    }

    /// What the controllers did, at time 0 and in each step. Empty unless the character balances.
    pub fn gauges(&self) -> &[Gauges] {
        &self.controlled.gauges
    }

    /// A balancing character has no keyframes, so its ghost is the pose that its motors were given.
    pub(in crate::take) fn pose_ghost(&self, step: usize, share: f32, frame: &mut Frame) {
        let count = self.binding.bodies.len();
        let states = |step: usize| {
            let state = |target: &Rigid| {
                let mut state = BodyState::default();
                (state.simulated, state.influence) = (*target, 1.0);
                state
            };
            Some(
                self.controlled
                    .targets
                    .get(step * count..(step + 1) * count)?
                    .iter()
                    .map(state)
                    .collect::<Vec<_>>(),
            )
        };
        let (Some(earlier), Some(later)) = (states(step.saturating_sub(1)), states(step)) else { return };
        let steps = Steps { earlier: &earlier, later: &later, share, frozen_pose: &frame.pose };
        authoring::draw(&self.binding, steps, &frame.pose, &frame.root.to_transform(), &mut frame.drawn);
        frame.pose.copy_from_slice(frame.drawn.local());
    }
}
