//! The world wins: limbs slide along walls that the keyframes pass through.

use crate::harness::*;
use glam::Vec3;
use tonus_core::Event;
use tonus_core::authoring::{self, Rigid};
use tonus_core::rapier_0_36::rapier3d::parry::query;
use tonus_core::rapier_0_36::rapier3d::prelude::Pose;
use tonus_lab::Document;
use tonus_lab::model::scenario::Static;
use tonus_lab::take::Take;

/// How far a point is behind the face of a wall that looks toward the origin.
fn depth(wall: &Static, point: Vec3) -> f32 {
    wall.frame().inverse().point(point).z + wall.half[2]
}

fn gave_up(take: &Take) -> bool {
    take.events().any(|(_, event)| *event == Event::GaveUp)
}

/// The deepest of the ghost's shapes, and of the drawn skin.
fn ghost_and_skin_depth(take: &Take) -> (f32, f32) {
    let walls = &take.shot.objects.statics;
    let depths = per_frame(take, |frame| {
        let detail = frame.detail();
        let of_shapes = |wall: &Static, frames: &[Rigid]| {
            let bodies = take.binding.bodies.iter().zip(frames);
            bodies
                .map(|(body, frame)| {
                    depth(wall, body.deepest_point(frame, wall.frame().rotation * Vec3::NEG_Z))
                })
                .fold(f32::MIN, f32::max)
        };
        let mut skin = 0.0_f32;
        for wall in walls.iter().filter(|wall| of_shapes(wall, detail.bodies) > -0.05) {
            let vertices =
                take.shot.library.rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(detail.bones));
            let (origin, normal) = (depth(wall, Vec3::ZERO), wall.frame().rotation * Vec3::Z);
            skin = vertices.map(|vertex| origin + vertex.dot(normal)).fold(skin, f32::max);
        }
        (walls.iter().map(|wall| of_shapes(wall, detail.ghost_bodies)).fold(0.0, f32::max), skin)
    });
    depths.into_iter().fold((0.0, 0.0), |most, depth| (most.0.max(depth.0), most.1.max(depth.1)))
}

fn assert_slides(document: &Document, [death, strikes @ ..]: [&str; 3]) {
    for scenario in ["wall", "angled-wall", "corner", "mesh-wall"] {
        for (clip, influence) in [death]
            .iter()
            .chain(&strikes)
            .flat_map(|clip| [(clip, "all.influence=1"), (clip, "all.influence=0.5")])
        {
            let take = take(document, scenario, clip, "natural", &[influence]);
            let ((ghost, skin), metrics) = (ghost_and_skin_depth(&take), take.metrics());
            let case = format!("{scenario}, {clip}, {influence}: ghost {ghost}, skin {skin}, {metrics:?}");
            assert!(ghost >= 0.1 && metrics.penetration_m <= 0.01 && skin <= 0.04, "{case}");
            if *clip == death {
                // Half a second after the clip's end, a body that buzzed would still be moving.
                assert!(metrics.jitter_mps < 0.02, "{case}");
            } else {
                assert!(!gave_up(&take), "{case}");
            }
        }
    }
}

fn assert_stops_at_a_thin_wall(document: &Document, clip: &str) {
    for (profile, influence) in
        [("natural", "all.influence=1"), ("natural", "all.influence=0.5"), ("tight", "all.influence=1")]
    {
        let take = take(document, "thin-wall", clip, profile, &[influence]);
        let wall = &take.shot.objects.statics[0];
        let deepest = per_frame(&take, |frame| {
            let detail = frame.detail();
            let frames = detail.bodies.iter().chain(detail.states.iter().map(|state| &state.simulated));
            frames.map(|frame| depth(wall, frame.position)).fold(f32::MIN, f32::max)
        });
        assert!(gave_up(&take) && *deepest.last().unwrap() < 0.0, "{profile}, {influence}");
        assert!(take.metrics().penetration_m <= 0.01, "{profile}, {influence}: {:?}", take.metrics());
    }
}

