//! Which contacts last from one step to the next.

use crate::binding::remap::Remap;
use crate::buffers::Buffer;
use crate::event::ThingId;
use serde::{Deserialize, Serialize};

/// The bodies that touched something in the last step, with what; and those of the step before.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Touching {
    now: Vec<(u32, ThingId)>,
    pub(super) earlier: Vec<(u32, ThingId)>,
}

impl Touching {
    pub fn begin_step(&mut self) {
        self.now.clone_into(&mut self.earlier);
        self.now.clear();
    }

    pub fn reserve(&mut self, contacts: usize) {
        self.now.reserve_exact(contacts.saturating_sub(self.now.len()));
    }

    /// Returns whether this is the contact's first step.
    pub fn add(&mut self, body: usize, other: ThingId) -> bool {
        self.now.push_sparingly((body as u32, other));
        !self.earlier.contains(&(body as u32, other))
    }

    pub fn has(&self, body: usize, other: ThingId) -> bool {
        self.now.contains(&(body as u32, other))
    }

    pub fn has_any(&self, body: usize) -> bool {
        self.now.iter().any(|(touching, _)| *touching == body as u32)
    }

    /// A contact that lasts must not begin again under another tuning.
    pub fn resume(&mut self, old: &Self, remap: &[Remap]) {
        for (body, remap) in remap.iter().enumerate() {
            let touched = old.now.iter().filter(|(from, _)| *from == remap.from as u32);
            self.now.extend(touched.map(|(_, other)| (body as u32, *other)));
        }
    }
}
