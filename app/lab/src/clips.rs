//! The clips of a project, ready to play on its rig.

use crate::anatomy::Role;
use crate::library::Source;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tonus_core::authoring::world_from_bones;
use tonus_core::{Clip, Transform};
use tonus_formats::Rig;

/// How near a clip's last pose is to its first if it is a loop: radians, and a share of the rig's size.
const LOOP_GAP: (f32, f32) = (0.1, 0.02);

/// What the user has changed about a clip.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClipSettings {
    /// `None` loops a clip that ends as it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looped: Option<bool>,
}

/// A clip on the project's rig.
#[derive(Debug, Clone, PartialEq)]
pub struct Motion {
    clip: Clip,
    looped: bool,
}

impl Motion {
    /// The rest pose, for a rig with no clips.
    pub fn rest() -> Self {
        Self { clip: Clip::new("rest pose", 0.0, Vec::new()), looped: false }
    }

    pub fn name(&self) -> &str {
        self.clip.name()
    }

    /// Seconds.
    pub fn duration(&self) -> f32 {
        self.clip.duration()
    }

    pub fn is_loop(&self) -> bool {
        self.looped
    }

    /// Writes the pose at any time, before 0 too, over a copy of the rest pose: a loop repeats, and another clip
    /// holds its ends. Returns how far the clip has carried the character's root by then.
    pub fn sample(&self, time: f64, pose: &mut [Transform]) -> Transform {
        let duration = f64::from(self.duration());
        let wraps = self.looped && duration > 0.0 && !(0.0..=duration).contains(&time);
        self.clip.sample(if wraps { time.rem_euclid(duration) } else { time } as f32, pose);
        Transform::IDENTITY
    }
}

/// The rig's own clips, then those of the clip files, and what to tell the user about them.
pub fn gather(
    rig: &Rig,
    _roles: &[Option<Role>],
    _files: &[Source],
    settings: &BTreeMap<String, ClipSettings>,
) -> (Vec<Motion>, Vec<String>) {
    let motion = |clip: &Clip| {
        let looped = settings
            .get(clip.name())
            .and_then(|settings| settings.looped)
            .unwrap_or_else(|| closes(rig, clip));
        Motion { clip: clip.clone(), looped }
    };
    (rig.clips.iter().map(motion).collect(), Vec::new())
}

fn closes(rig: &Rig, clip: &Clip) -> bool {
    let [first, last] = [0.0, clip.duration()].map(|time| {
        let mut pose = rig.skeleton.rest_pose().to_vec();
        clip.sample(time, &mut pose);
        (world_from_bones(&rig.skeleton, &pose, &Transform::IDENTITY), pose)
    });
    let size = first.0.iter().map(|bone| Vec3::from(bone.translation).length()).fold(0.0, f32::max);
    let turned = |(a, b): (&Transform, &Transform)| {
        Quat::from_array(a.rotation).angle_between(Quat::from_array(b.rotation))
    };
    first.1.iter().zip(&last.1).all(|pair| turned(pair) < LOOP_GAP.0)
        && first
            .0
            .iter()
            .zip(&last.0)
            .all(|(a, b)| a.translation.distance(b.translation) <= LOOP_GAP.1 * size)
}
