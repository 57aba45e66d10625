//! Runs the binary, finds the real rigs, and simulates takes.

use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use tonus_lab::Document;
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

pub const UAL: &str = "gltf/ual/AnimationLibrary_Godot_Standard.gltf";

/// With its drive, which a path from a build on Linux lacks under Wine.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    tonus_lab::model::paths::absolute(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path))
}

/// A file in the folder that `TONUS_RIGS` names, from the workspace's root.
pub fn real_rig(name: &str) -> PathBuf {
    let folder = std::env::var_os("TONUS_RIGS").expect("TONUS_RIGS is set");
    in_repository(folder).join(name)
}

pub fn mannequin() -> Document {
    static DOCUMENT: LazyLock<Document> = LazyLock::new(|| sample("mannequin"));
    DOCUMENT.clone()
}

pub fn ual() -> Document {
    static DOCUMENT: LazyLock<Document> = LazyLock::new(|| Document::open(&real_rig(UAL)).unwrap());
    DOCUMENT.clone()
}

pub fn unarmed(document: &Document) -> Document {
    let mut document = document.clone();
    document.project.tuning.equipment.iter_mut().for_each(|item| item.stowed = true);
    document
}

pub fn sample(name: &str) -> Document {
    tonus::samples::ALL.iter().find(|sample| sample.name == name).unwrap().document().unwrap()
}

/// `settings` are as `--set` takes them.
pub fn request(scenario: &str, clip: &str, profile: &str, settings: &[&str]) -> TakeRequest {
    TakeRequest {
        scenario: Some(scenario.into()),
        clip: Some(clip.into()),
        profile: Some(profile.into()),
        assignments: settings.iter().map(|setting| setting.parse().unwrap()).collect(),
        ..TakeRequest::default()
    }
}

pub fn simulate(document: &Document, request: &TakeRequest) -> Take {
    Take::simulate(Shot::new(document, request).unwrap()).unwrap()
}

pub fn take(document: &Document, scenario: &str, clip: &str, profile: &str, settings: &[&str]) -> Take {
    simulate(document, &request(scenario, clip, profile, settings))
}

/// Something measured on every frame.
pub fn per_frame<T>(take: &Take, mut measure: impl FnMut(&Frame) -> T) -> Vec<T> {
    let mut frame = Frame::default();
    take.frame_times()
        .map(|time| {
            take.frame(time, &mut frame);
            measure(&frame)
        })
        .collect()
}

/// The drawn centre of mass on every frame.
pub fn centers_of_mass(take: &Take) -> Vec<glam::Vec3> {
    let mut armed = tonus_core::authoring::Binding::clone(&take.binding);
    armed.carry_usual();
    let bodies = &armed.bodies;
    let mass: f32 = bodies.iter().map(|body| body.mass).sum();
    per_frame(take, |frame| {
        bodies
            .iter()
            .zip(frame.detail().bodies)
            .map(|(body, frame)| frame.point(body.center) * body.mass / mass)
            .sum()
    })
}

/// The one that was built with the tests, unless `TONUS_PROGRAM` names another, such as a release's.
pub fn program() -> PathBuf {
    std::env::var_os("TONUS_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_tonus").into()).into()
}

/// Runs `tonus` in a folder, with no display.
pub fn tonus<Arg: AsRef<OsStr>>(folder: &Path, args: impl IntoIterator<Item = Arg>) -> Output {
    let mut command = Command::new(program());
    command
        .args(args)
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap()
}

/// Runs a command that must succeed, and returns its stdout.
pub fn succeed(folder: &Path, line: &str) -> String {
    let output = tonus(folder, line.split(' '));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(folder: &Path, line: &str) -> Value {
    serde_json::from_str(&succeed(folder, line)).unwrap()
}

/// Runs a command that must be refused as bad input, and returns its message.
pub fn refusal(folder: &Path, line: &str) -> String {
    let output = tonus(folder, line.split(' '));
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{line}: {message}");
    assert!(output.stdout.is_empty(), "{line} printed a result");
    message
}

/// A folder with `mannequin.tonus` and `mannequin.glb`.
pub fn folder_with_mannequin() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    mannequin().save(&folder.path().join("mannequin.tonus")).unwrap();
    folder
}
