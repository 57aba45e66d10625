//! The inspector's panels. Each has a file of its own; list a new one in [`Inspector::default`].

mod auto_tune;
mod balance;
mod behaviours;
mod body;
mod bones_field;
mod chain;
mod channels;
mod checks;
mod clip;
mod cloth;
mod deliver;
mod gear;
mod hits;
mod keys;
mod layers;
mod locomotion;
mod presets;
mod profile;
mod reactions;
mod response;
mod rig;
mod rules;
mod scenario;
mod solver;
mod stage;
mod tabs;

use super::shared::Message;
use super::tools::Tools;
use super::{Shared, Tab};
use eframe::egui::{Context, Frame, Margin, ScrollArea, Ui};

/// A section of the inspector, with its own state. One that has none is a plain function.
trait Panel {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared);

    /// At the end of every frame, whichever tab is open.
    fn update(&mut self, _: &Context, _: &mut Shared) {}

    fn receive(&mut self, _: &Context, _: &mut Shared, _: &Message) {}
}

impl<F: FnMut(&mut Ui, &mut Shared)> Panel for F {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        self(ui, shared);
    }
}

pub struct Inspector(Vec<(Tab, Box<dyn Panel>)>);

impl Default for Inspector {
    /// Each panel with its tab, from the top.
    fn default() -> Self {
        Self(vec![
            (Tab::BODY, Box::new(body::show)),
            (Tab::BODY, Box::new(chain::show)),
            (Tab::RIG, Box::new(rig::show)),
            (Tab::RIG, Box::new(solver::show)),
            (Tab::GEAR, Box::new(gear::show)),
            (Tab::CLOTH, Box::new(cloth::show)),
            (Tab::CLIP, Box::new(clip::show)),
            (Tab::LAYERS, Box::new(layers::show)),
            (Tab::LAYERS, Box::new(layers::aim::show)),
            (Tab::VALUES, Box::new(channels::ChannelsPanel::default())),
            (Tab::VALUES, Box::new(keys::show)),
            (Tab::PROFILE, Box::new(profile::show)),
            (Tab::PROFILE, Box::new(rules::RulesPanel::default())),
            (Tab::PROFILE, Box::new(presets::show)),
            (Tab::TUNE, Box::new(auto_tune::AutoTune::default())),
            (Tab::REACTIONS, Box::new(reactions::show)),
            (Tab::HITS, Box::new(hits::show)),
            (Tab::BEHAVIOURS, Box::new(behaviours::show)),
            (Tab::BALANCE, Box::new(balance::show)),
            (Tab::SCENARIO, Box::new(scenario::show)),
            (Tab::LOCOMOTION, Box::new(locomotion::show)),
            (Tab::LOCOMOTION, Box::new(balance::switch)),
            (Tab::STAGE, Box::new(stage::StagePanel::default())),
            (Tab::CHECKS, Box::new(checks::show)),
            (Tab::DELIVER, Box::new(deliver::show)),
        ])
    }
}

impl Inspector {
    /// The chosen tool's settings are above the panels.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, tools: &mut Tools) {
        tabs::strip(ui, &mut shared.tab);
        let chosen = shared.tab;
        ScrollArea::vertical().id_salt(chosen.name).auto_shrink(false).show(ui, |ui| {
            // The margin is inside the scroll area, so that the scroll bar covers no control.
            Frame::new().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
                tools.settings(ui, shared);
                for (index, (_, panel)) in self.0.iter_mut().enumerate().filter(|(_, it)| it.0 == chosen) {
                    ui.push_id(index, |ui| panel.show(ui, shared));
                }
            });
        });
    }

    pub fn update(&mut self, context: &Context, shared: &mut Shared) {
        self.0.iter_mut().for_each(|(_, panel)| panel.update(context, shared));
    }

    pub fn receive(&mut self, context: &Context, shared: &mut Shared, message: &Message) {
        self.0.iter_mut().for_each(|(_, panel)| panel.receive(context, shared, message));
    }
}
