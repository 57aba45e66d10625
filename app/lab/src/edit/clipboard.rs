//! Copying channel values from some bodies to others, in any profile.

use crate::model::anatomy::mirror_bodies;
use crate::model::profiles::values_mut;
use tonus_core::authoring::{Channel, TuningFile};

/// Every channel of some bodies, by bone, parents first.
#[derive(Debug, Clone, Default)]
pub struct CopiedValues(Vec<(String, [f32; Channel::ALL.len()])>);

impl CopiedValues {
    pub fn of(tuning: &TuningFile, profile: Option<&str>, bodies: &[usize]) -> Self {
        let bones = bodies.iter().filter_map(|&body| Some(&tuning.ragdoll.bodies.get(body)?.bone));
        let values = |bone: &str| Channel::ALL.map(|channel| tuning.value(profile, bone, channel));
        Self(bones.map(|bone| (bone.clone(), values(bone))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each body takes its own copied values, else its opposite's, else those as far down the copied list as
    /// it is down `bodies`. Only values that differ are set.
    pub fn paste(&self, tuning: &mut TuningFile, profile: Option<&str>, bodies: &[usize]) {
        let opposites = mirror_bodies(&tuning.ragdoll);
        let bones: Vec<String> = tuning.ragdoll.bodies.iter().map(|body| body.bone.clone()).collect();
        let copied = |body: usize| self.0.iter().find(|(bone, _)| *bone == bones[body]);
        for (place, &body) in bodies.iter().enumerate().filter(|(_, body)| **body < bones.len()) {
            let in_order = self.0.get(place * self.0.len() / bodies.len());
            let Some((_, values)) = copied(body).or(copied(opposites[body])).or(in_order) else { return };
            for (channel, &value) in Channel::ALL.into_iter().zip(values) {
                if tuning.value(profile, &bones[body], channel) != value {
                    values_mut(tuning, profile).set(&bones[body], channel, value);
                }
            }
        }
    }
}
