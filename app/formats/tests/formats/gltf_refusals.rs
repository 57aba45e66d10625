use crate::samples::{Gltf, data_uri};
use crate::{assert_refused, open};
use serde_json::json;

#[test]
fn each_fault_in_the_document_is_named() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("3.0"), "glTF version 3.0"),
        ("/asset", json!({"version": "2.1", "minVersion": "2.1"}), "glTF version 2.1"),
        ("/nodes/1", json!({"name": "Tip", "children": [0]}), "cycle"),
        ("/nodes/2", json!({"children": [1]}), "node \"Tip\": it has two parents"),
        ("/nodes/0/children/0", json!(9), "node \"Root\": child index 9 is out of range"),
        ("/nodes/2/mesh", json!(9), "mesh index 9 is out of range"),
        ("/nodes/1/translation/0", json!(1e39), "number out of range"),
        ("/skins/0/joints/1", json!(9), "skin 0: joint index 9 is out of range"),
        ("/animations/0/samplers/0/input", json!(99), "accessor index 99 is out of range"),
        ("/accessors/0/count", json!(5), "run out of range of buffer view 0"),
        (
            "/accessors/0",
            json!({"type": "VEC3", "componentType": 5126, "count": 4_000_000_000u64}),
            "4000000000 vertices",
        ),
        ("/accessors/4/count", json!(4_000_000_000u64), "4000000000 keys"),
        ("/bufferViews/0/byteLength", json!(9999), "truncated"),
    ] {
        let mut gltf = Gltf::new();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused("a.gltf", gltf.text(), cause);
    }
}

#[test]
fn each_fault_in_the_buffer_is_named() {
    let nan = f32::NAN.to_le_bytes();
    for (view, bytes, cause) in [
        (0, nan, "vertex 0 is NaN"),
        (1, [7; 4], "vertex 0: joint index 7 is out of range"),
        (2, nan, "a weight of vertex 0 is NaN"),
        (3, [7; 4], "vertex index 7 is out of range"),
        (4, 5f32.to_le_bytes(), "earlier than the key before it"),
        (5, nan, "animation \"Slide\", translation of \"Root\": key 0: it is NaN"),
    ] {
        let mut gltf = Gltf::new();
        let start = gltf.json["bufferViews"][view]["byteOffset"].as_u64().unwrap() as usize;
        gltf.buffer[start..start + 4].copy_from_slice(&bytes);
        assert_refused("a.gltf", gltf.text(), cause);
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let gltf = Gltf::new();
    let glb = tonus_formats::write_glb(&open("a.gltf", gltf.text()));
    for file in [glb, gltf.text().into_bytes()] {
        (1..file.len()).step_by(7).for_each(|length| assert_refused("a.glb", &file[..length], "truncated"));
    }
    assert_refused("a.gltf", gltf.text_with_uri(&data_uri(&gltf.buffer[..50])), "truncated");
}

#[test]
fn a_mesh_alone_has_no_skeleton() {
    let mut gltf = Gltf::new();
    (gltf.json["skins"], gltf.json["animations"], gltf.json["nodes"]) =
        (json!([]), json!([]), json!([{"mesh": 0}]));
    assert_refused("a.gltf", gltf.text(), "no skeleton");
}

#[test]
fn unknown_required_extensions_and_newer_vrm_versions_are_named() {
    let mut gltf = Gltf::new();
    gltf.json["extensions"]["VRMC_vrm"]["specVersion"] = "2.0".into();
    assert_refused("a.vrm", gltf.text(), "VRM version 2.0");
    gltf.json["extensionsRequired"] = json!(["ACME_secret"]);
    assert_refused("a.gltf", gltf.text(), "extension ACME_secret");
}

#[test]
fn deeply_nested_json_does_not_overflow_the_stack() {
    let deep = format!("{{\"extensions\": {}", "[".repeat(100_000));
    assert_refused("a.gltf", deep, "recursion limit");
}

#[test]
fn a_meshopt_view_that_would_unpack_past_the_limit_is_refused() {
    let mut gltf = Gltf::new().with_meshopt();
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 1_000_000_000.into();
    assert_refused("a.gltf", gltf.text(), "12000000000 bytes");
}
