//! Ground, water, cloth and daylight.

use super::*;

const DOWNHILL: Camera = Camera { target: Vec3::ZERO, yaw: 0.0, pitch: 0.9, distance: 2.0, is_flat: false };

/// The mean difference in green between pixels side by side.
fn roughness(picture: &RgbaImage) -> f32 {
    let greens: Vec<u8> = picture.pixels().map(|pixel| pixel[1]).collect();
    greens.windows(2).map(|pair| f32::from(pair[0].abs_diff(pair[1]))).sum::<f32>() / greens.len() as f32
}

#[test]
fn grain_roughens_near_ground_and_fades_before_it_would_sparkle() {
    let (mut headless, mut scene) = (Headless::new().unwrap(), outdoors());
    let plain = roughness(&headless.picture(&scene, &DOWNHILL, [SIDE; 2]).unwrap());
    scene.patches[0].grain = 1.0;
    let [near, far] = [2.0, 1000.0].map(|distance| {
        roughness(&headless.picture(&scene, &Camera { distance, ..DOWNHILL }, [SIDE; 2]).unwrap())
    });
    assert!(plain < 0.2 && near > 1.0 && far < 0.2, "{plain}, {near}, {far}");
}

#[test]
fn water_darkens_with_depth_ends_at_the_shore_and_ripples_with_time() {
    let (mut headless, mut scene) = (Headless::new().unwrap(), outdoors());
    let camera = Camera { distance: 12.0, ..DOWNHILL };
    let dry = headless.picture(&scene, &camera, [SIDE; 2]).unwrap();
    let corners = vec![[-3.0, 0.1, -3.0], [-3.0, 0.1, 3.0], [3.0, 0.1, 3.0], [3.0, 0.1, -3.0]];
    scene.waters.push(Water::new(corners, &[-2.0, -2.0, 4.0, 4.0], &[[1.0, 0.0]; 4], vec![0, 1, 2, 0, 2, 3]));
    let [first, again, later] = [0.0, 0.0, 0.5]
        .map(|time| headless.picture(&Scene { time, ..scene.clone() }, &camera, [SIDE; 2]).unwrap());
    let [stage, shallow, deep] = [-2.0, -0.6, 2.5].map(|x| seen(&first, &camera, Vec3::X * x)[0]);
    assert_eq!(stage, seen(&dry, &camera, Vec3::X * -2.0)[0]);
    assert!(stage > shallow + 20 && shallow > deep + 20, "{stage}, {shallow}, {deep}");
    assert!(first == again && first != later);
}

#[test]
fn water_covers_only_the_ghost_that_is_under_it_and_never_hides_a_lone_one() {
    let (mut headless, camera) = (Headless::new().unwrap(), Camera { pitch: 0.6, ..FRONT });
    let mut middle = |characters: usize, level: Option<f32>| {
        let mut scene = Scene { ghosts: vec![ghost(slab())], ..outdoors() };
        scene.characters.resize_with(characters, || slab_at(&slab(), Vec3::X * 50.0).into());
        scene.waters.extend(level.map(|y| {
            let corners = vec![[-9.0, y, -9.0], [-9.0, y, 9.0], [9.0, y, 9.0], [9.0, y, -9.0]];
            Water::new(corners, &[4.0; 4], &[[0.0; 2]; 4], vec![0, 1, 2, 0, 2, 3])
        }));
        let [red, _, blue, _] =
            seen(&headless.picture(&scene, &camera, [SIDE; 2]).unwrap(), &camera, Vec3::Y);
        red - blue
    };
    let [lone, overlaid] = [0, 1].map(|count| [None, Some(0.1), Some(2.5)].map(|level| middle(count, level)));
    for [dry, above, under] in [lone, overlaid] {
        assert!(above >= dry - 2 && under < dry - 40, "{dry}, {above}, {under}");
    }
    assert!(lone[2] > overlaid[2] + 30, "{lone:?}, {overlaid:?}");
}

