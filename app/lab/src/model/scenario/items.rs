//! The parts of a scenario as one list, so that an editor can name, add and remove any of them alike.

use super::{Action, Cue, Held, PathKey, Platform, Prop, RootPath, Scenario, Stairs, Static, Wind};
use crate::Document;
use crate::model::anatomy::{Part, Role, Side};
use crate::model::block::tidy;
use crate::model::names::free_name;
use glam::Vec3;
use tonus_core::authoring::Shape;
use tonus_shatter::Material;

/// Seconds that a new cue fades over, and that a new key comes after the last.
const FADE: f32 = 0.25;
const KEY_GAP: f32 = 1.0;

/// Whose path a key is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mover {
    Root,
    Platform,
}

/// One part of a scenario, by its place in its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item {
    /// Where the character's root is at time 0.
    Start,
    Key(Mover, usize),
    Static(usize),
    Stairs(usize),
    Prop(usize),
    Held(usize),
    Platform,
    Wind,
    Parameter(usize),
    Cue(usize),
}

/// What can be added to a scenario.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addition {
    Wall,
    Stairs,
    Slope,
    Crate,
    Pane,
    WoodenCrate,
    ConcreteWall,
    Held,
    Platform,
    Wind,
    Key(Mover),
    Parameter,
    Clip,
    Hit,
    Ball,
    Profile,
    Signal,
    Limp,
    GetUp,
    Teleport,
}

impl Scenario {
    /// Things first, then cues by time.
    pub fn items(&self) -> Vec<Item> {
        let keys = |mover| {
            (0..self.path_of(mover).map_or(0, |path| path.keys.len())).map(move |key| Item::Key(mover, key))
        };
        let mut cues: Vec<usize> = (0..self.cues.len()).collect();
        cues.sort_by(|&a, &b| self.cues[a].time.total_cmp(&self.cues[b].time));
        std::iter::once(Item::Start)
            .chain(keys(Mover::Root))
            .chain(self.platform.as_ref().map(|_| Item::Platform))
            .chain(keys(Mover::Platform))
            .chain((0..self.statics.len()).map(Item::Static))
            .chain((0..self.stairs.len()).map(Item::Stairs))
            .chain((0..self.props.len()).map(Item::Prop))
            .chain((0..self.held.len()).map(Item::Held))
            .chain(self.wind.map(|_| Item::Wind))
            .chain((0..self.parameters.len()).map(Item::Parameter))
            .chain(cues.into_iter().map(Item::Cue))
            .collect()
    }

    pub fn path_of(&self, mover: Mover) -> Option<&RootPath> {
        if mover == Mover::Root { Some(&self.path) } else { Some(&self.platform.as_ref()?.path) }
    }

    pub fn path_of_mut(&mut self, mover: Mover) -> Option<&mut RootPath> {
        if mover == Mover::Root { Some(&mut self.path) } else { Some(&mut self.platform.as_mut()?.path) }
    }

    /// What an item is called, and its time if it has one; `None` if there is no such item.
    pub fn describe(&self, item: Item) -> Option<(String, Option<f32>)> {
        let name = match item {
            Item::Start => "start".to_owned(),
            Item::Key(mover, key) => {
                let name = if mover == Mover::Root { "path key" } else { "platform key" };
                return Some((format!("{name} {}", key + 1), Some(self.path_of(mover)?.keys.get(key)?.time)));
            }
            Item::Static(index) => self.statics.get(index)?.name.clone(),
            Item::Stairs(index) => self.stairs.get(index)?.name.clone(),
            Item::Prop(index) => self.props.get(index)?.name.clone(),
            Item::Held(index) => format!("held by {}", self.held.get(index)?.bone),
            Item::Platform => self.platform.as_ref().map(|_| "platform".to_owned())?,
            Item::Wind => self.wind.map(|_| "wind".to_owned())?,
            Item::Parameter(index) => format!("parameter {}", self.parameters.keys().nth(index)?),
            Item::Cue(index) => {
                return self.cues.get(index).map(|cue| (cue.action.summary(), Some(cue.time)));
            }
        };
        Some((name, None))
    }

