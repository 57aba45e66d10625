//! How a skeleton differs from the one that was tuned, bone by bone.

use super::fitting::{SAME_PLACE, plain};
use crate::math::atan2;
use crate::{Skeleton, Tuning};
use glam::Vec3;
use std::collections::BTreeSet;
use std::fmt;

/// One way in which one bone differs from the bone that was tuned. It prints as a sentence.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Misfit {
    /// The bone's name in the tuning.
    pub bone: String,
    /// What is different.
    pub kind: MisfitKind,
}

/// How a bone differs. Places are those of the rest pose, with the skeleton's placement applied.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum MisfitKind {
    /// The skeleton has no bone of that name.
    Missing {
        /// A bone whose name differs only in case, punctuation or a prefix such as `mixamorig:`.
        similar: Option<String>,
    },
    /// It is nearer to its parent body's bone, or further. The root body is measured from the origin.
    Length {
        /// Metres, in the tuning.
        tuned: f32,
        /// Metres, in the skeleton.
        found: f32,
    },
    /// It lies in another direction from there, as when a T pose was tuned and the skeleton rests in an A pose.
    Direction {
        /// Between the two directions.
        degrees: f32,
    },
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "\"{}\" ", self.bone)?;
        match &self.kind {
            MisfitKind::Missing { similar: None } => write!(formatter, "is missing"),
            MisfitKind::Missing { similar: Some(name) } => {
                write!(formatter, "is missing, though the skeleton has \"{name}\"")
            }
            MisfitKind::Length { tuned, found } => {
                write!(formatter, "is {found:.3} m from its parent, and was tuned at {tuned:.3} m")
            }
            MisfitKind::Direction { degrees } => {
                write!(formatter, "rests {degrees:.1}° from the direction in which it was tuned")
            }
        }
    }
}

impl Tuning {
    /// Every way in which `skeleton` differs from the one that was tuned; none if it fits. A character refuses only
    /// a body's missing bone and a size that is off by half or double, so log these when loading: with other
    /// proportions it plays, but its shapes and limits no longer sit where the animator put them.
    ///
    /// ```
    /// # let tuning = tonus_core::Tuning::from_json(include_str!("../../examples/mannequin.tuning.json"))?;
    /// # let skeleton = tuning.skeleton();
    /// for misfit in tuning.misfits(&skeleton) {
    ///     eprintln!("hero.tuning.json: {misfit}");
    /// }
    /// # Ok::<(), tonus_core::Error>(())
    /// ```
    pub fn misfits(&self, skeleton: &Skeleton) -> Vec<Misfit> {
        let (ragdoll, rest) = (&self.0.ragdoll, skeleton.rest_from_bones());
        // As tuned, and as found.
        let places = |body: usize| {
            let body = &ragdoll.bodies[body];
            Some([Vec3::from(body.rest), rest[skeleton.find(&body.bone)?].translation.into()])
        };
        let missing = |bone: &str| {
            let similar = skeleton.names().iter().find(|name| plain(name) == plain(bone)).cloned();
            Misfit { bone: bone.to_owned(), kind: MisfitKind::Missing { similar } }
        };
        let (mut misfits, tolerance) = (Vec::new(), SAME_PLACE * ragdoll.size());
        let sockets: BTreeSet<&String> = self.0.equipment.iter().map(|item| &item.bone).collect();
        let is_lost = |bone: &&String| skeleton.find(bone).is_none() && ragdoll.find(bone).is_none();
        misfits.extend(sockets.into_iter().filter(is_lost).map(|bone| missing(bone)));
        for (index, body) in ragdoll.bodies.iter().enumerate() {
            let Some(own) = places(index) else {
                misfits.push(missing(&body.bone));
                continue;
            };
            let mut above = std::iter::successors(ragdoll.parent_of(index), |&it| ragdoll.parent_of(it));
            let from = above.find_map(places).unwrap_or_default();
            let [tuned, found] = [0, 1].map(|side| own[side] - from[side]);
            let mut note = |kind| misfits.push(Misfit { bone: body.bone.clone(), kind });
            if (tuned.length() - found.length()).abs() > tolerance {
                note(MisfitKind::Length { tuned: tuned.length(), found: found.length() });
            }
            let angle = atan2(tuned.cross(found).length(), tuned.dot(found));
            if angle * tuned.length().min(found.length()) > tolerance {
                note(MisfitKind::Direction { degrees: angle.to_degrees() });
            }
        }
        let others = self.riding_and_aiming_bones();
        let is_lost = |bone: &&String| ragdoll.find(bone).is_none() && skeleton.find(bone).is_none();
        misfits.extend(others.into_iter().filter(is_lost).map(|bone| missing(bone)));
        misfits
    }
}
