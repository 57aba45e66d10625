//! The droid on the mannequin's back.

use super::{body, furthest_from_keys, greatest, play};
use crate::harness::{mannequin, per_frame, sample};
use rapier3d::parry::query;
use rapier3d::prelude::{Collider, Pose};
use tonus_core::authoring::{Channel, Rigid, collider_for};
use tonus_lab::model::scenario::{Scenario, stock};
use tonus_lab::take::{Frame, Take};

/// The least gap between the droid's head and its carrier, in metres; negative inside.
fn head_clearance(take: &Take) -> f32 {
    let head = body(take, "head");
    let own = collider_for(&take.shot.ragdoll().bodies[head].shape);
    let carriers: Vec<_> =
        take.others[0].shot.ragdoll().bodies.iter().map(|it| collider_for(&it.shape)).collect();
    let pose = |collider: &Collider, frame: &Rigid| {
        Pose::from_parts(frame.position, frame.rotation) * *collider.position()
    };
    let clearance = |frame: &Frame| {
        let at = pose(&own, &frame.detail().bodies[head]);
        let contacts = carriers.iter().zip(frame.carrier.as_ref().unwrap().detail().bodies).filter_map(
            |(other, placed)| {
                query::contact(&at, own.shape(), &pose(other, placed), other.shape(), 1.0).unwrap()
            },
        );
        contacts.map(|contact| contact.dist).fold(f32::MAX, f32::min)
    };
    per_frame(take, clearance).into_iter().fold(f32::MAX, f32::min)
}

#[test]
fn the_droids_head_stays_out_of_its_carrier_who_moves_as_if_alone() {
    let document = sample("companion");
    assert!((document.project.tuning.ragdoll.height - 0.85 * 0.45).abs() < 0.005);
    for scenario in &document.project.scenarios {
        let take = play(&document, &scenario.name);
        assert!(head_clearance(&take) > 0.0, "{}: {}", scenario.name, head_clearance(&take));
        assert!(furthest_from_keys(&take, body(&take, "leftFoot")) < 1e-4);
        assert!(furthest_from_keys(&take, body(&take, "head")) > 0.005);

        let mut alone = mannequin();
        let clip = scenario.carrier.as_ref().unwrap().clip.clone();
        alone.project.scenarios = vec![Scenario { clip, profile: None, carrier: None, ..scenario.clone() }];
        assert_eq!(take.others[0].metrics().hash, play(&alone, &scenario.name).metrics().hash);
    }
}

#[test]
fn the_carriers_back_stops_a_floppy_droid_in_a_sudden_stop() {
    let mut document = sample("companion");
    let riding = document.project.tuning.profiles.get_mut("riding").unwrap();
    riding.curves.clear();
    riding.values.set_all(Channel::Muscle, 1.0);
    document.project.scenarios[0].path = stock("start-stop", 1.0).unwrap().path;
    let clearance = head_clearance(&play(&document, "run"));
    assert!((-0.01..0.003).contains(&clearance), "{clearance} m");
}

#[test]
fn the_droids_range_narrows_with_speed() {
    let mut document = sample("companion");
    document.project.tuning.profiles.get_mut("riding").unwrap().values.set_all(Channel::Muscle, 1.5);
    let [run, walk] = ["run", "walk"].map(|scenario| {
        let take = play(&document, scenario);
        let spine = body(&take, "spine");
        greatest(per_frame(&take, |frame| frame.deviations().nth(spine).unwrap()))
    });
    assert!(run < 12.0 && walk > 15.0, "{run}° at a run, and {walk}° at a walk");
}