    /// Removes an item. The start goes back to the origin.
    pub fn remove(&mut self, item: Item) {
        match item {
            _ if self.describe(item).is_none() => {}
            Item::Start => self.path.start = [0.0; 3],
            Item::Key(mover, key) => _ = self.path_of_mut(mover).map(|path| path.keys.remove(key)),
            Item::Static(index) => _ = self.statics.remove(index),
            Item::Stairs(index) => _ = self.stairs.remove(index),
            Item::Prop(index) => _ = self.props.remove(index),
            Item::Held(index) => _ = self.held.remove(index),
            Item::Platform => self.platform = None,
            Item::Wind => self.wind = None,
            Item::Parameter(index) => {
                let name = self.parameters.keys().nth(index).cloned();
                self.parameters.retain(|other, _| Some(other) != name.as_ref());
            }
            Item::Cue(index) => _ = self.cues.remove(index),
        }
    }

    /// Adds something that suits the character's size, just ahead of `near` or at `time`. `None` if the project
    /// lacks what it would name: a clip, a reaction or a profile.
    pub fn add(&mut self, addition: Addition, document: &Document, near: Vec3, time: f32) -> Option<Item> {
        let ragdoll = &document.project.tuning.ragdoll;
        let size = ragdoll.size();
        let sized = |x: f32, y: f32, z: f32| tidy(Vec3::new(x, y, z) * size);
        let ahead = |y: f32, z: f32| tidy(near.with_y(0.0) + Vec3::new(0.0, y, z) * size);
        let mass = |kilograms: f32| (kilograms * size.powi(3)).clamp(1e-6, super::LARGEST);
        let name = |stem: &str| {
            free_name(stem, |name| {
                self.items().iter().any(|&it| self.describe(it).is_some_and(|it| it.0 == name))
            })
        };
        Some(match addition {
            Addition::Wall | Addition::Slope => {
                let (name, center, pitch, half) = match addition {
                    Addition::Wall => (name("wall"), ahead(1.0, 0.8), 0.0, sized(1.0, 1.0, 0.1)),
                    _ => (name("slope"), ahead(0.3, 1.5), -20.0, sized(0.8, 0.1, 1.2)),
                };
                let walkable = addition == Addition::Slope;
                let block =
                    Static { name, center, turn: [0.0, pitch, 0.0], half, walkable, ..Static::default() };
                Item::Static(pushed(&mut self.statics, block))
            }
            Addition::Pane | Addition::ConcreteWall => {
                let (name, half, material) = match addition {
                    Addition::Pane => (name("window pane"), sized(0.9, 1.1, 0.004), Material::Glass),
                    _ => (name("concrete wall"), sized(1.2, 1.1, 0.08), Material::Concrete),
                };
                let (center, breakable) = (ahead(1.1, 0.8), Some(material.into()));
                let block = Static { name, center, half, breakable, ..Static::default() };
                Item::Static(pushed(&mut self.statics, block))
            }
            Addition::Stairs => {
                let (name, center, half) = (name("stairs"), ahead(0.45, 1.25), sized(0.7, 0.45, 0.75));
                Item::Stairs(pushed(
                    &mut self.stairs,
                    Stairs { name, center, turn: [0.0; 3], half, steps: 5, walkable: true },
                ))
            }
            Addition::Crate | Addition::WoodenCrate => {
                let shape = Shape::Box {
                    center: [0.0; 3],
                    rotation: [0.0, 0.0, 0.0, 1.0],
                    half: sized(0.2, 0.2, 0.2),
                };
                let prop = Prop {
                    name: name("crate"),
                    shape,
                    position: ahead(0.2, 0.7),
                    turn: [0.0; 3],
                    mass: mass(5.0),
                    breakable: (addition == Addition::WoodenCrate).then(|| Material::Wood.into()),
                };
                Item::Prop(pushed(&mut self.props, prop))
            }
            Addition::Held => {
                let bone = body_with(document, &[Role::Sided(Side::Right, Part::Hand), Role::Head])?;
                let shape = Shape::Capsule {
                    a: sized(0.0, 0.0, -0.05),
                    b: sized(0.0, 0.0, 0.6),
                    radius: 0.025 * size,
                };
                Item::Held(pushed(&mut self.held, Held { bone, shape, mass: mass(1.5) }))
            }
            Addition::Platform => {
                let keys = vec![PathKey { velocity: sized(1.0, 0.0, 0.0), ..PathKey::default() }];
                let path = RootPath { start: sized(0.0, 0.2, 0.0), keys };
                self.platform.get_or_insert(Platform { path, half: sized(1.0, 0.1, 1.0) });
                Item::Platform
            }
            Addition::Wind => {
                self.wind.get_or_insert(Wind { velocity: sized(6.0, 0.0, 0.0), gusts: 0.3 });
                Item::Wind
            }
            Addition::Key(mover) => {
                let keys = &mut self.path_of_mut(mover)?.keys;
                let first = PathKey { velocity: sized(0.0, 0.0, 1.5), ..PathKey::default() };
                let key = keys.last().map_or(first, |last| PathKey { time: last.time + KEY_GAP, ..*last });
                Item::Key(mover, pushed(keys, key))
            }
            Addition::Parameter => {
                let name = free_name("fatigue", |name| self.parameters.contains_key(name));
                self.parameters.insert(name.clone(), vec![[0.0, 0.0], [KEY_GAP, 1.0]]);
                Item::Parameter(self.parameters.keys().position(|other| *other == name)?)
            }
            _ => {
                Item::Cue(pushed(&mut self.cues, Cue { time, action: new_action(addition, document, near)? }))
            }
        })
    }
}

