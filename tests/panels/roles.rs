//! The Roles tool, and the choice of a character.

use super::bench::Bench;
use crate::baking::cases::case;
use eframe::egui::Key;
use tonus_lab::Document;
use tonus_lab::edit::roles::correct_role;
use tonus_lab::model::anatomy::Role;

fn holder(bench: &Bench, role: Role) -> &str {
    let library = &bench.state().document().library;
    role.find(&library.roles).map_or("none", |bone| &library.rig.skeleton.names()[bone])
}

#[test]
fn a_finding_leads_to_the_figure_where_a_role_is_mended_saved_and_loaded() {
    let (mut bench, mut document) = (Bench::new(), Document::open(&case("boxman.glb")).unwrap());
    correct_role(&mut document, "LeftToes", Some(Role::Head)).unwrap();
    document.save(&bench.path("x.tonus")).unwrap();
    bench.drop_files(&["x.tonus"]);
    bench.click("Problems");
    bench.click("Correct the roles");
    assert!(bench.shows("head: LeftToes") && bench.shows("left toes: none"));
    bench.click("Save…");
    bench.enter_path("odd.roles.json");
    assert!(bench.path("odd.roles.json").exists());
    bench.click("Guess again");
    assert_eq!(holder(&bench, Role::Head), "Head");
    bench.click("Load…");
    bench.enter_path("odd.roles.json");
    assert_eq!(holder(&bench, Role::Head), "LeftToes");
    bench.click("OK");
    bench.command(Key::Z);
    assert_eq!(holder(&bench, Role::Head), "Head");
}

#[test]
fn another_character_of_the_file_is_chosen_and_undone() {
    let mut bench = Bench::new();
    std::fs::copy(case("pair_a.glb"), bench.path("pair.glb")).unwrap();
    bench.answer(Key::O, "pair.glb");
    bench.open("Ragdoll", "Rig");
    bench.click("Character");
    bench.click("Root.001");
    assert_eq!(holder(&bench, Role::Hips), "Hips.001");
    bench.command(Key::Z);
    assert_eq!(holder(&bench, Role::Hips), "Hips");
}
