//! Carries keyframes that were made on a floor over a stage's ground, and over what can be climbed. The root rides it,
//! and each leg bends so that its foot keeps the clearance that it was keyed with. It depends on the keys alone, so a
//! take scrubs through it.

use super::keys::Segment;
use super::rise::Rise;
use crate::model::anatomy::{Part, Role};
use crate::model::clips::bend_knee;
use crate::model::profiles::feet;
use crate::take::Shot;
use crate::take::stage::PlacedStage;
use glam::{Quat, Vec3};
use std::ops::Range;
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Ragdoll, Rigid, affine, file, from_affine, world_from_bones};

/// Metres at size 1, from the middle: the ground that a figure rides, and that a foot lies on.
const FIGURE_REACH: f32 = 0.45;
const FOOT_REACH: f32 = 0.1;
/// Rise over run: 40°. Steeper ground is a wall or a drop, and no footing.
pub(super) const STEEPEST: f32 = 0.84;
/// Metres at size 1 of keyed clearance, over which a foot ceases to care for the ground: in a kick or a leap.
const AIRBORNE: Range<f32> = 0.3..0.6;
/// The hips' height as a share of their standing height, over which a figure goes from lying on a slope to upright.
const RISING: Range<f32> = 0.25..0.5;
/// Of a leg's length: the most that its foot is moved, that the hips sink for it, and that it is straightened to.
const MOST_SHIFT: f32 = 0.6;
const MOST_SINKING: f32 = 0.35;
const STRAIGHTEST: f32 = 0.985;
/// Of a leg's length: a knee that is further out of line at rest shows which way it bends.
const BENT: f32 = 0.05;

#[derive(Debug)]
pub(in crate::take) struct Footing {
    pub(super) binding: Binding,
    pub(super) legs: Vec<Leg>,
}

/// Of bodies, whose axes at rest are the rig's.
#[derive(Debug)]
pub(super) struct Leg {
    pub upper: usize,
    pub lower: usize,
    /// The next below, and the one that stands. Both are `lower` where a leg has only two bodies.
    pub end: usize,
    pub foot: usize,
    /// They keep their keys under the foot.
    toes: Vec<usize>,
    /// Where the lower part ends, in the frame of `end`.
    pub ankle: Vec3,
    knee_ahead: Vec3,
    length: f32,
}

impl Leg {
    fn of(binding: &Binding, ragdoll: &Ragdoll, foot: usize) -> Option<Self> {
        let role = |body: usize| ragdoll.bodies[body].role.as_deref().and_then(Role::from_name);
        let is_of_a_leg = |&body: &usize| match role(body) {
            Some(Role::Sided(_, part)) => part != Part::Shoulder,
            role => role == Some(Role::Limb),
        };
        let mut chain: Vec<usize> = binding.chain(foot).take_while(is_of_a_leg).collect();
        let (upper, lower) = (chain.pop()?, chain.pop()?);
        let end = chain.pop().unwrap_or(lower);
        let ankle = if end == lower {
            binding.bodies[end].deepest_point(&Rigid::IDENTITY, Vec3::Y)
        } else {
            Vec3::ZERO
        };
        let [hip, knee, below] = [upper, lower, end].map(|body| Vec3::from(ragdoll.bodies[body].rest));
        let length = hip.distance(knee) + knee.distance(below + ankle);
        let bend = (knee - hip).reject_from_normalized((below + ankle - hip).try_normalize()?);
        let usual =
            if matches!(role(upper), Some(Role::Sided(_, Part::UpperArm))) { Vec3::NEG_Z } else { Vec3::Z };
        let knee_ahead = if bend.length() > BENT * length { bend.normalize() } else { usual };
        Some(Self { upper, lower, end, foot, toes: Vec::new(), ankle, knee_ahead, length })
    }

    /// How far the hip can be above an ankle that is `span` from it, seen from above.
    fn tallest(&self, level: &[Rigid], span: Vec3) -> f32 {
        let keyed = level[self.upper].position.distance(level[self.end].point(self.ankle));
        let longest = keyed.max(STRAIGHTEST * self.length);
        (longest * longest - span.with_y(0.0).length_squared()).max(0.0).sqrt()
    }

