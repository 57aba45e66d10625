//! The findings, each with its fix.

use super::Problems;
use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui};
use std::sync::Arc;
use tonus_lab::analyse::check::{Finding, Fix};
use tonus_lab::model::rule::Severity;

impl Problems {
    pub(super) fn list(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let Some((_, diagnosis)) = self.found.clone() else { return };
        let filter = widgets::Filter::over(ui, "problems", diagnosis.groups().count());
        let is_listed = |group: &[Finding]| {
            filter.is_empty() || group.iter().any(|it| filter.admits(&[it.rule.title(), &it.place()]))
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, group) in diagnosis.groups().enumerate().filter(|it| is_listed(it.1)) {
                ui.push_id(index, |ui| self.card(ui, shared, index, group));
                ui.separator();
            }
            self.dismissed(ui, shared);
        });
    }

    /// One fault, in one of the takes that show it.
    fn card(&mut self, ui: &mut Ui, shared: &mut Shared, index: usize, group: &[Finding]) {
        let visited = self.visited.filter(|visited| visited.0 == index).map(|visited| visited.1);
        let take = visited.unwrap_or(0);
        let Some(finding) = group.get(take) else { return };
        let color = if finding.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
        let row =
            ListRow::new(icons::WARNING, finding.rule.title(), finding.severity.name(), visited.is_some());
        let row = ListRow { icon_color: Some(color), ..row }.show(ui);
        // The keyboard and screen readers have the row above.
        let clickable = |text: RichText| Label::new(text).wrap().selectable(false).sense(Sense::CLICK);
        let place = ui.add(clickable(RichText::new(finding.place()).small().color(theme::ACCENT)));
        let message = ui.add(clickable(RichText::new(&finding.message)));
        let mut wanted = (row | place | message)
            .on_hover_text("Click to go to that frame and bone.")
            .clicked()
            .then_some(take);
        if group.len() > 1
            && ui.small_button(format!("Next take ({} of {})", take + 1, group.len())).clicked()
        {
            wanted = Some((take + 1) % group.len());
        }
        if finding.rule.is_of_roles()
            && ui.button("Correct the roles").on_hover_text("Takes up the Roles tool.").clicked()
        {
            wanted = Some(take);
        }
        if let Some(fix) = &finding.fix {
            self.offer(ui, shared, fix);
        }
        let help = "Stops reporting this on this bone, here and in tonus check. A warning that becomes an error comes back.";
        if ui
            .add_enabled(self.is_current(shared), Button::new("Dismiss").small())
            .on_hover_text(help)
            .clicked()
        {
            shared.edit("Dismiss a finding", |project| project.dismiss(finding));
            // No take has changed, so the rest of the check still holds.
            let (revision, project) =
                (shared.project.history().revision(), shared.document().project.clone());
            if let Some((checked, diagnosis)) = &mut self.found {
                Arc::make_mut(diagnosis).set_aside(&project);
                (*checked, self.visited) = (revision, None);
            }
        }
        if let Some(take) = wanted {
            self.visited = Some((index, take));
            go_to(shared, &group[take]);
            ui.ctx().request_repaint();
        }
    }

    /// What the project has dismissed, each with a way back.
    fn dismissed(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let dismissed = shared.document().project.dismissed.clone();
        if !dismissed.is_empty() {
            widgets::heading(ui, "Dismissed", |_| {});
        }
        for dismissal in dismissed {
            ui.horizontal(|ui| {
                if ui.small_button("Restore").on_hover_text("Reports it again.").clicked() {
                    shared
                        .edit("Restore a finding", |project| project.dismissed.retain(|it| *it != dismissal));
                    self.start(ui.ctx(), shared, false);
                }
                let bone = dismissal.bone.iter().map(|bone| format!(", {bone}")).collect::<String>();
                widgets::note(ui, format!("{}{bone}", dismissal.rule.title()));
            });
        }
    }

    fn offer(&mut self, ui: &mut Ui, shared: &mut Shared, fix: &Fix) {
        // What was simulated holds only for the project as it was checked.
        let button = ui.add_enabled(self.is_current(shared), Button::new(&fix.action).wrap());
        widgets::note(ui, &fix.effect);
        if let Some(caveat) = fix.caveat() {
            widgets::caution(ui, caveat);
        }
        if button.on_hover_text("Applies this fix. Undo takes it back.").clicked() {
            shared.edit("Apply a fix", |project| fix.apply(project));
            self.start(ui.ctx(), shared, false);
        }
    }
}

fn go_to(shared: &mut Shared, finding: &Finding) {
    shared.go_to(finding);
    if finding.rule.is_of_roles() {
        shared.chosen.roles_of = None;
        shared.choose_tool(crate::editor::tools::roles::TOOL);
    }
}
