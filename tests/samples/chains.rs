//! Make chain.

use super::{body, deviations, greatest};
use crate::harness::{per_frame, real_rig, refusal, sample, succeed, take};
use tonus_core::authoring::{Channel, Rigid, Trigger};
use tonus_lab::Document;
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::edit::reimport::{refit, reimport};
use tonus_lab::model::source::Source;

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
    assert!(profile.values.own("brush6", Channel::Muscle) > profile.values.own("brush1", Channel::Muscle));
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

/// The mean angle of the tip of a tail against its keys, apart from what its host does.
fn swing(document: &Document, [first, tip]: [&str; 2], clip: &str, settings: &[&str]) -> f32 {
    let take = take(document, "no-hit", clip, "natural", settings);
    let host = take.binding.bodies[take.shot.ragdoll().parent_of(body(&take, first)).unwrap()].bone;
    let tip = take.binding.skeleton.find(tip).unwrap();
    let angles = per_frame(&take, |frame| {
        let [drawn, keyed] = [frame.detail().bones, frame.detail().ghost_bones]
            .map(|bones| Rigid::of(&bones[host]).inverse() * Rigid::of(&bones[tip]));
        drawn.angle_to(&keyed).to_degrees()
    });
    angles.iter().sum::<f32>() / angles.len() as f32
}

/// The mean distance of a bone from its keys.
fn distance(document: &Document, bone: &str, clip: &str) -> f32 {
    let take = take(document, "no-hit", clip, "natural", &[]);
    let bone = take.binding.skeleton.find(bone).unwrap();
    let distances = per_frame(&take, |frame| {
        let [drawn, keyed] =
            [frame.detail().bones, frame.detail().ghost_bones].map(|it| Rigid::of(&it[bone]));
        drawn.position.distance(keyed.position)
    });
    distances.iter().sum::<f32>() / distances.len() as f32
}

fn assert_swings_more_than_before(document: &Document, bones: [&str; 2], clips: [&str; 2]) {
    for (preset, clip) in [Preset::Tail, Preset::Ear, Preset::Hair]
        .into_iter()
        .flat_map(|preset| clips.map(|clip| (preset, clip)))
    {
        let mut chained = document.clone();
        make_chain(&mut chained, bones[0], preset).unwrap();
        let [before, after] = [document, &chained].map(|document| swing(document, bones, clip, &[]));
        assert!(after > 1.2 * before, "{preset:?}, {clip}: {before}° before, and {after}° after");
        if preset == Preset::Tail {
            let [before, after] = [document, &chained].map(|document| distance(document, bones[1], clip));
            assert!(after > 1.5 * before, "{clip}: {before} m before, and {after} m after");
        }
    }
}

#[test]
fn a_chain_swings_more_than_before_on_a_clip_that_runs_on_the_spot() {
    assert_swings_more_than_before(&sample("quadruped"), ["tail1", "tail6"], ["walk", "run"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn so_does_a_real_foxs() {
    let fox = Document::open(&real_rig("gltf/fox.glb")).unwrap();
    assert_swings_more_than_before(&fox, ["b_Tail01_012", "b_Tail03_014"], ["Walk", "Run"]);
}

#[test]
fn a_set_reaches_a_chains_values_and_its_curve() {
    let swing = |settings: &[&str]| swing(&sample("tail"), ["tail1", "tail6"], "run", settings);
    let plain = swing(&[]);
    assert!(swing(&["tail.muscle=12"]) < 0.3 * plain && swing(&["tail.assist=1"]) < 0.5 * plain);
    assert!(swing(&["all.influence=0"]) < 0.01);
}

#[test]
fn tuning_reaches_a_chain_that_is_asked_for_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file, before) =
        (folder.path(), folder.path().join("t.tonus"), sample("tail").project.tuning);
    sample("tail").save(&file).unwrap();
    let saved = || Document::open(&file).unwrap().project.tuning;
    let tune = "tune t.tonus --scenario floor --clip run --goal tracking_deg=3";
    for flags in
        ["--bodies tail --save calm", "--bodies tail --save natural", "--set tail.drag=3 --save calm"]
    {
        let message = refusal(folder, &format!("{tune} {flags}"));
        assert!(message.contains("--save tail") && message.contains("--force"), "{message}");
        assert!(!message.contains("tried") && saved() == before, "{flags}");
    }
    assert!(refusal(folder, &format!("{tune} --bodies legs --save tail")).contains("its own bodies"));

    let changed = || {
        let profiles = saved().profiles.into_iter();
        Vec::from_iter(profiles.filter(|(name, it)| before.profiles.get(name) != Some(it)).map(|it| it.0))
    };
    for (flags, profiles) in [
        ("--save calm --force", &["calm", "tail"][..]),
        ("--save tail --profile tight", &["tail"]),
        ("--save tail", &["tail"]),
    ] {
        sample("tail").save(&file).unwrap();
        succeed(folder, &format!("{tune} --bodies tail {flags}"));
        assert_eq!(changed(), profiles, "{flags}");
        let (old, new) = (&before.profiles["tail"], &saved().profiles["tail"]);
        assert!(new.values.bodies.keys().eq(old.values.bodies.keys()) && new.priority == old.priority);
    }

    let chain = saved().profiles["tail"].clone();
    succeed(folder, "tune t.tonus --scenario floor --clip run --goal tracking_deg=3 --save natural");
    assert_eq!(saved().profiles["tail"], chain);
}

#[test]
fn making_a_chain_again_keeps_what_was_edited_in_it() {
    let mut document = sample("tail");
    let tuning = &mut document.project.tuning;
    let profile = tuning.profiles.get_mut("tail").unwrap();
    profile.values.set("tail2", Channel::Muscle, 7.5);
    profile.curves[0].response.points[0][1] = 0.9;
    tonus_lab::edit::bodies::on(&mut tuning.ragdoll, "tail3").unwrap().mass = 0.77;
    let edited = document.project.tuning.clone();
    assert_eq!(make_chain(&mut document, "tail1", Preset::Tail).unwrap().kept, 2);
    assert_eq!(document.project.tuning, edited);

    make_chain(&mut document, "tail1", Preset::Hair).unwrap();
    let (tuning, old) = (&document.project.tuning, &edited.profiles["tail"]);
    let hair = &tuning.profiles["hair"];
    assert_eq!((hair.values.own("tail2", Channel::Muscle), &hair.curves), (Some(7.5), &old.curves));
    assert_ne!(hair.values.own("tail2", Channel::Drag), old.values.own("tail2", Channel::Drag));
    assert_eq!(tuning.ragdoll.bodies[tuning.ragdoll.find("tail3").unwrap()].mass, 0.77);
}
