//! What the tools and panels that edit bodies and scenarios remember, and the edits that they share.

use super::gizmo::{Grip, Mode};
use super::limit::ClipRanges;
use super::poke::Poking;
use crate::editor::State;
use tonus_core::authoring::Ragdoll;
use tonus_lab::edit::bodies;
use tonus_lab::edit::clipboard::CopiedValues;
use tonus_lab::model::scenario::{Item, Scenario};
use tonus_lab::{Error, Library};

#[derive(Default)]
pub struct Handwork {
    pub mode: Mode,
    /// The handle that is being dragged.
    pub grip: Option<Grip>,
    /// Whether an edit to a shape, a mass or a limit goes to the other side too.
    pub mirror: bool,
    /// Whether the limit tool turns the whole range, in place of moving its ends.
    pub aims_limit: bool,
    pub ranges: ClipRanges,
    pub poking: Poking,
    /// The chosen part of the scenario, with that scenario's name.
    item: Option<(String, Item)>,
    pub copied: CopiedValues,
    pub shows_table: bool,
    /// The last stock scenario that an edit copied and its copy, and whether the project had that when last seen.
    copy: Option<([String; 2], bool)>,
}

impl State {
    /// Changes the ragdoll, or says why it cannot be.
    pub(in crate::editor) fn edit_ragdoll(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Ragdoll, &Library) -> Result<(), Error>,
    ) {
        let mut made = Ok(());
        let kept = self.project.edit(label, |document| made = bodies::edit(document, change));
        if let Err(error) = made.and(kept) {
            self.handwork.grip = None;
            self.refuse("The edit was not made", error);
        }
    }

    /// The same for an edit to the bodies on `bones`, which the other side follows if mirroring is on.
    pub(in crate::editor) fn edit_bodies(
        &mut self,
        label: &str,
        bones: &[String],
        change: impl FnOnce(&mut Ragdoll, &Library) -> Result<(), Error>,
    ) {
        let mirror = self.handwork.mirror;
        self.edit_ragdoll(label, |ragdoll, library| {
            let before: Vec<_> =
                ragdoll.bodies.iter().filter(|body| mirror && bones.contains(&body.bone)).cloned().collect();
            change(ragdoll, library)?;
            before.iter().try_for_each(|body| bodies::mirror(ragdoll, &body.bone, Some(body)))
        });
    }

    /// The bones of the selected bodies.
    pub(in crate::editor) fn selected_bodies(&self) -> Vec<String> {
        let bodies = self.selection.bodies(self.project.binding());
        bodies.into_iter().map(|body| self.project.bone_of(body).to_owned()).collect()
    }

    pub(in crate::editor) fn scenario(&self) -> Option<Scenario> {
        self.document().project.scenario(&self.shot.scenario).ok()
    }

    /// Changes the scenario on show. A stock one is copied into the project first, and the copy is shown.
    pub(in crate::editor) fn edit_scenario(&mut self, label: &str, change: impl FnOnce(&mut Scenario)) {
        let (name, item) = (self.shot.scenario.clone(), self.item());
        let mut edited = Ok(name.clone());
        self.edit(label, |project| edited = project.edit_scenario(&name, change));
        match edited {
            Ok(copy) if copy != name => {
                self.notice = format!("“{name}” is a stock scenario, so your edits go to “{copy}”.");
                self.shot.scenario.clone_from(&copy);
                self.handwork.copy = Some(([name, copy], true));
                self.choose_item(item);
            }
            Ok(_) => {}
            Err(error) => {
                self.handwork.grip = None;
                self.refuse("The edit was not made", error);
            }
        }
    }

    /// Goes back to a stock scenario when its copy is undone, and to the copy when that is redone.
    pub(in crate::editor) fn follow_scenario_copy(&mut self) {
        let Some(([stock, copy], existed)) = &mut self.handwork.copy else { return };
        let exists = self.project.document().project.owns_scenario(copy);
        let (from, to) = if exists { (stock, copy) } else { (copy, stock) };
        if std::mem::replace(existed, exists) != exists && self.shot.scenario == *from {
            self.shot.scenario.clone_from(to);
        }
    }

    /// The chosen part of the scenario on show.
    pub(in crate::editor) fn item(&self) -> Option<Item> {
        let (_, item) = self.handwork.item.as_ref().filter(|(name, _)| *name == self.shot.scenario)?;
        self.scenario()?.describe(*item).map(|_| *item)
    }

    pub(in crate::editor) fn choose_item(&mut self, item: Option<Item>) {
        self.handwork.item = item.map(|item| (self.shot.scenario.clone(), item));
    }
}
