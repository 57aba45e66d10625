//! The clips, frames, rate, root motion and bones that a bake is asked for, in every format.

use super::cases::Yard;
use super::{MM, baked, played, short};
use crate::harness::{folder_with_mannequin, json, mannequin, refusal, succeed};
use glam::Vec3;
use serde_json::json;
use tonus_formats::Rig;
use tonus_lab::deliver::bake::Options;
use tonus_lab::model::clips::RootMotion;

const FILES: [&str; 3] = ["b.glb", "b.fbx", "b.bvh"];

fn place(rig: &Rig, bone: &str, time: f64) -> Vec3 {
    played(rig, time)[rig.skeleton.find(bone).unwrap()].translation.into()
}

#[test]
fn a_range_of_frames_starts_at_zero_and_plays_as_that_part_of_the_whole() {
    let (document, request) = (mannequin(), short("shove", "idle", 1.5));
    for file in FILES.into_iter().chain(["b.vrma"]) {
        let (whole, _) = baked(file, &document, &request, Options::default());
        for (last, frames) in [(75, 46), (500, 61)] {
            let options = Options { frames: Some([30, last]), ..Options::default() };
            let (part, report) = baked(file, &document, &request, options);
            assert_eq!(report.clips[0].frames, frames);
            assert!((part.clips[0].duration() - (frames - 1) as f32 / 60.0).abs() < 1e-4);
            for time in [0.0, 0.25, 0.75] {
                let pairs = played(&part, time).into_iter().zip(played(&whole, time + 0.5));
                assert!(
                    pairs.into_iter().all(|(a, b)| a.translation.distance(b.translation) < 0.6 * MM),
                    "{file}"
                );
            }
        }
    }
}

