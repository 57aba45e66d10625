//! Many things take few draw calls, and each is still drawn in its own place.

use super::*;

/// Places a metre apart on a wall that faces the camera, from the middle of the picture.
fn grid(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(|index| Vec3::new((index % 32) as f32, 1.0 + (index / 32) as f32, 0.0))
}

#[test]
fn a_hundred_characters_and_their_ghosts_take_no_more_draw_calls_than_one() {
    let (mut headless, model) = (Headless::new().unwrap(), slab());
    let camera = Camera { target: Vec3::new(16.0, 2.0, 0.0), distance: 70.0, ..FRONT };
    let [one, hundred] = [1, 100].map(|count| {
        let mut scene = Scene::new(1.8);
        for place in grid(count) {
            scene.characters.push(slab_at(&model, place * Vec3::new(1.0, 2.0, 1.0)).into());
            scene.ghosts.push(ghost(slab_at(&model, place - Vec3::Z)));
        }
        let drawn = headless.picture(&scene, &camera, [256; 2]).unwrap();
        (headless.draw_calls(), seen(&drawn, &camera, Vec3::new(2.0, 9.0, 0.0))[1])
    });
    assert!(hundred.0 == one.0 && one.0 <= 12, "{one:?}, {hundred:?}");
    assert!(one.1 < 70 && hundred.1 > 120, "the 99th is missing: {one:?}, {hundred:?}");
}

#[test]
fn a_thousand_different_fragments_take_at_most_ten_draw_calls_and_move_one_by_one() {
    let (mut headless, mut scene) = (Headless::new().unwrap(), Scene::new(1.8));
    let piece = |(index, place): (usize, Vec3)| Fragment {
        is_glass: index % 3 == 1,
        ..fragment(cuboid([0.2 + index as f32 * 1e-4; 3]), place)
    };
    scene.fragments = grid(1000).enumerate().map(piece).collect();
    let free = Vec3::new(-0.8, 1.0, 0.0);
    let before = headless.picture(&scene, &FRONT, [SIDE; 2]).unwrap();
    assert!(headless.draw_calls() <= 10, "{}", headless.draw_calls());

    scene.fragments[999].world_from_geometry.position = free;
    let after = headless.picture(&scene, &FRONT, [SIDE; 2]).unwrap();
    assert!(at(&before, free)[1] < 70 && at(&after, free)[1] > 150);
    assert!(at(&before, Vec3::Y)[1] > 150 && at(&after, Vec3::Y)[1] > 150);
    let glass = at(&after, Vec3::new(1.0, 1.0, 0.0))[1];
    assert!(glass > 100, "{glass}");
}

#[test]
fn tiles_out_of_view_or_out_of_reach_cost_nothing_and_dropped_ones_are_freed() {
    let (mut headless, mut scene) = (Headless::new().unwrap(), Scene::new(1.8));
    let plant = cuboid([0.2; 3]);
    let tile = |place| Batch { draw_distance: 50.0, casts_shadow: false, ..batch(plant.clone(), [place]) };
    scene.batches.push(tile(Vec3::Y));
    let alone = headless.picture(&scene, &FRONT, [SIDE; 2]).unwrap();
    let cost = (headless.draw_calls(), headless.uploads());
    assert!(at(&alone, Vec3::Y)[1] > 150 && cost.1 == 2);

    scene.batches.extend([Vec3::Z * 20.0, Vec3::X * 20.0, Vec3::Z * -60.0].map(tile));
    let geometry = square(Vec3::X * -30.0, Vec3::X, Vec3::Y, [255; 4]);
    scene.patches.push(Patch { geometry, grain: 1.0, casts_shadow: false });
    assert!(headless.picture(&scene, &FRONT, [SIDE; 2]).unwrap() == alone);
    assert_eq!((headless.draw_calls(), headless.uploads()), cost);

    drop((scene, plant));
    headless.draw(&Scene::new(1.8), &FRONT, [SIDE; 2]).unwrap();
    assert_eq!(headless.uploads(), 0);
}

#[test]
fn empty_and_broken_geometry_draws_nothing() {
    let empty = Arc::new(Geometry::new(Vec::new(), Vec::new(), Vec::new(), vec![0, 1, 2]));
    let broken = Arc::new(Geometry::new(vec![[f32::NAN; 3]; 3], Vec::new(), Vec::new(), vec![0, 1, 2, 7, 8]));
    let drawn = picture(|scene| {
        scene.batches.push(batch(cuboid([1.0; 3]), []));
        scene.waters.push(Water::new(Vec::new(), &[], &[], Vec::new()));
        for geometry in [empty, broken] {
            scene.patches.push(Patch { geometry: geometry.clone(), grain: 1.0, casts_shadow: true });
            scene.batches.push(batch(geometry.clone(), [Vec3::Y]));
            scene.fragments.push(fragment(geometry.clone(), Vec3::Y));
            scene.cloths.push(geometry);
        }
    });
    assert!(drawn == picture(|_| {}));
}
