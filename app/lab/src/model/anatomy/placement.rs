//! Size, up axis, facing and height above the floor: guessed when implausible, and the user's to override.

use super::geometry::{Bounds, Geometry, best, frames_at, mean, quantile, rounded};
use super::reading::bare_figure;
use super::role::{Part, Role, Side};
use crate::model::hierarchy::Hierarchy;
use glam::{Mat3, Quat, Vec3};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use tonus_core::Transform;
use tonus_core::authoring::Rigid;
use tonus_formats::{BoneKind, Rig};

/// Metres. A rig declared within this is taken at its word.
const PLAUSIBLE_HEIGHT: RangeInclusive<f32> = 0.1799..=18.01;
/// Metres. What a change of unit must make of a biped to be believed, and of anything else.
const HUMAN_HEIGHT: RangeInclusive<f32> = 1.2..=2.3;
const CREATURE_HEIGHT: RangeInclusive<f32> = 0.4..=3.5;
/// Metres per unit: centimetres, inches, millimetres and decimetres, and those mistakes the other way round.
const UNITS: [f32; 7] = [0.01, 100.0, 0.0254, 0.001, 1000.0, 0.1, 10.0];
/// Of its height: how far a rig's lowest point may be under and over the floor and still be standing on it.
const ON_THE_FLOOR: RangeInclusive<f32> = -0.04..=0.1;

/// A direction in the rig as its file declares it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    #[serde(rename = "+X", alias = "+x", alias = "X", alias = "x")]
    X,
    #[serde(rename = "-X", alias = "-x")]
    NegX,
    #[serde(rename = "+Y", alias = "+y", alias = "Y", alias = "y")]
    Y,
    #[serde(rename = "-Y", alias = "-y")]
    NegY,
    #[serde(rename = "+Z", alias = "+z", alias = "Z", alias = "z")]
    Z,
    #[serde(rename = "-Z", alias = "-z")]
    NegZ,
}

impl Axis {
    pub const ALL: [Self; 6] = [Self::X, Self::NegX, Self::Y, Self::NegY, Self::Z, Self::NegZ];

    pub fn name(self) -> &'static str {
        ["+X", "-X", "+Y", "-Y", "+Z", "-Z"][self as usize]
    }

    pub fn vector(self) -> Vec3 {
        [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z][self as usize]
    }

    fn nearest(direction: Vec3) -> Self {
        best(Self::ALL, |axis| axis.vector().dot(direction)).unwrap_or(Self::Y)
    }

    /// Where rigs with this up axis usually face.
    fn usual_facing(self) -> Self {
        match self {
            Self::Z => Self::NegY,
            Self::NegZ => Self::Y,
            _ => Self::Z,
        }
    }
}

/// How a rig, as its file declares it, is brought to life size, upright, facing +Z and on the floor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Multiplies its size.
    pub scale: f32,
    /// The declared direction that becomes +Y.
    pub up: Axis,
    /// The declared direction that becomes +Z. One along `up` counts as the usual one for that axis.
    pub facing: Axis,
    /// Metres upward, after scaling.
    pub lift: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self { scale: 1.0, up: Axis::Y, facing: Axis::Z, lift: 0.0 }
    }
}

impl Placement {
    /// The skeleton's final placement, given the one that its file declares.
    pub fn apply(&self, declared: Transform) -> Transform {
        if *self == Self::default() {
            return declared;
        }
        let up = self.up.vector();
        let along_up = self.facing.vector().dot(up) != 0.0;
        let facing = if along_up { self.up.usual_facing() } else { self.facing }.vector();
        let turn = Quat::from_mat3(&Mat3::from_cols(up.cross(facing), up, facing).transpose());
        Transform {
            translation: (turn * Vec3::from(declared.translation) * self.scale + Vec3::Y * self.lift).into(),
            rotation: (turn * Quat::from_array(declared.rotation)).normalize().to_array(),
            scale: declared.scale.map(|scale| scale * self.scale),
        }
    }
}

/// A guessed placement, and what to tell the user about it.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacementGuess {
    pub placement: Placement,
    /// A sentence for each thing that differs from what the file declares.
    pub notes: Vec<String>,
}

