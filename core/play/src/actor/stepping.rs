//! An actor's part of a step.

use super::{Actor, Jump, Kept};
use crate::cloth::Around;
use crate::history::SAME_INSTANT;
use crate::place::between;
use glam::Vec3;
use smallvec::SmallVec;
use std::sync::Arc;
use tonus_core::scene::{Character, CharacterId, CollisionLayers, Scene, ThingHandle, View};
use tonus_core::{Acting, Error, Hand, Step};

/// Names with numbers, as the runtime takes them. So few need no allocation.
type Named<'a> = SmallVec<[(&'a str, f32); 8]>;

fn named(values: &[(Arc<str>, f32)]) -> Named<'_> {
    values.iter().map(|(name, value)| (&**name, *value)).collect()
}

impl Actor {
    /// Makes its character, at `time` of the world's.
    pub(crate) fn spawn(&mut self, scene: &mut Scene, time: f64) -> Result<CharacterId, Error> {
        (self.kept.born, self.kept.time) = (time, time);
        self.record(time);
        self.make_pose(time)?;
        let root = self.root_at(time);
        let id = scene.spawn(self.rig.tuning(), &self.rig.skeleton, Step::new(&self.step_pose, root))?;
        let picture = self.kept.pictures.record(time);
        (picture.root, picture.pose) = (root, self.step_pose.clone());
        Ok(id)
    }

    /// The time that its keyframes and its places reach.
    pub(crate) fn known_until(&self) -> f64 {
        let Kept { keys, path, .. } = &self.kept;
        let times = keys.latest().map(|it| it.0).into_iter().chain(path.latest().map(|it| it.0));
        times.filter(|_| !self.kept.is_absent).fold(f64::INFINITY, f64::min)
    }

    /// One that has just come back leaves out the steps that end by `time`, which it was away for.
    pub(crate) fn rejoin(&mut self, time: f64) {
        if std::mem::take(&mut self.kept.has_returned) {
            self.kept.time = self.kept.time.max(time);
        }
    }

    /// Whether it takes the step that ends at `end`.
    pub(crate) fn is_due(&self, end: f64) -> bool {
        !self.kept.is_absent && end > self.kept.time + SAME_INSTANT
    }

    pub(crate) fn collision_layers(&self) -> CollisionLayers {
        if self.kept.is_absent { CollisionLayers { is_in: 0, meets: 0 } } else { self.kept.layers }
    }

    /// Fills `step_pose` with the keyframes of `time`, and lays the layers and the aim over them.
    fn make_pose(&mut self, time: f64) -> Result<(), Error> {
        let (root, kept) = (self.root_at(time), &self.kept);
        let (earlier, later, share) = kept.keys.around(time).unwrap_or((&kept.next, &kept.next, 1.0));
        self.step_pose.clear();
        self.step_pose
            .extend(earlier.pose.iter().zip(&later.pose).map(|(from, to)| between(from, to, share)));
        let Some(layers) = &self.rig.layers else { return Ok(()) };
        let (weights, parameters) = (named(&kept.weights), named(&kept.parameters));
        let signals: Named =
            kept.signals.iter().map(|(name, then)| (&**name, (time - then) as f32)).collect();
        let [(left, left_weight), (right, right_weight)] = kept.aims;
        let acting = Acting::new(root, time - kept.born)
            .with_weights(&weights)
            .with_parameters(&parameters)
            .since(&signals)
            .aiming(Hand::Left, left, left_weight)
            .aiming(Hand::Right, right, right_weight);
        layers.apply(acting, &mut self.step_pose)
    }

    pub(crate) fn step(&mut self, character: &mut Character, view: &View, end: f64) -> Result<(), Error> {
        if self.kept.jump.is_some() {
            // Nothing is interpolated across it.
            self.kept.path.places.cut();
            self.kept.keys.cut();
        }
        self.make_pose(end)?;
        let (root, kept) = (self.root_at(end), &self.kept);
        let keys = kept.keys.around(end).map_or(&kept.next, |(_, later, _)| later);
        let early = (keys.time - end).max(0.0) as f32;
        let clips: Named =
            keys.clips.iter().map(|it| (&*it.name, (it.seconds - early * it.speed).max(0.0))).collect();
        let parameters = named(&kept.parameters);
        let mut step =
            Step::new(&self.step_pose, root).playing(&clips).with_parameters(&parameters).in_wind(kept.wind);
        if let Some(platform) = kept.platform.as_ref().and_then(|(_, path)| path.at(end)) {
            step = step.standing_on(platform);
        }
        character.step(view, if kept.jump == Some(Jump::WithBodies) { step.teleported() } else { step })?;
        character.draw(1.0, &self.step_pose, root, &mut self.drawn)?;
        drop((clips, parameters));

        let picture = self.kept.pictures.record(end);
        picture.root = root;
        self.drawn.local().clone_into(&mut picture.pose);
        picture.cloths.truncate(self.rig.cloths().len());
        if self.kept.jump.is_some() {
            self.kept.pictures.cut();
        }
        self.kept.keys.forget_before(end);
        Ok(())
    }

    /// After every character's step: its cloths.
    pub(crate) fn step_cloths(
        &mut self,
        scene: &Scene,
        up: Vec3,
        meets: &dyn Fn(ThingHandle) -> bool,
    ) -> Result<(), Error> {
        let around = Around { scene, meets, wind: self.kept.wind, up, has_jumped: self.kept.jump.is_some() };
        let Some(picture) = self.kept.pictures.values_mut().last() else { return Ok(()) };
        self.wardrobe.step(&self.drawn, &around, &mut picture.cloths)
    }

    /// Ends the step. Nothing earlier than `shown` will be shown.
    pub(crate) fn finish_step(&mut self, end: f64, shown: f64) {
        (self.kept.time, self.kept.jump) = (end, None);
        self.kept.pictures.forget_before(shown);
    }
}
