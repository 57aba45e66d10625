//! A rig's roles, from the better of two readings: with its bones as its skeleton has them, or as its flesh does.

use super::assign::{assign_by_word, guess};
use super::doubts::{self, Doubt};
use super::geometry::Geometry;
use super::outline::Outline;
use super::role::{Part, Role, Side};
use super::{rehang, relink};
use crate::model::hierarchy::Hierarchy;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use tonus_formats::Rig;

/// The correction that takes a bone's role away.
pub const NO_ROLE: &str = "none";

/// A role's name, or [`NO_ROLE`], by a bone's name.
pub type Corrections = BTreeMap<String, String>;

#[derive(Debug, Clone)]
pub struct Anatomy {
    /// One per bone.
    pub roles: Vec<Option<Role>>,
    pub doubts: Vec<Doubt>,
}

/// Each bone's role, as [`Anatomy::of`] finds them.
pub fn find_roles(rig: &Rig, corrections: &Corrections) -> Vec<Option<Role>> {
    Anatomy::of(rig, corrections).roles
}

impl Anatomy {
    /// From names, the skin and the skeleton's shape, in any size and up axis.
    ///
    /// The file's humanoid map wins over guesses, and `corrections` win over both. Those that name no bone or no
    /// role are ignored. A role that either gives is in doubt only if no body is built so.
    pub fn of(rig: &Rig, corrections: &Corrections) -> Self {
        let mut geometry = Geometry::new(rig);
        let Reading { mut roles, knows_sides } =
            relinked(&mut geometry).unwrap_or_else(|| Reading::of(&geometry));
        let corrected = corrections.iter().filter_map(|(bone, name)| {
            let role = Role::from_name(name);
            (role.is_some() || name.eq_ignore_ascii_case(NO_ROLE)).then_some((rig.skeleton.find(bone)?, role))
        });
        let given: Vec<_> = mapped(rig).map(|(bone, role)| (bone, Some(role))).chain(corrected).collect();
        for &(bone, role) in &given {
            if let Some(holder) = role.filter(|role| role.is_unique()).and_then(|role| role.find(&roles)) {
                roles[holder] = None;
            }
            if let Some(slot) = roles.get_mut(bone) {
                *slot = role;
            }
        }
        let mut doubts = doubts::of(&geometry, &roles, knows_sides);
        doubts.retain(|doubt| {
            doubt.is_firm
                || given.iter().all(|&(bone, role)| role != Some(doubt.role) && Some(bone) != doubt.bone)
        });
        Self { roles, doubts }
    }

    /// A warning, if anything is in doubt.
    pub fn warning(&self) -> Option<String> {
        let reasons: Vec<&str> = self.doubts.iter().map(|doubt| doubt.reason.as_str()).collect();
        let advice = "Check them with the Roles tool, or with `tonus roles`.";
        (!reasons.is_empty()).then(|| format!("Tonus is unsure of the roles. {} {advice}", reasons.join(" ")))
    }
}

/// The rig's geometry, in which every bone hangs from the part of the body that it belongs to.
pub(crate) fn figure<'a>(rig: &'a Rig, roles: &[Option<Role>]) -> Geometry<'a> {
    let mut geometry = bare_figure(rig, roles);
    geometry.tree = rehang::followers(&geometry, roles);
    geometry
}

/// The same without the controls and other helpers, which stay where the skeleton has them.
pub(super) fn bare_figure<'a>(rig: &'a Rig, roles: &[Option<Role>]) -> Geometry<'a> {
    let mut geometry = Geometry::new(rig);
    relinked(&mut geometry);
    geometry.tree = rehang::parts(&geometry, roles);
    geometry
}

fn mapped(rig: &Rig) -> impl Iterator<Item = (usize, Role)> {
    rig.humanoid.iter().filter_map(|(bone, name)| Some((*bone, Role::from_name(name)?)))
}

fn has_map(rig: &Rig) -> bool {
    mapped(rig).any(|(_, role)| role == Role::Hips)
}

struct Reading {
    roles: Vec<Option<Role>>,
    knows_sides: bool,
}

impl Reading {
    fn of(geometry: &Geometry) -> Self {
        let (outline, mut roles) = (Outline::new(geometry), vec![None; geometry.at.len()]);
        if !has_map(geometry.rig) {
            return Self { knows_sides: guess(&outline, &mut roles), roles };
        }
        assign_by_word(&outline, &mut roles);
        roles.iter_mut().for_each(|role| *role = role.filter(|role| !role.is_unique()));
        Self { roles, knows_sides: true }
    }

    /// Less is better: doubts, parts on controls, parts that are missing, and parts that hang from the wrong one.
    fn faults(&self, geometry: &Geometry) -> (usize, usize, Reverse<usize>, usize) {
        let roles = &self.roles;
        let main = || {
            Role::all()
                .filter(|role| !role.above().is_empty())
                .filter_map(|role| Some((role, role.find(roles)?)))
        };
        let is_detached = |&(role, bone): &(Role, usize)| {
            let above = match role {
                // They often hang from the root, as targets for IK.
                Role::Sided(_, Part::Hand | Part::Foot) => None,
                Role::Sided(_, Part::Shoulder | Part::UpperArm) | Role::Neck => Role::Hips.find(roles),
                _ => role.above().into_iter().find_map(|role| role.find(roles)),
            };
            above.is_some_and(|above| !geometry.descends(bone, above))
        };
        // A collar bone often starts at a joint of the back.
        let is_on_control = |&(role, bone): &(Role, usize)| {
            !matches!(role, Role::Sided(_, Part::Shoulder)) && relink::is_doubled(geometry, bone)
        };
        let on_controls = main().filter(is_on_control).count();
        let doubts = doubts::of(geometry, roles, true).len();
        (doubts, on_controls, Reverse(main().count()), main().filter(is_detached).count())
    }
}

/// If the skeleton's links look wrong, it leaves the geometry with the better ones, and gives their reading.
fn relinked(geometry: &mut Geometry) -> Option<Reading> {
    let mut tree = (!has_map(geometry.rig)).then(|| relink::by_flesh(geometry))??;
    let declared = Reading::of(geometry);
    let faults = declared.faults(geometry);
    let has = |part| Role::Sided(Side::Left, part).find(&declared.roles).is_some();
    if matches!(faults, (0, 0, _, 0)) && has(Part::LowerLeg) && has(Part::LowerArm) {
        return Some(declared);
    }
    std::mem::swap(&mut geometry.tree, &mut tree);
    let other = Reading::of(geometry);
    if other.faults(geometry) < faults {
        return Some(other);
    }
    geometry.tree = tree;
    Some(declared)
}
