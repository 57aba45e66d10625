//! What a scene does for a game: its level, its queries, its threads and its origin.

use crate::game::*;
use crate::yard::*;
use allocation_counter::measure;
use glam::{Quat, Vec3};
use tonus_core::scene::{Character, CharacterId, CollisionLayers, Material, Scene, Shape, Target};
use tonus_core::{Detail, Event, Solid, Step, Transform, Tuning};

pub fn spawn(scene: &mut Scene, tuning: &Tuning, root: Transform) -> CharacterId {
    let skeleton = tuning.skeleton();
    scene.spawn(tuning, &skeleton, Step::new(skeleton.rest_pose(), root)).unwrap()
}

pub fn joints(character: &Character) -> Vec<Vec3> {
    Vec::from_iter((0..20).map(|bone| Vec3::from(character.body(bone).unwrap().frame.translation)))
}

fn cube(half: f32) -> Shape {
    Shape::solid(&Solid::cuboid([0.0; 3], [half; 3])).unwrap()
}

/// A rippled square of `2 × cells²` triangles.
fn ground(cells: u32, side: f32, mirror: f32) -> Shape {
    let vertex = |it: u32| {
        let [x, z] = [it / (cells + 1), it % (cells + 1)].map(|at| (at as f32 / cells as f32 - 0.5) * side);
        [mirror * x, 0.02 * (x.cos() + z.cos()) - 0.04, z]
    };
    let corners = (0..cells * (cells + 1)).filter(|it| it % (cells + 1) < cells);
    let triangles =
        corners.flat_map(|it| [[it, it + 1, it + cells + 1], [it + 1, it + cells + 2, it + cells + 1]]);
    Shape::mesh(&Vec::from_iter((0..(cells + 1).pow(2)).map(vertex)), &Vec::from_iter(triangles)).unwrap()
}

/// Five that fall on each other, one of them by rapier, one that follows its keys and one that balances.
pub fn busy_scene() -> (Scene, Vec<Transform>) {
    let mut scene = Scene::like(&tuning());
    scene.add_obstacle(&ground(8, 16.0, 1.0), Transform::IDENTITY).unwrap();
    scene.add_obstacle(&cube(0.2), Transform::from_translation([0.6, 0.1, 0.0])).unwrap();
    scene.add_loose_body(&cube(0.2), 5.0, Transform::from_translation([-0.6, 0.2, 0.0])).unwrap();
    let mut roots = Vec::from_iter((0..5).map(|it| lying(Vec3::Y * (0.6 + 0.4 * it as f32), it as f32)));
    roots.extend([3.0, -3.0].map(|along| Transform::from_translation([along, 0.0, 0.0])));
    let tunings = [tuning(), always_full()];
    for (index, root) in roots.iter().enumerate() {
        let id = spawn(&mut scene, &tunings[usize::from(index == 4)], *root);
        let character = scene.character_mut(id).unwrap();
        match index {
            5 => character.attach(9, &Solid::capsule([0.0; 3], [0.0, 0.0, 0.4], 0.02), 1.0).unwrap(),
            6 => {
                character.start_balancing().unwrap();
                character.intent().unwrap().goal = Some([-3.0, 0.0, 2.0]);
            }
            _ => character.go_limp(0.0),
        }
    }
    (scene, roots)
}

/// All that the game sees. `Debug` prints each float so that it reads back to the same bits.
pub fn seen(scene: &Scene) -> String {
    scene.characters().iter().map(|it| format!("{:?} {:?}", it.events(), joints(it))).collect()
}

#[test]
fn any_order_and_any_number_of_threads_give_the_same_bits() {
    let [alone, backward, shared] = [0, 1, 3].map(|way| {
        let (mut scene, roots) = busy_scene();
        for _ in 0..90 {
            scene.step(|characters, view| {
                let mut all = Vec::from_iter(characters.iter_mut().zip(&roots));
                if way > 0 {
                    all.reverse();
                }
                std::thread::scope(|threads| {
                    for part in all.chunks_mut(roots.len().div_ceil(way.max(1))) {
                        threads.spawn(|| part.iter_mut().for_each(|(it, root)| hold(it, view, **root)));
                    }
                });
            });
        }
        seen(&scene)
    });
    assert!(alone == backward && alone == shared && alone.contains("Contact"));
}

