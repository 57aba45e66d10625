//! How the time and memory of making a project grow from a usual rig to one ten times its size.
//!
//! `cargo bench -p tonus-lab --bench import`

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;
use tonus_core::{Bone, Clip, Skeleton, Transform};
use tonus_formats::{BoneKind, Rig};
use tonus_lab::Document;

/// The fastest of this many runs is reported.
const RUNS: usize = 3;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The mannequin, grown to 100 bones, 50,000 vertices and 50 clips, times `factor`.
fn grown(factor: usize) -> Fallible<Rig> {
    let mut rig = tonus_assets::mannequin();
    let (old, head) = (rig.skeleton.clone(), rig.skeleton.find("head"));
    let bone = |index: usize| match old.names().get(index) {
        Some(name) => Bone { name: name.clone(), parent: old.parents()[index], rest: old.rest_pose()[index] },
        None => Bone {
            name: format!("face{index}"),
            parent: head,
            rest: Transform::from_translation([0.0, 0.1, 0.05]),
        },
    };
    rig.skeleton = Skeleton::new((0..100 * factor).map(bone))?;
    rig.bone_kinds.resize(100 * factor, BoneKind::Joint);
    let vertices: usize = rig.meshes.iter().map(|mesh| mesh.positions.len()).sum();
    rig.meshes = vec![rig.meshes.clone(); (50_000 * factor).div_ceil(vertices)].concat();
    let copy = |(index, clip): (usize, &Clip)| {
        Clip::new(format!("clip{index}"), clip.duration(), clip.tracks().to_vec())
    };
    rig.clips = rig.clips.iter().cycle().take(50 * factor).enumerate().map(copy).collect();
    Ok(rig)
}

/// A swaying chain of 30 joints, captured at 120 frames a second for 3 minutes, times `factor`.
fn capture(factor: usize) -> Fallible<String> {
    const JOINTS: usize = 30;
    let frames = 120 * 180 * factor;
    let mut text = "HIERARCHY\n".to_owned();
    for joint in 0..JOINTS {
        let kind = if joint == 0 { "ROOT" } else { "JOINT" };
        writeln!(text, "{kind} link{joint}\n{{\nOFFSET 0 0.05 0\nCHANNELS 3 Zrotation Xrotation Yrotation")?;
    }
    writeln!(text, "{}MOTION\nFrames: {frames}\nFrame Time: 0.008333", "}\n".repeat(JOINTS))?;
    for frame in 0..frames {
        writeln!(text, "{}", format!("{:.3} 0.5 0 ", (frame as f32 / 50.0).sin()).repeat(JOINTS))?;
    }
    Ok(text)
}

/// Seconds, and the most bytes held at once.
fn cost(file: &Path) -> Fallible<[f64; 2]> {
    let mut least = [f64::MAX; 2];
    for _ in 0..RUNS {
        let (started, mut opened) = (Instant::now(), Ok(()));
        let bytes = allocation_counter::measure(|| opened = Document::open(file).map(drop)).bytes_max;
        opened?;
        least = [least[0].min(started.elapsed().as_secs_f64()), bytes as f64];
    }
    Ok(least)
}

fn main() -> Fallible<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "{:<12} {:>8} {:>8} {:>10} {:>13} {:>15}",
        "file", "MB", "seconds", "peak MB", "time at 10 ×", "memory at 10 ×"
    );
    for name in ["rig.glb", "capture.bvh"] {
        let (file, mut costs) = (folder.path().join(name), Vec::new());
        for factor in [1, 10] {
            let bytes = if name.ends_with("glb") {
                tonus_formats::write_glb(&grown(factor)?)
            } else {
                capture(factor)?.into_bytes()
            };
            std::fs::write(&file, &bytes)?;
            costs.push((bytes.len() as f64, cost(&file)?));
        }
        let ((size, [seconds, peak]), (_, [more_seconds, more_peak])) = (costs[0], costs[1]);
        let (time, memory) = (more_seconds / seconds, more_peak / peak);
        println!(
            "{name:<12} {:>8.1} {seconds:>8.3} {:>10.1} {time:>11.1} × {memory:>13.1} ×",
            size / 1e6,
            peak / 1e6
        );
    }
    Ok(())
}
