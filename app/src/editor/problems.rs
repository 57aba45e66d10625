//! The Problems panel: a check in the background, and what it found.

mod list;

use super::job::{self, Task};

use super::widgets::{self, Report, icons};
use super::{Shared, Tab, theme};
use eframe::egui::{Button, Context, Panel, ProgressBar, Ui};
use std::sync::Arc;
use tonus_lab::Error;
use tonus_lab::analyse::check::{self, Diagnosis, Plan, Repair};

#[derive(Default)]
pub struct Problems {
    /// It gives the revision of the project that it checked.
    check: Task<Result<(u64, Repair), Error>>,
    /// With the revision of the project that it is about.
    found: Option<(u64, Arc<Diagnosis>)>,
    /// The revision that a check was last started for, even if it was cancelled.
    started: Option<u64>,
    /// The group that was last gone to, and which of its takes.
    visited: Option<(usize, usize)>,
}

impl Problems {
    pub fn is_checking(&self) -> bool {
        self.check.progress().is_some()
    }

    /// Opens the panel and checks what has changed, or closes it.
    pub fn toggle(&mut self, context: &Context, shared: &mut Shared) {
        shared.display.problems ^= true;
        self.check.cancel();
        if shared.display.problems && !self.is_current(shared) {
            self.start(context, shared, false);
        }
    }

    fn is_current(&self, shared: &Shared) -> bool {
        self.found.as_ref().is_some_and(|(revision, _)| *revision == shared.project.history().revision())
    }

    fn start(&mut self, context: &Context, shared: &Shared, repairs: bool) {
        let (document, revision) = (shared.document().clone(), shared.project.history().revision());
        self.started = Some(revision);
        self.check.start(context, move |progress| {
            let plan = Plan::whole(&document);
            if repairs {
                return Ok((revision, check::repair(&document, &plan, progress)?));
            }
            let diagnosis = check::diagnose(&document, &plan, progress)?;
            Ok((revision, Repair { document, fixed: Vec::new(), diagnosis }))
        });
    }

    pub fn receive(&mut self, context: &Context, shared: &mut Shared) {
        let Some(ended) = self.check.poll(context) else { return };
        let (mut revision, Repair { document, fixed, diagnosis }) = match job::flatten(ended) {
            Ok(checked) => checked,
            Err(reason) => return shared.refuse("The check failed", reason),
        };
        if !fixed.is_empty() {
            if revision != shared.project.history().revision() {
                return shared.refuse(
                    "Nothing was fixed",
                    "The project was edited while the fixes were tried. Fix all again.",
                );
            }
            if let Err(error) = shared.adopt("Fix problems", document) {
                return shared.refuse("Nothing was fixed", error);
            }
            revision = shared.project.history().revision();
            let fixes = fixed.iter().filter_map(|finding| finding.fix.as_ref());
            let lines = fixes.map(|fix| format!("{} ({}).", fix.action, fix.effect)).collect();
            shared.reports.push_back(Report::new("Fixed", lines));
        }
        (self.found, self.visited) = (Some((revision, diagnosis.into())), None);
    }

    /// It stands in for the outliner, which leaves the viewport its room and the inspector at hand.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        // What is about to be delivered is kept checked.
        let is_unchecked =
            self.started != Some(shared.project.history().revision()) && !self.is_current(shared);
        if is_unchecked && shared.tab == Tab::DELIVER {
            self.start(ui.ctx(), shared, false);
        }
        let panel =
            Panel::left("problems").frame(theme::panel(10, 6)).default_size(290.0).size_range(240.0..=520.0);
        panel.show(ui, |ui| {
            let mut is_closed = false;
            widgets::heading(ui, "Problems", |ui| {
                is_closed = shared.display.problems
                    && widgets::icon_button(ui, icons::CLOSE, "Close the problems", false, theme::ROW)
                        .clicked();
            });
            self.controls(ui, shared);

            ui.separator();
            self.list(ui, shared);
            if is_closed {
                self.toggle(ui.ctx(), shared);
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let (found, is_current) = (self.found.clone(), self.is_current(shared));
        ui.horizontal(|ui| {
            if let Some(share) = self.check.progress().map(|it| it.share()) {
                if ui.button("Cancel the check").clicked() {
                    self.check.cancel();
                }
                ui.add(ProgressBar::new(share).desired_height(6.0).fill(theme::ACCENT));
                return;
            }
            let help =
                "Reads the set-up, plays every clip and scenario, and tries a fix for whatever is wrong.";
            if ui.button("Check again").on_hover_text(help).clicked() {
                self.start(ui.ctx(), shared, false);
            }
            let mut fixes =
                found.iter().flat_map(|(_, it)| &it.findings).filter_map(|finding| finding.fix.as_ref());
            let help = "Applies each fix that makes nothing else worse and changes no value that you set.";
            let fix_all =
                ui.add_enabled(is_current && fixes.any(check::Fix::is_safe), Button::new("Fix all"));
            if fix_all.on_hover_text(help).on_disabled_hover_text(help).clicked() {
                self.start(ui.ctx(), shared, true);
            }
        });
        let status = match found {
            _ if self.is_checking() => "Playing every clip and scenario…".to_owned(),
            Some((_, diagnosis)) if is_current => format!("{}.", diagnosis.summary()),
            Some(_) => "The project has changed since this check.".to_owned(),
            None => "Nothing has been checked yet.".to_owned(),
        };
        widgets::note(ui, status);
    }
}
