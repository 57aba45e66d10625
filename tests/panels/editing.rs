//! The inspector, the bone tree and the profiles.

use super::bench::Bench;
use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use tonus_core::authoring::Channel;
use tonus_core::{Bone, Skeleton, Transform};
use tonus_formats::BoneKind;

#[test]
fn a_typed_value_goes_to_the_selected_body_alone_and_changes_the_take() {
    let mut bench = Bench::new();
    let (chest, before) = (bench.natural("chest", Channel::Muscle), bench.state().take().unwrap().metrics());
    bench.click("leftUpperArm");
    bench.set("Muscle", "0,5 hz");
    assert_eq!(
        [bench.natural("leftUpperArm", Channel::Muscle), bench.natural("chest", Channel::Muscle)],
        [0.5, chest]
    );
    assert!(bench.state().take().unwrap().metrics().tracking_deg > before.tracking_deg);
    bench.command(Key::Z);
    assert_eq!(bench.state().take().unwrap().metrics(), before);
}

#[test]
fn a_typed_value_is_kept_in_range_and_nonsense_changes_nothing() {
    let mut bench = Bench::new();
    bench.set("Friction", "9");
    assert_eq!(bench.natural("head", Channel::Friction), Channel::Friction.spec().max);
    let before = bench.tuning().clone();
    for text in ["soft", "NaN", ""] {
        bench.set("Muscle", text);
        assert_eq!(bench.tuning(), &before, "{text}");
    }
}

#[test]
fn values_that_differ_show_as_mixed_and_reset_falls_through() {
    let mut bench = Bench::new();
    bench.set("Restitution", "0.25");
    bench.click("head");
    bench.set("Restitution", "0.75");
    bench.control("neck").click_modifiers(Modifiers::COMMAND);
    bench.settle();
    assert!(bench.shows("2 bodies"));
    assert_eq!(bench.number("Restitution").value().unwrap(), "Mixed  0.25 to 0.75");
    bench.click("Reset restitution");
    assert_eq!(bench.natural("head", Channel::Restitution), 0.25);
}

#[test]
fn dragging_a_bar_is_one_undo_step() {
    let mut bench = Bench::new();
    let (before, start) = (bench.tuning().clone(), bench.number("Influence").rect().center());
    bench.drag(&[0.0, -15.0, -30.0, -45.0].map(|right| start + vec2(right, 0.0)));
    assert!((0.4..0.9).contains(&bench.natural("head", Channel::Influence)));
    bench.command(Key::Z);
    assert_eq!(bench.tuning(), &before);
}

#[test]
fn a_slider_dragged_there_and_back_in_separate_drags_restores_the_values() {
    let mut bench = Bench::new();
    let (before, all) = (bench.tuning().clone(), bench.state().document().project.group("all").unwrap());
    let home = tonus_lab::edit::sliders::Slider::LightToHeavy.position(&before, Some("natural"), &all);
    // The track lies between the words at its ends.
    let track = bench.control("Light to heavy").rect().shrink2(vec2(56.5, 0.0));
    let at = |position: f32| (track.left_center() + vec2(position * track.width(), 0.0)).round();
    for way in [[home, 0.5], [0.5, 1.0], [1.0, 0.0]] {
        bench.drag(&way.map(at));
        assert!(*bench.tuning() != before);
    }
    bench.drag(&[0.0, home].map(at));
    assert!(*bench.tuning() == before);
}

#[test]
fn long_values_under_advanced_leave_the_inspector_as_wide_as_it_was() {
    let mut bench = Bench::new();
    let track = |bench: &Bench| bench.control("Light to heavy").rect();
    let before = track(&bench);
    bench.click("Advanced");
    for right in [-31.0, 7.0, 43.0] {
        bench.drag(&[before.center(), before.center() + vec2(right, 0.0)]);
        assert_eq!(track(&bench).x_range(), before.x_range());
    }
}

#[test]
fn advanced_channels_start_hidden_and_one_with_no_effect_says_why() {
    let mut bench = Bench::new();
    assert!(!bench.shows("Max torque"));
    bench.click("Advanced");
    assert!(Channel::ALL.iter().all(|channel| bench.shows(channel.spec().label)));
    bench.set("Muscle", "0");
    bench.number("Max torque").hover();
    bench.wait_until(|bench| bench.shows("No effect now: muscle is 0"));
}

#[test]
fn profiles_are_duplicated_renamed_and_deleted_and_the_default_follows() {
    let mut bench = Bench::new();
    let before = bench.tuning().clone();
    bench.click("Rename profile");
    bench.enter("relaxed");
    assert_eq!(bench.tuning().default_profile.as_deref(), Some("relaxed"));
    bench.click("Duplicate profile");
    bench.enter("tight");
    assert!(bench.shows("The profile was not renamed"));
    bench.click("OK");
    assert_eq!(bench.tuning().profiles["relaxed 2"], before.profiles["natural"]);
    assert_eq!(bench.state().take().unwrap().shot.profile.as_deref(), Some("relaxed 2"));
    bench.click("Delete profile");
    assert_eq!(bench.tuning().profiles.len(), before.profiles.len());
    (0..3).for_each(|_| bench.command(Key::Z));
    assert_eq!(bench.tuning(), &before);
}

#[test]
fn the_tree_of_a_huge_rig_lays_out_only_the_rows_in_view_and_finds_any_bone() {
    let mut rig = tonus_assets::mannequin();
    let skeleton = &rig.skeleton;
    let own = (0..skeleton.bone_count()).map(|bone| Bone {
        name: skeleton.names()[bone].clone(),
        parent: skeleton.parents()[bone],
        rest: skeleton.rest_pose()[bone],
    });
    let hairs = (0..840).map(|hair| Bone {
        name: format!("髪{hair}"),
        parent: skeleton.find("head"),
        rest: Transform::IDENTITY,
    });
    rig.skeleton = Skeleton::new(own.chain(hairs)).unwrap();
    rig.bone_kinds.resize(rig.skeleton.bone_count(), BoneKind::Joint);
    let mut bench = Bench::new();
    bench.write_rig("hairy.glb", &rig);
    bench.answer(Key::L, "hairy.glb");
    bench.click("All");
    assert!(bench.harness.query_all_by_role(Role::ListItem).count() < 50);
    bench.click("Search bones");
    bench.enter("髪839");
    bench.click("髪839");
    bench.set("Pin", "3");
    assert_eq!(bench.natural("head", Channel::Pin), 3.0);
}

#[test]
fn escape_closes_an_open_menu_and_leaves_the_selection() {
    let mut bench = Bench::new();
    bench.click("Select a group");
    bench.click("arms");
    bench.click("File");
    bench.press(Key::Escape);
    assert!(!bench.shows("Save as") && bench.shows("6 bodies"));
}
