//! From kept keys to clips.

use super::reduction::Property;
use super::takes::Baked;
use glam::Vec4;
use std::collections::{BTreeMap, BTreeSet};
use tonus_core::{Clip, Curve, Error, Interpolation, Keys, Track};
use tonus_formats::Rig;

/// Players leave a bone as the last clip had it, so each clip also holds at rest whatever the others move, and the
/// rotation of every bone that the `source`'s own clips key. The first keyed bone's is always among them,
/// as glTF has no empty clips.
pub(super) fn clips(
    source: &Rig,
    is_keyed: impl Fn(usize) -> bool,
    baked: &[Baked],
) -> Result<Vec<Clip>, Error> {
    let keyed = source.clips.iter().flat_map(Clip::tracks).map(|track| (track.bone, Property::Rotation));
    let moved = baked.iter().flat_map(|take| &take.tracks).map(|it| (it.bone, it.property));
    let first = (0..source.skeleton.bone_count()).find(|&bone| is_keyed(bone));
    let wanted = keyed.chain(moved).chain(first.map(|bone| (bone, Property::Rotation)));
    let wanted: BTreeSet<(usize, Property)> = wanted.filter(|(bone, _)| is_keyed(*bone)).collect();
    let clip = |take: &Baked| {
        let reduced: BTreeMap<_, _> =
            take.tracks.iter().map(|it| ((it.bone, it.property), &it.keys)).collect();
        let track = |&(bone, property): &(usize, Property)| {
            let at_rest = vec![(0, property.of(&source.skeleton.rest_pose()[bone]))];
            let keys = reduced.get(&(bone, property)).copied().unwrap_or(&at_rest);
            let (times, values) = keys.iter().map(|&(frame, value)| (take.times[frame], value)).unzip();
            Ok(Track { bone, keys: keys_of(property, times, values)? })
        };
        let tracks = wanted.iter().map(track).collect::<Result<_, Error>>()?;
        Ok(Clip::new(&take.report.name, take.report.seconds, tracks))
    };
    baked.iter().map(clip).collect()
}

fn keys_of(property: Property, times: Vec<f32>, values: Vec<Vec4>) -> Result<Keys, Error> {
    let vectors = |times| {
        Curve::new(Interpolation::Linear, times, values.iter().map(|value| value.truncate().into()).collect())
    };
    match property {
        Property::Translation => vectors(times).map(Keys::Translation),
        Property::Scale => vectors(times).map(Keys::Scale),
        Property::Rotation => {
            // Not every player takes the short way round by itself.
            let mut last = Vec4::W;
            let nearest = values.iter().map(|&value| {
                last = if value.dot(last) < 0.0 { -value } else { value };
                last.to_array()
            });
            Curve::new(Interpolation::Linear, times, nearest.collect()).map(Keys::Rotation)
        }
    }
}
