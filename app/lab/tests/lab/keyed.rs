//! The defaults keep what was keyed.

use crate::rigs::{case, every_real_rig, mannequin, per_frame, real_rig, simulate, take};
use glam::Vec3;
use rayon::prelude::*;
use tonus_core::Clip;
use tonus_lab::Document;
use tonus_lab::analyse::check::Plan;
use tonus_lab::model::source::Source;
use tonus_lab::take::{Floor, Take, TakeRequest};

const UAL: &str = "gltf/ual/AnimationLibrary_Godot_Standard.gltf";

fn assert_no_body_strays(document: &Document) {
    let mut unarmed = document.clone();
    unarmed.project.tuning.equipment.clear();
    let stray = |motion: &std::sync::Arc<tonus_lab::model::clips::Motion>| {
        let [armed, unarmed] =
            [document, &unarmed].map(|it| move || take(it, ["floor", motion.name(), "natural"], &[]));
        // A shield that is keyed through the floor must leave its keys.
        let take = Some(armed())
            .filter(|it| it.keyed_equipment_depth() < 0.1 * it.binding.size)
            .unwrap_or_else(unarmed);
        let (metrics, rig) = (take.metrics(), document.project.rig.display());
        (metrics.stray_m > 0.2 * take.binding.size).then(|| format!("{rig}, {}: {metrics:?}", motion.name()))
    };
    assert_eq!(document.library.motions.par_iter().filter_map(stray).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_body_of_the_mannequin_strays_20_cm() {
    assert_no_body_strays(&mannequin());
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn no_body_of_any_clip_of_any_real_rig_strays_20_cm() {
    every_real_rig().iter().for_each(assert_no_body_strays);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn max_lag_reins_in_a_sword_swing_and_leaves_a_walk_alone() {
    let document = real_rig(UAL);
    let metrics = |clip, setting| take(&document, ["floor", clip, "natural"], &[setting]).metrics();
    let [held, free] = ["all.max_lag=15", "all.max_lag=200"].map(|setting| metrics("Sword_Attack", setting));
    assert!(free.stray_m > 0.5 && (0.12..0.2).contains(&held.stray_m), "{held:?} against {free:?}");
    assert_eq!(metrics("Walk_Loop", "all.max_lag=15").hash, metrics("Walk_Loop", "all.max_lag=200").hash);
}

#[test]
fn max_lag_leaves_a_hit_and_a_sagging_arm_alone() {
    let peak =
        |setting| take(&mannequin(), ["hit", "idle", "natural"], &[setting]).recoil().unwrap().peak_deg;
    assert!((peak("all.max_lag=2") / peak("all.max_lag=200") - 1.0).abs() < 0.01);
    let limp_arms = ["arms.muscle=0", "arms.support=0", "arms.max_drift=180"];
    assert!(take(&mannequin(), ["floor", "punch", "natural"], &limp_arms).metrics().stray_m > 0.5);
}

#[test]
fn a_clip_keyed_below_the_floor_plays_as_keyed_and_its_wall_reaches_down_to_it() {
    let document = case("under_a.glb");
    for scenario in ["floor", "no-hit", "start-stop", "turn"] {
        let take = take(&document, [scenario, "fly", "tight"], &[]);
        let (metrics, Floor { solid, seen }) = (take.metrics(), take.shot.floor);
        assert!(metrics.stray_m < 0.01 && metrics.penetration_m < 0.005, "{scenario}: {metrics:?}");
        assert!(seen == solid && (-1.5..-1.4).contains(&solid), "{scenario}: {solid}");
    }
    let take = take(&document, ["wall", "fly", "tight"], &[]);
    let wall = &take.shot.objects.statics[0];
    assert!((wall.center[1] - wall.half[1] - take.shot.floor.solid).abs() < 1e-4);
}

#[test]
fn a_floor_that_does_not_give_way_lifts_the_clip_and_the_metrics_say_how_far() {
    let mut document = case("under_a.glb");
    let name = document.project.edit_scenario("floor", |scenario| scenario.floor_gives_way = false).unwrap();
    let metrics = take(&document, [&name, "fly", "tight"], &[]).metrics();
    assert!(metrics.tracking_deg < 1.0 && metrics.tracking_m > 1.2 && metrics.stray_m > 1.4, "{metrics:?}");
}

#[test]
fn a_clip_that_scales_its_root_keeps_its_feet_on_the_floor_that_is_seen() {
    let take = take(&case("scale_a.glb"), ["floor", "squash", "tight"], &[]);
    assert!(take.metrics().stray_m < 0.01 && take.shot.floor.seen == 0.0, "{:?}", take.metrics());
}

fn assert_lies_on_the_floor(take: &Take) {
    let lowest = per_frame(take, |frame| {
        let bodies = take.binding.bodies.iter().zip(frame.detail().bodies);
        bodies.map(|(body, frame)| body.deepest_point(frame, Vec3::Y).y).fold(f32::MAX, f32::min)
    });
    let (name, size) = (take.shot.motion.name(), take.binding.size);
    assert_eq!(take.shot.floor, Floor::default(), "{name}");
    assert!(
        lowest.iter().all(|&height| height > -0.005 * size) && *lowest.last().unwrap() < 0.03 * size,
        "{name}"
    );
}

#[test]
fn the_floor_stays_under_a_death() {
    assert_lies_on_the_floor(&take(&mannequin(), ["floor", "death", "natural"], &[]));
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn the_floor_stays_under_real_deaths_rolls_and_jumps_and_gives_way_to_a_swim() {
    let (ual, knight) = (real_rig(UAL), real_rig("gltf/kaykit_knight.glb"));
    for (document, clip) in
        [(&ual, "Death01"), (&ual, "Roll"), (&ual, "Jump_Land"), (&knight, "Death_A"), (&knight, "Death_B")]
    {
        assert_lies_on_the_floor(&take(document, ["floor", clip, "natural"], &[]));
    }
    assert!(take(&ual, ["floor", "Swim_Idle_Loop", "tight"], &[]).metrics().stray_m < 0.01);
}

#[test]
fn a_reaction_leaves_a_body_painted_to_no_influence_on_its_keys() {
    // The most that the elbow turns from its keyed angle.
    let bend = |settings: &[&str]| {
        let take = take(&mannequin(), ["hit", "idle", "natural"], settings);
        let [arm, forearm] =
            ["leftUpperArm", "leftLowerArm"].map(|bone| take.shot.ragdoll().find(bone).unwrap());
        let bends = per_frame(&take, |frame| {
            let [drawn, keyed] = [frame.detail().bodies, frame.detail().ghost_bodies]
                .map(|it| it[arm].inverse() * it[forearm]);
            drawn.angle_to(&keyed).to_degrees()
        });
        bends.into_iter().fold(0.0, f32::max)
    };
    assert!(bend(&["arms.influence=0"]) < 0.05);
    // A character that is all on its keys is waiting to be hit.
    assert!(bend(&[]) > 5.0 && bend(&["all.influence=0"]) > 5.0);
}

#[test]
fn a_clip_at_rest_neither_opens_nor_gets_the_trials() {
    let mut rig = tonus_assets::mannequin();
    rig.clips.retain(|clip| clip.name() == "run");
    rig.clips.insert(0, Clip::new("a pose", 1.0, Vec::new()));
    let document = Document::from_sources(Source::generated("posed", &rig).unwrap(), Vec::new()).unwrap();
    assert_eq!(document.library.motions[0].name(), "a pose");
    assert_eq!(simulate(&document, &TakeRequest::default()).shot.motion.name(), "run");
    let cases = Plan::whole(&document).cases;
    let trials = cases.iter().filter(|case| case.scenario != "floor");
    assert_eq!(Vec::from_iter(trials.map(|case| case.clip.as_deref())), [Some("run"); 7]);
}
