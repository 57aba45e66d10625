//! Seeing what each bone is taken for, and correcting that with a click.

mod figure;

use super::{Pane, Tool};
use crate::drawing::Layer;
use crate::editor::action::{Action, Keymap, PLAIN, ToolInfo};
use crate::editor::shared::Change;
use crate::editor::widgets::{self, Report, form, icons};
use crate::editor::{Shared, Tab, theme};
use eframe::egui::{Color32, Key, Pos2, Ui};
use glam::{Affine3A, Vec3};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use tonus_core::Transform;
use tonus_core::authoring::world_from_bones;
use tonus_formats::BoneKind;
use tonus_lab::Library;
use tonus_lab::edit::roles::{self, Subject};
use tonus_lab::model::anatomy::{Role, declared_height, figure_pose};
use tonus_render::{Character, Look, Model, PosedModel};

pub const TOOL: &ToolInfo = &ToolInfo {
    name: "Roles",
    help: "Shows what each bone is taken for. Choose a part of the figure, and click its joint.",
    keys: &[(Keymap::Tonus, PLAIN, Key::O)],
    icon: icons::FIGURE,
    hints: &["Click a joint: give it the chosen role"],
    tab: Some(Tab::RIG),
    doing: Some("Roles"),
    is_passive: true,
    ..ToolInfo::DEFAULT
};

/// Points from a joint within which a click takes it.
const REACH: f32 = 12.0;

#[derive(Default)]
pub struct RolesTool {
    /// The role that a click gives.
    chosen: Option<Role>,
    shown: Option<Shown>,
}

/// A skeleton at rest, as tall as the project's character and with its hips over the origin.
struct Shown {
    of: (Weak<Library>, Option<PathBuf>),
    subject: Subject,
    /// A clip file's. The rig has its own already.
    model: Option<Arc<Model>>,
    bones: Vec<Affine3A>,
    /// The bones that can be clicked: with a skin, those that move it or have a role.
    joints: Vec<usize>,
}

impl Shown {
    fn new(shared: &Shared) -> Option<Self> {
        let (document, file) = (shared.document(), shared.roles_of());
        let subject = Subject::of(document, file.as_deref()).ok()?;
        let (rig, roles) = (&subject.rig, &subject.anatomy.roles);
        let mut placement = subject.placement;
        if file.is_some() {
            let growth = document.project.tuning.ragdoll.height
                / (declared_height(rig, roles, placement.up) * placement.scale);
            (placement.scale, placement.lift) = (placement.scale * growth, placement.lift * growth);
        }
        let skeleton = rig.skeleton.clone().with_placement(placement.apply(rig.skeleton.placement()));
        let pose = figure_pose(rig).unwrap_or_else(|| skeleton.rest_pose().to_vec());
        let mut bones = world_from_bones(&skeleton, &pose, &Transform::IDENTITY);
        let mut is_joint = Vec::from_iter(
            rig.bone_kinds.iter().map(|kind| rig.meshes.is_empty() && *kind == BoneKind::Joint),
        );
        for mesh in &rig.meshes {
            (0..mesh.positions.len())
                .flat_map(|vertex| mesh.influences(vertex))
                .for_each(|(bone, _)| is_joint[bone] = true);
        }
        let joints: Vec<usize> =
            (0..bones.len()).filter(|&bone| is_joint[bone] || roles[bone].is_some()).collect();
        // A capture's rest pose often has its hips on the floor.
        let lowest = joints.iter().map(|&bone| bones[bone].translation.y).fold(0.0, f32::min);
        let middle = bones[Role::Hips.find(roles).unwrap_or(0)].translation.with_y(lowest);
        bones.iter_mut().for_each(|bone| bone.translation -= middle);
        let model = file.is_some().then(|| Arc::new(Model::new(rig)));
        Some(Self { of: (Arc::downgrade(&document.library), file), subject, model, bones, joints })
    }

