//! Joint limits that give way to the keyframes. Real clips break anatomy, and fixed limits would fight them.

use crate::constants::{HINGE_SWING, LIMIT_CLOSING_SPEED, LIMIT_MARGIN, TWIST_FREE_ANGLE, TWIST_FREE_SWING};
use crate::math::lanes::{Four, Rotations, Vectors, fours};
use crate::math::{Number, Rigid, arctangent_ratio, rotate, turn_of};
use crate::tuning::ragdoll::Limit;
use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// A cone and a range of twist, in radians.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Range {
    pub swing: f32,
    pub twist: [f32; 2],
}

/// Coordinates of a joint, in radians, that must stay within `most` of zero.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bound {
    pub place: Vec3A,
    pub most: f32,
    /// Each column is how fast a turn about the parent's axes changes one coordinate.
    pub gradients: Mat3A,
}

/// A joint's limit as it was tuned.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BoundLimit {
    /// The middle of the range, in the parent body's frame.
    pub parent_from_limit: Quat,
    pub child_from_limit: Quat,
    pub tuned: Range,
    /// In the parent body's frame, if this is a hinge.
    pub hinge_axis: Option<Vec3A>,
    /// Of rotations that the tuned range holds with its margin: the squared sine of half the most swing, and the tangents
    /// of half the least and the most twist.
    well_inside: [f32; 3],
}

/// A joint's limit, and how far it is open now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LiveLimit<'a> {
    pub bound: &'a BoundLimit,
    pub open: Range,
}

/// Per body, of which the root has none.
#[derive(Debug, Default)]
pub(crate) struct BoundLimits {
    pub each: Vec<Option<BoundLimit>>,
    fours: Vec<FourLimits>,
}

/// One in each vector lane. A body without a limit has any.
#[derive(Debug)]
struct FourLimits {
    from_parent: Rotations,
    to_child: Rotations,
    /// The swing, the least twist and the most.
    tuned: Vectors,
}

impl Range {
    #[inline]
    fn to_vector(self) -> Vec3A {
        Vec3A::new(self.swing, self.twist[0], self.twist[1])
    }
}

impl BoundLimits {
    pub fn new(each: Vec<Option<BoundLimit>>) -> Self {
        let of_four = |four: Four| {
            let turns = |of: fn(&BoundLimit) -> Quat| {
                Rotations::of(four, |it| each[it].as_ref().map_or(Quat::IDENTITY, of))
            };
            FourLimits {
                from_parent: turns(|it| it.parent_from_limit.conjugate()),
                to_child: turns(|it| it.child_from_limit),
                tuned: Vectors::of(four, |it| each[it].map_or(Vec3A::ZERO, |it| it.tuned.to_vector())),
            }
        };
        Self { fours: fours(each.len()).map(of_four).collect(), each }
    }

    /// Closes the `open` ranges toward the tuned ones for `seconds`, and widens them to hold the joints that are `held`.
    pub fn follow(&self, open: &mut [Range], joints: &[Rigid], held: impl Fn(usize) -> bool, seconds: f32) {
        let (closing, half_turn) = (LIMIT_CLOSING_SPEED * seconds, Vec4::splat(PI));
        for (four, FourLimits { from_parent, to_child, tuned: Vectors(tuned) }) in
            fours(joints.len()).zip(&self.fours)
        {
            let Vectors([cone, least, most]) = Vectors::of(four, |it| open[it].to_vector());
            let cone = (cone - closing).max(tuned[0]);
            let closing =
                Vec4::select(cone.cmplt(Vec4::splat(TWIST_FREE_SWING)), Vec4::splat(closing), Vec4::ZERO);
            let (least, most) = ((least + closing).min(tuned[1]), (most - closing).max(tuned[2]));
            let (swing, twist) =
                four_angles(*from_parent * Rotations::of(four, |it| joints[it].rotation) * *to_child);
            // A twist that passes half a turn comes back from the other side, through any stop that is left there.
            let is_free =
                swing.cmpgt(Vec4::splat(TWIST_FREE_SWING)) | twist.abs().cmpgt(Vec4::splat(TWIST_FREE_ANGLE));
            let widened = Vectors([
                cone.max(swing + LIMIT_MARGIN).min(half_turn),
                Vec4::select(is_free, -half_turn, least.min(twist - LIMIT_MARGIN).max(-half_turn)),
                Vec4::select(is_free, half_turn, most.max(twist + LIMIT_MARGIN).min(half_turn)),
            ]);
            let ranges = [Vectors([cone, least, most]).apart(), widened.apart()];
            for (lane, body) in four.into_iter().enumerate() {
                let range = ranges[usize::from(held(body))][lane];
                open[body] = Range { swing: range.x, twist: [range.y, range.z] };
            }
        }
    }
}

