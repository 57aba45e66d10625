//! The parts of a scenario as one list, so that an editor can name, add and remove any of them alike.

use super::thing::{Adding, Addition, Item, Kind, Mover, Thing};
use super::{Action, Cue, KINDS, RootPath, Scenario, usual_reaction};
use crate::model::anatomy::Role;
use crate::model::block::{Block, tidy};
use crate::model::names::free_name;
use glam::Vec3;
use itertools::Itertools;

/// Seconds that a new cue fades over.
const FADE: f32 = 0.25;

const KEYS: &[Addition] = &[
    Addition {
        label: "Path key",
        help: "A speed and a heading for the character's root.",
        add: |scenario, at| Some(Item::Key(Mover::Root, scenario.path.add_key(at.size()))),
    },
    Addition {
        label: "Game parameter",
        help: "A number that changes over time, for curves to follow.",
        add: |scenario, _| {
            let name = free_name("fatigue", |name| scenario.parameters.contains_key(name));
            scenario.parameters.insert(name.clone(), vec![[0.0, 0.0], [1.0, 1.0]]);
            scenario.parameters.keys().position(|other| *other == name).map(Item::Parameter)
        },
    },
];

const CUES: &[Addition] = &[
    Addition {
        label: "Next clip",
        help: "Cross-fades to another clip.",
        add: |scenario, at| scenario.cue(at, Action::Play { clip: at.clip?.to_owned(), fade_s: FADE }),
    },
    Addition {
        label: "Hit",
        help: "Hits the character. The table of hits chooses the reaction.",
        add: |scenario, at| {
            let ((bone, point), strength) = (chest(at)?, (15.0 * at.size().sqrt()).round() / 10.0);
            scenario.cue(at, Action::Hit { bone, direction: [0.0, 0.0, -1.0], strength, point: Some(point) })
        },
    },
    Addition {
        label: "Reaction",
        help: "Fires one reaction by its name.",
        add: |scenario, at| {
            let (bone, point) = chest(at)?;
            let (reaction, direction) = (usual_reaction(at.tuning)?, [0.0, 0.0, -1.0]);
            scenario.cue(at, Action::Poke { reaction, bone, point, direction, scale: 1.0 })
        },
    },
    Addition {
        label: "Thrown ball",
        help: "Throws a ball at the character.",
        add: |scenario, at| {
            scenario.cue(at, Action::ball(at.near + Vec3::Y * 0.3 * at.size(), Vec3::NEG_Z, at.size()))
        },
    },
    Addition {
        label: "Profile switch",
        help: "Fades to another profile.",
        add: |scenario, at| {
            let name = at.tuning.profiles.keys().next()?.clone();
            scenario.cue(at, Action::Profile { name, fade_s: FADE })
        },
    },
    Addition {
        label: "Game event",
        help: "Signals an event to the rules.",
        add: |scenario, at| scenario.cue(at, Action::Signal { name: "event".to_owned() }),
    },
    Addition {
        label: "Go limp",
        help: "Hands over to a free ragdoll.",
        add: |scenario, at| scenario.cue(at, Action::Limp { fade_s: FADE }),
    },
    Addition {
        label: "Get up",
        help: "Tells a character that is down to get up, in the way that suits how it lies.",
        add: |scenario, at| scenario.cue(at, Action::StandUp {}),
    },
    Addition {
        label: "Get up into a clip",
        help: "Comes back from a ragdoll into one of two clips, and stays in that.",
        add: |scenario, at| {
            let clip = at.clip?.to_owned();
            scenario.cue(at, Action::GetUp { face_up: clip.clone(), face_down: clip, fade_s: FADE })
        },
    },
    Addition {
        label: "Switch equipment",
        help: "Carries another set of equipment.",
        add: |scenario, at| {
            scenario.cue(at, Action::Equip { set: at.tuning.equipment_sets.keys().next()?.clone() })
        },
    },
    Addition {
        label: "Drop equipment",
        help: "Lets an item fall.",
        add: |scenario, at| {
            scenario.cue(at, Action::Drop { item: at.tuning.equipment.first()?.name.clone() })
        },
    },
    Addition {
        label: "Teleport",
        help: "Jumps the character's root.",
        add: |scenario, at| scenario.cue(at, Action::Teleport { by: [0.0, 0.0, at.size()], yaw: 0.0 }),
    },
];

