//! Keys over a clip. A key is a point of a curve whose input is that clip's time, so it exports and plays as is.

use crate::model::profiles::value_through;
use std::collections::BTreeMap;
use tonus_core::authoring::{
    Channel, ChannelCurve, Input, Profile, Response, TuningFile, along, eased_along,
};

/// Seconds within which two times are one key: under half a frame at 240 fps.
pub const SAME_TIME: f32 = 0.002;

/// The keys of one curve.
#[derive(Debug, Clone, PartialEq)]
pub struct Keys {
    /// Seconds into the clip and values, by rising time.
    pub points: Vec<[f32; 2]>,
    pub eased: bool,
}

impl Default for Keys {
    fn default() -> Self {
        Self { points: Vec::new(), eased: true }
    }
}

impl Keys {
    fn of(response: &Response) -> Self {
        Self { points: response.points.clone(), eased: response.eased }
    }

    pub fn at(&self, time: f32) -> f32 {
        if self.eased { eased_along(&self.points, time) } else { along(&self.points, time) }
    }
}

/// What can be keyed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyable {
    Channel(Channel),
    /// The whole profile's.
    Weight,
}

/// One keyable of one profile, over one clip.
#[derive(Debug, Clone, PartialEq)]
pub struct Keying {
    pub profile: String,
    pub clip: String,
    pub keyable: Keyable,
    /// Of the bodies that are keyed. A weight has no use for them.
    pub bones: Vec<String>,
}

/// The place of the key at `time`, or where one would go.
pub fn find_key(keys: &[[f32; 2]], time: f32) -> Result<usize, usize> {
    let place = keys.partition_point(|key| key[0] < time - SAME_TIME);
    if keys.get(place).is_some_and(|key| key[0] <= time + SAME_TIME) { Ok(place) } else { Err(place) }
}

impl Keying {
    fn input(&self) -> Input {
        Input::Clip(self.clip.clone())
    }

    fn is_own(&self, curve: &ChannelCurve) -> bool {
        Keyable::Channel(curve.channel) == self.keyable
            && matches!(&curve.response.input, Input::Clip(clip) if *clip == self.clip)
    }

    /// What the profile's weight follows in place of this clip. It can follow only one thing.
    pub fn rival<'a>(&self, tuning: &'a TuningFile) -> Option<&'a Input> {
        let weight = tuning.profiles.get(&self.profile)?.weight.as_ref()?;
        (self.keyable == Keyable::Weight && weight.input != self.input()).then_some(&weight.input)
    }

    fn keys_of(&self, profile: &Profile, bone: &str) -> Option<Keys> {
        let response = match self.keyable {
            Keyable::Weight => profile.weight.as_ref().filter(|weight| weight.input == self.input())?,
            Keyable::Channel(channel) => {
                &profile.curves.iter().rfind(|it| self.is_own(it) && it.drives(bone, channel))?.response
            }
        };
        Some(Keys::of(response))
    }

    /// The value where there are no keys.
    fn unkeyed(&self, tuning: &TuningFile, bone: &str) -> f32 {
        match self.keyable {
            Keyable::Channel(channel) => value_through(tuning, Some(&self.profile), bone, channel),
            Keyable::Weight => 1.0,
        }
    }

    /// Each different curve of these bodies, with the bones that have it.
    pub fn curves(&self, tuning: &TuningFile) -> Vec<(Vec<String>, Keys)> {
        let Some(profile) = tuning.profiles.get(&self.profile) else { return Vec::new() };
        grouped(self.bones.iter().filter_map(|bone| Some((bone, self.keys_of(profile, bone)?))))
    }

    /// The least and the greatest value at a time in the clip.
    pub fn values(&self, tuning: &TuningFile, time: f32) -> [f32; 2] {
        let profile = tuning.profiles.get(&self.profile);
        let value = |bone: &String| match profile.and_then(|profile| self.keys_of(profile, bone)) {
            Some(keys) => keys.at(time),
            None => self.unkeyed(tuning, bone),
        };
        let values = self.bones.iter().map(value);
        values.fold([f32::MAX, f32::MIN], |[least, most], it| [least.min(it), most.max(it)])
    }

    /// Keys a value, or with `None` the value that each body has then.
    pub fn set_key(&self, tuning: &mut TuningFile, time: f32, value: Option<f32>) {
        self.edit(tuning, |keys, unkeyed| {
            let value = value.unwrap_or(if keys.points.is_empty() { unkeyed } else { keys.at(time) });
            match find_key(&keys.points, time) {
                Ok(place) => keys.points[place][1] = value,
                Err(place) => keys.points.insert(place, [time, value]),
            }
        });
    }

    pub fn remove_key(&self, tuning: &mut TuningFile, time: f32) {
        self.edit(tuning, |keys, _| keys.points.retain(|key| (key[0] - time).abs() > SAME_TIME));
    }

    /// Gives these bodies one curve. With no keys they go back to the profile's plain values.
    pub fn replace(&self, tuning: &mut TuningFile, keys: &[[f32; 2]]) {
        self.edit(tuning, |old, _| keys.clone_into(&mut old.points));
    }

    pub fn set_eased(&self, tuning: &mut TuningFile, eased: bool) {
        self.edit(tuning, |keys, _| keys.eased = eased);
    }

    /// Changes each body's keys, given its unkeyed value. Bodies with equal keys then share a curve.
    fn edit(&self, tuning: &mut TuningFile, change: impl Fn(&mut Keys, f32)) {
        let (Some(profile), None) = (tuning.profiles.get(&self.profile), self.rival(tuning)) else { return };
        let mut profile = profile.clone();
        let response = |Keys { points, eased }| Response { input: self.input(), points, eased };
        if let Keyable::Channel(channel) = self.keyable {
            let with_bodies = tuning.ragdoll.bodies.iter().map(|body| &body.bone);
            let named =
                profile.curves.iter().filter(|curve| self.is_own(curve)).flat_map(|curve| &curve.bodies);
            let mut each: BTreeMap<&String, Keys> = (with_bodies.chain(named))
                .map(|bone| (bone, self.keys_of(&profile, bone).unwrap_or_default()))
                .collect();
            for bone in &self.bones {
                change(each.entry(bone).or_default(), self.unkeyed(tuning, bone));
            }
            let curves = grouped(
                each.iter()
                    .filter(|(_, keys)| !keys.points.is_empty())
                    .map(|(bone, keys)| (*bone, keys.clone())),
            );
            let everyone = each.len();
            profile.curves.retain(|curve| !self.is_own(curve));
            // Last, so that keys lie over the curves that follow something else.
            profile.curves.extend(curves.into_iter().map(|(bones, keys)| ChannelCurve {
                channel,
                bodies: if bones.len() == everyone { Vec::new() } else { bones },
                response: response(keys),
            }));
        } else {
            let mut keys = profile.weight.as_ref().map(Keys::of).unwrap_or_default();
            change(&mut keys, 1.0);
            profile.weight = (!keys.points.is_empty()).then(|| response(keys));
        }
        tuning.profiles.insert(self.profile.clone(), profile);
    }
}

fn grouped<'a>(each: impl Iterator<Item = (&'a String, Keys)>) -> Vec<(Vec<String>, Keys)> {
    let mut groups: Vec<(Vec<String>, Keys)> = Vec::new();
    for (bone, keys) in each {
        match groups.iter_mut().find(|(_, shared)| *shared == keys) {
            Some((bones, _)) => bones.push(bone.clone()),
            None => groups.push((vec![bone.clone()], keys)),
        }
    }
    groups
}
