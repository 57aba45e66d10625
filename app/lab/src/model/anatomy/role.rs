//! What a bone is.

use heck::{ToLowerCamelCase, ToSnakeCase};
use itertools::iproduct;
use std::sync::LazyLock;

/// The character's own left or right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn opposite(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// A part that a character has on each side. A quadruped's front legs are its arms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    Eye,
}

impl Part {
    /// From the trunk outward.
    pub const ARM: [Self; 3] = [Self::UpperArm, Self::LowerArm, Self::Hand];
    /// From the trunk outward.
    pub const LEG: [Self; 3] = [Self::UpperLeg, Self::LowerLeg, Self::Foot];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

/// What a bone is: a VRM 1.0 humanoid bone, or one of the kinds that any number of bones can have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Sided(Side, Part),
    /// The number counts joints from the hand, 0 to 2.
    Finger(Side, Finger, u8),
    Tail,
    Ear,
    Wing,
    Fin,
    /// A leg beyond the first four.
    Limb,
    /// Any other run of bones that should swing.
    Chain,
    /// Something held or worn. It gets no body, and no shape is fitted to its mesh.
    Prop,
}

/// Every role and its name, in a menu's order.
static NAMES: LazyLock<Vec<(Role, String)>> = LazyLock::new(|| {
    let parts = [[Part::Shoulder].as_slice(), &Part::ARM, &Part::LEG, &[Part::Toes, Part::Eye]].concat();
    let fingers = [Finger::Thumb, Finger::Index, Finger::Middle, Finger::Ring, Finger::Little];
    let mut roles = Role::TRUNK.to_vec();
    roles.extend(iproduct!(Side::BOTH, parts).map(|(side, part)| Role::Sided(side, part)));
    roles.extend([
        Role::Tail,
        Role::Ear,
        Role::Wing,
        Role::Fin,
        Role::Limb,
        Role::Chain,
        Role::Prop,
        Role::Jaw,
    ]);
    roles.extend(iproduct!(Side::BOTH, fingers, 0..3).map(|(side, finger, n)| Role::Finger(side, finger, n)));
    roles.into_iter().map(|role| (role, spell(role))).collect()
});

fn spell(role: Role) -> String {
    let words = match role {
        Role::Sided(side, part) => format!("{side:?}{part:?}"),
        Role::Finger(side, finger, joint) => {
            let joints = match finger {
                Finger::Thumb => ["Metacarpal", "Proximal", "Distal"],
                _ => ["Proximal", "Intermediate", "Distal"],
            };
            format!("{side:?}{finger:?}{}", joints[usize::from(joint)])
        }
        _ => format!("{role:?}"),
    };
    words.to_lower_camel_case()
}

impl Role {
    /// From the hips to the head.
    pub const TRUNK: [Self; 6] =
        [Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head];
    /// Between the hips and the neck.
    pub const SPINE: [Self; 3] = [Self::Spine, Self::Chest, Self::UpperChest];

    /// Every role, in a menu's order.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|(role, _)| *role)
    }

    /// Its name in files and in the editor, such as `leftUpperArm`.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(role, _)| *role == self).map_or("", |(_, name)| name)
    }

    /// The role with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim())).map(|(role, _)| *role)
    }

    /// Whether at most one bone of a rig has it.
    pub fn is_unique(self) -> bool {
        !matches!(
            self,
            Self::Tail | Self::Ear | Self::Wing | Self::Fin | Self::Limb | Self::Chain | Self::Prop
        )
    }

    /// The same role on the other side, or itself.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Sided(side, part) => Self::Sided(side.opposite(), part),
            Self::Finger(side, finger, joint) => Self::Finger(side.opposite(), finger, joint),
            _ => self,
        }
    }

    /// In a sentence, such as `left upper arm`.
    pub fn words(self) -> String {
        self.name().to_snake_case().replace('_', " ")
    }

    /// The roles that it hangs from in a body, nearest first. Only the trunk and the limbs have any.
    pub fn above(self) -> Vec<Self> {
        let trunk = |count: usize| Self::TRUNK[..count].iter().rev().copied();
        match self {
            Self::Sided(side, part @ (Part::Shoulder | Part::UpperArm | Part::LowerArm | Part::Hand)) => {
                let arm =
                    [Part::LowerArm, Part::UpperArm, Part::Shoulder].into_iter().filter(|it| *it < part);
                arm.map(|it| Self::Sided(side, it)).chain(trunk(4)).collect()
            }
            Self::Sided(side, part) if part != Part::Eye => {
                let leg = Part::LEG.into_iter().rev().filter(|it| *it < part);
                leg.map(|it| Self::Sided(side, it)).chain(trunk(1)).collect()
            }
            _ => trunk(Self::TRUNK.iter().position(|&it| it == self).unwrap_or(0)).collect(),
        }
    }

    /// The first bone that has this role.
    pub fn find(self, roles: &[Option<Self>]) -> Option<usize> {
        roles.iter().position(|&role| role == Some(self))
    }
}
