//! A character between an engine's frames and its own steps: what the game tells it.

mod showing;
mod stepping;

use crate::cloth::Wardrobe;
use crate::history::History;
use crate::place::unscaled;
use crate::{Path, Rig};
use serde::{Deserialize, Serialize};
use showing::Picture;
use std::sync::Arc;
use tonus_core::scene::{Character, CollisionLayers};
use tonus_core::{Drawn, Error, Hand, Transform};

/// Game events that are kept for the layers. Older ones are forgotten.
const MOST_SIGNALS: usize = 32;

/// A clip that makes part of a pose.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Playing {
    /// What the tuning calls it.
    pub name: Arc<str>,
    /// How far into it the pose is.
    pub seconds: f32,
    /// Its seconds for each of the game's.
    pub speed: f32,
}

/// One frame's keyframes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Keys {
    time: f64,
    pose: Vec<Transform>,
    clips: Vec<Playing>,
}

/// Whether the bodies go with a root that has jumped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Jump {
    WithBodies,
    UnderBodies,
}

/// All that a [`World`](crate::World) keeps for a character, besides the runtime's own state.
#[derive(Debug, Clone)]
pub struct Actor {
    rig: Arc<Rig>,
    pub(crate) kept: Kept,
    wardrobe: Wardrobe,
    /// The keyframes of the last step, with the layers over them, and what it drew.
    step_pose: Vec<Transform>,
    drawn: Drawn,
}

/// The part of an actor that is saved. Poses are in the runtime's order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Kept {
    user: u64,
    layers: CollisionLayers,
    is_absent: bool,
    has_returned: bool,
    /// When it entered the world, and when its last step ended.
    born: f64,
    time: f64,
    /// What the game has said since the last record.
    next: Keys,
    place: Transform,
    keys: History<Keys>,
    path: Path,
    jump: Option<Jump>,
    parameters: Vec<(Arc<str>, f32)>,
    weights: Vec<(Arc<str>, f32)>,
    signals: Vec<(Arc<str>, f64)>,
    /// By hand: a point and a weight.
    aims: [([f32; 3], f32); 2],
    wind: [f32; 3],
    /// Its place since the last record, and its earlier ones.
    platform: Option<(Transform, Path)>,
    pictures: History<Picture>,
}

impl Actor {
    /// `pose` is in the engine's order, and `place` is where the engine has the skeleton.
    ///
    /// # Errors
    /// If the pose has another length than the rig.
    pub fn new(rig: Arc<Rig>, pose: &[Transform], place: Transform, user: u64) -> Result<Self, Error> {
        let mut actor = Self::restored(rig, Kept { user, place, ..Kept::default() });
        actor.set_pose(pose.iter().copied())?;
        Ok(actor)
    }

    /// Its cloths are draped afresh.
    pub(crate) fn restored(rig: Arc<Rig>, kept: Kept) -> Self {
        Self {
            wardrobe: Wardrobe::of(rig.cloths()),
            rig,
            kept,
            step_pose: Vec::new(),
            drawn: Drawn::default(),
        }
    }

    /// What it is made of.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// The number that the game made it with.
    pub fn user(&self) -> u64 {
        self.kept.user
    }

    /// Sets the keyframes that the next [record](Self::record) keeps.
    ///
    /// # Errors
    /// If the pose has another length than the rig.
    pub fn set_pose(&mut self, pose: impl ExactSizeIterator<Item = Transform>) -> Result<(), Error> {
        let (expected, found) = (self.rig.bone_count(), pose.len());
        if expected != found {
            return Err(Error::PoseLength { expected, found });
        }
        self.kept.next.pose.resize(expected, Transform::IDENTITY);
        self.rig.sorted.iter().zip(pose).for_each(|(&bone, local)| self.kept.next.pose[bone] = local);
        Ok(())
    }

    /// The keyframes that were last set, in the engine's order.
    pub fn pose(&self) -> impl Iterator<Item = Transform> {
        self.rig.sorted.iter().map(|&bone| self.kept.next.pose[bone])
    }

    /// Says which clips make that pose, the heaviest first.
    pub fn set_clips(&mut self, clips: impl IntoIterator<Item = Playing>) {
        self.kept.next.clips.clear();
        self.kept.next.clips.extend(clips);
    }

    /// Sets the place that the next [record](Self::record) keeps.
    pub fn set_place(&mut self, place: Transform) {
        self.kept.place = place;
    }

    /// Where the engine last had the skeleton, or should have it now.
    pub fn place(&self) -> Transform {
        self.kept.place
    }

    /// Keeps what has been set, as that of the frame at `time`.
    pub fn record(&mut self, time: f64) {
        let Kept { next, keys, path, place, platform, .. } = &mut self.kept;
        let kept = keys.record(time);
        kept.time = time;
        kept.pose.clone_from(&next.pose);
        kept.clips.clone_from(&next.clips);
        keys.forget_before(time - crate::path::KEPT);
        path.record(time, *place, false);
        platform.iter_mut().for_each(|(place, path)| path.record(time, *place, false));
    }

    /// Keeps its place alone, after one of the game's fixed ticks.
    pub fn record_tick(&mut self, time: f64, place: Transform) {
        self.kept.place = place;
        self.kept.path.record(time, place, true);
    }

    /// Says where the moving platform under it is at the next [record](Self::record). It feels none of that motion.
    pub fn stand_on(&mut self, platform: Option<Transform>) {
        self.kept.platform =
            platform.map(|place| (unscaled(&place), self.kept.platform.take().unwrap_or_default().1));
    }

