//! The findings, each with its fix.

use super::{is_current, start};
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{State, theme};
use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui};
use std::sync::Arc;
use tonus_lab::analyse::check::{Finding, Fix};
use tonus_lab::model::rule::Severity;

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some((_, diagnosis)) = state.problems.found.clone() else { return };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, group) in diagnosis.groups().enumerate() {
            ui.push_id(index, |ui| card(ui, state, index, group));
            ui.separator();
        }
        dismissed(ui, state);
    });
}

/// One fault, in one of the takes that show it.
fn card(ui: &mut Ui, state: &mut State, index: usize, group: &[Finding]) {
    let visited = state.problems.visited.filter(|visited| visited.0 == index).map(|visited| visited.1);
    let take = visited.unwrap_or(0);
    let Some(finding) = group.get(take) else { return };
    let color = if finding.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
    let row = ListRow::new(icons::WARNING, finding.rule.title(), finding.severity.name(), visited.is_some());
    let row = ListRow { icon_color: Some(color), ..row }.show(ui);
    let clickable = |text: RichText| Label::new(text).wrap().selectable(false).sense(Sense::click());
    let place = ui.add(clickable(RichText::new(finding.place()).small().color(theme::ACCENT)));
    let message = ui.add(clickable(RichText::new(&finding.message)));
    let mut wanted = (row | place | message)
        .on_hover_text("Click to go to that frame and bone.")
        .clicked()
        .then_some(take);
    if group.len() > 1 && ui.small_button(format!("Next take ({} of {})", take + 1, group.len())).clicked() {
        wanted = Some((take + 1) % group.len());
    }
    if let Some(fix) = &finding.fix {
        offer(ui, state, fix);
    }
    let help = "Stops reporting this on this bone, here and in tonus check. A warning that becomes an error comes back.";
    if ui.add_enabled(is_current(state), Button::new("Dismiss").small()).on_hover_text(help).clicked() {
        state.edit("Dismiss a finding", |project| project.dismiss(finding));
        // No take has changed, so the rest of the check still holds.
        let (revision, project) = (state.project.history().revision(), state.document().project.clone());
        if let Some((checked, diagnosis)) = &mut state.problems.found {
            Arc::make_mut(diagnosis).set_aside(&project);
            (*checked, state.problems.visited) = (revision, None);
        }
    }
    if let Some(take) = wanted {
        state.problems.visited = Some((index, take));
        go_to(state, &group[take]);
        ui.ctx().request_repaint();
    }
}

/// What the project has dismissed, each with a way back.
fn dismissed(ui: &mut Ui, state: &mut State) {
    let dismissed = state.document().project.dismissed.clone();
    if !dismissed.is_empty() {
        widgets::heading(ui, "Dismissed", |_| {});
    }
    for dismissal in dismissed {
        ui.horizontal(|ui| {
            if ui.small_button("Restore").on_hover_text("Reports it again.").clicked() {
                state.edit("Restore a finding", |project| project.dismissed.retain(|it| *it != dismissal));
                start(ui.ctx(), state, false);
            }
            let bone = dismissal.bone.iter().map(|bone| format!(", {bone}")).collect::<String>();
            widgets::note(ui, format!("{}{bone}", dismissal.rule.title()));
        });
    }
}

fn offer(ui: &mut Ui, state: &mut State, fix: &Fix) {
    // What was simulated holds only for the project as it was checked.
    let button = ui.add_enabled(is_current(state), Button::new(&fix.action).wrap());
    widgets::note(ui, &fix.effect);
    if let Some(caveat) = fix.caveat() {
        ui.label(RichText::new(caveat).small().color(theme::WARNING));
    }
    if button.on_hover_text("Applies this fix. Undo takes it back.").clicked() {
        state.edit("Apply a fix", |project| fix.apply(project));
        start(ui.ctx(), state, false);
    }
}

fn go_to(state: &mut State, finding: &Finding) {
    if let Some(case) = &finding.case {
        state.choose_scenario(case.scenario.clone());
        if let Ok(motion) = state.document().library.motion(case.clip.as_deref()) {
            state.shot.clip = Some(motion.origin().name.clone());
        }
        state.shot.profile = case.profile.clone().unwrap_or_default();
        (state.playback.time, state.playback.playing) = (finding.time.unwrap_or(0.0), false);
    }
    if let Some(bone) = &finding.bone {
        state.selection.clear();
        state.selection.add(bone);
    }
}
