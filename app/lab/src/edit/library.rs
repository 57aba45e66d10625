//! Sorting many clips: their groups, and the profile that each plays in. A clip's profile is a rule, so a game needs
//! no code for it.

use crate::model::clips::{ClipSettings, Motion};
use crate::{Document, Project};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use tonus_core::authoring::{Rule, Trigger, TuningFile};

/// Seconds over which a new rule fades.
pub const FADE: f32 = 0.2;

/// Whether a rule holds all through each of its clips.
pub fn is_of_whole_clips(rule: &Rule) -> bool {
    matches!(rule.when, Trigger::Clip { range_s: None, .. } | Trigger::Clips { .. })
}

/// The trigger for some whole clips.
pub fn during(names: BTreeSet<String>) -> Trigger {
    match names.iter().exactly_one() {
        Ok(name) => Trigger::Clip { name: name.clone(), range_s: None },
        Err(_) => Trigger::Clips { names: names.clone() },
    }
}

/// By clip, the profile that a rule plays all through it. Of several it is the one of the highest priority.
pub fn assigned(tuning: &TuningFile) -> BTreeMap<&str, &str> {
    let rules = tuning.rules.iter().filter(|rule| is_of_whole_clips(rule));
    let rules =
        rules.sorted_by_key(|rule| tuning.profiles.get(&rule.profile).map(|profile| profile.priority));
    rules.flat_map(|rule| rule.when.clips().map(|clip| (clip.as_str(), rule.profile.as_str()))).collect()
}

/// Makes some clips play in a profile, or with none in whichever the game has on.
pub fn assign(tuning: &mut TuningFile, clips: &BTreeSet<String>, profile: Option<&str>) {
    let mut taker = profile.filter(|_| !clips.is_empty());
    tuning.rules.retain_mut(|rule| {
        if !is_of_whole_clips(rule) {
            return true;
        }
        let mut names: BTreeSet<String> =
            rule.when.clips().filter(|name| !clips.contains(*name)).cloned().collect();
        if taker.take_if(|name| *name == rule.profile).is_some() {
            names.extend(clips.iter().cloned());
        }
        rule.when = during(names);
        rule.when.clips().next().is_some()
    });
    tuning.rules.extend(taker.map(|name| Rule {
        when: during(clips.clone()),
        profile: name.to_owned(),
        fade_s: FADE,
    }));
}

impl Project {
    pub fn clip_settings(&self, motion: &Motion) -> Option<&ClipSettings> {
        self.clips.get(&motion.origin().name)
    }

    pub fn group_of(&self, motion: &Motion) -> Option<&str> {
        self.clip_settings(motion)?.group.as_deref()
    }
}

impl Document {
    /// Changes the settings of the clips with these names. Rebuild the library if that changes how they play.
    pub fn edit_clips(&mut self, names: &BTreeSet<String>, edit: impl Fn(&mut ClipSettings)) {
        for motion in self.library.motions.iter().filter(|motion| names.contains(motion.name())) {
            edit(self.project.clips.entry(motion.origin().name.clone()).or_default());
        }
        self.project.clips.retain(|_, settings| *settings != ClipSettings::default());
    }

    /// Moves clips to a group, or out of any. If all that are in it play in one profile, so do the newcomers.
    pub fn set_group(&mut self, names: &BTreeSet<String>, group: Option<&str>) {
        let (project, assigned) = (&self.project, assigned(&self.project.tuning));
        let members = self
            .library
            .motions
            .iter()
            .filter(|it| group.is_some() && project.group_of(it) == group && !names.contains(it.name()));
        let common = members.map(|motion| assigned.get(motion.name())).all_equal_value().ok().flatten();
        if let Some(profile) = common.map(|name| name.to_string()) {
            assign(&mut self.project.tuning, names, Some(&profile));
        }
        self.edit_clips(names, |settings| settings.group = group.map(str::to_owned));
    }

    /// Puts each clip that has no group with the others whose names begin with the same word. Words that all the
    /// names begin with are skipped. It gives the number of clips that found a group.
    pub fn group_by_name(&mut self) -> usize {
        let loose = self.library.motions.iter().filter(|motion| self.project.group_of(motion).is_none());
        let named = loose.map(|motion| (motion.name(), words(motion.name()))).collect_vec();
        let is_common = |&place: &usize| {
            named.iter().all(|it| it.1.len() > place + 1) && named.iter().map(|it| it.1[place]).all_equal()
        };
        let skipped = (0..).take_while(|place| !named.is_empty() && is_common(place)).count();
        let groups = named.iter().filter_map(|(name, words)| Some((*words.get(skipped)?, *name)));
        let groups =
            groups.into_group_map_by(|(word, _)| word.to_lowercase()).into_values().filter(|it| it.len() > 1);
        let groups = groups
            .map(|it| (it[0].0.to_owned(), it.iter().map(|(_, name)| name.to_string()).collect()))
            .collect_vec();
        for (group, names) in &groups {
            self.edit_clips(names, |settings| settings.group = Some(group.clone()));
        }
        groups.iter().map(|(_, names)| names.len()).sum()
    }
}

/// The words of a name, without their numbers: "Run" and "Fast" of "RunFast_02".
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|letter: char| !letter.is_alphanumeric()) {
        let capitals = part
            .char_indices()
            .tuple_windows()
            .filter(|((_, before), (_, letter))| before.is_lowercase() && letter.is_uppercase());
        let cuts = [0].into_iter().chain(capitals.map(|(_, (place, _))| place)).chain([part.len()]);
        words
            .extend(cuts.tuple_windows().map(|(from, to)| part[from..to].trim_end_matches(char::is_numeric)));
    }
    words.retain(|word| !word.is_empty());
    words
}
