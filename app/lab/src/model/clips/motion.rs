//! A clip with its settings applied.

use super::faces::Faces;
use super::keys;
use super::retarget::Actor;
use super::settings::{ClipSettings, RootMotion};
use super::travel::Travel;
use crate::model::anatomy::Role;
use glam::Vec3;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use tonus_core::authoring::{Footage, Rigid};
use tonus_core::{Clip, Skeleton, Transform};
use tonus_formats::{Constraint, Rig};

/// How near a clip's last pose is to its first if it is a loop: radians, and a share of the rig's size.
const LOOP_GAP: (f32, f32) = (0.1, 0.02);

/// Where a clip came from.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Origin {
    pub file: PathBuf,
    /// Its place among that file's clips.
    pub index: usize,
    /// Its name in that file.
    pub take: String,
    /// Its name before any renaming, and so its key in the project's clip settings.
    pub name: String,
    /// Seconds, untrimmed.
    pub duration: f32,
    /// Seconds at its start that are a converter's T-pose, and are trimmed unless the user sets a start.
    pub lead_in: f32,
    /// Frames a second, if its file states them or its keys show them.
    pub fps: Option<f64>,
}

impl Origin {
    pub(super) fn of(file: &Path, rig: &Rig, take: &Clip) -> Self {
        let lead_in = if rig.is_baked { 0.0 } else { keys::lead_in(take, &rig.skeleton) };
        let index = rig.clips.element_offset(take).unwrap_or_default();
        let name = take.name().to_owned();
        // A held pose shows no rate, but the other clips of its file may.
        let fps = rig.fps.or_else(|| std::iter::once(take).chain(&rig.clips).find_map(keys::rate));
        Self {
            file: file.to_owned(),
            index,
            take: name.clone(),
            name,
            duration: take.duration(),
            lead_in,
            fps,
        }
    }

    /// Whether both are of one take of one file.
    pub(crate) fn is_of_take(&self, other: &Self) -> bool {
        (&self.file, self.index, &self.take) == (&other.file, other.index, &other.take)
    }
}

/// A clip on the project's rig.
#[derive(Debug, Clone, PartialEq)]
pub struct Motion {
    name: String,
    origin: Origin,
    /// Untrimmed.
    clip: Clip,
    trim: RangeInclusive<f32>,
    speed: f32,
    looped: bool,
    root_motion: RootMotion,
    turns_in_pose: bool,
    travel: Travel,
    faces: Faces,
    /// If the rig has any.
    constraints: Option<(Skeleton, Vec<Constraint>)>,
}

impl Motion {
    /// The rest pose, for a rig with no clips.
    pub fn rest() -> Self {
        Self {
            name: "rest pose".to_owned(),
            origin: Origin::default(),
            clip: Clip::new("", 0.0, Vec::new()),
            trim: 0.0..=0.0,
            speed: 1.0,
            looped: false,
            root_motion: RootMotion::Kept,
            turns_in_pose: false,
            travel: Travel::default(),
            faces: Faces::default(),
            constraints: None,
        }
    }

