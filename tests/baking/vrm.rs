//! `.vrm` and `.vrma` outputs are what their names say. `tests/judges/vrm.mjs` has three-vrm play them.

use super::cases::{Yard, case};
use super::{MM, baked, played, short};
use crate::harness::{mannequin, per_frame, refusal, simulate};
use glam::Vec3;
use serde_json::{Value, json};
use tonus_core::authoring::rest_from_bones;
use tonus_lab::Document;
use tonus_lab::deliver::bake::Options;
use tonus_lab::model::anatomy::Role;

/// `avatar.vrm` as VRM 0.x has it: facing −Z, with the older extension.
fn version_0() -> Yard {
    let mut yard = Yard::with("avatar.vrm");
    let bones = yard.gltf["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].as_object().unwrap();
    let bones: Value = bones.iter().map(|(role, it)| json!({"bone": role, "node": it["node"]})).collect();
    yard.gltf["extensions"] = json!({"VRM": {"humanoid": {"humanBones": bones}}});
    yard.gltf["extensionsUsed"] = json!(["VRM"]);
    yard.gltf["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    yard
}

/// Where the left hand is along X, in the file as it is: at rest, and as its clip starts.
fn left_hand(yard: &Yard, file: &str) -> [f32; 2] {
    let rig = tonus_formats::load(&yard.home().join(file)).unwrap();
    let hand = rig.skeleton.find("leftHand").unwrap();
    let start = if rig.clips.is_empty() { rest_from_bones(&rig.skeleton) } else { played(&rig, 0.0) };
    [rest_from_bones(&rig.skeleton), start].map(|bones| bones[hand].translation.x)
}

#[test]
fn a_vrm_faces_as_its_version_requires_and_anything_else_faces_forward() {
    for (yard, side) in [(Yard::with("avatar.vrm"), 1.0), (version_0(), -1.0)] {
        yard.make_project("", json!({}));
        for (command, file, side) in [
            ("bake", "a.vrm", side),
            ("export-ragdoll", "r.vrm", side),
            ("bake", "a.glb", 1.0),
            ("bake", "a.vrma", 1.0),
        ] {
            let output = yard.output(command, file);
            assert!(left_hand(&yard, file).iter().all(|x| (x - 0.72 * side).abs() < 0.01), "{file}");
            if file == "a.vrm" {
                assert_eq!(output.gltf()["nodes"], yard.gltf["nodes"]);
            }
            let reopened = Document::open(&yard.home().join(file)).unwrap().library;
            let hand = reopened.rig.skeleton.find("leftHand").unwrap();
            assert!(rest_from_bones(&reopened.rig.skeleton)[hand].translation.x > 0.7, "{file}");
        }
    }
}

#[test]
fn a_name_that_the_rig_cannot_live_up_to_is_refused() {
    let mut yard = Yard::with("plain.gltf");
    yard.make_project("", json!({"roles": {"leftFoot": "none"}}));
    for (line, cause) in [
        ("bake x.tonus -o a.vrm", "is not a VRM"),
        ("export-ragdoll x.tonus -o a.VRM", "is not a VRM"),
        ("export-ragdoll x.tonus -o a.vrma", "must end in .glb"),
        ("bake x.tonus -o a.vrma", "leftFoot"),
    ] {
        let message = refusal(&yard.home(), line);
        assert!(message.contains(cause), "{message}");
    }
    yard.gltf["extensions"] = json!({"VRMC_vrm_animation": {"specVersion": "1.0"}});
    yard.make_project("", json!({}));
    assert!(refusal(&yard.home(), "bake x.tonus -o a.vrm").contains("is not a VRM"));
}

#[test]
fn a_vrma_has_the_extension_no_model_and_only_the_channels_that_the_format_allows() {
    let yard = Yard::with("avatar.vrm");
    yard.make_project("", json!({}));
    let gltf = yard.output("bake --scenario shove", "a.vrma").gltf();
    assert_eq!(gltf["extensionsUsed"], json!(["VRMC_vrm_animation"]));
    let extension = &gltf["extensions"]["VRMC_vrm_animation"];
    assert_eq!((&extension["specVersion"], gltf.get("meshes")), (&json!("1.0"), None));
    let bones = extension["humanoid"]["humanBones"].as_object().unwrap();
    assert_eq!(bones.len(), 17);
    for target in gltf["animations"][0]["channels"].as_array().unwrap().iter().map(|it| &it["target"]) {
        assert!(
            target["path"] == "rotation"
                || *target == json!({"node": bones["hips"]["node"], "path": "translation"})
        );
    }
}

#[test]
fn a_vrma_rests_in_a_t_pose_and_puts_the_humanoid_where_the_take_has_it() {
    let mut drooping = Yard::with("plain.gltf");
    drooping.gltf["nodes"][5]["rotation"] = json!([0, 0, -0.383, 0.924]);
    drooping.gltf["nodes"][11]["rotation"] = json!([0, 0, 0.383, 0.924]);
    let drooping = Document::open(&drooping.write("rig.gltf", drooping.gltf.to_string())).unwrap();
    let avatar = Document::open(&case("avatar.vrm")).unwrap();
    for (document, clip) in [(avatar, "wave"), (drooping, "wave"), (mannequin(), "run")] {
        let request = short("turn", clip, 1.0);
        let (rig, report) = baked("a.vrma", &document, &request, Options::default());
        let rest = |role: &str| {
            Vec3::from(rest_from_bones(&rig.skeleton)[rig.skeleton.find(role).unwrap()].translation)
        };
        assert!((rest("leftHand") - rest("leftUpperArm")).angle_between(Vec3::X) < 0.01);
        assert!((rest("rightHand") - rest("rightUpperArm")).angle_between(Vec3::NEG_X) < 0.01);
        let take = simulate(&document, &request);
        for (time, drawn) in take.frame_times().zip(per_frame(&take, |frame| frame.detail().bones.to_vec())) {
            for (role, bone) in rig.skeleton.names().iter().zip(played(&rig, time)) {
                let own = Role::from_name(role).unwrap().find(&document.library.roles).unwrap();
                let miss = bone.translation.distance(drawn[own].translation);
                assert!(miss < MM, "{role} is {miss} m off at {time} s. {:?}", report.warnings);
            }
        }
    }
}

#[test]
fn a_vrma_keeps_the_expressions_of_a_vrma_clip_and_names_the_bones_that_it_cannot_hold() {
    let mut clip = Yard::with("other_channels.gltf");
    let humanoid = Yard::with("avatar.vrm").gltf["extensions"]["VRMC_vrm"]["humanoid"].take();
    let expressions = json!({"preset": {"happy": {"node": 18}}});
    clip.gltf["extensions"] =
        json!({"VRMC_vrm_animation": {"humanoid": humanoid, "expressions": expressions}});
    let mut yard = Yard::with("avatar.vrm");
    yard.write("smile.vrma", clip.gltf.to_string());
    yard.gltf["nodes"][4]["children"] =
        json!([yard.push("nodes", json!({"name": "hat", "translation": [0, 0.2, 0]}))]);
    yard.gltf["animations"][0]["name"] = "tip".into();
    yard.gltf["animations"][0]["channels"][0]["target"]["node"] = 18.into();
    yard.make_project(" smile.vrma", json!({}));
    let output = yard.output("bake --clip wave", "a.vrma");
    let node =
        output.gltf()["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"]["happy"]["node"].take();
    assert_eq!(output.played(0, json!({"node": node, "path": "translation"}), 0.5), [0.0, 1.0, 0.5]);
    assert!(yard.output("bake --clip tip", "a.vrma").warns("motion in tip: hat"));
}
