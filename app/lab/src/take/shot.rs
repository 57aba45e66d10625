//! A request resolved against a document: everything that a take depends on.

use super::keys::Passage;
use super::site::Footing;
use super::{Assignment, Floor, Site, TakeRequest};
use crate::model::anatomy::Role;
use crate::model::clips::Motion;
use crate::model::error::{invalid, unknown};
use crate::model::scenario::{Action, Carrier, Comparison, Cue, Length, Prop, Scenario, Static, rotation_of};
use crate::{Document, Error, Library, Project};
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Binding, BodyState, Ragdoll, Rigid, Shape, file, rest_from_bones};
use tonus_core::{Drawn, Tuning};

/// The name of the endless floor, which every scenario without a stage has.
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
pub(crate) struct Seat {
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
    /// With its wall and its stairs among the statics, its balls after the props, and its root raised for a release.
    pub scenario: Scenario,
    pub motion: Arc<Motion>,
    pub profile: Option<String>,
    pub fps: f64,
    pub seconds: f64,
    /// The scenario's stage, if it has one.
    pub site: Option<Arc<Site>>,
    /// If it has none.
    pub floor: Floor,
    /// `None` on a floor with nothing to climb, and for a companion, whose feet are not on the ground.
    pub(super) footing: Option<Arc<Footing>>,
    /// The carrier, then the comparisons, each with its label.
    pub(super) others: Vec<(String, Arc<Shot>)>,
    pub(crate) seat: Option<Seat>,
    /// The time at which the first clip is at its start: 0, except for a member of a crowd.
    pub(super) clip_start: f64,
    /// `None` if the tuning has no layers and no aim.
    pub(super) layers: Option<Arc<tonus_core::Layers>>,
    /// Before their first step.
    pub(crate) cloths: Vec<crate::model::cloth::Cloth>,
}

impl Shot {
    /// It generates the scenario's stage if need be, which can take seconds.
    pub fn new(document: &Document, request: &TakeRequest) -> Result<Self, Error> {
        Self::with_progress(document, request, &|_| true)
    }

    /// The same, with a way to follow and to cancel the generating.
    pub fn with_progress(
        document: &Document,
        request: &TakeRequest,
        progress: crate::land::Progress,
    ) -> Result<Self, Error> {
        let scenario = request.scenario_in(&document.project)?;
        scenario.check()?;
        let site = scenario.stage.as_ref().map(|stage| Site::of(stage, progress)).transpose()?;
        Self::of_scenario(document, scenario, site, request)
    }

