//! The stock behaviours and hits, and the clips that a tuning carries for them.

use super::clips::Motion;
use super::document::library::Library;
use super::scenario::Action;
use std::collections::BTreeSet;
use tonus_core::authoring::{
    Behaviours, Binding, HitRule, MOST_STRENGTH, Outcome, Quarter, Reaction, TuningFile, Zone, choose_hit,
    record,
};
use tonus_core::{Error, Tuning};

/// What a get-up clip is called, in lower case and with only its letters.
const GET_UP_WORDS: [&str; 9] =
    ["getup", "gettingup", "standup", "standingup", "rise", "rising", "revive", "laytoidle", "lietoidle"];
/// Shares of their height at rest: the hips of such a clip start under the first, and end over the second.
const GET_UP_HEIGHTS: [f32; 2] = [0.75, 0.8];
/// Of the character's height: at the start its hips or its knees are this near to the floor, as on no chair.
const ON_THE_FLOOR: f32 = 0.07;

/// All but collisions, which a game with props about would feel everywhere.
fn stock() -> Behaviours {
    let mut behaviours = Behaviours::default();
    Behaviours::ALL.iter().for_each(|spec| *(spec.on)(&mut behaviours) = true);
    behaviours.collisions.on = false;
    behaviours
}

/// A head and the legs give way sooner than the trunk.
fn stock_hits() -> Vec<HitRule> {
    let rule = |(zone, strength, reaction): (_, _, &str)| HitRule {
        zone,
        from: None,
        strength,
        reaction: reaction.to_owned(),
        clip: None,
    };
    let rules = [
        (None, 0.0, "flinch"),
        (None, 0.7, "stagger"),
        (None, 2.7, "knock-down"),
        (Some(Zone::Head), 2.4, "knock-down"),
        (Some(Zone::Legs), 2.2, "knock-down"),
    ];
    rules.map(rule).into()
}

/// Gives a tuning the behaviours and the table of a new project, and the reactions that those need. It keeps its own
/// reactions, but one called `stagger` takes steps from now on.
pub fn add_stock(tuning: &mut TuningFile, library: &Library) {
    (tuning.behaviours, tuning.hits) = (stock(), stock_hits());
    tuning.behaviours.getting_up.clips = library.get_up_clips(tuning);
    for (name, stock) in super::profiles::stock_reactions(&tuning.ragdoll) {
        if tuning.hits.iter().any(|rule| rule.reaction == name) {
            let own = tuning.reactions.entry(name.to_owned()).or_insert(stock.clone());
            (own.outcome, own.shove) = (stock.outcome, stock.shove);
        }
    }
}

fn recording_of(binding: &Binding, motion: &Motion) -> tonus_core::authoring::Recording {
    record(binding, motion.duration(), motion.is_loop(), |time, pose| motion.sample(time.into(), pose))
}

/// Whether a clip is named like a get-up, and goes from the floor to its feet.
fn gets_up(binding: &Binding, motion: &Motion) -> bool {
    let letters: String = motion.name().to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    if !GET_UP_WORDS.iter().any(|word| letters.contains(word)) {
        return false;
    }
    let [first, last] = [0.0, motion.duration()].map(|time| {
        let (mut pose, mut frames) = (binding.skeleton.rest_pose().to_vec(), Vec::new());
        let root = motion.sample(time.into(), &mut pose);
        binding.place_bodies(
            &tonus_core::authoring::world_from_bones(&binding.skeleton, &pose, &root),
            &mut frames,
        );
        frames
    });
    let ragdoll = &tonus_core::authoring::file(&binding.tuning).ragdoll;
    let is_down = |body: usize| {
        binding.bodies[body].parent.is_none_or(|parent| parent == 0)
            && binding.bodies[body].deepest_point(&first[body], glam::Vec3::Y).y
                < ON_THE_FLOOR * ragdoll.height
    };
    let [low, high] = GET_UP_HEIGHTS.map(|share| share * ragdoll.bodies[0].rest[1]);
    let is_lying = (first[0].rotation * glam::Vec3::Y).y < 0.5;
    (is_lying || first[0].position.y < low && (0..first.len()).any(is_down)) && last[0].position.y > high
}

impl Library {
    /// The tuning's ragdoll alone, on the rig.
    fn bind_ragdoll(&self, tuning: &TuningFile) -> Result<Binding, Error> {
        Binding::new(&TuningFile::new(tuning.ragdoll.clone()).validated()?, &self.rig.skeleton)
    }
    /// The clips that a character with this tuning could get up with.
    pub fn get_up_clips(&self, tuning: &TuningFile) -> Vec<String> {
        let Ok(binding) = self.bind_ragdoll(tuning) else {
            return Vec::new();
        };
        self.motions
            .iter()
            .filter(|motion| gets_up(&binding, motion))
            .map(|motion| motion.name().to_owned())
            .collect()
    }

