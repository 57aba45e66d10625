//! A character between Bevy's frames and its own steps.
//!
//! Bevy animates after `FixedUpdate`, so a step can only reach keyframes of earlier frames. Each frame's keyframes
//! are kept with their time, the steps follow as far as those go, and the picture follows the steps.

use crate::convert::{to_bevy, to_tonus, undo, unscaled};
use crate::history::{History, SAME_INSTANT};
use crate::obstacle::Mirror;
use crate::path::Path;
use crate::playhead::Playhead;
use crate::rig::Rig;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use std::sync::Arc;
use tonus_core::private_world::Character;
use tonus_core::{Drawn, Error, Skeleton, Step, Tuning};

type Pose = Vec<tonus_core::Transform>;

/// One frame's keyframes.
#[derive(Debug, Default)]
pub(crate) struct Keys {
    pub time: f64,
    pub pose: Pose,
    /// The clips that make the pose, heaviest first.
    pub clips: Vec<Playing>,
}

#[derive(Debug)]
pub(crate) struct Playing {
    pub name: Arc<str>,
    pub seconds: f32,
    pub speed: f32,
    pub weight: f32,
}

/// What one step drew.
#[derive(Debug, Default)]
struct Picture {
    root: tonus_core::Transform,
    pose: Pose,
}

#[derive(Debug)]
pub(crate) struct Running {
    pub character: Character,
    /// One per bone.
    pub entities: Vec<Entity>,
    pub players: Vec<Entity>,
    /// The bones that have been made invisible, each with a mesh that is hidden or put away.
    pub hidden: Vec<usize>,
    pub mirror: Mirror,
    pub keys: History<Keys>,
    pub parameters: Vec<(String, f32)>,
    pub wind: Vec3,
    /// Whether the next step follows a jump of the root, and whether the bodies jump with it.
    pub jump: Option<Jump>,
    /// When the last step ended.
    pub time: f64,
    /// From the entity's axes to the root's, without scale.
    pub placement: Transform,
    pictures: History<Picture>,
    playhead: Playhead,
    step_pose: Pose,
    drawn: Drawn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Jump {
    WithBodies,
    UnderBodies,
}

impl Running {
    pub fn new(
        tuning: &Tuning,
        skeleton: &Skeleton,
        rig: Rig,
        place: &Transform,
        keys: impl Fn(Entity) -> Option<tonus_core::Transform>,
        time: f64,
    ) -> Result<Self, Error> {
        let bones = rig.entities.iter().zip(skeleton.rest_pose());
        let pose: Pose = bones.map(|(&entity, rest)| keys(entity).unwrap_or(*rest)).collect();
        let placement = unscaled(&to_bevy(&skeleton.placement()));
        let root = to_tonus(&(unscaled(place) * undo(&placement)));
        let mut pictures = History::default();
        *pictures.record(time) = Picture { root, pose: pose.clone() };
        Ok(Self {
            character: Character::new(tuning, skeleton, Step::new(&pose, root))?,
            entities: rig.entities,
            players: rig.players,
            hidden: Vec::new(),
            mirror: Mirror::default(),
            keys: History::default(),
            parameters: Vec::new(),
            wind: Vec3::ZERO,
            jump: None,
            time,
            placement,
            pictures,
            playhead: Playhead::at(time),
            step_pose: pose,
            drawn: Drawn::default(),
        })
    }

    fn step_seconds(&self) -> f64 {
        self.character.tuning().step_seconds().into()
    }

    /// The end of the next step, if the keyframes reach it and it is not after `limit`.
    pub fn next_step(&self, limit: f64) -> Option<f64> {
        let end = self.time + self.step_seconds();
        (end <= self.keys.latest()?.0.min(limit) + SAME_INSTANT).then_some(end)
    }

    pub fn step(&mut self, end: f64, path: &Path) -> Result<(), Error> {
        self.time = end;
        let (Some((earlier, later, share)), Some(place)) = (self.keys.around(end), path.at(end)) else {
            return Ok(());
        };
        for ((bone, from), to) in self.step_pose.iter_mut().zip(&earlier.pose).zip(&later.pose) {
            *bone = if from == to { *to } else { from.lerp(to, share) };
        }
        let early = (later.time - end).max(0.0) as f32;
        let clips: Vec<(&str, f32)> = later
            .clips
            .iter()
            .map(|clip| (&*clip.name, (clip.seconds - early * clip.speed).max(0.0)))
            .collect();
        let parameters: Vec<(&str, f32)> =
            self.parameters.iter().map(|(name, value)| (&**name, *value)).collect();
        let root = to_tonus(&(unscaled(&place) * undo(&self.placement)));
        let step = Step::new(&self.step_pose, root)
            .playing(&clips)
            .with_parameters(&parameters)
            .in_wind(self.wind.to_array());
        let jump = self.jump.take();
        self.character.step(if jump == Some(Jump::WithBodies) { step.teleported() } else { step })?;

        self.character.draw(1.0, &self.step_pose, root, &mut self.drawn)?;
        let picture = self.pictures.record(end);
        picture.root = root;
        self.drawn.local().clone_into(&mut picture.pose);
        if jump.is_some() {
            self.pictures.cut();
        }
        self.keys.forget_before(end);
        Ok(())
    }

    /// Moves the picture on by a frame. `tick` is the seconds between runs of `FixedUpdate`.
    pub fn advance(&mut self, frame_seconds: f64, tick: f64) {
        self.playhead.advance(frame_seconds, self.time, tick + self.step_seconds());
        self.pictures.forget_before(self.playhead.time);
    }

    /// Each bone's transform under an entity that is now at `place`.
    pub fn shown(&self, place: &Transform) -> impl Iterator<Item = (Entity, Transform)> {
        let (skeleton, entity_from_world) = (self.character.skeleton(), place.compute_affine().inverse());
        self.pictures.around(self.playhead.time).into_iter().flat_map(move |(earlier, later, share)| {
            // The entity has moved on since. Going with it would push the character into walls.
            let then = to_bevy(&earlier.root.lerp(&later.root, share)) * to_bevy(&skeleton.placement());
            let now_from_then = Transform::from_matrix((entity_from_world * then.compute_affine()).into());
            let now_from_then =
                if now_from_then.is_finite() { unscaled(&now_from_then) } else { Transform::IDENTITY };
            let poses = earlier.pose.iter().zip(&later.pose);
            self.entities.iter().zip(skeleton.parents()).zip(poses).map(
                move |((&entity, parent), (from, to))| {
                    let local = to_bevy(&if from == to { *to } else { from.lerp(to, share) });
                    (entity, if parent.is_none() { now_from_then * local } else { local })
                },
            )
        })
    }
}
