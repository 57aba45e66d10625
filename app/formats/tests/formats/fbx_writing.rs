//! Written FBX files, compared with their sources as ufbx reads both.

use crate::real_rigs::rig_files;
use crate::samples::{FBX, data_uri, png};
use crate::{open, positions};
use glam::{Quat, Vec3};
use tonus_core::Transform;
use tonus_core::authoring::world_from_bones;
use tonus_formats::{Fbx, FbxTake, Fence, Rig, Seal};

const FPS: f64 = 24.0;
const FIXED_PARTS: [&str; 6] =
    ["PreRotation", "PostRotation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"];

fn written(rig: &Rig, poses: &[Vec<Transform>]) -> Vec<u8> {
    let is_keyed = &vec![true; rig.skeleton.bone_count()];
    let takes = [FbxTake { name: "Take", poses, frame_time: 1.0 / FPS, is_keyed }];
    let (mut fbx, mut file) = (Fbx::new(rig, None, &takes), Vec::new());
    fbx.add_model("a.fbx".as_ref(), &mut Fence::around(rig.files.iter().map(|file| file.as_path()), &[]));
    fbx.write(&takes, FPS, &mut file).unwrap();
    file
}

fn scene(file: &[u8]) -> ufbx::SceneRoot {
    ufbx::load_memory(file, ufbx::LoadOpts::default()).unwrap()
}

/// What decides whether a node's curves mean the same on another file's node.
fn layout(node: &ufbx::Node) -> String {
    let parts = FIXED_PARTS.map(|name| {
        let value = ufbx::find_prop(&node.element.props, name).map(|it| it.value_vec4).unwrap_or_default();
        [value.x, value.y, value.z].map(|it| it + 0.0)
    });
    let parent = node.parent.as_ref().map(|parent| parent.element.name.to_string());
    format!("{parent:?} {:?} {:?} {parts:?}", node.rotation_order, node.inherit_mode)
}

#[track_caller]
fn assert_same_layout(source: &[u8], bake: &[u8]) {
    let (source, bake) = (scene(source), scene(bake));
    let space =
        |scene: &ufbx::Scene| (format!("{:?}", scene.settings.axes), scene.settings.unit_meters as f32);
    assert_eq!(space(&bake), space(&source));
    for node in bake.nodes.iter().filter(|node| !node.is_root && node.mesh.is_none()) {
        let name = &*node.element.name;
        let namesakes = source.nodes.iter().filter(|it| it.element.name == name);
        let layouts: Vec<String> = namesakes.map(|it| layout(it)).collect();
        assert!(layouts.contains(&layout(node)), "{name}: {} is not in {layouts:?}", layout(node));
    }
}

/// Two whole turns of every joint about a slanted axis, which pass near gimbal lock in any order.
fn spin(rig: &Rig) -> Vec<Vec<Transform>> {
    let pose = |frame: u8| {
        let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), f32::from(frame) * 5_f32.to_radians());
        let mut pose = rig.skeleton.rest_pose().to_vec();
        for bone in ["Root", "Arm"].map(|name| rig.skeleton.find(name).unwrap()) {
            pose[bone].rotation = (Quat::from_array(pose[bone].rotation) * turn).to_array();
        }
        pose
    };
    (0..=144).map(pose).collect()
}

fn skin(rig: &Rig, pose: &[Transform]) -> Vec<Vec3> {
    let bones = world_from_bones(&rig.skeleton, pose, &Transform::IDENTITY);
    rig.meshes[0].indices.iter().map(|&it| rig.meshes[0].skinned_positions(&bones)[it as usize]).collect()
}

