//! From a real rig to a game's files, with a crash on the way. The checks of a release run this on its programs.

use super::desktop::Desktop;
use super::{BRUSH_VALUE, is_teal, is_violet};
use crate::harness::{json, real_rig, succeed};
use tonus_core::authoring::{Channel, TuningFile, file};
use tonus_lab::Project;

fn painted_bodies(tuning: &TuningFile) -> usize {
    let is_painted = |bone: &str| tuning.value(Some("natural"), bone, Channel::Muscle) == BRUSH_VALUE;
    tuning.ragdoll.bodies.iter().filter(|body| is_painted(&body.bone)).count()
}

/// Clicks on the highest or the lowest skin that is not yet painted. It gives the painted pixels from before.
fn dab(desktop: &mut Desktop, is_high: bool) -> usize {
    let skin = desktop.wait_for("the heat map", |desktop| {
        let skin = desktop.screen().find_within(is_teal);
        (skin.len() > 100).then(|| skin[skin.len() * if is_high { 1 } else { 9 } / 10])
    });
    let violet = desktop.screen().find(is_violet).len();
    desktop.point_at(skin);
    desktop.click();
    violet
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_is_painted_saved_recovered_exported_baked_and_rendered() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("My rigs")).unwrap();
    std::fs::copy(real_rig("gltf/kaykit_knight.glb"), path("My rigs/hero.glb")).unwrap();
    let mut desktop = Desktop::start(folder.path());
    desktop.wait_for_title("mannequin - Tonus");
    desktop.key("space");
    desktop.answer("ctrl+l", &path("My rigs").join("hero.glb").display().to_string());
    desktop.wait_for_title("hero - Tonus");
    desktop.keys(&["space", "1", "b"]);
    let violet = dab(&mut desktop, true);
    desktop.wait_for("paint", |desktop| (desktop.screen().find(is_violet).len() > violet + 10).then_some(()));
    desktop.photograph("1 painted");
    desktop.answer("ctrl+s", &path("hero.tonus").display().to_string());
    desktop.wait_for_title("hero - Tonus");
    let saved = painted_bodies(&Project::read(&path("hero.tonus")).unwrap().tuning);
    assert!(saved > 0);

    // The brush's ring can hide a painted foot, so this one is looked for in the draft.
    dab(&mut desktop, false);
    let unsaved = desktop.wait_for("the draft", |_| {
        let drafts = path("home/recovery").read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut whole = drafts.filter(|draft| draft.join("origin.json").exists());
        let painted = painted_bodies(&Project::read(&whole.next()?.join("draft.tonus")).ok()?.tuning);
        (painted > saved).then_some(painted)
    });
    desktop.kill_and_restart();
    desktop.wait_for_dialog(true);
    desktop.photograph("2 recovery");
    desktop.key("Return");
    desktop.wait_for_title("hero* - Tonus");
    desktop.keys(&["space", "ctrl+s"]);
    desktop.wait_for_title("hero - Tonus");

    desktop.answer("ctrl+e", "hero.tuning.json");
    let exported = desktop.wait_for("the export", |_| std::fs::read_to_string(path("hero.tuning.json")).ok());
    assert_eq!(painted_bodies(file(&tonus_core::Tuning::from_json(&exported).unwrap())), unsaved);
    desktop.wait_for_dialog(false);
    desktop.key("ctrl+b");
    desktop.wait_for_dialog(true);
    desktop.photograph("3 bake");
    // Through the form and then the path. Two presses that reach the editor on one frame count as one.
    desktop.wait_for("the bake", |desktop| {
        let is_baked = path("hero.baked.glb").exists();
        if !is_baked {
            desktop.key("Return");
        }
        is_baked.then_some(())
    });
    desktop.wait_for_dialog(false);
    desktop.photograph("4 baked");

    succeed(folder.path(), "bake hero.tonus -o hero.fbx");
    for bake in ["hero.baked.glb", "hero.fbx"] {
        assert_eq!(
            json(folder.path(), &format!("inspect {bake} --json"))["clips"].as_array().unwrap().len(),
            1
        );
    }
    succeed(folder.path(), "render hero.tonus --scenario drop --profile limp --strip 4 -o strip.png");
    let strip = image::open(path("strip.png")).unwrap().into_rgb8();
    assert!(strip.pixels().filter(|pixel| i32::from(pixel[0]) - i32::from(pixel[2]) > 60).count() > 1000);
    if let Some(shots) = std::env::var_os("TONUS_SHOTS") {
        strip.save(std::path::Path::new(&shots).join("5 render.png")).unwrap();
    }
}