    /// How much lower than keyed its foot can reach.
    pub fn slack(&self, level: &[Rigid]) -> f32 {
        let span = level[self.upper].position - level[self.end].point(self.ankle);
        (self.tallest(level, span) - span.y).max(0.0)
    }

    /// The foot and its toes.
    pub fn soles(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.foot).chain(self.toes.iter().copied())
    }
}

impl Footing {
    pub fn new(binding: &Binding) -> Self {
        let ragdoll = &file(&binding.tuning).ragdoll;
        let mut legs: Vec<Leg> = Vec::new();
        for leg in feet(ragdoll).into_iter().filter_map(|foot| Leg::of(binding, ragdoll, foot)) {
            match legs.iter_mut().find(|known| known.upper == leg.upper) {
                Some(known) => known.toes.push(leg.foot),
                None => legs.push(leg),
            }
        }
        Self { binding: binding.clone(), legs }
    }

    /// Bends the legs of `pose`, and returns the root on the ground.
    pub fn follow(
        &self,
        shot: &Shot,
        segment: &Segment,
        time: f64,
        root: &Rigid,
        pose: &mut [Transform],
    ) -> Rigid {
        // A character that gets up has left the path, and is keyed from whatever it lies on.
        let (stage, climb) =
            (shot.stage.as_deref(), segment.on_path.then(|| self.climb(shot, segment, time)).flatten());
        if stage.is_none() && climb.is_none() {
            return *root;
        }
        let climb = climb.unwrap_or_default();
        let (binding, mut level) = (&self.binding, Vec::new());
        binding.place_bodies(&world_from_bones(&binding.skeleton, pose, &root.to_transform()), &mut level);
        let standing = file(&binding.tuning).ragdoll.bodies[0].rest[1].max(f32::EPSILON);
        let upright = eased(RISING, level[0].position.y / standing);
        let mut carry = self.ride(stage, climb.figure, root, &level, upright);

        let rises = climb.feet.into_iter().chain(std::iter::repeat(Rise::default()));
        let goals: Vec<(Vec3, Quat)> = self
            .legs
            .iter()
            .zip(rises)
            .map(|(leg, rise)| self.tread(stage, rise, leg, &level, &carry))
            .collect();
        let sinking = self.legs.iter().zip(&goals).map(|(leg, (wanted, _))| {
            let span = carry.point(level[leg.upper].position) - *wanted;
            (span.y - leg.tallest(&level, span)).min(MOST_SINKING * leg.length)
        });
        carry.position.y -= upright * sinking.fold(0.0, f32::max);

        // Each bone that moves, with its move in the world.
        let mut moves: Vec<(usize, Rigid)> = Vec::new();
        for (leg, (wanted, turn)) in self.legs.iter().zip(goals) {
            let [upper, lower, end, foot] =
                [leg.upper, leg.lower, leg.end, leg.foot].map(|it| carry * level[it]);
            let ankle = end.point(leg.ankle);
            let mut bent = [upper, lower, Rigid::new(ankle, end.rotation)];
            bend_knee([0, 1, 2], leg.knee_ahead, wanted, &mut bent);
            let shift = bent[2].position - ankle;
            for (body, from, to) in [
                (leg.upper, upper, bent[0]),
                (leg.lower, lower, bent[1]),
                (leg.foot, foot, Rigid::new(foot.position + shift, turn)),
                (leg.end, end, bent[2]),
            ] {
                let bone = binding.bodies[body].bone;
                if moves.iter().all(|(moved, _)| *moved != bone) {
                    moves.push((bone, to * from.inverse()));
                }
            }
        }
        let (root, parents) = (carry * *root, binding.skeleton.parents());
        let bones = world_from_bones(&binding.skeleton, pose, &root.to_transform());
        for &(bone, own) in &moves {
            let mut above = std::iter::successors(parents[bone], |&bone| parents[bone]);
            let inherited = above.find_map(|bone| moves.iter().find(|(moved, _)| *moved == bone));
            let change = inherited.map_or(own, |(_, inherited)| inherited.inverse() * own).to_affine();
            let local = from_affine(&(affine(&pose[bone]) * bones[bone].inverse() * change * bones[bone]));
            // A bone that a clip scales to nothing has no inverse.
            pose[bone] = if Vec3::from(local.translation).is_finite() { local } else { pose[bone] };
        }
        root
    }

