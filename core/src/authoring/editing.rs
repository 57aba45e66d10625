//! Changing a tuning's contents.

use crate::layers::footage::rest_axes;
use crate::tuning::channel::Channel;
use crate::tuning::file::TuningFile;
use crate::tuning::layer::Source;
use crate::tuning::profile::Values;
use crate::tuning::ragdoll::{Body, Ragdoll};
use crate::tuning::response::ChannelCurve;
use crate::{Skeleton, Transform};
use glam::Quat;

impl TuningFile {
    /// A tuning with these bodies, default settings and no profiles.
    pub fn new(ragdoll: Ragdoll) -> Self {
        Self { ragdoll, ..Self::default() }
    }
}

impl Ragdoll {
    /// The body on this bone.
    pub fn body_on(&self, bone: &str) -> Option<&Body> {
        self.bodies.iter().find(|body| body.bone == bone)
    }

    /// A body, then its parent, and so on up to the root.
    pub fn lineage(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(body), |&body| self.parent_of(body))
    }
}

impl Values {
    /// Sets one body's value, clamped to the channel's range.
    pub fn set(&mut self, bone: &str, channel: Channel, value: f32) {
        self.bodies.entry(bone.to_owned()).or_default().0.insert(channel, channel.clamp(value));
    }

    /// Sets every body's value, replacing their own.
    pub fn set_all(&mut self, channel: Channel, value: f32) {
        self.bodies.retain(|_, values| {
            values.0.remove(&channel);
            !values.0.is_empty()
        });
        self.all.0.insert(channel, channel.clamp(value));
    }

    /// Removes one body's own value.
    pub fn unset(&mut self, bone: &str, channel: Channel) {
        if let Some(values) = self.bodies.get_mut(bone) {
            values.0.remove(&channel);
            if values.0.is_empty() {
                self.bodies.remove(bone);
            }
        }
    }
}

impl ChannelCurve {
    /// Whether it sets this channel of this bone's body.
    pub fn drives(&self, bone: &str, channel: Channel) -> bool {
        self.channel == channel && (self.bodies.is_empty() || self.bodies.iter().any(|it| it == bone))
    }
}

/// A pose's rotations, as a tuning embeds them.
pub fn embedded(skeleton: &Skeleton, pose: &[Transform]) -> Source {
    let bones = skeleton.names().iter().zip(rest_axes(skeleton)).zip(skeleton.rest_pose().iter().zip(pose));
    let turned = bones.filter(|(_, (rest, posed))| rest.rotation != posed.rotation);
    let turns = turned.map(|((name, axes), (rest, posed))| {
        let own = Quat::from_array(rest.rotation).conjugate() * Quat::from_array(posed.rotation);
        (name.clone(), (axes * own * axes.conjugate()).normalize().to_array())
    });
    Source::Pose(turns.collect())
}
