//! VRM spring bones, as hair chains.

use crate::harness::*;
use serde_json::{Value, json};
use tonus_core::authoring::Channel::{Drag, Muscle, RootInertia, Support};
use tonus_core::authoring::Shape;
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::{BoneKind, Rig};
use tonus_lab::Document;
use tonus_lab::edit::reimport;
use tonus_lab::model::source::Source;

/// The mannequin's bones with strands behind its head, as a VRM. `springs` is given each strand's nodes.
fn vrm(strands: usize, joints: usize, springs: impl Fn(Vec<Vec<usize>>) -> Value) -> Document {
    let mut rig = Rig { meshes: Vec::new(), ..tonus_assets::mannequin() };
    let old = &rig.skeleton;
    let bone = |bone: usize| Bone {
        name: old.names()[bone].clone(),
        parent: old.parents()[bone],
        rest: old.rest_pose()[bone],
    };
    let mut bones: Vec<Bone> = (0..old.bone_count()).map(bone).collect();
    for (strand, joint) in (0..strands).flat_map(|strand| (0..joints).map(move |joint| (strand, joint))) {
        let root = [0.2 * strand as f32 / strands as f32 - 0.1, 0.15, -0.2];
        let (parent, place) =
            if joint == 0 { (old.find("head"), root) } else { (Some(bones.len() - 1), [0.0, -0.08, 0.0]) };
        bones.push(Bone {
            name: format!("J_Sec_Hair{joint}_{strand}"),
            parent,
            rest: Transform::from_translation(place),
        });
    }
    rig.bone_kinds.resize(bones.len(), BoneKind::Joint);
    rig.skeleton = Skeleton::new(bones).unwrap();

    let glb = tonus_formats::write_glb(&rig);
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut file: Value = serde_json::from_slice(&glb[20..end]).unwrap();
    let node =
        |name: String| file["nodes"].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap();
    let nodes = (0..strands)
        .map(|strand| (0..joints).map(|joint| node(format!("J_Sec_Hair{joint}_{strand}"))).collect());
    file["extensions"] = springs(nodes.collect());
    let mut text = file.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, length] = [20 + text.len() + glb.len() - end, text.len()].map(|it| (it as u32).to_le_bytes());
    let bytes = [&glb[..8], &whole, &length, b"JSON", &text, &glb[end..]].concat();
    let rig = tonus_formats::load_bytes("a.vrm".as_ref(), &bytes).unwrap().into();
    Document::from_sources(Source::new("a.vrm".into(), std::sync::Arc::unwrap_or_clone(rig)), Vec::new())
        .unwrap()
}

fn version_1(strands: Vec<Vec<usize>>) -> Value {
    let joint = |node| json!({"node": node, "stiffness": 1, "dragForce": 0.4, "gravityPower": 0.1, "hitRadius": 0.02});
    let spring = |nodes: Vec<usize>| json!({"joints": nodes.into_iter().map(joint).collect::<Value>()});
    json!({"VRMC_springBone": {"springs": strands.into_iter().map(spring).collect::<Value>()}})
}

fn hair(document: &Document) -> Vec<&str> {
    document.project.tuning.profiles["hair"].values.bodies.keys().map(String::as_str).collect()
}

#[test]
fn vrm_1_springs_become_passengers_that_trail_settle_and_outlast_a_refit() {
    let mut document = vrm(2, 4, version_1);
    assert_eq!(hair(&document).len(), 6);
    let tuning = document.project.tuning.clone();
    let values = [Muscle, Drag, Support].map(|it| tuning.value(Some("hair"), "J_Sec_Hair1_0", it));
    assert_eq!(values, [4.36, 15.32, 0.39]);
    let [root, tip] = ["J_Sec_Hair0_0", "J_Sec_Hair2_0"].map(|bone| tuning.ragdoll.find(bone).unwrap());
    let body = &tuning.ragdoll.bodies[root];
    assert!(body.passenger && body.parent.as_deref() == Some("head"));
    assert!(matches!(body.shape, Shape::Capsule { radius, .. } if (radius - 0.02).abs() < 0.003), "{body:?}");

    let swing = per_frame(&take(&document, "start-stop", "idle", "tight", &[]), |it| {
        it.deviations().nth(tip).unwrap()
    });
    assert!(
        swing[150] > 15.0 && swing[swing.len() - 1] < 3.0,
        "{}°, {}°",
        swing[150],
        swing[swing.len() - 1]
    );
    reimport::refit(&mut document).unwrap();
    assert!(hair(&document).iter().all(|bone| document.project.tuning.ragdoll.find(bone).is_some()));
}

#[test]
fn a_vrm_0_group_takes_in_every_bone_below_its_roots_and_passes_over_what_makes_no_sense() {
    let document = vrm(2, 3, |strands| {
        let bones = json!([strands[0][0], strands[1][0], 9999, -1, "x"]);
        json!({"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": bones, "stiffiness": 0, "dragForce": 7, "center": 0}]}}})
    });
    // The last bones have no skin, and only mark the strands' ends.
    assert_eq!(hair(&document).len(), 4);
    let values = [Muscle, Drag, RootInertia]
        .map(|it| document.project.tuning.value(Some("hair"), "J_Sec_Hair1_1", it));
    assert_eq!(values, [1.0, 0.0, 0.0]);
    assert!(document.library.warnings.iter().any(|it| it.ends_with("were left out: 3.")));
}

#[test]
fn a_great_head_of_hair_is_rationed_and_stays_in_one_piece() {
    for (strands, bodies) in [(20, 120), (60, 180)] {
        let document = vrm(strands, 7, version_1);
        assert_eq!(hair(&document).len(), bodies);
        let metrics = take(&document, "floor", "run", "natural", &[]).metrics();
        assert!(metrics.stretch_m < 0.01, "{metrics:?}");
    }
}
