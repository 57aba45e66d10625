//! What is odd about the roles that were found. A wrong guess nearly always shows in one of these.

use super::figure_pose::BONES_OF_A_CHARACTER;
use super::geometry::{Geometry, distance_to_segment, mean};
use super::names::{LimbKind, Slot, Word};
use super::relink::flesh_bones;
use super::role::{Part, Role, Side};
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;
use itertools::{Itertools, iproduct};

/// The most by which one half of a limb is longer than the other, and a limb longer than its twin.
const UNEVEN_HALVES: f32 = 2.6;
const UNEVEN_SIDES: f32 = 1.3;
/// Of the flesh: how much may hang from no part of the body, as hats and weapons do.
const LOOSE_SHARE: f32 = 0.2;

#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub role: Role,
    /// The bone that has the role, or that perhaps should.
    pub bone: Option<usize>,
    /// A sentence.
    pub reason: String,
    /// Whether no body is built so. Then it stands even if the user gave the role.
    pub is_firm: bool,
}

/// At most one for each role.
pub(super) fn of(geometry: &Geometry, roles: &[Option<Role>], knows_sides: bool) -> Vec<Doubt> {
    let mut doubts = Doubts { geometry, roles, flesh: flesh_bones(geometry), found: Vec::new() };
    doubts.impossible();
    doubts.trunk();
    doubts.names();
    for (side, limb) in iproduct!(Side::BOTH, [Part::LEG, Part::ARM]) {
        doubts.limb(side, limb);
    }
    let thigh = Role::Sided(Side::Left, Part::UpperLeg);
    if !knows_sides && thigh.find(roles).is_some() {
        doubts.add(thigh, "Nothing shows which way it faces, so left and right may be swapped.".into());
    }
    doubts.found.into_iter().unique_by(|doubt| doubt.role).collect()
}

/// Whether the head is nearer to the hips than the shoulders are, or on their other side.
fn misplaced_head(at: impl Fn(Role) -> Option<Vec3>) -> Option<()> {
    let middle = |part| mean(Side::BOTH.into_iter().filter_map(|side| at(Role::Sided(side, part))));
    let seat = middle(Part::UpperLeg).or(at(Role::Hips))?;
    let back = middle(Part::UpperArm)? - seat;
    ((at(Role::Head)? - seat).dot(back) < 0.6 * back.length_squared()).then_some(())
}

struct Doubts<'a> {
    geometry: &'a Geometry<'a>,
    roles: &'a [Option<Role>],
    flesh: Vec<usize>,
    found: Vec<Doubt>,
}

