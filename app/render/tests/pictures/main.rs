//! What ends up in the picture, on a one-bone slab that faces the camera.

mod batching;
mod shadows;
mod stages;

use glam::{Affine3A, Vec2, Vec3};
use image::RgbaImage;
use std::sync::Arc;
use tonus_core::authoring::{Rigid, Shape};
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::{Material, Mesh, Rig, SkinJoint};
use tonus_render::*;

const SIDE: u32 = 64;
const FRONT: Camera = Camera { target: Vec3::Y, yaw: 0.0, pitch: 0.0, distance: 5.0, is_flat: false };

/// Eight bones in a chain up Y.
fn rig(meshes: Vec<Mesh>) -> Rig {
    let bone = |index: usize| Bone {
        name: format!("bone{index}"),
        parent: index.checked_sub(1),
        rest: Transform::from_translation([0.0, 0.25, 0.0]),
    };
    Rig { meshes, ..Rig::new(Skeleton::new((0..8).map(bone)).unwrap()) }
}

/// A metre square at the middle of the picture. All eight bones move it, bone 0 most and bone 7 by a tenth.
fn slab() -> PosedModel {
    let mesh = Mesh {
        positions: vec![[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.5, 1.5, 0.0], [-0.5, 1.5, 0.0]],
        normals: vec![[0.0, 0.0, 1.0]; 4],
        indices: vec![0, 1, 2, 0, 2, 3],
        joints: vec![[0, 1, 2, 3, 4, 5, 6, 7]; 4],
        weights: vec![[0.3, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]; 4],
        skin: (0..8).map(|bone| SkinJoint { bone, bone_from_mesh: Affine3A::IDENTITY }).collect(),
        ..Mesh::default()
    };
    PosedModel::new(Arc::new(Model::new(&rig(vec![mesh]))), vec![Affine3A::IDENTITY; 8])
}

fn picture(fill: impl FnOnce(&mut Scene)) -> RgbaImage {
    let mut scene = Scene::new(1.8);
    fill(&mut scene);
    Headless::new().unwrap().picture(&scene, &FRONT, [SIDE; 2]).unwrap()
}

fn at(picture: &RgbaImage, point: Vec3) -> [i32; 4] {
    seen(picture, &FRONT, point)
}

fn ghost(posed: PosedModel) -> Ghost {
    Ghost { posed, color: Ghost::ORANGE }
}

/// A white box about the origin.
fn cuboid(half: [f32; 3]) -> Arc<Geometry> {
    let (corners, faces) = rapier3d::parry::shape::Cuboid::new(half.into()).to_trimesh();
    // Triangles that share no corner get flat normals.
    let positions = faces.as_flattened().iter().map(|&corner| corners[corner as usize].to_array());
    Geometry::new(positions.collect(), Vec::new(), Vec::new(), (0..36).collect()).into()
}

/// A square that reaches `along` and `across` from its middle, and faces along their cross product.
fn square(middle: Vec3, along: Vec3, across: Vec3, color: Color) -> Arc<Geometry> {
    let corners = [-along - across, along - across, along + across, across - along];
    let positions = corners.map(|corner| (middle + corner).to_array()).into();
    Geometry::new(positions, Vec::new(), vec![color; 4], vec![0, 1, 2, 0, 2, 3]).into()
}

fn batch(geometry: Arc<Geometry>, places: impl IntoIterator<Item = Vec3>) -> Batch {
    let instances =
        Arc::new(places.into_iter().map(|position| Instance { position, ..Instance::PLAIN }).collect());
    Batch { geometry, instances, draw_distance: f32::INFINITY, grain: 0.0, sway: 0.0, casts_shadow: true }
}

fn fragment(geometry: Arc<Geometry>, place: Vec3) -> Fragment {
    Fragment { geometry, world_from_geometry: Rigid::new(place, glam::Quat::IDENTITY), is_glass: false }
}

fn slab_at(model: &PosedModel, place: Vec3) -> PosedModel {
    PosedModel { world_from_bones: vec![Affine3A::from_translation(place); 8], ..model.clone() }
}

