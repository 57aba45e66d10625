//! Baked takes, read back with our own importer. Other programs judge them in `tests/judges`.

mod carrying;
pub mod cases;
mod choices;
mod documents;
mod fbx;
mod leaks;
mod ragdolls;
mod vrm;

use crate::harness::{
    folder_with_mannequin, json, mannequin, per_frame, refusal, request, simulate, succeed,
};
use glam::{Affine3A, Vec3};
use std::path::Path;
use tonus_core::authoring::{Rigid, world_from_bones};
use tonus_core::{Keys, Transform};
use tonus_formats::Rig;
use tonus_lab::Document;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::deliver::bake::{EmbedScope, Options, Report, bake};
use tonus_lab::deliver::output::Consent;
use tonus_lab::model::anatomy::{Axis, Placement};
use tonus_lab::take::TakeRequest;

const MM: f32 = 1e-3;

fn short(scenario: &str, clip: &str, seconds: f64) -> TakeRequest {
    TakeRequest { seconds: Some(seconds), fps: Some(60.0), ..request(scenario, clip, "natural", &[]) }
}

fn bake_to(file: &Path, document: &Document, request: &TakeRequest, options: Options) -> (Rig, Report) {
    let report = bake(
        document,
        request,
        &options,
        file,
        &Consent::Nothing,
        &EmbedScope::default(),
        &Progress::default(),
    )
    .unwrap();
    (tonus_formats::load(file).unwrap(), report)
}

fn baked(name: &str, document: &Document, request: &TakeRequest, options: Options) -> (Rig, Report) {
    bake_to(&tempfile::tempdir().unwrap().path().join(name), document, request, options)
}

fn played(rig: &Rig, time: f64) -> Vec<Affine3A> {
    let mut pose = rig.skeleton.rest_pose().to_vec();
    rig.clips[0].sample(time as f32, &mut pose);
    world_from_bones(&rig.skeleton, &pose, &Transform::IDENTITY)
}

