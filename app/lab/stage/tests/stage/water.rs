//! Rivers and lakes.

use super::*;

/// Rivers that climb hills, fall over cliffs, cross each other and themselves, and run through a lake.
fn tangle(seed: u32) -> Recipe {
    let river = |points: &[[f32; 2]], width| River { points: points.to_vec(), width, ..River::default() };
    Recipe {
        seed,
        size: 128,
        relief: 50.0,
        roughness: 1.0,
        cliffs: Cliffs { height: 15.0, ..Cliffs::default() },
        rivers: vec![
            river(&[[-60.0, -50.0], [-20.0, -35.0], [10.0, -48.0], [60.0, -30.0]], 8.0),
            river(&[[-55.0, 55.0], [0.0, 40.0], [-5.0, 5.0], [-35.0, 20.0], [20.0, 55.0]], 4.0),
            river(&[[55.0, 55.0], [42.0, 0.0], [35.0, -60.0]], 12.0),
        ],
        lakes: vec![Lake { center: [45.0, 10.0], radius: 14.0, depth: 4.0 }],
        strokes: vec![dab(Brush::Raise, [-20.0, -35.0], 20.0), dab(Brush::Lower, [0.0, 40.0], 15.0)],
        plants: 0.0,
        ..plain()
    }
}

#[test]
fn rivers_are_wet_throughout_flow_downstream_and_never_run_uphill() {
    let mut whole_fall = 0.0;
    for seed in 0..8 {
        let stage = generate(&tangle(seed));
        for (index, river) in stage.recipe().rivers.iter().enumerate() {
            let (mut lowest, mut downstream) = (f32::INFINITY, 0);
            let line = spline(&river.points);
            for pair in line.windows(2) {
                let water = stage.water_at(pair[0].x, pair[0].y).unwrap();
                // Triangles a metre wide tilt a little at the foot of a rapid that runs askew to them.
                assert!(water.surface < lowest + 0.01, "seed {seed}, river {index}, at {}", pair[0]);
                whole_fall += (lowest - water.surface).clamp(0.0, 1.0);
                lowest = lowest.min(water.surface);
                downstream +=
                    usize::from(Vec2::new(water.current.x, water.current.z).dot(pair[1] - pair[0]) > 0.5);
            }
            assert!(downstream * 4 > line.len() * 3, "seed {seed}, river {index}");
        }
    }
    assert!(whole_fall > 100.0, "{whole_fall}");
}

#[test]
fn water_is_held_by_its_banks_and_is_never_steep() {
    for seed in 0..8 {
        let stage = generate(&tangle(seed));
        for water in stage.tiles().iter().flat_map(|tile| &tile.water) {
            for corners in water.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|it| Vec3::from(water.positions[it as usize]));
                assert!((b - a).cross(c - a).normalize().y > 0.85, "seed {seed} at {a}");
            }
        }
    }
}

#[test]
fn a_lake_on_a_hillside_is_level_still_and_as_deep_as_asked() {
    let lakes = vec![Lake { center: [0.0; 2], radius: 20.0, depth: 4.0 }];
    let stage = generate(&Recipe { relief: 60.0, lakes, ..plain() });
    let middle = stage.water_at(0.0, 0.0).unwrap();
    assert!((middle.depth - 4.0).abs() < 1e-3);
    let wet: Vec<_> = places(&stage, 1000).filter_map(|it| Some((it, stage.water_at(it.x, it.y)?))).collect();
    assert!(wet.len() > 100);
    for (place, water) in wet {
        assert!(
            (water.surface - middle.surface).abs() < 1e-4
                && water.current == Vec3::ZERO
                && place.length() < 21.0
        );
    }
}

#[test]
fn lowering_a_river_lowers_it_downstream_and_a_road_fords_it() {
    let rivers = vec![River { points: vec![[-32.0, 0.0], [32.0, 0.0]], ..River::default() }];
    let roads = vec![Road { points: vec![[0.0, -32.0], [0.0, 32.0]], width: 4.0 }];
    let mut recipe = Recipe { rivers, roads, ..plain() };
    let level = generate(&recipe);
    let [ford, pool] = [0.0, 25.0].map(|x| level.water_at(x, 0.0).unwrap());
    assert!(ford.depth < 0.31 && pool.depth > 1.5 && pool.current.distance(Vec3::X * 1.5) < 1e-3);
    recipe.strokes.push(dab(Brush::Lower, [-16.0, 0.0], 14.0));
    assert!(regenerate(&level, &recipe).water_at(25.0, 0.0).unwrap().surface < pool.surface - 2.0);
}
