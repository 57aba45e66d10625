//! A fall that the character takes part in. Nothing holds it up: its muscles only shape how it comes down.

mod bracing;

use super::context::Context;
use super::figure::Leg;
use super::pose::Pose;
use super::spring::{approach, between, closing};
use super::terrain::Face;
use crate::math::{Rigid, Velocity, slerp};
use crate::tuning::hits::Zone;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Seconds for which it looks along its path, and the pieces that it does that in.
pub(super) const FORESIGHT: f32 = 0.6;
const PIECES: usize = 4;
/// m/s: a character that is slower is lying still. The second is enough once it has been down for the seconds after.
const STILL_SPEED: [f32; 2] = [0.3, 0.8];
const PATIENCE: f32 = 2.5;
/// m/s²: how hard the head is held back from what it is falling at. It is openly artificial, as the lift of a
/// balancing character is: muscles alone take off a third of the speed.
const HEAD_BRAKING: f32 = 11.0;
/// Legs: how far off the ground the head is held while the body still slides.
const HEAD_ROOM: f32 = 0.09;
/// 1/s at which hips and legs stop rising above a chest that has landed.
const ROLL_BRAKING: f32 = 24.0;
/// m/s at which the head is then laid down, and at which it drags itself off an obstacle.
const LAYING_SPEED: f32 = 0.25;
const DRAGGING_SPEED: f32 = 1.3;
/// Hz: the muscles in a fall, and those of a character that lies.
const TRUNK_MUSCLE: f32 = 3.6;
const NECK_MUSCLE: f32 = 6.0;
const ARM_MUSCLE: f32 = 5.0;
const LEG_MUSCLE: f32 = 2.6;
const LYING_MUSCLE: f32 = 1.1;
/// Seconds over which it gives, once it has landed. One that went on bracing would roll over its head like a statue.
const GIVING_SECONDS: f32 = 0.55;
/// Seconds for which a character that waits for the game lies before it is limp, and may sleep.
const WAKEFUL_SECONDS: f32 = 1.5;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Fall {
    age: f32,
    /// The level way that it was going.
    way: Vec3,
    /// Seconds for which it has lain still.
    pub still: f32,
    /// From 0 to 1: how far it flails, curls, writhes and has come to rest.
    flail: f32,
    curl: f32,
    writhe: f32,
    rested: f32,
    /// From 0 to 1: how far it has stopped bracing, because it has landed.
    spent: f32,
    /// From 0 to 1: what is left of its life.
    life: f32,
}

/// What a falling character is about to meet.
#[derive(Clone, Copy)]
struct Impact {
    face: Face,
    seconds: f32,
}

impl Fall {
    pub fn new(way: Vec3) -> Self {
        Self { way: way.with_y(0.0).normalize_or_zero(), life: 1.0, ..Self::default() }
    }

    /// It is hit again.
    pub fn stir(&mut self) {
        self.still = 0.0;
    }

    pub fn is_lying(&self) -> bool {
        self.rested > 0.5
    }

    pub fn has_gone_limp(&self) -> bool {
        self.still > WAKEFUL_SECONDS + 0.5
    }

    /// A body's muscle, in hertz.
    pub fn muscle(&self, context: &Context, body: usize) -> f32 {
        let falling = match context.figure.zones[body] {
            Zone::Trunk => TRUNK_MUSCLE,
            Zone::Head => TRUNK_MUSCLE + (NECK_MUSCLE - TRUNK_MUSCLE) * context.settings.falling.protect,
            Zone::Arms => ARM_MUSCLE,
            Zone::Legs => LEG_MUSCLE * (1.0 + self.flail * context.settings.falling.flail),
        };
        let falling =
            if context.figure.biped.is_some() && context.settings.falling.on { falling } else { 1.6 };
        let awake = 1.0 - between(WAKEFUL_SECONDS, WAKEFUL_SECONDS + 0.5, self.still);
        // The legs give first, and the neck last.
        let given = match context.figure.zones[body] {
            Zone::Legs => between(0.0, 0.4, self.spent),
            Zone::Head => 0.0,
            _ => between(0.3, 1.0, self.spent),
        };
        let lying = self.rested.max(given * (1.0 - 0.7 * self.curl)) * (1.0 - 0.7 * self.writhe);
        (falling + (LYING_MUSCLE - falling) * lying) * awake * self.life / context.figure.pace
    }

