//! Each rule finds a planted fault on the right bone, and its fix clears it.

use std::sync::LazyLock;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{Balance, Body, SelfCollision, Shape};
use tonus_lab::analyse::check::{self, Case, Diagnosis, Finding, Plan};
use tonus_lab::analyse::progress::Progress;
use tonus_lab::edit::bodies;
use tonus_lab::model::profiles::values_mut;
use tonus_lab::model::rule::{Rule, Severity};
use tonus_lab::model::scenario::{Action, Cue, Length, PathKey, RootPath, Scenario, Static};
use tonus_lab::model::source::Source;
use tonus_lab::{Document, Project};

/// The mannequin, with the few clips that these tests play.
fn healthy() -> Document {
    static DOCUMENT: LazyLock<Document> = LazyLock::new(|| {
        let mut rig = tonus_assets::mannequin();
        rig.clips.retain(|clip| ["idle", "run", "punch"].contains(&clip.name()));
        Document::from_sources(Source::generated("mannequin", &rig).unwrap(), Vec::new()).unwrap()
    });
    DOCUMENT.clone()
}

fn planted(plant: impl FnOnce(&mut Project)) -> Document {
    let mut document = healthy();
    plant(&mut document.project);
    document
}

fn body<'a>(project: &'a mut Project, bone: &str) -> &'a mut Body {
    bodies::on(&mut project.tuning.ragdoll, bone).unwrap()
}

fn paint(project: &mut Project, profile: &str, bones: &[&str], settings: &[(Channel, f32)]) {
    for (bone, (channel, value)) in bones.iter().flat_map(|bone| settings.iter().map(move |it| (bone, it))) {
        values_mut(&mut project.tuning, Some(profile)).set(bone, *channel, *value);
    }
}

fn ball(radius: f32) -> Shape {
    Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius }
}

/// A scenario, a clip and a profile.
type Names<'a> = [&'a str; 3];
const RUN: Names = ["floor", "run", "natural"];
const SHOVE: Names = ["shove", "idle", "limp"];

fn case(document: &Document, [scenario, clip, profile]: Names) -> Case {
    Case::new(document, Some(scenario), Some(clip), Some(profile))
}

fn check(document: &Document, names: Names) -> Diagnosis {
    check::diagnose(document, &Plan::only(case(document, names)), &Progress::default()).unwrap()
}

/// Gives the finding, once its fix is seen to clear it.
fn found_and_fixed(rule: Rule, bones: &[&str], names: Names, plant: impl FnOnce(&mut Project)) -> Finding {
    let mut document = planted(plant);
    let found = check(&document, names);
    let finding =
        found.findings.iter().find(|it| it.rule == rule && bones.contains(&it.bone.as_deref().unwrap()));
    let figures: Vec<_> = found.outcomes[0].figures().collect();
    let finding = finding.unwrap_or_else(|| panic!("{figures:?}\n{:?}", found.findings)).clone();
    assert!(rule.is_of_setup() || (finding.case == Some(case(&document, names)) && finding.time.is_some()));
    let fix = finding.fix.as_ref().unwrap_or_else(|| panic!("{finding:?}"));
    assert!(fix.clears && fix.after < fix.before && fix.effect.ends_with("µs"), "{finding:?}");
    fix.apply(&mut document.project);
    let left = check(&document, names).findings;
    assert!(left.iter().all(|it| it.rule != rule), "{fix:?} left {left:?}");
    finding
}

fn is_users(finding: &Finding) -> bool {
    finding.fix.as_ref().unwrap().changes_your_value
}

#[test]
fn the_project_that_faults_are_planted_in_has_none() {
    let document = healthy();
    let found = check::diagnose(&document, &Plan::whole(&document), &Progress::default()).unwrap();
    assert!(found.findings.is_empty(), "{:?}", found.findings);
}

#[test]
fn a_mass_ratio_is_laid_on_the_body_that_was_edited() {
    let heavy = found_and_fixed(Rule::MassRatio, &["leftHand"], RUN, |it| body(it, "leftHand").mass = 80.0);
    assert_eq!(heavy.severity, Severity::Error);
    found_and_fixed(Rule::MassRatio, &["leftLowerLeg"], RUN, |it| body(it, "leftLowerLeg").mass = 0.01);
}

