//! The stock groups of bodies, and which body mirrors which.

use super::geometry::best;
use super::names::Label;
use super::role::{Part, Role};
use glam::Vec3;
use itertools::Itertools;
use tonus_core::authoring::{Body, Ragdoll};

/// The groups that every ragdoll has, though some may be empty.
pub const GROUPS: [&str; 8] = ["all", "arms", "legs", "spine", "head", "tail", "upper", "lower"];

pub(crate) fn role_of(body: &Body) -> Option<Role> {
    Role::from_name(body.role.as_deref()?)
}

/// The bodies in one of [`GROUPS`], in any letter case. A body with no role goes with its parent.
pub fn group(ragdoll: &Ragdoll, name: &str) -> Option<Vec<usize>> {
    let name = GROUPS.into_iter().find(|group| group.eq_ignore_ascii_case(name))?;
    let mut regions: Vec<&str> = Vec::new();
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        let inherited = ragdoll.parent_of(index).and_then(|parent| regions.get(parent).copied());
        regions.push(match role_of(body) {
            Some(Role::Hips) => "hips",
            Some(Role::Spine | Role::Chest | Role::UpperChest) => "spine",
            Some(Role::Neck | Role::Head | Role::Jaw | Role::Ear | Role::Sided(_, Part::Eye)) => "head",
            Some(Role::Sided(_, Part::UpperLeg | Part::LowerLeg | Part::Foot | Part::Toes) | Role::Limb) => {
                "legs"
            }
            Some(Role::Sided(..) | Role::Finger(..) | Role::Wing | Role::Fin) => "arms",
            Some(Role::Tail) => "tail",
            Some(Role::Chain | Role::Prop) | None => match inherited {
                Some("hips") => "spine",
                inherited => inherited.unwrap_or("hips"),
            },
        });
    }
    let belongs = |region: &str| match name {
        "all" => true,
        "lower" => matches!(region, "hips" | "legs"),
        "upper" => matches!(region, "spine" | "head" | "arms"),
        _ => region == name,
    };
    Some(regions.into_iter().positions(belongs).collect())
}

/// Each body's opposite, or itself.
pub fn mirror_bodies(ragdoll: &Ragdoll) -> Vec<usize> {
    let bodies = ragdoll.bodies.iter();
    opposites(&bodies.map(|body| (body.bone.as_str(), role_of(body), body.rest.into())).collect::<Vec<_>>())
}

/// [`mirror_bodies`] for bodies given by name, role and rest position, the root first.
pub(crate) fn opposites(bodies: &[(&str, Option<Role>, Vec3)]) -> Vec<usize> {
    let middle = bodies.first().map_or(0.0, |root| root.2.x);
    let roles: Vec<Option<Role>> = bodies.iter().map(|body| body.1).collect();
    let sides: Vec<_> = bodies.iter().map(|body| Label::of(body.0).side).collect();
    let opposite = |body: usize| {
        let (_, role, at) = bodies[body];
        if let Some(role) = role.filter(|role| role.is_unique()) {
            return role.mirrored().find(&roles);
        }
        let miss = |other: usize| at.with_x(2.0 * middle - at.x).distance(bodies[other].2);
        let alike = (0..bodies.len()).filter(|&other| {
            let across = sides[other] == sides[body].map(|side| side.opposite());
            let near = sides[body].is_some() || miss(other) <= (at.x - middle).abs();
            roles[other] == role && across && near
        });
        best(alike, |&other| -miss(other))
    };
    let opposites: Vec<Option<usize>> = (0..bodies.len()).map(opposite).collect();
    let mutual =
        |body: usize| opposites[body].filter(|&other| opposites[other] == Some(body)).unwrap_or(body);
    (0..bodies.len()).map(mutual).collect()
}
