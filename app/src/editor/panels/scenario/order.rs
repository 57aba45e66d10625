//! The form of an order to a balancing character.

use super::fields;
use crate::editor::Shared;
use crate::editor::tools::direct::pick_limb;
use crate::editor::widgets::form::{self, Scale};
use eframe::egui::Ui;
use tonus_lab::model::scenario::Order;

pub fn show(ui: &mut Ui, shared: &Shared, order: &mut Order) {
    let size = shared.project.tuning().ragdoll.size();
    if let [point] = order.points_mut() {
        fields::vector(ui, "Point", "Its place in the world.", fields::place(size), point);
    }
    match order {
        Order::WalkTo { .. } | Order::LookAt { .. } => {}
        Order::Steer { way } => {
            fields::vector(ui, "Way", "Which way it walks; zero stands.", fields::DIRECTION, way)
        }
        Order::Strike { limb, .. } => pick_limb(ui, limb),
        Order::Reach { limb, seconds, .. } => {
            pick_limb(ui, limb);
            form::number(ui, "Held for", "How long the limb stays there.", form::SECONDS, seconds);
        }
        Order::Swing(swing) => {
            pick_limb(ui, &mut swing.limb);
            let scale = Scale { allowed: 0.05..=100.0, full: 8.0, unit: "m/s" };
            form::number(ui, "Speed", "How fast the tip goes along its path.", scale, &mut swing.speed);
        }
        Order::Shove { velocity } => {
            fields::vector(
                ui,
                "Velocity",
                "What is added to every body's.",
                fields::velocity(size),
                velocity,
            );
        }
        Order::Damage { amount } => {
            let scale = Scale { allowed: 0.0..=10.0, full: 1.0, unit: "" };
            form::number(ui, "Amount", "How much control it takes: 1 is all of it.", scale, amount);
        }
        Order::Sever { bone } => {
            fields::bone(ui, shared.document(), "The first bone of the limb that is cut off.", bone)
        }
    }
}