impl Addition {
    /// Those that last for the whole take, and then the cues.
    pub fn all() -> [Vec<&'static Self>; 2] {
        [KINDS.iter().flat_map(|kind| kind.additions).chain(KEYS).collect(), CUES.iter().collect()]
    }
}

fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

impl Scenario {
    /// The path and the things first, then cues by time.
    pub fn items(&self) -> Vec<Item> {
        let keys = |mover| {
            (0..self.path_of(mover).map_or(0, |path| path.keys.len())).map(move |key| Item::Key(mover, key))
        };
        let cues = (0..self.cues.len()).sorted_by(|&a, &b| self.cues[a].time.total_cmp(&self.cues[b].time));
        std::iter::once(Item::Start)
            .chain(keys(Mover::Root))
            .chain(self.things().filter(|(_, thing)| thing.handle().is_some()).map(|(item, _)| item))
            .chain(keys(Mover::Platform))
            .chain((0..self.parameters.len()).map(Item::Parameter))
            .chain(cues.map(Item::Cue))
            .collect()
    }

    pub fn thing(&self, of_kind: &str, index: usize) -> Option<&dyn Thing> {
        (kind(of_kind)?.list)(self).thing(index)
    }

    pub fn thing_mut(&mut self, of_kind: &str, index: usize) -> Option<&mut dyn Thing> {
        (kind(of_kind)?.list_mut)(self).thing_mut(index)
    }

    pub fn path_of(&self, mover: Mover) -> Option<&RootPath> {
        if mover == Mover::Root { Some(&self.path) } else { Some(&self.platform.as_ref()?.path) }
    }

    pub fn path_of_mut(&mut self, mover: Mover) -> Option<&mut RootPath> {
        if mover == Mover::Root { Some(&mut self.path) } else { Some(&mut self.platform.as_mut()?.path) }
    }

    /// What an item is called, and its time if it has one; `None` if there is no such item.
    pub fn describe(&self, item: Item) -> Option<(String, Option<f32>)> {
        Some(match item {
            Item::Start => ("start".to_owned(), None),
            Item::Key(mover, key) => {
                let name = if mover == Mover::Root { "path key" } else { "platform key" };
                (format!("{name} {}", key + 1), Some(self.path_of(mover)?.keys.get(key)?.time))
            }
            Item::Thing(kind, index) => (self.thing(kind, index)?.name(), None),
            Item::Parameter(index) => (format!("parameter {}", self.parameters.keys().nth(index)?), None),
            Item::Cue(index) => self.cues.get(index).map(|cue| (cue.action.summary(), Some(cue.time)))?,
        })
    }

    /// Removes an item. The start goes back to the origin.
    pub fn remove(&mut self, item: Item) {
        match item {
            _ if self.describe(item).is_none() => {}
            Item::Start => self.path.start = [0.0; 3],
            Item::Key(mover, key) => _ = self.path_of_mut(mover).map(|path| path.keys.remove(key)),
            Item::Thing(name, index) => _ = kind(name).map(|kind| (kind.list_mut)(self).delete(index)),
            Item::Parameter(index) => {
                let name = self.parameters.keys().nth(index).cloned();
                self.parameters.retain(|other, _| Some(other) != name.as_ref());
            }
            Item::Cue(index) => _ = self.cues.remove(index),
        }
    }

    fn cue(&mut self, at: &Adding, action: Action) -> Option<Item> {
        self.cues.push(Cue { time: at.time, action });
        Some(Item::Cue(self.cues.len() - 1))
    }
}

/// The bone at the top of the trunk, and the middle of its body.
fn chest(at: &Adding) -> Option<(String, [f32; 3])> {
    let bone = at.bone(&[Role::UpperChest, Role::Chest, Role::Spine])?;
    let point = tidy(Block::around(&at.tuning.ragdoll.body_on(&bone)?.shape).frame.position);
    Some((bone, point))
}