    fn name(&self, bone: usize) -> &str {
        &self.subject.rig.skeleton.names()[bone]
    }
}

impl RolesTool {
    /// Up to date with the project. A new subject starts on its first doubt.
    fn refresh(&mut self, shared: &Shared) {
        let library = Arc::downgrade(&shared.document().library);
        if !self.shown.as_ref().is_some_and(|it| it.of.0.ptr_eq(&library) && it.of.1 == shared.roles_of()) {
            self.shown = Shown::new(shared);
            let first_doubt =
                self.shown.as_ref().and_then(|it| Some(it.subject.anatomy.doubts.first()?.role));
            self.chosen = self.chosen.or(first_doubt);
        }
    }
}

fn assign(shared: &mut Shared, bone: &str, role: Option<Role>) {
    let (file, changes) = (shared.roles_of(), [(bone.to_owned(), role)]);
    let title = format!(
        "\"{bone}\" {}",
        role.map_or("has no role".into(), |role| format!("is the {}", role.words()))
    );
    shared.changes.push_back(Change::new("Set role", move |document| {
        // It interrupts only if values are left with no body.
        let report = roles::correct(document, file.as_deref(), &changes)?;
        Ok(Report::new(
            title.clone(),
            if report.unplaced.is_empty() { Vec::new() } else { report.sentences() },
        ))
    }));
}

impl Tool for RolesTool {
    fn work(&mut self, ui: &Ui, shared: &mut Shared, pane: &mut Pane) -> Option<usize> {
        self.refresh(shared);
        let shown = self.shown.as_ref().filter(|_| pane.layer != Layer::Ghost)?;
        let place = Affine3A::from_translation(pane.moment.anchor_in(pane.layer));
        let model = shown.model.clone().unwrap_or_else(|| pane.moment.drawable.model.clone());
        pane.posed = PosedModel::new(model, shown.bones.iter().map(|bone| place * *bone).collect());
        let at = Vec::from_iter(pane.posed.world_from_bones.iter().map(|bone| Vec3::from(bone.translation)));

        let pointed = pane.response.hover_pos().and_then(|pointer| {
            let gap =
                |bone: usize| pane.on_screen(at[bone]).map_or(f32::MAX, |it: Pos2| it.distance(pointer));
            // Of joints at one spot, it takes the one that has the chosen role, or else one that has none.
            let role_of = |bone: usize| shown.subject.anatomy.roles[bone];
            let rank = |bone: usize| match role_of(bone) {
                None => gap(bone) + 0.5,
                role => gap(bone) + f32::from(self.chosen.is_some() && role != self.chosen),
            };
            let near = shown
                .joints
                .iter()
                .copied()
                .min_by(|&a, &b| rank(a).total_cmp(&rank(b)))
                .filter(|&it| gap(it) < REACH);
            near.or_else(|| Some(pane.pick(pointer)?.bone))
        });
        let anatomy = &shown.subject.anatomy;
        let is_chosen = |bone: usize| self.chosen.is_some() && anatomy.roles[bone] == self.chosen;
        let highlight =
            (0..at.len()).map(|bone| f32::from(is_chosen(bone) || pointed == Some(bone))).collect();
        let scene = &mut pane.scene;
        scene.characters = vec![Character { posed: pane.posed.clone(), look: Look::Clay, highlight }];
        (scene.ghosts, scene.levels, scene.cloths, scene.overlay) = Default::default();
        for &bone in &shown.joints {
            let role = anatomy.roles[bone];
            let above = role.into_iter().flat_map(Role::above).find_map(|role| role.find(&anatomy.roles));
            above
                .into_iter()
                .for_each(|above| scene.overlay.line(at[above], at[bone], 2.0, theme::STRONG.to_array()));
            let (width, color) = match role {
                _ if is_chosen(bone) || pointed == Some(bone) => (13.0, theme::ACCENT),
                _ if anatomy.doubts.iter().any(|doubt| doubt.bone == Some(bone)) => (11.0, theme::WARNING),
                Some(Role::Finger(..)) | None => (5.0, theme::WEAK),
                Some(_) => (8.0, theme::STRONG),
            };
            scene.overlay.dot(at[bone], width + 3.0, Color32::BLACK.to_array());
            scene.overlay.dot(at[bone], width, color.to_array());
        }

        let bone = pointed?;
        let now = anatomy.roles[bone].map_or("no role".to_owned(), Role::words);
        let next = self
            .chosen
            .filter(|_| !is_chosen(bone))
            .map(|role| format!("\nClick to make it the {}", role.words()));
        if !ui.input(|input| input.pointer.any_down()) {
            pane.response.clone().on_hover_text_at_pointer(format!(
                "{}: {now}{}",
                shown.name(bone),
                next.unwrap_or_default()
            ));
        }
        // A role is given once, so that a stray click changes nothing.
        match self.chosen.take_if(|_| pane.response.clicked()) {
            Some(role) => assign(shared, shown.name(bone), Some(role)),
            None if pane.response.clicked() => self.chosen = anatomy.roles[bone],
            None => {}
        }
        None
    }