#[test]
fn rays_and_shapes_name_what_they_meet() {
    let mut scene = floored_scene();
    let [near, far] =
        [0.0, 2.0].map(|along| spawn(&mut scene, &tuning(), Transform::from_translation([0.0, 0.0, along])));
    let wall = scene.add_obstacle(&cube(1.0), Transform::from_translation([0.0, 1.0, 5.0])).unwrap();
    let loose = scene.add_loose_body(&cube(0.2), 1.0, Transform::from_translation([3.0, 0.2, 0.0])).unwrap();
    let head = tuning().skeleton().find("head").unwrap();
    let ray = |scene: &Scene, counts: &dyn Fn(Target) -> bool| {
        scene.cast_ray([0.0, 1.68, -2.0], [0.0, 0.0, 7.0], 9.0, counts)
    };

    let hit = ray(&scene, &|_| true).unwrap();
    assert_eq!(hit.target, Target::Character { id: near, bone: head });
    assert!(
        (1.85..1.95).contains(&hit.distance) && hit.normal[2] < -0.9 && hit.point[2] == hit.distance - 2.0,
        "{hit:?}"
    );
    let is_other = |target| !matches!(target, Target::Character { id, .. } if id == near);
    assert_eq!(ray(&scene, &is_other).unwrap().target, Target::Character { id: far, bone: head });

    let ball = Shape::solid(&Solid::capsule([0.0; 3], [0.0; 3], 0.1)).unwrap();
    let swept = scene
        .cast_shape(&ball, Transform::from_translation([0.0, 1.68, -2.0]), [0.0, 0.0, 1.0], 9.0, |_| true)
        .unwrap();
    assert!(swept.target == hit.target && (hit.distance - swept.distance - 0.1).abs() < 0.01, "{swept:?}");
    assert!(Vec3::from(swept.point).distance(hit.point.into()) < 0.03 && swept.normal[2] < -0.9, "{swept:?}");
    let down = |x: f32| {
        scene
            .cast_shape(&ball, Transform::from_translation([x, 2.0, 0.0]), [0.0, -1.0, 0.0], 9.0, |_| true)
            .unwrap()
    };
    assert!(down(3.0).target == Target::LooseBody(loose) && (down(6.0).distance - 1.9).abs() < 1e-4);

    scene.remove(near).unwrap();
    scene.character_mut(far).unwrap().set_detail(Detail::KeysOnly);
    (0..2).for_each(|_| step_at(&mut scene, &[Transform::from_translation([0.0, 0.0, 2.0])]));
    assert_eq!(
        ray(&scene, &|_| true).map(|hit| (hit.target, hit.distance)),
        Some((Target::Obstacle(wall), 6.0))
    );
    scene.remove_thing(wall);
    assert!(ray(&scene, &|_| true).is_none() && scene.character(near).is_none());
    assert!(scene.cast_ray([f32::NAN; 3], [0.0, -1.0, 0.0], 9.0, |_| true).is_none());
}

#[test]
fn a_contact_names_what_it_is_with() {
    let (mut scene, roots) = busy_scene();
    let mut kinds = [false; 3];
    for _ in 0..60 {
        step_at(&mut scene, &roots);
        for (character, event) in
            scene.characters().iter().flat_map(|it| it.events().iter().map(move |event| (it, event)))
        {
            let Event::Contact(contact) = event else { continue };
            match scene.target_of(contact).unwrap() {
                Target::Character { id, .. } => kinds[0] |= id != character.id(),
                Target::LooseBody(_) => kinds[1] = true,
                _ => kinds[2] = true,
            }
        }
    }
    assert_eq!(kinds, [true; 3]);
}

