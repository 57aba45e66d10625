//! What a body meets on a stage: the ground, what stands on it, and water.

use super::*;
use tonus_core::authoring::Shape;
use tonus_lab::model::scenario::{PathKey, Prop, RootPath};
use tonus_lab::stage::{Fence, Lake, PowerLine, River};

fn ball(position: [f32; 3], density: f32) -> Prop {
    let (shape, mass) = (Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius: 0.2 }, density * 0.0335);
    Prop { name: "ball".into(), shape, position, turn: [0.0; 3], mass, breakable: None }
}

#[test]
fn the_colliders_in_a_trace_are_the_triangles_that_are_drawn_and_there_is_no_floor() {
    let (take, mut text) = (take_of(on(hillside(33.0), "idle", 0.05)), Vec::new());
    take.write_trace(&mut text).unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&text).unwrap();
    assert_eq!(trace["statics"], serde_json::json!([]));
    let cells = trace["stage"]["ground"].as_array().unwrap();
    assert!((1..=4).contains(&cells.len()));
    for cell in cells {
        let vertices: Vec<[f32; 3]> = serde_json::from_value(cell["vertices"].clone()).unwrap();
        for triangle in serde_json::from_value::<Vec<[usize; 3]>>(cell["triangles"].clone()).unwrap() {
            let middle = triangle.map(|corner| Vec3::from(vertices[corner])).iter().sum::<Vec3>() / 3.0;
            assert!((middle.y - take.shot.ground_under(middle)).abs() < 1e-4);
        }
    }
}

#[test]
fn a_prop_far_from_the_character_starts_on_the_ground_and_stays_on_it() {
    let props = vec![ball([0.0, 0.2, -20.0], 500.0)];
    let take = take_of(Scenario { props, ..on(hillside(0.0), "idle", 1.0) });
    for time in [0.0, 1.0] {
        let at = frame(&take, time).props[0].position;
        assert!(at.y.abs() > 1.0 && (0.19..0.35).contains(&(at.y - take.shot.ground_under(at))), "{at}");
    }
}

#[test]
fn a_fence_stops_a_thrown_body_and_is_named_as_the_cause() {
    let throw = |fences| {
        let release = Some(Release { height: 0.0, velocity: [0.0, 0.0, 4.0] });
        take_of(Scenario { release, ..dropped(Recipe { fences, ..plain() }, 0.0, 1.2) })
    };
    let take = throw(vec![Fence { points: vec![[-9.0, 0.8], [9.0, 0.8]], height: 1.6 }]);
    assert!(hips(&take, 1.2).z < 0.8 && hips(&throw(Vec::new()), 1.2).z > 1.5);
    assert!(take.frame_times().any(|time| take.explain(time, &[0]).contains("on the fence")));
}

#[test]
fn a_body_that_falls_across_a_power_line_hangs_on_it() {
    let line = PowerLine { points: vec![[-12.0, 0.0], [12.0, 0.0]], ..PowerLine::default() };
    let prone = PathKey { turn: [0.0, 90.0, 0.0], ..PathKey::default() };
    let path = RootPath { start: [0.0, 0.0, -1.0], keys: vec![prone] };
    let take = take_of(Scenario { path, ..dropped(Recipe { power_lines: vec![line], ..plain() }, 8.5, 3.0) });
    let hanging = hips(&take, 3.0);
    assert!((5.0..8.0).contains(&hanging.y), "{hanging}");
}

#[test]
fn a_lake_floats_a_body_and_a_light_prop_and_lets_a_heavy_one_sink() {
    let recipe = Recipe { lakes: vec![Lake { radius: 16.0, ..Lake::default() }], ..plain() };
    let props = vec![ball([3.0, 2.0, 0.0], 500.0), ball([-3.0, 2.0, 0.0], 3000.0)];
    let take = take_of(Scenario { props, ..dropped(recipe, 3.0, 5.0) });
    let surface = take.shot.stage.as_ref().unwrap().water(Vec3::ZERO).unwrap().surface;
    let [light, heavy] = [0, 1].map(|prop| frame(&take, 5.0).props[prop].position);
    assert!(surface > 2.0 && (hips(&take, 5.0).y - surface).abs() < 0.15, "{}", hips(&take, 5.0));
    assert!(
        (light.y - surface).abs() < 0.03 && heavy.y - take.shot.ground_under(heavy) < 0.25,
        "{light} {heavy}"
    );
}

#[test]
fn a_river_carries_a_body_at_its_own_speed_whichever_way_the_character_faces() {
    let river = River { points: vec![[-30.0, 0.0], [30.0, 0.0]], ..River::default() };
    let mut scenario = dropped(Recipe { rivers: vec![river], ..plain() }, 1.5, 4.0);
    scenario.stage.as_mut().unwrap().place.facing = 90.0;
    let take = take_of(scenario);
    let current = take.shot.stage.as_ref().unwrap().water(hips(&take, 3.5)).unwrap().current;
    let velocity = hips(&take, 4.0) - hips(&take, 3.0);
    assert!(current.z > 1.0 && velocity.distance(current) < 0.25, "{velocity} in {current}");
}