    fn settings(&mut self, ui: &mut Ui, shared: &mut Shared) {
        self.refresh(shared);
        widgets::heading(ui, "Roles", |_| {});
        subject_row(ui, shared);
        let Some(shown) = &self.shown else { return };
        let Subject { anatomy, corrections, .. } = &shown.subject;
        figure::show(ui, &shown.subject, &mut self.chosen);

        let roles = Role::all().map(|role| (Some(role), role.words())).chain([(None, "choose…".to_owned())]);
        form::pick(
            ui,
            "Role",
            "Any role, also those that the figure does not show.",
            roles,
            &mut self.chosen,
        );
        if let Some(role) = self.chosen {
            let holder = role.find(&anatomy.roles);
            let bones = (0..anatomy.roles.len()).map(|bone| (Some(bone), shown.name(bone)));
            let mut bone = holder;
            form::pick(
                ui,
                "Bone",
                "Choose it here, or click its joint in the viewport.",
                [(None, "none")].into_iter().chain(bones),
                &mut bone,
            );
            if let Some(changed) = bone.or(holder).filter(|_| bone != holder) {
                assign(shared, shown.name(changed), bone.and(Some(role)));
            }
        } else {
            widgets::note(ui, "Choose a part of the figure, and then click its joint in the viewport.");
        }
        for doubt in &anatomy.doubts {
            widgets::caution(ui, &doubt.reason);
            if let Some(bone) = doubt.bone.filter(|_| !doubt.is_firm)
                && ui.push_id(doubt.role, |ui| ui.small_button("It is right")).inner.clicked()
            {
                assign(shared, shown.name(bone), anatomy.roles[bone]);
            }
        }
        ui.horizontal(|ui| {
            for (action, label) in [(Action::LoadRoles, "Load…"), (Action::SaveRoles, "Save…")] {
                action.ask_if_clicked(&action.explain(ui.button(label)), shared);
            }
            if widgets::button(ui, !corrections.is_empty(), "Guess again", "Drops your corrections.") {
                let file = shared.roles_of();
                shared.changes.push_back(Change::refit("Guess the roles", move |document| {
                    roles::forget(document, file.as_deref())
                }));
            }
        });
    }
}

/// Chooses between the rig and its clip files, if it has any.
fn subject_row(ui: &mut Ui, shared: &mut Shared) {
    let files = &shared.document().project.clip_files;
    if files.is_empty() {
        return;
    }
    let named = files
        .iter()
        .map(|file| (Some(file.clone()), file.file_name().unwrap_or_default().display().to_string()));
    let mut chosen = shared.roles_of();
    let help = "A clip file's roles also serve the other files that have its bones.";
    form::pick(ui, "Skeleton", help, [(None, "The rig".to_owned())].into_iter().chain(named), &mut chosen);
    shared.chosen.roles_of = chosen;
}
