//! All that the characters of a scene see during a step, which none of them changes.

use super::proxy::{Proxy, owner};
use super::ranks::Ranks;
use super::{CharacterId, CollisionLayers, Shape};
use crate::Tuning;
use crate::binding::geometry::Geometry;
use crate::collision::survey::{Kind, Loose, Material, Search, Survey, Thing};
use crate::constants::SCENE_SUBSTEPS;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity, renormalize, turn_of};
use crate::solver::Push;
use crate::world::{Conditions, World};
use glam::{Mat3, Vec3};
use rapier3d::data::{Arena, Index};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::partitioning::Bvh;
use serde::{Deserialize, Serialize};

/// What only a loose body has.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Dynamics {
    mass: f32,
    /// In its own frame.
    pub center: Vec3,
    inertia: Mat3,
    /// The sum of what the characters did to it in the last step, and how many did anything.
    pub push: Push,
    sharers: u32,
}

impl Dynamics {
    pub fn new(properties: &MassProperties) -> Self {
        let (mass, center, inertia) =
            (properties.mass(), properties.local_com, properties.reconstruct_inertia_matrix());
        Self { mass, center, inertia, push: Push::default(), sharers: 0 }
    }
}

/// An obstacle or a loose body.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub geometry: Geometry,
    /// Now, and at the coming step's end.
    pub frame: Rigid,
    pub goal: Rigid,
    /// A loose body's.
    pub velocity: Velocity,
    pub material: Material,
    pub layers: CollisionLayers,
    pub dynamics: Option<Dynamics>,
}

impl Entry {
    pub fn new(shape: &Shape, frame: Rigid) -> Self {
        Self {
            geometry: shape.0.clone(),
            frame,
            goal: frame,
            velocity: Velocity::default(),
            material: Material::default(),
            layers: CollisionLayers::default(),
            dynamics: None,
        }
    }

    /// They hold it throughout the coming step.
    fn bounds(&self, seconds: f32) -> Aabb {
        let at = |frame: &Rigid| self.geometry.shape.compute_aabb(&self.geometry.pose_at(frame));
        at(&self.frame).merged(&at(&self.goal)).loosened(self.velocity.linear.length() * seconds)
    }
}

/// What [`Scene::step`](super::Scene::step) lends the game, to step characters with.
#[derive(Clone, Serialize, Deserialize)]
pub struct View {
    pub(crate) seconds: f32,
    gravity: Vec3,
    entries: Arena<Entry>,
    /// The obstacles that have an end and have never moved.
    tree: Bvh,
    /// All the rest, with their bounds.
    roaming: Vec<(ThingId, Aabb)>,
    pub(super) proxies: Vec<Proxy>,
    #[serde(skip)]
    ranks: Ranks,
    /// Whether anything is not as it was in the last step.
    pub(super) has_changed: bool,
}

impl std::fmt::Debug for View {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("View").finish_non_exhaustive()
    }
}

fn index((index, generation): ThingId) -> Index {
    Index::from_raw_parts(index, generation)
}

impl View {
    pub(super) fn new(seconds: f32, gravity: Vec3) -> Self {
        let (entries, tree) = (Arena::with_capacity(1), Bvh::new());
        Self {
            seconds,
            gravity,
            entries,
            tree,
            roaming: Vec::new(),
            proxies: Vec::new(),
            ranks: Ranks::default(),
            has_changed: true,
        }
    }

    pub(crate) fn like(tuning: &Tuning) -> Self {
        Self::new(tuning.step_seconds(), tuning.gravity().into())
    }

    pub(crate) fn set_conditions(&mut self, seconds: f32, gravity: Vec3) {
        (self.seconds, self.gravity, self.has_changed) = (seconds, gravity, true);
    }

