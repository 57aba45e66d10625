//! Baking takes and exporting the ragdoll: the form, the work in the background, and what is said of it.

use super::chooser::{Question, Wanted};
use super::writing::{Output, suggestion};
use super::{Files, Purpose, file_name};
use crate::editor::State;
use crate::editor::dialog::{self, Report};
use crate::editor::job::Job;
use crate::editor::widgets::{self, form};
use eframe::egui::{Context, Ui};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tonus_formats::Fault;
use tonus_lab::Error;
use tonus_lab::analyse::progress::Progress;
use tonus_lab::deliver::bake::{self, Format, Options, Reach, TOLERANCES_MM};
use tonus_lab::deliver::output::Consent;
use tonus_lab::model::anatomy::Placement;

/// How often the progress bar is drawn while nothing else wakes the window.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// What is written for another engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Bake(Format),
    Ragdoll,
}

impl Product {
    /// The first is the usual one.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Bake(Format::Glb) => &["glb", "vrm", "vrma"],
            Self::Bake(Format::Vrm) => &["vrm"],
            Self::Bake(Format::Vrma) => &["vrma"],
            Self::Bake(Format::Bvh) => &["bvh"],
            Self::Ragdoll => &["glb", "vrm"],
        }
    }
}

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
    running: Option<Running>,
}

struct Running {
    file: PathBuf,
    product: Product,
    consent: Consent,
    progress: Arc<Progress>,
    /// It gives no report if it was cancelled.
    job: Job<Result<Option<Report>, Error>>,
}

/// A file that an output would embed, from a folder that the user has not allowed.
pub struct Outsider {
    pub file: PathBuf,
    /// The rig or clip file that refers to it.
    pub owner: PathBuf,
    output: (PathBuf, Product, Consent),
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Baking {
    /// What is being done, and the share of it that is.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let Running { product, progress, .. } = self.running.as_ref()?;
        let [done, expected] = progress.counts();
        let doing = if *product == Product::Ragdoll { "Exporting" } else { "Baking" };
        Some((doing, (done as f32 / expected.max(1) as f32).min(1.0)))
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }

    /// What is written is the project as it is now, whatever is edited meanwhile.
    pub(super) fn start(
        &mut self,
        context: &Context,
        state: &State,
        file: PathBuf,
        product: Product,
        consent: Consent,
    ) {
        let (document, request, options) = (state.document().clone(), state.request(), self.options);
        let progress = Arc::new(Progress::default());
        let (shared, target) = (Arc::clone(&progress), file.clone());
        let project_file = state.project.file().map(Into::into);
        let (reach, given) =
            (Reach { project_file, allowed_folders: self.allowed_folders.clone() }, consent.clone());
        let job = Job::spawn(context, move || {
            let name = file_name(&target);
            if product == Product::Ragdoll {
                let report =
                    bake::export_ragdoll(&document, request.profile.as_deref(), &target, &given, &reach)?;
                return Ok(Some(tell_of_ragdoll(&name, report)));
            }
            let report = bake::bake(&document, &request, &options, &target, &given, &reach, &shared)?;
            Ok(report.map(|report| Report {
                title: format!("Baked {name}"),
                lines: report.clips.iter().map(ToString::to_string).collect(),
                warnings: with_outside_files(report.warnings, &report.outside_files),
            }))
        });
        self.running = Some(Running { file, product, consent, progress, job });
    }

    /// Allows a file's folder, and starts again.
    pub(super) fn allow(
        &mut self,
        context: &Context,
        state: &State,
        Outsider { file, output, .. }: Outsider,
    ) {
        self.allowed_folders.extend(file.parent().map(Into::into));
        let (file, product, consent) = output;
        self.start(context, state, file, product, consent);
    }