/// The placement of a rig as its file declares it. What is plausible is left alone.
pub fn guess_placement(rig: &Rig, roles: &[Option<Role>]) -> PlacementGuess {
    if rig.is_baked {
        return PlacementGuess { placement: Placement::default(), notes: Vec::new() };
    }
    let geometry = bare_figure(rig, roles);
    let roles = &roles[..roles.len().min(geometry.at.len())];
    let clips = geometry.sample_clips();
    let landmarks = Landmarks { geometry: &geometry, roles };
    let mut notes = Vec::new();

    let up = landmarks.up_axis(&clips);
    if up != Axis::Y {
        notes.push(format!("The rig's up axis seems to be {}, so it was stood upright.", up.name()));
    }
    let facing = if geometry.posed_by_clip { landmarks.first_facing(up) } else { landmarks.facing(up) };
    if facing != up.usual_facing() {
        notes.push(format!("The rig seems to face {}, so it was turned to face +Z.", facing.name()));
    }

    let bounds = landmarks.bounds();
    let height = landmarks.height(bounds, up.vector());
    // BVH has no units. It is the one format with end sites and neither a mesh nor a placement.
    let unitless = rig.meshes.is_empty()
        && rig.bone_kinds.contains(&BoneKind::Tip)
        && rig.skeleton.placement() == Transform::IDENTITY;
    let scale = guess_scale(height, landmarks.is_upright_biped(), unitless);
    if scale != 1.0 {
        let (declared, now) = (rounded(height, 3), rounded(height * scale, 3));
        let found = if unitless {
            format!("has no units and is {declared} tall")
        } else {
            format!("is declared {declared} m tall")
        };
        notes.push(format!("The rig {found}, so it was scaled by {scale} to {now} m."));
    }

    let floor = landmarks.floor(bounds, up.vector(), height, &clips);
    let lift = if floor == 0.0 { 0.0 } else { rounded(-floor * scale, 4) };
    if lift != 0.0 {
        let way = if lift > 0.0 { "raised" } else { "lowered" };
        notes.push(format!("The rig was {way} {} m to stand on the floor.", rounded(lift.abs(), 3)));
    }
    PlacementGuess { placement: Placement { scale, up, facing, lift }, notes }
}

/// The height that a ragdoll would be given, along `up` and before any scaling.
pub fn declared_height(rig: &Rig, roles: &[Option<Role>], up: Axis) -> f32 {
    let geometry = bare_figure(rig, roles);
    let landmarks = Landmarks { geometry: &geometry, roles: &roles[..roles.len().min(geometry.at.len())] };
    landmarks.height(landmarks.bounds(), up.vector())
}

fn guess_scale(height: f32, biped: bool, unitless: bool) -> f32 {
    let (wanted, usual) = if biped { (HUMAN_HEIGHT, 1.8) } else { (CREATURE_HEIGHT, 1.0) };
    let believed = if unitless { &wanted } else { &PLAUSIBLE_HEIGHT };
    if believed.contains(&height) || !(usual / height).is_normal() {
        return 1.0;
    }
    UNITS.into_iter().find(|unit| wanted.contains(&(unit * height))).unwrap_or(rounded(usual / height, 3))
}

/// The parts of a figure that show how it stands.
pub(crate) struct Landmarks<'a> {
    pub geometry: &'a Geometry<'a>,
    pub roles: &'a [Option<Role>],
}

