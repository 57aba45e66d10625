//! The Problems panel: a check in the background, and what it found.

mod list;

use super::dialog::Report;
use super::files::Change;
use super::job::Job;
use super::widgets::{self, icons};
use super::{State, theme};
use eframe::egui::{Button, Context, Panel, ProgressBar, Ui};
use std::sync::Arc;
use std::time::Duration;
use tonus_lab::analyse::check::{self, Case, Diagnosis, Plan, Repair};
use tonus_lab::analyse::progress::{Cancelled, Progress};

/// Between two looks at a check's progress.
const GLANCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Problems {
    pub is_open: bool,
    run: Option<Run>,
    /// With the revision of the project that it is about.
    found: Option<(u64, Arc<Diagnosis>)>,
    /// The group that was last gone to, and which of its takes.
    visited: Option<(usize, usize)>,
}

/// A check in progress. Dropping it stops its takes.
struct Run {
    revision: u64,
    progress: Arc<Progress>,
    job: Job<Result<Repair, Cancelled>>,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Problems {
    pub fn is_checking(&self) -> bool {
        self.run.is_some()
    }
}

/// Opens the panel and checks what has changed, or closes it.
pub fn toggle(context: &Context, state: &mut State) {
    (state.problems.is_open, state.problems.run) = (!state.problems.is_open, None);
    if state.problems.is_open && !is_current(state) {
        start(context, state, false);
    }
}

fn is_current(state: &State) -> bool {
    state.problems.found.as_ref().is_some_and(|(revision, _)| *revision == state.project.history().revision())
}

fn start(context: &Context, state: &mut State, repairs: bool) {
    let (document, progress) = (state.document().clone(), Arc::new(Progress::default()));
    let shared = Arc::clone(&progress);
    let job = Job::spawn(context, move || {
        let plan = Plan::whole(&document);
        if repairs {
            return check::repair(&document, &plan, &shared);
        }
        check::diagnose(&document, &plan, &shared).map(|diagnosis| Repair {
            document,
            fixed: Vec::new(),
            diagnosis,
        })
    });
    state.problems.run = Some(Run { revision: state.project.history().revision(), progress, job });
}

fn receive(state: &mut State) {
    let Some((mut revision, result)) =
        state.problems.run.as_ref().and_then(|it| Some((it.revision, it.job.poll()?)))
    else {
        return;
    };
    state.problems.run = None;
    let Repair { document, fixed, diagnosis } = match result {
        Ok(Ok(repair)) => repair,
        Ok(Err(Cancelled)) => return,
        Err(crashed) => return state.refuse("The check failed", crashed),
    };
    if !fixed.is_empty() {
        if revision != state.project.history().revision() {
            return state.refuse(
                "Nothing was fixed",
                "The project was edited while the fixes were tried. Fix all again.",
            );
        }
        if let Err(error) = state.adopt("Fix problems", document) {
            return state.refuse("Nothing was fixed", error);
        }
        revision = state.project.history().revision();
        let fixes = fixed.iter().filter_map(|finding| finding.fix.as_ref());
        let lines = fixes.map(|fix| format!("{} ({}).", fix.action, fix.effect)).collect();
        state.reports.push_back(Report { title: "Fixed".into(), lines, warnings: Vec::new() });
    }
    (state.problems.found, state.problems.visited) = (Some((revision, diagnosis.into())), None);
}

/// It stands in for the outliner, which leaves the viewport its room and the inspector at hand.
pub fn show(ui: &mut Ui, state: &mut State) {
    receive(state);
    let panel =
        Panel::left("problems").frame(theme::panel(10, 6)).default_size(290.0).size_range(240.0..=520.0);
    panel.show(ui, |ui| {
        let mut is_closed = false;
        widgets::heading(ui, "Problems", |ui| {
            is_closed =
                widgets::icon_button(ui, icons::CLOSE, "Close the problems", false, theme::ROW).clicked();
        });
        controls(ui, state);
        approval(ui, state);
        ui.separator();
        list::show(ui, state);
        if is_closed {
            toggle(ui.ctx(), state);
        }
    });
    if state.problems.is_checking() {
        ui.ctx().request_repaint_after(GLANCE);
    }
}

fn controls(ui: &mut Ui, state: &mut State) {
    let (found, is_current) = (state.problems.found.clone(), is_current(state));
    ui.horizontal(|ui| {
        if let Some([done, expected]) = state.problems.run.as_ref().map(|run| run.progress.counts()) {
            if ui.button("Cancel the check").clicked() {
                state.problems.run = None;
            }
            let share = done as f32 / expected.max(1) as f32;
            ui.add(ProgressBar::new(share).desired_height(6.0).fill(theme::ACCENT));
            return;
        }
        let help = "Reads the set-up, plays every clip and scenario, and tries a fix for whatever is wrong.";
        if ui.button("Check again").on_hover_text(help).clicked() {
            start(ui.ctx(), state, false);
        }
        let mut fixes =
            found.iter().flat_map(|(_, it)| &it.findings).filter_map(|finding| finding.fix.as_ref());
        let help = "Applies each fix that makes nothing else worse and changes no value that you set.";
        let fix_all = ui.add_enabled(is_current && fixes.any(check::Fix::is_safe), Button::new("Fix all"));
        if fix_all.on_hover_text(help).on_disabled_hover_text(help).clicked() {
            start(ui.ctx(), state, true);
        }
    });
    let status = match found {
        _ if state.problems.is_checking() => "Playing every clip and scenario…".to_owned(),
        Some((_, diagnosis)) if is_current => format!("{}.", diagnosis.summary()),
        Some(_) => "The project has changed since this check.".to_owned(),
        None => "Nothing has been checked yet.".to_owned(),
    };
    widgets::note(ui, status);
}

/// The take on show becomes the one that later checks compare with.
fn approval(ui: &mut Ui, state: &mut State) {
    let (document, name) = (state.document(), state.shot.scenario.clone());
    let case = Case::new(document, Some(&name), state.motion().map(|motion| motion.name()), state.profile());
    let is_approved = document.project.scenarios.iter().any(|it| it.name == name && it.approved.is_some());
    ui.horizontal(|ui| {
        let help = "Keeps the take on show in its scenario. A check then fails if a new rig, clip or tuning changes it.";
        if ui.button("Approve this take").on_hover_text(help).clicked() {
            state.changes.push_back(Change::new("Approve the take", move |document| {
                let title = format!("Approved, in the scenario \"{}\"", check::approve(document, &case)?);
                Ok(Report { title, ..Report::default() })
            }));
        }
        if is_approved && ui.button("Withdraw").on_hover_text("Forgets this scenario's approved take.").clicked() {
            state.edit("Withdraw the approval", |project| {
                project.scenarios.iter_mut().filter(|it| it.name == name).for_each(|it| it.approved = None);
            });
        }
    });
}
