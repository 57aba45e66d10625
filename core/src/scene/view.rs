//! All that the characters of a scene see during a step, which none of them changes.

use super::figure::Figure;
use super::{CharacterId, CollisionLayers, Shape};
use crate::Tuning;
use crate::binding::geometry::Geometry;
use crate::collision::survey::{Kind, Loose, Material, Search, Survey, Thing};
use crate::constants::SCENE_SUBSTEPS;
use crate::event::ThingId;
use crate::math::{Rigid, Velocity};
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
pub(crate) struct Freedom {
    mass: f32,
    /// In its own frame.
    center: Vec3,
    inertia: Mat3,
    /// The sum of what the characters did to it in the last step, and how many did anything.
    pub push: Push,
    sharers: u32,
}

impl Freedom {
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
    pub freedom: Option<Freedom>,
}

impl Entry {
    pub fn new(shape: &Shape, frame: Rigid) -> Self {
        Self {
            geometry: shape.0.clone(),
            frame,
            goal: frame,
            velocity: Velocity::default(),
            material: Material { friction: 1.0, restitution: 0.0 },
            layers: CollisionLayers::default(),
            freedom: None,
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
    pub(super) figures: Vec<Figure>,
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
        Self { seconds, gravity, entries, tree, roaming: Vec::new(), figures: Vec::new(), has_changed: true }
    }

    pub(crate) fn like(tuning: &Tuning) -> Self {
        Self::new(tuning.step_seconds(), tuning.gravity().into())
    }

    pub(crate) fn set_conditions(&mut self, seconds: f32, gravity: Vec3) {
        (self.seconds, self.gravity, self.has_changed) = (seconds, gravity, true);
    }

    pub(crate) fn insert(&mut self, entry: Entry) -> ThingId {
        let roams = entry.freedom.is_some() || entry.geometry.shape.as_halfspace().is_some();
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
        for (id, bounds) in self.roaming.iter_mut().filter(|_| self.has_changed) {
            *bounds = self.entries[index(*id)].bounds(self.seconds);
        }
    }

    pub(crate) fn finish_step(&mut self) {
        if !std::mem::take(&mut self.has_changed) && self.figures.is_empty() {
            return;
        }
        for &(id, _) in &self.roaming {
            let entry = &mut self.entries[index(id)];
            self.has_changed |= std::mem::replace(&mut entry.frame, entry.goal) != entry.goal;
            if let Some(freedom) = &mut entry.freedom {
                (freedom.push, freedom.sharers) = (Push::default(), 0);
            }
        }
    }

    pub(super) fn take(&mut self, push: &Push) {
        if let Some(Entry { freedom: Some(Freedom { push: sum, sharers, .. }), .. }) =
            self.entries.get_mut(index(push.body))
        {
            *sum = Push { impulse: sum.impulse + push.impulse, blow: sum.blow.max(push.blow), ..*push };
            *sharers += u32::from(push.impulse.linear != Vec3::ZERO);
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
        self.figures.iter_mut().for_each(|figure| figure.shift(by));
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
        let found = self
            .tree
            .leaves(move |node| enters(&node.aabb()))
            .filter_map(|leaf| self.entries.get_unknown_gen(leaf));
        found.map(|(entry, id)| (id.into_raw_parts(), entry))
    }
}

/// A view, as one character has it.
pub(super) struct Seen<'a> {
    pub view: &'a View,
    pub by: CharacterId,
    pub layers: CollisionLayers,
}

impl World for Seen<'_> {
    fn conditions(&self) -> Conditions {
        let View { seconds, gravity, has_changed, ref figures, .. } = *self.view;
        Conditions {
            seconds,
            gravity,
            substeps: SCENE_SUBSTEPS,
            is_unchanged: !has_changed,
            is_shared: !figures.is_empty(),
        }
    }

    fn survey(&self, search: &Search, survey: &mut Survey) {
        let (view, bounds) = (self.view, search.bounds());
        let roaming = view.roaming.iter().filter(|(_, own)| own.intersects(&bounds));
        let found = view
            .still_within(|node| node.intersects(&bounds))
            .chain(roaming.map(|&(id, _)| (id, &view.entries[index(id)])));
        for (id, entry) in found.filter(|(_, entry)| entry.layers.collide(self.layers)) {
            let Entry { geometry, frame, goal, material, .. } = entry;
            let thing = |frame: &Rigid, center, velocity| Thing {
                id,
                shape: geometry.shape.clone(),
                material: *material,
                pose: geometry.pose_at(frame),
                center,
                velocity,
            };
            if let Some(freedom) = &entry.freedom {
                // Each character that bears it takes a share, or together they would throw it.
                let (share, turn) =
                    ((freedom.sharers.max(1) as f32).recip(), Mat3::from_quat(frame.rotation));
                let (mass, inertia) = (
                    Mat3::IDENTITY * (freedom.mass * share),
                    turn * freedom.inertia * turn.transpose() * share,
                );
                let loose = Loose { body: id, mass, inertia, acceleration: view.gravity };
                survey.add_company(
                    search,
                    thing(frame, frame.point(freedom.center), entry.velocity),
                    Kind::Loose(loose),
                );
            } else {
                let velocity = if frame == goal {
                    Velocity::default()
                } else {
                    Velocity::between(frame, goal, Vec3::ZERO, view.seconds)
                };
                survey.add_obstacle(search, thing(goal, goal.position, velocity));
            }
        }
        for figure in view.figures.iter().filter(|it| search.may_meet(&it.bounds)) {
            if figure.id != self.by && figure.layers.collide(self.layers) {
                figure.add_to(search, survey);
            }
        }
    }
}
