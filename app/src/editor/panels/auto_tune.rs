//! Auto-tuning: the goals, the search on another thread, and its result.

mod goals;
mod locks;
mod result;
mod variations;

use super::Panel;
use crate::editor::job::{self, Task};
use crate::editor::widgets::{self, count};
use crate::editor::{Shared, theme};
use eframe::egui::{Button, Context, ProgressBar, RichText, Ui};
use goals::Goals;
use std::collections::BTreeSet;
use tonus_core::authoring::Channel;
use tonus_lab::Error;
use tonus_lab::analyse::tune::{self, Outcome, USUAL_CHANNELS};

pub struct AutoTune {
    goals: Goals,
    /// Besides the ones on show.
    clips: BTreeSet<String>,
    scenarios: BTreeSet<String>,
    channels: BTreeSet<Channel>,
    varies_reactions: bool,
    seed: u64,
    search: Task<Result<Outcome, Error>>,
    /// The revision that the last search began in.
    searched: u64,
    /// With the revision that it was searched in.
    found: Option<(u64, Result<Outcome, String>)>,
}

impl Default for AutoTune {
    fn default() -> Self {
        Self {
            goals: Goals::default(),
            clips: BTreeSet::new(),
            scenarios: BTreeSet::new(),
            channels: USUAL_CHANNELS.into(),
            varies_reactions: false,
            seed: 0,
            search: Task::default(),
            searched: 0,
            found: None,
        }
    }
}

impl Panel for AutoTune {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        self.finish(ui.ctx());
        widgets::heading(ui, "Auto-tune", |_| {});
        let bodies = match shared.selection.bodies(shared.project.binding()).len() {
            0 => "the whole body".to_owned(),
            selected => format!("{} selected, on both sides", count(selected, "body", "bodies")),
        };
        widgets::note(ui, format!("Tunes the profile “{}” for {bodies}.", shared.chosen.profile));
        let selected = shared.selection.bodies(shared.project.binding());
        let slots = selected.iter().flat_map(|&body| self.channels.iter().map(move |&it| (body, it)));
        for chain in
            slots.filter_map(|(body, channel)| shared.overruling(body, channel)).collect::<BTreeSet<_>>()
        {
            let text =
                format!("The selection's values in “{chain}” change too, and that is on with every profile.");
            widgets::caution(ui, text);
        }
        ui.add_enabled_ui(self.search.progress().is_none(), |ui| self.goals(ui, shared));
        ui.add_space(2.0);
        self.controls(ui, shared);
        self.result(ui, shared);
        widgets::section(ui, "Variations", true, |ui| variations::show(ui, shared));
        widgets::section(ui, "What may change", false, |ui| self.locks(ui, shared));
    }
}

impl AutoTune {
    fn controls(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some(progress) = self.search.progress() else {
            let has_goal = !self.goals.wanted(self.has_hit(shared)).is_empty();
            let button = |ui: &mut Ui| {
                ui.add_sized([ui.available_width(), theme::ROW], widgets::primary_button("Find values"))
            };
            let response =
                ui.add_enabled_ui(has_goal, button).inner.on_disabled_hover_text("Tick a goal first.");
            if response
                .on_hover_text("Tries values until the goals are met. Nothing changes until you apply them.")
                .clicked()
            {
                self.start(ui.ctx(), shared);
            }
            return;
        };
        let text = match progress.done() {
            0 | 1 => "Measuring".to_owned(),
            trials => format!("{trials} tried, {:.0}% off", 100.0 * progress.miss()),
        };
        let bar =
            ProgressBar::new(progress.share()).corner_radius(theme::RADIUS).text(RichText::new(text).small());
        ui.horizontal(|ui| {
            if ui.add(Button::new("Cancel")).on_hover_text("Stops the search, and changes nothing.").clicked()
            {
                self.search.cancel();
            }
            ui.add(bar.desired_height(theme::ROW));
        });
    }

    fn start(&mut self, context: &Context, shared: &mut Shared) {
        let (document, mut scope) = match shared.tuning_scope() {
            Ok(ready) => ready,
            Err(error) => return shared.refuse("Auto-tuning did not start", error),
        };
        let AutoTune { goals, clips, scenarios, channels, seed, .. } = &*self;
        scope.channels = channels.iter().copied().collect();
        scope.varies_reactions = self.varies_reactions;
        scope.widen(&Vec::from_iter(clips.clone()), &Vec::from_iter(scenarios.clone()));
        let (goals, seed) = (goals.wanted(self.has_hit(shared)), *seed);
        self.search.start(context, move |progress| tune::tune(&document, &scope, &goals, seed, progress));
        (self.searched, self.found) = (shared.project.history().revision(), None);
    }

    fn finish(&mut self, context: &Context) {
        if let Some(ended) = self.search.poll(context) {
            self.found = Some((self.searched, job::flatten(ended)));
        }
    }
}
