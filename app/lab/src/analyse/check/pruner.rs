//! A project cut down to what one take can play, so that a take costs the same however many profiles there are.

use super::Case;
use crate::model::scenario::Action;
use crate::{Document, Project};
use std::collections::BTreeSet;
use tonus_core::authoring::{Rule, Trigger};

pub(super) struct Pruner<'a> {
    whole: &'a Document,
    /// Without profiles, rules and scenarios.
    bare: Document,
}

impl<'a> Pruner<'a> {
    pub fn new(whole: &'a Document) -> Self {
        let mut bare = whole.clone();
        let Project { tuning, scenarios, .. } = &mut bare.project;
        (tuning.profiles, tuning.rules, *scenarios) = Default::default();
        Self { whole, bare }
    }

    /// A document in which this case plays to the same bits.
    pub fn of(&self, case: &Case) -> Document {
        let (whole, mut document) = (&self.whole.project, self.bare.clone());
        let Project { tuning, scenarios, .. } = &mut document.project;
        scenarios.extend(whole.scenarios.iter().find(|scenario| scenario.name == case.scenario).cloned());
        let (mut clips, mut profiles) = (BTreeSet::new(), BTreeSet::new());
        for scenario in &*scenarios {
            clips.extend(&scenario.clip);
            profiles.extend(&scenario.profile);
            for cue in &scenario.cues {
                match &cue.action {
                    Action::Play { clip, .. } => clips.extend([clip]),
                    Action::GetUp { face_up, face_down, .. } => clips.extend([face_up, face_down]),
                    Action::Profile { name, .. } => profiles.extend([name]),
                    _ => {}
                }
            }
        }
        let motion = |name: &String| self.whole.library.motion(Some(name)).ok();
        let played: Vec<_> = clips.into_iter().chain(&case.clip).filter_map(motion).collect();
        let may_play_any = whole.scenario(&case.scenario).is_ok_and(|scenario| scenario.gaits.is_some());
        let may_hold = |rule: &&Rule| match &rule.when {
            Trigger::Clip { .. } | Trigger::Clips { .. } if !may_play_any => {
                played.is_empty() || rule.when.clips().any(|name| played.iter().any(|it| it.name() == name))
            }
            _ => true,
        };
        tuning.rules.extend(whole.tuning.rules.iter().filter(may_hold).cloned());
        profiles.extend(case.profile.iter().chain(&whole.tuning.default_profile));
        profiles.extend(tuning.rules.iter().map(|rule| &rule.profile));
        profiles.extend(whole.tuning.reactions.values().flat_map(|reaction| &reaction.next_profile));
        let kept = profiles
            .into_iter()
            .filter_map(|name| Some((name.clone(), whole.tuning.profiles.get(name)?.clone())));
        tuning.profiles.extend(kept);
        document
    }
}
