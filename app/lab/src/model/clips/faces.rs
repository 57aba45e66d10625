//! The morph weights that a clip keys, on the rig's own morphs.

use tonus_formats::{OtherKeys, Rig};

#[derive(Debug, Clone, PartialEq, Default)]
pub(super) struct Faces(Vec<Track>);

#[derive(Debug, Clone, PartialEq)]
struct Track {
    keys: OtherKeys,
    /// For each of the keys' numbers: the rig's morph and its usual weight.
    morphs: Vec<Option<(usize, f32)>>,
}

impl Faces {
    /// Of one of the `source`'s clips. Another file's morphs go by their names.
    pub(super) fn new(source: &Rig, clip: usize, rig: &Rig) -> Self {
        let own = |theirs: usize| {
            let wanted = &source.morphs[theirs];
            let same = || rig.morphs.iter().position(|it| it.name == wanted.name && it.owner == wanted.owner);
            let namesake =
                || rig.morphs.iter().position(|it| it.name == wanted.name && !it.name.starts_with('#'));
            let morph = std::ptr::eq(source, rig).then_some(theirs).or_else(same).or_else(namesake)?;
            Some((morph, rig.morphs[morph].usual))
        };
        let tracks = source.morph_tracks.iter().filter(|track| track.clip == clip).map(|track| Track {
            keys: track.keys.clone(),
            morphs: (track.first_morph..).take(track.keys.width).map(own).collect(),
        });
        Self(tracks.collect())
    }

    /// Adds a `share` of how far each weight is from its usual one at `time`. `changes` grows as far as it needs to.
    pub(super) fn add(&self, time: f32, share: f32, changes: &mut Vec<f32>) {
        for (morph, weight) in self.0.iter().flat_map(|track| track.morphs.iter().zip(track.keys.at(time))) {
            if let Some((morph, usual)) = *morph {
                changes.resize(changes.len().max(morph + 1), 0.0);
                changes[morph] += share * (weight - usual);
            }
        }
    }
}
