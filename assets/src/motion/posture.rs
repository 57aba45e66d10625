//! One frame of an armature, posed by rotations and two-bone IK.

use crate::armature::{Armature, Side};
use glam::{EulerRot, Quat, Vec3};

/// The share of a limb's length beyond which IK eases off, since a knee that locks straight pops.
const SOFT_REACH: f32 = 0.994;
/// The share that a limb approaches and never passes.
const FULL_REACH: f32 = 0.9992;

/// A rotation from degrees of pitch (forward), yaw (to the left) and roll (left side up).
pub(crate) fn turn(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// The rotation of a hanging left limb from degrees forward, outward and twisted inward.
pub(crate) fn swing(degrees: Vec3) -> Quat {
    let [forward, out, twist] = degrees.to_array().map(f32::to_radians);
    Quat::from_scaled_axis(Vec3::new(-forward, 0.0, out)) * Quat::from_rotation_y(-twist)
}

/// Where a wrist or ankle should be, in the rig's space but with X outward.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub place: Vec3,
    pub rotation: Quat,
    /// 0 leaves the limb as posed.
    pub weight: f32,
}

/// Three bones whose middle joint bends about one axis, which is square to both segments.
#[derive(Clone, Copy)]
pub(crate) struct Hinge {
    pub side: Side,
    /// The first bone; the other two follow it in the skeleton.
    pub upper: usize,
    /// For the left limb; a positive turn about it bends the joint.
    pub axis: Vec3,
}

/// Rotations relative to the parent, and the place of the one bone that travels.
pub(crate) struct Posture<'a> {
    armature: &'a Armature,
    pub rotations: Vec<Quat>,
    pub hips: Vec3,
}

impl<'a> Posture<'a> {
    /// Every armature starts with `root`, which stays at the origin, and `hips`.
    pub const HIPS: usize = 1;

    pub fn new(armature: &'a Armature, hips: Vec3, hips_turn: Vec3) -> Self {
        let mut rotations = vec![Quat::IDENTITY; armature.joints.len()];
        rotations[Self::HIPS] = turn(hips_turn);
        Self { armature, rotations, hips }
    }

    pub fn set(&mut self, bone: &str, rotation: Quat) {
        self.rotations[self.armature.bone(bone)] = rotation;
    }

    pub fn set_on(&mut self, side: Side, left_bone: &str, rotation: Quat) {
        self.rotations[self.armature.bone_on(side, left_bone)] = side.rotation(rotation);
    }

    pub fn hinge(&self, side: Side, left_upper: &str, axis: Vec3) -> Hinge {
        Hinge { side, upper: self.armature.bone_on(side, left_upper), axis }
    }

    /// A bone's joint and rotation in the rig's space.
    fn placed(&self, bone: usize) -> (Vec3, Quat) {
        match self.armature.skeleton.parents()[bone] {
            Some(parent) if bone != Self::HIPS => {
                let (place, rotation) = self.placed(parent);
                let offset = self.armature.joints[bone] - self.armature.joints[parent];
                (place + rotation * offset, rotation * self.rotations[bone])
            }
            _ => (self.hips, self.rotations[Self::HIPS]),
        }
    }

    /// Gives a bone this rotation in the rig's space.
    pub fn orient(&mut self, bone: usize, rig_from_bone: Quat) {
        self.rotations[bone] =
            (self.rotations[bone] * self.placed(bone).1.inverse() * rig_from_bone).normalize();
    }

    /// Poses a limb as a left one: its first bone, degrees of bend beyond the rest pose, and its last bone.
    pub fn pose_limb(&mut self, hinge: Hinge, upper: Quat, bend: f32, end: Quat) {
        let rotations = [upper, Quat::from_axis_angle(hinge.axis, bend.to_radians()), end];
        self.rotations[hinge.upper..][..3]
            .copy_from_slice(&rotations.map(|rotation| hinge.side.rotation(rotation)));
    }

    /// Brings a posed limb to a goal by bending it and swinging it the shortest way, so the pose points the joint.
    pub fn reach(&mut self, Hinge { side, upper, axis }: Hinge, goal: Goal) {
        let joints = &self.armature.joints[upper..][..3];
        let (first, second) = (joints[1] - joints[0], joints[2] - joints[1]);
        let (root, rig_from_upper) = self.placed(upper);
        let (posed_end, rig_from_posed_end) = self.placed(upper + 2);
        let to_target = posed_end.lerp(side.point(goal.place), goal.weight) - root;

        // Not `TwoBones`: its rounding differs, and the reference takes' falls start from these clips bit for bit.
        let (a, b) = (first.length(), second.length());
        let distance = (a + b) * soften(to_target.length() / (a + b));
        let bend = libm::acosf(((distance * distance - a * a - b * b) / (2.0 * a * b)).clamp(-1.0, 1.0));
        let lower = side.rotation(Quat::from_axis_angle(axis, bend - first.angle_between(second)));
        let pointing = rig_from_upper * (first + lower * second);

        self.orient(upper, shortest_arc(pointing, to_target) * rig_from_upper);
        self.rotations[upper + 1] = lower;
        self.orient(upper + 2, rig_from_posed_end.slerp(side.rotation(goal.rotation), goal.weight));
    }
}

fn soften(reach: f32) -> f32 {
    let room = FULL_REACH - SOFT_REACH;
    if reach < SOFT_REACH { reach } else { FULL_REACH - room * libm::expf((SOFT_REACH - reach) / room) }
}

/// Unlike `Quat::from_rotation_arc`, this does not snap to the identity at small angles.
fn shortest_arc(from: Vec3, to: Vec3) -> Quat {
    let (from, to) = (from.normalize(), to.normalize());
    Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}
