//! The mannequin's controls. Angles are in degrees and places in metres; a limb's X points outward.

use super::RIGHT_GRIP;
use super::bones::{ANKLE, BALL};
use crate::armature::{Armature, Side};
use crate::motion::{Goal, Posture, swing, turn};
use crate::spline::ease;
use glam::{Mat3, Quat, Vec3, vec3};

/// The back edge of the sole, from the spot under the ankle.
const HEEL: Vec3 = vec3(0.0, 0.0, -0.062);

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub hips: Vec3,
    /// Pitch, yaw and roll of the pelvis.
    pub pelvis: Vec3,
    /// The chest's pitch, yaw and roll beyond the pelvis's.
    pub spine: Vec3,
    /// The head's, beyond the chest's.
    pub head: Vec3,
    pub arms: [Arm; 2],
    pub legs: [Leg; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    /// Forward, outward and twisted inward, from hanging. With a goal, this points the elbow.
    pub swing: Vec3,
    pub elbow: f32,
    /// Bent toward the palm, tilted toward the thumb, and turned palm down.
    pub wrist: Vec3,
    /// 0 is a flat hand and 1 a fist.
    pub grip: f32,
    /// The shoulder's lift and reach forward, beyond what the swing brings.
    pub shrug: [f32; 2],
    pub goal: Option<Goal>,
}

#[derive(Clone, Copy)]
pub(super) struct Leg {
    swing: Vec3,
    knee: f32,
    /// Toes pointed down.
    ankle: f32,
    /// Bent up.
    toes: f32,
    goal: Option<Goal>,
}

impl Arm {
    pub fn new(swing: Vec3, elbow: f32) -> Self {
        Self { swing, elbow, wrist: vec3(6.0, 0.0, 12.0), grip: 0.3, shrug: [0.0; 2], goal: None }
    }

    /// Holds the wrist at a place, with the fingers pointing and the palm facing these ways.
    pub fn placing(self, wrist: Vec3, fingers: Vec3, palm: Vec3, weight: f32) -> Self {
        Self { goal: Some(Goal { place: wrist, rotation: hand_rotation(fingers, palm), weight }), ..self }
    }

    /// Closes the hand round a place.
    pub fn gripping(self, place: Vec3, fingers: Vec3, palm: Vec3) -> Self {
        let wrist = place - hand_rotation(fingers, palm) * Side::Right.point(RIGHT_GRIP.into());
        self.placing(wrist, fingers, palm, 1.0)
    }
}

fn hand_rotation(fingers: Vec3, palm: Vec3) -> Quat {
    let (along, back) = (fingers.normalize(), -palm.reject_from(fingers).normalize());
    Quat::from_mat3(&Mat3::from_cols(along, back, along.cross(back)))
}

impl Leg {
    /// A foot on, or above, the spot that is under its ankle when it stands flat. `roll` is how far it rocks
    /// back on the heel, how far it rises on the ball, and how far it turns out.
    pub fn standing(spot: Vec3, roll: Vec3) -> Self {
        let [heel, rise, out] = roll.to_array().map(f32::to_radians);
        let (ankle, ball) = (Vec3::from(ANKLE).with_x(0.0), Vec3::from(BALL).with_x(0.0));
        let about = |pivot: Vec3, rotation: Quat, point: Vec3| pivot + rotation * (point - pivot);
        let risen = about(ball, Quat::from_rotation_x(rise), ankle);
        let rocked = about(HEEL, Quat::from_rotation_x(-heel), risen);
        let place = spot + about(ball, Quat::from_rotation_y(out), rocked);
        let rotation = Quat::from_rotation_y(out) * Quat::from_rotation_x(rise - heel);
        let toes = roll.y * ease(spot.y, 0.22, 0.0);
        Self {
            toes,
            goal: Some(Goal { place, rotation, weight: 1.0 }),
            ..Self::free(vec3(25.0, 0.0, -roll.z), 30.0, 0.0)
        }
    }

    /// Turns the knee out, beyond the way that the foot points from the pelvis.
    pub fn knee_out(self, degrees: f32) -> Self {
        Self { swing: self.swing - Vec3::Z * degrees, ..self }
    }

    /// A leg in the air.
    pub fn free(swing: Vec3, knee: f32, ankle: f32) -> Self {
        Self { swing, knee, ankle, toes: 0.0, goal: None }
    }
}

impl Pose {
    /// Turns the head to this pitch, yaw and roll in the rig's space, whatever an upright trunk is doing.
    pub fn looking(self, gaze: Vec3) -> Self {
        Self { head: gaze - self.pelvis - self.spine, ..self }
    }

    pub fn solve<'a>(&self, armature: &'a Armature) -> Posture<'a> {
        let mut posture = Posture::new(armature, self.hips, self.pelvis);
        for (bone, share) in [("spine", 0.36), ("chest", 0.36), ("upperChest", 0.28)] {
            posture.set(bone, turn(self.spine * share));
        }
        posture.set("neck", turn(self.head * 0.45));
        posture.set("head", turn(self.head * 0.55));
        for side in Side::BOTH {
            solve_arm(&mut posture, side, &self.arms[side as usize]);
            solve_leg(&mut posture, side, &self.legs[side as usize]);
        }
        posture
    }
}

fn solve_arm(posture: &mut Posture, side: Side, arm: &Arm) {
    // The collarbone follows the arm up and forward, as a real one does.
    let lift = arm.shrug[0] - 3.0 + 24.0 * ease(arm.swing.truncate().length(), 40.0, 180.0);
    let shoulder = turn(vec3(0.0, -arm.shrug[1] - 0.07 * arm.swing.x, lift));
    posture.set_on(side, "leftShoulder", shoulder);
    let upper = shoulder.inverse() * swing(arm.swing) * turn(vec3(0.0, 0.0, -90.0));
    let hand = Quat::from_rotation_x(arm.wrist.z.to_radians()) * turn(vec3(0.0, -arm.wrist.y, -arm.wrist.x));
    let hinge = posture.hinge(side, "leftUpperArm", Vec3::NEG_Y);
    posture.pose_limb(hinge, upper, arm.elbow, hand);
    if let Some(goal) = arm.goal {
        posture.reach(hinge, goal);
    }

    // The index finger trails the others until the fist closes.
    let index = arm.grip * (0.65 + 0.35 * arm.grip);
    for (bone, degrees) in [
        ("leftIndexProximal", 82.0 * index),
        ("leftIndexIntermediate", 98.0 * index),
        ("leftIndexDistal", 60.0 * index),
        ("leftMiddleProximal", 82.0 * arm.grip),
        ("leftMiddleIntermediate", 98.0 * arm.grip),
        ("leftMiddleDistal", 60.0 * arm.grip),
    ] {
        posture.set_on(side, bone, turn(vec3(0.0, 0.0, -degrees)));
    }
    posture.set_on(side, "leftThumbProximal", turn(vec3(48.0, 14.0, -8.0) * arm.grip + vec3(0.0, 6.0, 0.0)));
    posture.set_on(side, "leftThumbDistal", turn(vec3(20.0, 55.0, 0.0) * arm.grip));
}

fn solve_leg(posture: &mut Posture, side: Side, leg: &Leg) {
    let hinge = posture.hinge(side, "leftUpperLeg", Vec3::X);
    posture.pose_limb(hinge, swing(leg.swing), leg.knee, turn(Vec3::X * leg.ankle));
    if let Some(goal) = leg.goal {
        posture.reach(hinge, goal);
    }
    posture.set_on(side, "leftToes", turn(Vec3::NEG_X * leg.toes));
}
