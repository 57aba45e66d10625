//! A request resolved against a document: everything that a take depends on.

use super::{Assignment, TakeRequest};
use crate::anatomy::Role;
use crate::clips::Motion;
use crate::error::{invalid, unknown};
use crate::scenario::{Carrier, Comparison, Length, Scenario, rotation_of};
use crate::{Document, Error, Library};
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Binding, BodyState, Ragdoll, Rigid, file, rest_from_bones};
use tonus_core::{Drawn, Tuning};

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

/// Where a companion sits on its carrier.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    bone: usize,
    bone_from_root: Rigid,
}

impl Seat {
    pub fn on(&self, carrier: &Drawn) -> Rigid {
        Rigid::from(&carrier.world(self.bone).unwrap_or_default()) * self.bone_from_root
    }
}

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
    /// The carrier, then the comparisons, each with its label.
    pub(super) others: Vec<(String, Arc<Shot>)>,
    pub(super) seat: Option<Seat>,
}

impl Shot {
    pub fn new(document: &Document, request: &TakeRequest) -> Result<Self, Error> {
        let project = &document.project;
        let scenario =
            project.scenario(request.scenario.as_deref().unwrap_or(project.scenario_names()[0]))?;
        Self::of_scenario(document, scenario, request)
    }

    fn of_scenario(document: &Document, scenario: Scenario, request: &TakeRequest) -> Result<Self, Error> {
        scenario.check()?;
        let project = &document.project;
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
        let mut shot = Self {
            library,
            tuning: tuning.checked()?,
            scenario,
            motion,
            profile,
            fps,
            seconds,
            others: Vec::new(),
            seat: None,
        };
        shot.place(&Binding::new(&shot.tuning, &shot.library.rig.skeleton)?);
        let comparisons: Vec<_> =
            shot.scenario.comparisons.iter().map(|other| shot.compared(other)).collect::<Result<_, _>>()?;
        if let Some(carrier) = shot.scenario.carrier.clone() {
            shot.mount(&carrier)?;
        } else {
            shot.others = comparisons;
        }
        Ok(shot)
    }

    fn compared(&self, comparison: &Comparison) -> Result<(String, Arc<Self>), Error> {
        let (mut other, mut tuning) = (self.clone(), file(&self.tuning).clone());
        tuning.solver = comparison.solver;
        for setting in &comparison.set {
            setting.parse::<Assignment>()?.apply(&mut tuning, self.profile.as_deref())?;
        }
        other.tuning = tuning.checked()?;
        other.scenario.comparisons.clear();
        other.scenario.path.start =
            (Vec3::from(other.scenario.path.start) + Vec3::from(comparison.offset)).into();
        Ok((comparison.label.clone(), Arc::new(other)))
    }

    /// The carrier gets the stage and the path, and the companion keeps the cues and what it holds.
    fn mount(&mut self, carrier: &Carrier) -> Result<(), Error> {
        let missing = || {
            invalid(
                carrier.file.display().to_string(),
                "this carrier is not loaded. Save the project and open it again",
            )
        };
        let mut document = self.library.carriers.get(&carrier.file).ok_or_else(missing)?.clone();
        document.project.tuning.world = file(&self.tuning).world;
        let own = Scenario {
            carrier: None,
            cues: Vec::new(),
            held: Vec::new(),
            comparisons: Vec::new(),
            ..self.scenario.clone()
        };
        let own = Scenario {
            clip: carrier.clip.clone(),
            profile: carrier.profile.clone(),
            wall_in_reach: None,
            release: None,
            ..own
        };
        let request =
            TakeRequest { fps: Some(self.fps), seconds: Some(self.seconds), ..TakeRequest::default() };
        let shot = Self::of_scenario(&document, own, &request)?;
        let bone = shot.bone(&carrier.bone)?;
        let axes = Rigid::new(
            Vec3::ZERO,
            Rigid::of(&rest_from_bones(&shot.library.rig.skeleton)[bone]).rotation.conjugate(),
        );
        self.seat = Some(Seat {
            bone,
            bone_from_root: axes * Rigid::new(carrier.offset.into(), rotation_of(carrier.turn)),
        });
        self.others = vec![("carrier".to_owned(), Arc::new(shot))];
        Ok(())
    }

    pub fn ragdoll(&self) -> &Ragdoll {
        &file(&self.tuning).ragdoll
    }

    /// A bone by its name, or else by its role. `chest` is the highest body of the trunk, whatever the rig has.
    pub fn bone(&self, name_or_role: &str) -> Result<usize, tonus_core::Error> {
        let (skeleton, roles, bodies) =
            (&self.library.rig.skeleton, &self.library.roles, &self.ragdoll().bodies);
        let role = Role::from_name(name_or_role);
        if role == Some(Role::Chest) {
            let with_body = |role: Role| {
                role.find(roles).filter(|&bone| self.ragdoll().find(&skeleton.names()[bone]).is_some())
            };
            let trunk = [Role::UpperChest, Role::Chest, Role::Spine].into_iter().find_map(with_body);
            if let Some(bone) = trunk.or_else(|| skeleton.find(&bodies[bodies.len().min(2) - 1].bone)) {
                return Ok(bone);
            }
        }
        let found = skeleton.find(name_or_role).or_else(|| role?.find(roles));
        found.ok_or_else(|| unknown("bone or role", name_or_role, bodies.iter().map(|body| &body.bone)))
    }

    pub fn step_hz(&self) -> f64 {
        f64::from(file(&self.tuning).world.step_hz)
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

    fn place(&mut self, binding: &Binding) {
        if let Some(release) = self.scenario.release {
            self.scenario.path.start[1] += release.height + self.reach(binding, 0.0, &[Vec3::NEG_Y])[0];
        }
        if let Some(kind) = self.scenario.wall_in_reach {
            let walls = self.walls_in_reach(binding, kind);
            self.scenario.statics.extend(walls);
        }
    }
}
