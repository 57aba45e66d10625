//! Crowds: where their members are, that threads change nothing, and their limits.

use crate::harness::{mannequin, simulate};
use glam::Vec3;
use tonus_lab::Document;
use tonus_lab::model::scenario::{Crowd, Detail, Length, Scenario};
use tonus_lab::take::{Frame, Shot, Simulation, Take, TakeRequest};

const FEW: Crowd = Crowd { count: 5, ..Crowd::USUAL };

fn running(crowd: Crowd, seconds: f32) -> Document {
    let mut document = mannequin();
    let (clip, length) = (Some("run".into()), Length::Seconds(seconds));
    document.project.scenarios =
        vec![Scenario { name: "many".into(), clip, length, crowd: Some(crowd), ..Scenario::default() }];
    document
}

fn with_crowd(document: &Document, request: &TakeRequest) -> Take {
    Simulation::with_crowd(Shot::new(document, request).unwrap()).unwrap().finish().unwrap()
}

#[test]
fn a_crowd_has_the_same_bits_on_any_number_of_threads_and_leaves_the_first_character_alone() {
    let (document, request) = (running(FEW, 0.2), TakeRequest::default());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let take = pool.install(|| with_crowd(&document, &request));
        [&take].into_iter().chain(&take.others).map(|it| it.metrics().hash).collect::<Vec<_>>()
    });
    assert!(one.len() == 5 && one == three);
    assert_eq!(one[0], simulate(&document, &request).metrics().hash);
}

#[test]
fn each_member_has_its_own_place_facing_and_moment_of_the_clip() {
    let take = with_crowd(&running(FEW, 0.1), &TakeRequest::default());
    let mut knees = Vec::new();
    for (take, member) in take.others.iter().zip(FEW.members()) {
        let mut frame = Frame::default();
        take.frame(0.0, &mut frame);
        let (bodies, forward) = (frame.detail().bodies, frame.root.rotation * Vec3::Z);
        assert!(bodies[0].position.with_y(0.0).distance(member.offset) < 0.15);
        assert!((forward.x.atan2(forward.z).to_degrees() - member.yaw).abs() < 0.01);
        knees.push(
            frame.root.inverse().point(bodies[take.shot.ragdoll().find("leftLowerLeg").unwrap()].position).z,
        );
    }
    knees.sort_by(f32::total_cmp);
    assert!(knees[3] - knees[0] > 0.1, "{knees:?}");
}

#[test]
fn no_two_of_the_largest_crowd_start_within_half_a_spacing_and_a_seed_moves_them() {
    let crowd = Crowd { count: *Crowd::COUNTS.end(), spacing: 1.0, ..FEW };
    let places: Vec<Vec3> = crowd.members().map(|member| member.offset).chain([Vec3::ZERO]).collect();
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.5), "{index}");
    }
    assert!(Crowd { seed: 1, ..crowd }.members().zip(crowd.members()).all(|(a, b)| a.offset != b.offset));
}

#[test]
fn a_crowd_that_is_too_large_or_outlasts_the_memory_of_a_take_is_refused() {
    for (crowd, seconds, cause) in [
        (Crowd { count: 1001, ..FEW }, 1.0, "from 2 to 1000"),
        (Crowd { count: 1000, ..FEW }, 60.0, "make the crowd smaller"),
        (Crowd { spacing: f32::NAN, ..FEW }, 1.0, "crowd spacing"),
    ] {
        let refusal = Shot::new(&running(crowd, seconds), &TakeRequest::default()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn detail_falls_with_distance_and_a_request_can_lower_it_for_all() {
    let document = running(Crowd { count: 8, spacing: 1.0, full_within: Some(0.7), ..FEW }, 0.2);
    let mut near_and_far = document.clone();
    near_and_far.project.scenarios[0].crowd.as_mut().unwrap().full_within = Some(1.3);
    let levels = |take: &Take| take.others.iter().map(|it| it.shot.detail).collect::<Vec<_>>();
    let [tight, wide] = [&document, &near_and_far].map(|it| with_crowd(it, &TakeRequest::default()));
    assert_eq!(
        (levels(&wide)[0], levels(&wide)[6], levels(&tight)[6]),
        (Detail::Full, Detail::Reduced, Detail::Keys)
    );

    let keys =
        with_crowd(&near_and_far, &TakeRequest { detail: Some(Detail::Keys), ..TakeRequest::default() });
    let strays = |take: &Take| take.metrics().tracking_deg > 0.1;
    assert!(strays(&wide) && strays(&wide.others[0]) && strays(&wide.others[6]));
    assert!(!strays(&tight.others[6]) && !strays(&keys) && !keys.others.iter().any(strays));
}
