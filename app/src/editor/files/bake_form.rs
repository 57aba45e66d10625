//! The form that asks what a bake holds. It keeps its values from one bake to the next.

use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, form};
use eframe::egui::{ScrollArea, Ui};
use tonus_lab::deliver::bake::{Format, Options, TOLERANCES_MM, usual_fps};
use tonus_lab::model::anatomy::Placement;
use tonus_lab::model::clips::RootMotion;
use tonus_lab::take::TakeRequest;

/// Points. A longer list of clips scrolls.
const LIST_HEIGHT: f32 = 140.0;
/// Points that the title, the buttons and the margins need.
const AROUND_FORM: f32 = 170.0;
const TAKES: [(Takes, &str, &str); 4] = [
    (Takes::This, "This take", "The clip, scenario and profile that are on show."),
    (Takes::SomeClips, "Some clips", "The clips that you choose, in this scenario and profile."),
    (Takes::EveryClip, "Every clip", "Each clip in this scenario and profile."),
    (Takes::EveryScenario, "Every scenario", "This clip and profile in each scenario."),
];
const FORMATS: [(Format, &str, &str); 5] = [
    (Format::Glb, "GLB", "The rig's meshes, materials and bones, with the motion."),
    (Format::Fbx, "FBX", "For Maya, Unity, Unreal and Blender, with a key on every frame."),
    (Format::Vrm, "VRM", "This avatar, with the motion."),
    (Format::Vrma, "VRMA", "One take of the humanoid's motion, which any VRM avatar can play."),
    (Format::Bvh, "BVH", "The skeleton and the motion of one take, with a key on every frame."),
];
const ROOT_MOTIONS: [(RootMotion, &str, &str); 3] = [
    (RootMotion::Kept, "Keep", "The travel stays where the clip and the scenario have it."),
    (RootMotion::Extracted, "Extract", "The travel goes to the root bone, for an engine's root motion."),
    (RootMotion::Removed, "Remove", "The clip plays in place."),
];
const OTHERS: [(bool, &str, &str); 2] = [
    (false, "As keyed", "They keep your keyframes, without physics."),
    (true, "Left out", "They get no keys, so the result plays over another clip."),
];
const RATES: [u8; 7] = [24, 25, 30, 48, 50, 60, 120];

#[derive(Clone, Copy, PartialEq, Default)]
enum Takes {
    #[default]
    This,
    SomeClips,
    EveryClip,
    EveryScenario,
}

#[derive(Default)]
pub(super) struct BakeForm {
    pub format: Format,
    takes: Takes,
    /// `None` for each clip's own.
    fps: Option<u8>,
    is_layer: bool,
    /// Whether it has been on show, and so has a format that suits the rig.
    was_shown: bool,
    /// Also those that the form hides at the moment.
    options: Options,
}

impl BakeForm {
    pub fn answers(&self, shared: &Shared) -> (TakeRequest, Options) {
        let (is_fbx, kept) = (self.format == Format::Fbx, &self.options);
        let options = Options {
            every_clip: self.takes == Takes::EveryClip,
            clips: if self.takes == Takes::SomeClips { kept.clips.clone() } else { Vec::new() },
            every_scenario: self.takes == Takes::EveryScenario,
            keeps_others: !self.is_layer,
            animation_only: is_fbx && kept.animation_only,
            file_per_take: is_fbx && kept.file_per_take,
            ..kept.clone()
        };
        (TakeRequest { fps: self.fps.map(f64::from), ..shared.request() }, options)
    }

