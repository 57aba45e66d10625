//! Carries reactions in progress over to another tuning.

use super::{Active, Reactions};
use crate::binding::Binding;

impl Reactions {
    /// Takes up those of `running` whose names the new tuning still has.
    pub fn resume(&mut self, running: &Self, old: &Binding, new: &Binding) {
        self.0.extend(running.0.iter().filter_map(|active| {
            let name = old.tuning.reactions().nth(active.reaction)?;
            let reaction = new.tuning.reactions().position(|found| found == name)?;
            Some(Active { reaction, body: new.body_of(old.bodies[active.body].bone).unwrap_or(0), ..*active })
        }));
    }
}
