//! Stages in a project's file.

use super::*;
use tonus_lab::stage::Heightmap;

#[test]
fn a_heightmap_is_relative_to_the_project_survives_save_as_and_is_read_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let [path, first, second] =
        ["ground.png", "a.tonus", "other/b.tonus"].map(|name| folder.path().join(name));
    generated(&hills()).heightmap().save(&path).unwrap();
    let heightmap = Some(Heightmap { path: path.clone(), low: 0.0, high: 8.0 });
    with(mannequin(), dropped(Recipe { heightmap, ..plain() }, 0.1, 0.3)).save(&first).unwrap();
    std::fs::create_dir(second.parent().unwrap()).unwrap();
    Document::open(&first).unwrap().save(&second).unwrap();
    assert!(std::fs::read_to_string(&second).unwrap().contains("\"../ground.png\""));

    let hash = |file| simulate(&Document::open(file).unwrap(), &TakeRequest::default()).metrics().hash;
    let earlier = hash(&first);
    assert_eq!(earlier, hash(&second));
    generated(&Recipe { seed: 9, ..hills() }).heightmap().save(&path).unwrap();
    assert_ne!(earlier, hash(&second));

    let document = Document::open(&second).unwrap();
    assert!(document.export(&path, &Default::default()).unwrap_err().to_string().contains("source files"));
    std::fs::remove_file(&path).unwrap();
    assert!(Shot::new(&document, &TakeRequest::default()).unwrap_err().to_string().contains("ground.png"));
}

#[test]
fn an_oversized_recipe_or_a_place_off_the_stage_is_refused_with_its_scenario_and_cause() {
    let refusal = |recipe, place: &str| {
        let request = TakeRequest { place: Some(place.parse().unwrap()), ..TakeRequest::default() };
        Shot::new(&with(mannequin(), dropped(recipe, 1.0, 1.0)), &request).unwrap_err().to_string()
    };
    let oversized = refusal(Recipe { size: 4096, ..plain() }, "0,0");
    assert!(oversized.contains("outdoors") && oversized.contains("size"), "{oversized}");
    assert!(
        refusal(plain(), "40,0").contains("from -32 to 32") && refusal(plain(), "NaN,0").contains("place")
    );
    assert!("1;2".parse::<Place>().unwrap_err().to_string().contains("X,Z,FACING"));
}
