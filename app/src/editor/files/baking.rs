//! Baking takes and exporting the ragdoll: the work in the background, and what is said of it.

use super::bake_form::BakeForm;
use super::output::{Conflicts, ExternalFile, Order, Output, Product};
use super::{Files, file_name};
use crate::editor::Shared;
use crate::editor::job::Task;
use crate::editor::widgets::{self, Report, dialog};
use eframe::egui::{Context, Ui};
use std::path::PathBuf;
use tonus_formats::Fault;
use tonus_lab::Error;
use tonus_lab::deliver::bake::{self, EmbedScope};

#[derive(Default)]
pub struct Baking {
    /// Whether the form is on show.
    pub is_asking: bool,
    form: BakeForm,
    /// Those that the user has let outputs embed files from, until the project is closed.
    allowed_folders: Vec<PathBuf>,
    /// Whether a number was being typed on the last frame, so that its Enter is not the form's.
    was_typing: bool,
    task: Task<Result<Report, Error>>,
    /// What the task was last given.
    order: Option<Order>,
}

impl Baking {
    pub fn is_running(&self) -> bool {
        self.task.progress().is_some()
    }

    /// What is written is the project as it is now, whatever is edited meanwhile.
    pub(super) fn start(&mut self, context: &Context, shared: &mut Shared, order: Order) {
        let (document, (request, options)) = (shared.document().clone(), self.form.answers(shared));
        let project_file = shared.project.file().map(Into::into);
        let scope = EmbedScope { project_file, allowed_folders: self.allowed_folders.clone() };
        let Order { file, product, consent } = self.order.insert(order).clone();
        let progress = self.task.start(context, move |progress| {
            let name = file_name(&file);
            if product == Product::Ragdoll {
                let report =
                    bake::export_ragdoll(&document, request.profile.as_deref(), &file, &consent, &scope)?;
                return Ok(tell_of_ragdoll(&name, report));
            }
            let report = bake::bake(&document, &request, &options, &file, &consent, &scope, progress)?;
            Ok(Report {
                title: format!("Baked {name}"),
                lines: report.clips.iter().map(ToString::to_string).collect(),
                warnings: with_outside_files(report.warnings, &report.outside_files),
            })
        });
        shared.tasks.push((if product == Product::Ragdoll { "Exporting" } else { "Baking" }, progress));
    }

    /// Allows a file's folder, and starts again.
    pub(super) fn allow(&mut self, context: &Context, shared: &mut Shared, external: ExternalFile) {
        self.allowed_folders.extend(external.file.parent().map(Into::into));
        self.start(context, shared, external.order);
    }

    /// Takes in the finished work. It gives the file that the user must be asked about, if one stopped it.
    pub(super) fn work(
        &mut self,
        context: &Context,
        shared: &mut Shared,
        conflicts: &mut Conflicts,
    ) -> Option<ExternalFile> {
        let (ended, order) = (self.task.poll(context)?, self.order.take()?);
        let failure = if order.product == Product::Ragdoll {
            "The ragdoll was not exported"
        } else {
            "Nothing was baked"
        };
        match ended {
            Ok(Err(Error::File(tonus_formats::Error { file: owner, fault: Fault::Outside(file) }))) => {
                return Some(ExternalFile { file, owner, order });
            }
            Ok(Ok(report)) => shared.reports.push_back(report),
            Ok(Err(error)) => {
                conflicts.refuse(shared, failure, error, order.file, Output::Product(order.product))
            }
            Err(crashed) => shared.refuse(failure, crashed),
        }
        None
    }
}

fn with_outside_files(warnings: Vec<String>, files: &[PathBuf]) -> Vec<String> {
    let embedded =
        |file: &PathBuf| format!("It holds {}, from outside the project's folders.", file.display());
    warnings.into_iter().chain(files.iter().map(embedded)).collect()
}

fn tell_of_ragdoll(name: &str, report: bake::RagdollReport) -> Report {
    let (bodies, joints) =
        (widgets::count(report.bodies, "body", "bodies"), widgets::count(report.joints, "joint", "joints"));
    let profile = report.profile.map(|profile| format!(", tuned as {profile}")).unwrap_or_default();
    let lead = format!("It holds {bodies} and {joints}{profile}. glTF's rigid bodies cannot carry these:");
    let losses = report.not_carried.iter().map(|loss| format!("•  {loss}"));
    Report {
        title: format!("Exported {name}"),
        lines: std::iter::once(lead).chain(losses).collect(),
        warnings: with_outside_files(report.warnings, &report.outside_files),
    }
}

impl Files {
    /// Shows the bake's form, and then asks where to write.
    pub(super) fn ask_how_to_bake(&mut self, context: &Context, shared: &Shared) {
        let contents = |ui: &mut Ui| {
            let is_complete = self.baking.form.show(ui, shared);
            let is_entered = dialog::is_entered(ui) && !self.baking.was_typing;
            self.baking.was_typing = ui.ctx().text_edit_focused();
            dialog::accept_or_cancel(ui, "Bake", is_complete, is_entered)
        };
        let Some(accepts) = dialog::show(context, "Bake to clips", false, contents) else { return };
        self.baking.is_asking = false;
        context.request_repaint();
        if accepts {
            self.choose_output(context, shared, Output::Product(Product::Bake(self.baking.form.format)));
        }
    }
}