/// The most by which two drawn bodies that may collide are deeper in each other than the ghost's are.
fn deepest_in_itself(take: &Take) -> f32 {
    let ragdoll = &authoring::file(&take.binding.tuning).ragdoll;
    let colliders: Vec<_> = ragdoll.bodies.iter().map(|body| authoring::collider_for(&body.shape)).collect();
    let collides = |&[a, b]: &[usize; 2]| {
        let is_listed = |pair: &[String; 2]| [a, b].iter().all(|&it| pair.contains(&ragdoll.bodies[it].bone));
        take.binding.bodies[b].parent != Some(a) && !ragdoll.no_collision.iter().any(is_listed)
    };
    let pairs: Vec<_> =
        (0..colliders.len()).flat_map(|b| (0..b).map(move |a| [a, b])).filter(collides).collect();
    let overlap = |frames: &[Rigid], [a, b]: [usize; 2]| {
        let pose = |it: usize| {
            Pose::from_parts(frames[it].position, frames[it].rotation) * *colliders[it].position()
        };
        let contact = query::contact(&pose(a), colliders[a].shape(), &pose(b), colliders[b].shape(), 0.0);
        contact.unwrap().map_or(0.0, |contact| -contact.dist)
    };
    let depths = per_frame(take, |frame| {
        let detail = frame.detail();
        let added =
            pairs.iter().map(|&pair| overlap(detail.bodies, pair) - overlap(detail.ghost_bodies, pair));
        added.fold(0.0, f32::max)
    });
    depths.into_iter().fold(0.0, f32::max)
}

/// Steps sideways until the keys have a whole arm in a wall.
fn assert_keeps_its_arm_out_of_its_trunk(mut document: Document, [idle, walk]: [&str; 2]) {
    let squeeze = serde_json::json!({
        "name": "squeeze", "length": {"seconds": 2},
        "path": {"start": [-0.4, 0, 0], "keys": [
            {"time": 0, "velocity": [0.8, 0, 0]}, {"time": 0.5, "velocity": [0.8, 0, 0]},
            {"time": 0.51, "velocity": [0, 0, 0]}]},
        "statics": [{"name": "wall", "center": [0.3, 1.2, 0], "turn": [90, 0, 0], "half": [2, 1.2, 0.1]}],
    });
    document.project.scenarios.push(serde_json::from_value(squeeze).unwrap());
    for (clip, profile) in [(idle, "tight"), (idle, "natural"), (walk, "tight"), (walk, "natural")] {
        let take = take(&document, "squeeze", clip, profile, &[]);
        let (inside, (ghost, _), metrics) =
            (deepest_in_itself(&take), ghost_and_skin_depth(&take), take.metrics());
        let case = format!("{clip}, {profile}: {inside} m inside, ghost {ghost}, {metrics:?}");
        assert!(
            ghost >= 0.05 && inside <= 0.01 && metrics.penetration_m <= 0.01 && !gave_up(&take),
            "{case}"
        );
    }
}

#[test]
fn a_wall_does_not_press_the_mannequins_arm_into_its_trunk() {
    assert_keeps_its_arm_out_of_its_trunk(mannequin(), ["idle", "walk"]);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_wall_does_not_press_a_real_rigs_arm_into_its_trunk() {
    assert_keeps_its_arm_out_of_its_trunk(ual(), ["Idle_Loop", "Walk_Loop"]);
}

#[test]
fn the_mannequin_slides_along_walls() {
    assert_slides(&mannequin(), ["death", "punch", "swing"]);
    assert_stops_at_a_thin_wall(&mannequin(), "run");
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn a_real_rig_slides_along_walls() {
    assert_slides(&ual(), ["Death01", "Punch_Cross", "Sword_Attack"]);
    assert_stops_at_a_thin_wall(&ual(), "Sprint_Loop");
}