    /// Poses the joints, from the `last` step's, and adds to `kicks`. `dying` is how far that has got, from 0 to 1.
    pub fn advance(
        &mut self,
        context: &Context,
        pose: &mut Pose,
        last: &[Rigid],
        (touches, dying): (&dyn Fn(usize) -> bool, Option<f32>),
        kicks: &mut [Velocity],
    ) {
        let (Context { figure, settings, bodies, .. }, paced) = (*context, context.paced());
        self.age += paced;
        let is_touching = (0..bodies.len()).any(touches);
        let has_landed = (0..bodies.len())
            .any(|body| figure.zones[body] != Zone::Legs && figure.is_driven[body] && touches(body));
        let change = if has_landed {
            1.0 / GIVING_SECONDS
        } else if is_touching {
            0.5 / GIVING_SECONDS * f32::from(self.age > 0.7)
        } else {
            -2.0
        };
        self.spent = (self.spent + change * paced).clamp(0.0, 1.0);
        let (speed, spin) =
            (context.velocity().length() / figure.pace, bodies[0].1.angular.length() * figure.pace);
        let is_still = is_touching
            && self.age > 0.6
            && speed < STILL_SPEED[usize::from(self.age > PATIENCE)]
            && (spin < 2.0 || self.age > PATIENCE);
        self.still = if is_still {
            self.still + paced
        } else {
            self.still.min(WAKEFUL_SECONDS) * (1.0 - closing(6.0, paced))
        };
        if self.rested > 0.5 && self.age < 3.0 * PATIENCE && dying.is_none() && settings.falling.on {
            self.unhook(context, kicks);
        }
        let impact = impact(context, figure.chest());
        let is_far = !is_touching && impact.is_none_or(|it| it.seconds > 0.4 * figure.pace);
        let is_tumbling = self.age > 0.5 && (spin > 7.0 || is_touching && speed > 4.5);
        let is_resting = is_touching && self.age > 0.6 && speed < 1.0;
        approach(&mut self.flail, f32::from(is_far), paced / 0.2);
        approach(&mut self.curl, f32::from(is_tumbling), paced / if is_tumbling { 0.15 } else { 0.6 });
        approach(&mut self.rested, f32::from(is_resting), paced / if is_resting { 0.5 } else { 0.2 });
        approach(&mut self.writhe, f32::from(dying.is_some() && self.age > 0.4), paced / 0.3);
        self.life = dying.map_or(1.0, |progress| 0.75 - 0.5 * between(0.6, 1.0, progress));

        // The hips' target means nothing to the muscles. It is kept on the hips, for all that measures from it.
        for (body, joint) in pose.joints.iter_mut().enumerate() {
            joint.rotation = if figure.is_driven[body] { last[body].rotation } else { joint.rotation };
        }
        pose.joints[0] = bodies[0].0;
        pose.frames.iter_mut().zip(bodies).for_each(|(frame, (simulated, _))| *frame = *simulated);
        if settings.falling.on {
            self.brace(context, pose, impact);
            self.protect_head(context, kicks);
            self.stop_rolling(context, has_landed, kicks);
        }
        self.writhe(context, pose);
        let (yielding, following) = (
            self.rested.max(0.8 * self.spent.powi(2) * (1.0 - self.curl)) * (1.0 - self.writhe),
            closing(14.0 * between(-0.05, 0.2, self.age), paced),
        );
        for body in (1..bodies.len()).filter(|&body| figure.is_driven[body]) {
            let parent = context.binding.bodies[body].parent.unwrap_or(0);
            // Legs go on unfolding, or a shin could stay on end.
            let unfolds = figure.zones[body] == Zone::Legs && figure.biped.is_some() && settings.falling.on;
            pose.blend(
                body,
                bodies[parent].0.turn_to(&bodies[body].0),
                yielding * if unfolds { 0.65 } else { 1.0 },
            );
            pose.joints[body].rotation = slerp(last[body].rotation, pose.joints[body].rotation, following);
        }
    }

    /// It drags itself on until its legs have room to come down past a thing, such as the bar that tripped it.
    fn unhook(&mut self, context: &Context, kicks: &mut [Velocity]) {
        let (figure, hips) = (context.figure, context.center(0));
        let under = |point: Vec3| context.terrain.ground(point, 0.0, figure.leg).map(|face| face.point.y);
        let Some(ground) = under(hips).filter(|_| figure.biped.is_some()) else { return };
        let is_hooked = |leg: &&Leg| {
            let (knee, high) = (context.bodies[leg.lower].0.position, ground + 0.5 * context.step_up());
            let is_in_the_way =
                |face: Face| face.point.y > high && (face.point - knee).dot(knee - hips) > 0.0;
            context.center(leg.foot).y > high
                && under(knee).is_some_and(|it| (it - ground).abs() < 0.02 * figure.leg)
                && context
                    .terrain
                    .near(knee.with_y(ground + context.step_up()), 0.7 * figure.leg)
                    .any(is_in_the_way)
        };
        let Some(leg) = figure.legs.iter().find(is_hooked) else { return };
        let wanted =
            (hips - context.center(leg.foot)).with_y(0.0).normalize_or_zero() * DRAGGING_SPEED * figure.pace;
        let change = context.terrain.world_from_upright
            * (wanted - context.velocity().with_y(0.0))
            * closing(40.0, context.paced());
        kicks
            .iter_mut()
            .zip(context.severed)
            .filter(|(_, severed)| !**severed)
            .for_each(|(kick, _)| kick.linear += change);
        self.still = 0.0;
    }