#[test]
fn a_tiny_inertia_is_found_in_a_channel_and_in_a_shape() {
    found_and_fixed(Rule::TinyInertia, &["neck"], RUN, |it| paint(it, "tight", &["neck"], &[(Inertia, 0.1)]));
    found_and_fixed(Rule::TinyInertia, &["leftHand"], RUN, |it| body(it, "leftHand").shape = ball(0.003));
}

#[test]
fn bodies_that_overlap_at_rest_are_let_through_and_keep_their_shapes() {
    let finding = found_and_fixed(Rule::Overlap, &["head"], RUN, |project| {
        body(project, "head").shape = ball(0.2);
        project.tuning.solver.self_collision = SelfCollision::Always;
    });
    assert!(finding.severity == Severity::Error && !is_users(&finding));
}

#[test]
fn a_shape_too_small_or_too_large_for_its_mesh_is_found() {
    for radius in [0.03, 0.3] {
        assert!(is_users(
            &found_and_fixed(Rule::ShapeFit, &["head"], RUN, |it| body(it, "head").shape = ball(radius))
        ));
    }
}

#[test]
fn a_clip_past_a_limit_is_named_with_its_time() {
    let finding = found_and_fixed(Rule::ClipLimit, &["leftLowerLeg"], RUN, |project| {
        body(project, "leftLowerLeg").limit.as_mut().unwrap().twist = [-5.0, 5.0];
    });
    assert!(finding.time.is_some() && finding.message.contains("left knee"), "{finding:?}");
}

#[test]
fn a_difference_between_the_sides_is_fixed_on_the_side_that_the_user_left_alone() {
    let plants: [fn(&mut Project); 2] = [
        |project| body(project, "rightLowerArm").mass = 2.5,
        |project| paint(project, "natural", &["rightLowerArm"], &[(Muscle, 9.0), (Assist, 1.0)]),
    ];
    for plant in plants {
        assert!(!is_users(&found_and_fixed(Rule::Asymmetry, &["rightLowerArm"], RUN, plant)));
    }
}

#[test]
fn a_muscle_too_fast_for_the_step_gets_more_substeps() {
    let finding = found_and_fixed(Rule::FastMuscle, &["neck"], RUN, |it| {
        paint(it, "tight", &["neck"], &[(Muscle, 55.0)])
    });
    assert_eq!(finding.fix.unwrap().action, "Raise the substeps to 8");
}

#[test]
fn a_motor_too_weak_for_its_clip_is_found() {
    found_and_fixed(Rule::WeakMotor, &["rightUpperArm"], ["floor", "punch", "natural"], |project| {
        paint(project, "natural", &["rightUpperArm"], &[(MaxTorque, 0.1), (Support, 0.0), (Assist, 0.0)]);
    });
}

#[test]
fn values_for_a_bone_that_is_gone_are_found() {
    let finding = found_and_fixed(Rule::MissingBone, &["cape"], RUN, |it| {
        paint(it, "tight", &["cape"], &[(Muscle, 2.0)])
    });
    assert!(is_users(&finding) && finding.message.contains("\"tight\""));
}

#[test]
fn a_controller_that_launches_is_found() {
    let finding = found_and_fixed(Rule::Launch, &["hips"], RUN, |project| {
        project.tuning.balance = Some(Balance { height_i: 900.0, windup: 4.0, ..Balance::default() });
    });
    assert_eq!(finding.severity, Severity::Error);
}

fn keyed(project: &mut Project) {
    values_mut(&mut project.tuning, Some("natural")).set_all(Influence, 0.0);
}

#[test]
fn a_fist_in_a_wall_is_penetration() {
    let finding =
        found_and_fixed(Rule::Penetration, &["leftHand", "rightHand"], ["wall", "punch", "natural"], keyed);
    assert!(finding.message.contains("no Influence"), "{finding:?}");
}