    /// A tuning as a game gets it, with its skin, and with the clips of its behaviours and its hits recorded in it.
    pub fn complete(&self, mut tuning: TuningFile) -> Result<Tuning, Error> {
        let names: BTreeSet<String> = tuning.acted_clips().cloned().collect();
        if !names.is_empty() {
            let binding = self.bind_ragdoll(&tuning)?;
            for name in names {
                let motion = self.motions.iter().find(|motion| motion.name() == name).ok_or_else(|| {
                    let reason = format!("there is no clip \"{name}\". Add it again, or choose another");
                    super::error::invalid("the behaviours and the table of hits", reason)
                })?;
                tuning.recordings.insert(name, recording_of(&binding, motion));
            }
        }
        tuning.hidden_meshes =
            self.meshes.iter().filter(|(_, it)| it.hidden).map(|(name, _)| name.clone()).collect();
        tuning.skin = self.outlines.of(&self.rig, self.mesh_uses(&tuning), &tuning);
        tuning.validated()
    }
}

/// Renames the clips of the behaviours and the hits. Those for which `follow` says no are dropped.
pub(crate) fn follow_clips(tuning: &mut TuningFile, follow: impl Fn(&mut String) -> bool) {
    for (_, pose) in tuning.behaviours.poses_mut() {
        pose.take_if(|pose| !follow(&mut pose.clip));
    }
    tuning.behaviours.getting_up.clips.retain_mut(&follow);
    for rule in &mut tuning.hits {
        rule.clip.take_if(|clip| !follow(clip));
    }
}

/// A hit that a row of the table answers, from its own side or else from `side`. `None` if other rows take all such hits.
pub fn hit_for_row(tuning: &TuningFile, row: usize, side: Quarter) -> Option<Action> {
    let rule = tuning.hits.get(row)?;
    let roles = [
        (Zone::Trunk, "chest"),
        (Zone::Head, "head"),
        (Zone::Arms, "rightUpperArm"),
        (Zone::Legs, "leftUpperLeg"),
    ];
    let has = |role: &str| {
        role == "chest" || tuning.ragdoll.bodies.iter().any(|body| body.role.as_deref() == Some(role))
    };
    let zones = roles.into_iter().filter(|(zone, role)| rule.zone.is_none_or(|it| it == *zone) && has(role));
    let sides = rule
        .from
        .map_or(vec![side, Quarter::Front, Quarter::Back, Quarter::Left, Quarter::Right], |it| vec![it]);
    let strengths = [(1.5 * rule.strength + 0.35).min(rule.strength + 0.8), rule.strength + 0.01];
    let ((_, role), from, strength) = itertools::iproduct!(zones, sides, strengths)
        .find(|&((zone, _), from, strength)| choose_hit(&tuning.hits, zone, from, strength) == Some(row))?;
    let direction = match from {
        Quarter::Front => [0.0, 0.0, -1.0],
        Quarter::Back => [0.0, 0.0, 1.0],
        Quarter::Left => [-1.0, 0.0, 0.0],
        Quarter::Right => [1.0, 0.0, 0.0],
    };
    let strength = (strength * tuning.ragdoll.size().sqrt()).min(MOST_STRENGTH);
    Some(Action::Hit { bone: role.to_owned(), direction, strength, point: None })
}

/// Seconds in which a reaction, and all that it sets off, is over.
pub fn seconds_to_show(tuning: &TuningFile, reaction: &Reaction) -> f32 {
    /// To see it settle, land, catch itself, and fall and get up.
    const SECONDS: [f32; 4] = [1.5, 2.5, 3.0, 6.5];
    let ([settling, landing, catching, rising], pace) = (SECONDS, tuning.ragdoll.size().sqrt().max(1.0));
    let Behaviours { dying, getting_up, .. } = &tuning.behaviours;
    match (&reaction.collapse, reaction.outcome) {
        (Some(it), _) => it.first_s.max(it.rest_s) + landing + if dying.on { dying.seconds } else { 0.0 },
        (None, Outcome::KnockDown) => rising * pace / getting_up.speed.min(1.0) + getting_up.down_s,
        (None, Outcome::Stagger) => catching * pace,
        (None, Outcome::Flinch) => reaction.hold_s + reaction.recovery_s + settling,
    }
}

/// The hits that a row is for, in a few words.
pub fn row_words(HitRule { zone, from, strength, .. }: &HitRule) -> String {
    let zone = zone.map_or("Any hit".to_owned(), |zone| format!("{zone:?}"));
    let from = from.map(|side| format!(", {side:?}").to_lowercase()).unwrap_or_default();
    if *strength > 0.0 { format!("{zone}{from} over {strength} m/s") } else { format!("{zone}{from}") }
}
