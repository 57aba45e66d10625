//! A request resolved against a document: everything that a take depends on.

use super::TakeRequest;
use crate::clips::Motion;
use crate::error::{invalid, unknown};
use crate::scenario::{Length, Scenario, Static};
use crate::{Document, Error, Library};
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Binding, BodyState, Rigid, world_from_bones};
use tonus_core::{Transform, Tuning};

/// The name of the endless floor at height 0, which every scenario has.
pub const FLOOR: &str = "floor";
/// Bytes of body states in one take: an hour and a half of one biped.
const MEMORY_BUDGET: f64 = 512.0 * 1024.0 * 1024.0;
/// Seconds that a loop plays before time 0, so that its first frame already has its lag.
const LOOP_PRE_ROLL: f64 = 1.0;
/// Seconds that any other clip holds its first pose, to come out of the floor.
const HOLD_PRE_ROLL: f64 = 0.25;
/// Seconds of a scenario on a single pose, which has no length of its own.
const STILL_SECONDS: f64 = 1.0;
const WALL_DIRECTIONS: usize = 72;
/// Poses searched for the clip's reach: every step of a clip up to a minute long.
const WALL_SAMPLES: f64 = 3600.0;

#[derive(Debug, Clone)]
pub struct Shot {
    pub library: Arc<Library>,
    /// With the request's assignments in it.
    pub tuning: Tuning,
    /// With its wall placed, and its root raised for a release.
    pub scenario: Scenario,
    pub motion: Arc<Motion>,
    pub profile: Option<String>,
    pub fps: f64,
    pub seconds: f64,
}

impl Shot {
    pub fn new(document: &Document, request: &TakeRequest) -> Result<Self, Error> {
        let project = &document.project;
        let scenario =
            project.scenario(request.scenario.as_deref().unwrap_or(project.scenario_names()[0]))?;
        let motion = document.library.motion(request.clip.as_deref().or(scenario.clip.as_deref()))?;
        let mut tuning = project.tuning.clone();
        let profile = request.profile.clone().or(scenario.profile.clone()).or(tuning.default_profile.clone());
        if let Some(name) = profile.as_deref().filter(|name| !tuning.profiles.contains_key(*name)) {
            return Err(unknown("profile", name, tuning.profiles.keys()).into());
        }
        for assignment in &request.assignments {
            assignment.apply(&mut tuning, profile.as_deref())?;
        }
        let fps = request.fps.unwrap_or(60.0);
        if !(1.0..=1000.0).contains(&fps) {
            return Err(invalid("fps", format!("it is {fps}, and must be from 1 to 1000")).into());
        }
        let seconds = request.seconds.unwrap_or(match scenario.length {
            Length::ClipPlus(extra) if motion.duration() > 0.0 => {
                f64::from(motion.duration()) + f64::from(extra)
            }
            Length::ClipPlus(extra) => STILL_SECONDS + f64::from(extra),
            Length::Seconds(seconds) => f64::from(seconds),
        });
        let bytes_per_second =
            (tuning.ragdoll.bodies.len() * size_of::<BodyState>()) as f64 * f64::from(tuning.world.step_hz);
        let longest = (MEMORY_BUDGET / bytes_per_second).floor();
        if !(0.0..=longest).contains(&seconds) {
            return Err(invalid(
                "seconds",
                format!("it is {seconds}, and a take of this ragdoll holds 0 to {longest}"),
            )
            .into());
        }
        let library = Arc::clone(&document.library);
        let mut shot = Self { library, tuning: tuning.checked()?, scenario, motion, profile, fps, seconds };
        shot.place(&Binding::new(&shot.tuning, &shot.library.rig.skeleton)?);
        Ok(shot)
    }

    pub fn step_hz(&self) -> f64 {
        f64::from(tonus_core::authoring::file(&self.tuning).world.step_hz)
    }

    /// The steps from time 0 to the end.
    pub fn steps(&self) -> usize {
        ((self.seconds * self.step_hz() - super::STEP_SNAP).ceil() as usize).max(1)
    }

    /// The steps before time 0.
    pub fn pre_roll_steps(&self) -> usize {
        let seconds = if self.motion.is_loop() { LOOP_PRE_ROLL } else { HOLD_PRE_ROLL };
        if self.scenario.release.is_some() { 0 } else { (seconds * self.step_hz()).round() as usize }
    }

    /// Writes the keyed pose at `time`, and returns the root.
    pub fn keys_at(&self, time: f64, pose: &mut Vec<Transform>) -> Transform {
        pose.clear();
        pose.extend_from_slice(self.library.rig.skeleton.rest_pose());
        let travel = self.motion.sample(time, pose);
        (self.scenario.path.at(time) * Rigid::from(&travel)).to_transform()
    }

    /// How far the ghost's shapes reach along each direction at `time`.
    fn reach(&self, binding: &Binding, time: f64, directions: &[Vec3]) -> Vec<f32> {
        let (mut pose, mut frames) = (Vec::new(), Vec::new());
        let root = self.keys_at(time, &mut pose);
        binding.place_bodies(&world_from_bones(&binding.skeleton, &pose, &root), &mut frames);
        let along = |&direction: &Vec3| {
            let bodies = binding.bodies.iter().zip(&frames);
            bodies
                .map(|(body, frame)| body.deepest_point(frame, -direction).dot(direction))
                .fold(f32::MIN, f32::max)
        };
        directions.iter().map(along).collect()
    }

    fn place(&mut self, binding: &Binding) {
        if let Some(release) = self.scenario.release {
            self.scenario.path.start[1] += release.height + self.reach(binding, 0.0, &[Vec3::NEG_Y])[0];
        }
        if self.scenario.wall_in_reach {
            let wall = self.wall_in_reach(binding);
            self.scenario.statics.push(wall);
        }
    }

    /// In the level direction in which the ghost gains most on its first frame, with its face halfway through
    /// that gain.
    fn wall_in_reach(&self, binding: &Binding) -> Static {
        let yaw = |index: usize| index as f32 * 360.0 / WALL_DIRECTIONS as f32;
        let directions: Vec<Vec3> = (0..WALL_DIRECTIONS)
            .map(|index| Vec3::new(yaw(index).to_radians().sin(), 0.0, yaw(index).to_radians().cos()))
            .collect();
        let first = self.reach(binding, 0.0, &directions);
        let mut gains = vec![0.0_f32; WALL_DIRECTIONS];
        let duration = f64::from(self.motion.duration());
        let interval = (1.0 / self.step_hz()).max(duration / WALL_SAMPLES);
        for sample in 1..=(duration / interval).ceil() as usize {
            let reach = self.reach(binding, (sample as f64 * interval).min(duration), &directions);
            for ((gain, reach), first) in gains.iter_mut().zip(reach).zip(&first) {
                *gain = gain.max(reach - first);
            }
        }
        let best = (0..WALL_DIRECTIONS).rev().max_by(|&a, &b| gains[a].total_cmp(&gains[b])).unwrap_or(0);
        let half = Vec3::new(5.0, 2.5, 0.5) * binding.size;
        let center = directions[best] * (first[best] + gains[best] / 2.0 + half.z) + Vec3::Y * half.y;
        Static {
            name: "wall".to_owned(),
            center: center.into(),
            turn: [yaw(best), 0.0, 0.0],
            half: half.into(),
        }
    }
}
