//! The viewport's aids for fitting, and limits as anatomy.

use super::bench::Bench;
use eframe::egui::{Key, vec2};
use egui_kittest::kittest::NodeT;
use glam::{Quat, Vec3};
use tonus_core::authoring::Channel;
use tonus_lab::edit::bodies::limits;

#[test]
fn a_knee_and_an_elbow_bend_from_straight_on_both_sides() {
    let mut bench = Bench::new();
    bench.click("Ragdoll workspace");
    for bone in ["leftLowerLeg", "rightLowerLeg", "leftLowerArm", "rightLowerArm"] {
        bench.click(bone);
        let [least, most] = ["Least bend", "Most bend"]
            .map(|name| bench.number(name).accesskit_node().numeric_value().unwrap());
        assert!(least.abs() < 6.0 && (130.0..160.0).contains(&most), "{bone}: {least} to {most}");
        bench.set("Most bend", "90");
        let ragdoll = &bench.tuning().ragdoll;
        let body = ragdoll.find(bone).unwrap();
        let [above, joint, below] = [body - 1, body, body + 1].map(|it| Vec3::from(ragdoll.bodies[it].rest));
        let bend = |turn: Quat| (joint - above).angle_between(turn * (below - joint)).to_degrees();
        let swept = (0..=80)
            .map(|step| bend(limits::swept(&ragdoll.bodies[body].limit.unwrap(), step as f32 / 80.0)));
        assert!((swept.fold(0.0, f32::max) - 90.0).abs() < 1.0);
    }
}

#[test]
fn a_side_view_has_no_perspective_until_it_is_orbited() {
    let mut bench = Bench::new();
    bench.click("Look from +X");
    let camera = bench.harness.state().camera();
    let [near, far] = [0.5, -0.5].map(|x| camera.project(Vec3::new(x, 1.7, 0.3), 1.0).unwrap());
    assert!(near.distance(far) < 1e-5);
    let ray = camera.ray(near, 1.0);
    assert!((ray.origin.with_x(0.0) - Vec3::new(0.0, 1.7, 0.3)).length() < 1e-4 && ray.direction.x < -0.999);
    let middle = bench.control("Simulation").rect().center();
    bench.drag(&[middle, middle + vec2(20.0, 0.0), middle + vec2(40.0, 0.0)]);
    assert!(!bench.harness.state().camera().is_flat);
}

#[test]
fn framing_a_finger_shows_the_finger() {
    let mut bench = Bench::new();
    bench.click("Search bones");
    bench.enter("leftIndexProximal");
    bench.click("leftIndexProximal");
    bench.press(Key::F);
    let (take, mut frame) = (bench.state().take().unwrap(), Default::default());
    take.frame(bench.state().time().into(), &mut frame);
    let finger = Vec3::from(
        frame.detail().bones[take.binding.skeleton.find("leftIndexProximal").unwrap()].translation,
    );
    let camera = bench.harness.state().camera();
    assert!(camera.target.distance(finger) < 0.04 && camera.distance < 0.7, "{camera:?}");
}

#[test]
fn a_brush_that_is_limited_paints_only_the_selection() {
    let mut bench = Bench::new();
    let before = bench.tuning().clone();
    bench.click("chest");
    bench.press(Key::F);
    bench.press(Key::B);
    bench.click("Only selected");
    bench.set("Radius", "80");
    let middle = bench.control("Simulation").rect().center();
    bench.drag(&[middle, middle + vec2(3.0, 0.0)]);
    let bones = before.ragdoll.bodies.iter().map(|body| &*body.bone);
    let painted = bones.filter(|bone| {
        bench.natural(bone, Channel::Muscle) != before.value(Some("natural"), bone, Channel::Muscle)
    });
    assert_eq!(Vec::from_iter(painted), ["chest"]);
}