fn pushed<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

/// The bone of the first of these roles that has a body, or else the root's.
fn body_with(document: &Document, roles: &[Role]) -> Option<String> {
    let bodies = &document.project.tuning.ragdoll.bodies;
    let found =
        roles.iter().find_map(|role| bodies.iter().find(|body| body.role.as_deref() == Some(role.name())));
    Some(found.or(bodies.first())?.bone.clone())
}

fn new_action(addition: Addition, document: &Document, near: Vec3) -> Option<Action> {
    let tuning = &document.project.tuning;
    let (size, clip) =
        (tuning.ragdoll.size(), document.library.opening_motion().map(|motion| motion.name().to_owned()));
    Some(match addition {
        Addition::Clip => Action::Play { clip: clip?, fade_s: FADE },
        Addition::Hit => {
            let bone = body_with(document, &[Role::UpperChest, Role::Chest, Role::Spine])?;
            let body = &tuning.ragdoll.bodies[tuning.ragdoll.find(&bone)?];
            let point = tidy(crate::model::block::Block::around(&body.shape).frame.position);
            Action::Poke {
                reaction: usual_reaction(document)?,
                bone,
                point,
                direction: [0.0, 0.0, -1.0],
                scale: 1.0,
            }
        }
        Addition::Ball => Action::ball(near + Vec3::Y * 0.3 * size, Vec3::NEG_Z, size),
        Addition::Profile => Action::Profile { name: tuning.profiles.keys().next()?.clone(), fade_s: FADE },
        Addition::Signal => Action::Signal { name: "event".to_owned() },
        Addition::Limp => Action::Limp { fade_s: FADE },
        Addition::GetUp => Action::GetUp { face_up: clip.clone()?, face_down: clip?, fade_s: FADE },
        Addition::Teleport => Action::Teleport { by: [0.0, 0.0, size], yaw: 0.0 },
        _ => return None,
    })
}

/// The reaction that a hit has until another is chosen: the gentlest that the character gets up from.
pub fn usual_reaction(document: &Document) -> Option<String> {
    let reactions = document.project.tuning.reactions.iter();
    let gentlest =
        reactions.min_by_key(|(_, reaction)| (reaction.collapse.is_some(), reaction.recovery_s.to_bits()));
    gentlest.map(|(name, _)| name.clone())
}
