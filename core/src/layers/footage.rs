//! Finds the clips and poses that a tuning names.

use crate::math::Rigid;
use crate::tuning::layer::Source;
use crate::{Clip, Error, Keys, Skeleton, Transform};
use glam::Quat;

/// What a layer needs of a clip. The editor's clips are renamed and trimmed, and so are not plain [`Clip`]s.
pub trait Footage {
    /// What a tuning calls it.
    fn name(&self) -> &str;
    /// Seconds.
    fn duration(&self) -> f32;
    /// The times at which its curves may have corners, in any order.
    fn key_times(&self) -> Vec<f32>;
    /// Writes the pose at `time` over a copy of the rest pose.
    fn sample(&self, time: f32, pose: &mut [Transform]);
}

impl Footage for Clip {
    fn name(&self) -> &str {
        self.name()
    }

    fn duration(&self) -> f32 {
        self.duration()
    }

    fn key_times(&self) -> Vec<f32> {
        let times = self.tracks().iter().flat_map(|track| match &track.keys {
            Keys::Translation(curve) | Keys::Scale(curve) => curve.times(),
            Keys::Rotation(curve) => curve.times(),
        });
        times.copied().collect()
    }

    fn sample(&self, time: f32, pose: &mut [Transform]) {
        self.sample(time, pose);
    }
}

pub(super) struct Sources<'a> {
    pub skeleton: &'a Skeleton,
    pub clips: &'a [&'a dyn Footage],
}

impl Sources<'_> {
    /// `place` says who wants it.
    pub fn clip(&self, place: &str, name: &str) -> Result<&dyn Footage, Error> {
        self.clips.iter().copied().find(|clip| clip.name() == name).ok_or_else(|| {
            let known: Vec<String> = self.clips.iter().map(|clip| clip.name().to_owned()).collect();
            Error::invalid(place, Error::unknown("clip", name, known.iter()))
        })
    }

    pub fn pose(&self, place: &str, source: &Source) -> Result<Vec<Transform>, Error> {
        let mut pose = self.skeleton.rest_pose().to_vec();
        match source {
            Source::Rest => {}
            Source::Clip(clip) => self.clip(place, clip)?.sample(0.0, &mut pose),
            Source::Frame { clip, time_s } => {
                let clip = self.clip(place, clip)?;
                clip.sample(time_s.min(clip.duration()), &mut pose);
            }
            Source::Pose(turns) => {
                let axes = rest_axes(self.skeleton);
                for (name, turn) in turns {
                    let Some(bone) = self.skeleton.find(name) else { continue };
                    let own = axes[bone].conjugate() * Quat::from_array(*turn) * axes[bone];
                    pose[bone].rotation =
                        (Quat::from_array(pose[bone].rotation) * own).normalize().to_array();
                }
            }
        }
        Ok(pose)
    }
}

/// Each bone's rotation in rest space.
pub(crate) fn rest_axes(skeleton: &Skeleton) -> Vec<Quat> {
    skeleton.rest_from_bones().iter().map(|bone| Rigid::of(bone).rotation).collect()
}
