//! Which channels a search varies, and which values are locked against it.

use super::AutoTune;
use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, count, form};
use eframe::egui::{Checkbox, Ui};
use tonus_core::authoring::Channel;
use tonus_lab::analyse::tune::{USUAL_CHANNELS, may_vary};
use tonus_lab::model::project::locks::ReactionValue;

const SEED: Scale = Scale { allowed: 0.0..=9999.0, full: 20.0, unit: "" };
const REACTION_LABELS: [(ReactionValue, &str); 6] = [
    (ReactionValue::Impulse, "Impulse"),
    (ReactionValue::Spread, "Spread"),
    (ReactionValue::Weakening, "Weakening"),
    (ReactionValue::Unpinning, "Hips give"),
    (ReactionValue::HoldS, "Hold"),
    (ReactionValue::RecoveryS, "Recovery"),
];

impl AutoTune {
    pub(super) fn locks(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let bones = shared.project.bones_of(shared.selection.bodies_or_all(shared.project.binding()));
        widgets::note(ui, "A lock is for the selected bodies, or all, and is saved with the project.");
        self.channels.iter().for_each(|&channel| channel_lock(ui, shared, channel, &bones));
        let help = "Lets the search vary another channel, or stops it. It never varies influence or mode.";
        widgets::field(ui, "Also vary", help, |ui| {
            let channels = &mut self.channels;
            let more = channels.len() - USUAL_CHANNELS.len();
            let current =
                if more == 0 { "nothing else".to_owned() } else { count(more, "channel", "channels") };
            widgets::drop_down(ui, "Also vary", ui.available_width(), &current, |ui| {
                for channel in
                    Channel::ALL.into_iter().filter(|&it| may_vary(it) && !USUAL_CHANNELS.contains(&it))
                {
                    let option = ui.selectable_label(channels.contains(&channel), channel.spec().label);
                    if option.on_hover_text(channel.spec().help).clicked() && !channels.remove(&channel) {
                        channels.insert(channel);
                    }
                }
            })
        });
        let help = "Lets a goal for a hit change the reactions that fire. Every profile shares them.";
        form::switch(ui, "Vary reactions", help, &mut self.varies_reactions);
        if self.varies_reactions {
            reaction_locks(ui, shared);
        }
        let help =
            "Chooses where to look again when a search misses. The same seed always gives the same values.";
        self.seed = form::whole(ui, "Seed", help, SEED, self.seed as f32) as u64;
    }
}

fn reaction_locks(ui: &mut Ui, shared: &mut Shared) {
    widgets::note(ui, "Locked in reactions");
    ui.columns(2, |columns| {
        for (index, (value, label)) in REACTION_LABELS.into_iter().enumerate() {
            let mut is_locked = shared.document().project.locks.reaction.contains(&value);
            let tick = columns[index % 2].checkbox(&mut is_locked, label);
            widgets::name(&tick, &format!("Lock {label}"));
            if tick.on_hover_text("Keeps this value of every reaction as it is.").changed() {
                shared.edit("Lock a value", |project| {
                    if !project.locks.reaction.remove(&value) {
                        project.locks.reaction.insert(value);
                    }
                });
            }
        }
    });
}

fn channel_lock(ui: &mut Ui, shared: &mut Shared, channel: Channel, bones: &[String]) {
    let (label, locks) = (channel.spec().label, &shared.document().project.locks);
    let locked = bones.iter().filter(|bone| locks.holds(bone, channel)).count();
    let mut is_locked = locked > 0 && locked == bones.len();
    let is_mixed = locked > 0 && !is_locked;
    let text = if is_mixed { format!("Locked on {locked} of {}", bones.len()) } else { "Locked".to_owned() };
    let help = "Keeps this channel as it is on these bodies, and on their other side.";
    let tick = widgets::field(ui, label, help, |ui| {
        ui.add(Checkbox::new(&mut is_locked, text).indeterminate(is_mixed))
    });
    widgets::name(&tick, &format!("Lock {label}"));
    if tick.changed() {
        shared.edit("Lock a value", |project| {
            bones.iter().for_each(|bone| project.locks.set(bone, channel, is_locked))
        });
    }
}