#[test]
fn every_rotation_order_pivot_and_kind_of_inheritance_is_kept_and_plays_the_same() {
    for (order, inherits) in (0..6).flat_map(|order| (0..3).map(move |inherits| (order, inherits))) {
        let vector =
            |(name, value): (&str, &str)| format!("P: \"{name}\", \"Vector3D\", \"Vector\", \"\",{value}\n");
        let values = ["10,20,30", "-40,5,15", "1,2,3", "3,-1,2", "0,2,1", "4,0,-2"];
        let arm = format!(
            "\"A\",0,0,10\nP: \"RotationActive\", \"bool\", \"\", \"\",1\nP: \"RotationOrder\", \"enum\", \"\", \"\",{order}\n\
             P: \"InheritType\", \"enum\", \"\", \"\",{inherits}\n{}",
            FIXED_PARTS.into_iter().zip(values).map(vector).collect::<String>()
        );
        let root = "\"Model::Root\", \"LimbNode\" {";
        let scaled =
            format!("{root}\nProperties70:  {{\nP: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,2,2\n}}");
        let source = FBX.replace("\"A\",0,0,10", &arm).replace(root, &scaled);
        let rig = open("a.fbx", &source);
        let poses = spin(&rig);
        let file = written(&rig, &poses);
        assert_same_layout(source.as_bytes(), &file);

        let bake = open("b.fbx", &file);
        assert_eq!(bake.skeleton.names(), rig.skeleton.names());
        for (frame, pose) in poses.iter().enumerate() {
            let mut played = bake.skeleton.rest_pose().to_vec();
            bake.clips[0].sample((frame as f64 / FPS) as f32, &mut played);
            for (found, wanted) in skin(&bake, &played).into_iter().zip(skin(&rig, pose)) {
                assert!(
                    found.distance(wanted) < 1e-4,
                    "{order}, {inherits}, frame {frame}: {found} for {wanted}"
                );
            }
        }
    }
}

#[test]
fn a_curve_follows_whole_turns_without_a_flip() {
    let rig = open("a.fbx", FBX);
    let bake = scene(&written(&rig, &spin(&rig)));
    let steps = bake
        .anim_curves
        .iter()
        .flat_map(|curve| curve.keyframes.windows(2).map(|keys| keys[1].value - keys[0].value));
    let (longest, total) =
        steps.fold((0.0, 0.0), |(longest, total), step| (step.abs().max(longest), total + step));
    assert!(longest < 30.0 && total > 700.0, "{longest}° in a frame, {total}° in all");
    assert_eq!(bake.settings.frames_per_second, FPS);
    assert_eq!((bake.anim_stacks[0].time_begin, bake.anim_stacks[0].time_end), (0.0, 6.0));
}

#[test]
fn a_texture_travels_inside_the_file_and_any_edit_breaks_the_seal() {
    let content = data_uri(&png());
    let content = content.split_once(',').unwrap().1;
    let video =
        format!("Video: 14, \"Video::Paint\", \"Clip\" {{\nContent: , \"{content}\"\n}}\nTexture: 13");
    let source =
        FBX.replace("Texture: 13", &video).replace("C: \"OO\",6,5", "C: \"OO\",6,5\nC: \"OO\",14,13");
    let rig = open("a.fbx", source);
    let mut file = written(&rig, &[rig.skeleton.rest_pose().to_vec()]);
    let bake = open("b.fbx", &file);
    assert_eq!((&bake.materials, &bake.images[0].encoded), (&rig.materials, &png()));
    assert_eq!(positions(&bake, None), positions(&rig, None));

    let sealed = Seal::of_fbx(&file);
    let middle = file.len() / 2;
    file[middle] ^= 1;
    assert_eq!(
        [sealed, Seal::of_fbx(&file), Seal::of_fbx(FBX.as_bytes())],
        [Seal::Whole, Seal::Broken, Seal::Absent]
    );
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_real_fbx_rig_keeps_its_names_hierarchy_units_axes_and_fixed_rotations() {
    let files: Vec<_> =
        rig_files().into_iter().filter(|file| file.extension() == Some("fbx".as_ref())).collect();
    assert!(!files.is_empty());
    for file in files {
        println!("{}", file.display());
        let rig = tonus_formats::load(&file).unwrap();
        assert_same_layout(
            &std::fs::read(file).unwrap(),
            &written(&rig, &[rig.skeleton.rest_pose().to_vec()]),
        );
    }
}