/// Those of all a character's joints.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits<'a> {
    pub bound: &'a [Option<BoundLimit>],
    pub open: &'a [Range],
}

impl<'a> Limits<'a> {
    #[inline]
    pub fn of(&self, body: usize) -> Option<LiveLimit<'a>> {
        Some(LiveLimit { bound: self.bound[body].as_ref()?, open: self.open[body] })
    }
}

impl BoundLimit {
    pub fn new(limit: &Limit) -> Self {
        let child_from_limit = Quat::from_array(limit.frame).normalize();
        let parent_from_limit = (Quat::from_array(limit.center) * child_from_limit).normalize();
        let tuned = Range { swing: limit.swing.to_radians(), twist: limit.twist.map(f32::to_radians) };
        let half = |angle: f32| libm::sincosf(0.5 * angle);
        let swing = half((tuned.swing - LIMIT_MARGIN).clamp(0.0, TWIST_FREE_SWING)).0;
        let [least, most] = [tuned.twist[0] + LIMIT_MARGIN, tuned.twist[1] - LIMIT_MARGIN]
            .map(|it| half(it.clamp(-TWIST_FREE_ANGLE, TWIST_FREE_ANGLE)));
        let well_inside = [swing * swing, least.0 / least.1, most.0 / most.1];
        let hinge_axis = (tuned.swing < HINGE_SWING).then(|| (parent_from_limit * Vec3::X).into());
        Self { parent_from_limit, child_from_limit, tuned, hinge_axis, well_inside }
    }

    /// The axis about which a hinge that has this rotation turns toward the middle of its range.
    pub fn folding_axis(&self, rotation: Quat) -> Option<Vec3> {
        let middle = 0.5 * (self.tuned.twist[0] + self.tuned.twist[1]);
        Some(Vec3::from(self.hinge_axis?) * (middle - angles(self.turn(rotation)).1).signum())
    }

    #[inline]
    fn is_well_inside(&self, turn: Quat) -> bool {
        let [swing, least, most] = self.well_inside;
        turn.y * turn.y + turn.z * turn.z < swing && least * turn.w < turn.x && turn.x < most * turn.w
    }

    /// The shortest turn from the middle of the range.
    #[inline]
    fn turn(&self, rotation: Quat) -> Quat {
        let turn = self.parent_from_limit.conjugate() * rotation * self.child_from_limit;
        turn * 1.0_f32.copysign(turn.w)
    }
}

