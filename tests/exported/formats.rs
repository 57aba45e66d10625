//! What the formats' specifications say, and a reader may overlook.

use super::{assert_near, body, mass, on_the_floor, open, places, with_copies};
use crate::baking::cases::{Yard, case};
use crate::harness::{json, refusal, succeed};
use glam::{Vec3, vec3};
use image::RgbImage;
use serde_json::json;
use std::path::Path;
use tonus_core::authoring::rest_from_bones;
use tonus_lab::Document;

/// The half that has the character, and not its ghost.
fn picture(folder: &Path, take: &str) -> RgbImage {
    succeed(folder, &format!("render {take} --view split --size 480x240 --force -o p.png"));
    image::open(folder.join("p.png")).unwrap().crop(240, 0, 240, 240).into_rgb8()
}

/// How many pixels are clearly red, and how many green.
fn red_and_green(picture: &RgbImage) -> [usize; 2] {
    let leads = |pixel: [u8; 3], part: usize| pixel[part].saturating_sub(pixel[1 - part].max(pixel[2])) > 50;
    [0, 1].map(|part| picture.pixels().filter(|pixel| leads(pixel.0, part)).count())
}

fn changed_pixels(picture: &RgbImage, other: &RgbImage) -> usize {
    picture.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 12).count()
}

fn head_width(document: &Document) -> f32 {
    let (rig, head) = (&document.library.rig, Vec3::from(body(document, "head").unwrap().rest));
    let skin = rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(&rest_from_bones(&rig.skeleton)));
    2.0 * skin.filter(|point| point.y > head.y + 0.05).map(|point| point.x).fold(0.0, f32::max)
}

#[test]
fn a_clip_keyed_through_pointers_plays_as_a_plain_one() {
    let [pointer, plain] = ["pointer.gltf", "plain.gltf"].map(|name| open(&[name]));
    assert_eq!(pointer.library.motions.len(), 1);
    let [hand, right] = [&pointer, &plain].map(|it| places(&on_the_floor(it, "wave"), "leftHand", 1.0));
    assert_eq!(hand, right);
}

#[test]
fn a_hidden_node_is_no_part_of_the_body() {
    let [hidden, plain] = ["hidden_node.gltf", "plain.gltf"].map(|name| open(&[name]));
    assert_eq!(hidden.project.tuning.ragdoll, plain.project.tuning.ragdoll);
    assert!(mass(&hidden) < 80.0);
}

#[test]
fn a_morphs_default_weight_counts() {
    assert_near(head_width(&open(&["morph_default.gltf"])), 0.16, 1e-3);
    assert_near(head_width(&open(&["plain.gltf"])), 0.08, 1e-3);
}

#[test]
fn a_keyed_morph_is_drawn() {
    let mut yard = Yard::with("morph_default.gltf");
    let (input, output) = (yard.floats("SCALAR", 1, &[0.0, 1.0]), yard.floats("SCALAR", 1, &[1.0, 8.0]));
    let node = yard.gltf["nodes"].as_array().unwrap().iter().position(|it| it["mesh"] == 0).unwrap();
    let shot = |yard: &Yard, time: f32| {
        yard.write("rig.gltf", yard.gltf.to_string());
        picture(&yard.home(), &format!("rig.gltf --clip wave --time {time}"))
    };
    let unkeyed = [0.0, 0.9].map(|time| shot(&yard, time));
    let clip = &mut yard.gltf["animations"][0];
    clip["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output}));
    clip["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({"sampler": 1, "target": {"node": node, "path": "weights"}}));
    assert_eq!(changed_pixels(&shot(&yard, 0.0), &unkeyed[0]), 0);
    assert!(changed_pixels(&shot(&yard, 0.9), &unkeyed[1]) > 200);
}

#[test]
fn a_constrained_sleeve_follows_its_arm() {
    let take = on_the_floor(&open(&["constraint.vrm"]), "wave");
    let ([keyed, drawn], elbow) = (places(&take, "sleeveEnd", 1.0), places(&take, "leftLowerArm", 1.0)[1]);
    assert!(keyed.distance(vec3(0.18, 1.73, 0.0)) < 0.01, "{keyed}");
    assert!(drawn.distance(elbow) < 0.002, "{drawn} {elbow}");
}

#[test]
fn springs_outside_a_skin_get_bodies() {
    let bodies = |name| open(&[name]).project.tuning.ragdoll.bodies.len();
    assert_eq!(bodies("rigid_spring.vrm"), bodies("plain.gltf") + 3);
}

#[test]
fn textures_are_read_and_laid_on_as_their_files_say_also_in_a_bake() {
    let folder = with_copies(&["webp.glb", "clamp.gltf", "uv_set.fbx", "red_green.png"]);
    for (rig, right) in [("webp.glb", 0), ("clamp.gltf", 1), ("uv_set.fbx", 1)] {
        for bake in ["b.glb", "b.fbx"] {
            succeed(folder.path(), &format!("bake {rig} --force -o {bake}"));
        }
        for file in [rig, "b.glb", "b.fbx"] {
            let counts = red_and_green(&picture(folder.path(), file));
            assert!(counts[right] > 300 && counts[1 - right] == 0, "{rig}, {file}: {counts:?}");
        }
    }
}

#[test]
fn a_transparent_material_is_seen_through_also_in_a_bake() {
    let folder = with_copies(&["alpha.fbx", "clear.png"]);
    let folder = folder.path();
    for bake in ["b.glb", "b.fbx"] {
        succeed(folder, &format!("bake alpha.fbx -o {bake}"));
    }
    for file in ["alpha.fbx", "b.glb", "b.fbx"] {
        let rig = tonus_formats::load(&folder.join(file)).unwrap();
        let material = &rig.materials[rig.meshes[0].material.unwrap()];
        let image = &rig.images[material.base_color_image.unwrap()];
        let alpha = image::load_from_memory(&image.encoded).unwrap().into_rgba8()[(0, 0)][3];
        assert!(material.is_blended && alpha < 128, "{file}: {material:?}");
    }
    let clear = picture(folder, "alpha.fbx");
    image::RgbaImage::from_pixel(1, 1, [255; 4].into()).save(folder.join("clear.png")).unwrap();
    assert!(changed_pixels(&clear, &picture(folder, "alpha.fbx")) > 300);
}

#[test]
fn only_the_first_level_of_detail_is_read() {
    let rig = tonus_formats::load(&case("lod.fbx")).unwrap();
    assert_eq!(Vec::from_iter(rig.meshes.iter().map(|mesh| mesh.name.as_str())), ["Body_LOD0"]);
}

#[test]
fn a_required_extension_is_refused_and_one_that_is_only_used_is_named() {
    let (mut yard, name) = (Yard::with("plain.gltf"), "KHR_materials_transmission");
    yard.gltf["extensionsUsed"] = json!([name]);
    yard.make_project("", json!({}));
    assert!(json(&yard.home(), "inspect x.tonus --json")["warnings"].to_string().contains(name));
    yard.gltf["extensionsRequired"] = json!([name]);
    yard.write("rig.gltf", yard.gltf.to_string());
    assert!(refusal(&yard.home(), "new rig.gltf -o y.tonus").contains(name));
    // A project that was made before still opens.
    assert!(json(&yard.home(), "inspect x.tonus --json")["warnings"].to_string().contains(name));
}

#[test]
fn an_exported_ragdoll_says_that_its_friction_rule_may_lose() {
    let yard = Yard::with("plain.gltf");
    yard.make_project("", json!({}));
    assert!(
        yard.output("export-ragdoll", "r.glb").report["not_carried"].to_string().contains("`multiply` loses")
    );
}
