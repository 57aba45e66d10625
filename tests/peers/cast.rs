//! Writes what every engine of the benchmark plays: a rig, its fitted ragdoll, and its clips sampled at every step.
//!
//! `cargo run -p tonus-lab --example peers_cast OUT.json [UAL.gltf]`. Without a rig it takes the mannequin. It is a
//! program of its own so that the benchmark need not build the importers and the lab after each change to the runtime.

use serde_json::json;
use tonus_core::authoring::{TuningFile, file};
use tonus_lab::Document;
use tonus_lab::model::source::Source;

const UAL_CLIPS: [&str; 6] =
    ["Idle_Loop", "Walk_Loop", "Sprint_Loop", "Punch_Cross", "Sword_Attack", "Dance_Loop"];
const MANNEQUIN_CLIPS: [&str; 4] = ["idle", "walk", "run", "punch"];
/// Steps of each clip: the longest case, from the latest start.
const STEPS: usize = 150;
/// Steps before a clip begins, so that the start of a strike falls after the warm-up.
const LEAD_IN: f64 = 40.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let output = arguments.next().ok_or("name the file to write")?;
    let (rig, document, names) = match arguments.next() {
        Some(file) => ("UAL", Document::open(file.as_ref())?, &UAL_CLIPS[..]),
        None => {
            let source = Source::generated("mannequin", &tonus_assets::mannequin())?;
            ("mannequin", Document::from_sources(source, Vec::new())?, &MANNEQUIN_CLIPS[..])
        }
    };
    // The other engines keep only shapes out of walls.
    let bare = TuningFile { skin: Default::default(), ..file(&document.tuning()?).clone() };
    let (tuning, skeleton) = (bare.validated()?, &document.library.rig.skeleton);
    let mut clips = Vec::new();
    for name in names {
        let motion = document.library.motion(Some(name))?;
        let pose_at = |step: usize| {
            let mut pose = skeleton.rest_pose().to_vec();
            motion.sample((step as f64 - LEAD_IN) * f64::from(tuning.step_seconds()), &mut pose);
            pose
        };
        clips.push((0..STEPS).map(pose_at).collect::<Vec<_>>());
    }
    let cast = json!({
        "rig": rig,
        "clip_names": names,
        "tuning": serde_json::from_str::<serde_json::Value>(&tuning.to_json())?,
        "names": skeleton.names(),
        "parents": skeleton.parents(),
        "rest": skeleton.rest_pose(),
        "placement": skeleton.placement(),
        "clips": clips,
    });
    Ok(std::fs::write(output, cast.to_string())?)
}