#[test]
fn a_head_through_a_sign_is_tunnelling() {
    found_and_fixed(Rule::Tunnelling, &["head"], ["sign", "idle", "natural"], |project| {
        keyed(project);
        let sign = Static {
            name: "sign".into(),
            center: [0.0, 2.1, 1.0],
            half: [1.0, 0.5, 0.01],
            ..Static::default()
        };
        let keys = vec![PathKey { time: 0.0, velocity: [0.0, 0.0, 3.0], turn: [0.0; 3] }];
        let (path, length) = (RootPath { keys, ..RootPath::default() }, Length::Seconds(1.0));
        project.scenarios.push(Scenario {
            name: "sign".into(),
            statics: vec![sign],
            path,
            length,
            ..Scenario::default()
        });
    });
}

#[test]
fn a_heavy_hand_on_a_light_arm_stretches() {
    found_and_fixed(
        Rule::Stretch,
        &["rightHand", "rightLowerArm"],
        ["floor", "punch", "natural"],
        |project| {
            (body(project, "rightHand").mass, body(project, "rightLowerArm").mass) = (60.0, 0.05);
            project.tuning.solver.max_mass_ratio = 0.0;
            // Only rapier leaves gaps in joints.
            project.tuning.solver.always_full = true;
        },
    );
}

#[test]
fn an_undamped_neck_jitters() {
    let finding = found_and_fixed(Rule::Jitter, &["head"], ["turn", "idle", "natural"], |project| {
        paint(project, "natural", &["neck", "head"], &[(Damping, 0.0), (Muscle, 6.0), (Assist, 0.0)]);
    });
    assert!(finding.message.contains("Damping of 0"), "{finding:?}");
}

#[test]
fn a_body_thrown_out_of_the_others_is_a_gain_of_energy() {
    found_and_fixed(Rule::EnergyGain, &["leftHand"], ["drop", "idle", "limp"], |project| {
        (body(project, "leftHand").shape, body(project, "leftHand").mass) = (ball(0.7), 20.0);
        // The character's own solver eases it out.
        (project.tuning.solver.self_collision, project.tuning.solver.always_full) =
            (SelfCollision::Always, true);
    });
}

