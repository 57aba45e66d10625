//! Makes a shot from a document and a request.

use super::{CharacterKind, Floor, Shot};
use crate::model::clips::Motion;
use crate::model::cloth;
use crate::model::error::{invalid, unknown};
use crate::model::scenario::{Action, Length, Objects, Scenario};
use crate::stage::Progress;
use crate::take::{PlacedStage, TakeRequest};
use crate::{Document, Error, Library};
use std::sync::Arc;
use tonus_core::authoring::{Binding, BodyState};

/// Bytes of body states in one take: an hour and a half of one biped.
const MEMORY_BUDGET: f64 = 512.0 * 1024.0 * 1024.0;
/// Seconds of a scenario on a single pose, which has no length of its own.
const STILL_SECONDS: f64 = 1.0;

impl Shot {
    /// It generates the scenario's stage if need be, which can take seconds.
    pub fn new(document: &Document, request: &TakeRequest) -> Result<Self, Error> {
        Self::with_progress(document, request, &|_| true)
    }

    /// The same, with a way to follow and to cancel the generating.
    pub fn with_progress(
        document: &Document,
        request: &TakeRequest,
        progress: Progress,
    ) -> Result<Self, Error> {
        let scenario = Arc::new(request.scenario_in(&document.project)?);
        scenario.validate()?;
        let stage = scenario.stage.as_ref().map(|stage| PlacedStage::of(stage, progress)).transpose()?;
        let request = TakeRequest {
            clip: request.clip.clone().or(scenario.clip.clone()),
            profile: request.profile.clone().or(scenario.profile.clone()),
            ..request.clone()
        };
        let (mut shot, binding) = Self::unplaced(document, &scenario, stage, &request)?;
        shot.find_locomotion(&binding)?;
        let seconds = length(&scenario, &shot.motion, &document.library)?;
        shot.set_seconds(request.seconds.unwrap_or(seconds))?;
        shot.pace_gaits();
        (shot.cues, shot.release) = (scenario.cues.clone(), scenario.release);
        shot.guests = shot.resolve_guests(document)?;
        shot.place(document, &binding)?;
        shot.others = shot.resolve_others(document)?;
        Ok(shot)
    }

    /// With no length, cues, release or objects yet.
    pub(super) fn unplaced(
        document: &Document,
        scenario: &Arc<Scenario>,
        stage: Option<Arc<PlacedStage>>,
        request: &TakeRequest,
    ) -> Result<(Self, Binding), Error> {
        let Document { project, library } = document;
        let motion = library.motion(request.clip.as_deref())?;
        // Balancing leaves a clip only the bones that have no body, as the fingers on a grip.
        let motion = match (scenario.balance, &scenario.clip) {
            (None, _) => motion,
            (Some(_), None) => Arc::new(Motion::rest()),
            (Some(_), Some(clip)) => library.motion(Some(clip))?,
        };
        let mut tuning = project.tuning.clone();
        let profile = request.profile.clone().or(tuning.default_profile.clone());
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
        let (tuning, skeleton) = (library.complete(tuning)?, &library.rig.skeleton);
        let (layers, cloths) =
            (super::acting::bind_layers(&tuning, library)?, cloth::bind(&tuning, skeleton)?);
        let binding = Binding::new(&tuning, skeleton)?;
        let shot = Self {
            kind: CharacterKind::First,
            library: Arc::clone(library),
            tuning,
            scenario: Arc::clone(scenario),
            objects: Objects::default(),
            path: scenario.path.clone().into(),
            release: None,
            cues: Vec::new(),
            targets: scenario.targets.clone(),
            detail: request.detail.unwrap_or(scenario.detail),
            seed: scenario.seed,
            motion,
            gaits: None,
            strides: Default::default(),
            profile,
            fps,
            seconds: 0.0,
            stage,
            levels: Default::default(),
            looks: Default::default(),
            item_models: Self::item_models(document),
            guests: Vec::new(),
            holds_on: true,
            floor: Floor::default(),
            footing: None,
            others: Vec::new(),
            seat: None,
            clip_start: 0.0,
            layers,
            cloths,
        };
        Ok((shot, binding))
    }

    /// Refuses a length whose take would not fit in memory.
    pub(in crate::take) fn set_seconds(&mut self, seconds: f64) -> Result<(), Error> {
        let points: usize = self.cloths.iter().map(|cloth| cloth.uvs().len()).sum();
        let bytes = self.ragdoll().bodies.len() * size_of::<BodyState>() + points * size_of::<[f32; 3]>();
        let characters = self.scenario.crowd.map_or(1, |crowd| crowd.count);
        let longest = (MEMORY_BUDGET / (bytes as f64 * self.step_hz()) / f64::from(characters)).floor();
        self.seconds = seconds;
        let holds = match characters {
            _ if (0.0..=longest).contains(&seconds) => return Ok(()),
            1 => format!("this ragdoll holds 0 to {longest}"),
            _ => {
                format!("a crowd of {characters} holds 0 to {longest}. Shorten it, or make the crowd smaller")
            }
        };
        Err(invalid("seconds", format!("it is {seconds}, and a take of {holds}")).into())
    }
}

/// The seconds that a scenario lasts when it starts with `first`.
fn length(scenario: &Scenario, first: &Motion, library: &Library) -> Result<f64, Error> {
    let mut last = (0.0, first.duration());
    for cue in &scenario.cues {
        if let Action::Play { clip, .. } = &cue.action {
            let duration = library.motion(Some(clip))?.duration();
            last = if cue.time >= last.0 { (cue.time, duration) } else { last };
        }
    }
    let clips_end = f64::from(last.0) + if last.1 > 0.0 { f64::from(last.1) } else { STILL_SECONDS };
    Ok(match scenario.length {
        Length::ClipPlus(extra) => clips_end + f64::from(extra),
        Length::Seconds(seconds) => f64::from(seconds),
    })
}