impl Landmarks<'_> {
    fn both(&self, part: Part) -> impl Iterator<Item = usize> {
        Side::BOTH.into_iter().filter_map(move |side| Role::Sided(side, part).find(self.roles))
    }

    /// Between the two bones of a part, at rest.
    pub fn middle(&self, part: Part) -> Option<Vec3> {
        mean(self.both(part).map(|bone| self.geometry.at[bone]))
    }

    /// From the right bone of a part to the left one.
    pub fn across(&self, part: Part) -> Option<Vec3> {
        let [left, right] = Side::BOTH.map(|side| Role::Sided(side, part).find(self.roles));
        (self.geometry.at[left?] - self.geometry.at[right?]).try_normalize()
    }

    /// From between the thighs to between the shoulders, or failing those to the neck or head.
    pub fn back(&self) -> Option<Vec3> {
        let top = [Role::Neck, Role::Head].into_iter().find_map(|role| role.find(self.roles));
        let top = self.middle(Part::UpperArm).or(top.map(|bone| self.geometry.at[bone]))?;
        Some(top - self.middle(Part::UpperLeg)?)
    }

    pub fn bounds(&self) -> Bounds {
        self.geometry.bounds(Role::Hips.find(self.roles), self.roles.iter().positions(Option::is_some))
    }

    /// A snake or a flat chain is given a share of its length, so that what scales by height stays usable.
    pub fn height(&self, bounds: Bounds, up: Vec3) -> f32 {
        bounds.size().dot(up.abs()).max(0.15 * bounds.size().max_element())
    }

    /// From the end of a limb to its top, in a pose.
    fn limb(&self, [upper, lower, end]: [Part; 3], at: impl Fn(usize) -> Vec3 + Copy) -> Option<Vec3> {
        let middle = |part| mean(self.both(part).map(at));
        Some(middle(upper)? - middle(end).or_else(|| middle(lower))?)
    }

    /// Whether the back continues the line of the legs, whichever way is up.
    pub fn is_upright_biped(&self) -> bool {
        let leg = self.limb(Part::LEG, |bone| self.geometry.at[bone]);
        let in_line =
            leg.zip(self.back()).map(|(leg, back)| leg.normalize_or_zero().dot(back.normalize_or_zero()));
        let many_legged = Role::Limb.find(self.roles).is_some();
        in_line.is_some_and(|cosine| cosine > 0.65) && !many_legged && !self.is_stretched_out()
    }

    /// Whether it may be flying or swimming, with its legs trailing in line with its back.
    fn is_stretched_out(&self) -> bool {
        let has = |role: Role| role.find(self.roles).is_some();
        let is_level = self.back().is_some_and(|back| back.normalize_or_zero().y < 0.7);
        is_level
            && (has(Role::Wing) || has(Role::Fin))
            && (has(Role::Tail) || self.middle(Part::UpperArm).is_none())
    }

    fn up_axis(&self, clips: &[Vec<Vec<Rigid>>]) -> Axis {
        let biped = self.is_upright_biped();
        let up_in = |at: &dyn Fn(usize) -> Vec3| {
            let legs = self.limb(Part::LEG, at)?;
            let above = match Role::Head.find(self.roles).zip(Role::Hips.find(self.roles)) {
                Some((head, hips)) if biped => at(head) - at(hips),
                _ => self.limb(Part::ARM, at).unwrap_or_default(),
            };
            (legs + above).try_normalize()
        };
        let at_rest = up_in(&|bone| self.geometry.at[bone]).unwrap_or(Vec3::Y);
        // Some captures lie down at rest, and are stood up by their first key.
        let in_clips = mean(clips.iter().flatten().filter_map(|pose| up_in(&|bone| pose[bone].position)));
        let (other, bounds) = (Axis::nearest(at_rest), self.bounds());
        // The legs of a flier show which way is down only if it stands on them.
        let lowest = bounds.min.dot(other.vector()).min(bounds.max.dot(other.vector()));
        let is_airborne = self.is_stretched_out()
            && !ON_THE_FLOOR.contains(&(lowest / self.height(bounds, other.vector())));
        if at_rest.y > 0.4 || in_clips.is_some_and(|up| up.y > 0.6) || is_airborne { Axis::Y } else { other }
    }

    /// Where it faces as its first clip starts.
    fn first_facing(&self, up: Axis) -> Axis {
        let rig = self.geometry.rig;
        let forward = rig.clips.iter().find(|clip| !clip.tracks().is_empty()).and_then(|clip| {
            // After the first frame, which may be a converter's.
            let frames = frames_at(rig, clip, clip.duration().min(0.1));
            let [left, right] = Side::BOTH.map(|side| Role::Sided(side, Part::UpperLeg).find(self.roles));
            (frames[left?].position - frames[right?].position).cross(up.vector()).try_normalize()
        });
        forward.map_or(up.usual_facing(), Axis::nearest)
    }

    fn facing(&self, up_axis: Axis) -> Axis {
        let up = up_axis.vector();
        let lefts = [Part::UpperLeg, Part::UpperArm].into_iter().filter_map(|part| self.across(part));
        let forward = mean(lefts).map(|left| left.cross(up)).filter(|forward| forward.length() > 0.5);
        let Some(forward) = forward else { return up_axis.usual_facing() };
        // A mirrored rig has its left on its right, which its feet or its head give away.
        let toes = self.both(Part::Foot).filter_map(|foot| {
            let toes = self.both(Part::Toes).find(|&toes| self.geometry.descends(toes, foot));
            let ahead =
                toes.map(|toes| self.geometry.at[toes]).or(self.geometry.skin_bounds[foot].center())?;
            (ahead - self.geometry.at[foot]).try_normalize()
        });
        let sign =
            if self.is_upright_biped() { mean(toes) } else { self.back().map(Vec3::normalize_or_zero) };
        let mirrored = sign.is_some_and(|sign| sign.dot(forward) < -0.3);
        Axis::nearest(if mirrored { -forward } else { forward })
    }

    /// The height of what the rig stands on, or 0 if that is near enough to the floor.
    fn floor(&self, bounds: Bounds, up: Vec3, height: f32, clips: &[Vec<Vec<Rigid>>]) -> f32 {
        if bounds.is_empty() {
            return 0.0;
        }
        let at_rest = bounds.min.dot(up).min(bounds.max.dot(up));
        let lowest = |at: &dyn Fn(usize) -> Vec3| {
            let bones = self.roles.iter().positions(Option::is_some);
            bones.map(|bone| at(bone).dot(up)).reduce(f32::min).unwrap_or_default()
        };
        let sole = lowest(&|bone| self.geometry.at[bone]) - at_rest;
        let in_clip = |poses: &Vec<Vec<Rigid>>| {
            quantile(poses.iter().map(|pose| lowest(&|bone| pose[bone].position)), 0.1)
        };
        let in_clips = (!clips.is_empty()).then(|| quantile(clips.iter().map(in_clip), 0.5) - sole);
        let standing = |floor: f32| ON_THE_FLOOR.contains(&(floor / height));
        if standing(at_rest) || in_clips.is_some_and(standing) { 0.0 } else { in_clips.unwrap_or(at_rest) }
    }
}
