//! What characters share in a scene: each other, loose bodies and the clock. Layers, cloth and behaviours too.

use crate::editor::*;
use crate::game::Game;
use bevy_animation::graph::{AnimationGraph, AnimationNodeType};
use bevy_asset::Assets;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_tonus::tonus_core::scene::CollisionLayers;
use bevy_tonus::tonus_core::{Event, Hand};
use bevy_tonus::{Action, ClothMesh, CollisionGroups, Displaceable, LooseBody, Obstacle, Physical, Push};
use bevy_transform::prelude::*;
use bevy_world_serialization::WorldAssetRoot;
use std::time::Duration;

fn with_tuning_of(sample: &str) -> tempfile::TempDir {
    let folder = mannequin();
    tonus(samples(), &format!("export {sample}.tonus -o {sample}.tuning.json"));
    std::fs::copy(samples().join(format!("{sample}.tuning.json")), folder.path().join("hero.tuning.json"))
        .unwrap();
    folder
}

#[test]
fn characters_meet_unless_their_groups_keep_them_apart() {
    let folder = mannequin();
    for meets in [u32::MAX, 1] {
        let mut game = Game::playing(folder.path(), "idle");
        let world = game.app.world_mut();
        let scene = world.get::<WorldAssetRoot>(game.hero).unwrap().clone();
        world.entity_mut(game.hero).insert(CollisionGroups(CollisionLayers { is_in: 2, meets }));
        let groups = CollisionGroups(CollisionLayers { is_in: 2, meets });
        let other = world
            .spawn((scene, Physical(game.tuning.clone()), Transform::from_xyz(0.0, 2.0, 0.0), groups))
            .id();
        world.write_message(Action::GoLimp { seconds: 0.0 }.to(other));
        game.run(60);
        let has_met =
            game.events.iter().any(|it| (it.character, it.other_character) == (other, Some(game.hero)));
        assert_eq!(has_met, meets != 1, "{:?}", game.troubles);
    }
}

#[test]
fn a_loose_body_is_pushed_back_by_the_character_that_it_hits() {
    let folder = mannequin();
    let mut game = Game::playing(folder.path(), "idle");
    let mut loose = LooseBody { mass: 4.0, velocity: Vec3::NEG_Z * 4.0, angular_velocity: Vec3::ZERO };
    let ball =
        game.app.world_mut().spawn((Obstacle::Sphere(0.15), Transform::from_xyz(0.0, 1.2, 1.0), loose)).id();
    for _ in 0..40 {
        game.transform(ball).translation += loose.velocity / 60.0;
        game.run(1);
        for push in game.app.world_mut().resource_mut::<Messages<Push>>().drain() {
            assert_eq!(push.body, ball);
            loose.velocity += push.linear / loose.mass;
        }
        game.app.world_mut().entity_mut(ball).insert(loose);
    }
    assert!(game.transform(ball).translation.z > 0.0 && (-0.5..3.0).contains(&loose.velocity.z), "{loose:?}");
}

#[test]
fn a_character_that_was_disabled_for_ten_minutes_goes_on_from_where_it_was() {
    let folder = mannequin();
    let mut game = Game::playing(folder.path(), "idle");
    game.transform(game.hero).translation.y = 50.0;
    game.cue(Action::Teleported);
    game.run(2);
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.run(10);
    let height = game.at("hips").y;
    game.app.world_mut().entity_mut(game.hero).insert_recursive::<Children>(Disabled);
    game.pass(Duration::from_secs(600));
    game.app.world_mut().entity_mut(game.hero).remove_recursive::<Children, Disabled>();
    game.run(4);
    assert!((0.01..0.4).contains(&(height - game.at("hips").y)), "{height} m, and then {}", game.at("hips"));
}

