//! Takes baked to FBX.

use super::cases::Yard;
use super::{MM, bake_to, baked, bone_error, played, short};
use crate::harness::{
    folder_with_mannequin, json, mannequin, per_frame, real_rig, refusal, simulate, succeed,
};
use crate::real_rigs::rigs_in;
use glam::{Affine3A, Vec3};
use serde_json::json;
use tonus_core::Transform;
use tonus_formats::Rig;
use tonus_lab::Document;
use tonus_lab::deliver::bake::Options;
use tonus_lab::model::anatomy::{Axis, Placement};
use tonus_lab::take::TakeRequest;

/// Per mesh, the centre of each triangle. A bake may order the meshes anew, and the vertices within each.
fn triangles(rig: &Rig, bones: &[Affine3A]) -> Vec<Vec<Vec3>> {
    let centres = |mesh: &tonus_formats::Mesh| {
        let skinned = mesh.skinned_positions(bones);
        mesh.indices
            .chunks(3)
            .map(|it| it.iter().map(|&at| skinned[at as usize]).sum::<Vec3>() / 3.0)
            .collect()
    };
    rig.meshes.iter().map(centres).collect()
}

/// Metres: the furthest that any triangle is from its place in the take, on the first and the last frame.
fn skin_error(rig: &Rig, document: &Document, request: &TakeRequest) -> f32 {
    let take = simulate(document, request);
    let frames: Vec<_> =
        take.frame_times().zip(per_frame(&take, |frame| frame.detail().bones.to_vec())).collect();
    let error = |(time, drawn): &(f64, Vec<Affine3A>)| {
        let found = triangles(rig, &played(rig, *time));
        let nearest = |wanted: Vec<Vec3>| {
            let apart =
                |mesh: &Vec<Vec3>| mesh.iter().zip(&wanted).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
            found.iter().filter(|mesh| mesh.len() == wanted.len()).map(apart).fold(f32::INFINITY, f32::min)
        };
        triangles(&document.library.rig, drawn).into_iter().map(nearest).fold(0.0, f32::max)
    };
    error(&frames[0]).max(error(&frames[frames.len() - 1]))
}

#[test]
fn a_gltf_rig_is_converted_with_its_bones_skin_and_colours() {
    let (document, request) = (mannequin(), short("shove", "idle", 1.5));
    let (rig, report) = baked("b.fbx", &document, &request, Options::default());
    assert!(
        bone_error(&rig, &document, &request) < 0.1 * MM && skin_error(&rig, &document, &request) < 0.1 * MM
    );
    let source = &document.library.rig;
    assert_eq!(rig.skeleton.bone_count(), source.skeleton.bone_count());
    assert_eq!((rig.clips[0].name(), rig.clips[0].duration()), (report.clips[0].name.as_str(), 1.5));
    assert!(rig.materials.iter().map(|it| it.base_color).eq(source.materials.iter().map(|it| it.base_color)));
}

#[test]
fn a_rig_that_the_project_resizes_and_turns_gets_no_further_node() {
    let folder = tempfile::tempdir().unwrap();
    let (source, file) = (folder.path().join("giant.glb"), folder.path().join("b.fbx"));
    let mut giant = tonus_assets::mannequin();
    let lying = Placement { scale: 100.0, up: Axis::Z, ..Placement::default() }.apply(Transform::IDENTITY);
    giant.skeleton = giant.skeleton.with_placement(lying);
    std::fs::write(&source, tonus_formats::write_glb(&giant)).unwrap();
    let (document, request) = (Document::open(&source).unwrap(), short("turn", "run", 1.5));
    let source = &document.library.source.rig;

    let (rig, _) = bake_to(&file, &document, &request, Options::default());
    assert!(
        bone_error(&rig, &document, &request) < 0.1 * MM && skin_error(&rig, &document, &request) < 0.1 * MM
    );
    assert_eq!(rig.skeleton.bone_count(), source.skeleton.bone_count());
    assert_eq!(Document::open(&file).unwrap().project.placement, Placement::default());

    let (declared, _) =
        bake_to(&file, &document, &request, Options { as_declared: true, ..Options::default() });
    let head = |rig: &Rig| {
        let rest = tonus_core::authoring::rest_from_bones(&rig.skeleton);
        rest[rig.skeleton.find("head").unwrap()].translation
    };
    assert!(head(&declared).distance(head(source)) < MM, "{} for {}", head(&declared), head(source));
}

#[test]
fn takes_go_into_one_file_or_a_file_each_and_only_an_untouched_bake_is_replaced() {
    let folder = folder_with_mannequin();
    let (folder, clips) = (folder.path(), mannequin().library.motions.len());
    let load = |name: &str| tonus_formats::load(&folder.join(name)).unwrap();
    let line = "bake mannequin.tonus --all --seconds 0.1 -o all.fbx";
    for _ in 0..2 {
        succeed(folder, line);
    }
    assert!(load("all.fbx").clips.len() == clips && !load("all.fbx").meshes.is_empty());

    let report = json(folder, &format!("{line} --file-per-take --animation-only --json"));
    assert_eq!(report["files"].as_array().unwrap().len(), clips);
    let run = load("all_run.fbx");
    assert!(run.meshes.is_empty() && run.clips.iter().map(|clip| clip.name()).eq(["run"]));

    let mut edited = std::fs::read(folder.join("all.fbx")).unwrap();
    *edited.last_mut().unwrap() ^= 1;
    std::fs::write(folder.join("all.fbx"), &edited).unwrap();
    assert!(refusal(folder, line).contains("Choose another name"));
    assert_eq!(std::fs::read(folder.join("all.fbx")).unwrap(), edited);
    for option in ["b.glb --animation-only", "b.glb --file-per-take"] {
        assert!(
            refusal(folder, &format!("bake mannequin.tonus -o {option}")).contains("End the name in .fbx")
        );
    }
}

