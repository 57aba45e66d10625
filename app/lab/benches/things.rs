//! What hair and equipment add to a step, and what a level of a million triangles costs to open and to edit.
//!
//! `cargo bench -p tonus-lab --bench things`. With `TONUS_RIGS` set, it also runs a knight with and without its equipment.

use std::error::Error;
use std::path::Path;
use std::time::Instant;
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::{BoneKind, SceneryPart};
use tonus_lab::Document;
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::model::scenario::{Level, Scenario};
use tonus_lab::model::source::Source;
use tonus_lab::take::{Shot, Take, TakeRequest};

/// The median of this many runs is reported. The two of a pair take turns.
const RUNS: usize = 31;
const STRANDS: usize = 12;
/// In each strand, with one more that marks its end.
const JOINTS: usize = 4;
/// Vertices along each side of the level.
const SIDE: u32 = 709;

fn main() -> Result<(), Box<dyn Error>> {
    let (bald, hairy) = heads()?;
    let joints = hairy.project.tuning.ragdoll.bodies.len() - bald.project.tuning.ragdoll.bodies.len();
    for (scenario, clip) in [("floor", "run"), ("wall", "punch")] {
        compare(&format!("{joints} joints of hair"), [&bald, &hairy], scenario, clip)?;
    }
    if let Some(folder) = std::env::var_os("TONUS_RIGS") {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
        let armed = Document::open(&folder.join("gltf/kaykit_knight.glb"))?;
        let mut bare = armed.clone();
        bare.project.tuning.equipment.iter_mut().for_each(|item| item.stowed = true);
        for (scenario, clip) in [("floor", "Running_A"), ("wall", "1H_Melee_Attack_Chop")] {
            compare("8 items", [&bare, &armed], scenario, clip)?;
        }
    }
    level(bald)
}

/// One rig, without and with its hair made into chains.
fn heads() -> Result<(Document, Document), Box<dyn Error>> {
    let mut rig = tonus_assets::mannequin();
    let old = &rig.skeleton;
    let bone = |it: usize| Bone {
        name: old.names()[it].clone(),
        parent: old.parents()[it],
        rest: old.rest_pose()[it],
    };
    let mut bones: Vec<Bone> = (0..old.bone_count()).map(bone).collect();
    for (strand, joint) in (0..STRANDS).flat_map(|strand| (0..=JOINTS).map(move |joint| (strand, joint))) {
        let root = (old.find("head"), [0.2 * strand as f32 / STRANDS as f32 - 0.1, 0.15, -0.13]);
        let (parent, place) = if joint == 0 { root } else { (Some(bones.len() - 1), [0.0, -0.09, 0.0]) };
        bones.push(Bone {
            name: format!("lock{strand}_{joint}"),
            parent,
            rest: Transform::from_translation(place),
        });
    }
    rig.bone_kinds.resize(bones.len(), BoneKind::Joint);
    rig.skeleton = Skeleton::new(bones)?;
    let mut hairy = Document::from_sources(Source::generated("hairy", &rig)?, Vec::new())?;
    let mut bald = hairy.clone();
    bald.project.tuning.ragdoll.bodies.retain(|body| !body.bone.starts_with("lock"));
    bald.project.tuning.ragdoll.no_collision.retain(|pair| !pair.iter().any(|bone| bone.starts_with("lock")));
    for strand in 0..STRANDS {
        make_chain(&mut hairy, &format!("lock{strand}_0"), Preset::Hair)?;
    }
    Ok((bald, hairy))
}

fn compare(
    what: &str,
    documents: [&Document; 2],
    scenario: &str,
    clip: &str,
) -> Result<(), tonus_lab::Error> {
    let request = TakeRequest {
        scenario: Some(scenario.into()),
        clip: Some(clip.into()),
        seconds: Some(4.0),
        ..TakeRequest::default()
    };
    let mut runs = [Vec::new(), Vec::new()];
    for run in 0..2 * RUNS {
        runs[run % 2].push(Take::simulate(Shot::new(documents[run % 2], &request)?)?.step_us);
    }
    let [without, with] = runs.map(|mut runs| *runs.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
    println!(
        "{what}, {scenario}: {without:.1} µs a step without, {with:.1} µs with, × {:.2}",
        with / without
    );
    Ok(())
}

fn level(mut document: Document) -> Result<(), Box<dyn Error>> {
    let vertex = |index: u32| {
        let [x, z] = [index % SIDE, index / SIDE].map(|it| 0.1 * it as f32 - 35.0);
        [x, 0.2 + 0.1 * libm::sinf(x) * libm::cosf(z), z]
    };
    let corners = (0..SIDE * (SIDE - 1)).filter(|it| it % SIDE != SIDE - 1);
    let indices =
        Vec::from_iter(corners.flat_map(|it| [it, it + SIDE, it + 1, it + 1, it + SIDE, it + SIDE + 1]));
    let positions = &Vec::from_iter((0..SIDE * SIDE).map(vertex));
    let part = SceneryPart {
        name: "ground".into(),
        positions,
        normals: &[],
        colors: &[],
        indices: &indices,
        is_water: false,
        copies: Vec::new(),
    };
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("level.glb");
    std::fs::write(&file, tonus_formats::write_scenery(&[part]))?;
    document.project.scenarios.push(Scenario {
        name: "level".into(),
        levels: vec![Level::new(file)],
        ..Scenario::default()
    });
    let request =
        TakeRequest { scenario: Some("level".into()), seconds: Some(0.1), ..TakeRequest::default() };
    let mut seconds = [0.0; 2];
    for seconds in &mut seconds {
        let started = Instant::now();
        Take::simulate(Shot::new(&document, &request)?)?;
        *seconds = started.elapsed().as_secs_f64();
        document.project.scenarios[0].levels[0].position[0] += 1.0;
    }
    let [opening, editing] = seconds;
    println!(
        "{} triangles: {opening:.2} s to open, {editing:.3} s after an edit, × {:.3}",
        indices.len() / 3,
        editing / opening
    );
    Ok(())
}
