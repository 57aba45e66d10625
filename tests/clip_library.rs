//! `tonus clips`, and strides on real rigs.

use crate::harness::{folder_with_mannequin, json, real_rig, refusal, succeed, take, ual};
use tonus_core::authoring::Binding;
use tonus_lab::Document;
use tonus_lab::take::Stride;

#[test]
fn a_script_gives_a_group_a_preset_that_then_plays_on_its_clips_alone() {
    let folder = folder_with_mannequin();
    let folder = folder.path();
    let hashes = || {
        ["run", "punch"].map(|clip| {
            json(folder, &format!("simulate mannequin.tonus --clip {clip} --json"))["hash"].clone()
        })
    };
    let before = hashes();
    succeed(folder, "clips mannequin.tonus walk run --group gaits");
    succeed(folder, "clips mannequin.tonus gaits --profile weighty");
    let after = hashes();
    assert!(after[0] != before[0] && after[1] == before[1]);
    let walk = &json(folder, "clips mannequin.tonus walk --speed 2 --json")["clips"][0];
    assert_eq!([&walk["group"], &walk["profile"]], ["gaits", "weighty"]);
    assert!((walk["stride_mps"].as_f64().unwrap() - 2.5).abs() < 0.03, "{walk}");

    let saved = std::fs::read(folder.join("mannequin.tonus")).unwrap();
    for (options, words) in [
        ("--speed 0", "from 0.1 to 10"),
        ("--speed NaN", "from 0.1 to 10"),
        ("--profile wieghty", "weighty"),
        ("stroll", "stroll"),
    ] {
        assert!(refusal(folder, &format!("clips mannequin.tonus {options}")).contains(words), "{options}");
    }
    assert_eq!(std::fs::read(folder.join("mannequin.tonus")).unwrap(), saved);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn real_gaits_have_a_stride_that_plants_their_feet_and_a_lunge_has_none() {
    let library = ual();
    for clip in ["Walk_Loop", "Jog_Fwd_Loop"] {
        let [still, striding] =
            ["floor", "stride"].map(|it| take(&library, it, clip, "natural", &[]).metrics().ground_slide_m);
        assert!(still > 0.5 && striding < 0.08, "{clip}: {still}, {striding}");
    }
    let knight = Document::open(&real_rig("gltf/kaykit_knight.glb")).unwrap();
    let binding = Binding::new(&knight.tuning().unwrap(), &knight.library.rig.skeleton).unwrap();
    for motion in &knight.library.motions {
        let is_gait = motion.name().starts_with("Walking") || motion.name().starts_with("Running");
        assert_eq!(Stride::of(&binding, motion).velocity.length() > 0.0, is_gait, "{}", motion.name());
    }
}
