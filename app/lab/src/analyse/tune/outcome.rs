//! What a search found, and everything that keeping it would change.

use super::judging::{Judge, is_met};
use super::knobs::stagger_settings;
use super::start::{Start, changed_profiles};
use super::{Figures, Metric};
use crate::Document;
use crate::model::profiles::{always_on, set_in_play};
use crate::model::project::locks::ReactionValue;
use serde::{Serialize, Serializer};
use tonus_core::authoring::{Channel, Solver, TuningFile};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// Whether every goal is. If not, the rest is the nearest result.
    pub met: bool,
    pub goals: Vec<GoalResult>,
    /// The profile that holds the values; `None` is the base values.
    pub profile: Option<String>,
    pub before: Figures,
    pub after: Figures,
    /// Against the take that was asked for.
    pub changes: Vec<Change>,
    /// What keeping it does besides setting that profile's values, in sentences.
    pub notes: Vec<String>,
    /// How many sets of values were simulated.
    pub trials: usize,
    /// Whether keeping it drops the values of a profile other than the one that played.
    #[serde(skip)]
    pub replaces_another_profile: bool,
    /// Every profile that keeping it changes.
    #[serde(skip)]
    pub changed_profiles: Vec<String>,
    /// The whole tuning that gives `after`.
    #[serde(skip)]
    pub tuning: TuningFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct GoalResult {
    pub metric: Metric,
    pub goal: f32,
    pub before: f32,
    pub after: f32,
    pub met: bool,
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One value that differs. A switch is 0 or 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub place: Place,
    pub before: f32,
    pub after: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Place {
    Body { bone: String, channel: Channel },
    Reaction { reaction: String, value: ReactionValue },
    Solver { solver: &'static str },
    Stagger { stagger: &'static str },
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Body { bone, channel } => write!(formatter, "{bone}.{}", channel.spec().name),
            Self::Reaction { reaction, value } => write!(formatter, "reaction {reaction}.{}", value.name()),
            Self::Solver { solver } => write!(formatter, "solver.{solver}"),
            Self::Stagger { stagger } => write!(formatter, "stagger.{stagger}"),
        }
    }
}

impl Outcome {
    pub(super) fn new(
        document: &Document,
        start: &Start,
        tuning: TuningFile,
        judge: &Judge,
        [before, after]: [Figures; 2],
        trials: usize,
    ) -> Self {
        let goals = judge.targets.iter().map(|target| GoalResult {
            metric: target.metric,
            goal: target.value,
            before: before.of(target.metric),
            after: after.of(target.metric),
            met: is_met(target, &after),
        });
        let original = &document.project.tuning;
        let changed_profiles = changed_profiles(original, &tuning);
        let is_replaced = |name| original.profiles.contains_key(name) && changed_profiles.contains(name);
        Self {
            replaces_another_profile: start.profile != start.source
                && start.profile.as_ref().is_some_and(is_replaced),
            met: judge.rank(&after).is_met(),
            goals: goals.collect(),
            profile: start.home().cloned(),
            changed_profiles,
            changes: changes(start, &tuning),
            notes: notes(original, start, &tuning),
            before,
            after,
            trials,
            tuning,
        }
    }

    /// Writes only the changes, so that edits made during the search stay. It gives [`tuning`](Self::tuning) if there
    /// were none, and the search was of a profile that is there, with no assignments.
    pub fn apply(&self, tuning: &mut TuningFile) {
        let name = self.profile.as_deref();
        let found = name.and_then(|name| self.tuning.profiles.get(name));
        if let Some((profile, found)) = name.and_then(|name| tuning.profiles.get_mut(name)).zip(found)
            && profile.priority != found.priority
        {
            profile.clone_from(found);
        }
        for Change { place, after, .. } in &self.changes {
            match place {
                Place::Body { bone, channel } => set_in_play(tuning, name, bone, *channel, *after),
                Place::Reaction { reaction, value } => {
                    if let Some(reaction) = tuning.reactions.get_mut(reaction) {
                        *value.of(reaction) = *after;
                    }
                }
                Place::Solver { .. } => tuning.solver = self.tuning.solver,
                Place::Stagger { stagger } => {
                    let settings = stagger_settings().filter(|setting| setting.name == *stagger);
                    settings.for_each(|setting| *(setting.value)(&mut tuning.behaviours) = *after);
                }
            }
        }
    }
}

fn solver_values(solver: Solver) -> [(&'static str, f32); 6] {
    [
        ("substeps", solver.substeps as f32),
        ("limp_substeps", solver.limp_substeps as f32),
        ("iterations", solver.iterations as f32),
        ("rope", solver.rope.into()),
        ("projection", solver.projection.into()),
        ("reduced_coordinates", solver.reduced_coordinates.into()),
    ]
}

fn changes(start: &Start, tuning: &TuningFile) -> Vec<Change> {
    let mut changes = Vec::new();
    for channel in Channel::ALL {
        for (index, body) in tuning.ragdoll.bodies.iter().enumerate() {
            let [before, after] = [&start.tuning, tuning].map(|it| start.value_in(it, index, channel));
            changes.push(Change { place: Place::Body { bone: body.bone.clone(), channel }, before, after });
        }
    }
    for ((name, earlier), later) in start.tuning.reactions.iter().zip(tuning.reactions.values()) {
        for value in ReactionValue::ALL {
            let [before, after] = [earlier, later].map(|reaction| *value.of(&mut reaction.clone()));
            changes.push(Change { place: Place::Reaction { reaction: name.clone(), value }, before, after });
        }
    }
    for ((solver, before), (_, after)) in
        solver_values(start.tuning.solver).into_iter().zip(solver_values(tuning.solver))
    {
        changes.push(Change { place: Place::Solver { solver }, before, after });
    }
    for setting in stagger_settings() {
        let [before, after] = [&start.tuning, tuning].map(|it| *(setting.value)(&mut it.behaviours.clone()));
        changes.push(Change { place: Place::Stagger { stagger: setting.name }, before, after });
    }
    changes.retain(|change| change.before != change.after);
    changes
}

fn notes(original: &TuningFile, start: &Start, tuning: &TuningFile) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((name, earlier)) =
        start.profile.as_ref().and_then(|name| original.profiles.get_key_value(name))
    {
        if let Some(source) = start.source.as_ref().filter(|source| *source != name) {
            notes.push(format!("Profile \"{name}\" is replaced by a tuned copy of \"{source}\"."));
        } else if tuning.profiles.get(name).is_some_and(|later| later.priority != earlier.priority) {
            notes.push(format!(
                "Profile \"{name}\" lay under the default, so it takes the default's priority and values."
            ));
        }
    }
    let is_changed = |name: &&str| {
        Some(*name) != start.profile.as_deref() && original.profiles.get(*name) != tuning.profiles.get(*name)
    };
    let chains = always_on(tuning).filter(is_changed);
    notes.extend(chains.map(|name| format!("Profile \"{name}\" changes, and it is on under every other.")));
    let changed =
        tuning.reactions.iter().filter(|(name, later)| original.reactions.get(*name) != Some(later));
    notes.extend(changed.map(|(name, _)| format!("Reaction \"{name}\" changes, in every profile.")));
    if tuning.behaviours != original.behaviours {
        notes.push("The stagger changes, in every profile.".to_owned());
    }
    if tuning.solver != original.solver {
        notes.push("The solver's settings change, in every profile and scenario.".to_owned());
    }
    notes
}
