//! The MOTION section.

use super::joints::{Column, Property};
use super::words::Words;
use crate::error::{Fault, Parsed};
use crate::{Rig, limits};
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use tonus_core::{Clip, Curve, Interpolation, Keys, Track};

/// Exporters disagree by this many on whether `Frames:` counts frames or the gaps between them.
const MISCOUNT: usize = 1;

pub(super) fn read(words: &mut Words, columns: &[Column], rig: &mut Rig) -> Parsed<()> {
    match words.next() {
        None => {
            rig.warnings.push("It has no frames: it is a skeleton alone, or is truncated.".to_owned());
            return Ok(());
        }
        Some(word) if word.eq_ignore_ascii_case("Frames") => {}
        Some(word) => return Err(words.unexpected(word, "Frames:")),
    }
    let stated = words.count("a number of frames")?;
    // Three columns make a key.
    let keys_per_frame = columns.len().div_ceil(3);
    limits::KEYS.validate(stated.saturating_mul(keys_per_frame))?;
    match words.require("Frame Time:")? {
        word if word.eq_ignore_ascii_case("FrameTime") => {}
        word if word.eq_ignore_ascii_case("Frame") => words.keyword("Time")?,
        word => return Err(words.unexpected(word, "Frame Time:")),
    }
    let frame_time = words.number("the frame time")?;
    if frame_time <= 0.0 && stated > 1 {
        return Err(words.invalid(format!("the frame time is {frame_time}, and must be above 0")));
    }
    if columns.is_empty() {
        return Ok(());
    }
    let values = read_values(words, columns.len())?;
    let frames = values.len() / columns.len();
    if frames + MISCOUNT < stated {
        return Err(Fault::Truncated(format!(
            "it ends at line {}, after {frames} of its {stated} frames",
            words.line
        )));
    }
    if frames != stated {
        rig.warnings
            .push(format!("It states {stated} frames and holds {frames}; those that it holds are used."));
    }
    if frames > 0 {
        let times: Vec<f32> = (0..frames).map(|frame| (frame as f64 * frame_time) as f32).collect();
        let tracks = tracks(columns, &values, &times, rig)?;
        rig.clips.push(Clip::new("", times[frames - 1], tracks));
    }
    Ok(())
}

/// Whole frames of `width` values. A frame may be wrapped over lines, but one that starts in the middle of a line
/// means that a value is missing or extra, and that everything after it would be on the wrong joint.
fn read_values(words: &mut Words, width: usize) -> Parsed<Vec<f32>> {
    let mut values = Vec::new();
    let (mut line, mut frame_line) = (words.line, words.line);
    while let Some(word) = words.next() {
        if values.len() % width == 0 {
            if !values.is_empty() && words.line == line {
                let reason =
                    format!("frame {} does not have {width} values, one per channel", values.len() / width);
                return Err(Fault::invalid(format!("line {frame_line}"), reason));
            }
            limits::KEYS.validate(values.len() / 3)?;
            frame_line = words.line;
        }
        line = words.line;
        values.push(words.to_number(word, "a channel's value")? as f32);
    }
    match values.len() % width {
        0 => Ok(values),
        found => Err(Fault::Truncated(format!(
            "its last frame, at line {frame_line}, has {found} of {width} values"
        ))),
    }
}

fn tracks(columns: &[Column], values: &[f32], times: &[f32], rig: &Rig) -> Parsed<Vec<Track>> {
    let mut groups: BTreeMap<(usize, u8), Vec<usize>> = BTreeMap::new();
    for (index, column) in columns.iter().enumerate() {
        groups.entry((column.bone, column.property as u8)).or_default().push(index);
    }
    let track = |group: Vec<usize>| {
        let Column { bone, property, .. } = columns[group[0]];
        let rest = rig.skeleton.rest_pose()[bone];
        let frames = values.chunks_exact(columns.len());
        // A position channel replaces the offset; it does not add to it.
        let replacing = |rest: [f32; 3]| {
            let key = |frame: &[f32]| {
                let mut key = rest;
                group.iter().for_each(|&index| key[columns[index].axis] = frame[index]);
                key
            };
            Curve::new(Interpolation::Linear, times.to_vec(), frames.clone().map(key).collect())
        };
        let turned = |frame: &[f32]| {
            let turn = |&index: &usize| {
                Quat::from_axis_angle(Vec3::AXES[columns[index].axis], frame[index].to_radians())
            };
            group.iter().map(turn).product::<Quat>().to_array()
        };
        let keys = match property {
            Property::Position => replacing(rest.translation).map(Keys::Translation),
            Property::Scale => replacing(rest.scale).map(Keys::Scale),
            Property::Rotation => {
                Curve::new(Interpolation::Linear, times.to_vec(), frames.clone().map(turned).collect())
                    .map(Keys::Rotation)
            }
        };
        let place = format!("joint \"{}\"", rig.skeleton.names()[bone]);
        Ok(Track { bone, keys: keys.map_err(|error| Fault::invalid(place, error))? })
    };
    groups.into_values().map(track).collect()
}