    /// On level ground, a biped that has landed does not go on head over heels.
    fn stop_rolling(&self, context: &Context, has_landed: bool, kicks: &mut [Velocity]) {
        let (figure, center) = (context.figure, context.center(0));
        let level = |point: Vec3, depth: f32| {
            context
                .terrain
                .ground(point, 0.0, depth)
                .filter(|face| face.normal.y > 0.95)
                .map(|face| face.point.y)
        };
        // On a big head, short legs are far more than their length above the ground. Two treads of a stair are not level.
        let (head, reach) = (context.center(figure.head()), context.binding.bodies[figure.head()].reach);
        let is_on_its_head = || {
            let grounds = level(center, center.distance(head) + reach).zip(level(head, reach + figure.leg));
            self.age < PATIENCE
                && grounds.is_some_and(|(under_hips, under_head)| {
                    (under_hips - under_head).abs() < 0.05 * figure.leg
                })
        };
        let is_level = level(center, figure.leg).is_some() || is_on_its_head();
        let above = center - context.center(figure.chest());
        let is_raised = above.y > -0.05 * figure.leg && self.still < 0.3;
        if has_landed && is_level && is_raised && figure.biped.is_some() {
            let share = closing(ROLL_BRAKING * context.settings.falling.protect, context.paced());
            for body in (0..kicks.len())
                .filter(|&body| (body == 0 || figure.zones[body] == Zone::Legs) && !context.severed[body])
            {
                // The way in which it would go on over its chest, and the speed with which it is laid back.
                let over = (Vec3::Y * above.with_y(0.0).length()
                    - above.with_y(0.0).normalize_or(-self.way) * above.y.max(0.0))
                .normalize_or(Vec3::Y);
                let back = 4.0 * above.y.max(0.0) / figure.pace;
                let speed =
                    (context.bodies[body].1.linear - context.bodies[figure.chest()].1.linear).dot(over);
                kicks[body].linear -=
                    context.terrain.world_from_upright * over * (speed + back).max(0.0) * share;
            }
        }
    }

    /// Takes off the speed with which the head could not stop short of a face.
    fn protect_head(&self, context: &Context, kicks: &mut [Velocity]) {
        let (Context { figure, binding, bodies, .. }, head) = (*context, context.figure.head());
        let share = context.settings.falling.protect * self.life.powi(2) * f32::from(figure.biped.is_some());
        let (velocity, center) = (bodies[head].1.linear, context.center(head));
        let ahead = velocity * 0.3 * figure.pace + velocity.normalize_or_zero() * binding.bodies[head].reach;
        let below = Vec3::NEG_Y * (binding.bodies[head].reach + figure.leg);
        for face in [ahead, below].into_iter().filter_map(|way| context.terrain.cast(center, center + way)) {
            let velocity = velocity + context.terrain.world_from_upright.conjugate() * kicks[head].linear;
            let sliding =
                velocity.reject_from_normalized(face.normal).length().max(context.velocity().length());
            let room = HEAD_ROOM * figure.leg * between(0.4, 1.2, sliding / figure.pace);
            let gap = face.gap(binding.bodies[head].deepest_point(&bodies[head].0, face.normal)) - room;
            let allowed =
                LAYING_SPEED * figure.pace + (2.0 * HEAD_BRAKING * gap.max(0.0)).sqrt() + 15.0 * gap.min(0.0);
            let excess = (-velocity.dot(face.normal) - allowed)
                .clamp(0.0, 10.0 * HEAD_BRAKING * context.seconds)
                * share;
            // Under the hips, the chest would be holding up a handstand.
            let borne = between(-0.5, 0.0, face.normal.dot(bodies[figure.chest()].0.rotation * Vec3::Y));
            let held = figure.neck.iter().map(|&body| (body, 1.0)).chain([(figure.chest(), borne)]);
            for (body, share) in held.filter(|(body, _)| !context.severed[*body]) {
                kicks[body].linear += context.terrain.world_from_upright * face.normal * excess * share;
            }
        }
    }
}

/// The first face on a body's ballistic path.
fn impact(context: &Context, body: usize) -> Option<Impact> {
    let (from, velocity) = (context.center(body), context.velocity());
    let at = |seconds: f32| from + velocity * seconds - Vec3::Y * (0.5 * context.gravity * seconds * seconds);
    let piece = FORESIGHT * context.figure.pace / PIECES as f32;
    (0..PIECES).map(|index| index as f32 * piece).find_map(|start| {
        let (from, to) = (at(start), at(start + piece));
        let face = context.terrain.cast(from, to)?;
        Some(Impact { face, seconds: start + piece * from.distance(face.point) / from.distance(to) })
    })
}
