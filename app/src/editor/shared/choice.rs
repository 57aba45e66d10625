//! What is chosen in the project, and so which take is on show.

use super::display::Framing;
use super::simulator::Trial;
use super::{Message, Shared};
use crate::editor::preferences::Bookmark;
use crate::editor::tab::Tab;
use glam::Vec3;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_lab::analyse::check::Finding;
use tonus_lab::analyse::tune::Scope;
use tonus_lab::edit::cloth::Paint;
use tonus_lab::edit::keying::Keying;
use tonus_lab::model::clips::Motion;
use tonus_lab::model::scenario::{Item, Place, Scenario, StageSetup};
use tonus_lab::take::TakeRequest;
use tonus_lab::{Document, Error};
use tonus_render::Camera;

/// What stands for the profile while the base values are edited.
pub const BASE: &str = "base";

/// Each name exists in the project, from one frame to the next.
#[derive(Debug, Default)]
pub struct Choice {
    pub scenario: String,
    /// By the name that it has before any renaming, so that a rename and its undo keep it chosen.
    pub clip: Option<String>,
    /// The clips that are selected in the library besides, named likewise.
    pub clips: BTreeSet<String>,
    /// It is also the one that is edited.
    pub profile: String,
    /// The clip file whose roles are shown, in place of the rig's.
    pub roles_of: Option<PathBuf>,
    /// Empty if there are no layers.
    pub layer: String,
    /// Whether only that layer plays.
    pub is_solo: bool,
    /// By its place in the list, with the map of it that the brush paints.
    pub cloth: usize,
    pub cloth_paint: Paint,
    /// A mesh of the rig or an item of equipment, which may be gone; and whether the viewport shows only that.
    pub mesh: String,
    pub isolates: bool,
    pub reaction: String,
    /// The keys that are boxed on the timeline, each by the first bone of its curve and its place in that.
    pub keys: Option<(Keying, BTreeSet<(String, usize)>)>,
    /// Of the table of hits.
    pub hit_row: usize,
    /// The hit that plays in place of the scenario's own.
    pub trial: Option<Trial>,
    /// The place of a sweep that is on show, and not the scenario's own start.
    pub place: Option<Place>,
    /// A part of a scenario, with that scenario's name.
    pub(super) item: Option<(String, Item)>,
    /// The last stock scenario that an edit copied and its copy, and whether the project had that when last seen.
    pub(super) copy: Option<([String; 2], bool)>,
}

impl Shared {
    /// The chosen clip.
    pub(crate) fn motion(&self) -> Option<&Arc<Motion>> {
        self.document()
            .library
            .motions
            .iter()
            .find(|motion| Some(&motion.origin().name) == self.chosen.clip.as_ref())
    }

    /// The clip file whose roles are shown, while the project has it. `None` is the rig.
    pub(crate) fn roles_of(&self) -> Option<PathBuf> {
        self.chosen.roles_of.clone().filter(|file| self.document().project.clip_files.contains(file))
    }

    /// The profile being edited; `None` is the base values.
    pub(crate) fn profile(&self) -> Option<&str> {
        Some(self.chosen.profile.as_str()).filter(|name| self.project.tuning().profiles.contains_key(*name))
    }

    pub(crate) fn scenario(&self) -> Option<Scenario> {
        self.document().project.scenario(&self.chosen.scenario).ok()
    }

    pub(crate) fn stage(&self) -> Option<&StageSetup> {
        self.document().project.scenarios.iter().find(|it| it.name == self.chosen.scenario)?.stage.as_ref()
    }

    /// Whether the scenario on show has a stage or a level.
    pub(crate) fn has_ground_to_sweep(&self) -> bool {
        let mut own = self.document().project.scenarios.iter().filter(|it| it.name == self.chosen.scenario);
        own.any(|it| it.stage.is_some() || it.has_levels())
    }

    /// The chosen part of the scenario on show.
    pub(crate) fn item(&self) -> Option<Item> {
        let (_, item) = self.chosen.item.as_ref().filter(|(name, _)| *name == self.chosen.scenario)?;
        self.scenario()?.describe(*item).map(|_| *item)
    }

    pub(crate) fn choose_item(&mut self, item: Option<Item>) {
        self.chosen.item = item.map(|item| (self.chosen.scenario.clone(), item));
    }

    /// Plays a scenario from its start, with its own clip and profile if it has them.
    pub(crate) fn choose_scenario(&mut self, name: String) {
        self.stop_driving();
        if let Ok(scenario) = self.document().project.scenario(&name) {
            let motion = scenario.clip.and_then(|clip| self.document().library.motion(Some(&clip)).ok());
            self.chosen.clip = motion.map(|motion| motion.origin().name.clone()).or(self.chosen.clip.take());
            self.chosen.profile = scenario.profile.unwrap_or(self.chosen.profile.clone());
        }
        (self.chosen.trial, self.chosen.place) = (None, None);
        self.end_gesture();
        self.messages.push(Message::ScenarioChosen);
        self.playback.rewind();
        (self.chosen.scenario, self.framing) = (name, Some(Framing::Shot));
    }

