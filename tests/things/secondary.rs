//! Skirts, jiggle, and cloth that is a mesh of the rig.

use super::*;
use tonus::drawing::Models;
use tonus_core::authoring::{Shape, collider_for};
use tonus_lab::edit::chain::{Preset, make_chain};
use tonus_lab::edit::equipment::{self, MeshKind};

fn skirted() -> Rig {
    let mut rig = tonus_assets::mannequin();
    for (strand, joint) in (0..10).flat_map(|strand| (0..4).map(move |joint| (strand, joint))) {
        let (sine, cosine) = libm::sincosf((36.0 * strand as f32).to_radians());
        let flare = 1.0 + 0.15 * joint as f32;
        let parent = if joint == 0 { "hips".to_owned() } else { format!("panel{strand}_{}", joint - 1) };
        let at = Vec3::new(0.2 * sine * flare, 1.0 - 0.14 * joint as f32, 0.15 * cosine * flare);
        add_bone(&mut rig, &format!("panel{strand}_{joint}"), &parent, at);
    }
    rig
}

/// The share of frames on which a strand's line is inside a thigh, and the highest that a hem gets from the hips.
fn in_thighs(take: &Take) -> (f32, f32) {
    let (names, bodies) = (take.binding.skeleton.names(), &take.shot.ragdoll().bodies);
    let links = take.binding.skeleton.parents().iter().enumerate();
    let links = Vec::from_iter(
        links.filter_map(|(bone, parent)| Some((bone, parent.filter(|&it| names[it].starts_with("panel"))?))),
    );
    let thighs = ["leftUpperLeg", "rightUpperLeg"].map(|bone| take.shot.ragdoll().find(bone).unwrap());
    let mut highest = f32::MIN;
    let frames = per_frame(take, |frame| {
        let at = |bone: usize| Vec3::from(frame.detail().bones[bone].translation);
        let hems = links.iter().filter(|it| names[it.0].ends_with("_3"));
        highest = hems.map(|it| at(it.0).y - bone_at(take, frame, "hips").y).fold(highest, f32::max);
        thighs.into_iter().any(|thigh| {
            assert!(matches!(bodies[thigh].shape, Shape::Capsule { .. }));
            let (solid, inward) =
                (collider_for(&bodies[thigh].shape), frame.detail().bodies[thigh].inverse());
            let mut points = links
                .iter()
                .flat_map(|&(bone, parent)| [0.0, 0.33, 0.67].map(|it| at(bone).lerp(at(parent), it)));
            points.any(|point| solid.shape().contains_point(solid.position(), inward.point(point)))
        })
    });
    (frames.iter().filter(|it| **it).count() as f32 / frames.len() as f32, highest)
}

#[test]
fn a_skirt_is_found_by_its_shape_and_stays_out_of_the_thighs_and_below_the_ribs() {
    let document = project_of(&skirted());
    let strands = document.project.tuning.ragdoll.bodies.iter().filter_map(|body| body.strand.as_ref());
    assert_eq!(strands.filter(|strand| strand.beside.is_some()).count(), 30);
    for (scenario, clip) in [("floor", "walk"), ("floor", "run"), ("start-stop", "run")] {
        let (share, hem) = in_thighs(&take(&document, scenario, clip, "natural", &[]));
        println!("{scenario}, {clip}: {share}, {hem} m");
        assert!(share <= 0.02 && hem < 0.2, "{scenario}, {clip}: {share}, {hem} m");
    }
    assert!(in_thighs(&take(&document, "floor", "run", "natural", &["all.influence=0"])).0 > 0.3);
}

#[test]
fn a_script_makes_a_skirt_with_no_bone_named() {
    let folder = folder_with_mannequin();
    assert!(refusal(folder.path(), "chain mannequin.tonus --preset skirt").contains("no strands"));
    assert!(refusal(folder.path(), "chain mannequin.tonus --preset hair").contains("first bone"));
    project_of(&skirted()).save(&folder.path().join("a.tonus")).unwrap();
    succeed(folder.path(), "chain a.tonus --preset skirt");
}

#[test]
fn a_belly_bounces_in_a_run_without_moving_the_body() {
    let mut rig = tonus_assets::mannequin();
    add_bone(&mut rig, "belly", "spine", Vec3::new(0.0, 1.08, 0.1));
    let plain = project_of(&rig);
    let mut document = plain.clone();
    make_chain(&mut document, "belly", Preset::Jiggle).unwrap();
    let [firm, soft] = [&plain, &document].map(|it| take(it, "floor", "run", "natural", &[]));
    let apart = |bone| {
        path_of(&firm, bone)
            .into_iter()
            .zip(path_of(&soft, bone))
            .map(|(a, b)| a.distance(b))
            .fold(0.0, f32::max)
    };
    assert!(
        (0.005..0.06).contains(&apart("belly")) && apart("head") < 1e-4,
        "{}, {}",
        apart("belly"),
        apart("head")
    );
}

#[test]
fn the_rigs_own_cape_trails_in_a_run_and_its_top_stays_on() {
    let mut document = soldier();
    equipment::make(&mut document, "Cape", MeshKind::Cloth).unwrap();
    let drawable = Models::default().drawable(take(&document, "speed-ramp", "run", "natural", &[]));
    let (moment, meshes) = (drawable.moment(drawable.take.duration()), &document.library.rig.meshes);
    let place = meshes.iter().position(|mesh| mesh.name == "Cape").unwrap();
    let (moved, rigid) =
        (&moment.drawn().moved[&place], meshes[place].skinned_positions(moment.frame.detail().bones));
    for ((rest, moved), rigid) in meshes[place].positions.iter().zip(moved).zip(rigid) {
        let way = rigid.distance((*moved).into());
        assert!(if rest[1] > 1.0 { way < 0.01 } else { way > 0.1 }, "{rest:?}: {way} m");
    }
}

#[test]
fn a_script_changes_the_rigs_own_cape_and_jiggles_a_bone_of_the_trunk() {
    let folder = tempfile::tempdir().unwrap();
    soldier().save(&folder.path().join("a.tonus")).unwrap();
    for line in [
        "cloth a.tonus cape --mesh Cape",
        "cloth a.tonus cape --stiffness 0.8",
        "chain a.tonus spine --preset jiggle",
    ] {
        succeed(folder.path(), line);
    }
    let tuning = Document::open(&folder.path().join("a.tonus")).unwrap().project.tuning;
    assert_eq!(
        Vec::from_iter(tonus_lab::model::cloth::sheets(&tuning).unwrap().iter().map(|it| it.stiffness)),
        [0.8]
    );
    assert_eq!(tuning.value(Some("jiggle"), "spine", tonus_core::authoring::Channel::Jiggle), 0.6);
    assert_eq!(tuning.ragdoll, soldier().project.tuning.ragdoll);
}