    /// Chooses what it collides with.
    pub fn set_collision_layers(&mut self, layers: CollisionLayers) {
        self.kept.layers = layers;
    }

    /// One that is absent takes no steps, and nothing meets it. It comes back wherever its place then is.
    pub fn set_absent(&mut self, is_absent: bool) {
        if std::mem::replace(&mut self.kept.is_absent, is_absent) && !is_absent {
            self.kept.has_returned = true;
            self.teleport();
        }
    }

    /// See [`set_absent`](Self::set_absent).
    pub fn is_absent(&self) -> bool {
        self.kept.is_absent
    }

    /// Says that its place jumps in this frame. The bodies jump with it and gain no velocity.
    pub fn teleport(&mut self) {
        self.kept.jump = Some(Jump::WithBodies);
    }

    /// Sets a named number for the tuning's curves and layers to follow.
    pub fn set_parameter(&mut self, name: Arc<str>, value: f32) {
        set_named(&mut self.kept.parameters, name, value);
    }

    /// Sets a layer's weight, in place of the tuning's.
    ///
    /// # Errors
    /// If the tuning has no such layer.
    pub fn set_layer_weight(&mut self, name: Arc<str>, weight: f32) -> Result<(), Error> {
        if self.rig.tuning().layers().all(|known| *known != *name) {
            let known = self.rig.tuning().layers().map(str::to_owned).collect();
            return Err(Error::UnknownName { kind: "layer", name: name.to_string(), known });
        }
        set_named(&mut self.kept.weights, name, weight);
        Ok(())
    }

    /// Tells the tuning's rules and its layers that a game event happened.
    pub fn signal(&mut self, character: &mut Character, event: Arc<str>) {
        character.signal(&event);
        let signals = &mut self.kept.signals;
        if self.rig.tuning().events().any(|known| *known == *event) {
            signals.drain(..(signals.len() + 1).saturating_sub(MOST_SIGNALS));
            signals.push((event, self.kept.time));
        }
    }

    /// Points a hand at a place in the world. A `weight` of 0 lowers it.
    pub fn aim(&mut self, hand: Hand, target: [f32; 3], weight: f32) {
        self.kept.aims[hand as usize] = (target, weight);
    }

    /// The air's velocity in m/s.
    pub fn set_wind(&mut self, velocity: [f32; 3]) {
        self.kept.wind = velocity;
    }

    /// Where behaviours have carried its place since the last call, if they have. The game must put it there.
    pub fn take_displacement(&mut self, character: &mut Character) -> Option<Transform> {
        let displacement = character.take_displacement()?;
        // The steps that are yet to be taken read the earlier places.
        for place in self.kept.path.places.values_mut().chain([&mut self.kept.place]) {
            let moved = self.rig.place_of(&displacement.apply(self.rig.root_at(place)));
            *place = Transform { scale: place.scale, ..moved };
        }
        Some(self.kept.place)
    }

    /// Takes a ragdoll back into the clip whose first pose was last set. The game must put it at the place returned.
    ///
    /// # Errors
    /// If `character` is not this actor's.
    pub fn get_up(&mut self, character: &mut Character, seconds: f32) -> Result<Transform, Error> {
        let kept = &mut self.kept;
        let place = self.rig.place_of(&character.root_under(&kept.next.pose)?);
        character.get_up(seconds);
        (kept.place, kept.jump) = (Transform { scale: kept.place.scale, ..place }, Some(Jump::UnderBodies));
        kept.path.places.values_mut().for_each(|place| *place = kept.place);
        Ok(kept.place)
    }

    /// Carries on under a rig that [`Rig::retuned`] made of its own.
    ///
    /// # Errors
    /// As [`Character::retune`]. Nothing has then changed.
    pub fn retune(&mut self, character: &mut Character, rig: Arc<Rig>) -> Result<(), Error> {
        character.retune(rig.tuning())?;
        self.kept.weights.retain(|(name, _)| rig.tuning().layers().any(|known| *known == **name));
        (self.wardrobe, self.rig) = (Wardrobe::of(rig.cloths()), rig);
        self.kept.pictures.values_mut().for_each(|picture| picture.cloths.clear());
        Ok(())
    }

    pub(crate) fn shift(&mut self, by: [f32; 3]) {
        let Kept { path, platform, place, pictures, aims, .. } = &mut self.kept;
        let shift = |point: &mut [f32; 3]| *point = std::array::from_fn(|axis| point[axis] + by[axis]);
        for (place, path) in platform.iter_mut().map(|(place, path)| (place, path)).chain([(place, path)]) {
            path.places.values_mut().chain([place]).for_each(|place| shift(&mut place.translation));
        }
        aims.iter_mut().for_each(|(target, _)| shift(target));
        for Picture { root, cloths, .. } in pictures.values_mut() {
            cloths.iter_mut().flatten().chain([&mut root.translation]).for_each(shift);
        }
    }

    fn root_at(&self, time: f64) -> Transform {
        self.rig.root_at(&unscaled(&self.kept.path.at(time).unwrap_or(self.kept.place)))
    }
}

fn set_named(values: &mut Vec<(Arc<str>, f32)>, name: Arc<str>, value: f32) {
    match values.iter_mut().find(|(known, _)| *known == name) {
        Some((_, known)) => *known = value,
        None => values.push((name, value)),
    }
}