#[test]
fn a_clip_under_a_blend_node_of_no_weight_is_not_playing() {
    let (folder, mut heights) = (mannequin(), Vec::new());
    let file = folder.path().join("hero.tuning.json");
    let mut tuning = read_json(&file);
    tuning["rules"] =
        serde_json::json!([{"profile": "limp", "fade_s": 0.1, "when": {"clip": {"name": "walk"}}}]);
    std::fs::write(file, tuning.to_string()).unwrap();
    for weight in [0.0, 0.5] {
        let mut game = Game::playing(folder.path(), "idle");
        let mut graphs = game.app.world_mut().resource_mut::<Assets<AnimationGraph>>();
        let (_, graph) = graphs.iter_mut().next().unwrap();
        let AnimationNodeType::Clip(walk) = graph[game.clips["walk"].0].node_type.clone() else { panic!() };
        let blend = graph.add_blend(weight, graph.root);
        let node = graph.add_clip(walk, 1.0, blend);
        game.player().start(node).repeat();
        game.run(90);
        heights.push(game.at("hips").y);
    }
    assert!(heights[0] > 0.8 && heights[1] < 0.6, "{heights:?}");
}

#[test]
fn a_mirrored_mesh_holds_a_body_where_it_is_seen() {
    let folder = mannequin();
    let mut game = Game::playing(folder.path(), "idle");
    let vertices =
        [[2.0, 0.0, -4.0], [2.0, 0.0, 4.0], [10.0, 0.0, 4.0], [10.0, 0.0, -4.0]].map(Vec3::from).to_vec();
    let mirrored = Transform::from_xyz(6.0, -3.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0));
    game.app
        .world_mut()
        .spawn((Obstacle::Mesh { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }, mirrored));
    game.app.world_mut().despawn(game.floor);
    game.cue(Action::GoLimp { seconds: 0.0 });
    game.run(150);
    assert!((-3.0..-2.6).contains(&game.at("hips").y), "{}", game.at("hips"));
}

#[test]
fn a_stagger_carries_a_displaceable_entity() {
    let folder = mannequin();
    let mut game = Game::playing(folder.path(), "idle");
    game.app.world_mut().entity_mut(game.hero).insert(Displaceable);
    game.cue(Action::hit("chest", Vec3::NEG_Z, 1.5));
    game.run(200);
    let place = game.transform(game.hero).translation;
    assert!(place.z < -0.3 && (game.at("hips") - place).with_y(0.0).length() < 0.15, "{place}");
    assert!(game.events.iter().any(|it| it.event == Event::Recovered));
}

#[test]
fn it_plays_its_layers_and_aims() {
    let folder = with_tuning_of("gunslinger");
    let mut game = Game::playing(folder.path(), "idle");
    game.cue(Action::Aim { hand: Hand::Right, target: Vec3::new(0.0, 8.0, 3.0), weight: 1.0 });
    game.run(60);
    assert!(game.troubles.is_empty() && game.at("rightHand").y > 1.7, "{:?}", game.troubles);
    let head = game.at("head");
    game.cue(Action::SetLayerWeight("damage".into(), 2.0));
    game.cue(Action::Signal("shot".into()));
    game.run(12);
    assert!(game.at("head").distance(head) > 0.05);
}

#[test]
fn its_cape_is_a_mesh_that_blows_in_the_wind_and_goes_with_it() {
    let folder = with_tuning_of("cape-in-the-wind");
    let mut game = Game::playing(folder.path(), "idle");
    game.cue(Action::SetWind(Vec3::NEG_Z * 12.0));
    game.run(60);
    let world = game.app.world_mut();
    let (cloth, mesh) = world.query::<(&ClothMesh, &Mesh3d)>().single(world).unwrap();
    let points =
        world.resource::<Assets<Mesh>>().get(mesh).unwrap().attribute(Mesh::ATTRIBUTE_POSITION).unwrap();
    assert!(cloth.name == "cape" && points.as_float3().unwrap().iter().any(|point| point[2] < -0.7));
    world.entity_mut(game.hero).remove::<Physical>();
    game.run(2);
    assert!(game.app.world_mut().query::<&ClothMesh>().iter(game.app.world()).next().is_none());
}
