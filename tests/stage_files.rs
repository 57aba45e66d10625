//! `tonus stage`, and a stage in pictures. Khronos' validator judges the tiles in `tests/judges`.

use crate::harness::{json, mannequin, refusal, simulate, succeed, tonus};
use glam::Vec3;
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;
use tonus::drawing::{Drawable, Layer, Marks, Models};
use tonus_lab::Document;
use tonus_lab::model::scenario::{Length, Place, Scenario, StageSetup};
use tonus_lab::stage::{Brush, Heightmap, Preset, Recipe, Stage, Stroke};
use tonus_render::{Camera, Scene};

/// The mannequin, whose first scenario is a short one on this stage.
pub fn project_on(recipe: Recipe) -> Document {
    let (mut document, stage) = (mannequin(), Some(StageSetup { recipe, ..StageSetup::default() }));
    let scenario =
        Scenario { name: "hillside".into(), length: Length::Seconds(0.2), stage, ..Scenario::default() };
    document.project.scenarios.insert(0, scenario);
    document
}

fn folder_with(document: &Document) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    document.save(&folder.path().join("x.tonus")).unwrap();
    folder
}

fn drawable(models: &mut Models, recipe: Recipe, place: Place) -> Drawable {
    let request = tonus_lab::take::TakeRequest { place: Some(place), ..Default::default() };
    models.drawable(simulate(&project_on(recipe), &request))
}

fn scene(drawable: &Drawable, camera: &Camera) -> Scene {
    let moment = drawable.moment(0.0);
    let mut scene = moment.scene(Layer::Simulation, Marks::default(), &[]);
    moment.add_stage(&mut scene, camera);
    scene
}

fn glb_document(file: &Path) -> Value {
    let bytes = std::fs::read(file).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

#[test]
fn a_baked_stage_has_every_instance_in_its_tiles_and_its_heights_in_the_heightmap() {
    let recipe = Preset::Countryside.recipe(128, 1);
    let generated = Stage::generate(&recipe, Path::new(""), &|_| true).unwrap();
    let folder = folder_with(&project_on(recipe));
    let output = tonus(folder.path(), "stage x.tonus -o out --json".split(' '));
    let (said, out) = (String::from_utf8(output.stderr).unwrap(), folder.path().join("out"));
    assert!(said.contains("generating") && said.contains("writing 60%"), "{said}");
    let manifest: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        manifest,
        serde_json::from_slice::<Value>(&std::fs::read(out.join("stage.json")).unwrap()).unwrap()
    );

    assert_eq!(manifest["tiles"].as_array().unwrap().len(), 4);
    for (piece, tile) in manifest["tiles"].as_array().unwrap().iter().zip(generated.tiles()) {
        let glb = glb_document(&out.join(piece["file"].as_str().unwrap()));
        let nodes = glb["nodes"].as_array().unwrap();
        let lists = nodes
            .iter()
            .filter_map(|it| it["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"].as_u64());
        let copies: u64 = lists.map(|list| glb["accessors"][list as usize]["count"].as_u64().unwrap()).sum();
        assert_eq!(copies as usize, tile.scatter.iter().map(|it| it.instances.len()).sum::<usize>());
        assert_eq!(nodes.iter().any(|node| node["name"] == "Water"), tile.water.is_some());
        assert_eq!(glb["accessors"][0]["min"][0], piece["corner"][0]);
    }
    let heights = image::open(out.join("heightmap.png")).unwrap().into_luma16();
    let [low, high] = [0, 1].map(|end| manifest["height_range"][end].as_f64().unwrap() as f32);
    let read = low + (high - low) * f32::from(heights[(100, 20)][0]) / f32::from(u16::MAX);
    assert!((read - generated.height_at(36.0, -44.0)).abs() < 1e-3);
    assert_eq!(image::open(out.join("map.png")).unwrap().width(), 256);
}

