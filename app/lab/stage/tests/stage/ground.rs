//! What is drawn, what is collided with and what is answered are one surface.

use super::*;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::HeightField;
use rapier3d::parry::utils::Array2;

fn neighbours(stage: &Stage) -> impl Iterator<Item = (&Tile, &Tile, usize)> {
    let pairs = stage.tiles().iter().flat_map(move |a| stage.tiles().iter().map(move |b| (&**a, &**b)));
    pairs.flat_map(|(a, b)| {
        (0..2)
            .filter(|&axis| b.corner - a.corner == Vec2::AXES[axis] * 64.0)
            .map(move |axis| (a, b, axis))
            .collect::<Vec<_>>()
    })
}

#[test]
fn tiles_agree_on_the_heights_normals_colours_and_water_of_their_edges() {
    let mut wet_edges = 0;
    for (a, b, axis) in neighbours(&COUNTRY) {
        let index =
            |across: usize, along: usize| [across * TILE_POINTS + along, along * TILE_POINTS + across][axis];
        let edge = |tile: &Tile, across| {
            let heights = tile.heights();
            (0..TILE_POINTS).map(|along| heights[index(across, along)]).collect::<Vec<_>>()
        };
        assert_eq!(edge(a, TILE_POINTS - 1), edge(b, 0));

        let is_on_edge = |position: [f32; 3]| position[axis * 2] == b.corner[axis];
        // The skirt's top is drawn last, and has the smooth normal and the colour of each point.
        let looks = |tile: &Tile| {
            let Mesh { positions, normals, colors, .. } = tile.mesh(Detail::Half);
            let vertices = positions.into_iter().zip(normals.into_iter().zip(colors));
            let tops = vertices.filter(|(it, _)| is_on_edge(*it) && it[2 - axis * 2] % 2.0 == 0.0);
            let tops =
                tops.filter(|([x, y, z], _)| *y == COUNTRY.height_at(*x, *z) && x.abs().max(z.abs()) < 96.0);
            tops.map(|(it, look)| (it.map(f32::to_bits), look)).collect::<std::collections::BTreeMap<_, _>>()
        };
        assert!(looks(a).len() > 30 && looks(a) == looks(b), "{a:?} and {b:?}");

        let water = |tile: &Tile| {
            let WaterMesh { positions, depths, flows, .. } = tile.water.clone().unwrap_or_default();
            let vertices = positions.into_iter().zip(depths).zip(flows);
            let mut wet: Vec<_> =
                vertices.filter(|((it, depth), _)| is_on_edge(*it) && *depth > 0.0).collect();
            wet.sort_by(|a, b| a.partial_cmp(b).unwrap());
            wet
        };
        assert_eq!(water(a), water(b));
        wet_edges += usize::from(!water(a).is_empty());
    }
    assert!(wet_edges >= 2);
}

#[test]
fn skirts_hang_below_a_neighbours_edge_at_any_detail() {
    for (a, b, axis) in neighbours(&COUNTRY) {
        // The lowest and the highest of a mesh's wall, wherever it has a point on the edge.
        let wall = |tile: &Tile, detail| {
            let mut wall = std::collections::BTreeMap::new();
            for it in tile.mesh(detail).positions.iter().filter(|it| it[axis * 2] == b.corner[axis]) {
                let along = it[2 - axis * 2];
                if along.fract() == 0.0 {
                    let [low, high] = wall.entry(along as i32).or_insert([it[1]; 2]);
                    (*low, *high) = (it[1].min(*low), it[1].max(*high));
                }
            }
            wall
        };
        let (fine, coarse) = (wall(a, Detail::Full), wall(b, Detail::Quarter));
        for (&along, &[foot, top]) in &fine {
            let before = along.div_euclid(4) * 4;
            let [from, to] =
                [before, before + 4].map(|it| Vec2::from(*coarse.get(&it).unwrap_or(&coarse[&before])));
            let [coarse_foot, coarse_top] = from.lerp(to, (along - before) as f32 / 4.0).to_array();
            assert!(foot < coarse_top && coarse_foot < top, "{a:?} and {b:?} at {along}");
        }
    }
}

