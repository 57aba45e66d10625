//! Cliffs, plants, rocks, fences and power lines.

use super::*;

fn escarpment(erosion: f32) -> Stage {
    let escarpments = vec![Escarpment { points: vec![[-150.0, 0.0], [150.0, 0.0]], height: 24.0 }];
    generate(&Recipe { size: 128, relief: 4.0, erosion, escarpments, ..plain() })
}

fn capsules(stage: &Stage, part: Part) -> Vec<[Vec3; 2]> {
    let all = stage.obstacles_near(0.0, 0.0, f32::INFINITY).into_iter().filter(|it| it.part == part);
    all.filter_map(|it| if let Shape::Capsule { a, b, .. } = it.shape { Some([a, b]) } else { None })
        .collect()
}

#[test]
fn no_plant_stands_in_water_or_on_a_road_even_where_one_was_planted() {
    let mut recipe = country();
    recipe.strokes.push(dab(Brush::Plant, [-30.0, 10.0], 64.0));
    let stage = regenerate(&COUNTRY, &recipe);
    assert!(stage.is_road(-30.0, 0.0) && stage.water_at(0.0, 0.0).is_some());
    for (kind, Vec3 { x, y, z }) in instances(&stage) {
        assert!(!stage.is_road(x, z) && y == stage.height_at(x, z), "{kind:?} at {x}, {z}");
        assert!(!kind.is_plant() || stage.water_at(x, z).is_none(), "{kind:?} at {x}, {z}");
    }
    for kind in Kind::ALL {
        assert!(instances(&stage).any(|it| it.0 == kind), "no {kind:?}");
    }
}

#[test]
fn a_cliff_has_steep_bare_faces_and_ledges_that_plants_grow_on() {
    let stage = escarpment(0.0);
    let [top, foot] = [-30.0, 30.0].map(|z| stage.height_at(0.0, z));
    assert!(top - foot > 20.0);
    assert!(places(&stage, 2000).any(|it| stage.normal_at(it.x, it.y).y < 0.4));
    let plants: Vec<Vec3> = instances(&stage).filter(|it| it.0.is_plant()).map(|it| it.1).collect();
    assert!(plants.iter().all(|it| stage.normal_at(it.x, it.z).y > 0.7));
    let on_ledges = plants.iter().filter(|it| (foot + 7.0..top - 6.0).contains(&it.y)).count();
    assert!(on_ledges > 10, "{on_ledges}");
}

#[test]
fn erosion_leaves_rocks_at_the_foot_of_a_cliff() {
    let rocks = |stage: &Stage, z: std::ops::Range<f32>| {
        instances(stage).filter(|it| !it.0.is_plant() && z.contains(&it.1.z)).count()
    };
    let (eroded, fresh) = (escarpment(0.6), escarpment(0.0));
    let [foot, field, top] = [5.0..25.0, 44.0..64.0, -40.0..-20.0].map(|z| rocks(&eroded, z));
    assert!(foot > 100 && foot > 5 * field.max(top), "{foot}, {field}, {top}");
    assert_eq!(rocks(&fresh, -64.0..64.0), 0);
}

#[test]
fn a_fence_stands_on_the_ground_and_opens_for_a_road() {
    let fences = vec![Fence { points: vec![[-30.0, 5.0], [30.0, 5.0]], height: 1.2 }];
    let roads = vec![Road { points: vec![[0.0, -30.0], [0.0, 30.0]], width: 5.0 }];
    let stage = generate(&Recipe { relief: 30.0, fences, roads, ..plain() });
    let (posts, rails) = (capsules(&stage, Part::Post), capsules(&stage, Part::Rail));
    assert!(posts.len() > 20 && rails.len() == 2 * (posts.len() - 2));
    assert!(posts.iter().all(|[_, top]| (top.y - stage.height_at(top.x, top.z) - 1.2).abs() < 1e-4));
    assert!(rails.iter().all(|[a, b]| a.x * b.x > 0.0 && a.x.abs().min(b.x.abs()) > 2.0));
}

#[test]
fn wires_sag_unbroken_from_pole_to_pole_and_no_tree_grows_into_them() {
    let line = PowerLine { points: vec![[-30.0, 0.0], [30.0, 0.0]], height: 8.0, span: 31.0, sag: 2.0 };
    let stage = generate(&Recipe { woods: 1.0, power_lines: vec![line], ..plain() });
    let middle: Vec<_> = capsules(&stage, Part::Wire).into_iter().filter(|[a, _]| a.z.abs() < 0.1).collect();
    assert!(middle.windows(2).all(|it| it[0][1].distance(it[1][0]) < 1e-4));
    let lowest = middle.iter().map(|[a, _]| a.y).fold(f32::INFINITY, f32::min);
    assert!((middle[0][0].y - lowest - 2.0).abs() < 1e-3);
    let trunks = capsules(&stage, Part::Trunk);
    assert!(trunks.len() > 50 && trunks.iter().all(|[foot, _]| foot.z.abs() > 4.0 || foot.x.abs() > 30.0));
    assert!(stage.obstacles_near(15.0, 0.0, 1.0).iter().all(|it| it.part == Part::Wire));
}

#[test]
fn a_boulder_is_collided_with_where_it_is_drawn() {
    let tile =
        COUNTRY.tiles().iter().find(|tile| tile.scatter.iter().any(|it| it.kind == Kind::Boulder)).unwrap();
    let rock = tile.scatter.iter().find(|it| it.kind == Kind::Boulder).unwrap().instances[0];
    let shape = tile.obstacles().into_iter().find(|it| it.part == Part::Rock).unwrap().shape;
    let Shape::Hull { points } = shape else { panic!("{shape:?}") };
    for corner in Kind::Boulder.mesh().positions {
        assert!(points.contains(&(rock.position + rock.rotation * (Vec3::from(corner) * rock.scale))));
    }
}

#[test]
fn every_kind_has_light_meshes_with_unit_normals() {
    for (index, kind) in Kind::ALL.into_iter().enumerate() {
        assert_eq!(kind as usize, index);
        for (mesh, most) in [(kind.mesh(), 260), (kind.far_mesh(), 40)] {
            assert!((4..=most).contains(&triangles(&mesh).count()), "{kind:?}");
            assert!(mesh.normals.iter().all(|&it| Vec3::from(it).is_normalized()), "{kind:?}");
        }
    }
}
