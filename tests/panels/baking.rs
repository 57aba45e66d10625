//! Baking and exporting the ragdoll from the File menu.

use super::bench::Bench;
use eframe::egui::Key;

#[test]
fn the_take_on_show_is_baked_with_the_forms_values_and_a_file_is_replaced_only_after_asking() {
    let mut bench = Bench::new();
    bench.command(Key::B);
    bench.set("Tolerance", "3");
    bench.click("Close loops");
    bench.click("Bake");
    bench.enter_path("take");
    assert!(bench.shows("Baked take.glb") && bench.shows("closing the loop"));
    bench.click("OK");
    let rig = tonus_formats::load(&bench.path("take.glb")).unwrap();
    assert!(
        rig.clips.len() == 1
            && rig.clips[0].name().starts_with(bench.state().take().unwrap().shot.motion.name())
    );

    bench.command(Key::B);
    bench.click("BVH");
    bench.press(Key::Enter);
    bench.enter_path("take");
    bench.click("OK");
    assert!(tonus_formats::load(&bench.path("take.bvh")).unwrap().meshes.is_empty());

    bench.click("File");
    bench.click("Export ragdoll…");
    bench.enter_path("take.glb");
    bench.click("Replace");
    assert!(bench.shows("cannot carry") && bench.shows("Reactions: "));
    assert!(tonus_formats::load(&bench.path("take.glb")).unwrap().clips.is_empty());
    bench.click("OK");

    let rig = tonus_formats::write_glb(&tonus_assets::quadruped());
    std::fs::write(bench.path("dog.glb"), &rig).unwrap();
    bench.click("File");
    bench.click("Export ragdoll…");
    bench.enter_path("dog.glb");
    assert!(bench.shows("Tonus did not bake") && std::fs::read(bench.path("dog.glb")).unwrap() == rig);
    bench.click("Replace");
    assert!(bench.shows("Exported dog.glb") && std::fs::read(bench.path("dog.glb")).unwrap() != rig);
}

#[test]
fn data_from_outside_is_embedded_only_after_its_folder_is_allowed_and_is_then_named() {
    let mut yard = crate::baking::cases::Yard::with("avatar.vrm");
    let buffer = yard.write("../vault/body.bin", std::fs::read(yard.home().join("own.bin")).unwrap());
    yard.gltf["buffers"][0]["uri"] = "../vault/body.bin".into();
    let rig = yard.write("rig.gltf", yard.gltf.to_string());
    let mut bench = Bench::started_with(&[rig.to_str().unwrap()]);
    for (answer, is_written) in [("Do not embed", false), ("Allow this folder", true)] {
        bench.command(Key::B);
        bench.click("VRM");
        bench.click("Bake");
        bench.enter_path("take");
        assert!(bench.shows("Embed body.bin?"));
        bench.click(answer);
        assert_eq!(bench.path("take.vrm").exists(), is_written);
    }
    assert!(bench.shows(&format!("It holds {}", buffer.display())));
    bench.click("OK");
    bench.command(Key::B);
    bench.click("VRMA");
    bench.click("Bake");
    bench.enter_path("take");
    assert_eq!(
        tonus_formats::load(&bench.path("take.vrma")).unwrap().vrm,
        Some(tonus_formats::Vrm::Animation)
    );
}

#[test]
fn an_fbx_is_baked_with_its_model_or_as_a_file_of_animation_for_each_take() {
    let mut bench = Bench::new();
    bench.command(Key::B);
    bench.click("FBX");
    assert!(!bench.shows("File per take"));
    bench.click("Bake");
    bench.enter_path("take");
    bench.click("OK");
    assert!(!tonus_formats::load(&bench.path("take.fbx")).unwrap().meshes.is_empty());

    bench.command(Key::B);
    for control in ["Every clip", "Animation only", "File per take", "Bake"] {
        bench.click(control);
    }
    bench.enter_path("all");
    let run = tonus_formats::load(&bench.path("all_run.fbx")).unwrap();
    assert!(run.meshes.is_empty() && run.clips.len() == 1);
}

#[test]
fn the_form_chooses_clips_frames_and_bones() {
    let mut bench = Bench::new();
    bench.command(Key::B);
    for control in ["Some clips", "walk", "punch", "Remove", "Frame range"] {
        bench.click(control);
    }
    bench.set("First frame", "3");
    bench.set("Last frame", "9");
    for control in ["Frame rate", "24 fps", "Physics on", "legs", "Left out", "Bake"] {
        bench.click(control);
    }
    bench.enter_path("some");
    let rig = tonus_formats::load(&bench.path("some.glb")).unwrap();
    assert_eq!(rig.clips.len(), 2);
    for clip in &rig.clips {
        assert_eq!(clip.duration(), 0.25);
        assert!(clip.tracks().iter().all(|track| rig.skeleton.names()[track.bone] != "head"));
    }
}

#[test]
fn physics_on_one_group_leaves_the_other_bones_as_they_were_keyed() {
    let mut bench = Bench::new();
    bench.click("punch");
    bench.command(Key::B);
    ["Physics on", "arms", "FBX", "Bake"].into_iter().for_each(|control| bench.click(control));
    bench.enter_path("arms");
    let (baked, library) =
        (tonus_formats::load(&bench.path("arms.fbx")).unwrap(), &bench.state().document().library);
    let skeleton = &library.rig.skeleton;
    // Degrees: the most that a bone ever is from its keyframes, and from its rest pose, against the bone above it.
    let furthest = |bone: &str| {
        let angles = (0..10).map(|frame| {
            let (time, mut keyed, mut pose) =
                (frame as f32 / 10.0, skeleton.rest_pose().to_vec(), baked.skeleton.rest_pose().to_vec());
            library.motion(Some("punch")).unwrap().sample(time.into(), &mut keyed);
            baked.clips[0].sample(time, &mut pose);
            let (own, theirs) = (
                tonus_core::authoring::Rigid::from(&pose[baked.skeleton.find(bone).unwrap()]),
                skeleton.find(bone).unwrap(),
            );
            [&keyed[theirs], &skeleton.rest_pose()[theirs]]
                .map(|other| own.angle_to(&other.into()).to_degrees())
        });
        angles.fold([0.0_f32; 2], |most, now| [most[0].max(now[0]), most[1].max(now[1])])
    };
    let (chest, arm) = (furthest("chest"), furthest("rightLowerArm"));
    assert!(chest[0] < 0.05 && chest[1] > 2.0 && arm[0] > 0.5, "{chest:?} {arm:?}");
}