/// Pale, plain ground under a high sun that stands toward +Z.
fn outdoors() -> Scene {
    let geometry = square(Vec3::ZERO, Vec3::Z * 2000.0, Vec3::X * 2000.0, [170, 170, 170, 255]);
    Scene {
        floor: None,
        outdoors: Some(Outdoors { to_sun: Vec3::new(0.0, 1.0, 1.0), ..Outdoors::default() }),
        patches: vec![Patch { geometry, grain: 0.0, casts_shadow: false }],
        ..Scene::new(1.8)
    }
}

/// The pixel in which a camera sees a point, in a square picture.
fn seen(picture: &RgbaImage, camera: &Camera, point: Vec3) -> [i32; 4] {
    let place = (camera.project(point, 1.0).unwrap() * Vec2::new(0.5, -0.5) + 0.5) * picture.width() as f32;
    picture.get_pixel(place.x as u32, place.y as u32).0.map(i32::from)
}

#[test]
fn the_eighth_influence_moves_the_picture_and_the_picked_surface_alike() {
    let mut posed = slab();
    posed.world_from_bones[7] = Affine3A::from_translation(Vec3::X * 8.0);
    let drawn = picture(|scene| scene.characters.push(posed.clone().into()));
    let (left_behind, reached) = (Vec3::Y, Vec3::new(1.1, 1.0, 0.0));
    assert!(at(&drawn, reached)[1] > 120 && at(&drawn, left_behind)[1] < 70);

    let surface = Surface::new(posed);
    let pick = |point| surface.pick(FRONT.ray(FRONT.project(point, 1.0).unwrap(), 1.0));
    let hit = pick(reached).unwrap();
    assert!(hit.point.distance(reached) < 1e-4 && hit.normal.distance(Vec3::Z) < 1e-4 && hit.bone == 0);
    assert_eq!(pick(left_behind), None);
}

#[test]
fn a_ghost_that_coincides_with_its_character_leaves_it_untinted() {
    let alone = picture(|scene| scene.characters.push(slab().into()));
    let haunted = picture(|scene| {
        scene.characters.push(slab().into());
        scene.ghosts.push(ghost(slab()));
    });
    assert!(alone == haunted);
}

#[test]
fn a_ghost_inside_a_wall_shows_but_more_faintly() {
    let wall = Primitive {
        shape: Shape::Box { center: [0.6, 1.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], half: [0.5; 3] },
        world_from_shape: Rigid::IDENTITY,
        color: [90, 90, 90, 255],
        is_prop: false,
    };
    let drawn = picture(|scene| {
        scene.ghosts.push(ghost(slab()));
        scene.primitives.push(wall);
    });
    let [open, inside, bare_wall] = [-0.3, 0.35, 0.9].map(|x| {
        let [red, _, blue, _] = at(&drawn, Vec3::new(x, 1.1, 0.0));
        red - blue
    });
    assert!(open > inside + 15 && inside > bare_wall + 40, "{open}, {inside}, {bare_wall}");
}

