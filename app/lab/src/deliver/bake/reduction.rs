//! Drops the keys that a tolerance in the world allows.
//!
//! Each track is first thinned alone. Then the whole skeleton is played against every frame, and wherever errors add
//! up to too much, the track that is most to blame gets a key back.

use super::poses::ROUNDING;
use super::probes::Probes;
use crate::Error;
use crate::analyse::progress::Progress;
use glam::{Affine3A, Quat, Vec4};
use std::collections::BTreeMap;
use tonus_core::authoring::{affine, world_from_bones};
use tonus_core::{Skeleton, Transform};

/// Of the tolerance: what one track may use alone. More leaves more keys to put back, and those are less well placed.
const OWN_SHARE: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

impl Property {
    pub(super) const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    pub(super) fn of(self, bone: &Transform) -> Vec4 {
        let padded = |[x, y, z]: [f32; 3]| Vec4::new(x, y, z, 0.0);
        match self {
            Self::Translation => padded(bone.translation),
            Self::Rotation => bone.rotation.into(),
            Self::Scale => padded(bone.scale),
        }
    }

    pub(super) fn set(self, bone: &mut Transform, value: Vec4) {
        match self {
            Self::Translation => bone.translation = value.truncate().into(),
            Self::Rotation => bone.rotation = value.into(),
            Self::Scale => bone.scale = value.truncate().into(),
        }
    }
}

/// A track that leaves the rest pose: its keys' frames and values.
pub(super) struct ReducedTrack {
    pub bone: usize,
    pub property: Property,
    pub keys: Vec<(usize, Vec4)>,
}

/// How a player turns from one key to the next. The tolerance holds for both.
#[derive(Clone, Copy)]
enum Blending {
    /// At an even speed, as glTF specifies.
    Slerp,
    /// Each of the quaternion's numbers in a straight line, as Blender and many engines do.
    Lerp,
}

const BLENDINGS: [Blending; 2] = [Blending::Slerp, Blending::Lerp];

struct Track<'a> {
    bone: usize,
    property: Property,
    times: &'a [f32],
    values: Vec<Vec4>,
    rest: Vec4,
    /// The most that a unit of error here can move anything, roughly.
    metres_per_unit: f32,
    /// In order. With none it stays at rest, and with one it stays there.
    kept: Vec<usize>,
}

impl Track<'_> {
    fn between(&self, from: usize, to: usize, frame: usize, blending: Blending) -> Vec4 {
        let share = (self.times[frame] - self.times[from]) / (self.times[to] - self.times[from]);
        let (from, to) = (self.values[from], self.values[to]);
        match (self.property, blending) {
            _ if from == to => from,
            (Property::Rotation, Blending::Slerp) => {
                Quat::from_vec4(from).slerp(Quat::from_vec4(to), share).normalize().into()
            }
            (Property::Rotation, Blending::Lerp) => {
                Quat::from_vec4(from).lerp(Quat::from_vec4(to), share).into()
            }
            _ => from.lerp(to, share),
        }
    }

    fn played(&self, frame: usize, blending: Blending) -> Vec4 {
        match (&self.kept[..], self.kept.binary_search(&frame)) {
            ([], _) => self.rest,
            ([only], _) => self.values[*only],
            (_, Ok(_)) => self.values[frame],
            (kept, Err(next)) => self.between(kept[next - 1], kept[next], frame, blending),
        }
    }

    /// Metres that `value` would be off at `frame`.
    fn miss(&self, frame: usize, value: Vec4) -> f32 {
        let truth = self.values[frame];
        self.metres_per_unit
            * match self.property {
                Property::Rotation => 2.0 * value.distance(truth).min(value.distance(-truth)),
                _ => value.distance(truth),
            }
    }

    fn thin(&mut self, allowed: f32) {
        let last = self.values.len() - 1;
        let stays_at = |value: Vec4| (0..=last).all(|frame| self.miss(frame, value) <= allowed);
        if stays_at(self.rest) {
            return;
        }
        let mut kept = vec![0];
        let mut from = if stays_at(self.values[0]) { last } else { 0 };
        while from < last {
            let fits = |to: usize| {
                let is_near =
                    |frame, blending| self.miss(frame, self.between(from, to, frame, blending)) <= allowed;
                (from + 1..to).all(|frame| BLENDINGS.into_iter().all(|blending| is_near(frame, blending)))
            };
            // Strides double while they fit, and then halve.
            let (mut reached, mut stride, mut is_growing) = (from + 1, 1, true);
            while stride > 0 && reached < last {
                let tried = (reached + stride).min(last);
                let does_fit = fits(tried);
                is_growing &= does_fit;
                reached = if does_fit { tried } else { reached };
                stride = if is_growing { stride * 2 } else { stride / 2 };
            }
            from = reached;
            kept.push(from);
        }
        self.kept = kept;
    }

    fn keep(&mut self, frame: usize) {
        self.kept.extend([0, frame, self.values.len() - 1]);
    }
}

