use crate::samples::{Gltf, SQUARE, data_uri, png, spellings};
use crate::{assert_near, open, positions, vertices};
use serde_json::{Value, json};
use tonus_core::{Clip, Transform};
use tonus_formats::{BoneKind, Rig, write_glb};

fn read(gltf: &Gltf) -> Rig {
    open("a.gltf", gltf.text())
}

#[test]
fn every_ordinary_spelling_reads_the_same() {
    let expected = write_glb(&read(&Gltf::new()));
    for spelling in spellings(&Gltf::new().text()) {
        assert!(write_glb(&open("A.GLTF", spelling)) == expected);
    }
}

#[test]
fn a_track_of_an_unknown_property_is_named_in_a_warning() {
    let mut gltf = Gltf::new();
    gltf.json["animations"][0]["channels"][0]["target"]["path"] = "Rotation".into();
    assert!(read(&gltf).warnings[0].contains("\"Rotation\" are left out"));
}

#[test]
fn sparse_values_replace_the_base() {
    let mut gltf = Gltf::new();
    let (indices, values) =
        (gltf.view(&[3]), gltf.view([5f32, 6.0, 7.0].map(f32::to_le_bytes).as_flattened()));
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    assert_eq!(read(&gltf).meshes[0].positions, [SQUARE[0], SQUARE[1], SQUARE[2], [5.0, 6.0, 7.0]]);
}

#[test]
fn quantized_and_strided_positions_are_expanded() {
    let mut gltf = Gltf::new();
    let accessor = gltf.accessor("VEC3", 5120, 4, &[0, 0, 0, 9, 127, 0, 0, 9, 0, 127, 0, 9, 127, 127, 0, 9]);
    gltf.json["accessors"][accessor]["normalized"] = true.into();
    gltf.json["bufferViews"][accessor]["byteStride"] = 4.into();
    gltf.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_eq!(read(&gltf).meshes[0].positions, SQUARE);
}

#[test]
fn meshopt_is_unpacked_without_its_fallback_buffer() {
    assert_eq!(read(&Gltf::new().with_meshopt()).meshes[0].positions, SQUARE);
}

#[test]
fn draco_is_unpacked() {
    let mesh = read(&Gltf::new().with_draco()).meshes.remove(0);
    assert!(SQUARE.iter().all(|corner| mesh.positions.contains(corner)), "{:?}", mesh.positions);
    assert_eq!((mesh.indices.len(), mesh.normals), (6, vec![[0.0, 0.0, 1.0]; 4]));
}

#[test]
fn strips_and_fans_become_triangles_that_face_one_way() {
    for (mode, corners) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut gltf = Gltf::new();
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, 4, &corners).into();
        gltf.primitive()["mode"] = mode.into();
        let mesh = read(&gltf).meshes.remove(0);
        assert_eq!((mesh.indices.len(), mesh.normals), (6, vec![[0.0, 0.0, 1.0]; 4]));
    }
}

#[test]
fn step_cubic_and_scale_tracks_are_sampled_as_declared() {
    let (zero, two) = ([0.0; 3], [2.0, 0.0, 0.0]);
    for (path, interpolation, values, tip) in [
        ("translation", "STEP", vec![zero, two], [0.0, 1.0, 0.0]),
        ("translation", "CUBICSPLINE", vec![zero, zero, zero, zero, two, zero], [0.3125, 1.0, 0.0]),
        ("scale", "LINEAR", vec![[1.0; 3], [5.0; 3]], [0.0, 2.0, 0.0]),
    ] {
        let mut gltf = Gltf::new();
        gltf.animate(path, interpolation, &values);
        let rig = open("again.glb", write_glb(&read(&gltf)));
        assert_near(positions(&rig, Some((&rig.clips[0], 0.25)))[1], tip);
    }
}

#[test]
fn the_eight_strongest_of_twelve_influences_are_kept() {
    let mut gltf = Gltf::new();
    let joints: Vec<usize> = (0..12).map(|_| gltf.push("nodes", json!({}))).collect();
    gltf.json["skins"][0]["joints"] = joints.into();
    for set in 0..3 {
        let joints = [0, 1, 2, 3].map(|slot| 4 * set + slot);
        gltf.primitive()["attributes"][format!("JOINTS_{set}")] =
            gltf.accessor("VEC4", 5121, 4, &joints.repeat(4)).into();
        gltf.primitive()["attributes"][format!("WEIGHTS_{set}")] =
            gltf.floats("VEC4", &[joints.map(f32::from); 4]).into();
    }
    let rig = open("again.glb", write_glb(&read(&gltf)));
    assert_eq!(rig.meshes[0].joints[0], [11, 10, 9, 8, 7, 6, 5, 4]);
    assert!((rig.meshes[0].weights[0][0] - 11.0 / 60.0).abs() < 1e-6);
}

