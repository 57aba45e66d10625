//! The characters that tests of motion play, and what they measure on a take.

use glam::Vec3;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tonus_core::authoring::Rigid;
use tonus_lab::Document;
use tonus_lab::model::source::Source;
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

fn generated(name: &str, rig: &tonus_formats::Rig) -> Document {
    Document::from_sources(Source::generated(name, rig).unwrap(), Vec::new()).unwrap()
}

pub fn mannequin() -> Document {
    static DOCUMENT: LazyLock<Document> =
        LazyLock::new(|| generated("mannequin", &tonus_assets::mannequin()));
    DOCUMENT.clone()
}

fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A new project of a file in `tests/fixtures/cases`.
pub fn case(name: &str) -> Document {
    Document::open(&in_repository("tests/fixtures/cases").join(name)).unwrap()
}

fn real_path(name: &str) -> PathBuf {
    in_repository(std::env::var_os("TONUS_RIGS").expect("TONUS_RIGS is set")).join(name)
}

/// A new project of a file in the folder that `TONUS_RIGS` names.
pub fn real_rig(name: &str) -> Document {
    Document::open(&real_path(name)).unwrap()
}

fn rigs_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let is_rig = |path: &PathBuf| {
        path.extension().is_some_and(|found| tonus_formats::EXTENSIONS.iter().any(|known| found == *known))
    };
    let within = |path: PathBuf| {
        if path.is_dir() { rigs_in(&path) } else { Vec::from_iter(Some(path).filter(is_rig)) }
    };
    paths.into_iter().flat_map(within).collect()
}

/// A new project of each file in that folder.
pub fn every_real_rig() -> &'static [Document] {
    static DOCUMENTS: LazyLock<Vec<Document>> =
        LazyLock::new(|| rigs_in(&real_path("")).iter().map(|rig| Document::open(rig).unwrap()).collect());
    assert!(!DOCUMENTS.is_empty());
    &DOCUMENTS
}

pub fn simulate(document: &Document, request: &TakeRequest) -> Take {
    Take::simulate(Shot::new(document, request).unwrap()).unwrap()
}

/// `settings` are as `--set` takes them.
pub fn take(document: &Document, [scenario, clip, profile]: [&str; 3], settings: &[&str]) -> Take {
    let request = TakeRequest {
        scenario: Some(scenario.into()),
        clip: Some(clip.into()),
        profile: Some(profile.into()),
        assignments: settings.iter().map(|setting| setting.parse().unwrap()).collect(),
        ..TakeRequest::default()
    };
    simulate(document, &request)
}

/// Something measured on every frame.
pub fn per_frame<T>(take: &Take, mut measure: impl FnMut(&Frame) -> T) -> Vec<T> {
    let mut frame = Frame::default();
    let at = |time| {
        take.frame(time, &mut frame);
        measure(&frame)
    };
    take.frame_times().map(at).collect()
}

/// The drawn and the keyed centre of mass on every frame.
pub fn centers_of_mass(take: &Take) -> Vec<[Vec3; 2]> {
    let bodies = &take.binding.bodies;
    let mass: f32 = bodies.iter().map(|body| body.mass).sum();
    let center = |frames: &[Rigid]| {
        bodies.iter().zip(frames).map(|(body, it)| it.point(body.center) * body.mass / mass).sum()
    };
    per_frame(take, |frame| [frame.detail().bodies, frame.detail().ghost_bodies].map(center))
}