    pub(super) fn new(
        name: String,
        clip: Clip,
        origin: Origin,
        faces: Faces,
        settings: &ClipSettings,
        actor: &Actor,
    ) -> Self {
        // `max` and `min` also put right a NaN, and a trim that a shorter export has left beyond the end.
        let start = settings.start.unwrap_or(origin.lead_in).max(0.0).min(clip.duration());
        let end = settings.end.unwrap_or(f32::MAX).min(clip.duration()).max(start);
        let looped = settings.looped.unwrap_or_else(|| closes(actor, &clip, [start, end]));
        let ClipSettings { root_motion, turns_in_pose, .. } = *settings;
        let mut travel = match root_motion {
            RootMotion::Kept if !looped => Travel::default(),
            RootMotion::Kept => Travel::straight(actor, &clip, [start, end]),
            _ => Travel::of(actor, &clip, [start, end], origin.lead_in, looped),
        };
        // A clip that was found to loop ends facing as it began.
        if !turns_in_pose && (root_motion != RootMotion::Kept || settings.looped == Some(true)) {
            travel.add_turning(actor, &clip, [start, end], looped);
        }
        let constraints = (!actor.rig.constraints.is_empty())
            .then(|| (actor.skeleton.clone(), actor.rig.constraints.clone()));
        Self {
            name,
            origin,
            clip,
            trim: start..=end,
            speed: settings.speed.unwrap_or(1.0),
            looped,
            root_motion,
            turns_in_pose,
            travel,
            faces,
            constraints,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The part that plays, in seconds of the untrimmed clip.
    pub fn trim(&self) -> RangeInclusive<f32> {
        self.trim.clone()
    }

    /// Seconds that it takes to play: trimmed, and at its speed.
    pub fn duration(&self) -> f32 {
        (self.trim.end() - self.trim.start()) / self.speed
    }

    /// The clip's own seconds in each second of play. Keys and rules count in those.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn is_loop(&self) -> bool {
        self.looped
    }

    pub fn root_motion(&self) -> RootMotion {
        self.root_motion
    }

    pub fn turns_in_pose(&self) -> bool {
        self.turns_in_pose
    }

    /// Writes the pose at any time, before 0 too, over a copy of the rest pose: a loop repeats from where it got to,
    /// and another clip holds its ends. Returns how far the clip has carried the character's root by then.
    pub fn sample(&self, time: f64, pose: &mut [Transform]) -> Transform {
        self.sample_as(self.root_motion, time, pose)
    }

    /// The pose alone, without the clip's travel.
    pub(crate) fn sample_in_place(&self, time: f64, pose: &mut [Transform]) {
        self.sample_as(RootMotion::Removed, time, pose);
    }

    fn sample_as(&self, root_motion: RootMotion, time: f64, pose: &mut [Transform]) -> Transform {
        let ((cycles, within), duration) = (self.cycles_and_rest(time), f64::from(self.duration()));
        self.clip.sample(self.trim.start() + within as f32 * self.speed, pose);
        if let Some((skeleton, constraints)) = &self.constraints {
            constraints.iter().for_each(|constraint| constraint.apply(skeleton, pose));
        }
        let earlier_cycles = self.travel.after(cycles as f32);
        let share = if duration > 0.0 { (within / duration) as f32 } else { 0.0 };
        let (shift, root) = match root_motion {
            RootMotion::Kept => {
                let start = Rigid::new(self.travel.at(0.0), glam::Quat::IDENTITY);
                (
                    if cycles == 0.0 { earlier_cycles } else { start * earlier_cycles * start.inverse() },
                    Rigid::IDENTITY,
                )
            }
            RootMotion::Extracted => {
                (self.travel.undone(share), earlier_cycles * self.travel.since_start(share))
            }
            RootMotion::Removed => (self.travel.undone(share), Rigid::IDENTITY),
        };
        self.travel.shift(pose, shift);
        root.to_transform()
    }

    /// Adds a `share` of how far the clip has each of the rig's morphs from its usual weight.
    pub fn add_morphs(&self, time: f64, share: f32, changes: &mut Vec<f32>) {
        self.faces.add(self.trim.start() + self.cycles_and_rest(time).1 as f32 * self.speed, share, changes);
    }

    /// The whole cycles before a time, and the seconds of play since the last of them.
    fn cycles_and_rest(&self, time: f64) -> (f64, f64) {
        let duration = f64::from(self.duration());
        let wraps = self.looped && duration > 0.0 && !(0.0..=duration).contains(&time);
        if wraps {
            (time.div_euclid(duration), time.rem_euclid(duration))
        } else {
            (0.0, time.clamp(0.0, duration))
        }
    }
}

impl Footage for Motion {
    fn name(&self) -> &str {
        self.name()
    }

    fn duration(&self) -> f32 {
        self.duration()
    }

    fn key_times(&self) -> Vec<f32> {
        self.clip.key_times().into_iter().map(|time| (time - self.trim.start()) / self.speed).collect()
    }

    fn sample(&self, time: f32, pose: &mut [Transform]) {
        self.sample(time.into(), pose);
    }
}

/// Whether the clip ends in the pose in which it began, wherever along the floor it has got to.
fn closes(actor: &Actor, clip: &Clip, ends: [f32; 2]) -> bool {
    let [first, last] = ends.map(|time| keys::pose_at(clip, &actor.skeleton, time));
    if keys::turns(&first, &last).any(|turn| turn >= LOOP_GAP.0) {
        return false;
    }
    let [first, last] = [first, last].map(|pose| actor.frames(&pose));
    let moved = |bone: usize| last[bone].position - first[bone].position;
    let travel = actor.find(Role::Hips).map_or(Vec3::ZERO, |hips| moved(hips).with_y(0.0));
    // A root bone that stays behind is no part of the pose.
    let allowed = LOOP_GAP.1 * actor.size;
    (0..first.len()).all(|bone| {
        moved(bone).distance(travel) <= allowed
            || (actor.role(bone).is_none() && moved(bone).length() <= allowed)
    })
}