impl Doubts<'_> {
    fn add(&mut self, role: Role, reason: String) {
        self.found.push(Doubt { role, bone: role.find(self.roles), reason, is_firm: false });
    }

    /// What no body has.
    fn impossible(&mut self) {
        let across =
            |part| Some(self.at(Role::Sided(Side::Left, part))? - self.at(Role::Sided(Side::Right, part))?);
        let is_crossed = across(Part::UpperLeg)
            .zip(across(Part::UpperArm))
            .is_some_and(|(legs, arms)| legs.normalize_or_zero().dot(arms.normalize_or_zero()) < -0.5);
        let lacks_hips =
            self.at(Role::Hips).is_none() && self.roles.iter().flatten().any(|role| role.is_unique());
        for (is_so, role, reason) in [
            (lacks_hips, Role::Hips, "No bone is the hips."),
            (misplaced_head(|role| self.at(role)).is_some(), Role::Head, "The head is below the shoulders."),
            (
                is_crossed,
                Role::Sided(Side::Left, Part::UpperLeg),
                "The left leg is on the side of the right arm.",
            ),
        ] {
            let doubt = || Doubt { role, bone: role.find(self.roles), reason: reason.into(), is_firm: true };
            self.found.extend(is_so.then(doubt));
        }
    }

    fn at(&self, role: Role) -> Option<Vec3> {
        Some(self.geometry.at[role.find(self.roles)?])
    }

    fn name(&self, bone: usize) -> &str {
        &self.geometry.rig.skeleton.names()[bone]
    }

    fn trunk(&mut self) {
        let (geometry, roles) = (self.geometry, self.roles);
        let has = |part| Side::BOTH.iter().any(|&side| Role::Sided(side, part).find(roles).is_some());
        let (has_legs, has_arms) = (has(Part::UpperLeg), has(Part::UpperArm));
        let on_part = geometry.nearest_above(|bone| roles[bone].is_some());
        let carries_part = geometry.leads_to(|bone| roles[bone].is_some());
        let is_loose =
            |&&bone: &&usize| !carries_part[bone] && on_part[bone].is_none() && geometry.deforms[bone];
        let loose = self.flesh.iter().filter(is_loose).count();
        let above = geometry.nearest_above(|bone| self.flesh.binary_search(&bone).is_ok());
        let families = self.flesh.iter().map(|&bone| above[bone]).unique().count();
        let is_creature = roles.iter().any(|role| matches!(role, Some(Role::Fin | Role::Wing | Role::Tail)));
        if loose > 2 && loose as f32 > LOOSE_SHARE * self.flesh.len() as f32 {
            self.add(Role::Hips, format!("{loose} bones that move the skin hang from no part of the body."));
        } else if !has_legs
            && !has_arms
            && !is_creature
            && self.flesh.len() >= BONES_OF_A_CHARACTER
            && families + 2 < self.flesh.len()
        {
            self.add(Role::Hips, "No arms or legs were found, so every bone is a link of a chain.".into());
        }
        let is_unread = |&&bone: &&usize| {
            let label = geometry.labels[bone];
            roles[bone].is_none() && label.word.is_none() && !label.twist && !label.tip
        };
        if has_legs
            && !has_arms
            && !is_creature
            && 3 * self.flesh.iter().filter(is_unread).count() > self.flesh.len()
        {
            self.add(
                Role::Sided(Side::Left, Part::UpperArm),
                "No arms were found, and many bones have no role.".into(),
            );
        }
        if has_legs && has_arms && self.at(Role::Head).is_none() {
            self.add(Role::Head, "No bone was found for the head.".into());
        }
        let [thigh, knee, shoulder] = [Part::UpperLeg, Part::LowerLeg, Part::UpperArm]
            .map(|part| mean(Side::BOTH.into_iter().filter_map(|side| self.at(Role::Sided(side, part)))));
        if let (Some(hips), Some(thigh), Some(knee)) = (self.at(Role::Hips), thigh, knee)
            && Role::Limb.find(roles).is_none()
            // An animal's may be anywhere along its back.
            && distance_to_segment(hips, thigh, shoulder.unwrap_or(thigh)) > 1.5 * thigh.distance(knee)
        {
            self.add(Role::Hips, "The hips are far from the thighs.".into());
        }
    }

    /// Bones whose names disagree with their roles, and limbs that are named but were not found.
    fn names(&mut self) {
        for bone in self.flesh.clone() {
            let label = self.geometry.labels[bone];
            let clashes = match (self.roles[bone], label.word) {
                (Some(role @ Role::Sided(side, _)), _) if label.side == Some(side.opposite()) => {
                    // One stray letter is no side.
                    let twin = role.mirrored().find(self.roles).map(|twin| self.geometry.labels[twin]);
                    label.word.is_some() || twin.is_some_and(|twin| twin.side == Some(side))
                }
                (Some(Role::Sided(_, part)), Some(Word::Limb(LimbKind::Arm, _))) => Part::LEG.contains(&part),
                (Some(Role::Sided(..)), Some(Word::Tail | Word::Ear | Word::Head | Word::Fin)) => true,
                (Some(Role::Head), Some(Word::Limb(..) | Word::Tail | Word::Hips | Word::Ear)) => true,
                _ => false,
            };
            if let Some(role) = self.roles[bone].filter(|_| clashes) {
                self.add(
                    role,
                    format!("\"{}\" is taken for the {}, against its name.", self.name(bone), role.words()),
                );
            }
            if let Some(((kind, Slot::Any | Slot::Upper), side)) = label.limb().zip(label.side)
                && kind != LimbKind::Wing
                && self.roles[bone].is_none_or(|role| role == Role::Chain)
            {
                let role =
                    Role::Sided(side, if kind == LimbKind::Leg { Part::UpperLeg } else { Part::UpperArm });
                if role.find(self.roles).is_none() {
                    let reason =
                        format!("No {} was found, though there is \"{}\".", role.words(), self.name(bone));
                    self.found.push(Doubt { role, bone: Some(bone), reason, is_firm: false });
                }
            }
        }
    }

    fn limb(&mut self, side: Side, parts: [Part; 3]) {
        let roles = parts.map(|part| Role::Sided(side, part));
        for role in roles {
            if self.at(role).is_none() && self.at(role.mirrored()).is_some() {
                self.add(role, format!("No bone was found for the {}.", role.words()));
            }
        }
        let lengths = |roles: [Role; 3]| {
            let [upper, lower, end] = roles.map(|role| self.at(role));
            Some([upper?.distance(lower?), lower?.distance(end?)])
        };
        let (Some([upper, lower]), twin) = (lengths(roles), lengths(roles.map(Role::mirrored))) else {
            return;
        };
        if upper.max(lower) > UNEVEN_HALVES * upper.min(lower) {
            self.add(
                roles[1],
                format!("The {} and the {} differ much in length.", roles[0].words(), roles[1].words()),
            );
        } else if twin.is_some_and(|twin| upper > UNEVEN_SIDES * twin[0] || lower > UNEVEN_SIDES * twin[1]) {
            self.add(roles[1], format!("The {} is not jointed as the other side is.", roles[1].words()));
        }
    }
}