#[test]
fn baking_is_refused_with_no_stage_into_a_file_and_over_its_own_heightmap() {
    let recipe = Recipe { size: 64, ..Recipe::default() };
    let folder = folder_with(&project_on(recipe.clone()));
    let folder = folder.path();
    let message = refusal(folder, "stage x.tonus --scenario drop -o out");
    assert!(message.contains("\"drop\" has no stage. These have one: hillside"), "{message}");
    assert!(refusal(folder, "stage x.tonus -o mannequin.glb").contains("it is a file"));
    std::fs::write(folder.join("heightmap.png"), "painted").unwrap();
    assert!(refusal(folder, "stage x.tonus -o .").contains("heightmap.png: it is no part of a baked stage"));
    succeed(folder, "stage x.tonus -o out");
    assert_eq!(json(folder, "stage x.tonus -o out --json")["size"], 64);
    let heightmap = Some(Heightmap { path: folder.join("out/heightmap.png"), low: 0.0, high: 9.0 });
    project_on(Recipe { heightmap, ..recipe }).save(&folder.join("x.tonus")).unwrap();
    assert!(refusal(folder, "stage x.tonus -o out").contains("source files"));
}

#[test]
fn after_a_stroke_only_the_tile_under_it_has_new_geometry() {
    let (mut models, recipe) = (Models::default(), Recipe { size: 128, seed: 7, ..Recipe::default() });
    let stroke = Stroke { brush: Brush::Raise, points: vec![[40.0, 40.0]], radius: 4.0, strength: 1.0 };
    let [before, after] = [recipe.clone(), Recipe { strokes: vec![stroke], ..recipe }]
        .map(|recipe| scene(&drawable(&mut models, recipe, Place::default()), &Camera::default()).patches);
    let kept = after.iter().filter(|new| before.iter().any(|old| Arc::ptr_eq(&old.geometry, &new.geometry)));
    assert_eq!((after.len(), kept.count()), (4, 3));
}

#[test]
fn at_the_foot_of_a_cliff_the_camera_climbs_over_it_and_the_usual_view_need_not() {
    let place = Place { at: [0.0, 9.0], facing: 180.0, height: None };
    let drawable = drawable(&mut Models::default(), Preset::Cliffs.recipe(128, 1), place);
    let depth = |camera: Camera| drawable.take.shot.ground_under(camera.eye()) - camera.eye().y;
    let buried = Camera { target: Vec3::Y, yaw: 0.0, distance: 14.0, ..Camera::default() };
    assert!(depth(buried) > 3.0 && depth(drawable.clear_view(buried)) < -0.5);
    let usual = Camera { yaw: drawable.side_on_yaw().unwrap(), distance: 10.0, ..buried };
    assert!(drawable.clear_view(usual).pitch < usual.pitch + 0.1);
}

#[test]
fn a_tree_between_the_camera_and_the_character_is_left_out_and_no_other() {
    let recipe = Recipe { size: 64, relief: 0.0, woods: 0.05, plants: 0.0, ..Recipe::default() };
    let stroke = Stroke { brush: Brush::Plant, points: vec![[0.0, 8.0]], radius: 6.0, strength: 1.0 };
    let drawable =
        drawable(&mut Models::default(), Recipe { strokes: vec![stroke], ..recipe }, Place::default());
    let [close, again, far] = [16.0, 16.0, 40.0].map(|distance| {
        scene(&drawable, &Camera { yaw: 0.0, pitch: 0.35, distance, ..Camera::default() }).plants
    });
    let is_whole =
        |batch: &&tonus_render::Batch| far.iter().any(|it| Arc::ptr_eq(&it.instances, &batch.instances));
    let whole = close.iter().filter(is_whole).count();
    assert!(close == again && (1..close.len()).contains(&whole), "{whole} of {}", close.len());
}

#[test]
fn a_picture_of_a_stage_has_green_land_under_the_character_wherever_it_is_placed() {
    let folder = folder_with(&project_on(Recipe { size: 128, relief: 8.0, ..Recipe::default() }));
    succeed(folder.path(), "render x.tonus --at=40,-30,120 --size 96x96 --shadows off -o p.png");
    let picture = image::open(folder.path().join("p.png")).unwrap().into_rgb8();
    let green =
        picture.pixels().skip(96 * 48).filter(|pixel| i32::from(pixel[1]) > i32::from(pixel[2]) + 15).count();
    assert!(green > 96 * 48 * 3 / 4, "{green}");
}

#[test]
fn the_keyframes_pane_stays_with_a_ghost_that_the_character_has_left() {
    let request = crate::harness::request("shove", "idle", "limp", &[]);
    let drawable = Models::default().drawable(simulate(&mannequin(), &request));
    let [first, last] = [0.0, 3.0].map(|time| drawable.moment(time));
    assert_eq!(first.anchor_in(Layer::Ghost), first.anchor());
    assert!(last.anchor_in(Layer::Ghost).distance(first.anchor()) < 0.05 && last.anchor().z > 0.5);
}
