//! Every real rig works unaided: `new`, then `simulate`.

use crate::harness::*;
use std::path::{Path, PathBuf};
use tonus_lab::Document;
use tonus_lab::take::TakeRequest;

/// Seconds of each clip. Captures run for most of a minute.
const LONGEST: f32 = 4.0;

pub fn rigs_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_rig = |path: &PathBuf| {
        path.extension().is_some_and(|found| tonus_formats::EXTENSIONS.iter().any(|known| found == *known))
    };
    paths
        .flat_map(
            |path| if path.is_dir() { rigs_in(&path) } else { Vec::from_iter(Some(path).filter(is_rig)) },
        )
        .collect()
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_real_rig_tracks_its_clips_and_comes_to_rest_in_one_piece() {
    let (rigs, mut failures) = (rigs_in(&real_rig("")), Vec::new());
    assert!(!rigs.is_empty());
    for rig in rigs {
        let document = Document::open(&rig).unwrap();
        for motion in &document.library.motions {
            let seconds = Some(f64::from(motion.duration().min(LONGEST)));
            let request = TakeRequest { seconds, ..request("floor", motion.name(), "tight", &[]) };
            let take = simulate(&document, &request);
            // A shield that is keyed through the floor must leave its keys.
            let is_blocked = take.keyed_equipment_depth() > 0.1 * take.binding.size;
            let found = if is_blocked { simulate(&unarmed(&document), &request) } else { take }.metrics();
            if !(found.tracking_deg < 3.0 && found.worst_bone_deg < 9.0) {
                failures.push(format!("{}, {}: {found:?}", rig.display(), motion.name()));
            }
        }
        let dropped = simulate(&document, &TakeRequest { clip: None, ..request("drop", "", "limp", &[]) });
        let (found, size) = (dropped.metrics(), dropped.binding.size);
        let height = centers_of_mass(&dropped).last().unwrap().y;
        if !(found.jitter_mps < 0.01 * size
            && found.penetration_m < 0.01 * size
            && found.stretch_m < 0.05 * size
            && height < 0.6 * size)
        {
            failures.push(format!("{}, dropped at size {size} to {height} m: {found:?}", rig.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
