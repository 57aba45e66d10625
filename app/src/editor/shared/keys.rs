//! Keying at the playhead: what would be keyed, and the edits.

use super::Lanes;
use super::Shared;
use std::collections::BTreeSet;
use tonus_core::authoring::{Channel, Input, TuningFile};
use tonus_lab::edit::keying::{Keyable, Keying, find_key};
use tonus_lab::model::scenario::Item;

/// What a key at the playhead would be.
#[derive(Debug, Clone)]
pub struct KeyPlace {
    pub keying: Keying,
    /// Seconds into the clip, on a whole frame of it.
    pub time: f32,
    /// The take's time at which this pass of the clip began, and the clip's length.
    pub start: f32,
    pub duration: f32,
    /// The clip's seconds in each of the take's.
    pub speed: f32,
}

impl KeyPlace {
    /// Every time at which one of the bodies has a key, in order.
    pub fn times(&self, tuning: &TuningFile) -> Vec<f32> {
        let curves = self.keying.curves(tuning);
        let mut times: Vec<f32> =
            curves.iter().flat_map(|(_, keys)| &keys.points).map(|key| key[0]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Where a time in the clip is in the take. The first instant of a later pass counts as the end of the one
    /// before, so it is nudged by less than half a `frame`.
    pub fn take_time(&self, time: f32, frame: f32) -> f32 {
        self.start + (time / self.speed).max(if self.start > 0.0 { frame / 4.0 } else { 0.0 })
    }

    pub fn has_key(&self, tuning: &TuningFile) -> bool {
        self.keying.curves(tuning).iter().any(|(_, keys)| find_key(&keys.points, self.time).is_ok())
    }
}

/// What a curve follows, in words.
pub fn input_label(input: &Input) -> String {
    match input {
        Input::Speed => "speed".into(),
        Input::Acceleration => "acceleration".into(),
        Input::TurnRate => "turn rate".into(),
        Input::Parameter(_) => "a game parameter".into(),
        Input::Clip(name) => format!("keys on {name}"),
    }
}

impl Shared {
    /// The error says why nothing can be keyed.
    pub(crate) fn key_place(&self) -> Result<KeyPlace, String> {
        self.place_for(if self.keys_weight { Keyable::Weight } else { Keyable::Channel(self.channel) })
    }

    /// The same for a channel that already has keys on all the chosen bodies.
    pub(crate) fn keyed_at_playhead(&self, channel: Channel) -> Option<KeyPlace> {
        let tuning = self.project.tuning();
        tuning.profiles.get(self.profile()?)?.curves.iter().find(|curve| curve.channel == channel)?;
        let place = self.place_for(Keyable::Channel(channel)).ok()?;
        let keyed: usize = place.keying.curves(tuning).iter().map(|(bones, _)| bones.len()).sum();
        (keyed == place.keying.bones.len()).then_some(place)
    }

    fn place_for(&self, keyable: Keyable) -> Result<KeyPlace, String> {
        let profile = self.profile().ok_or("Keys belong to a profile. Make one first.")?.to_owned();
        let take =
            self.take().filter(|_| self.motion().is_some()).ok_or("Keys lie on a clip. Add one first.")?;
        let clip = take.clip_at(self.playback.time.min(self.duration()).into());

        let binding = self.project.binding();
        let bodies = if keyable == Keyable::Weight { vec![0] } else { self.selection.bodies_or_all(binding) };
        if bodies.is_empty() {
            return Err("No body moves this bone, so it has no channels to key.".into());
        }
        let bones = self.project.bones_of(bodies);
        let keying = Keying { profile, clip: clip.name.to_owned(), keyable, bones };
        if let Some(input) = keying.rival(self.project.tuning()) {
            let follows = input_label(input);
            return Err(format!(
                "This profile's weight already follows {follows}. Set it to Full on the Profile tab first."
            ));
        }
        let rate = self.fps() / clip.speed;
        let time = ((clip.time * rate).round() / rate).min(clip.duration);
        Ok(KeyPlace { keying, time, start: clip.start, duration: clip.duration, speed: clip.speed })
    }

    /// Keys a value at the playhead, or with `None` the values that are there.
    pub(crate) fn set_key(&mut self, value: Option<f32>) {
        // A drag while the take plays would leave a key on every frame.
        self.playback.playing &= value.is_none();
        self.edit_keys("Set key", |place, tuning| place.keying.set_key(tuning, place.time, value));
    }

    pub(crate) fn remove_key(&mut self) {
        self.edit_keys("Remove key", |place, tuning| place.keying.remove_key(tuning, place.time));
    }

    /// The keys that are boxed, while the timeline still shows their curves.
    pub(crate) fn boxed_keys(&self, keying: &Keying) -> BTreeSet<(String, usize)> {
        self.chosen.keys.iter().filter(|(own, _)| own == keying).flat_map(|(_, keys)| keys.clone()).collect()
    }

    /// Deletes the boxed keys, or with other lanes on show the chosen cue.
    pub(crate) fn delete_chosen(&mut self) {
        if self.display.lanes != Lanes::Keys {
            if let Some(cue @ Item::Cue(_)) = self.item() {
                self.edit_scenario("Delete cue", |scenario| scenario.remove(cue));
                self.choose_item(None);
            }
            return;
        }
        let boxed = self.key_place().map(|place| self.boxed_keys(&place.keying)).unwrap_or_default();
        self.chosen.keys = None;
        self.edit_keys("Delete keys", |place, tuning| {
            for (bones, keys) in place.keying.curves(tuning) {
                let kept = keys
                    .points
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| !boxed.contains(&(bones[0].clone(), *index)));
                let kept: Vec<[f32; 2]> = kept.map(|(_, key)| *key).collect();
                if kept != keys.points {
                    Keying { bones, ..place.keying.clone() }.replace(tuning, &kept);
                }
            }
        });
    }

    fn edit_keys(&mut self, label: &str, change: impl FnOnce(&KeyPlace, &mut TuningFile)) {
        self.display.lanes = Lanes::Keys;
        match self.key_place() {
            Ok(place) => self.edit(label, |project| change(&place, &mut project.tuning)),
            Err(reason) => self.notice = reason,
        }
    }
}
