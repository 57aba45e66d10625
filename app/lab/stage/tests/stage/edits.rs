//! Brushes, and regenerating after any edit.

use super::*;

fn bits(stage: &Stage) -> Vec<u32> {
    let heights = stage.tiles().iter().flat_map(|tile| tile.heights());
    heights.chain(instances(stage).flat_map(|(_, position)| position.to_array())).map(f32::to_bits).collect()
}

fn assert_same(edited: &Stage, whole: &Stage, what: &str) {
    assert!(edited == whole && bits(edited) == bits(whole), "{what}");
    assert!(edited.regions() == whole.regions(), "{what}");
}

fn new_tiles(before: &Stage, after: &Stage) -> usize {
    before.tiles().iter().zip(after.tiles()).filter(|(a, b)| !Arc::ptr_eq(a, b)).count()
}

#[test]
fn every_brush_equals_a_full_regeneration_over_rivers_roads_and_tile_corners_and_undoes() {
    // Across the river at the ford, along the road and the fence, and through two corners.
    let points = vec![[-32.0, -32.0], [-30.0, 0.0], [-10.0, 22.0], [32.0, 32.0]];
    for brush in Brush::ALL {
        let mut recipe = country();
        recipe.strokes.push(Stroke { brush, points: points.clone(), radius: 9.0, strength: 0.8 });
        let edited = regenerate(&COUNTRY, &recipe);
        assert!(edited.tiles() != COUNTRY.tiles(), "{brush:?} did nothing");
        assert_same(&edited, &generate(&recipe), brush.name());
        assert_same(&regenerate(&edited, &country()), &COUNTRY, brush.name());
    }
}

#[test]
fn strokes_that_move_a_rivers_level_equal_a_full_regeneration_far_from_them() {
    let mut recipe = country();
    let (river, lake, road) =
        (recipe.rivers[0].points.clone(), recipe.lakes[0].center, recipe.roads[0].points[8]);
    let mut stage = COUNTRY.clone();
    for (what, stroke) in [
        ("a wood", dab(Brush::Plant, river[9], 30.0)),
        ("a dam", dab(Brush::Raise, river[4], 24.0)),
        ("a raised lake bed", dab(Brush::Raise, lake, 40.0)),
        ("a pit on the road", dab(Brush::Lower, road, 12.0)),
        ("a pit at the source", dab(Brush::Lower, river[0], 30.0)),
    ] {
        recipe.strokes.push(stroke);
        stage = regenerate(&stage, &recipe);
        assert_same(&stage, &generate(&recipe), what);
    }
    let surface = |stage: &Stage| stage.water_at(river[15][0], river[15][1]).unwrap().surface;
    assert!(surface(&stage) < surface(&COUNTRY) - 5.0);
    assert_same(&regenerate(&stage, &country()), &COUNTRY, "all undone");
}

#[test]
fn adding_and_removing_strokes_anywhere_in_the_list_equals_a_full_regeneration() {
    let mut dice = fastrand::Rng::with_seed(3);
    let mut recipe =
        Recipe { erosion: 0.0, plants: 0.0, roughness: 1.0, ..Preset::Countryside.recipe(128, 4) };
    let mut stage = generate(&recipe);
    for edit in 0..40 {
        if recipe.strokes.len() > 8 && dice.bool() {
            recipe.strokes.remove(dice.usize(..recipe.strokes.len()));
        } else {
            // Smoothing is what spreads a change, so half the strokes smooth.
            let brush = if dice.bool() { Brush::Smooth } else { Brush::ALL[dice.usize(..5)] };
            let stroke = dab(brush, [0; 2].map(|_| dice.f32() * 100.0 - 35.0), 3.0 + dice.f32() * 22.0);
            recipe.strokes.insert(dice.usize(..=recipe.strokes.len()), stroke);
        }
        stage = regenerate(&stage, &recipe);
        assert_same(&stage, &generate(&recipe), &format!("edit {edit}"));
    }
}