    /// It says whether there is anything to bake.
    pub fn show(&mut self, ui: &mut Ui, shared: &Shared) -> bool {
        if !std::mem::replace(&mut self.was_shown, true)
            && Format::of(&shared.document().project.rig) == Some(Format::Fbx)
        {
            self.format = Format::Fbx;
        }
        ui.label("Writes the simulated motion as ordinary keyframes, for an engine that does not run Tonus.");
        ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - AROUND_FORM).show(ui, |ui| {
            form::choice(ui, "Takes", "Which takes become clips.", &TAKES, &mut self.takes);
            if self.takes == Takes::SomeClips {
                self.choose_clips(ui, shared);
            }
            self.choose_motion(ui, shared);
            ui.separator();
            self.choose_file(ui, shared);
        });
        self.takes != Takes::SomeClips || !self.options.clips.is_empty()
    }

    fn choose_clips(&mut self, ui: &mut Ui, shared: &Shared) {
        let before = std::mem::take(&mut self.options.clips);
        let filter = widgets::Filter::over(ui, "clips", shared.document().library.motions.len());
        let list = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for name in shared.document().library.motions.iter().map(|motion| motion.name()) {
                let mut is_chosen = before.iter().any(|clip| clip == name);
                if filter.admits(&[name]) {
                    ui.checkbox(&mut is_chosen, name);
                }
                self.options.clips.extend(is_chosen.then(|| name.to_owned()));
            }
        };
        let area = ScrollArea::vertical().id_salt("clips").auto_shrink([false, true]);
        let area = area.min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT);
        widgets::field(ui, "Clips", "Tick each clip that is to be baked.", |ui| {
            ui.vertical(|ui| area.show(ui, list)).response
        });
    }

    fn choose_motion(&mut self, ui: &mut Ui, shared: &Shared) {
        let (project, options) = (&shared.document().project, &mut self.options);
        let has_bodies = |name: &&str| project.group(name).is_some_and(|bodies| !bodies.is_empty());
        let groups: Vec<&str> = project.group_names().into_iter().filter(has_bodies).collect();
        options.bones.retain(|name| groups.contains(&name.as_str()));
        let groups =
            groups.into_iter().filter(|name| *name != "all").map(|name| (vec![name.to_owned()], name));
        let help = "The group whose physics is written.";
        form::pick(
            ui,
            "Physics on",
            help,
            [(Vec::new(), "All bones")].into_iter().chain(groups),
            &mut options.bones,
        );
        if !options.bones.is_empty() {
            form::choice(
                ui,
                "Other bones",
                "What becomes of the bones outside that group.",
                &OTHERS,
                &mut self.is_layer,
            );
        }
        let help = "Where the character's travel along the floor goes.";
        form::choice(ui, "Root motion", help, &ROOT_MOTIONS, &mut options.root_motion);

        let own = shared.take().map_or(shared.fps().into(), |take| usual_fps(&take.shot));
        let label = if self.takes == Takes::This {
            format!("The clip's ({own:.0} fps)")
        } else {
            "Each clip's".to_owned()
        };
        let rates = RATES.map(|rate| (Some(rate), format!("{rate} fps")));
        let help = "Keys a second. A higher rate keeps more of a sharp hit.";
        form::pick(ui, "Frame rate", help, [(None, label)].into_iter().chain(rates), &mut self.fps);
        let fps = self.fps.map_or(own as f32, f32::from);
        let full = (shared.duration() * fps).round().max(1.0);
        let help = "Writes only part of each take. Frames count from 0, at the rate above.";
        if let Some([first, last]) =
            form::optional(ui, "Frame range", help, &mut options.frames, || [0, full as u32])
        {
            let from = |least: u32| Scale { allowed: least as f32..=1e6, full, unit: "" };
            *first = form::whole(ui, "First frame", "The clip starts here.", from(0), *first as f32) as u32;
            *last = (*last).max(*first + 1);
            *last =
                form::whole(ui, "Last frame", "The clip ends here.", from(*first + 1), *last as f32) as u32;
            let [start, end] = [*first, *last].map(|frame| frame as f32 / fps);
            widgets::note(ui, format!("On the timeline, that is {start:.2} s to {end:.2} s."));
        }
        let help =
            "Bends a take so that it ends as it begins. Of several takes, only those whose clips are loops.";
        form::switch(ui, "Close loops", help, &mut options.closes_loops);
    }

    fn choose_file(&mut self, ui: &mut Ui, shared: &Shared) {
        let (options, is_several) = (&mut self.options, self.takes != Takes::This);
        let is_offered = |format: Format| {
            format.suits(shared.document()) && !(is_several && matches!(format, Format::Vrma | Format::Bvh))
        };
        let formats: Vec<_> = FORMATS.into_iter().filter(|(format, ..)| is_offered(*format)).collect();
        self.format = if is_offered(self.format) { self.format } else { Format::Glb };
        form::choice(ui, "Format", "The kind of file to write.", &formats, &mut self.format);
        if self.format == Format::Fbx {
            let help =
                "Writes the skeleton and its motion, and leaves out the meshes, materials and textures.";
            form::switch(ui, "Animation only", help, &mut options.animation_only);
            if is_several {
                let help = "Writes each take to a file of its own, and adds the take's name to the file's.";
                form::switch(ui, "File per take", help, &mut options.file_per_take);
            }
        }
        if self.format.reduces_keys() {
            let help =
                "The furthest that dropping keys may move a bone or the skin. More gives a smaller file.";
            let scale = Scale { allowed: TOLERANCES_MM, full: 5.0, unit: "mm" };
            form::number(ui, "Tolerance", help, scale, &mut options.tolerance_mm);
        }
        if shared.document().project.placement != Placement::default() && self.format != Format::Vrma {
            let help =
                "The project has resized, turned or raised this rig. This writes it as its own file has it.";
            form::switch(ui, "Original size", help, &mut options.as_declared);
        }
    }
}
