//! The pieces that a solid is cut into.

use fastrand::Rng;
use glam::Vec3;
use rapier3d::prelude::*;
use tonus_shatter::Material::{Concrete, Glass, Wood};
use tonus_shatter::{Breakable, Error, Fracture, Material, Piece, Tier};

fn cut(shape: &SharedShape, material: Material, seed: u32) -> Fracture {
    Fracture::new(&*shape.0, &Breakable { seed, ..material.into() }, 1.0).unwrap()
}

fn of_stage(fracture: &Fracture, tier: Tier) -> impl Iterator<Item = &Piece> {
    fracture.pieces.iter().filter(move |piece| piece.tier == tier)
}

/// Of the faces that are drawn, which must close for it to come out right.
fn drawn_volume(piece: &Piece) -> f64 {
    let fans = piece.faces.iter().flat_map(|face| {
        face.corners.windows(2).map(|edge| f64::from(face.corners[0].dot(edge[0].cross(edge[1]))) / 6.0)
    });
    fans.sum()
}

#[test]
fn the_pieces_of_every_stage_sum_to_the_whole_within_a_thousandth() {
    let mut random = Rng::with_seed(10);
    for case in 0..60 {
        let mut length = || 0.004 * 500.0_f32.powf(random.f32());
        let half = Vec3::new(length(), length(), length());
        let mut point = || half * Vec3::from_array([(); 3].map(|()| random.f32() - 0.3));
        let (shape, facets) = match case % 4 {
            0 => (SharedShape::cuboid(half.x, half.y, half.z), None),
            1 => {
                let hull = SharedShape::convex_hull(&[(); 20].map(|()| point())).unwrap();
                let facets = rapier3d::parry::transformation::convex_hull(
                    hull.as_convex_polyhedron().unwrap().points(),
                );
                (hull, Some(facets))
            }
            2 => (SharedShape::ball(half.x), Some(Ball::new(half.x).to_trimesh(12, 6))),
            _ => {
                let capsule = Capsule::new(point(), point(), half.y.max(0.05));
                (SharedShape::new(capsule), Some(capsule.to_trimesh(12, 6)))
            }
        };
        let of_facets =
            |(corners, triangles): (Vec<_>, Vec<_>)| MassProperties::from_trimesh(1.0, &corners, &triangles);
        let whole = f64::from(facets.map_or(shape.mass_properties(1.0), of_facets).mass());
        let fracture = cut(&shape, [Glass, Wood, Concrete][case % 3], case as u32);
        let mut fewer = 0;
        for tier in [Tier::Whole, Tier::Chunk, Tier::Shard, Tier::Grit] {
            let drawn: f64 = of_stage(&fracture, tier).map(drawn_volume).sum();
            let weighed: f64 = of_stage(&fracture, tier).map(|piece| f64::from(piece.volume)).sum();
            for sum in [drawn, weighed] {
                assert!((sum / whole - 1.0).abs() < 1e-3, "case {case}, {tier:?}: {sum} of {whole}");
            }
            assert!(of_stage(&fracture, tier).count() > fewer, "case {case}, {tier:?}");
            fewer = of_stage(&fracture, tier).count();
        }
    }
}

/// The mean of the shards' lengths along a direction in the XY plane, over their widths across it.
fn elongation(fracture: &Fracture, direction: impl Fn(&Piece) -> Vec3) -> f32 {
    let span = |piece: &Piece, axis: Vec3| {
        let along = piece.corners.iter().map(|corner| corner.dot(axis));
        along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
    };
    let ratio = |piece| span(piece, direction(piece)) / span(piece, direction(piece).cross(Vec3::Z));
    of_stage(fracture, Tier::Shard).map(ratio).sum::<f32>() / of_stage(fracture, Tier::Shard).count() as f32
}

#[test]
fn glass_makes_fine_radial_slivers_wood_long_splinters_and_concrete_coarse_chunks() {
    let [glass, wood, concrete] =
        [Glass, Wood, Concrete].map(|it| cut(&SharedShape::cuboid(0.8, 1.0, 0.02), it, 0));
    assert!(elongation(&glass, |piece| piece.center.with_z(0.0).normalize()) > 2.5);
    assert!(elongation(&wood, |_| Vec3::Y) > 3.0);
    assert!((0.8..1.3).contains(&elongation(&concrete, |_| Vec3::Y)));
    assert!(of_stage(&glass, Tier::Shard).count() > 2 * of_stage(&concrete, Tier::Shard).count());
    let goes_through =
        |piece: &Piece| piece.faces.iter().filter(|it| it.is_outer && it.normal.z != 0.0).count() == 2;
    assert!(glass.pieces.iter().all(goes_through));
}

#[test]
fn a_seed_chooses_the_cracks() {
    let centers = |seed| -> Vec<Vec3> {
        cut(&SharedShape::cuboid(0.3, 0.3, 0.3), Concrete, seed).pieces.iter().map(|it| it.center).collect()
    };
    assert_eq!(centers(1), centers(1));
    assert_ne!(centers(1), centers(2));
}

#[test]
fn bad_settings_and_shapes_are_refused_with_their_cause() {
    let (wall, plain) = (Cuboid::new(Vec3::new(2.0, 1.0, 0.1)), Breakable::from(Concrete));
    let refusal = |settings: Breakable| Fracture::new(&wall, &settings, 1.0).unwrap_err().to_string();
    for strength in [0.0, -1.0, f32::NAN, 1e9] {
        assert!(refusal(Breakable { strength: Some(strength), ..plain }).contains("its strength is"));
    }
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(refusal(Breakable { chunk_size: Some(size), ..plain }).contains("must be above 0"));
    }
    assert!(refusal(Breakable { chunk_size: Some(0.1), ..plain }).contains("1600 chunks"));
    let least = Breakable { chunk_size: Some(plain.least_chunk_size(2.0 * wall.half_extents)), ..plain };
    assert_eq!(Fracture::new(&wall, &least, 1.0).unwrap().pieces[0].children.len(), 128);
    assert_eq!(Fracture::new(&Cylinder::new(1.0, 1.0), &plain, 1.0).unwrap_err(), Error::Shape);
}
