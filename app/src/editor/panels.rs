//! The side panels. Each is a function of the state, in a file of its own; list a new one here.

mod auto_tune;
pub mod balance;
pub mod body;
mod bones;
mod bones_field;
mod chain;
mod channels;
mod clip;
mod clips;
mod cloth;
mod keys;
mod layers;
mod named_list;
mod profile;
mod profiles;
mod reactions;
mod response;
mod rig;
mod rules;
mod scenario;
mod solver;
mod stage;
pub mod status;
mod tabs;

pub use auto_tune::AutoTune;
pub use channels::{clipboard, table};
pub use cloth::Tailoring;
pub use layers::Layering;
pub use reactions::Reactions;
pub use response::label as input_label;
pub use stage::Map;
pub use tabs::{TABS, Tab};

use super::{State, theme};
use eframe::egui::{Frame, Margin, Panel, ScrollArea, Ui};

type Section = fn(&mut Ui, &mut State);

/// The inspector's sections, each with its tab, from the top. The tool's settings are above them.
const INSPECTOR: &[(Tab, Section)] = &[
    (Tab::Body, channels::show),
    (Tab::Body, keys::show),
    (Tab::Body, body::show),
    (Tab::Body, chain::show),
    (Tab::Profile, profile::show),
    (Tab::Profile, rules::show),
    (Tab::Reactions, reactions::show),
    (Tab::Layers, layers::show),
    (Tab::Layers, layers::aim::show),
    (Tab::Balance, balance::show),
    (Tab::Cloth, cloth::show),
    (Tab::Scenario, scenario::show),
    (Tab::Scenario, balance::switch),
    (Tab::Stage, stage::show),
    (Tab::Tune, auto_tune::show),
    (Tab::Rig, clip::show),
    (Tab::Rig, rig::show),
    (Tab::Rig, solver::show),
];

/// What the project holds: clips, profiles and bones.
pub fn outliner(ui: &mut Ui, state: &mut State) {
    let height = ui.available_height();
    let part = |name: &'static str, share: f32| {
        let frame = Frame::new().inner_margin(Margin { bottom: 6, ..Margin::ZERO });
        let sizes = 3.0 * theme::ROW..=0.45 * height;
        Panel::top(name)
            .frame(frame)
            .resizable(true)
            .show_separator_line(false)
            .default_size(share * height)
            .size_range(sizes)
    };
    part("clips", 0.25).show(ui, |ui| clips::show(ui, state));
    part("profiles", 0.2).show(ui, |ui| profiles::show(ui, state));
    bones::show(ui, state);
}

pub fn inspector(ui: &mut Ui, state: &mut State) {
    tabs::strip(ui, &mut state.tab);
    let chosen = state.tab;
    ScrollArea::vertical().id_salt(chosen as u8).auto_shrink(false).show(ui, |ui| {
        // The margin is inside the scroll area, so that the scroll bar covers no control.
        Frame::new().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
            super::tools::settings(ui, state);
            for (index, (_, section)) in INSPECTOR.iter().enumerate().filter(|(_, (tab, _))| *tab == chosen) {
                ui.push_id(index, |ui| section(ui, state));
            }
        });
    });
}
