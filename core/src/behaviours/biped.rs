//! A biped's parts and measures, found from its bodies' roles.

use super::limb::Chain;
use crate::Error;
use crate::binding::Binding;
use crate::math::Rigid;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// m: the leg, from hip to ankle, at which the settings' seconds and hertz hold as written.
pub const HUMAN_LEG: f32 = 0.85;
/// A trunk whose rest pose is further from upright than this cosine is a quadruped's.
const UPRIGHT_TRUNK_COSINE: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Region {
    Trunk,
    /// Of this side, left first.
    Arm(usize),
    Leg(usize),
    /// A tail, an ear or the like, which keeps its profile's muscle.
    Other,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Biped {
    pub(super) legs: [Chain; 2],
    pub(super) arms: [Option<Chain>; 2],
    /// The neck and the head.
    pub(super) neck: Vec<usize>,
    /// The body that they stand on.
    pub(super) neck_base: usize,
    pub(super) regions: Vec<Region>,
    /// The rest pose in joint space.
    pub(super) rest_joints: Vec<Rigid>,
    /// Metres from hip to ankle.
    pub leg: f32,
    /// How many times longer than a human it takes over anything.
    pub(super) pace: f32,
    /// The point between the hip joints, in the root body's frame.
    pub(super) hip_center: Vec3,
    /// Metres from there to either of them.
    pub(super) hips_half: f32,
    /// Metres from the sole up to the ankle, and forward from the ankle to the middle of the foot.
    pub(super) ankle_height: f32,
    pub(super) instep: f32,
    /// Metres: the least that an ankle stands from the middle without the feet touching.
    pub(super) half_width: f32,
    /// The share of its length that a hanging arm stands out by, to clear the hips.
    pub(super) arm_spread: f32,
}

impl Biped {
    pub fn new(binding: &Binding) -> Result<Self, Error> {
        let refusal =
            |reason: &str| Error::invalid("balance", format!("only a biped can stand by itself: {reason}"));
        let (tuned, bodies) = (&binding.tuning.0.ragdoll.bodies, &binding.bodies);
        let find = |role: &str| {
            (0..tuned.len())
                .find(|&body| tuned[body].role.as_deref() == Some(role) && !bodies[body].passenger)
        };
        let limbs = |parts: [&str; 3], folds: Vec3| {
            [("left", 1.0), ("right", -1.0)].map(|(name, side)| {
                Chain::new(binding, parts.map(|part| find(&format!("{name}{part}"))), side, folds)
            })
        };
        let [Some(left), Some(right)] = limbs(["UpperLeg", "LowerLeg", "Foot"], Vec3::NEG_Z) else {
            let reason = "each leg needs bodies with the roles of an upper and a lower leg. Set the roles";
            return Err(refusal(reason));
        };
        let (legs, arms) = ([left, right], limbs(["UpperArm", "LowerArm", "Hand"], Vec3::Z));
        let at = |body: usize| binding.rest[body].position;
        let hip_center = at(left.upper).midpoint(at(right.upper));
        let top = arms[0].zip(arms[1]).map(|(left, right)| at(left.upper).midpoint(at(right.upper)));
        let top = top.or(find("head").map(at)).unwrap_or(hip_center + Vec3::Y);
        if (top - hip_center).normalize_or_zero().y < UPRIGHT_TRUNK_COSINE {
            return Err(refusal("this rig's trunk is not upright in its rest pose. Check its placement"));
        }

        let neck = ["neck", "head"].into_iter().filter_map(find).filter(|&body| body > 0);
        let neck: Vec<_> = neck.collect();
        let region = |body: usize| {
            let is_in = |limb: &Chain| binding.chain(body).any(|above| above == limb.upper);
            let mut tops =
                arms.iter().flatten().chain(&legs).map(|limb| limb.base).chain(neck.iter().copied());
            let bears = tops.any(|top| binding.chain(top).any(|above| above == body));
            let leg = legs.iter().position(is_in).map(Region::Leg);
            let arm = arms.iter().position(|arm| arm.as_ref().is_some_and(is_in)).map(Region::Arm);
            leg.or(arm).unwrap_or(if bears { Region::Trunk } else { Region::Other })
        };
        let extent =
            |body: usize, toward: Vec3| bodies[body].deepest_point(&Rigid::IDENTITY, -toward).dot(toward);
        let leg = left.length.min(right.length);
        let hips_half = (at(left.upper).x - at(right.upper).x).abs() / 2.0;
        let spread = |arm: Chain| {
            let hips = extent(0, Vec3::X).max(hips_half + extent(left.upper, Vec3::X));
            (hips + extent(arm.lower, Vec3::Z) - (at(arm.upper).x - hip_center.x).abs()) / arm.length
        };
        let joint = |(index, body): (usize, &crate::binding::BoundBody)| {
            Rigid::new(at(index) - body.parent.map_or(Vec3::ZERO, at), Quat::IDENTITY)
        };
        Ok(Self {
            regions: (0..bodies.len()).map(region).collect(),
            rest_joints: bodies.iter().enumerate().map(joint).collect(),
            pace: (leg / HUMAN_LEG).sqrt(),
            hip_center: hip_center - at(0),
            ankle_height: extent(left.end, Vec3::NEG_Y) + left.wrist.y,
            instep: (bodies[left.end].center.z - left.wrist.z) / 2.0,
            half_width: hips_half.max(extent(left.end, Vec3::NEG_X) + left.wrist.x),
            arm_spread: (arms[0].map_or(0.0, spread) + 0.1).clamp(0.15, 0.7),
            neck_base: neck.first().and_then(|&body| bodies[body].parent).unwrap_or(0),
            hips_half,
            leg,
            legs,
            arms,
            neck,
        })
    }

    /// The side of the arm that a body is in.
    pub(super) fn arm_of(&self, body: usize) -> Option<usize> {
        if let Region::Arm(side) = self.regions[body] { Some(side) } else { None }
    }
}
