use crate::samples::{FBX, binary_fbx, data_uri, png, spellings};
use crate::{assert_near, assert_refused, open, positions, vertices};

const INCH: f32 = 0.0254;

#[test]
fn units_axes_pivots_and_take_times_are_converted_in_both_encodings() {
    for file in spellings(FBX).into_iter().chain([FBX.replace('\n', "\r").into_bytes(), binary_fbx()]) {
        let rig = open("a.fbx", file);
        assert_eq!(rig.skeleton.names(), ["Root", "Arm"]);
        assert_near(positions(&rig, None)[1], [0.0, 10.0 * INCH, 0.0]);
        assert_eq!((rig.clips[0].name(), rig.clips[0].duration()), ("Slide", 1.0));
        assert_near(positions(&rig, Some((&rig.clips[0], 0.5)))[0], [10.0 * INCH, 0.0, 0.0]);
        assert_eq!((rig.meshes[0].positions.len(), rig.meshes[0].indices.len()), (4, 6));
        assert_near(vertices(&rig)[0], [20.0 * INCH, 10.0 * INCH, 0.0]);
    }
}

#[test]
fn a_binary_files_names_in_another_encoding_are_named_in_a_warning() {
    let mut binary = binary_fbx();
    let name = binary.windows(4).position(|window| window == b"Arm\0").unwrap();
    binary[name] = 0xC4;
    assert!(
        open("a.fbx", binary).warnings.iter().any(|warning| warning.contains("\u{fffd}rm\" are not UTF-8"))
    );
}

#[test]
fn a_missing_texture_is_a_warning_and_leaves_the_colour() {
    let rig = open("a.fbx", FBX);
    assert_eq!(rig.materials[0].base_color, [1.0, 0.5, 0.0, 1.0]);
    assert!(rig.warnings[0].contains("\"paint.png\" is left out"), "{:?}", rig.warnings);
}

#[test]
fn a_texture_from_another_machine_is_found_near_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (file, texture) = (folder.path().join("a.fbx"), folder.path().join("Textures/Paint.png"));
    std::fs::create_dir(folder.path().join("Textures")).unwrap();
    std::fs::write(&file, FBX).unwrap();
    std::fs::write(&texture, png()).unwrap();
    let rig = tonus_formats::load(&file).unwrap();
    assert_eq!((rig.materials[0].base_color_image, &rig.images[0].encoded), (Some(0), &png()));
    assert_eq!(rig.files.len(), 2);
}

#[test]
fn an_embedded_texture_is_read() {
    let uri = data_uri(&png());
    let video = format!(
        "Video: 14, \"Video::Paint\", \"Clip\" {{\nContent: , \"{}\"\n}}\nTexture: 13",
        uri.split_once(',').unwrap().1
    );
    let file = FBX.replace("Texture: 13", &video).replace("C: \"OO\",6,5", "C: \"OO\",6,5\nC: \"OO\",14,13");
    assert_eq!(open("a.fbx", file).images[0].encoded, png());
}

#[test]
fn damage_is_refused_with_its_cause() {
    let binary = binary_fbx();
    for length in [10, 25, 300, binary.len() / 2, binary.len() - 40] {
        assert_refused("a.fbx", &binary[..length], "truncated");
    }
    for length in [300, FBX.len() / 2, FBX.len() - 40] {
        assert_refused("a.fbx", &FBX[..length], "truncated");
    }
    let mut newer = binary;
    newer[23..27].copy_from_slice(&9000u32.to_le_bytes());
    assert_refused("a.fbx", newer, "FBX version 9000");
    assert_refused("a.fbx", FBX.replace("\"OO\",1,0", "\"OO\",1,2"), "cycle");
    assert_refused("a.fbx", FBX.replace("\"A\",0,0,10", "\"A\",0,0,1.#IND"), "NaN");
}

#[test]
fn segment_scale_compensation_keeps_a_parents_scale_off_its_child() {
    let squashed =
        "\"LimbNode\" {\nProperties70:  {\nP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",3,1,2\n}";
    let file = FBX.replace("\"Model::Root\", \"LimbNode\" {", &format!("\"Model::Root\", {squashed}"));
    let rig = open(
        "a.fbx",
        file.replace("\"A\",0,0,10", "\"A\",0,0,10\nP: \"InheritType\", \"enum\", \"\", \"\",2"),
    );
    assert_near(vertices(&rig)[0], [20.0 * INCH, 20.0 * INCH, 0.0]);
    for joint in ["Root", "Arm"] {
        assert_eq!(rig.bone_kinds[rig.skeleton.find(joint).unwrap()], tonus_formats::BoneKind::Joint);
    }
}