#[test]
fn an_edit_to_any_other_field_equals_a_full_regeneration() {
    let edits: [fn(&mut Recipe); 13] = [
        |it| it.lakes[0].center[1] -= 9.0,
        |it| it.rivers[0].points.reverse(),
        |it| it.rivers[0].speed = 3.0,
        |it| it.roads[0].width = 8.0,
        |it| it.fences.clear(),
        |it| it.power_lines[0].sag = 3.0,
        |it| it.plants = 0.5,
        |it| it.woods = 0.8,
        |it| it.cliffs.slope = 25.0,
        |it| it.valley = 0.5,
        |it| it.erosion = 0.1,
        |it| it.seed += 1,
        |it| it.size = 64,
    ];
    let mut recipe = Recipe { erosion: 0.0, plants: 0.2, ..Preset::Countryside.recipe(128, 1) };
    let mut stage = generate(&recipe);
    for (index, edit) in edits.into_iter().enumerate() {
        edit(&mut recipe);
        let before = std::mem::replace(&mut stage, generate(&recipe));
        assert!(before.tiles() != stage.tiles(), "edit {index} did nothing");
        assert_same(&regenerate(&before, &recipe), &stage, &format!("edit {index}"));
    }
}

#[test]
fn a_stroke_within_one_tile_keeps_every_other_tile_and_region() {
    let mut recipe = Recipe { size: 320, erosion: 0.0, plants: 0.1, ..Recipe::default() };
    let stage = generate(&recipe);
    assert_eq!(new_tiles(&stage, &regenerate(&stage, &recipe)), 0);
    for brush in Brush::ALL {
        recipe.strokes = vec![dab(brush, [128.0, 0.0], 20.0)];
        let edited = regenerate(&stage, &recipe);
        assert_eq!(new_tiles(&stage, &edited), 1, "{brush:?}");
        let regions = stage.regions().iter().zip(edited.regions());
        let kept: Vec<_> = regions.map(|(a, b)| (a.tiles.len(), Arc::ptr_eq(a, b))).collect();
        assert_eq!(kept, [(16, true), (4, false), (4, true), (1, true)]);
    }
}

#[test]
fn a_stage_is_the_same_on_any_number_of_threads() {
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_same(&pool.install(|| generate(&country())), &COUNTRY, &format!("{threads} threads"));
    }
}

#[test]
fn brushes_raise_lower_smooth_plant_and_clear() {
    let with = |strokes: &[(Brush, f32)]| {
        let strokes = strokes.iter().map(|&(brush, radius)| dab(brush, [0.0; 2], radius)).collect();
        generate(&Recipe { strokes, cliffs: Cliffs { slope: 90.0, ..Cliffs::default() }, ..plain() })
    };
    let raised = with(&[(Brush::Raise, 10.0)]);
    assert_eq!([raised.height_at(0.0, 0.0), raised.height_at(10.0, 0.0)], [5.0, 0.0]);
    assert_eq!(with(&[(Brush::Lower, 10.0)]).height_at(0.0, 0.0), -5.0);
    assert!(with(&[(Brush::Raise, 4.0), (Brush::Smooth, 15.0)]).height_at(0.0, 0.0) < 0.5);

    let near = |stage: Stage| {
        instances(&stage).filter(|(_, it)| it.length() < 10.0).map(|it| it.0).collect::<Vec<_>>()
    };
    let (wild, planted) = (near(with(&[])), near(with(&[(Brush::Plant, 20.0)])));
    assert!(planted.len() > 2 * wild.len() && planted.iter().any(|it| it.is_tree()));
    assert!(!wild.is_empty() && near(with(&[(Brush::Plant, 20.0), (Brush::Clear, 20.0)])).is_empty());
}

#[test]
fn progress_reaches_the_end_and_can_cancel_at_any_point() {
    let reports = std::sync::Mutex::new(Vec::new());
    let record = |done| {
        reports.lock().unwrap().push(done);
        true
    };
    Stage::generate(&plain(), Path::new(""), &record).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.is_sorted() && reports.len() > 10 && reports.last() == Some(&1.0), "{reports:?}");
    for stop in [0.0, 0.3, 0.7] {
        assert_eq!(Stage::generate(&plain(), Path::new(""), &|done| done < stop), Err(Error::Cancelled));
    }
}
