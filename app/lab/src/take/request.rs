//! Which take is wanted: the command line's `TAKE`, and the editor's choice.

use crate::Project;
use crate::model::error::{invalid, unknown};
use crate::model::profiles::set_in_play;
use crate::model::project::groups::find_bodies;
use crate::model::scenario::{Place, Scenario};
use std::str::FromStr;
use tonus_core::Error;
use tonus_core::authoring::{Channel, TuningFile};

/// What is `None` comes from the scenario, or else from the project.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TakeRequest {
    pub scenario: Option<String>,
    /// A name or an index.
    pub clip: Option<String>,
    pub profile: Option<String>,
    /// The render rate; 60 by default. The physics step belongs to the tuning.
    pub fps: Option<f64>,
    pub seconds: Option<f64>,
    /// Laid over the profile, for this take only.
    pub assignments: Vec<Assignment>,
    /// The only layer that plays, with no aim.
    pub solo: Option<String>,
    /// Another scenario, whose stage it plays on.
    pub stage_of: Option<String>,
    /// Where on the stage, or on the levels.
    pub place: Option<Place>,
    pub detail: Option<crate::model::scenario::Detail>,
}

impl TakeRequest {
    /// The scenario that it asks for, on the stage and at the place that it asks for.
    pub(super) fn scenario_in(&self, project: &Project) -> Result<Scenario, Error> {
        let mut scenario =
            project.scenario(self.scenario.as_deref().unwrap_or(project.scenario_names()[0]))?;
        let no_stage =
            |name: &str| invalid(format!("scenario \"{name}\""), "it has no stage. Choose one that has");
        if let Some(name) = &self.stage_of {
            scenario.stage = Some(project.scenario(name)?.stage.ok_or_else(|| no_stage(name))?);
        }
        if let Some(place) = self.place {
            if scenario.stage.is_none() && !scenario.has_levels() {
                return Err(no_stage(&scenario.name));
            }
            scenario.start_at(place);
        }
        Ok(scenario)
    }
}

/// `BODIES.CHANNEL=VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    /// A group, a bone, or `bone:NAME`.
    pub bodies: String,
    pub channel: Channel,
    pub value: f32,
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = text.rsplit_once('=').and_then(|(target, value)| Some((target.rsplit_once('.')?, value)));
        let ((bodies, channel), value) =
            parts.ok_or_else(|| invalid(text, "write it as BODIES.CHANNEL=VALUE, like arms.muscle=2"))?;
        let known = Channel::ALL.map(|channel| channel.spec().name);
        let channel = Channel::from_name(channel.trim()).ok_or_else(|| unknown("channel", channel, known))?;
        Ok(Self {
            bodies: bodies.to_owned(),
            channel,
            value: channel.parse(value).map_err(|reason| invalid(text, reason))?,
        })
    }
}

impl Assignment {
    /// [`apply`](Self::apply), where `bodies` may also be one of the project's own groups.
    pub fn apply_in(
        &self,
        project: &Project,
        tuning: &mut TuningFile,
        profile: Option<&str>,
    ) -> Result<(), Error> {
        let Some(bones) = project.groups.get(&self.bodies) else {
            return self.apply(tuning, profile).map_err(|mut error| {
                if let Error::UnknownName { known, .. } = &mut error {
                    known.splice(0..0, project.groups.keys().cloned());
                }
                error
            });
        };
        bones.iter().for_each(|bone| set_in_play(tuning, profile, bone, self.channel, self.value));
        Ok(())
    }

    /// Writes the value into a profile or the base values, or into the chain's profile that lies over them.
    pub fn apply(&self, tuning: &mut TuningFile, profile: Option<&str>) -> Result<(), Error> {
        let bodies = find_bodies(&self.bodies, &tuning.ragdoll)?;
        let bones: Vec<String> =
            bodies.into_iter().map(|body| tuning.ragdoll.bodies[body].bone.clone()).collect();
        bones.iter().for_each(|bone| set_in_play(tuning, profile, bone, self.channel, self.value));
        Ok(())
    }
}