#[test]
fn layers_choose_what_a_character_meets() {
    let mut scene = floored_scene();
    let table = scene.add_obstacle(&cube(1.0), Transform::IDENTITY).unwrap();
    scene.set_collision_layers(table, CollisionLayers { is_in: 0b100, meets: u32::MAX });
    let roots = [1.2, 1.6, 2.0].map(|height| lying(Vec3::Y * height, 0.0));
    for (root, (is_in, meets)) in roots.iter().zip([(0b01, 0b110), (0b10, 0b010), (0b01, 0b100)]) {
        let id = spawn(&mut scene, &tuning(), *root);
        scene.character_mut(id).unwrap().set_collision_layers(CollisionLayers { is_in, meets });
        scene.character_mut(id).unwrap().go_limp(0.0);
    }
    (0..120).for_each(|_| step_at(&mut scene, &roots));
    let heights = Vec::from_iter(scene.characters().iter().map(|it| joints(it)[0].y));
    assert!(
        (1.0..1.15).contains(&heights[0]) && heights[1] < 0.2 && (1.0..1.15).contains(&heights[2]),
        "{heights:?}"
    );
}

#[test]
fn a_material_makes_a_floor_slippery_or_springy() {
    let thrown = |material: Material| {
        let (mut scene, root) = (Scene::like(&tuning()), lying(Vec3::Y * 1.5, 0.0));
        let floor = scene.add_obstacle(&Shape::floor(), Transform::IDENTITY).unwrap();
        scene.set_material(floor, material).unwrap();
        let id = spawn(&mut scene, &tuning(), root);
        scene.character_mut(id).unwrap().go_limp(0.0);
        scene.character_mut(id).unwrap().add_velocity([3.0, 0.0, 0.0]);
        (0..55).for_each(|_| step_at(&mut scene, &[root]));
        scene.character(id).unwrap().body(0).unwrap()
    };
    let usual = Material::default();
    let [plain, icy, springy] =
        [usual, Material { friction: 0.0, ..usual }, Material { restitution: 0.9, ..usual }].map(thrown);
    assert!(plain.velocity[0] < 0.5 && icy.velocity[0] > 2.8, "{plain:?} {icy:?}");
    assert!(plain.frame.translation[1] < 0.25 && springy.frame.translation[1] > 0.6, "{springy:?}");
}

#[test]
fn a_mirrored_mesh_is_solid_from_both_sides_for_either_solver() {
    for (tuning, mirror, side) in
        [tuning(), always_full()].iter().flat_map(|it| [(it, 1.0, 1.0), (it, -1.0, 1.0), (it, 1.0, -1.0)])
    {
        let (mut scene, root) =
            (Scene::new(1.0 / 60.0, [0.0, -9.81 * side, 0.0]).unwrap(), lying(Vec3::Y * side, 0.0));
        scene.add_obstacle(&ground(10, 8.0, mirror), Transform::IDENTITY).unwrap();
        let id = spawn(&mut scene, tuning, root);
        scene.character_mut(id).unwrap().go_limp(0.0);
        (0..90).for_each(|_| step_at(&mut scene, &[root]));
        let heights = Vec::from_iter(joints(scene.character(id).unwrap()).iter().map(|it| it.y * side));
        assert!(heights.iter().all(|it| (-0.05..0.3).contains(it)), "{mirror} {side}: {heights:?}");
    }
}

#[test]
fn a_moving_obstacle_carries_a_corpse_and_a_teleported_one_does_not() {
    let (mut scene, root) = (floored_scene(), lying(Vec3::Y * 2.2, 0.0));
    let raft = scene.add_obstacle(&cube(2.0), Transform::IDENTITY).unwrap();
    let id = spawn(&mut scene, &tuning(), root);
    scene.character_mut(id).unwrap().go_limp(0.0);
    (0..180).for_each(|_| step_at(&mut scene, &[root]));
    for step in 1..=120 {
        let turn = Quat::from_rotation_y(0.005 * step as f32);
        scene.move_obstacle(raft, placed(Vec3::X * 0.01 * step as f32, turn)).unwrap();
        step_at(&mut scene, &[root]);
    }
    (0..60).for_each(|_| step_at(&mut scene, &[root]));
    let carried = joints(scene.character(id).unwrap())[0];
    assert!(carried.distance(Vec3::new(1.2, 2.1, 0.0)) < 0.1, "{carried}");
    scene.teleport_obstacle(raft, Transform::from_translation([0.9, 0.0, 0.0])).unwrap();
    (0..30).for_each(|_| step_at(&mut scene, &[root]));
    assert!(joints(scene.character(id).unwrap())[0].distance(carried) < 0.01);
}