/// Metres: the furthest that any bone of the take is from its namesake in the baked rig, on any frame.
fn bone_error(rig: &Rig, document: &Document, request: &TakeRequest) -> f32 {
    let take = simulate(document, request);
    let names = take.binding.skeleton.names();
    let drawn = per_frame(&take, |frame| frame.detail().bones.to_vec());
    let errors = take.frame_times().zip(drawn).flat_map(|(time, drawn)| {
        let played = played(rig, time);
        let error = move |(name, bone): (&String, Affine3A)| {
            // An FBX needs a scale helper only where a clip scales the bone. It stands where that bone does.
            played[rig.skeleton.find(name.trim_end_matches("#scale")).expect(name)]
                .translation
                .distance(bone.translation)
        };
        names.iter().zip(drawn).map(error)
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn a_looser_tolerance_keeps_fewer_keys_and_each_holds_at_the_skin_on_every_frame() {
    let (document, request) = (mannequin(), short("turn", "run", 1.5));
    let take = simulate(&document, &request);
    let skin = |rig: &Rig, bones: &[Affine3A]| -> Vec<Vec3> {
        rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(bones)).collect()
    };
    let truth = per_frame(&take, |frame| skin(&document.library.rig, frame.detail().bones));
    let keys = [0.25, 5.0].map(|tolerance_mm| {
        let (rig, report) =
            baked("b.glb", &document, &request, Options { tolerance_mm, ..Options::default() });
        let errors = take.frame_times().zip(&truth).flat_map(|(time, truth)| {
            skin(&rig, &played(&rig, time))
                .into_iter()
                .zip(truth)
                .map(|(found, truth)| found.distance(*truth))
        });
        let error = errors.fold(0.0, f32::max) / MM;
        assert!(error <= tolerance_mm && error > tolerance_mm / 4.0, "{error} mm for {tolerance_mm}");
        assert!(report.clips[0].error_mm <= tolerance_mm && report.keys_after < report.keys_before);
        let keys = rig.clips.iter().flat_map(|clip| clip.tracks()).map(|track| match &track.keys {
            Keys::Rotation(curve) => curve.times().len(),
            Keys::Translation(curve) | Keys::Scale(curve) => curve.times().len(),
        });
        assert_eq!((rig.clips.len(), keys.sum()), (1, report.keys_after));
        report.keys_after
    });
    assert!(keys[1] * 3 < keys[0] * 2, "{keys:?}");
}

#[test]
fn a_rig_that_the_project_resizes_and_turns_is_baked_as_it_is_drawn_or_as_it_is_declared() {
    let folder = tempfile::tempdir().unwrap();
    let (source, file) = (folder.path().join("giant.glb"), folder.path().join("b.glb"));
    let mut giant = tonus_assets::mannequin();
    let lying = Placement { scale: 100.0, up: Axis::Z, ..Placement::default() }.apply(Transform::IDENTITY);
    giant.skeleton = giant.skeleton.with_placement(lying);
    std::fs::write(&source, tonus_formats::write_glb(&giant)).unwrap();
    let (document, request) = (Document::open(&source).unwrap(), short("turn", "run", 1.5));
    assert_ne!(document.project.placement, Placement::default());

    let (rig, _) = bake_to(&file, &document, &request, Options::default());
    assert!(bone_error(&rig, &document, &request) < 0.25 * MM);
    assert_eq!(Document::open(&file).unwrap().project.placement, Placement::default());

    let (declared, _) =
        bake_to(&file, &document, &request, Options { as_declared: true, ..Options::default() });
    assert_eq!(declared.skeleton, document.library.source.rig.skeleton);
    assert_eq!(declared.clips, rig.clips);
}

#[test]
fn a_closed_loop_meets_itself_in_pose_and_velocity_and_keeps_the_roots_travel() {
    let (document, request) = (mannequin(), short("speed-ramp", "run", 0.9));
    let seam = |closes_loops: bool| {
        let options = Options { closes_loops, tolerance_mm: 0.0, ..Options::default() };
        let (rig, report) = baked("b.glb", &document, &request, options);
        let last = report.clips[0].frames - 1;
        // The topmost bone carries the root's path.
        let [first, end] = [0, last].map(|frame| {
            let bones = played(&rig, frame as f64 / 60.0);
            bones
                .iter()
                .map(|bone| Rigid::of(&bones[0]).inverse().point(bone.translation.into()))
                .collect::<Vec<_>>()
        });
        let worst = |measure: &dyn Fn(usize) -> f32| (0..first.len()).map(measure).fold(0.0, f32::max);
        let gap = worst(&|bone| first[bone].distance(end[bone]));
        let turns = [[0, 1], [last - 1, last]].map(|frames| {
            let [from, to] = frames.map(|frame| {
                let mut pose = rig.skeleton.rest_pose().to_vec();
                rig.clips[0].sample(frame as f32 / 60.0, &mut pose);
                pose
            });
            let turn = |(from, to)| Rigid::new(Vec3::ZERO, Rigid::from(to).turn_from(&Rigid::from(from)));
            from.iter().zip(&to).map(turn).collect::<Vec<_>>()
        });
        let kink = worst(&|bone| turns[0][bone].angle_to(&turns[1][bone]).to_degrees());
        (gap, kink, played(&rig, 0.9)[0].translation.z, report.clips[0].bend)
    };
    let ((open_gap, open_kink, open_travel, none), (gap, kink, travel, bend)) = (seam(false), seam(true));
    assert!(open_gap > 0.1 && open_kink > 3.0 && none.is_none(), "{open_gap} m, {open_kink}°");
    assert!(gap < 0.01 * MM && kink < 0.1, "{gap} m, {kink}°");
    assert!(travel > 0.5 && (travel - open_travel).abs() < 0.05, "{travel} against {open_travel}");
    assert!(bend.unwrap().bend_mm >= 0.9 * open_gap / MM);
}

#[test]
fn a_bvh_file_holds_the_take_in_metres() {
    let (document, request) = (mannequin(), short("shove", "idle", 1.0));
    let (rig, _) = baked("b.bvh", &document, &request, Options::default());
    assert!(bone_error(&rig, &document, &request) < 0.1 * MM);
}

#[test]
fn a_cancelled_bake_writes_nothing() {
    let (folder, progress) = (tempfile::tempdir().unwrap(), Progress::default());
    progress.cancel();
    let (request, file) = (short("floor", "run", 1.0), folder.path().join("b.glb"));
    let (options, reach) = (Options::default(), EmbedScope::default());
    let ended = bake(&mannequin(), &request, &options, &file, &Consent::Nothing, &reach, &progress);
    assert!(matches!(ended, Err(tonus_lab::Error::Cancelled)));
    assert!(!file.exists());
}

#[test]
fn the_command_bakes_every_clip_and_refuses_what_it_cannot_do() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    let report = json(folder, "bake mannequin.tonus --all --seconds 0.1 --loop -o all.glb --json");
    let (rig, library) = (tonus_formats::load(&folder.join("all.glb")).unwrap(), mannequin().library);
    assert!(rig.clips.iter().map(|clip| clip.name()).eq(library.motions.iter().map(|motion| motion.name())));
    let closed = report["clips"].as_array().unwrap().iter().map(|clip| clip["loop"].is_object());
    assert!(closed.eq(library.motions.iter().map(|motion| motion.is_loop())));

    succeed(folder, "bake mannequin.tonus --all-scenarios --clip run --seconds 0.1 -o each.bvh");
    assert!(folder.join("each_run.bvh").exists() && folder.join("each_run_drop.bvh").exists());

    let source = std::fs::read(folder.join("mannequin.glb")).unwrap();
    for (arguments, word) in [
        ("bake mannequin.tonus -o ./mannequin.glb", "source"),
        ("export-ragdoll mannequin.tonus -o mannequin.glb", "source"),
        ("bake mannequin.tonus -o b.usd", ".glb, .fbx or .bvh"),
        ("bake mannequin.tonus -o b.glb --tolerance -1", "tolerance"),
        ("bake mannequin.tonus -o b.glb --clip waltz", "waltz"),
        ("bake mannequin.tonus -o b.glb --seconds 2000 --fps 1000", "lower the rate"),
        ("export-ragdoll mannequin.tonus -o b.glb --profile jelly", "jelly"),
    ] {
        let message = refusal(folder, arguments);
        assert!(message.contains(word), "{arguments}: {message}");
    }
    assert!(!folder.join("b.glb").exists());
    assert_eq!(std::fs::read(folder.join("mannequin.glb")).unwrap(), source);
}

#[test]
fn a_bake_replaces_an_earlier_bake_but_nobody_elses_model_or_clip() {
    let folder = folder_with_mannequin();
    let (folder, read) = (folder.path(), |name: &str| std::fs::read(folder.path().join(name)).unwrap());
    let bake = |output: &str| format!("bake mannequin.tonus --seconds 0.1 -o {output}");
    for output in ["b.glb --as-declared", "b.glb", "b.bvh", "b.bvh"] {
        succeed(folder, &bake(output));
    }

    let mut edited = read("b.glb");
    *edited.last_mut().unwrap() ^= 1;
    let (rig, clip) = (read("mannequin.glb"), include_bytes!("fixtures/version_1/arm.bvh").to_vec());
    for (name, bytes, line) in [
        ("other.glb", &rig, bake("other.glb")),
        ("edited.glb", &edited, bake("edited.glb")),
        ("cut.vrma", &rig[..99].to_vec(), bake("cut.vrma")),
        ("walk.bvh", &clip, bake("walk.bvh")),
        ("all_run.bvh", &clip, bake("all.bvh --all")),
        ("other.glb", &rig, "export-ragdoll mannequin.tonus -o other.glb".to_owned()),
        ("other.rig", &rig, "export mannequin.tonus -o other.rig".to_owned()),
    ] {
        std::fs::write(folder.join(name), bytes).unwrap();
        let message = refusal(folder, &line);
        assert!(message.contains(name) && message.contains("Choose another name"), "{line}: {message}");
        assert!(read(name) == *bytes, "{line}");
    }
    assert!(!folder.join("all_idle.bvh").exists());
}
