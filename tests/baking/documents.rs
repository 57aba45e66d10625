//! A bake keeps the rig's own glTF document.

use super::{MM, bake_to, baked, bone_error, short};
use crate::harness::real_rig;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use std::path::Path;
use tonus_formats::Rig;
use tonus_lab::Document;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::deliver::bake::{Options, bake};

/// A GLB's JSON and its binary chunk.
pub(super) fn split(glb: &[u8]) -> (Value, &[u8]) {
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..end]).unwrap(), &glb[end + 8..])
}

/// The mannequin as a text glTF with its buffer and an image beside it, in centimetres under a mirrored matrix node
/// that is named like a bone, with a morph target and with data that Tonus does not read.
fn awkward(folder: &Path, extension: &str) -> Value {
    let glb = tonus_formats::write_glb(&tonus_assets::mannequin());
    let (mut gltf, binary) = split(&glb);
    std::fs::write(folder.join("rig.bin"), binary).unwrap();
    image::RgbaImage::new(2, 2).save(folder.join("skin map.png")).unwrap();
    gltf["buffers"][0]["uri"] = "rig.bin".into();
    gltf["images"] = json!([{"uri": "skin%20map.png"}]);
    gltf["textures"] = json!([{"source": 0}]);
    gltf["materials"][0]["normalTexture"] = json!({"index": 0});
    gltf["nodes"][1]["extras"]["socket"] = "belt".into();
    gltf["extensionsUsed"] = json!([extension]);
    gltf["extensions"] = json!({extension: {"kept": [1, 2]}});
    let target = gltf["accessors"][0].clone();
    gltf["meshes"][0]["primitives"][0]["targets"] =
        json!([{"POSITION": gltf["accessors"].as_array().unwrap().len()}]);
    gltf["accessors"].as_array_mut().unwrap().push(target);
    let matrix =
        Mat4::from_scale_rotation_translation(Vec3::new(-100.0, 100.0, 100.0), Quat::IDENTITY, Vec3::ZERO);
    let top = std::mem::replace(&mut gltf["scenes"][0]["nodes"][0], Value::Null);
    gltf["scenes"][0]["nodes"][0] = gltf["nodes"].as_array().unwrap().len().into();
    let armature = json!({"name": "head", "matrix": matrix.to_cols_array(), "children": [top]});
    gltf["nodes"].as_array_mut().unwrap().push(armature);
    std::fs::write(folder.join("rig.gltf"), gltf.to_string()).unwrap();
    gltf
}

fn assert_same_surfaces(baked: &Rig, source: &Rig) {
    assert_eq!((&baked.materials, baked.meshes.len()), (&source.materials, source.meshes.len()));
    assert!(
        baked.images.iter().map(|image| &image.encoded).eq(source.images.iter().map(|image| &image.encoded))
    );
    for (baked, source) in baked.meshes.iter().zip(&source.meshes) {
        assert!(baked.positions == source.positions && baked.indices == source.indices, "{}", source.name);
        assert!(baked.weights == source.weights && baked.skin == source.skin && baked.uvs == source.uvs);
    }
}

#[test]
fn a_bake_keeps_all_of_its_source_but_the_animations_and_needs_no_other_file() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (request, file) = (short("turn", "run", 1.5), elsewhere.path().join("b.glb"));
    let sizes = ["KHR_materials_variants", "ACME_secret"].map(|extension| {
        let source = awkward(folder.path(), extension);
        let document = Document::open(&folder.path().join("rig.gltf")).unwrap();
        let (rig, _) = bake_to(&file, &document, &request, Options::default());
        assert!(bone_error(&rig, &document, &request) < 0.25 * MM);
        assert_same_surfaces(&rig, &document.library.rig);

        let glb = std::fs::read(&file).unwrap();
        let (gltf, binary) = split(&glb);
        for kept in ["asset", "materials", "textures", "extensions", "extensionsUsed"] {
            assert_eq!(gltf[kept], source[kept]);
        }
        let (nodes, old_nodes) = (gltf["nodes"].as_array().unwrap(), source["nodes"].as_array().unwrap());
        let armature = old_nodes.len() - 1;
        assert_eq!((&nodes[..armature], nodes.len()), (&old_nodes[..armature], old_nodes.len() + 1));
        assert!(nodes[armature].get("matrix").is_none() && nodes[armature]["name"] == "head");
        let at = |list: &str, index: &Value| &gltf[list][index.as_u64().unwrap() as usize];
        let target = at("accessors", &gltf["meshes"][0]["primitives"][0]["targets"][0]["POSITION"]);
        assert_eq!(target, &source["accessors"][0]);
        let start = at("bufferViews", &gltf["images"][0]["bufferView"])["byteOffset"].as_u64().unwrap();
        assert!(
            binary[start as usize..].starts_with(&std::fs::read(folder.path().join("skin map.png")).unwrap())
        );
        gltf["accessors"].as_array().unwrap().len()
    });
    assert!(sizes[0] * 2 < sizes[1], "old keys go, unless an unknown extension may refer to them: {sizes:?}");
}

#[test]
fn a_rig_that_has_changed_on_disk_is_not_baked_with_the_old_bones() {
    let folder = tempfile::tempdir().unwrap();
    let (source, file) = (folder.path().join("rig.glb"), folder.path().join("b.glb"));
    std::fs::write(&source, tonus_formats::write_glb(&tonus_assets::mannequin())).unwrap();
    let document = Document::open(&source).unwrap();
    std::fs::write(&source, tonus_formats::write_glb(&tonus_assets::quadruped())).unwrap();
    let result = bake(
        &document,
        &short("floor", "run", 0.1),
        &Options::default(),
        &file,
        &Default::default(),
        &Default::default(),
        &Progress::default(),
    );
    assert!(result.unwrap_err().to_string().contains("rig.glb: it has changed"));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn compressed_and_converted_rigs_keep_their_meshes_and_follow_the_take() {
    for name in [
        "gltf/fox_gltfpack_meshopt.glb",
        "gltf/rigged_figure_draco/RiggedFigure.gltf",
        "gltf/cesium_man.glb",
        "gltf/robot_expressive.glb",
        "fbx/maya_kenney_character_7700_binary.fbx",
        "bvh/cmu_02_01_walk.bvh",
    ] {
        let document = Document::open(&real_rig(name)).unwrap();
        let mut request = short("turn", "", 1.3);
        request.clip = None;
        let (rig, _) = baked("b.glb", &document, &request, Options::default());
        assert!(bone_error(&rig, &document, &request) < 0.25 * MM, "{name}");
        if name.starts_with("gltf") {
            assert_same_surfaces(&rig, &document.library.rig);
        }
    }
}

#[test]
fn whole_numbers_that_are_written_with_a_point_bake_the_same() {
    fn with_points(json: &Value) -> Value {
        match json {
            Value::Array(list) => list.iter().map(with_points).collect(),
            Value::Object(members) => {
                members.iter().map(|(name, it)| (name.clone(), with_points(it))).collect()
            }
            other => other.as_f64().map_or(other.clone(), Value::from),
        }
    }
    let mut yard = super::cases::Yard::with("other_channels.gltf");
    let [plain, pointed] = [yard.gltf.clone(), with_points(&yard.gltf)].map(|gltf| {
        yard.gltf = gltf;
        yard.make_project("", json!({}));
        yard.output("bake", "out.glb").bytes
    });
    assert!(split(&plain).1 == split(&pointed).1);
    assert_eq!(with_points(&split(&plain).0["nodes"]), with_points(&split(&pointed).0["nodes"]));
}
