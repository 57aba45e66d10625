//! `tests/game_crate` against the editor's take.
//!
//! Cargo would compile rapier again for it, because the workspace turns on more features of rapier's dependencies.
//! So rustc links it with the runtime that is already built, and `.ci/run` has Cargo check it as it stands.

use crate::harness::*;
use glam::Vec3;
use std::path::{Path, PathBuf};
use std::process::Command;
use tonus_core::Transform;

/// A take of a loop begins a second early.
const PRE_ROLL: i32 = 60;
const STEPS: i32 = 36;

fn compile(folder: &Path) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let (libraries, game) = (test.parent().unwrap(), folder.join("game"));
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    let is_runtime = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libtonus_core-") && name.ends_with(".rlib")
    };
    let files = libraries.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let runtime = files.filter(is_runtime).max_by_key(|path| modified(path)).unwrap();
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/game_crate/src/main.rs"))
        .args(["--edition=2024", "--extern", &format!("tonus_core={}", runtime.display())])
        .args(["-L", &format!("dependency={}", libraries.display()), "-o"])
        .arg(&game)
        .output();
    // Under Wine there is no compiler, so Cargo has built it as an example.
    let Ok(output) = output else { return libraries.join("../examples/game") };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    game
}

fn animation(rig: &tonus_formats::Rig, clip: &str) -> String {
    let (skeleton, clip) = (&rig.skeleton, rig.clips.iter().find(|found| found.name() == clip).unwrap());
    let line = |pose: &[Transform]| {
        let numbers = pose.iter().flat_map(|it| it.translation.iter().chain(&it.rotation).chain(&it.scale));
        numbers.map(f32::to_string).collect::<Vec<_>>().join("\t")
    };
    let parents: Vec<_> =
        skeleton.parents().iter().map(|it| it.map_or("-".into(), |it| it.to_string())).collect();
    let mut lines = vec![skeleton.names().join("\t"), parents.join("\t"), line(skeleton.rest_pose())];
    for step in -PRE_ROLL..=STEPS {
        let mut pose = skeleton.rest_pose().to_vec();
        clip.sample((f64::from(step) / 60.0).rem_euclid(clip.duration().into()) as f32, &mut pose);
        lines.push(line(&pose));
    }
    lines.join("\n")
}

#[test]
fn a_crate_outside_the_workspace_stays_within_a_millimetre_of_the_take_on_floor_in_both_hosts() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    succeed(folder, "export mannequin.tonus -o x.tuning.json");
    succeed(folder, "simulate mannequin.tonus --scenario floor --clip run --seconds 0.6 --trace take.json");
    let rig = tonus_formats::load(&folder.join("mannequin.glb")).unwrap();
    std::fs::write(folder.join("run.tsv"), animation(&rig, "run")).unwrap();
    let output = Command::new(compile(folder))
        .args(["x.tuning.json", "run.tsv"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let lines = String::from_utf8(output.stdout).unwrap();
    let played: Vec<Vec<[f32; 3]>> = lines
        .lines()
        .skip(2 * (PRE_ROLL as usize - 1))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let trace: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("take.json")).unwrap()).unwrap();
    let furthest_from = |pose: &str| {
        let apart = played.iter().enumerate().flat_map(|(line, bones)| {
            let shown: Vec<[f32; 7]> =
                serde_json::from_value(trace["frames"][line / 2][pose].clone()).unwrap();
            bones.iter().zip(shown).map(|(played, shown)| Vec3::from_slice(&shown).distance((*played).into()))
        });
        apart.fold(0.0, f32::max)
    };
    assert_eq!(played.len(), 2 * (STEPS as usize + 1));
    let (from_take, from_keys) = (furthest_from("drawn"), furthest_from("animated"));
    println!("{from_take} m from the take, and {from_keys} m from the keys");
    assert!(from_take < 0.001 && from_keys > 0.01);
}
