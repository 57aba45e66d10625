//! What casts shadows, how far they reach, and that they hold still.

use super::*;

const ABOVE: Camera = Camera {
    target: Vec3::ZERO,
    yaw: 0.0,
    pitch: std::f32::consts::FRAC_PI_2 - 1e-3,
    distance: 12.0,
    is_flat: false,
};
/// Where the sun of `outdoors` puts the shadow of a point a metre over the origin.
const SHADED: Vec3 = Vec3::NEG_Z;

#[test]
fn characters_plants_debris_and_cloth_cast_shadows_at_either_quality_and_none_when_off() {
    let (mut headless, lid) = (Headless::new().unwrap(), cuboid([0.4, 0.01, 0.4]));
    let mut scenes = [(); 4].map(|()| outdoors());
    scenes[0].characters.push(slab().into());
    scenes[1].batches.push(batch(lid.clone(), [Vec3::Y]));
    scenes[2].fragments.push(fragment(lid, Vec3::Y));
    scenes[3].cloths.push(square(Vec3::Y, Vec3::X * 0.4, Vec3::Z * 0.4, [255; 4]));
    for (shadows, darkening) in [(Shadows::High, 50..120), (Shadows::Low, 50..120), (Shadows::Off, -2..3)] {
        for (caster, scene) in scenes.iter().enumerate() {
            let drawn = headless.picture(&Scene { shadows, ..scene.clone() }, &ABOVE, [SIDE; 2]).unwrap();
            let [lit, shaded] = [SHADED + Vec3::X * 2.0, SHADED].map(|point| seen(&drawn, &ABOVE, point)[1]);
            assert!(darkening.contains(&(lit - shaded)), "{shadows:?}, {caster}: {lit}, {shaded}");
        }
    }
}

#[test]
fn the_far_cascade_shades_what_the_near_one_cannot_reach() {
    let (mut scene, far) = (outdoors(), Vec3::Z * -30.0);
    scene.batches.push(batch(cuboid([1.0, 0.1, 6.0]), [far + Vec3::new(0.0, 6.0, 6.0)]));
    let camera = Camera { target: Vec3::Y * 2.0, yaw: 0.0, pitch: 0.1, distance: 6.0, is_flat: false };
    let drawn = Headless::new().unwrap().picture(&scene, &camera, [128; 2]).unwrap();
    let [lit, shaded] = [far + Vec3::X * 4.0, far].map(|point| seen(&drawn, &camera, point)[1]);
    assert!(lit - shaded > 50, "{lit}, {shaded}");
}

/// The camera looks straight down and slides by whole pixels, which are no whole number of texels, so the ground
/// must be the same picture, shifted. The shadows are of slanted bars, whose edges would crawl on a sliding map.
#[test]
fn shadows_hold_still_while_the_camera_moves() {
    const PIXELS: u32 = 128;
    let (mut headless, start) = (Headless::new().unwrap(), Camera { distance: 1.5, ..ABOVE });
    let pixel = Vec3::X * 2.0 / PIXELS as f32 / start.project(Vec3::X, 1.0).unwrap().x;
    for shadows in [Shadows::High, Shadows::Low] {
        let mut slid = |camera_pixels: u32, bar_pixels: u32| {
            let mut scene = Scene { shadows, ..outdoors() };
            // Places on a triangle of kilometres are not exact enough for this.
            scene.patches[0].geometry = square(Vec3::ZERO, Vec3::Z, Vec3::X, [170, 170, 170, 255]);
            let bar = |x: i32| Instance {
                position: Vec3::new(0.13 * x as f32, 1.0, 1.0) + pixel * bar_pixels as f32,
                rotation: glam::Quat::from_rotation_y(0.3),
                ..Instance::PLAIN
            };
            let instances = Arc::new((-8..8).map(bar).collect());
            scene.batches.push(Batch { instances, ..batch(cuboid([0.02, 0.02, 0.5]), []) });
            let camera = Camera { target: pixel * camera_pixels as f32, ..start };
            headless.picture(&scene, &camera, [PIXELS; 2]).unwrap()
        };
        let first = slid(0, 0);
        let change = |moved: RgbaImage, shift: u32| {
            let kept = moved.enumerate_pixels().filter(|(x, ..)| x + shift < PIXELS);
            kept.map(|(x, y, it)| it[1].abs_diff(first.get_pixel(x + shift, y)[1])).max().unwrap()
        };
        let still = [1, 2, 3, 5, 11].map(|pixels| change(slid(pixels, 0), pixels));
        // Bars that go with the camera slide over the texels, as all would without snapping.
        let crawling = change(slid(2, 2), 0);
        println!("{shadows:?}: {still:?} levels of 255, against {crawling}");
        assert!(still.iter().all(|&levels| levels <= 1) && crawling > 5);
    }
}