    /// Takes in the finished work. It gives the file that the user must be asked about, if one stopped it.
    pub(super) fn work(&mut self, context: &Context, state: &mut State) -> Option<Outsider> {
        let Running { file, product, consent, job, .. } = self.running.as_ref()?;
        let failure =
            if *product == Product::Ragdoll { "The ragdoll was not exported" } else { "Nothing was baked" };
        let mut outsider = None;
        match job.poll() {
            None => {
                context.request_repaint_after(PROGRESS_EVERY);
                return None;
            }
            Some(Ok(Err(Error::File(tonus_formats::Error {
                file: owner,
                fault: Fault::Outside(outside),
            })))) => {
                outsider = Some(Outsider {
                    file: outside,
                    owner,
                    output: (file.clone(), *product, consent.clone()),
                });
            }
            Some(Ok(Ok(report))) => state.reports.extend(report),
            Some(Ok(Err(error))) => {
                state.refuse_output(failure, error, file.clone(), Output::Product(*product))
            }
            Some(Err(crashed)) => state.refuse(failure, crashed),
        }
        self.running = None;
        context.request_repaint();
        outsider
    }

    fn form(&mut self, ui: &mut Ui, state: &State) {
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
            (Format::Vrm, "VRM", "This avatar, with the motion."),
            (Format::Vrma, "VRMA", "One take of the humanoid's motion, which any VRM avatar can play."),
            (Format::Bvh, "BVH", "The skeleton and the motion of one take, with a key on every frame."),
        ];
        let is_offered = |format: Format| {
            format.suits(state.document())
                && (matches!(format, Format::Glb | Format::Vrm) || !self.options.is_several())
        };
        let formats: Vec<_> = formats.into_iter().filter(|(format, ..)| is_offered(*format)).collect();
        self.format = if is_offered(self.format) { self.format } else { Format::Glb };
        form::choice(ui, "Format", "The kind of file to write.", &formats, &mut self.format);
        ui.add_enabled_ui(self.format != Format::Bvh, |ui| {
            let help =
                "The furthest that dropping keys may move a bone or the skin. More gives a smaller file.";
            let scale = form::Scale { allowed: TOLERANCES_MM, full: 5.0, unit: "mm" };
            form::number(ui, "Tolerance", help, scale, &mut self.options.tolerance_mm);
        });
        let help =
            "Bends a take so that it ends as it begins. Of several takes, only those whose clips are loops.";
        form::switch(ui, "Close loops", help, &mut self.options.closes_loops);
        if state.document().project.placement != Placement::default() && self.format != Format::Vrma {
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
    pub(super) fn ask_how_to_bake(&mut self, context: &Context, state: &State) {
        let contents = |ui: &mut Ui| {
            self.baking.form(ui, state);
            let is_entered = dialog::is_entered(ui) && !self.baking.was_typing;
            self.baking.was_typing = ui.ctx().text_edit_focused();
            dialog::buttons(ui, |ui| {
                let accepts = ui.add(widgets::primary_button("Bake")).clicked() || is_entered;
                (ui.button("Cancel").clicked() || accepts).then_some(accepts)
            })
        };
        let Some(accepts) = dialog::show(context, "Bake to clips", false, contents) else { return };
        self.baking.is_asking = false;
        context.request_repaint();
        if accepts {
            self.choose_product(context, state, Product::Bake(self.baking.format));
        }
    }

    pub fn choose_product(&mut self, context: &Context, state: &State, product: Product) {
        let (title, hint, word) = match product {
            Product::Ragdoll => (
                "Export the ragdoll",
                "Where to write the rig with its bodies, shapes and joints.",
                "ragdoll",
            ),
            Product::Bake(_) => ("Write the bake", "Where to write the baked motion.", "baked"),
        };
        let start = suggestion(&state.project, &format!("{word}.{}", product.extensions()[0]));
        let question = Question::new(title, hint, "Write", Wanted::Destination, product.extensions(), start);
        self.choose(context, question, Purpose::Write(Output::Product(product)));
    }
}
