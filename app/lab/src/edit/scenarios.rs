//! Edits to a project's scenarios. None leaves a scenario that the project's file would refuse.

use crate::model::error::{ensure, invalid};
use crate::model::names::free_name;
use crate::model::scenario::{
    Action, Adding, Addition, Cue, GripOn, Item, Length, Order, STAND, STOCK, Scenario, Thing,
};
use crate::{Document, Project};
use glam::Vec3;
use tonus_core::Error;

/// Seconds that a scenario goes on after a gesture, for its effect to be seen.
const AFTERMATH: f32 = 2.0;

impl Project {
    /// Whether a scenario is the project's own, and not a stock one.
    pub fn owns_scenario(&self, name: &str) -> bool {
        self.scenarios.iter().any(|scenario| scenario.name == name)
    }

    /// Adds a scenario under its name, or the next one that is free, and gives that name.
    pub fn add_scenario(&mut self, mut scenario: Scenario) -> Result<String, Error> {
        scenario.name = free_name(&scenario.name, |name| self.scenario_names().contains(&name));
        scenario.validate()?;
        let name = scenario.name.clone();
        self.scenarios.push(scenario);
        Ok(name)
    }

    /// Changes a scenario and gives its name. A stock one stays as it is, and the change goes to a copy.
    pub fn edit_scenario(&mut self, name: &str, change: impl FnOnce(&mut Scenario)) -> Result<String, Error> {
        let before = self.scenario(name)?;
        let mut scenario = before.clone();
        change(&mut scenario);
        scenario.follow_gripped(&before);
        let Some(own) = self.scenarios.iter_mut().find(|own| own.name == name) else {
            let copy = Scenario { name: format!("my {name}"), about: String::new(), ..scenario };
            return self.add_scenario(copy);
        };
        name.clone_into(&mut scenario.name);
        scenario.validate()?;
        *own = scenario;
        Ok(name.to_owned())
    }

    pub fn rename_scenario(&mut self, from: &str, to: &str) -> Result<(), Error> {
        let is_taken = to != from && (self.owns_scenario(to) || STOCK.contains(&to) || to == STAND);
        let reason = "the name is empty or taken. Choose another";
        ensure(!to.trim().is_empty() && !is_taken, &format!("scenario \"{to}\""), reason)?;
        let own = self.scenarios.iter_mut().find(|scenario| scenario.name == from);
        let is_stock =
            || invalid(format!("scenario \"{from}\""), "it is not the project's own. Duplicate it first");
        to.clone_into(&mut own.ok_or_else(is_stock)?.name);
        Ok(())
    }
}

impl Scenario {
    /// Adds something that suits the character's size, just ahead of `near` or at `time`. `None` if the project
    /// lacks what it would name: a clip, a reaction or a profile.
    pub fn add(&mut self, addition: &Addition, document: &Document, near: Vec3, time: f32) -> Option<Item> {
        let names = self.things().map(|(_, thing)| thing.name()).collect();
        let clip = document.library.opening_motion().map(|motion| motion.name());
        (addition.add)(self, &Adding { tuning: &document.project.tuning, clip, near, time, names })
    }

    /// Makes it last long enough to show what a cue does. `seconds` is how long it lasts now.
    pub fn make_room_for(&mut self, cue: &Cue, seconds: f32) {
        let end = cue.time + cue.action.seconds() + AFTERMATH;
        if end > seconds {
            self.length = Length::Seconds((end * 2.0).ceil() / 2.0);
        }
    }

    /// The clip, the profile and the cues of the first character, and of each twin of it.
    pub(crate) fn own_parts(
        &mut self,
    ) -> impl Iterator<Item = (&mut Option<String>, &mut Option<String>, &mut Vec<Cue>)> {
        let twins = self.characters.iter_mut().filter(|guest| guest.file.is_none());
        let first = (&mut self.clip, &mut self.profile, &mut self.cues);
        [first].into_iter().chain(twins.map(|it| (&mut it.clip, &mut it.profile, &mut it.cues)))
    }

    /// Keeps the grips with their props and characters after an edit to the scenario that was `before`. Those on
    /// something that is gone go too.
    fn follow_gripped(&mut self, before: &Self) {
        let names = |it: &Self| [it.prop_names(), it.characters.iter().map(|it| it.name.clone()).collect()];
        let (old, new) = (names(before), names(self));
        self.grips.retain_mut(|grip| {
            let (name, kind) = match &mut grip.to {
                GripOn::Point(_) => return true,
                GripOn::Prop(name) => (name, 0),
                GripOn::Character { name, .. } => (name, 1),
            };
            let Some(place) =
                old[kind].iter().position(|it| it == name).filter(|_| !new[kind].contains(name))
            else {
                return true;
            };
            let is_renamed = old[kind].len() == new[kind].len();
            new[kind].get(place).filter(|_| is_renamed).map(|it| name.clone_from(it)).is_some()
        });
    }

    /// Those of the props and the loose models.
    pub fn prop_names(&self) -> Vec<String> {
        let loose = self.levels.iter().filter(|level| level.mass.is_some());
        self.props.iter().map(Thing::name).chain(loose.map(Thing::name)).collect()
    }

    /// Every name of one of the character's bones in it.
    pub fn bones_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let struck = self.cues.iter_mut().filter_map(|cue| match &mut cue.action {
            // There `chest` is the top of the trunk, whatever the bones are called.
            Action::React { bone, .. } | Action::Hit { bone, .. } => (bone != "chest").then_some(bone),
            Action::Poke { bone, .. } | Action::Drag { bone, .. } => Some(bone),
            Action::Order(Order::Sever { bone }) => Some(bone),
            _ => None,
        });
        struck
            .chain(self.held.iter_mut().map(|held| &mut held.bone))
            .chain(self.grips.iter_mut().map(|grip| &mut grip.bone))
    }
}
