//! Recipes and heightmaps that are oversized or malformed.

use super::*;
use serde_json::json;

#[test]
fn every_preset_passes_its_check_at_every_size_and_survives_saving() {
    for preset in Preset::ALL {
        for size in (TILE..=MAX_SIZE).step_by(TILE as usize) {
            let recipe = preset.recipe(size, 9);
            assert_eq!(recipe.validate(), Ok(()));
            let text = serde_json::to_string(&recipe).unwrap();
            assert!(text.len() < 2000 && serde_json::from_str::<Recipe>(&text).unwrap() == recipe);
        }
    }
}

#[test]
fn a_bad_recipe_is_refused_with_its_place_and_cause() {
    let line = json!([[0, 0], [10, 0]]);
    let zigzag: Vec<_> = (0..4000).map(|it| [it % 2 * 1000 - 500; 2]).collect();
    let stroke =
        |points: serde_json::Value| json!({"brush": "raise", "points": points, "radius": 60, "strength": 1});
    let cases = [
        (json!({"size": 4_000_000_000_u32}), "size is 4000000000 m. Use a multiple of 64 from 64 to 1024"),
        (json!({"size": 100}), "size is 100 m"),
        (json!({"size": 0}), "size is 0 m"),
        (json!({"relief": 1e39}), "relief is inf. Keep it from 0 to 300"),
        (json!({"size": 1024, "plants": 8}), "plants is 8. Keep it from 0 to 4"),
        (json!({"cliffs": {"strata": 0}}), "cliffs.strata is 0"),
        (json!({"heightmap": {"path": "a.png", "low": 9, "high": 1}}), "heightmap.high is 1. Keep it from 9"),
        (json!({"lakes": [{}, {"radius": -1}]}), "lakes[1].radius is -1"),
        (json!({"lakes": vec![json!({}); 65]}), "lakes number 65"),
        (json!({"rivers": [{"points": [[0, 0], [0, 0]]}]}), "rivers[0].points make no line"),
        (
            json!({"roads": [{"points": [[0, 0], [1e9, 0]]}]}),
            "roads[0].points reach [1000000000, 0], far off",
        ),
        (json!({"size": 1024, "fences": [{"points": zigzag}]}), "m long in all. Keep them to 8192 m"),
        (json!({"power_lines": [{"points": line, "sag": 7}]}), "power_lines[0].sag is 7"),
        (json!({"strokes": [stroke(json!([]))]}), "strokes[0].points are missing"),
        (json!({"size": 1024, "strokes": [stroke(json!(zigzag))]}), "strokes cover too much ground"),
    ];
    for (recipe, cause) in cases {
        let recipe: Recipe = serde_json::from_value(recipe).unwrap();
        let error =
            Stage::generate(&recipe, Path::new(""), &|_| panic!("work began")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Recipe { woods: f32::NAN, ..plain() }.validate().is_err());
    assert!(
        serde_json::from_value::<Recipe>(json!({"rivers": [{"widht": 4}]}))
            .unwrap_err()
            .to_string()
            .contains("widht")
    );
}

#[test]
fn a_bad_heightmap_is_refused_with_its_file_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::GrayImage::new(8, 8).save(path("eight.png")).unwrap();
    image::ImageBuffer::from_pixel(8, 8, image::Rgb([0_u16; 3])).save(path("colour.png")).unwrap();
    image::ImageBuffer::from_pixel(8, 8, image::LumaA([0_u16; 2])).save(path("alpha.png")).unwrap();
    for (name, width) in [("wide.png", 100_000), ("thin.png", 1)] {
        image::ImageBuffer::from_pixel(width, 2, image::Luma([0_u16])).save(path(name)).unwrap();
    }
    COUNTRY.heightmap().save(path("cut.png")).unwrap();
    // Without its pixels, a file that is refused for its size has been refused from its header.
    for name in ["cut.png", "wide.png"] {
        std::fs::File::options().write(true).open(path(name)).unwrap().set_len(60).unwrap();
    }
    std::fs::write(path("text.png"), "heights").unwrap();
    std::fs::create_dir(path("folder")).unwrap();
    let cases = [
        ("missing.png", "cannot be opened"),
        ("folder", "is not a file"),
        ("text.png", "is not a PNG. Export it as a 16-bit grey PNG"),
        ("cut.png", "is not a whole PNG"),
        ("eight.png", "is 8-bit grey. Export it as 16-bit grey"),
        ("colour.png", "is 16-bit colour. Export it as 16-bit grey"),
        ("alpha.png", "is 16-bit grey with transparency"),
        ("wide.png", "is 100000×2 pixels"),
        ("thin.png", "is 1×2 pixels"),
    ];
    for (name, cause) in cases {
        let recipe =
            Recipe { heightmap: Some(Heightmap { path: name.into(), low: 0.0, high: 9.0 }), ..plain() };
        let error = Stage::generate(&recipe, folder.path(), &|_| true).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn recipes_at_the_ends_of_every_range_give_finite_ground() {
    let (corner, back) =
        (vec![[-160.0, -160.0], [160.0, 160.0]], vec![[0.0, 0.0], [9.0, 0.0], [9.0, 0.0], [0.0, 0.0]]);
    for (points, end) in [(corner, 1), (back, 0)] {
        let pick = |ends: [f32; 2]| ends[end];
        let stage = generate(&Recipe {
            seed: u32::MAX,
            relief: 300.0,
            roughness: 1.0,
            erosion: 1.0,
            woods: 1.0,
            plants: 8.0,
            cliffs: Cliffs { height: 100.0, slope: 20.0, strata: pick([1.0, 20.0]) },
            escarpments: vec![Escarpment { points: points.clone(), height: pick([1.0, 100.0]) }],
            lakes: vec![Lake { center: points[0], radius: pick([3.0, 256.0]), depth: 30.0 }],
            rivers: vec![River {
                points: points.clone(),
                width: pick([3.0, 60.0]),
                depth: 10.0,
                speed: 10.0,
            }],
            roads: vec![Road { points: points.clone(), width: pick([2.0, 20.0]) }],
            fences: vec![Fence { points: points.clone(), height: 4.0 }],
            power_lines: vec![PowerLine {
                points: points.clone(),
                span: pick([5.0, 120.0]),
                ..PowerLine::default()
            }],
            strokes: Brush::ALL.map(|brush| dab(brush, points[0], pick([1.0, 64.0]))).to_vec(),
            ..plain()
        });
        for mesh in [&stage.regions()[0].mesh(Detail::Full), &stage.tiles()[0].structures] {
            assert!(mesh.positions.iter().chain(&mesh.normals).flatten().all(|it| it.is_finite()));
        }
        let [low, high] = stage.height_range();
        assert!(low > -200.0 && high < 700.0, "{low}, {high}");
    }
}
