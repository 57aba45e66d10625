//! Which way to get up, from which of its frames, and where.

use super::{Rise, Way};
use crate::behaviours::context::Context;
use crate::behaviours::feet::{STEEPEST, tilt_of};
use crate::behaviours::pose::Pose;
use crate::binding::Binding;
use crate::math::{Rigid, atan2, turn_of};
use glam::Vec3;

/// The share of a motion in which it may start, and the frames that are tried there.
const SEARCHED: f32 = 0.7;
const TRIES: usize = 12;
/// Costs, in square metres at size 1 between the bodies and the frame's: for each unit of squared difference between
/// the ways that the trunk faces, for a biped's own ways against the animator's clips, and for a start at the end.
const FACING_COST: f32 = 0.03;
const PROCEDURAL_COST: f32 = 0.06;
const LATE_COST: f32 = 0.015;
/// Legs: the room that the hips and the head need from a wall, beyond their own size.
const ROOM: f32 = 0.08;

/// The level frame that takes bodies at `from` nearest to `to`, by least squares.
pub(crate) fn fit(binding: &Binding, up: Vec3, from: &[Rigid], to: impl Fn(usize) -> Rigid) -> Rigid {
    let flat =
        |frame: Rigid, body: usize| frame.point(binding.bodies[body].center).reject_from_normalized(up);
    let mass: f32 = binding.bodies.iter().map(|body| body.mass).sum();
    let share = |body: usize| binding.bodies[body].mass / mass;
    let middle = |frame: &dyn Fn(usize) -> Rigid| {
        (0..from.len()).map(|it| flat(frame(it), it) * share(it)).sum::<Vec3>()
    };
    let (from_middle, to_middle) = (middle(&|body| from[body]), middle(&to));
    let (mut sine, mut cosine) = (0.0_f32, 0.0_f32);
    for (body, frame) in from.iter().enumerate() {
        let (from, to) = (flat(*frame, body) - from_middle, flat(to(body), body) - to_middle);
        sine += from.cross(to).dot(up) * share(body);
        cosine += from.dot(to) * share(body);
    }
    let turn = turn_of(up * atan2(sine, cosine));
    Rigid::new(to_middle - turn * from_middle, turn)
}

/// The ground that the character lies on, evened out: a point on it, and its slope.
fn bed(context: &Context) -> (Vec3, Vec3) {
    let (center, reach) = (context.center_of_mass(), 0.6 * context.figure.standing.max(context.figure.leg));
    let lowest = |body: usize| context.binding.bodies[body].deepest_point(&context.bodies[body].0, Vec3::Y).y;
    let height =
        |way: Vec3| Some(context.terrain.ground(center + way * reach, 0.6 * reach, 2.5 * reach)?.point.y);
    // On a loose thing, or on another character, it is lower than its own lowest point by far.
    let lowest =
        (0..context.bodies.len()).filter(|&body| !context.severed[body]).map(lowest).fold(center.y, f32::min);
    let middle = height(Vec3::ZERO).filter(|height| *height > lowest - 0.5 * reach).unwrap_or(lowest);
    let rise = |way: Vec3| height(way).map(|it| it - middle).filter(|rise| rise.abs() < 1.3 * reach);
    let along = |way: Vec3| match (rise(way), rise(-way)) {
        (Some(ahead), Some(behind)) => {
            Vec3::Y * (ahead + behind) / 5.0 + way * (ahead - behind) / (2.0 * reach)
        }
        _ => Vec3::ZERO,
    };
    let found = along(Vec3::X) + along(Vec3::Z);
    (center.with_y(middle + found.y), found.with_y(0.0).clamp_length_max(STEEPEST))
}

impl Rise {
    /// `None` if it has no way to get up, or no room to stand. It leaves anything in `pose`.
    pub(in crate::behaviours) fn choose(context: &Context, pose: &mut Pose) -> Option<Self> {
        let (Context { binding, figure, .. }, (ground, slope)) = (*context, bed(context));
        let center = context.center_of_mass();
        let ceiling = context.terrain.cast(center, ground + Vec3::Y * 0.9 * binding.tuning.0.ragdoll.height);
        if ceiling.is_some_and(|face| !face.is_wall() && face.point.y > center.y) {
            return None;
        }
        let level = Rigid::new(ground, tilt_of(slope)).inverse();
        let lying = |body: usize| level * context.bodies[body].0;
        let clips = (0..context.settings.getting_up.clips.len()).map(Way::Clip);
        let mut best: Option<(f32, Self)> = None;
        for way in clips.chain([Way::FromBack, Way::FromFront]) {
            let Some(seconds) = way.seconds(context) else { continue };
            for share in (0..TRIES).map(|index| SEARCHED * index as f32 / (TRIES - 1) as f32) {
                way.pose(share * seconds, pose);
                pose.place();
                let fitted = fit(binding, Vec3::Y, pose.frames, lying);
                let apart = |body: usize| {
                    fitted.point(pose.center(body)) - lying(body).point(binding.bodies[body].center)
                };
                let facing = |body: usize| {
                    (fitted.rotation * pose.frames[body].rotation * Vec3::Z)
                        .distance_squared(lying(body).rotation * Vec3::Z)
                };
                let cost =
                    binding.mean_by_mass(context.severed, |body| apart(body) * apart(body)).element_sum()
                        / binding.size.powi(2)
                        + FACING_COST * (facing(0) + facing(figure.chest()))
                        + LATE_COST * share
                        + if matches!(way, Way::Clip(_)) { 0.0 } else { PROCEDURAL_COST };
                if best.is_some_and(|(least, _)| least <= cost) {
                    continue;
                }
                let place = Rigid::new(
                    ground + fitted.position + Vec3::Y * slope.dot(fitted.position),
                    fitted.rotation,
                );
                let mut rise = Self { way, time: share * seconds, age: 0.0, place, slope, slide: Vec3::ZERO };
                rise.slide = rise.way_out(context, seconds, pose);
                let cost = cost + rise.slide.length_squared() / binding.size.powi(2);
                best = best.filter(|(least, _)| *least <= cost).or(Some((cost, rise)));
            }
        }
        best.map(|(_, rise)| rise)
    }

    /// How far the rest of the motion has to be moved for the hips and the head to stay out of walls.
    fn way_out(&self, context: &Context, seconds: f32, pose: &mut Pose) -> Vec3 {
        let (figure, mut slide) = (context.figure, Vec3::ZERO);
        let from = context.center_of_mass() + Vec3::Y * 0.5 * context.step_up();
        for share in [0.2, 0.4, 0.6, 0.8, 1.0] {
            let ground = self.pose_at(context, self.time + share * (seconds - self.time), pose).position.y;
            pose.place();
            for body in [0, figure.head()] {
                let (bound, center) = (&context.binding.bodies[body], pose.center(body) + slide);
                // Above the risers of stairs.
                let center = center.with_y(center.y.max(ground + context.step_up()));
                let crossed = context.terrain.cast(from, center);
                for face in crossed.into_iter().chain(
                    context
                        .terrain
                        .near(center, bound.reach + ROOM * figure.leg)
                        .filter(|_| crossed.is_none()),
                ) {
                    let depth = ROOM * figure.leg
                        - face.gap(bound.deepest_point(&pose.frames[body], face.normal) + slide);
                    if face.is_wall() && face.point.y > ground + 0.9 * context.step_up() {
                        slide += face.normal.with_y(0.0) * depth.max(0.0);
                    }
                }
            }
        }
        slide + Vec3::Y * self.slope.dot(slide)
    }
}