    pub(crate) fn insert(&mut self, entry: Entry) -> ThingId {
        let roams = entry.dynamics.is_some() || entry.geometry.shape.as_halfspace().is_some();
        let (bounds, id) = (entry.bounds(self.seconds), self.entries.insert(entry).into_raw_parts());
        if roams {
            self.roaming.push((id, bounds))
        } else {
            self.tree.insert(bounds, id.0)
        }
        self.has_changed = true;
        id
    }

    pub(crate) fn remove(&mut self, id: ThingId) {
        if self.entries.remove(index(id)).is_some() {
            self.tree.remove(id.0);
            self.roaming.retain(|(other, _)| *other != id);
            self.has_changed = true;
        }
    }

    pub(crate) fn entry(&self, id: ThingId) -> Option<&Entry> {
        self.entries.get(index(id))
    }

    pub(super) fn change(&mut self, id: ThingId) -> Option<&mut Entry> {
        self.has_changed = true;
        self.entries.get_mut(index(id))
    }

    pub(crate) fn move_to(&mut self, id: ThingId, goal: Rigid, jumps: bool) {
        let Some(entry) = self.entries.get_mut(index(id)).filter(|it| it.goal != goal || it.frame != goal)
        else {
            return;
        };
        (entry.frame, entry.goal, self.has_changed) = (if jumps { goal } else { entry.frame }, goal, true);
        if self.tree.leaf_node(id.0).is_some() {
            self.tree.remove(id.0);
            self.roaming.push((id, Aabb::new_invalid()));
        }
    }

    pub(crate) fn begin_step(&mut self) {
        if self.has_changed || self.ranks.is_empty() {
            self.ranks.sort(&self.proxies);
        }
        for (id, bounds) in self.roaming.iter_mut().filter(|_| self.has_changed) {
            *bounds = self.entries[index(*id)].bounds(self.seconds);
        }
    }

    pub(crate) fn finish_step(&mut self) {
        if !std::mem::take(&mut self.has_changed) && self.proxies.is_empty() {
            return;
        }
        for &(id, _) in &self.roaming {
            let entry = &mut self.entries[index(id)];
            self.has_changed |= std::mem::replace(&mut entry.frame, entry.goal) != entry.goal;
            if let Some(dynamics) = &mut entry.dynamics {
                (dynamics.push, dynamics.sharers) = (Push::default(), 0);
            }
        }
    }

    pub(super) fn take(&mut self, push: &Push) {
        if let Some(Entry { dynamics: Some(Dynamics { push: sum, sharers, .. }), .. }) =
            self.entries.get_mut(index(push.body))
        {
            *sum = Push { impulse: sum.impulse + push.impulse, blow: sum.blow.max(push.blow), ..*push };
            *sharers += u32::from(push.impulse.linear != Vec3::ZERO);
        }
    }

    pub(super) fn coast(&mut self) {
        for &(id, _) in &self.roaming {
            let entry = &mut self.entries[index(id)];
            let Some(Dynamics { mass, center, inertia, push, .. }) = entry.dynamics else { continue };
            let turn = entry.frame.rotation;
            entry.velocity.linear += push.impulse.linear / mass;
            entry.velocity.angular += turn * (inertia.inverse() * (turn.conjugate() * push.impulse.angular));
            if entry.velocity != Velocity::default() {
                let place = entry.frame.point(center) + entry.velocity.linear * self.seconds;
                let turn = renormalize(turn_of(entry.velocity.angular * self.seconds) * turn);
                entry.frame = Rigid::new(place - turn * center, turn);
                (entry.goal, self.has_changed) = (entry.frame, true);
            }
        }
    }

    pub(super) fn shift(&mut self, by: Vec3) {
        (self.tree, self.has_changed) = (Bvh::new(), true);
        for (id, entry) in self.entries.iter_mut() {
            entry.frame.position += by;
            entry.goal.position += by;
            if self.roaming.iter().all(|(other, _)| *other != id.into_raw_parts()) {
                self.tree.insert(entry.bounds(self.seconds), id.into_raw_parts().0);
            }
        }
        self.proxies.iter_mut().for_each(|proxy| proxy.shift(by));
    }

