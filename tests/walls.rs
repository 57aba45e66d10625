//! The world wins: limbs slide along walls that the keyframes pass through.

use crate::harness::*;
use glam::Vec3;
use tonus_core::Event;
use tonus_lab::Document;
use tonus_lab::scenario::Static;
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
    let walls = &take.shot.scenario.statics;
    let depths = per_frame(take, |frame| {
        let detail = frame.detail();
        let of_shapes = |wall: &Static, frames: &[tonus_core::authoring::Rigid]| {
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
        let wall = &take.shot.scenario.statics[0];
        let deepest = per_frame(&take, |frame| {
            let detail = frame.detail();
            let frames = detail.bodies.iter().chain(detail.states.iter().map(|state| &state.simulated));
            frames.map(|frame| depth(wall, frame.position)).fold(f32::MIN, f32::max)
        });
        assert!(gave_up(&take) && *deepest.last().unwrap() < 0.0, "{profile}, {influence}");
        assert!(take.metrics().penetration_m <= 0.01, "{profile}, {influence}: {:?}", take.metrics());
    }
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
