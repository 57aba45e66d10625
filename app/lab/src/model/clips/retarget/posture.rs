//! How a rest pose differs from a T-pose: upright, facing +Z, arms level with palms down, legs straight, feet flat.

use super::Actor;
use super::feet::Foot;
use super::geometry::{arc, frame, right_angled, twist_angle};
use crate::model::anatomy::{Finger, Part, Role, Side};
use crate::model::hierarchy::Hierarchy;
use glam::{Quat, Vec3};

/// Of the rig's size: how far a joint may be from its twin's mirror image in a pose that was built, not captured.
const SYMMETRY: f32 = 0.05;
/// Radians that a built pose's hips may be from square to the axes, and its back from upright or level.
const SQUARE: f32 = 0.1;
const LEAN: f32 = 0.6;
/// Radians that an elbow or knee must be bent to show which way its hinge lies.
const BENT: f32 = 0.45;

pub(super) struct Posture {
    /// Per bone, the world rotation that takes its part of the body from the T-pose to the rest pose.
    pub rest_from_t_pose: Vec<Quat>,
    /// Left, then right.
    pub feet: [Option<Foot>; 2],
}

impl Posture {
    pub(super) fn of(actor: &Actor) -> Self {
        let neutral = neutral_trunk(actor);
        let hips = neutral.or(girdle(actor, Part::UpperLeg)).unwrap_or_default();
        let chest = neutral.or(girdle(actor, Part::UpperArm)).unwrap_or(hips);
        // However a person leans, the head is kept about level.
        let is_upright = neutral.is_none() && (chest * Vec3::Y).angle_between(Vec3::Y) < LEAN;
        let head = frame(Vec3::Y, hips.slerp(chest, 0.5) * Vec3::X).filter(|_| is_upright).unwrap_or(chest);
        let trunk =
            [hips, hips.slerp(chest, 0.4), hips.slerp(chest, 0.8), chest, chest.slerp(head, 0.5), head];
        let mut parts = Parts { actor, turns: vec![None; actor.rest.len()] };
        Role::TRUNK.into_iter().zip(trunk).for_each(|(role, turn)| parts.set(role, turn));
        let feet = Side::BOTH.map(|side| {
            let outward = if side == Side::Left { Vec3::X } else { Vec3::NEG_X };
            parts.set(Role::Sided(side, Part::Shoulder), chest);
            let forearm = parts.limb(Part::ARM.map(|part| Role::Sided(side, part)), chest, outward, Vec3::Z);
            parts.hand(side, forearm, outward);
            let shin =
                parts.limb(Part::LEG.map(|part| Role::Sided(side, part)), hips, Vec3::NEG_Y, Vec3::NEG_Z);
            let foot = Foot::of(actor, side, neutral.is_some(), shin)?;
            parts.set(Role::Sided(side, Part::Foot), actor.rest[foot.bone].rotation * foot.flat.inverse());
            Some(foot)
        });
        // A bone with no turn of its own goes with its parent.
        for (bone, parent) in actor.body().links() {
            parts.turns[bone] = parts.turns[bone].or(parts.turns[parent]);
        }
        Self { rest_from_t_pose: parts.turns.iter().map(|turn| turn.unwrap_or(hips)).collect(), feet }
    }
}

/// The trunk's frame, if the rest pose is symmetrical and square to the axes. The curve of such a back is the
/// character's own and is kept, so the frame has only right angles.
pub(super) fn neutral_trunk(actor: &Actor) -> Option<Quat> {
    let found = girdle(actor, Part::UpperLeg).or(girdle(actor, Part::UpperArm))?;
    let square = right_angled().find(|square| square.angle_between(found) < LEAN)?;
    let left = square * Vec3::X;
    let middle = actor.at(Role::Hips)?;
    let is_mirrored = |part: &Part| {
        twins(actor, *part).is_none_or(|[ours, twin]| {
            (ours - middle).reflect(left).distance(twin - middle) < SYMMETRY * actor.size
        })
    };
    (left.angle_between(found * Vec3::X) < SQUARE && Part::ARM.iter().chain(&Part::LEG).all(is_mirrored))
        .then_some(square)
}

fn twins(actor: &Actor, part: Part) -> Option<[Vec3; 2]> {
    Some([actor.at(Role::Sided(Side::Left, part))?, actor.at(Role::Sided(Side::Right, part))?])
}

/// The frame of the hips or the chest: up along the back, and left across the pair of limbs that hangs there.
fn girdle(actor: &Actor, limb: Part) -> Option<Quat> {
    let middle = |part: Part| twins(actor, part).map(|[left, right]| left.midpoint(right));
    let top = middle(Part::UpperArm).or(actor.at(Role::Head))?;
    let [left, right] = twins(actor, limb)?;
    frame(top - middle(Part::UpperLeg).or(actor.at(Role::Hips))?, left - right)
}

struct Parts<'a> {
    actor: &'a Actor<'a>,
    turns: Vec<Option<Quat>>,
}

impl Parts<'_> {
    fn set(&mut self, role: Role, turn: Quat) {
        if let Some(bone) = self.actor.find(role) {
            self.turns[bone] = Some(turn);
        }
    }

    /// From one joint to the next, or to its first child if the next has no bone.
    fn segment(&self, from: Role, to: Role) -> Option<Vec3> {
        let bone = self.actor.find(from)?;
        let child = || self.actor.body().parents().iter().position(|&parent| parent == Some(bone));
        self.actor.span(bone, self.actor.find(to).or_else(child)?).try_normalize()
    }

    /// A limb that lies `along` in the T-pose and `folds` that way. Returns its lower half's turn.
    fn limb(&mut self, [upper, lower, end]: [Role; 3], trunk: Quat, along: Vec3, folds: Vec3) -> Quat {
        let first = self.segment(upper, lower).unwrap_or(trunk * along);
        let second = self.segment(lower, end).unwrap_or(first);
        let mut turn = arc(trunk * along, first) * trunk;
        if first.angle_between(second) > BENT {
            let roll = twist_angle(arc(turn * folds, second.reject_from(first)), first);
            // A joint that folds the other way, as a bird's does, is not a limb rolled half round.
            if roll.abs() < std::f32::consts::FRAC_PI_2 {
                turn = Quat::from_axis_angle(first, roll) * turn;
            }
        }
        self.set(upper, turn);
        turn = arc(first, second) * turn;
        self.set(lower, turn);
        turn
    }

    /// A hand with no fingers to show how it lies is taken to be in line with its forearm.
    fn hand(&mut self, side: Side, forearm: Quat, outward: Vec3) {
        let knuckle = |finger| self.actor.at(Role::Finger(side, finger, 0));
        let palm = || {
            let (index, last) = (knuckle(Finger::Index)?, knuckle(Finger::Little).or(knuckle(Finger::Ring))?);
            let along = index.midpoint(last) - self.actor.at(Role::Sided(side, Part::Hand))?;
            Some(frame(along, index - last)? * frame(outward, Vec3::Z)?.inverse())
        };
        let hand = palm().unwrap_or(forearm);
        self.set(Role::Sided(side, Part::Hand), hand);
        for finger in [Finger::Index, Finger::Middle, Finger::Ring, Finger::Little] {
            let mut turn = hand;
            for joint in 0..2 {
                let [from, to] = [joint, joint + 1].map(|joint| Role::Finger(side, finger, joint));
                turn = arc(turn * outward, self.segment(from, to).unwrap_or_default()) * turn;
                self.set(from, turn);
            }
        }
    }
}
