//! Baking takes and exporting the ragdoll: the form, the work in the background, and what is said of it.

use super::output::{Conflicts, ExternalFile, Order, Output, Product};
use super::{Files, file_name};
use crate::editor::Shared;
use crate::editor::job::Task;
use crate::editor::widgets::{self, Report, dialog, form};
use eframe::egui::{Context, Ui};
use std::path::PathBuf;
use tonus_formats::Fault;
use tonus_lab::Error;
use tonus_lab::deliver::bake::{self, EmbedScope, Format, Options, TOLERANCES_MM};
use tonus_lab::model::anatomy::Placement;

#[derive(Default)]
pub struct Baking {
    /// Whether the form is on show. It keeps its values from one bake to the next.
    pub is_asking: bool,
    options: Options,
    format: Format,
    /// Those that the user has let outputs embed files from, until the project is closed.
    allowed_folders: Vec<PathBuf>,
    /// Whether the tolerance was being typed on the last frame, so that its Enter is not the form's.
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
        let (document, request, mut options) = (shared.document().clone(), shared.request(), self.options);
        if self.format != Format::Fbx {
            (options.animation_only, options.file_per_take) = (false, false);
        }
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

    fn form(&mut self, ui: &mut Ui, shared: &Shared) {
        ui.label("Writes the simulated motion as ordinary keyframes, for an engine that does not run Tonus.");
        let takes = [
            ((false, false), "This take", "The clip, scenario and profile that are on show."),
            (
                (true, false),
                "Every clip",
                "Each clip in this scenario and profile, as the clips of one file.",
            ),
            (
                (false, true),
                "Every scenario",
                "This clip and profile in each scenario, as the clips of one file.",
            ),
        ];
        let mut chosen = (self.options.every_clip, self.options.every_scenario);
        form::choice(ui, "Takes", "Which takes become clips.", &takes, &mut chosen);
        (self.options.every_clip, self.options.every_scenario) = chosen;
        let formats = [
            (Format::Glb, "GLB", "The rig's meshes, materials and bones, with the motion."),
            (Format::Fbx, "FBX", "For Maya, Unity, Unreal and Blender, with a key on every frame."),
            (Format::Vrm, "VRM", "This avatar, with the motion."),
            (Format::Vrma, "VRMA", "One take of the humanoid's motion, which any VRM avatar can play."),
            (Format::Bvh, "BVH", "The skeleton and the motion of one take, with a key on every frame."),
        ];
        let is_offered = |format: Format| {
            format.suits(shared.document())
                && (matches!(format, Format::Glb | Format::Fbx | Format::Vrm) || !self.options.is_several())
        };
        let formats: Vec<_> = formats.into_iter().filter(|(format, ..)| is_offered(*format)).collect();
        self.format = if is_offered(self.format) { self.format } else { Format::Glb };
        form::choice(ui, "Format", "The kind of file to write.", &formats, &mut self.format);
        if self.format == Format::Fbx {
            let help =
                "Writes the skeleton and its motion, and leaves out the meshes, materials and textures.";
            form::switch(ui, "Animation only", help, &mut self.options.animation_only);
            if self.options.is_several() {
                let help = "Writes each take to a file of its own, and adds the take's name to the file's.";
                form::switch(ui, "File per take", help, &mut self.options.file_per_take);
            }
        }
        ui.add_enabled_ui(self.format.reduces_keys(), |ui| {
            let help =
                "The furthest that dropping keys may move a bone or the skin. More gives a smaller file.";
            let scale = form::Scale { allowed: TOLERANCES_MM, full: 5.0, unit: "mm" };
            form::number(ui, "Tolerance", help, scale, &mut self.options.tolerance_mm);
        });
        let help =
            "Bends a take so that it ends as it begins. Of several takes, only those whose clips are loops.";
        form::switch(ui, "Close loops", help, &mut self.options.closes_loops);
        if shared.document().project.placement != Placement::default() && self.format != Format::Vrma {
            let help =
                "The project has resized, turned or raised this rig. This writes it as its own file has it.";
            form::switch(ui, "Original size", help, &mut self.options.as_declared);
        }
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
            self.baking.form(ui, shared);
            let is_entered = dialog::is_entered(ui) && !self.baking.was_typing;
            self.baking.was_typing = ui.ctx().text_edit_focused();
            dialog::accept_or_cancel(ui, "Bake", true, is_entered)
        };
        let Some(accepts) = dialog::show(context, "Bake to clips", false, contents) else { return };
        self.baking.is_asking = false;
        context.request_repaint();
        if accepts {
            self.choose_output(context, shared, Output::Product(Product::Bake(self.baking.format)));
        }
    }
}