/// The tracks to write, and the largest error in millimetres.
pub(super) fn reduce(
    skeleton: &Skeleton,
    probes: &Probes,
    times: &[f32],
    poses: Vec<Vec<Transform>>,
    tolerance_mm: f32,
    progress: &Progress,
) -> Result<(Vec<ReducedTrack>, f32), Error> {
    // The poses themselves may be this far from the take, and a player rounds as much again.
    let allowed = (tolerance_mm / 1000.0 - 2.0 * ROUNDING).max(0.0);
    let mut tracks = tracks(skeleton, probes, times, &poses);
    for track in &mut tracks {
        progress.proceed()?;
        track.thin(OWN_SHARE * allowed);
    }
    loop {
        // For each stretch between two keys of a track: the worst error that it is blamed for, and on which frame.
        let mut blamed: BTreeMap<(usize, usize), (f32, usize)> = BTreeMap::new();
        let mut worst = 0.0f32;
        for (frame, pose) in poses.iter().enumerate() {
            progress.proceed()?;
            let truth = world_from_bones(skeleton, pose, &Transform::IDENTITY);
            for blending in BLENDINGS {
                let (played, culprits) = play(skeleton, &tracks, frame, blending);
                for (bone, culprit) in culprits.into_iter().enumerate() {
                    let error = probes.distance(bone, &played[bone], &truth[bone]);
                    worst = worst.max(error);
                    if let Some((_, track)) = culprit.filter(|_| error > allowed) {
                        let stretch = tracks[track].kept.partition_point(|&kept| kept < frame);
                        let entry = blamed.entry((track, stretch)).or_insert((error, frame));
                        *entry = if error > entry.0 { (error, frame) } else { *entry };
                    }
                }
            }
        }
        if blamed.is_empty() {
            let reduced = |Track { bone, property, values, kept, .. }| {
                let keys: Vec<_> = kept.into_iter().map(|frame| (frame, values[frame])).collect();
                (!keys.is_empty()).then_some(ReducedTrack { bone, property, keys })
            };
            return Ok((tracks.into_iter().filter_map(reduced).collect(), 1000.0 * worst));
        }
        blamed.into_iter().for_each(|((track, _), (_, frame))| tracks[track].keep(frame));
        for track in &mut tracks {
            track.kept.sort_unstable();
            track.kept.dedup();
        }
    }
}

/// Per bone: its matrix as the kept keys play, and the largest miss of a track at or above it, with that track. A
/// track never misses at a key, so blaming one always adds a key.
fn play(
    skeleton: &Skeleton,
    tracks: &[Track],
    frame: usize,
    blending: Blending,
) -> (Vec<Affine3A>, Vec<Option<(f32, usize)>>) {
    let mut pose = skeleton.rest_pose().to_vec();
    let mut culprits: Vec<Option<(f32, usize)>> = Vec::with_capacity(pose.len());
    for (bone, parent) in skeleton.parents().iter().enumerate() {
        let mut culprit = parent.and_then(|parent| culprits[parent]);
        let first = bone * Property::ALL.len();
        for (index, track) in (first..).zip(&tracks[first..][..Property::ALL.len()]) {
            let value = track.played(frame, blending);
            track.property.set(&mut pose[bone], value);
            let miss = track.miss(frame, value);
            if miss > culprit.map_or(0.0, |(most, _)| most) {
                culprit = Some((miss, index));
            }
        }
        culprits.push(culprit);
    }
    (world_from_bones(skeleton, &pose, &Transform::IDENTITY), culprits)
}

/// Every property of every bone, in that order, with no keys yet.
fn tracks<'a>(
    skeleton: &Skeleton,
    probes: &Probes,
    times: &'a [f32],
    poses: &[Vec<Transform>],
) -> Vec<Track<'a>> {
    let count = skeleton.bone_count();
    let stretch =
        |matrix: &Affine3A| (0..3).map(|axis| matrix.matrix3.col(axis).length()).fold(0.0, f32::max);
    // Per bone and property.
    let mut metres_per_unit = vec![[f32::MIN_POSITIVE; 3]; count];
    for pose in poses {
        let world = world_from_bones(skeleton, pose, &Transform::IDENTITY);
        let mut reach: Vec<f32> =
            world.iter().enumerate().map(|(bone, matrix)| probes.reach(bone, matrix)).collect();
        for (bone, parent) in skeleton.parents().iter().enumerate().rev() {
            let above = parent.map_or(affine(&skeleton.placement()), |parent| world[parent]);
            let scale = pose[bone].scale.into_iter().map(f32::abs).fold(f32::EPSILON, f32::max);
            let now = [stretch(&above), reach[bone], reach[bone] / scale];
            metres_per_unit[bone] =
                [0, 1, 2].map(|property| metres_per_unit[bone][property].max(now[property]));
            if let Some(parent) = *parent {
                reach[parent] =
                    reach[parent].max(reach[bone] + world[bone].translation.distance(above.translation));
            }
        }
    }
    let track = |bone: usize, property: Property| Track {
        bone,
        property,
        times,
        values: poses.iter().map(|pose| property.of(&pose[bone])).collect(),
        rest: property.of(&skeleton.rest_pose()[bone]),
        metres_per_unit: metres_per_unit[bone][property as usize],
        kept: Vec::new(),
    };
    (0..count).flat_map(|bone| Property::ALL.map(|property| track(bone, property))).collect()
}