#[test]
fn nothing_feels_a_shift_of_the_origin() {
    let origin = Vec3::new(16.0, -4.0, 8.0);
    for when in [20, 400] {
        let (mut plain, roots) = busy_scene();
        (0..when).for_each(|_| step_at(&mut plain, &roots));
        let (mut shifted, moved) = (plain.clone(), |it: &Transform| {
            placed(Vec3::from(it.translation) - origin, Quat::from_array(it.rotation))
        });
        shifted.shift_origin(origin.to_array()).unwrap();
        for _ in 0..3 {
            step_at(&mut plain, &roots);
            step_at(&mut shifted, &Vec::from_iter(roots.iter().map(moved)));
        }
        for (plain, shifted) in plain.characters().iter().zip(shifted.characters()) {
            let apart = joints(plain)
                .iter()
                .zip(joints(shifted))
                .map(|(a, b)| a.distance(b + origin))
                .fold(0.0, f32::max);
            // Rapier finds the contacts of a body that was moved afresh.
            let allowed = if plain.tuning() == &always_full() { 0.005 } else { 0.001 };
            assert!(apart < allowed, "{:?} after {when} steps: {apart} m", plain.id());
        }
        let ray = |scene: &Scene, from: Vec3| {
            scene
                .cast_ray((from + Vec3::Y * 9.0).to_array(), [0.0, -1.0, 0.0], 20.0, |_| true)
                .unwrap()
                .target
        };
        assert!(
            [0.6, 3.0, 6.0].iter().all(|&x| ray(&plain, Vec3::X * x) == ray(&shifted, Vec3::X * x - origin))
        );
    }
}

#[test]
fn a_hundred_characters_share_a_large_level_in_under_30_mb_and_step_without_allocating() {
    let (tuning, mut kept) = (tuning(), None);
    let roots = Vec::from_iter(
        (0..100)
            .map(|it| Transform::from_translation([it % 10 - 5, 0, it / 10 - 5].map(|at| 3.0 * at as f32))),
    );
    let memory = measure(|| {
        let mut scene = Scene::like(&tuning);
        scene.add_obstacle(&ground(224, 112.0, 1.0), Transform::IDENTITY).unwrap();
        roots.iter().for_each(|root| _ = spawn(&mut scene, &tuning, *root));
        scene.characters_mut().iter_mut().step_by(10).for_each(|it| it.go_limp(0.0));
        (0..60).for_each(|_| step_at(&mut scene, &roots));
        kept = Some(scene);
    });
    assert!((5_000_000..30_000_000).contains(&memory.bytes_current), "{memory:?}");
    let mut scene = kept.unwrap();
    let stepping = measure(|| (0..20).for_each(|_| step_at(&mut scene, &roots)));
    assert_eq!(stepping.count_total, 0);
}

#[test]
fn bad_input_is_refused_by_name() {
    let (mut scene, nowhere) = (floored_scene(), Transform::from_translation([f32::NAN; 3]));
    let loose = scene.add_loose_body(&cube(0.2), 1.0, Transform::IDENTITY).unwrap();
    let refusals = [
        (Scene::new(0.0, [0.0; 3]).err(), "step"),
        (scene.set_conditions(0.01, [f32::INFINITY; 3]).err(), "gravity"),
        (scene.add_obstacle(&cube(1.0), nowhere).err(), "transform"),
        (scene.add_loose_body(&Shape::floor(), 1.0, Transform::IDENTITY).err(), "solid"),
        (scene.add_loose_body(&ground(2, 1.0, 1.0), 1.0, Transform::IDENTITY).err(), "solid"),
        (scene.add_loose_body(&cube(1.0), f32::NAN, Transform::IDENTITY).err(), "mass"),
        (scene.set_loose_body(loose, Transform::IDENTITY, [f32::NAN; 3], [0.0; 3]).err(), "velocity"),
        (scene.set_material(loose, Material { friction: -1.0, restitution: 0.0 }).err(), "friction"),
        (scene.shift_origin([f32::NAN; 3]).err(), "origin"),
    ];
    for (refusal, word) in refusals {
        assert!(refusal.unwrap().to_string().contains(word), "{word}");
    }
}
