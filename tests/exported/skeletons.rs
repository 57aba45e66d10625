//! Skeletons whose parents, rest pose or names mislead.

use super::{
    assert_near, at_rest, body, bone_of, dropped, gaps, mass, on_the_floor, open, places, with_copies,
};
use crate::baking::cases::case;
use crate::harness::{json, mannequin, refusal, succeed};
use glam::Vec3;
use serde_json::json;
use tonus_lab::Document;
use tonus_lab::take::Frame;

#[test]
fn the_anatomy_of_a_rig_that_hangs_from_controls_is_that_of_its_skin() {
    let document = open(&["split_a.glb"]);
    assert_eq!((bone_of(&document, "hips"), bone_of(&document, "head")), ("DEF-spine", "DEF-spine.006"));
    assert_eq!((bone_of(&document, "neck"), bone_of(&document, "spine")), ("DEF-spine.004", "DEF-spine.001"));
    assert_eq!(body(&document, "leftUpperLeg").unwrap().parent.as_deref(), Some("DEF-spine"));
    assert_eq!(document.library.warnings, [""; 0]);
}

#[test]
fn its_arms_stay_on_its_shoulders_in_a_retargeted_clip_a_fall_and_a_bake() {
    let folder = with_copies(&["split_a.glb", "bow.glb"]);
    succeed(folder.path(), "new split_a.glb bow.glb -o x.tonus");
    succeed(folder.path(), "bake x.tonus --clip bow -o baked.glb");
    let [document, baked] =
        ["x.tonus", "baked.glb"].map(|name| Document::open(&folder.path().join(name)).unwrap());
    let bow = on_the_floor(&document, "bow");
    assert!(places(&bow, "DEF-spine.006", 1.0)[0].z > 0.3, "it bows");
    for take in [bow, dropped(&document), on_the_floor(&baked, "0")] {
        for gap in gaps(&take, ["DEF-shoulder.L", "DEF-upper_arm.L"]) {
            assert_near(gap, 0.15, 0.01);
        }
        let back = at_rest(&document, "DEF-shoulder.L").distance(at_rest(&document, "DEF-spine.003"));
        assert_near(gaps(&take, ["DEF-spine.003", "DEF-shoulder.L"])[1], back, 0.01);
    }
}

#[test]
fn a_capture_whose_offsets_lie_on_one_axis_is_sized_by_its_motion() {
    let document = open(&["along_a.bvh"]);
    let head = places(&on_the_floor(&document, "0"), bone_of(&document, "head"), 0.0)[0];
    assert_near(head.y, 1.42, 0.02);
    assert!((40.0..90.0).contains(&mass(&document)), "{}", mass(&document));
}

#[test]
fn such_a_capture_keeps_the_shoulders_of_the_rig_that_plays_it() {
    let mut document = mannequin();
    document.add_clips(&[case("along_b.bvh")]);
    for gap in gaps(&on_the_floor(&document, "along_b"), ["leftUpperArm", "rightUpperArm"]) {
        assert_near(gap, 0.38, 0.02);
    }
}

#[test]
fn all_of_a_character_of_rigid_parts_falls() {
    let document = open(&["parts_a.glb"]);
    let (take, mut frame) = (dropped(&document), Frame::default());
    take.frame(take.duration(), &mut frame);
    let skin =
        document.library.rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(frame.detail().bones));
    let top = skin.map(|point| point.y).fold(0.0, f32::max);
    assert!((0.1..0.7).contains(&top), "{top}");
    assert_eq!((bone_of(&document, "hips"), bone_of(&document, "head")), ("Hips", "Head"));
}

#[test]
fn one_of_two_characters_is_taken_and_the_other_can_be_chosen() {
    let folder = with_copies(&["pair_a.glb"]);
    let (folder, alone) = (folder.path(), open(&["boxman.glb"]).project.tuning.ragdoll.bodies.len());
    let seen = json(folder, "inspect pair_a.glb --json");
    assert_eq!(seen["characters"], json!(["Root", "Root.001"]));
    assert!(seen["warnings"].to_string().contains("The file has 2 characters"));
    for (name, flag, hips) in [("a.tonus", "", "Hips"), ("b.tonus", " --character Root.001", "Hips.001")] {
        succeed(folder, &format!("new pair_a.glb{flag} -o {name}"));
        let document = Document::open(&folder.join(name)).unwrap();
        assert_eq!((bone_of(&document, "hips"), document.project.tuning.ragdoll.bodies.len()), (hips, alone));
        assert_near(mass(&document), mass(&open(&["boxman.glb"])), 0.5);
        for output in ["x.glb", "x.fbx", "x.bvh"] {
            succeed(folder, &format!("bake {name} --scenario drop --profile limp --force -o {output}"));
            let bones =
                json(folder, &format!("pose {output} --clip 0 --time 2.5 --as-declared --json"))["bones"]
                    .take();
            assert!(
                bones[hips][1].as_f64().unwrap() < 0.5 * if output == "x.bvh" { 100.0 } else { 1.0 },
                "{name} {output}"
            );
        }
    }
    assert!(refusal(folder, "new pair_a.glb --character Rot -o c.tonus").contains("Root"));
}

#[test]
fn only_the_default_scene_is_taken() {
    let document = open(&["two_scenes.gltf"]);
    assert_eq!((document.library.rig.skeleton.bone_count(), bone_of(&document, "hips")), (17, "hips"));
    assert_near(at_rest(&document, "hips").y, 0.95, 1e-3);
    assert_eq!(document.library.source.characters.len(), 2);
}

#[test]
fn a_fish_is_level_and_has_fins_and_no_legs() {
    let document = open(&["fish_a.glb"]);
    let length = at_rest(&document, "head") - at_rest(&document, "tail_4");
    assert!(length.normalize().dot(Vec3::Z) > 0.99, "{length}");
    let bodies = &document.project.tuning.ragdoll.bodies;
    for body in bodies {
        let role = body.role.as_deref().unwrap();
        assert_eq!(role == "fin", body.bone.contains("fin"), "{}: {role}", body.bone);
        assert!(!role.starts_with("left") && role != "limb", "{}: {role}", body.bone);
    }
    assert!(body(&document, "fin").is_some());
}

#[test]
fn a_neck_that_is_called_a_twist_bone_is_a_neck() {
    assert_eq!(bone_of(&open(&["neck_a.glb"]), "neck"), "NeckTwist01");
}

#[test]
fn helpers_stay_on_their_limbs_in_another_rigs_clip_and_in_a_fall() {
    let document = open(&["helpers.glb", "boxman.glb"]);
    for take in [on_the_floor(&document, "0"), dropped(&document)] {
        assert_near(gaps(&take, ["ik_foot_l", "LeftFoot"])[1], 0.0, 0.002);
        let grip = at_rest(&document, "ik_hand_gun").distance(at_rest(&document, "RightHand"));
        assert_near(gaps(&take, ["ik_hand_gun", "RightHand"])[1], grip, 0.002);
    }
}
