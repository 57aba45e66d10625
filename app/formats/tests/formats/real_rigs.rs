//! Every file in the folder that `TONUS_RIGS` names.

use crate::{open, positions, vertices};
use glam::Vec3;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tonus_formats::{EXTENSIONS, load, write_glb};

/// Of the skeleton's size.
const TOLERANCE: f32 = 0.005;

pub fn rig_files() -> Vec<PathBuf> {
    let mut pending =
        vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(std::env::var("TONUS_RIGS").unwrap())];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if EXTENSIONS.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            files.push(path);
        }
    }
    assert!(!files.is_empty());
    files
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn rest_poses_and_clips_agree_with_every_truth_file() {
    let mut compared = 0;
    for file in rig_files() {
        let rig = load(&file).unwrap();
        let mut truths = ["truth", "truth-by-node"]
            .into_iter()
            .map(|kind| std::fs::read(format!("{}.{kind}.json", file.display())));
        let Some(truth) = truths.find_map(Result::ok) else { continue };
        let truth: Value = serde_json::from_slice(&truth).unwrap();
        let size = truth["skeleton_size"].as_f64().unwrap() as f32;
        let mut samples = vec![(None, &truth["rest"])];
        for clip in truth["clips"].as_array().unwrap() {
            let ours = &rig.clips[clip["index"].as_u64().unwrap() as usize];
            let times = clip["samples"].as_array().unwrap().iter();
            samples.extend(
                times.map(|sample| (Some((ours, sample["time"].as_f64().unwrap() as f32)), &sample["bones"])),
            );
        }
        let mut worst = 0.0f32;
        for (at, bones) in samples {
            let found = positions(&rig, at);
            for (name, expected) in bones.as_object().unwrap() {
                let bone = rig.skeleton.find(name).unwrap_or_else(|| panic!("{file:?} has no {name}"));
                let expected = Vec3::from_array(serde_json::from_value(expected.clone()).unwrap());
                worst = worst.max(found[bone].distance(expected) / size);
                compared += 1;
            }
        }
        println!("{:.4}% {}", 100.0 * worst, file.display());
        assert!(worst < TOLERANCE, "{file:?} is off by {worst} of its size");
    }
    assert!(compared > 0);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_rig_survives_being_written_as_glb() {
    for file in rig_files() {
        let rig = load(&file).unwrap();
        let again = open("again.glb", write_glb(&rig));
        assert_eq!(
            (again.skeleton.names(), &again.bone_kinds),
            (rig.skeleton.names(), &rig.bone_kinds),
            "{file:?}"
        );
        let mut pairs = vec![(vertices(&rig), vertices(&again))];
        for (clip, written) in rig.clips.iter().zip(&again.clips) {
            assert_eq!(clip.duration(), written.duration(), "{file:?}");
            let time = 0.4 * clip.duration();
            pairs.push((positions(&rig, Some((clip, time))), positions(&again, Some((written, time)))));
        }
        for (before, after) in pairs {
            assert_eq!(before.len(), after.len(), "{file:?}");
            assert!(
                before.iter().zip(after).all(|(before, after)| before.abs_diff_eq(after, 1e-3)),
                "{file:?}"
            );
        }
    }
}