#[test]
fn heat_is_blended_through_the_weights_in_the_legends_hue() {
    let look = Look::Heat(vec![1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    let drawn = at(&picture(|scene| scene.characters.push(Character { look, ..slab().into() })), Vec3::Y);
    let drawn = Vec3::from(std::array::from_fn(|part| drawn[part] as f32));
    assert!(drawn.angle_between(heat_color(0.5).map(f32::from).into()) < 0.02, "{drawn}");
}

#[test]
fn a_ghost_in_front_of_a_heat_map_leaves_its_colours_true() {
    let heated = Character { look: Look::Heat(vec![0.3; 8]), ..slab().into() };
    let nearer = PosedModel { world_from_bones: vec![Affine3A::from_translation(Vec3::Z); 8], ..slab() };
    let alone = picture(|scene| scene.characters.push(heated.clone()));
    let haunted = picture(|scene| (scene.characters, scene.ghosts) = (vec![heated], vec![ghost(nearer)]));
    assert_eq!(at(&haunted, Vec3::Y), at(&alone, Vec3::Y));
}

#[test]
fn a_prop_in_front_of_a_character_hides_its_ghost() {
    let shape = Shape::Capsule { a: [0.0, 1.0, 1.0], b: [0.0, 1.0, 1.0], radius: 0.2 };
    let ball =
        Primitive { shape, world_from_shape: Rigid::IDENTITY, color: [150, 150, 150, 255], is_prop: true };
    let drawn = picture(|scene| {
        (scene.characters, scene.ghosts, scene.primitives) =
            (vec![slab().into()], vec![ghost(slab())], vec![ball]);
    });
    let [red, _, blue, _] = at(&drawn, Vec3::Y);
    assert!((red - blue).abs() < 15, "{red}, {blue}");
}

#[test]
fn a_rig_with_no_mesh_is_picked_by_its_bones() {
    let rig = rig(Vec::new());
    let world_from_bones = tonus_core::authoring::rest_from_bones(&rig.skeleton);
    let surface = Surface::new(PosedModel::new(Arc::new(Model::new(&rig)), world_from_bones));
    let hit = surface.pick(Ray { origin: Vec3::new(0.002, 0.85, 1.0), direction: Vec3::NEG_Z });
    assert_eq!(hit.map(|hit| hit.bone), Some(2));
}

#[test]
fn a_picture_too_large_for_the_driver_is_refused() {
    let refusal = Headless::new().unwrap().picture(&Scene::new(1.8), &FRONT, [1 << 20, 8]).unwrap_err();
    assert!(matches!(refusal, RenderError::Size { .. }));
}

#[test]
fn a_hidden_mesh_is_not_drawn_and_a_moved_one_is_drawn_where_it_is_put() {
    let (empty, whole) = (picture(|_| {}), picture(|scene| scene.characters.push(slab().into())));
    let hidden = PosedModel { hidden: [0].into(), ..slab() };
    assert_eq!(at(&picture(|scene| scene.characters.push(hidden.into())), Vec3::Y), at(&empty, Vec3::Y));
    let corners = vec![[-0.5, 0.5, 0.0], [0.5, 0.5, 0.0], [0.5, 1.5, 0.0], [-0.5, 1.5, 0.0]];
    let moved = PosedModel { moved: [(0, corners)].into(), ..slab_at(&slab(), Vec3::X * 5.0) };
    assert_eq!(at(&picture(|scene| scene.characters.push(moved.into())), Vec3::Y), at(&whole, Vec3::Y));
    assert_ne!(at(&whole, Vec3::Y), at(&empty, Vec3::Y));
}

#[test]
fn a_level_is_cut_away_only_in_front_of_the_focus() {
    let empty = picture(|_| {});
    let is_seen = |z: f32| {
        at(&picture(|scene| scene.levels.push(slab_at(&slab(), Vec3::Z * z))), Vec3::Y) != at(&empty, Vec3::Y)
    };
    assert_eq!([-1.0, 0.3, 1.5].map(is_seen), [true, true, false]);
}

#[test]
fn the_skin_of_hidden_bones_is_neither_drawn_nor_picked() {
    let hidden = PosedModel { hidden_bones: vec![true; 8], ..slab() };
    assert_eq!(Surface::new(hidden.clone()).pick(FRONT.ray(glam::Vec2::splat(0.01), 1.0)), None);
    assert_eq!(picture(|scene| scene.characters.push(hidden.into())), picture(|_| {}));
}

#[test]
fn a_flat_view_draws_a_thing_where_it_projects_at_any_depth() {
    let camera = Camera { is_flat: true, ..FRONT };
    let [empty, near, far] = [None, Some(3.0), Some(-6.0)].map(|depth| {
        let mut scene = Scene::new(1.8);
        scene.characters.extend(depth.map(|depth| slab_at(&slab(), Vec3::Z * depth).into()));
        let picture = Headless::new().unwrap().picture(&scene, &camera, [SIDE; 2]).unwrap();
        [0.45, 0.55].map(|x| seen(&picture, &camera, Vec3::new(x, 1.1, 0.0)))
    });
    assert!([near, far].iter().all(|it| it[0] != empty[0] && it[1] == empty[1]));
}

#[test]
fn the_ghost_of_an_orange_character_is_not_orange() {
    let ghost_of = |base_color| {
        let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let mesh = Mesh { positions, indices: vec![0, 1, 2], material: Some(0), ..Mesh::default() };
        let materials = vec![Material { base_color, ..Material::default() }];
        Model::new(&Rig { materials, ..rig(vec![mesh]) }).ghost_color
    };
    assert_eq!(ghost_of([0.2, 0.3, 0.6, 1.0]), Ghost::ORANGE);
    assert_eq!(ghost_of([0.8, 0.3, 0.03, 1.0]), Ghost::CYAN);
}
