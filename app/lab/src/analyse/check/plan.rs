//! Which takes a check covers, and how machines share them.

use super::case::{Case, EVERY_CLIP};
use super::reference::stock_tuning;
use crate::Document;
use crate::model::error::invalid;
use crate::model::profiles::value_in_play;
use std::str::FromStr;
use tonus_core::authoring::{Channel, world_from_bones};

/// The one in which the hips are carried through a wall.
const RAMMING: &str = "thin-wall";
const TURNING: &str = "turn";
/// The stock scenarios in which the opening clip is tried, and the profile if it is not the default.
const TRIALS: [(&str, Option<&str>); 7] = [
    ("wall", None),
    (RAMMING, None),
    ("hit", None),
    ("start-stop", None),
    (TURNING, None),
    ("drop", Some("limp")),
    ("shove", Some("limp")),
];

/// What a check covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plan {
    pub has_setup: bool,
    pub cases: Vec<Case>,
}

impl Plan {
    /// The set-up, the project's own scenarios, every clip and edited profile on the floor, and the stock trials.
    pub fn whole(document: &Document) -> Self {
        let Document { project, library } = document;
        let case = |scenario, clip, profile| Case::new(document, Some(scenario), clip, profile);
        let own = project.scenarios.iter().map(|scenario| case(&scenario.name, None, None));
        let clips = library.motions.iter().map(|motion| case(EVERY_CLIP, Some(motion.name()), None));
        // A tuning need not have the profile or the reaction that a stock scenario calls for.
        let is_possible = |case: &Case| {
            let mut cues = project.scenario(&case.scenario).unwrap_or_default().cues;
            let mut reactions = cues.iter_mut().filter_map(|cue| cue.action.reaction_mut());
            reactions.all(|name| project.tuning.reactions.contains_key(name))
                && case.profile.as_ref().is_none_or(|name| project.tuning.profiles.contains_key(name))
        };
        // Animated hips go through any wall, as they are meant to.
        let hips = project.tuning.ragdoll.bodies.first().map_or("", |body| &body.bone);
        let is_keyed = value_in_play(&project.tuning, None, hips, Channel::Mode) == 0.0;
        // Turning the root would whip a clip that has travelled away from it round a wide arc.
        let is_fair = |name: &str| !(is_keyed && name == RAMMING || name == TURNING && travels(document));
        let trials = TRIALS.into_iter().filter(|&(name, _)| !project.owns_scenario(name) && is_fair(name));
        let trials = trials.map(|(name, profile)| case(name, None, profile)).filter(is_possible);
        let stock = stock_tuning(project);
        // One that lies over another means nothing alone, and one that a scenario names is played there.
        let profiles = project.tuning.profiles.iter().filter(|&(name, profile)| {
            profile.priority == 0
                && stock.profiles.get(name) != Some(profile)
                && project.scenarios.iter().all(|scenario| scenario.profile.as_ref() != Some(name))
        });
        let profiles = profiles.map(|(name, _)| case(EVERY_CLIP, None, Some(name)));
        let mut cases = Vec::new();
        for case in own.chain(clips).chain([case(EVERY_CLIP, None, None)]).chain(profiles).chain(trials) {
            if !cases.contains(&case) {
                cases.push(case);
            }
        }
        Self { has_setup: true, cases }
    }

    /// The set-up and one take.
    pub fn only(case: Case) -> Self {
        Self { has_setup: true, cases: vec![case] }
    }

    /// The set-up and then the takes are dealt out in turn, so that long clips of one kind are spread.
    pub fn shard(self, Shard { index, count }: Shard) -> Self {
        let dealt = (1..).zip(self.cases).filter(|(place, _)| place % count == index - 1);
        Self { has_setup: self.has_setup && index == 1, cases: dealt.map(|(_, case)| case).collect() }
    }
}

/// Whether the opening clip has taken the hips further than half the character's height from its root after a second.
fn travels(Document { project, library }: &Document) -> bool {
    let (skeleton, ragdoll) = (&library.rig.skeleton, &project.tuning.ragdoll);
    let hips = ragdoll.bodies.first().and_then(|body| skeleton.find(&body.bone));
    library.opening_motion().zip(hips).is_some_and(|(motion, hips)| {
        let mut pose = skeleton.rest_pose().to_vec();
        let root = motion.sample(1.0, &mut pose);
        world_from_bones(skeleton, &pose, &root)[hips].translation.with_y(0.0).length() > ragdoll.height / 2.0
    })
}

/// `I/N`: the Ith of N parts, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = tonus_core::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|it| (1..=it.count).contains(&it.index));
        shard.ok_or_else(|| invalid(text, "write it as I/N, with I from 1 to N, like 2/4"))
    }
}