    /// Between the hip joints.
    pub(super) fn middle(&self, level: &[Rigid]) -> Vec3 {
        let hips = self.legs.iter().map(|leg| level[leg.upper].position);
        hips.reduce(|sum, hip| sum + hip).map_or(level[0].position, |sum| sum / self.legs.len() as f32)
    }

    /// From the floor to the ground under the figure. One that lies tilts with it, and one on all fours pitches.
    fn ride(
        &self,
        stage: Option<&PlacedStage>,
        rise: Rise,
        root: &Rigid,
        level: &[Rigid],
        upright: f32,
    ) -> Rigid {
        let (pivot, ahead) =
            (self.middle(level).with_y(0.0), (root.rotation * Vec3::Z).with_y(0.0).normalize_or_zero());
        let (height, slope) =
            stage.map(|stage| stage.plane_at(pivot, FIGURE_REACH * self.binding.size)).unwrap_or_default();
        let (height, slope) = (height + rise.height, slope + rise.slope);
        let standing = if self.legs.len() > 2 { ahead * slope.dot(ahead) } else { Vec3::ZERO };
        let tilt = tilt_of(slope.lerp(standing, upright));
        Rigid::new(pivot.with_y(height) - tilt * pivot, tilt)
    }

    /// Where a leg's ankle should be, and its foot's rotation.
    fn tread(
        &self,
        stage: Option<&PlacedStage>,
        rise: Rise,
        leg: &Leg,
        level: &[Rigid],
        carry: &Rigid,
    ) -> (Vec3, Quat) {
        let (bodies, keyed, size) = (&self.binding.bodies, level[leg.foot], self.binding.size);
        let least = |of: &dyn Fn(usize) -> f32| leg.soles().map(of).fold(f32::MAX, f32::min);
        let (clearance, mut foot) =
            (least(&|it| bodies[it].deepest_point(&level[it], Vec3::Y).y), *carry * keyed);
        let share = 1.0 - eased(AIRBORNE, clearance / size);
        let mut turn = foot.rotation;
        if leg.foot != leg.lower {
            let under = foot.point(bodies[leg.foot].center);
            let slope = stage.map_or(Vec3::ZERO, |stage| stage.slope_underfoot(under, size));
            [foot.rotation, turn] = [slope, slope + rise.slope]
                .map(|slope| carry.rotation.lerp(tilt_of(slope), share) * keyed.rotation);
        }
        let most = MOST_SHIFT * leg.length;
        let found = least(&|it| {
            let frame = foot * keyed.inverse() * level[it];
            stage.map_or_else(
                || bodies[it].deepest_point(&frame, Vec3::Y).y,
                |stage| stage.clearance(&bodies[it], &frame),
            )
        });
        let shift = (clearance + rise.height - found).clamp(-most, most) * share;
        (carry.point(level[leg.end].point(leg.ankle)) + Vec3::Y * shift, turn)
    }
}

impl PlacedStage {
    /// What a foot lies on, for a figure of this size.
    pub(super) fn slope_underfoot(&self, point: Vec3, size: f32) -> Vec3 {
        self.plane_at(point, FOOT_REACH * size).1
    }

    /// The ground within `reach` of a point, evened out: its height, and its rise per metre along X and Z.
    fn plane_at(&self, point: Vec3, reach: f32) -> (f32, Vec3) {
        let (middle, most) = (self.height(point), STEEPEST * reach);
        let rise = |way: Vec3| (self.height(point + way * reach) - middle).clamp(-most, most);
        let [east, west, south, north] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(rise);
        let slope = Vec3::new(east - west, 0.0, south - north) / (2.0 * reach);
        (middle + (east + west + south + north) / 5.0, slope.clamp_length_max(STEEPEST))
    }
}

fn tilt_of(slope: Vec3) -> Quat {
    Quat::from_rotation_arc(Vec3::Y, (Vec3::Y - slope).normalize())
}

/// From 0 to 1 as a value crosses a range, with no kink at either end.
fn eased(range: Range<f32>, value: f32) -> f32 {
    let share = ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
