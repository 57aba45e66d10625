//! A reaction tried on the shot, without changing the project.

use tonus_core::authoring::Binding;
use tonus_lab::model::behaviours::seconds_to_show;
use tonus_lab::model::scenario::{Action, Cue, Length};
use tonus_lab::{Error, Project};

/// Seconds before the hit, to see the pose that it breaks.
const LEAD_IN: f32 = 0.5;
/// Seconds. A reaction that lasts longer is cut short.
const LONGEST: f32 = 30.0;

/// Where a hit comes from, as the character sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Side {
    pub label: &'static str,
    /// As a sentence names it.
    pub words: &'static str,
    push: [f32; 3],
}

pub const SIDES: [Side; 5] = [
    Side { label: "Front", words: "in front", push: [0.0, 0.0, -1.0] },
    Side { label: "Back", words: "behind", push: [0.0, 0.0, 1.0] },
    Side { label: "Left", words: "its own left", push: [-1.0, 0.0, 0.0] },
    Side { label: "Right", words: "its own right", push: [1.0, 0.0, 0.0] },
    Side { label: "Above", words: "above", push: [0.0, -1.0, 0.0] },
];

#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub reaction: String,
    /// A bone's name or its role.
    pub bone: String,
    pub side: Side,
}

impl Trial {
    /// The role that is hit while nothing is selected.
    pub const USUAL_TARGET: &str = "chest";

    /// Whether its reaction and its bone are still there.
    pub fn suits(&self, binding: &Binding) -> bool {
        let has_bone = self.bone == Self::USUAL_TARGET || binding.skeleton.find(&self.bone).is_some();
        has_bone && binding.tuning.reactions().any(|name| name == self.reaction)
    }

    /// Makes the hit the scenario's only one, and the scenario just long enough for it.
    pub fn apply(&self, project: &mut Project, scenario: &str) -> Result<(), Error> {
        let (reaction, bone) = (self.reaction.clone(), self.bone.clone());
        let action = Action::React { reaction, bone, direction: self.side.push, scale: 1.0 };
        stage_hit(project, scenario, action, &self.reaction)
    }
}

/// Puts first a copy of a scenario whose only hit is this one, and which is just long enough for its `reaction`.
pub fn stage_hit(project: &mut Project, scenario: &str, action: Action, reaction: &str) -> Result<(), Error> {
    let (mut scenario, tuning) = (project.scenario(scenario)?, &project.tuning);
    let lasts = tuning.reactions.get(reaction).map_or(0.0, |reaction| seconds_to_show(tuning, reaction));
    scenario.cues.retain(|cue| !cue.action.is_hit());
    scenario.cues.push(Cue { time: LEAD_IN, action });
    scenario.length = Length::Seconds((LEAD_IN + lasts).min(LONGEST));
    project.scenarios.insert(0, scenario);
    Ok(())
}