    fn of_scenario(
        document: &Document,
        scenario: Scenario,
        site: Option<Arc<Site>>,
        request: &TakeRequest,
    ) -> Result<Self, Error> {
        let scenario = Scenario { detail: request.detail.unwrap_or(scenario.detail), ..scenario };
        let project = &document.project;
        let motion = document.library.motion(request.clip.as_deref().or(scenario.clip.as_deref()))?;
        // Balancing leaves a clip only the bones that have no body, as the fingers on a grip.
        let motion = match (scenario.balance, &scenario.clip) {
            (None, _) => motion,
            (Some(_), None) => Arc::new(Motion::rest()),
            (Some(_), Some(clip)) => document.library.motion(Some(clip))?,
        };
        let mut tuning = project.tuning.clone();
        let profile = request.profile.clone().or(scenario.profile.clone()).or(tuning.default_profile.clone());
        if let Some(name) = profile.as_deref().filter(|name| !tuning.profiles.contains_key(*name)) {
            return Err(unknown("profile", name, tuning.profiles.keys()).into());
        }
        for assignment in &request.assignments {
            assignment.apply_in(project, &mut tuning, profile.as_deref())?;
        }
        request.solo.iter().for_each(|layer| super::acting::solo(&mut tuning, layer));
        let fps = request.fps.unwrap_or(60.0);
        if !(1.0..=1000.0).contains(&fps) {
            return Err(invalid("fps", format!("it is {fps}, and must be from 1 to 1000")).into());
        }
        let mut last = (0.0, motion.duration());
        for cue in &scenario.cues {
            if let Action::Play { clip, .. } = &cue.action {
                let duration = document.library.motion(Some(clip))?.duration();
                last = if cue.time >= last.0 { (cue.time, duration) } else { last };
            }
        }
        let clips_end = f64::from(last.0) + if last.1 > 0.0 { f64::from(last.1) } else { STILL_SECONDS };
        let seconds = request.seconds.unwrap_or(match scenario.length {
            Length::ClipPlus(extra) => clips_end + f64::from(extra),
            Length::Seconds(seconds) => f64::from(seconds),
        });
        let points: usize = crate::model::cloth::sheets(&tuning)?.iter().map(|it| it.columns * it.rows).sum();
        let bytes = tuning.ragdoll.bodies.len() * size_of::<BodyState>() + points * size_of::<[f32; 3]>();
        let bytes_per_second = bytes as f64 * f64::from(tuning.world.step_hz);
        let characters = scenario.crowd.map_or(1, |crowd| crowd.count);
        let longest = (MEMORY_BUDGET / bytes_per_second / f64::from(characters)).floor();
        if characters > 1 && seconds > longest {
            let holds = format!("a take of a crowd of {characters} holds 0 to {longest}");
            let reason = format!("it is {seconds}, and {holds}. Shorten it, or make the crowd smaller");
            return Err(invalid("seconds", reason).into());
        }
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
            tuning: tuning.validated()?,
            scenario,
            motion,
            profile,
            fps,
            seconds,
            site,
            floor: Floor::default(),
            footing: None,
            others: Vec::new(),
            seat: None,
            clip_start: 0.0,
            layers: None,
            cloths: Vec::new(),
        };
        shot.bind_layers()?;
        shot.cloths = crate::model::cloth::bind(&shot.tuning, &shot.library.rig.skeleton)?;
        shot.place(&Binding::new(&shot.tuning, &shot.library.rig.skeleton)?);
        let comparisons: Vec<_> = shot
            .scenario
            .comparisons
            .iter()
            .map(|other| shot.compared(project, other))
            .collect::<Result<_, _>>()?;
        if let Some(carrier) = shot.scenario.carrier.clone() {
            shot.mount(&carrier)?;
        } else {
            shot.others = comparisons.into_iter().chain(shot.damage_twin()).collect();
        }
        Ok(shot)
    }

    fn compared(&self, project: &Project, comparison: &Comparison) -> Result<(String, Arc<Self>), Error> {
        let (mut other, mut tuning) = (self.clone(), file(&self.tuning).clone());
        tuning.solver = comparison.solver;
        for setting in &comparison.set {
            setting.parse::<Assignment>()?.apply_in(project, &mut tuning, self.profile.as_deref())?;
        }
        other.tuning = tuning.validated()?;
        other.scenario.comparisons.clear();
        other.scenario.path.start =
            (Vec3::from(other.scenario.path.start) + Vec3::from(comparison.offset)).into();
        other.scenario.damage_twin = None;
        other.shift_targets(comparison.offset.into());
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
            damage_twin: None,
            release: None,
            ..own
        };
        let request =
            TakeRequest { fps: Some(self.fps), seconds: Some(self.seconds), ..TakeRequest::default() };
        let mut shot = Self::of_scenario(&document, own, self.site.clone(), &request)?;
        // These were on the ground already.
        let Scenario { statics, scenery, props, .. } = self.scenario.clone();
        (shot.scenario.statics, shot.scenario.scenery, shot.scenario.props) = (statics, scenery, props);
        let bone = shot.bone(&carrier.bone)?;
        let axes = Rigid::new(
            Vec3::ZERO,
            Rigid::of(&rest_from_bones(&shot.library.rig.skeleton)[bone]).rotation.conjugate(),
        );
        self.seat = Some(Seat {
            bone,
            bone_from_root: axes * Rigid::new(carrier.offset.into(), rotation_of(carrier.turn)),
        });
        self.floor = shot.floor;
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

    /// As [`bone`](Self::bone), but a bone that is called `chest` is that bone.
    pub fn named_bone(&self, name_or_role: &str) -> Result<usize, tonus_core::Error> {
        self.library.rig.skeleton.find(name_or_role).map_or_else(|| self.bone(name_or_role), Ok)
    }

    /// Each throw, with its ball's place among the props.
    pub(super) fn throws(&self) -> impl Iterator<Item = (usize, &Cue)> {
        let throws = self.scenario.cues.iter().filter(|cue| matches!(cue.action, Action::Throw { .. }));
        (0..self.scenario.props.len()).rev().zip(throws.rev())
    }

    /// Whether a prop is on the stage at `time`: a ball is not until it is thrown.
    pub fn shows_prop(&self, prop: usize, time: f64) -> bool {
        self.throws().all(|(ball, cue)| ball != prop || f64::from(cue.time) <= time)
    }

    /// The step that starts nearest to a time.
    pub(super) fn step_of(&self, time: f32) -> isize {
        (f64::from(time) * self.step_hz()).round() as isize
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
        if self.scenario.release.is_some() {
            0
        } else {
            self.clear_run_up((seconds * self.step_hz()).round() as usize)
        }
    }

    fn place(&mut self, binding: &Binding) {
        if self.scenario.balance.is_some_and(|balancing| balancing.bout.is_some()) {
            self.take_corner();
        }
        let scenario = &mut self.scenario;
        self.site.iter().for_each(|site| site.settle(scenario));
        scenario.statics.extend(std::mem::take(&mut scenario.stairs).iter().flat_map(|it| it.statics()));
        // A companion's world has no loose things in it.
        for cue in scenario.cues.iter().filter(|_| scenario.carrier.is_none()) {
            if let Action::Throw { from: position, radius, mass, .. } = cue.action {
                let shape = Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius };
                let name = "ball".to_owned();
                scenario.props.push(Prop { name, shape, position, turn: [0.0; 3], mass, breakable: None });
            }
        }
        if let Some(release) = self.scenario.release {
            self.scenario.path.start[1] +=
                release.height + self.reach(binding, &Passage::first(self), 0.0, &[Vec3::NEG_Y])[0];
        }
        let is_uneven = self.site.is_some() || self.scenario.statics.iter().any(Static::is_walkable);
        if is_uneven && self.scenario.carrier.is_none() {
            self.footing = Some(Arc::new(Footing::new(binding)));
            self.clear_the_ground(binding);
        }
        if let Some(kind) = self.scenario.wall_in_reach {
            let mut walls = self.walls_in_reach(binding, kind);
            if let Some(site) = &self.site {
                walls.iter_mut().for_each(|wall| site.seat(wall, wall.center));
            }
            self.scenario.statics.extend(walls);
        }
        self.lay_floor(binding);
    }
}
