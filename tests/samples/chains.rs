//! Make chain.

use super::{body, deviations, greatest};
use crate::harness::{per_frame, real_rig, refusal, sample, succeed, take};
use tonus_core::authoring::{Channel, Trigger};
use tonus_lab::Document;
use tonus_lab::chain::{Preset, make_chain};
use tonus_lab::library::Source;
use tonus_lab::reimport::{refit, reimport};

fn passengers(document: &Document) -> Vec<&str> {
    let bodies = document.project.tuning.ragdoll.bodies.iter();
    let mut bones: Vec<&str> = bodies.filter(|body| body.passenger).map(|body| body.bone.as_str()).collect();
    bones.sort_unstable();
    bones
}

fn check_tail(mut document: Document, bone: &str, [idle, run]: [&str; 2]) {
    let chain = make_chain(&mut document, bone, Preset::Tail).unwrap();
    let ramp = take(&document, "speed-ramp", run, "natural", &[]);
    let tip = body(&ramp, chain.bones.last().unwrap());
    let swings = deviations(&ramp, tip);
    let [slow, medium, fast] = [0, 90, 240].map(|from| swings[from..][..60].iter().sum::<f32>() / 60.0);
    assert!(1.2 * slow < medium && 1.2 * medium < fast && fast > 10.0, "{slow}°, {medium}° and {fast}°");

    let rest = take(&document, "floor", idle, "natural", &[]);
    let bend = |link: &String| {
        let (link, host) = (body(&rest, link), rest.shot.ragdoll().parent_of(body(&rest, bone)).unwrap());
        greatest(per_frame(&rest, |frame| {
            let [drawn, keyed] =
                [frame.detail().bodies, frame.detail().ghost_bodies].map(|it| it[host].inverse() * it[link]);
            drawn.angle_to(&keyed).to_degrees()
        }))
    };
    let worst = greatest(chain.bones.iter().map(bend));
    assert!(worst < 1.0, "{worst}° at rest");

    let ragdoll = &mut document.project.tuning.ragdoll;
    ragdoll.bodies.retain(|body| !chain.bones.contains(&body.bone));
    ragdoll.no_collision.retain(|pair| pair.iter().all(|bone| !chain.bones.contains(bone)));
    let [with, without] = [ramp, take(&document, "speed-ramp", run, "natural", &[])]
        .map(|take| per_frame(&take, |frame| frame.detail().bodies.to_vec()));
    let pairs = with.iter().zip(&without).flat_map(|(with, without)| with.iter().zip(without));
    let apart = greatest(pairs.map(|(a, b)| a.position.distance(b.position)));
    assert!(apart < 0.001, "the host moved by {apart} m");
}

#[test]
fn a_tail_swings_more_with_speed_holds_its_shape_at_rest_and_leaves_its_host_alone() {
    check_tail(sample("quadruped"), "tail1", ["idle", "run"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_does_the_real_foxs_tail() {
    check_tail(Document::open(&real_rig("gltf/fox.glb")).unwrap(), "b_Tail01_012", ["Survey", "Run"]);
}

#[test]
fn a_chain_survives_saving_a_refit_and_a_reimport_with_renamed_bones() {
    let (folder, document) = (tempfile::tempdir().unwrap(), sample("tail"));
    let file = folder.path().join("tail.tonus");
    document.save(&file).unwrap();
    let mut opened = Document::open(&file).unwrap();
    assert_eq!(opened.project.tuning, document.project.tuning);

    opened.project.placement.scale *= 1.5;
    refit(&mut opened).unwrap();
    assert_eq!(passengers(&opened), ["leftEar1", "rightEar1", "tail1"]);
    assert_eq!(opened.project.tuning.profiles["tail"], document.project.tuning.profiles["tail"]);

    let mut rig = tonus_assets::quadruped();
    let bones = rig.skeleton.names().iter().zip(rig.skeleton.parents()).zip(rig.skeleton.rest_pose());
    let renamed = bones.map(|((name, &parent), &rest)| tonus_core::Bone {
        name: name.replace("tail", "brush"),
        parent,
        rest,
    });
    rig.skeleton = tonus_core::Skeleton::new(renamed.collect::<Vec<_>>()).unwrap();
    let (next, _) = reimport(&opened, Source::generated("next", &rig).unwrap(), Vec::new()).unwrap();
    assert_eq!(passengers(&next), ["brush1", "leftEar1", "rightEar1"]);
    let profile = &next.project.tuning.profiles["tail"];
    assert!(profile.values.own("brush6", Channel::Muscle) < profile.values.own("brush1", Channel::Muscle));
    assert!(profile.curves[0].bodies.iter().all(|bone| next.project.tuning.ragdoll.find(bone).is_some()));
}

#[test]
fn making_a_chain_again_replaces_it_and_every_chain_is_fully_on() {
    let mut document = sample("tail");
    make_chain(&mut document, "tail1", Preset::Hair).unwrap();
    let tuning = &document.project.tuning;
    assert!(
        !tuning.profiles.contains_key("tail") && tuning.rules.iter().all(|rule| rule.when == Trigger::Always)
    );
    let mut priorities: Vec<i32> =
        tuning.rules.iter().map(|rule| tuning.profiles[&rule.profile].priority).collect();
    priorities.dedup();
    assert_eq!(priorities.len(), 3);
    assert_eq!(passengers(&document), ["leftEar1", "rightEar1", "tail1"]);
}

#[test]
fn a_biped_whose_ragdoll_is_full_still_gets_a_chain() {
    let mut document = sample("mannequin");
    let chain = make_chain(&mut document, "leftMiddleProximal", Preset::Tail).unwrap();
    assert_eq!(passengers(&document), [chain.bones[0].as_str()]);
    refit(&mut document).unwrap();
    assert!(chain.bones.iter().all(|bone| document.project.tuning.ragdoll.find(bone).is_some()));
}

#[test]
fn the_command_makes_a_chain_and_a_refusal_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("q.tonus"));
    sample("quadruped").save(&file).unwrap();
    let before = std::fs::read(&file).unwrap();
    assert!(refusal(folder, "chain q.tonus tale").contains("tail1"));
    assert!(refusal(folder, "chain q.tonus neck").contains("would take in the character's neck"));
    assert!(refusal(folder, "chain q.tonus tail1 --preset cape").contains("hair"));
    assert!(refusal(folder, "chain quadruped.glb tail1").contains("tonus new"));
    assert_eq!(std::fs::read(&file).unwrap(), before);

    succeed(folder, "chain q.tonus leftEar1 --preset ear");
    let document = Document::open(&file).unwrap();
    assert_eq!(passengers(&document), ["leftEar1"]);
    assert!(document.project.tuning.profiles.contains_key("ear"));
}
