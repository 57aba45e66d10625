//! Samples in which the mannequin stands by itself.

use super::characters::mannequin_in;
use super::parts::cuboid;
use glam::Vec3;
use tonus_assets::mannequin::RIGHT_GRIP;
use tonus_core::Limb;
use tonus_core::authoring::{Balance, Shape};
use tonus_lab::model::scenario::{Action, Balancing, Cue, Held, Length, Order, Scenario, Swing};
use tonus_lab::{Document, Error};

/// Metres: the radius of a sumo ring.
const RING: f32 = 2.275;

fn standing(
    name: &str,
    seconds: f32,
    about: &str,
    orders: impl IntoIterator<Item = (f32, Order)>,
) -> Scenario {
    Scenario {
        name: name.to_owned(),
        about: about.to_owned(),
        length: Length::Seconds(seconds),
        balance: Some(Balancing::default()),
        cues: orders.into_iter().map(|(time, order)| Cue { time, action: Action::Order(order) }).collect(),
        ..Scenario::default()
    }
}

pub(super) fn sumo() -> Result<Document, Error> {
    let about = "Two wrestlers push and slap until one falls or leaves the ring. The Balance tab lets you take one over.";
    let mut bout = standing("sumo", 10.0, about, []);
    bout.balance = Some(Balancing { ring: Some(RING), bout: Some(1), stays_down: false });
    bout.path.start = [-0.9, 0.0, 0.0];
    let felled = |name, speed: f32| {
        let orders = [Order::Damage { amount: 0.9 }, Order::Shove { velocity: [0.0, 0.0, speed] }];
        let about = "Damage takes its strength. As that returns, it gets up.";
        standing(name, 7.0, about, orders.map(|it| (0.5, it)))
    };
    let walk =
        [(0.3, [0.0, 0.0, 2.0]), (3.0, [1.5, 0.0, 0.5])].map(|(time, point)| (time, Order::WalkTo { point }));
    let walk = standing("walk", 7.0, "It steps to one goal, and turns for another.", walk);
    let mut document =
        mannequin_in([bout, walk, felled("felled-forward", 1.0), felled("felled-backward", -1.0)])?;
    let crouch = Balance { hip_height: 0.86, stance_width: 0.3, lean: 18.0, ..Balance::default() };
    document.project.tuning.balance = Some(crouch);
    Ok(document)
}

pub(super) fn sword() -> Result<Document, Error> {
    let along = |metres: f32| (Vec3::from(RIGHT_GRIP) + Vec3::Z * metres).to_array();
    let held = |shape, mass| Held { bone: "rightHand".to_owned(), shape, mass };
    let sword = vec![
        held(Shape::Capsule { a: along(-0.1), b: along(0.85), radius: 0.014 }, 1.0),
        held(cuboid(along(0.075), [0.08, 0.012, 0.01]), 0.2),
    ];
    let swing =
        |path: &[[f32; 3]]| Order::Swing(Swing { limb: Limb::RightHand, path: path.to_vec(), speed: 3.0 });
    let cut = swing(&[[-0.85, 2.15, 0.4], [-0.5, 1.9, 1.0], [0.0, 1.4, 1.2], [0.55, 0.95, 0.85]]);
    let sweep = swing(&[[0.65, 1.4, 0.75], [0.1, 1.4, 1.2], [-0.7, 1.4, 1.1], [-1.3, 1.45, 0.4]]);
    let cuts = [(1.0, cut.clone()), (2.4, sweep)];
    let severed = [
        (0.6, Order::Sever { bone: "leftLowerArm".to_owned() }),
        (0.6, Order::Damage { amount: 0.2 }),
        (2.0, cut),
    ];
    let about = "The tip follows two paths at 3 m/s. Draw your own with the Direct tool.";
    let scenarios = [
        standing("sword", 4.0, about, cuts),
        standing("severed", 4.0, "A forearm falls free, and the rest carries on.", severed),
    ];
    // All that is left of the clip is its closed fingers.
    let mut document = mannequin_in(scenarios.map(|scenario| Scenario {
        held: sword.clone(),
        clip: Some("pistols".to_owned()),
        ..scenario
    }))?;
    document.project.tuning.balance =
        Some(Balance { hip_height: 0.93, stance_width: 0.2, lean: 5.0, ..Balance::default() });
    Ok(document)
}
