//! Left and right that differ by more than the rig's own two sides do.

use super::Setup;
use super::bodies::volume;
use crate::analyse::check::finding::Reading;
use crate::analyse::check::ownership::is_users;
use crate::analyse::check::remedies::{Remedy, profile_words};
use crate::edit::bodies::mirror;
use crate::model::anatomy::mirror_bodies;
use crate::model::rule::Rule;
use tonus_core::authoring::{Body, Channel};

/// The one figure that stands for a part of a body.
type Size = fn(&Body) -> f32;

/// In the order of a body's edits.
const PARTS: [(&str, Size); 3] = [
    ("shape", |body| volume(&body.shape).sqrt()),
    ("mass", |body| body.mass),
    ("range of motion", |body| body.limit.map_or(720.0, |it| 2.0 * it.swing + it.twist[1] - it.twist[0])),
];

/// As a percentage of the larger.
fn difference(a: f32, b: f32) -> f32 {
    100.0 * (a - b).abs() / a.max(b).max(f32::MIN_POSITIVE)
}

impl Setup<'_> {
    pub(super) fn asymmetries(&self) -> Vec<Reading> {
        let pairs = mirror_bodies(self.ragdoll).into_iter().enumerate().filter(|(body, other)| body != other);
        let readings = pairs.flat_map(|(body, other)| {
            let parts = (0..PARTS.len()).filter_map(move |part| self.part_difference(body, other, part));
            parts.chain(self.value_difference(body, other))
        });
        readings.collect()
    }

    /// It is laid on the side that the user edited, or on the first if both.
    fn part_difference(&self, body: usize, other: usize, part: usize) -> Option<Reading> {
        if !self.edits(body)[part] || (self.edits(other)[part] && other < body) {
            return None;
        }
        let ((name, size), pair) = (PARTS[part], [self.body(body), self.body(other)]);
        let fitted = self.reference.fitted(&pair[0].bone).zip(self.reference.fitted(&pair[1].bone));
        let natural = fitted.map_or(1.0, |(own, others)| size(own) / size(others));
        let percent = difference(size(pair[0]), natural * size(pair[1]));
        Some(self.reading(Rule::Asymmetry, body, percent, || {
            let (own, others) = (self.part(body), self.part(other));
            // Mirroring copies the parts in which the body differs from this one.
            let (bone, mut unlike) = (pair[0].bone.clone(), pair[0].clone());
            match part {
                0 => unlike.shape = pair[1].shape.clone(),
                1 => unlike.mass = pair[1].mass,
                _ => unlike.limit = pair[1].limit,
            }
            let copy = Remedy::new(format!("Give the {others} the {own}'s {name}"), move |project| {
                mirror(&mut project.tuning.ragdoll, &bone, Some(&unlike)).ok();
            });
            (
                format!("The {own}'s {name} differs from the {others}'s by {percent:.0}%, so the two sides fall differently."),
                [copy].into_iter().chain(self.refits(body)).collect(),
            )
        }))
    }

    /// Only in the default profile: another may be one-sided on purpose, as for a wounded arm.
    fn value_difference(&self, body: usize, other: usize) -> Option<Reading> {
        let (profile, bones) =
            (self.tuning.default_profile.as_deref(), [body, other].map(|it| &self.body(it).bone));
        let unlike = |channel: Channel| {
            let values = bones.map(|bone| self.tuning.value(profile, bone, channel));
            let [is_set, is_other_set] =
                bones.map(|it| is_users(self.tuning, &self.reference.stock, profile, it, channel));
            (values[0] != values[1] && is_set && !(is_other_set && other < body)).then_some((channel, values))
        };
        let unlike: Vec<(Channel, [f32; 2])> = Channel::ALL.into_iter().filter_map(unlike).collect();
        let percent = |(_, [own, others]): &(Channel, [f32; 2])| difference(*own, *others);
        let worst @ (channel, [own, others]) =
            unlike.iter().max_by(|a, b| percent(a).total_cmp(&percent(b)))?;
        Some(self.reading(Rule::Asymmetry, body, percent(worst), || {
            let (label, parts) = (channel.spec().label, [self.part(body), self.part(other)]);
            let copy = |from: usize, to: usize| {
                let values = unlike.iter().map(|(channel, values)| (bones[to].clone(), *channel, values[from]));
                Remedy::values(format!("Give the {} the {}'s values", parts[to], parts[from]), profile, values.collect())
            };
            let (place, [part, opposite]) = (profile_words(profile), &parts);
            (
                format!("In {place}, {label} is {own} on the {part} and {others} on the {opposite}, so the two sides move differently."),
                vec![copy(0, 1), copy(1, 0)],
            )
        }))
    }
}
