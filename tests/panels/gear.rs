//! The Gear tab, and files that are brought into a project.

use super::bench::Bench;
use crate::things::{cuboid, soldier_rig, write_model};
use eframe::egui::Key;
use tonus_lab::edit::equipment::carried;

#[test]
fn meshes_are_hidden_kept_as_sets_made_cloth_and_undone() {
    let mut bench = Bench::new();
    bench.write_rig("hero.glb", &soldier_rig());
    bench.answer(Key::L, "hero.glb");
    let before = bench.state().document().project.clone();
    ["Ragdoll workspace", "Gear tab", "Hide Buckler", "New set"]
        .into_iter()
        .for_each(|label| bench.click(label));
    bench.enter("duel");
    assert_eq!(bench.tuning().equipment_sets["duel"], ["Blade"]);
    ["Show Buckler", "duel", "Blade", "Death drops"].into_iter().for_each(|label| bench.click(label));
    assert!(carried(bench.tuning()) == ["Blade"] && bench.tuning().equipment[0].drops_on_death);
    ["Cape", "Cloth", "Fit around it"].into_iter().for_each(|label| bench.click(label));
    assert_eq!(tonus_lab::model::cloth::sheets(bench.tuning()).unwrap()[0].mesh.as_deref(), Some("Cape"));
    assert!(bench.state().document().project.meshes["Cape"].unfitted);
    (0..8).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.state().document().project, before);
}

#[test]
fn a_dropped_model_becomes_a_level_a_prop_or_equipment_and_a_level_follows_its_file() {
    let mut bench = Bench::new();
    let write = |bench: &Bench, name, top| {
        write_model(&bench.path("slab.glb"), &[(name, cuboid([-0.4, 0.0, -0.4], [0.4, top, 0.4]))])
    };
    write(&bench, "slab", 0.1);
    for button in ["As a level", "As a loose prop", "As equipment"] {
        bench.drop_files(&["slab.glb"]);
        bench.click(button);
    }
    let shot = bench.state().take().unwrap().shot.clone();
    assert_eq!([shot.levels.0.len(), shot.objects.props.len(), shot.item_models.len()], [1; 3]);
    write(&bench, "thicker slab", 0.25);
    bench.wait_until(|it| {
        it.state().take().is_some_and(|take| take.shot.levels.bounds().is_some_and(|it| it.maxs.y == 0.25))
    });
}

#[test]
fn a_twin_is_given_a_cue_of_its_own() {
    let mut bench = Bench::new();
    ["Test workspace", "Scenario tab", "Add…", "Twin", "Add a cue…", "Go limp"]
        .into_iter()
        .for_each(|label| bench.click(label));
    let scenario = &bench.state().take().unwrap().shot.scenario;
    assert_eq!([scenario.cues.len(), scenario.characters[0].cues.len()], [0, 1]);
}

#[test]
fn a_character_steps_out_of_a_low_level_and_a_moved_file_is_located() {
    let mut bench = Bench::new();
    write_model(&bench.path("hut.glb"), &[("hut", cuboid([-1.0, 0.0, -1.0], [1.0, 1.2, 1.0]))]);
    bench.drop_files(&["hut.glb"]);
    bench.click("As a level");
    assert!(bench.state().take().unwrap().shot.scenario.path.start[2] > 1.5);
    bench.answer(Key::S, "a.tonus");
    std::fs::rename(bench.path("hut.glb"), bench.path("shed.glb")).unwrap();
    bench.answer(Key::L, "a.tonus");
    ["Test workspace", "Scenario tab", "Locate…"].into_iter().for_each(|label| bench.click(label));
    bench.enter_path("shed.glb");
    assert!(bench.state().document().project.model_files().all(|file| file.ends_with("shed.glb")));
}