#[test]
fn morph_tracks_and_events_follow_a_range_of_frames() {
    let mut yard = Yard::with("plain.gltf");
    let shape = yard.floats("VEC3", 3, &[0.0; 3 * 136]);
    yard.gltf["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": shape}]);
    let node = yard.gltf["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0).unwrap();
    let [input, output] = [[0.0, 0.8], [0.0, 0.8]].map(|numbers| yard.floats("SCALAR", 1, &numbers));
    let clip = &mut yard.gltf["animations"][0];
    let sampler = clip["samplers"].as_array().unwrap().len();
    clip["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output}));
    let channel = json!({"sampler": sampler, "target": {"node": node, "path": "weights"}});
    clip["channels"].as_array_mut().unwrap().push(channel);
    clip["extras"] = json!({"events": [{"t": 0.1}, {"t": 0.5}, {"t": 0.75}]});
    yard.make_project("", json!({}));
    let output = yard.output("bake --fps 10 --frames 3..7", "out.glb");
    for time in [0.0, 0.2, 0.4] {
        assert!((output.played(0, json!({"path": "weights"}), time)[0] - (time + 0.3)).abs() < 1e-3);
    }
    assert_eq!(output.gltf()["animations"][0]["extras"]["events"], json!([{"t": 0.2}]));
}

#[test]
fn travel_is_removed_or_goes_to_the_root_bone_and_the_pose_stays_the_same() {
    let document = mannequin();
    let names = document.library.rig.skeleton.names();
    // The scenario carries the root in one, and the hips travel in the other.
    for request in [short("speed-ramp", "run", 1.5), short("shove", "idle", 2.0)] {
        for file in FILES {
            let [kept, extracted, removed] = RootMotion::ALL.map(|root_motion| {
                baked(file, &document, &request, Options { root_motion, ..Options::default() }).0
            });
            let end = request.seconds.unwrap();
            let gone = |rig: &Rig, bone: &str| (place(rig, bone, end) - place(rig, bone, 0.0)).with_y(0.0);
            let (root, hips) = (names[0].as_str(), "hips");
            assert!(gone(&kept, hips).length() > 0.5);
            assert!(gone(&removed, hips).length() < MM && gone(&removed, root).length() < MM, "{file}");
            assert!(gone(&extracted, root).distance(gone(&kept, hips)) < MM, "{file}");
            for time in [0.5, 1.0, end] {
                let from_hips = |rig: &Rig| place(rig, "head", time) - place(rig, hips, time);
                assert!(place(&extracted, "head", time).distance(place(&kept, "head", time)) < MM, "{file}");
                assert!(from_hips(&removed).distance(from_hips(&kept)) < MM, "{file}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn on_every_real_rig_extracting_travel_moves_no_body_and_removing_it_leaves_the_hips_at_their_start() {
    for file in crate::real_rigs::rigs_in(&crate::harness::real_rig("")) {
        let document = tonus_lab::Document::open(&file).unwrap();
        let request = tonus_lab::take::TakeRequest { clip: None, ..short("speed-ramp", "", 1.0) };
        let [kept, extracted, removed] = RootMotion::ALL.map(|root_motion| {
            let options = Options { root_motion, animation_only: true, ..Options::default() };
            baked("b.fbx", &document, &request, options).0
        });
        let ragdoll = &document.project.tuning.ragdoll;
        let bones = || ragdoll.bodies.iter().map(|body| body.bone.trim_end_matches("#scale"));
        for bone in bones() {
            let error = place(&extracted, bone, 1.0).distance(place(&kept, bone, 1.0));
            assert!(error < MM, "{}, {bone}: {error} m", file.display());
        }
        let hips = bones().next().unwrap();
        let gone = (place(&removed, hips, 1.0) - place(&removed, hips, 0.0)).with_y(0.0).length();
        // A keyed root bone leads, and the hips sway about it.
        assert!(gone < 0.1 * ragdoll.size(), "{}: {gone} m", file.display());
    }
}

#[test]
fn a_choice_of_bones_has_their_keys_and_no_others() {
    let (document, request) = (mannequin(), short("turn", "run", 1.0));
    for file in ["b.glb", "b.fbx"] {
        let (whole, _) =
            baked(file, &document, &request, Options { tolerance_mm: 0.0, ..Options::default() });
        let options = Options { bones: vec!["arms".to_owned()], tolerance_mm: 0.0, ..Options::default() };
        let (arms, _) = baked(file, &document, &request, options);
        let is_arm = |bone: usize| {
            let role = document.library.roles
                [document.library.rig.skeleton.find(&arms.skeleton.names()[bone]).unwrap()];
            ["Arm", "Hand", "Shoulder", "Finger"].iter().any(|part| format!("{role:?}").contains(part))
        };
        let keyed: Vec<usize> = arms.clips[0].tracks().iter().map(|track| track.bone).collect();
        assert!(keyed.len() >= 6 && keyed.iter().all(|&bone| is_arm(bone)), "{file}: {keyed:?}");
        let [all, some] = [&whole, &arms].map(|rig| {
            let mut pose = rig.skeleton.rest_pose().to_vec();
            rig.clips[0].sample(0.5, &mut pose);
            pose.into_iter().map(|bone| glam::Quat::from_array(bone.rotation)).collect::<Vec<_>>()
        });
        assert!(keyed.iter().all(|&bone| all[bone].dot(some[bone]).abs() > 1.0 - 1e-6), "{file}");
    }
}

#[test]
fn the_rate_is_the_clips_own_in_any_format_unless_another_is_given() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    for (file, fps) in [("a.glb", 24.0), ("b.fbx", 25.0), ("c.bvh", 120.0), ("d.fbx", 29.97)] {
        succeed(folder, &format!("bake mannequin.tonus --clip run --seconds 1 --fps {fps} -o {file}"));
        succeed(folder, &format!("new {file} -o {file}.tonus"));
        let clip = &json(folder, &format!("bake {file}.tonus -o out.fbx --force --json"))["clips"][0];
        assert!((clip["fps"].as_f64().unwrap() - fps).abs() < 1e-3, "{file}: {clip}");
    }
}

#[test]
fn the_command_bakes_the_clips_that_it_is_given_and_refuses_a_choice_that_holds_nothing() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    succeed(
        folder,
        "bake mannequin.tonus --clips run,idle --seconds 0.2 --root-motion remove --bones legs -o b.glb",
    );
    let rig = tonus_formats::load(&folder.join("b.glb")).unwrap();
    assert!(rig.clips.iter().map(|clip| clip.name()).eq(["run", "idle"]));
    for (arguments, word) in [
        ("--clips run,waltz", "waltz"),
        ("--frames 9..3", "must come after"),
        ("--frames 9", "10..40"),
        ("--frames 9000..9001", "Start sooner"),
        ("--bones tail", "no bodies"),
        ("--bones antenna", "antenna"),
    ] {
        let message = refusal(folder, &format!("bake mannequin.tonus -o c.glb {arguments}"));
        assert!(message.contains(word), "{arguments}: {message}");
    }
}
