//! The ways to change the project. Each is an undo step, or part of one.

use super::Shared;
use crate::editor::Tab;
use std::sync::Arc;
use tonus_core::Skeleton;
use tonus_core::authoring::{Ragdoll, TuningFile, Values};
use tonus_lab::edit::bodies;
use tonus_lab::model::clips::Motion;
use tonus_lab::model::profiles::values_mut;
use tonus_lab::model::scenario::{Cue, Item, Scenario, StageSetup};
use tonus_lab::{Document, Error, History, Library, Project};

impl Shared {
    /// Edits the project. All edits with one label while a button is down are one undo step.
    pub(crate) fn edit(&mut self, label: &str, change: impl FnOnce(&mut Project)) {
        match self.project.edit(label, |document| change(&mut document.project)) {
            Ok(()) => self.notice.clear(),
            Err(error) => self.refuse_edit(error),
        }
    }

    /// The same, for a change that may fail. If it does, the user is told why under the title `refusal`.
    pub(crate) fn try_edit<T, E: ToString>(
        &mut self,
        label: &str,
        refusal: &str,
        change: impl FnOnce(&mut Project) -> Result<T, E>,
    ) -> Option<T> {
        let mut made = None;
        self.edit(label, |project| made = Some(change(project)));
        made?.map_err(|error| self.refuse(refusal, error)).ok()
    }

    /// A drag that went on would be refused on every frame.
    fn refuse_edit(&mut self, reason: impl ToString) {
        self.end_gesture();
        self.refuse("The edit was not made", reason);
    }

    pub(crate) fn edit_profile(&mut self, label: &str, change: impl FnOnce(&mut Values)) {
        let profile = self.profile().map(str::to_owned);
        self.edit(label, |project| change(values_mut(&mut project.tuning, profile.as_deref())));
    }

    /// Changes the ragdoll, or says why it cannot be.
    pub(crate) fn edit_ragdoll(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Ragdoll, &Library) -> Result<(), Error>,
    ) {
        let mut made = Ok(());
        let kept = self.project.edit(label, |document| made = bodies::edit(document, change));
        if let Err(error) = made.and(kept) {
            self.refuse_edit(error);
        }
    }

    /// The same for an edit to the bodies on `bones`, which the other side follows if mirroring is on.
    pub(crate) fn edit_bodies(
        &mut self,
        label: &str,
        bones: &[String],
        change: impl FnOnce(&mut Ragdoll, &Library) -> Result<(), Error>,
    ) {
        let mirror = self.mirror;
        self.edit_ragdoll(label, |ragdoll, library| {
            let before: Vec<_> =
                ragdoll.bodies.iter().filter(|body| mirror && bones.contains(&body.bone)).cloned().collect();
            change(ragdoll, library)?;
            before.iter().try_for_each(|body| bodies::mirror(ragdoll, &body.bone, Some(body)))
        });
    }

    /// Changes the scenario on show. A stock one is copied into the project first, and the copy is shown.
    pub(crate) fn edit_scenario(&mut self, label: &str, change: impl FnOnce(&mut Scenario)) {
        let (name, item) = (self.chosen.scenario.clone(), self.item());
        let mut edited = Ok(name.clone());
        self.edit(label, |project| edited = project.edit_scenario(&name, change));
        match edited {
            Ok(copy) if copy != name => {
                self.notice = format!("“{name}” is a stock scenario, so your edits go to “{copy}”.");
                self.chosen.scenario.clone_from(&copy);
                self.chosen.copy = Some(([name, copy], true));
                self.choose_item(item);
            }
            Ok(_) => {}
            Err(error) => self.refuse_edit(error),
        }
    }

    pub(crate) fn edit_stage(&mut self, label: &str, change: impl FnOnce(&mut StageSetup)) {
        self.edit_scenario(label, |scenario| _ = scenario.stage.as_mut().map(change));
    }

    /// Writes a cue, over the one at `place` if there is one, and plays on. It gives the cue's place.
    pub(crate) fn put_cue(&mut self, label: &str, cue: Cue, place: Option<usize>) -> usize {
        let (seconds, mut written) = (self.duration(), 0);
        self.edit_scenario(label, |scenario| {
            scenario.make_room_for(&cue, seconds);
            written = place.unwrap_or(usize::MAX).min(scenario.cues.len());
            scenario.cues.splice(written..scenario.cues.len().min(written + 1), [cue]);
        });
        self.choose_item(Some(Item::Cue(written)));
        self.playback.playing = true;
        written
    }

    /// Changes the cloths, or says why they cannot be.
    pub(crate) fn edit_cloth(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut TuningFile, &Skeleton) -> Result<(), tonus_core::Error>,
    ) {
        let mut tuning = self.project.tuning().clone();
        match change(&mut tuning, &self.document().library.rig.skeleton) {
            Ok(()) => self.edit(label, |project| project.tuning = tuning),
            Err(error) => self.refuse_edit(error),
        }
    }

    /// Takes a document that was changed on another thread, as one undo step. A clip that was added plays, and a
    /// level, a character or an item is chosen.
    pub(crate) fn adopt(&mut self, label: &str, changed: Document) -> Result<(), Error> {
        let earlier = self.document().clone();
        self.end_gesture();
        self.project.edit(label, |document| *document = changed)?;
        self.project.end_step();
        let Document { project, library } = self.document().clone();
        let is_added = |motion: &&Arc<Motion>| {
            let file = &motion.origin().file;
            project.clip_files.contains(file) && !earlier.project.clip_files.contains(file)
        };
        if let Some(motion) = library.motions.iter().find(is_added) {
            self.choose_clip(motion);
        }
        if let Some(name) =
            project.equipment_files.keys().find(|it| !earlier.project.equipment_files.contains_key(*it))
        {
            self.chosen.mesh.clone_from(name);
            self.tab = Tab::GEAR;
        }
        self.choose_newcomer(&earlier.project, &project);
        Ok(())
    }

    /// Chooses a part that the scenario on show has gained, in its copy if it was a stock one.
    fn choose_newcomer(&mut self, earlier: &Project, later: &Project) {
        let name = self.chosen.scenario.clone();
        let is_it = |it: &&Scenario| {
            if earlier.owns_scenario(&name) { it.name == name } else { !earlier.owns_scenario(&it.name) }
        };
        let Some((before, now)) = earlier.scenario(&name).ok().zip(later.scenarios.iter().find(is_it)) else {
            return;
        };
        if now.levels.len() + now.characters.len() == before.levels.len() + before.characters.len() + 1 {
            if now.name != name {
                self.chosen.copy = Some(([name, now.name.clone()], true));
            }
            self.choose_scenario(now.name.clone());
            self.choose_item(now.items().into_iter().find(|item| !before.items().contains(item)));
            self.tab = Tab::SCENARIO;
        }
    }

    /// Changes what needs the rig or the clips at hand, or says why it cannot be.
    pub(crate) fn edit_document(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Document) -> Result<(), Error>,
    ) {
        let mut edited = self.document().clone();
        let made = change(&mut edited).and_then(|()| self.project.edit(label, |document| *document = edited));
        if let Err(error) = made {
            self.refuse_edit(error);
        }
    }

    /// Undoes or redoes.
    pub(crate) fn move_in_history(&mut self, step: impl FnOnce(&mut History)) {
        self.end_gesture();
        if let Err(error) = self.project.travel(step) {
            self.refuse("The edit cannot be restored", error);
        }
    }
}
