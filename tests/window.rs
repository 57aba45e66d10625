//! The real window, with a real mouse and keyboard.
#![cfg(any(target_os = "linux", windows))]

pub mod desktop;
mod gizmo;
mod keying;
mod recovery;
mod working_day;

use desktop::Desktop;
use tonus_core::Tuning;
use tonus_core::authoring::{Channel, file};

/// What the brush paints on `muscle` until it is told otherwise, in Hz.
const BRUSH_VALUE: f32 = 1.5;

/// The part of the heat map that `natural` muscles are in.
fn is_teal([red, green, blue]: [i32; 3]) -> bool {
    green > red + 20 && blue > red + 35
}

/// The part of the heat map that [`BRUSH_VALUE`] is in.
fn is_violet([red, green, blue]: [i32; 3]) -> bool {
    red > green + 4 && blue > green + 40
}

#[test]
fn a_stroke_of_the_mouse_survives_undo_and_redo_and_is_in_the_export() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hero.glb"), tonus_formats::write_glb(&tonus_assets::mannequin()))
        .unwrap();
    let mut desktop = Desktop::start(folder.path());
    desktop.wait_for_title("mannequin - Tonus");
    desktop.key("space");
    desktop.answer("ctrl+l", "hero.glb");
    desktop.wait_for_title("hero - Tonus");
    desktop.keys(&["space", "1", "b"]);

    // The highest skin with a heat map on it is the head.
    let skin = desktop.wait_for("the heat map", |desktop| {
        Some(desktop.screen().find(is_teal)).filter(|skin| skin.len() > 300)
    });
    let brow: Vec<_> = skin.iter().filter(|[_, y]| *y == skin[0][1] + 18).collect();
    let head = *brow[brow.len() / 2];
    desktop.point_at(head);
    desktop.set_button(true);
    desktop.wait_for_title("hero* - Tonus");
    desktop.point_at([head[0], head[1] + 110]);
    desktop.set_button(false);
    desktop.wait_for("paint on the skin", |desktop| {
        (desktop.screen().find(is_violet).len() > 100).then_some(())
    });

    let export = |desktop: &mut Desktop, name: &str| {
        desktop.answer("ctrl+e", name);
        let text = desktop.wait_for(name, |_| std::fs::read_to_string(folder.path().join(name)).ok());
        let tuning = Tuning::from_json(&text).unwrap();
        let bodies = file(&tuning).ragdoll.bodies.iter();
        let painted = bodies
            .filter(|body| file(&tuning).value(Some("natural"), &body.bone, Channel::Muscle) == BRUSH_VALUE);
        painted.filter_map(|body| body.role.clone()).collect::<Vec<_>>()
    };
    desktop.key("ctrl+z");
    desktop.wait_for_title("hero - Tonus");
    assert_eq!(export(&mut desktop, "undone.tuning.json"), [""; 0]);
    desktop.key("ctrl+shift+z");
    desktop.wait_for_title("hero* - Tonus");
    let painted = export(&mut desktop, "redone.tuning.json");
    let is_painted = |role: &str| painted.iter().any(|painted| painted == role);
    assert!(is_painted("head") && is_painted("chest") && !is_painted("leftFoot"), "{painted:?}");
}