    /// Shows the take, the frame and the bone of a finding.
    pub(crate) fn go_to(&mut self, finding: &Finding) {
        if let Some(case) = &finding.case {
            self.choose_scenario(case.scenario.clone());
            if let Ok(motion) = self.document().library.motion(case.clip.as_deref()) {
                self.chosen.clip = Some(motion.origin().name.clone());
            }
            self.chosen.profile = case.profile.clone().unwrap_or_default();
            self.playback.pause_at(finding.time.unwrap_or(0.0));
        }
        if let Some(bone) = &finding.bone {
            self.selection.click(bone, false);
        }
    }

    /// What brings this project back as it is now.
    pub(crate) fn bookmark(&self) -> Bookmark {
        let Camera { target, yaw, pitch, distance, is_flat } = self.kept_camera.unwrap_or(Camera {
            target: self.camera.target - if self.display.follow { self.anchor } else { Vec3::ZERO },
            ..self.camera
        });
        let Choice { scenario, clip, profile, .. } = &self.chosen;
        Bookmark {
            scenario: scenario.clone(),
            clip: clip.clone(),
            profile: profile.clone(),
            tab: self.tab.name.to_owned(),
            // Rounded, so that a camera which only follows does not count as a change.
            camera: [target.x, target.y, target.z, yaw, pitch, distance].map(|it| (it * 1e3).round() / 1e3),
            is_flat,
            selected: self.selection.names().map(str::to_owned).collect(),
        }
    }

    /// Goes back to where the user was when this project was last open.
    pub(super) fn return_to_place(&mut self) {
        let file = self.project.reopens_from().and_then(|file| file.to_str());
        let Some(bookmark) = file.and_then(|file| self.preferences.bookmarks.get(file)).cloned() else {
            return;
        };
        let Bookmark {
            scenario,
            clip,
            profile,
            tab,
            camera: [x, y, z, yaw, pitch, distance],
            is_flat,
            selected,
        } = bookmark;
        selected.iter().for_each(|bone| self.selection.add(bone));
        (self.chosen.scenario, self.chosen.clip, self.chosen.profile) = (scenario, clip, profile);
        self.tab = Tab::ALL.iter().copied().find(|it| it.name == tab).unwrap_or(self.tab);
        let camera = Camera { target: Vec3::new(x, y, z), yaw, pitch, distance, is_flat };
        self.kept_camera = (distance > 0.0 && camera.eye().is_finite()).then_some(camera);
        self.reconcile();
    }

    /// What asks for the take on show.
    pub(crate) fn request(&self) -> TakeRequest {
        let (scenario, clip) =
            (Some(self.chosen.scenario.clone()), self.motion().map(|motion| motion.name().to_owned()));
        let request = TakeRequest { scenario, clip, profile: self.played_profile(), ..Default::default() };
        let solo = self.chosen.is_solo.then(|| self.chosen.layer.clone());
        TakeRequest { solo, place: self.chosen.place, ..request }
    }

    /// The selected bodies in the take on show, and a document that has the reaction being tried in its scenario.
    pub(crate) fn tuning_scope(&self) -> Result<(Document, Scope), Error> {
        let mut document = self.document().clone();
        if let Some(trial) = &self.chosen.trial {
            trial.apply(&mut document.project, &self.chosen.scenario)?;
        }
        let take = TakeRequest {
            profile: self.profile().map(str::to_owned),
            solo: None,
            place: None,
            ..self.request()
        };
        Ok((document, Scope { bodies: self.selection.bodies(self.project.binding()), ..Scope::of(take) }))
    }

    /// Replaces each choice that an edit or an undo has taken away.
    pub(super) fn reconcile(&mut self) {
        self.follow_scenario_copy();
        let Document { project, library } = self.project.document();
        let scenarios = project.scenario_names();
        if !scenarios.contains(&self.chosen.scenario.as_str()) {
            self.chosen.scenario = scenarios.first().copied().unwrap_or_default().to_owned();
        }
        if self.motion().is_none() {
            // An idle shows a rig better than the attack or the death that comes first in the alphabet.
            let idles =
                library.motions.iter().filter(|it| it.is_loop() && it.name().to_lowercase().contains("idle"));
            let first = library.opening_motion();
            let idle =
                idles.min_by_key(|it| it.name().len()).filter(|_| first.is_some_and(|it| !it.is_loop()));
            self.chosen.clip = idle.or(first).map(|motion| motion.origin().name.clone());
        }
        if self.profile().is_none() && self.chosen.profile != BASE {
            let fallback = project.tuning.default_profile.as_ref().or(project.tuning.profiles.keys().next());
            self.chosen.profile = fallback.map_or(BASE, String::as_str).to_owned();
        }
        self.selection.keep_to(self.project.binding());
        self.chosen.trial.take_if(|trial| !trial.suits(self.project.binding()));
        let layers = &project.tuning.layers;
        if layers.iter().all(|layer| layer.name != self.chosen.layer) {
            self.chosen.layer = layers.last().map(|layer| layer.name.clone()).unwrap_or_default();
            self.chosen.is_solo = false;
        }
    }

    /// Goes back to a stock scenario when its copy is undone, and to the copy when that is redone.
    fn follow_scenario_copy(&mut self) {
        let Some(([stock, copy], existed)) = &mut self.chosen.copy else { return };
        let exists = self.project.document().project.owns_scenario(copy);
        let (from, to) = if exists { (stock, copy) } else { (copy, stock) };
        if std::mem::replace(existed, exists) != exists && self.chosen.scenario == *from {
            self.chosen.scenario.clone_from(to);
        }
    }
}