impl LiveLimit<'_> {
    /// How far a rotation is inside the open range, in radians; negative outside.
    pub fn room(&self, rotation: Quat) -> f32 {
        let (swing, twist) = angles(self.bound.turn(rotation));
        let [least, most] = self.open.twist;
        let twist_room = if most - least < 2.0 * PI { (twist - least).min(most - twist) } else { PI };
        twist_room.min(self.open.swing - swing)
    }

    /// For the swing and for the twist, if it is out by over `slack` radians: how fast a turn about each of the
    /// parent's axes brings it back, and how far out it is.
    pub fn excesses(&self, rotation: Quat, slack: f32) -> impl Iterator<Item = (Vec3, f32)> {
        let turn = self.bound.turn(rotation);
        let (swing, twist) = angles(turn);
        let (over_swing, over_twist) =
            (swing - self.open.swing, twist - twist.clamp(self.open.twist[0], self.open.twist[1]));
        let swung = (over_swing > slack).then(|| (-swing_of(turn).xyz().normalize_or(Vec3::Y), over_swing));
        let twisted = (over_twist.abs() > slack).then(|| {
            let axis = turn * Vec3::X;
            ((axis + Vec3::X) / (1.0 + axis.x).max(0.1) * -over_twist.signum(), over_twist.abs())
        });
        swung.into_iter().chain(twisted).map(|(back, excess)| (self.bound.parent_from_limit * back, excess))
    }

    /// The swing's bound and the twist's, each if the rotation is within `near` radians of it.
    #[inline]
    pub fn bounds(&self, rotation: Quat, near: f32) -> [Option<Bound>; 2] {
        let turn = self.bound.turn(rotation);
        let ((angle, twist), [least, most]) = (angles(turn), self.open.twist);
        let (twist, most_twist) = (twist - 0.5 * (least + most), 0.5 * (most - least));
        // One that is wide open has no end.
        let are_near = [(angle, self.open.swing), (twist.abs(), most_twist)]
            .map(|(out, most)| most < PI && out + near >= most);
        if are_near == [false; 2] {
            return [None; 2];
        }
        let swing = swing_of(turn);
        let to_parent = |axis: Vec3A| rotate(self.bound.parent_from_limit, axis);
        let swung = || {
            let (axis, sine) = Vec3A::from(swing.xyz()).normalize_and_length();
            let axis = if sine > 0.0 { axis } else { Vec3A::Y };
            let round = Vec3A::X.cross(axis);
            // Going round the cone is a longer way in these coordinates than it is on the sphere.
            let across = rotate(swing, round) * (angle / (2.0 * sine * swing.w).max(0.2)).max(1.0);
            let gradient = |own: usize| to_parent(axis * axis[own] + across * round[own]);
            Bound {
                place: axis * angle,
                most: self.open.swing,
                gradients: Mat3A::from_cols(Vec3A::ZERO, gradient(1), gradient(2)),
            }
        };
        let twisted = || {
            let tip = rotate(swing, Vec3A::X);
            let gradient = to_parent((tip + Vec3A::X) / (1.0 + tip.x).max(0.1));
            Bound {
                place: Vec3A::X * twist,
                most: most_twist,
                gradients: Mat3A::from_cols(gradient, Vec3A::ZERO, Vec3A::ZERO),
            }
        };
        [are_near[0].then(swung), are_near[1].then(twisted)]
    }

    /// The nearest rotation inside the open range, if this one is outside.
    pub fn clamp(&self, rotation: Quat) -> Option<Quat> {
        let turn = self.bound.turn(rotation);
        if self.bound.is_well_inside(turn) {
            return None;
        }
        let (angle, twist) = angles(turn);
        let allowed_twist = twist.clamp(self.open.twist[0], self.open.twist[1]);
        if angle <= self.open.swing && allowed_twist == twist {
            return None;
        }
        let swing = turn_of(swing_of(turn).xyz().normalize_or(Vec3::Y) * angle.min(self.open.swing));
        let turn = swing * turn_of(Vec3::X * allowed_twist);
        Some((self.bound.parent_from_limit * turn * self.bound.child_from_limit.conjugate()).normalize())
    }
}

/// A turn's swing, which comes after its twist about X.
fn swing_of(turn: Quat) -> Quat {
    let twist = glam::Vec2::new(turn.x, turn.w).normalize_or(glam::Vec2::Y);
    turn * Quat::from_xyzw(-twist.x, 0.0, 0.0, twist.y)
}

/// The angles of a short turn's swing and twist, by the tangents of their quarters.
#[inline]
fn angles(turn: Quat) -> (f32, f32) {
    let (sine, cosine) =
        ((turn.y * turn.y + turn.z * turn.z).sqrt(), (turn.x * turn.x + turn.w * turn.w).sqrt());
    (angle_of(sine / (1.0 + cosine)), angle_of(turn.x / (cosine + turn.w).max(f32::MIN_POSITIVE)))
}

/// The same for four turns, which may go the long way round.
#[inline]
fn four_angles(Rotations([x, y, z, w]): Rotations) -> (Vec4, Vec4) {
    let (sine, cosine) = ((y * y + z * z).sqrt(), (x * x + w * w).sqrt());
    (
        angle_of(sine / (1.0 + cosine)),
        angle_of(x / (cosine + w.abs()).max(Vec4::splat(f32::MIN_POSITIVE)).copysign(w)),
    )
}

#[inline(always)]
fn angle_of<T: Number>(quarter_tangent: T) -> T {
    quarter_tangent * 4.0 * arctangent_ratio(quarter_tangent * quarter_tangent)
}