#[test]
fn cloth_is_lit_alike_whichever_side_faces_the_camera() {
    let [front, back] = [Vec3::X, Vec3::NEG_X].map(|along| {
        at(&picture(|scene| scene.cloths.push(square(Vec3::Y, along, Vec3::Y, [200, 30, 30, 255]))), Vec3::Y)
    });
    assert!(front == back && front[0] > 150 && front[1] < 60, "{front:?}, {back:?}");
}

#[test]
fn outdoors_a_camera_a_metre_from_its_target_sees_a_hill_a_kilometre_off_in_haze() {
    let (mut scene, camera) = (outdoors(), Camera { distance: 1.0, ..FRONT });
    let places = [Vec3::new(-0.1, 1.0, 0.3), Vec3::new(100.0, 100.0, -1000.0)];
    for (middle, half) in places.into_iter().zip([0.03, 60.0]) {
        let geometry = square(middle, Vec3::X * half, Vec3::Y * half, [200, 0, 0, 255]);
        scene.patches.push(Patch { geometry, grain: 0.0, casts_shadow: false });
    }
    let drawn = Headless::new().unwrap().picture(&scene, &camera, [SIDE; 2]).unwrap();
    let [near, far, sky] = [places[0], places[1], Vec3::new(-100.0, 200.0, -1000.0)].map(|point| {
        let [red, _, blue, _] = seen(&drawn, &camera, point);
        red - blue
    });
    assert!(near > 150 && (20..100).contains(&far) && sky < -30, "{near}, {far}, {sky}");
}

#[test]
fn land_stays_behind_a_lone_ghost_and_hides_a_character_behind_it() {
    let wall = |z: f32| Patch {
        geometry: square(Vec3::new(0.0, 1.0, z), Vec3::X * 3.0, Vec3::Y * 3.0, [90, 90, 90, 255]),
        grain: 0.0,
        casts_shadow: false,
    };
    let [red, _, blue, _] = at(
        &picture(|scene| (scene.patches, scene.ghosts) = (vec![wall(-1.0)], vec![ghost(slab())])),
        Vec3::Y,
    );
    assert!(red - blue > 80, "{red}, {blue}");

    let haunted = |characters| {
        picture(|scene| {
            (scene.patches, scene.characters) = (vec![wall(1.0)], characters);
            (scene.ghosts, scene.shadows) = (vec![ghost(slab())], Shadows::Off);
        })
    };
    assert!(haunted(vec![slab().into()]) == haunted(Vec::new()));
}

#[test]
fn patches_and_plants_move_with_the_land_and_other_batches_do_not() {
    let card = |middle, color| square(middle, Vec3::Z * 0.2, Vec3::Y * 0.2, color);
    let drawn = picture(|scene| {
        // A quarter turn takes the stage's +Z to the world's +X. Unmoved, all of it is out of view and out of reach.
        let turn = glam::Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        scene.world_from_stage = Rigid::new(Vec3::new(-100.0, 1.0, 0.0), turn);
        let geometry = card(Vec3::Z * 99.3, [200, 0, 0, 255]);
        scene.patches.push(Patch { geometry, grain: 0.0, casts_shadow: false });
        let plant = batch(card(Vec3::ZERO, [0, 200, 0, 255]), [Vec3::Z * 100.0]);
        scene.plants.push(Batch { draw_distance: 20.0, ..plant });
        let particle = square(Vec3::ZERO, Vec3::X * 0.2, Vec3::Y * 0.2, [0, 0, 200, 255]);
        scene.batches.push(batch(particle, [Vec3::new(0.7, 1.0, 0.0)]));
    });
    for (part, x) in [-0.7, 0.0, 0.7].into_iter().enumerate() {
        let pixel = at(&drawn, Vec3::new(x, 1.0, 0.0));
        assert!(pixel[part] > pixel[(part + 1) % 3] + 40, "{pixel:?} at {x}");
    }
}