#[test]
fn the_drawn_triangles_cover_each_tile_once_at_the_height_that_is_answered() {
    for tile in COUNTRY.tiles() {
        let mut area = 0.0;
        for [a, b, c] in triangles(&tile.mesh(Detail::Full)) {
            // Skirts have no area from above.
            let from_above = (b - a).cross(c - a).y / 2.0;
            let middle = (a + b + c) / 3.0;
            assert!(from_above > -1e-4);
            assert!(from_above < 1e-4 || (middle.y - COUNTRY.height_at(middle.x, middle.z)).abs() < 1e-3);
            area += f64::from(from_above);
        }
        assert!((area - 64.0 * 64.0).abs() < 0.01, "{area}");
    }
}

#[test]
fn a_height_field_of_a_tiles_heights_has_the_heights_and_normals_that_are_answered() {
    for place in places(&COUNTRY, 200) {
        let tile = COUNTRY.tile_at(place.x, place.y);
        let field = HeightField::new(
            Array2::new(TILE_POINTS, TILE_POINTS, tile.heights()),
            Vec3::new(64.0, 1.0, 64.0),
        );
        let local = place - tile.center();
        let ray = Ray::new(Vec3::new(local.x, 100.0, local.y), Vec3::NEG_Y);
        let hit = field.cast_local_ray_and_get_normal(&ray, 200.0, false).unwrap();
        assert!((100.0 - hit.time_of_impact - COUNTRY.height_at(place.x, place.y)).abs() < 1e-3);
        assert!(hit.normal.distance(COUNTRY.normal_at(place.x, place.y)) < 1e-3);
    }
}

#[test]
fn a_ray_stops_at_the_first_ground_and_misses_the_sky() {
    let eye = Vec3::new(-300.0, 400.0, 200.0);
    for place in places(&COUNTRY, 50) {
        let target = Vec3::new(place.x, COUNTRY.height_at(place.x, place.y), place.y);
        let hit = COUNTRY.cast_ray(eye, target - eye).unwrap();
        assert!((hit.y - COUNTRY.height_at(hit.x, hit.z)).abs() < 1e-2);
        assert!(hit.distance(eye) < target.distance(eye) + 1e-2);
        assert!(COUNTRY.cast_ray(target + Vec3::Y, Vec3::NEG_Y).unwrap().distance(target) < 1e-3);
    }
    for direction in [Vec3::Y, Vec3::NEG_Y, Vec3::ZERO, Vec3::NAN] {
        assert_eq!(COUNTRY.cast_ray(eye, direction), None);
    }
}

#[test]
fn off_the_stage_the_ground_is_that_of_the_edge_and_is_dry() {
    assert_eq!(COUNTRY.height_at(1e30, f32::NEG_INFINITY), COUNTRY.height_at(96.0, -96.0));
    assert!(COUNTRY.height_at(f32::NAN, 0.0).is_finite());
    let [x, z] = country().rivers[0].points[0];
    assert!(COUNTRY.water_at(x, z).is_some() && COUNTRY.water_at(x - 1.0, z).is_none());
    assert!(COUNTRY.obstacles_near(1e30, 0.0, 10.0).is_empty());
}

#[test]
fn an_exported_heightmap_imports_as_the_same_ground_and_is_read_again_once_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("heights.png");
    COUNTRY.heightmap().save(&path).unwrap();
    let [low, high] = COUNTRY.height_range();
    let heightmap = Some(Heightmap { path: "heights.png".into(), low, high });
    let recipe = Recipe {
        size: 192,
        heightmap,
        plants: 0.0,
        cliffs: Cliffs { slope: 90.0, ..Cliffs::default() },
        ..plain()
    };
    let stage = Stage::generate(&recipe, folder.path(), &|_| true).unwrap();
    for Vec2 { x, y } in places(&stage, 500) {
        assert!((stage.height_at(x, y) - COUNTRY.height_at(x, y)).abs() < 1e-3);
    }
    image::ImageBuffer::from_pixel(2, 2, image::Luma([0_u16])).save(&path).unwrap();
    assert_eq!(stage.regenerate(&recipe, folder.path(), &|_| true).unwrap().height_range(), [low; 2]);
}

#[test]
fn the_map_is_blue_over_deep_water_and_nowhere_dry() {
    let (map, mut deep) = (COUNTRY.map(192), 0);
    for (x, y, pixel) in map.enumerate_pixels() {
        let is_blue = pixel[2] > pixel[1];
        match COUNTRY.water_at(x as f32 - 95.5, y as f32 - 95.5) {
            Some(water) if water.depth > 1.0 => deep += i32::from(is_blue) * 2 - 1,
            Some(_) => {}
            None => assert!(!is_blue, "{x}, {y}"),
        }
    }
    assert!(deep > 1000, "{deep}");
}