    /// The obstacles in the tree whose nodes `enters`, and all that roams.
    pub(super) fn entries_within(
        &self,
        enters: impl Fn(&Aabb) -> bool,
    ) -> impl Iterator<Item = (ThingId, &Entry)> {
        let roaming = self.roaming.iter().map(|&(id, _)| (id, &self.entries[index(id)]));
        self.still_within(enters).chain(roaming)
    }

    fn still_within(&self, enters: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = (ThingId, &Entry)> {
        let leaves = self.tree.leaves(move |node| enters(&node.aabb()));
        let found = leaves.filter_map(|leaf| self.entries.get_unknown_gen(leaf));
        found.map(|(entry, id)| (id.into_raw_parts(), entry))
    }
}

/// A view, as one character has it.
pub(super) struct SceneWorld<'a> {
    pub view: &'a View,
    pub by: CharacterId,
    pub layers: CollisionLayers,
}

impl World for SceneWorld<'_> {
    fn conditions(&self) -> Conditions {
        let View { seconds, gravity, has_changed, ref proxies, .. } = *self.view;
        let is_shared = !proxies.is_empty();
        Conditions { seconds, gravity, substeps: SCENE_SUBSTEPS, is_unchanged: !has_changed, is_shared }
    }

    fn survey(&self, search: &Search, survey: &mut Survey) {
        let (view, bounds) = (self.view, search.bounds());
        let roaming = view.roaming.iter().filter(|(_, own)| own.intersects(&bounds));
        let found = view
            .still_within(|node| node.intersects(&bounds))
            .chain(roaming.map(|&(id, _)| (id, &view.entries[index(id)])));
        for (id, entry) in found.filter(|(_, entry)| entry.layers.collide(self.layers)) {
            survey.add(search, view.surveyed(id, entry));
        }
        // In the order of their ids, which the survey would otherwise have to move its long entries into.
        let others = || view.ranks.within(search.extent()).filter(|&place| view.proxies[place].id != self.by);
        for place in
            std::iter::successors(others().min(), |&last| others().filter(|&place| place > last).min())
        {
            if view.proxies[place].layers.collide(self.layers) {
                view.proxies[place].add_to(search, survey);
            }
        }
    }

    fn thing(&self, id: ThingId) -> Option<(Thing, Option<Kind>)> {
        let Some((character, body)) = owner(id) else {
            return Some(self.view.surveyed(id, self.view.entry(id)?));
        };
        let proxy = self.view.proxies.iter().find(|proxy| proxy.id == character && !proxy.is_absent())?;
        proxy.shape(body, 0).map(|(thing, kind)| (thing, Some(kind)))
    }
}

impl View {
    fn surveyed(&self, id: ThingId, entry: &Entry) -> (Thing, Option<Kind>) {
        let Entry { geometry, frame, goal, material, .. } = entry;
        let thing = |frame: &Rigid, center, velocity| Thing {
            id,
            shape: (&geometry.shape).into(),
            material: *material,
            pose: geometry.pose_at(frame),
            center,
            velocity,
        };
        let Some(dynamics) = &entry.dynamics else {
            let velocity = if frame == goal {
                Velocity::default()
            } else {
                Velocity::between(frame, goal, Vec3::ZERO, self.seconds)
            };
            return (thing(goal, goal.position, velocity), None);
        };
        // Each character that bears it takes a share, or together they would throw it.
        let share = (dynamics.sharers.max(1) as f32).recip();
        let turn = Mat3::from_quat(frame.rotation);
        let mass = Mat3::IDENTITY * (dynamics.mass * share);
        let inertia = turn * dynamics.inertia * turn.transpose() * share;
        let kind = Kind::Loose(Loose { body: id, mass, inertia, acceleration: self.gravity });
        (thing(frame, frame.point(dynamics.center), entry.velocity), Some(kind))
    }
}