#[test]
fn of_a_texture_from_outside_only_the_picture_is_embedded() {
    let mut picture = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(3, 3).write_to(&mut picture, image::ImageFormat::Png).unwrap();
    let picture = picture.into_inner();
    for (kept, is_embedded) in [(picture.len(), true), (picture.len() - 20, false)] {
        let mut yard = Yard::with("plain.gltf");
        let file = yard.write("../skin.png", [&picture[..kept], &b"MY-SECRET-PHRASE".repeat(9)].concat());
        let source = yard.push("images", json!({"uri": "../skin.png"}));
        let index = yard.push("textures", json!({"source": source}));
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}});
        yard.gltf["meshes"][0]["primitives"][0]["material"] = yard.push("materials", material).into();
        yard.make_project("", json!({}));
        let output = yard.output("bake", "out.fbx");
        assert!(!output.holds(b"SECRET"));
        assert_eq!(output.holds(&picture), is_embedded);
        assert_eq!(output.report["outside_files"], json!(Vec::from_iter(is_embedded.then_some(file))));
    }
}

#[test]
fn what_the_model_loses_is_named_unless_only_the_animation_is_wanted() {
    let mut yard = Yard::with("plain.gltf");
    yard.make_project("", json!({}));
    assert!(!yard.output("bake", "out.fbx").warns("cannot keep"));
    let shape = yard.floats("VEC3", 3, &[0.0; 3 * 136]);
    let index = yard.push("textures", json!({}));
    let material = yard.push("materials", json!({"normalTexture": {"index": index}}));
    let primitive = &mut yard.gltf["meshes"][0]["primitives"][0];
    (primitive["targets"], primitive["material"]) = (json!([{"POSITION": shape}]), material.into());
    yard.write("rig.gltf", yard.gltf.to_string());
    let output = yard.output("bake", "out.fbx");
    assert!(output.warns("blend shapes") && output.warns("textures other than"), "{}", output.report);
    assert!(!yard.output("bake --animation-only", "out.fbx").warns("cannot keep"));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_animation_alone_goes_back_onto_every_real_rig_by_name() {
    let (folder, mut failures) = (tempfile::tempdir().unwrap(), Vec::new());
    for (number, file) in rigs_in(&real_rig("")).into_iter().enumerate() {
        let (document, request) =
            (Document::open(&file).unwrap(), TakeRequest { clip: None, ..short("shove", "", 1.0) });
        let clip_file = folder.path().join(format!("{number}.fbx"));
        bake_to(&clip_file, &document, &request, Options { animation_only: true, ..Options::default() });
        let both = Document::from_files(&file, &[clip_file], &Default::default()).unwrap();
        let (before, after) = (&document.library, &both.library);
        let mut pose = after.rig.skeleton.rest_pose().to_vec();
        let root = after.motions[after.motions.len() - 1].sample(0.5, &mut pose);
        let found = tonus_core::authoring::world_from_bones(&after.rig.skeleton, &pose, &root);
        let drawn = per_frame(&simulate(&document, &request), |frame| frame.detail().bones.to_vec());
        // A clip file's groups are not matched: their motion goes to the joints below them.
        let error = found
            .iter()
            .zip(&drawn[30])
            .zip(&after.rig.bone_kinds)
            .filter(|(_, kind)| **kind != tonus_formats::BoneKind::Carrier)
            .map(|((a, b), _)| a.translation.distance(b.translation))
            .fold(0.0, f32::max);
        // Any bone that was retargeted, or has no namesake, adds a warning.
        if after.warnings != before.warnings || after.motions.len() != before.motions.len() + 1 || error > MM
        {
            failures.push(format!("{}: {error} m, {:?}", file.display(), after.warnings));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn every_real_rig_falls_in_its_bake_as_in_the_take() {
    let (rigs, mut failures) = (rigs_in(&real_rig("")), Vec::new());
    assert!(!rigs.is_empty());
    for file in rigs {
        let (document, request) =
            (Document::open(&file).unwrap(), TakeRequest { clip: None, ..short("shove", "", 1.5) });
        let (rig, _) = baked("b.fbx", &document, &request, Options::default());
        let errors = [bone_error(&rig, &document, &request), skin_error(&rig, &document, &request)];
        println!("{}: {:?} mm", file.display(), errors.map(|error| error / MM));
        if !errors.iter().all(|error| *error < MM) {
            failures.push(format!("{}: {errors:?} m", file.display()));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
