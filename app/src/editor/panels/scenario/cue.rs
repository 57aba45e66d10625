//! The form of a cue.

use super::fields;
use crate::editor::widgets::form::{self, Scale};
use crate::editor::{Shared, widgets};
use eframe::egui::Ui;
use tonus_lab::Document;
use tonus_lab::model::scenario::{Action, Cue};

/// `own` is the project of the character that it is for.
pub fn show(ui: &mut Ui, shared: &Shared, own: &Document, cue: &mut Cue) {
    let size = shared.project.tuning().ragdoll.size();
    let fade = |ui: &mut Ui, seconds: &mut f32| {
        form::number(ui, "Fade", "How long the change takes.", form::SECONDS, seconds)
    };
    form::number(
        ui,
        "Time",
        "When it happens.",
        Scale { full: shared.duration().max(1.0), ..fields::TIME },
        &mut cue.time,
    );
    let seconds = cue.action.seconds();
    let way = "Which way it pushes, in the character's axes: Z is forward.";
    match &mut cue.action {
        Action::Hit { bone, direction, strength, .. } => {
            fields::bone(ui, own, "Where the character is hit.", bone);
            let before = *direction;
            fields::vector(ui, "Direction", way, fields::DIRECTION, direction);
            *direction = if *direction == [0.0; 3] { before } else { *direction };
            let help = "The speed that the whole character gains: 0.3 is a tap, 1.5 a shove, 4 a charge.";
            form::number(ui, "Strength", help, form::STRENGTH, strength);
        }
        Action::StandUp {} => {
            drop(widgets::note(ui, "It gets up as the Behaviours tab says, under Getting up."))
        }
        Action::React { reaction, bone, direction, scale }
        | Action::Poke { reaction, bone, direction, scale, .. } => {
            form::pick(ui, "Reaction", "The reaction that it fires.", fields::reactions(own), reaction);
            fields::bone(ui, own, "Where the character is hit.", bone);
            fields::vector(ui, "Direction", way, fields::DIRECTION, direction);
            let strength = Scale { allowed: 0.0..=10.0, full: 3.0, unit: "×" };
            form::number(ui, "Strength", "Multiplies the reaction's push.", strength, scale);
        }
        Action::Drag { bone, .. } => {
            fields::bone(ui, own, "What is pulled.", bone);
            widgets::fact(ui, "Held for", "How long it is pulled.", &widgets::quantity(seconds, "s"));
        }
        Action::Throw { from, to, flight_s, radius, mass } => {
            fields::vector(ui, "From", "Where the ball is thrown from.", fields::place(size), from);
            fields::vector(ui, "To", "Where it is aimed.", fields::place(size), to);
            let flight = Scale { allowed: 0.05..=10.0, full: 1.0, unit: "s" };
            form::number(ui, "Flight", "How long it takes to get there: less is faster.", flight, flight_s);
            let scale = Scale { allowed: 0.001..=100.0, full: 0.5 * size, unit: "m" };
            form::number(ui, "Radius", "How large the ball is.", scale, radius);
            fields::mass(ui, size, mass);
        }
        Action::Play { clip, fade_s } => {
            form::pick(ui, "Clip", "The clip that plays from then on.", fields::clips(own), clip);
            fade(ui, fade_s);
        }
        Action::Profile { name, fade_s } => {
            form::pick(ui, "Switch to", "The profile that fades in.", fields::profiles(own), name);
            fade(ui, fade_s);
        }
        Action::Equip { set } => {
            let sets = own.project.tuning.equipment_sets.keys().map(|name| (name.clone(), name));
            form::pick(ui, "Set", "The equipment that it carries from then on.", sets, set);
        }
        Action::Drop { item } => {
            let items = own.project.tuning.equipment.iter().map(|it| (it.name.clone(), &it.name));
            form::pick(ui, "Item", "What it lets fall.", items, item);
        }
        Action::Signal { name } => form::text(ui, "Event", "The name that a rule waits for.", name),
        Action::Limp { fade_s } => fade(ui, fade_s),
        Action::GetUp { face_up, face_down, fade_s } => {
            form::pick(ui, "Face up", "The clip that gets up from the back.", fields::clips(own), face_up);
            form::pick(
                ui,
                "Face down",
                "The clip that gets up from the front.",
                fields::clips(own),
                face_down,
            );
            fade(ui, fade_s);
        }
        Action::Order(order) => super::order::show(ui, shared, order),
        Action::Teleport { by, yaw } => {
            fields::vector(ui, "By", "How far the root jumps.", fields::place(size), by);
            form::number(
                ui,
                "Turning",
                "How far it turns as it jumps.",
                Scale { allowed: -180.0..=180.0, full: 180.0, unit: "°" },
                yaw,
            );
        }
    }
}
