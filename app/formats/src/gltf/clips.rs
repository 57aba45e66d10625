//! Animations.

use super::File;
use super::document::{Animation, Sampler};
use crate::error::{Fault, Parsed, item};
use crate::{Rig, limits};
use std::collections::BTreeSet;
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};

pub(super) fn read(file: &File, rig: &mut Rig) -> Parsed<()> {
    let animations = &file.document.animations;
    let mut keys = 0;
    for (index, animation) in animations.iter().enumerate() {
        let place = place(index, animation);
        for channel in &animation.channels {
            let sampler = item(&animation.samplers, channel.sampler, "sampler", &place)?;
            let times = file.accessor(sampler.input, &place)?.count;
            let values = file.accessor(sampler.output, &place)?.count;
            limits::KEYS
                .spend(&mut keys, if channel.target.path == "weights" { times } else { times.max(values) })?;
        }
    }
    for (index, animation) in animations.iter().enumerate() {
        let place = place(index, animation);
        let (mut tracks, mut duration) = (Vec::new(), 0.0f32);
        for channel in &animation.channels {
            let sampler = &animation.samplers[channel.sampler];
            let times = file.floats::<1>(sampler.input, &place)?.into_flattened();
            let Some(&end) = times.last() else { continue };
            if end.is_finite() {
                duration = duration.max(end);
            }
            let Some(bone) = channel.target.node.and_then(|node| file.hierarchy.bone(node)) else { continue };
            let path = channel.target.path.as_str();
            let place = format!("{place}, {path} of \"{}\"", rig.skeleton.names()[bone]);
            let keys = match path {
                "translation" => Keys::Translation(curve(file, sampler, times, &place)?),
                "rotation" => Keys::Rotation(curve(file, sampler, times, &place)?),
                "scale" => Keys::Scale(curve(file, sampler, times, &place)?),
                _ => continue,
            };
            tracks.push(Track { bone, keys });
        }
        rig.clips.push(Clip::new(animation.name.clone().unwrap_or_default(), duration, tracks));
    }
    let channels = animations.iter().flat_map(|animation| &animation.channels);
    for path in channels.map(|channel| channel.target.path.as_str()).collect::<BTreeSet<_>>() {
        rig.warnings.extend(match path {
            "translation" | "rotation" | "scale" | "weights" => None,
            "pointer" => Some(
                "Tracks of materials, visibility and the like are not shown in Tonus. A bake to GLB keeps them.".to_owned(),
            ),
            _ => Some(format!(
                "Tracks of {path:?} are left out: glTF animates translation, rotation, scale and weights."
            )),
        });
    }
    Ok(())
}

fn place(index: usize, animation: &Animation) -> String {
    animation
        .name
        .as_ref()
        .map_or_else(|| format!("animation {index}"), |name| format!("animation \"{name}\""))
}

fn curve<const N: usize>(file: &File, sampler: &Sampler, times: Vec<f32>, place: &str) -> Parsed<Curve<N>> {
    Curve::new(interpolation(sampler, place)?, times, file.floats(sampler.output, place)?)
        .map_err(|error| Fault::invalid(place, error))
}

pub(super) fn interpolation(sampler: &Sampler, place: &str) -> Parsed<Interpolation> {
    match sampler.interpolation.as_deref().map(str::to_ascii_uppercase).as_deref() {
        None | Some("LINEAR") => Ok(Interpolation::Linear),
        Some("STEP") => Ok(Interpolation::Step),
        Some("CUBICSPLINE") => Ok(Interpolation::Cubic),
        Some(other) => Err(Fault::invalid(place, format!("\"{other}\" is not an interpolation"))),
    }
}