#[test]
fn a_rigid_mesh_hangs_from_its_nearest_bone_and_is_no_bone() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"][1]["children"] = json!([2]);
    gltf.json["nodes"][2] = json!({"name": "Sword", "mesh": 0, "translation": [0, 0, 3]});
    let rig = read(&gltf);
    assert_eq!((rig.skeleton.bone_count(), rig.meshes[0].skin[0].bone), (2, 1));
    assert_near(vertices(&rig)[0], [0.0, 1.0, 3.0]);
}

#[test]
fn a_joint_keeps_a_name_that_it_shares_with_its_carrier() {
    let mut gltf = Gltf::new();
    gltf.push("nodes", json!({"name": "Root", "children": [0]}));
    gltf.json["nodes"][1]["name"] = Value::Null;
    let rig = read(&gltf);
    assert_eq!(rig.skeleton.names(), ["Root#2", "Root", "#1"]);
    assert_eq!(rig.bone_kinds, [BoneKind::Carrier, BoneKind::Joint, BoneKind::Joint]);
}

#[test]
fn animated_nodes_are_the_joints_of_a_file_with_no_skin_or_mesh() {
    let mut gltf = Gltf::new();
    (gltf.json["skins"], gltf.json["meshes"], gltf.json["nodes"][2]) = (json!([]), json!([]), json!({}));
    let rig = read(&gltf);
    assert_eq!((rig.skeleton.names()[0].as_str(), rig.bone_kinds[0]), ("Root", BoneKind::Joint));
    assert_near(positions(&rig, Some((&rig.clips[0], 1.0)))[0], [2.0, 0.0, 0.0]);
}

#[test]
fn humanoid_maps_of_every_version_give_vrm_1_roles() {
    let current =
        json!({"specVersion": "1.0", "humanoid": {"humanBones": {"leftThumbMetacarpal": {"node": 1}}}});
    let old = json!({"humanoid": {"humanBones": [{"bone": "leftThumbProximal", "node": 1}, {"bone": "jaw", "node": -1}]}});
    for (extension, map) in [("VRMC_vrm", &current), ("VRMC_vrm_animation", &current), ("VRM", &old)] {
        let mut gltf = Gltf::new();
        gltf.json["extensions"][extension] = map.clone();
        assert_eq!(read(&gltf).humanoid, [(1, "leftThumbMetacarpal".to_owned())]);
    }
}

fn textured(image: &[u8]) -> Gltf {
    let mut gltf = Gltf::new();
    let transform = json!({"offset": [0.5, 0], "scale": [2, 2], "rotation": std::f32::consts::FRAC_PI_2});
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let old = json!({"diffuseFactor": [1, 0, 0, 1], "diffuseTexture": texture});
    gltf.json["materials"] = json!([{"extensions": {"KHR_materials_pbrSpecularGlossiness": old}}]);
    gltf.json["textures"] = json!([{"source": 0}]);
    gltf.json["images"] = json!([{"name": "skin", "uri": data_uri(image)}]);
    gltf.primitive()["material"] = 0.into();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", &[[1.0, 0.0]; 4]).into();
    gltf
}

#[test]
fn specular_glossiness_colour_and_texture_transforms_are_applied() {
    let rig = read(&textured(&png()));
    assert_eq!(
        (rig.materials[0].base_color, rig.materials[0].base_color_image),
        ([1.0, 0.0, 0.0, 1.0], Some(0))
    );
    assert_near(glam::Vec2::from(rig.meshes[0].uvs[0]).extend(0.0), [0.5, -2.0, 0.0]);
}

#[test]
fn an_unreadable_texture_is_a_warning() {
    let rig = read(&textured(b"not a picture"));
    assert_eq!((rig.materials[0].base_color_image, rig.meshes.len()), (None, 1));
    assert!(rig.warnings[0].contains("\"skin\" is left out"));
}

#[test]
fn a_written_rig_reads_back_the_same_and_writes_the_same_bytes() {
    let mut rig = read(&textured(&png()));
    rig.skeleton = rig.skeleton.with_placement(Transform { scale: [0.01; 3], ..Transform::IDENTITY });
    rig.humanoid = vec![(0, "hips".to_owned())];
    rig.bone_kinds[1] = BoneKind::Tip;
    let glb = write_glb(&rig);
    let again = open("a.glb", &glb);
    assert_eq!(
        (&again.skeleton, &again.bone_kinds, &again.humanoid),
        (&rig.skeleton, &rig.bone_kinds, &rig.humanoid)
    );
    assert_eq!((&again.clips, &again.materials, &again.images), (&rig.clips, &rig.materials, &rig.images));
    assert!(write_glb(&again) == glb);
}

#[test]
fn a_written_clip_keeps_a_duration_that_outlasts_its_keys() {
    let mut rig = read(&Gltf::new());
    rig.clips =
        vec![Clip::new("held", 3.0, rig.clips[0].tracks().to_vec()), Clip::new("still", 2.0, Vec::new())];
    let again = open("a.glb", write_glb(&rig));
    assert_eq!(again.clips.iter().map(Clip::duration).collect::<Vec<_>>(), [3.0, 2.0]);
}