#[test]
fn muscles_that_a_rule_switches_on_are_no_gain_of_energy() {
    for when in [r#"{"clip": {"name": "punch"}}"#, r#""always""#] {
        let rule =
            serde_json::from_str(&format!(r#"{{"when": {when}, "profile": "natural", "fade_s": 0.2}}"#))
                .unwrap();
        let found = check(&planted(|project| project.tuning.rules.push(rule)), ["drop", "punch", "limp"]);
        assert_eq!(
            found.outcomes[0].figures().find(|it| it.0 == Rule::EnergyGain),
            Some((Rule::EnergyGain, 0.0))
        );
    }
}

#[test]
fn a_value_painted_on_every_body_is_one_finding() {
    found_and_fixed(Rule::TinyInertia, &["hips"], RUN, |it| {
        values_mut(&mut it.tuning, Some("limp")).set_all(Inertia, 0.2)
    });
}

#[test]
fn a_switch_of_profile_with_no_fade_pops() {
    let finding = found_and_fixed(Rule::Pop, &["leftHand"], ["switch", "punch", "droop"], |project| {
        let profiles = &mut project.tuning.profiles;
        profiles.insert("droop".into(), profiles["natural"].clone());
        let limp = [(Muscle, 0.0), (Support, 0.0), (Assist, 0.0), (MaxDrift, 180.0)];
        paint(project, "droop", &["leftUpperArm", "leftLowerArm"], &limp);
        keyed(project);
        let cues = vec![Cue { time: 1.0, action: Action::Profile { name: "natural".into(), fade_s: 0.0 } }];
        project.scenarios.push(Scenario { name: "switch".into(), cues, ..Scenario::default() });
    });
    assert!((finding.time.unwrap() - 1.0).abs() < 0.05, "{finding:?}");
}

#[test]
fn an_unpinned_foot_slides() {
    found_and_fixed(
        Rule::FootSlide,
        &["leftFoot", "leftToes"],
        ["start-stop", "idle", "natural"],
        |project| {
            let leg = ["leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes"];
            paint(project, "natural", &leg, &[(Pin, 0.0), (Muscle, 1.5), (RootInertia, 1.0)]);
        },
    );
}

#[test]
fn a_head_with_no_limit_corkscrews() {
    found_and_fixed(Rule::Corkscrew, &["head"], SHOVE, |project| {
        // In the character's own solver a joint has an inertia of its own, and this shove leaves it short of a half turn.
        project.tuning.solver.always_full = true;
        body(project, "head").limit = None;
        paint(project, "limp", &["head"], &[(JointFriction, 0.0)]);
    });
}

#[test]
fn repair_fixes_what_it_can_and_leaves_the_users_values_and_the_mesh_alone() {
    let document = planted(|project| {
        paint(project, "tight", &["neck"], &[(Muscle, 55.0), (Inertia, 0.1)]);
        paint(project, "tight", &["cape"], &[(Muscle, 2.0)]);
        body(project, "leftHand").shape = ball(0.012);
    });
    let repair = check::repair(&document, &Plan::only(case(&document, RUN)), &Progress::default()).unwrap();
    let (before, after) = (&document.project.tuning, &repair.document.project.tuning);
    assert!(repair.fixed.iter().any(|it| it.rule == Rule::FastMuscle) && after.solver.substeps == 8);
    assert_eq!((&after.profiles["tight"], &after.ragdoll), (&before.profiles["tight"], &before.ragdoll));
    assert!(repair.diagnosis.findings.iter().any(|it| it.rule == Rule::Asymmetry));
}

#[test]
fn repair_refuses_a_fix_that_breaks_an_expectation_in_another_take() {
    let mut document = planted(|project| paint(project, "tight", &["neck"], &[(Muscle, 55.0)]));
    let punch = case(&document, ["wall", "punch", "natural"]);
    check::approve(&mut document, &punch).unwrap();
    let approved = document.project.scenarios[1].approved.as_mut().unwrap();
    (approved.tolerance_m, approved.tolerance_deg) = (0.0002, 0.2);
    let repair = check::repair(&document, &Plan::only(case(&document, RUN)), &Progress::default()).unwrap();
    assert!(repair.diagnosis.findings[0].fix.as_ref().unwrap().is_safe());
    assert_eq!(repair.document.project, document.project);
}

#[test]
fn an_approved_take_passes_a_small_change_and_names_the_bone_of_a_large_one() {
    let mut document = healthy();
    let punch = case(&document, ["floor", "punch", "natural"]);
    let name = check::approve(&mut document, &punch).unwrap();
    assert_eq!(document.project.scenario_names()[..2], ["floor", "floor-punch-natural"]);
    assert_eq!(check::approve(&mut document, &punch).unwrap(), name);
    let unlike = |muscle: f32| {
        let mut document = document.clone();
        paint(
            &mut document.project,
            "natural",
            &["head"],
            &[(Muscle, muscle), (Support, (muscle / 3.0).min(1.0))],
        );
        check(&document, [&name, "punch", "natural"])
            .findings
            .into_iter()
            .find(|it| it.rule == Rule::Approval)
    };
    assert!(unlike(3.7).is_none());
    let finding = unlike(0.3).unwrap();
    assert_eq!((finding.severity, finding.bone.as_deref()), (Severity::Error, Some("head")));
}

#[test]
fn a_scenario_whose_clip_is_gone_is_an_error() {
    let lost = Scenario { name: "intro".into(), clip: Some("bow".into()), ..Scenario::default() };
    let document = planted(|project| project.scenarios.push(lost));
    let plan = Plan::only(Plan::whole(&document).cases.remove(0));
    let finding = check::diagnose(&document, &plan, &Progress::default()).unwrap().findings.remove(0);
    assert!(finding.rule == Rule::Unplayable && finding.message.contains("bow"), "{finding:?}");
}

#[test]
fn shards_together_cover_each_case_exactly_once() {
    let whole = Plan::whole(&healthy());
    for count in 1..=whole.cases.len() + 3 {
        let shard = |index| whole.clone().shard(format!("{index}/{count}").parse().unwrap());
        let shards: Vec<Plan> = (1..=count).map(shard).collect();
        assert_eq!(shards.iter().filter(|shard| shard.has_setup).count(), 1);
        for case in &whole.cases {
            assert_eq!(shards.iter().flat_map(|shard| &shard.cases).filter(|it| *it == case).count(), 1);
        }
    }
}

#[test]
fn a_cancelled_check_gives_no_result() {
    let (document, progress) = (healthy(), Progress::default());
    progress.cancel();
    assert!(check::diagnose(&document, &Plan::whole(&document), &progress).is_err());
}

#[test]
fn a_profile_that_nothing_holds_up_is_an_error_that_a_pin_fixes() {
    let finding = found_and_fixed(
        Rule::Stray,
        &["head", "leftHand", "rightHand"],
        ["no-hit", "idle", "empty"],
        |project| {
            project.tuning.profiles.insert("empty".into(), Default::default());
        },
    );
    assert!(finding.severity == Severity::Error && finding.message.contains("nothing holds"), "{finding:?}");
    assert!(check(&healthy(), ["no-hit", "idle", "limp"]).findings.is_empty());
}

#[test]
fn a_floor_that_lifts_a_clip_far_above_its_keys_is_an_error_that_giving_way_fixes() {
    let mut document = crate::rigs::case("under_a.glb");
    document.project.scenarios.push(Scenario { name: "pool".into(), ..Scenario::default() });
    let found = check(&document, ["pool", "fly", "natural"]).findings;
    let summary = Vec::from_iter(found.iter().map(|it| (it.rule, it.severity)));
    assert_eq!(summary, [(Rule::Flying, Severity::Error), (Rule::Stray, Severity::Error)]);
    assert!(found[0].message.contains("keyed below the floor"), "{found:?}");
    found[0].fix.as_ref().unwrap().apply(&mut document.project);
    assert!(check(&document, ["pool", "fly", "natural"]).findings.is_empty());
}

#[test]
fn a_clip_past_a_fitted_limit_is_no_finding_and_repair_widens_nothing() {
    let document = crate::rigs::mannequin();
    let repair = check::repair(&document, &Plan::whole(&document), &Progress::default()).unwrap();
    assert!(repair.diagnosis.findings.is_empty(), "{:?}", repair.diagnosis.findings);
    assert_eq!(repair.document.project, document.project);
}

#[test]
fn a_take_is_checked_as_it_plays_whatever_other_profiles_and_rules_there_are() {
    let document = planted(|project| {
        let tuning = &mut project.tuning;
        let rule = |clip: &str, profile: &str| tonus_core::authoring::Rule {
            when: tonus_core::authoring::Trigger::Clip { name: clip.into(), range_s: None },
            profile: profile.into(),
            fade_s: 0.1,
        };
        tonus_lab::model::profiles::add_presets(tuning, |_| true);
        tuning.rules.extend([rule("run", "beam"), rule("punch", "slide")]);
        let cues = vec![
            Cue { time: 0.5, action: Action::Play { clip: "punch".into(), fade_s: 0.1 } },
            Cue { time: 0.9, action: Action::Profile { name: "tight".into(), fade_s: 0.1 } },
        ];
        project.scenarios.push(Scenario {
            name: "mixed".into(),
            clip: Some("run".into()),
            cues,
            ..Scenario::default()
        });
    });
    let (mut document, names) = (document, ["mixed", "run", "natural"]);
    let mixed = case(&document, names);
    check::approve(&mut document, &mixed).unwrap();
    let approved = document.project.scenarios[0].approved.as_mut().unwrap();
    (approved.tolerance_m, approved.tolerance_deg) = (0.0002, 0.2);
    let found = check(&document, names);
    assert!(found.outcomes[0].figures().any(|(rule, figure)| rule == Rule::Approval && figure < 1.0));
}

#[test]
fn a_fix_may_add_a_value_that_is_set_nowhere_but_not_change_one_that_is() {
    let stray = |max_lag: Option<f32>| {
        let document = planted(|project| {
            let all = &mut values_mut(&mut project.tuning, Some("natural")).all.0;
            all.extend([(Muscle, 1.0), (Assist, 0.0), (MaxDrift, 180.0)]);
            all.remove(&MaxLag);
            all.extend(max_lag.map(|value| (MaxLag, value)));
        });
        let found = check(&document, ["floor", "punch", "natural"]).findings;
        found.iter().find(|it| it.rule == Rule::Stray).unwrap_or_else(|| panic!("{found:?}")).clone()
    };
    let unset = stray(None);
    assert!(unset.fix.as_ref().unwrap().action.contains("Max lag") && !is_users(&unset), "{unset:?}");
    assert_eq!(unset.message.matches(':').count(), 1, "{}", unset.message);
    assert!(is_users(&stray(Some(150.0))));
}
