//! The rules that read the project itself.

mod bodies;
mod controllers;
mod limits;
mod sides;
mod values;

use super::finding::Reading;
use super::flaws::Flaw;
use super::reference::Reference;
use super::remedies::{Remedy, Setting, part_words};
use crate::model::rule::Rule;
use crate::{Document, Project};
use tonus_core::authoring::{Body, Channel, Ragdoll, TuningFile};

/// At most one reading for each rule and bone.
pub(super) fn read(document: &Document, reference: &Reference) -> Vec<Reading> {
    let project = &document.project;
    let setup = Setup { project, tuning: &project.tuning, ragdoll: &project.tuning.ragdoll, reference };
    let mut readings = setup.missing_bones(&document.library.rig.skeleton);
    readings.extend(reference.anatomy().iter().map(|Flaw { rule, bone, value, message }| {
        Reading::new(*rule, bone.as_deref(), *value, setup.ragdoll.size(), || (message.clone(), Vec::new()))
    }));
    readings.extend(setup.launch(document));
    readings.extend(setup.overlaps());
    readings.extend(setup.asymmetries());
    for body in 0..setup.ragdoll.bodies.len() {
        let rules =
            [Setup::mass_ratio, Setup::inertia, Setup::shape_fit, Setup::clip_limit, Setup::muscle_speed];
        readings.extend(rules.into_iter().filter_map(|rule| rule(&setup, body)));
    }
    readings.sort_by(|a, b| (a.rule, &a.bone).cmp(&(b.rule, &b.bone)).then(b.value.total_cmp(&a.value)));
    readings.dedup_by(|later, worst| worst.is_of(later.rule, &later.bone));
    readings
}

struct Setup<'a> {
    project: &'a Project,
    tuning: &'a TuningFile,
    ragdoll: &'a Ragdoll,
    reference: &'a Reference,
}

impl Setup<'_> {
    fn body(&self, body: usize) -> &Body {
        &self.ragdoll.bodies[body]
    }

    fn part(&self, body: usize) -> String {
        part_words(self.ragdoll, body)
    }

    /// Whether the user changed its shape, its mass and its limit.
    fn edits(&self, body: usize) -> [bool; 3] {
        self.project.fitted.hand_edited_parts(self.body(body))
    }

    /// The base values, then each profile.
    fn profiles(&self) -> impl Iterator<Item = Option<&str>> {
        std::iter::once(None).chain(self.tuning.profiles.keys().map(|name| Some(name.as_str())))
    }

    /// A value that was painted on many bodies at once is one fault, laid on the first of them. For that body,
    /// this gives words for them all, and the values that would set them to `better`.
    fn painted_alike(
        &self,
        body: usize,
        profile: Option<&str>,
        channel: Channel,
        better: f32,
    ) -> Option<(String, Vec<Setting>)> {
        let value = |body: usize| self.tuning.value(profile, &self.body(body).bone, channel);
        // The root has no joint, and so no muscle.
        let all = usize::from(channel == Channel::Muscle)..self.ragdoll.bodies.len();
        let alike: Vec<usize> = all.filter(|&other| value(other) == value(body)).collect();
        let values = alike.iter().map(|&body| (self.body(body).bone.clone(), channel, better)).collect();
        let words = match alike[..] {
            [_] => self.part(body),
            [_, other] => format!("{} and the {}", self.part(body), self.part(other)),
            _ => format!("{} and {} more bodies", self.part(body), alike.len() - 1),
        };
        (alike.first() == Some(&body)).then_some((words, values))
    }

    fn refits(&self, body: usize) -> Vec<Remedy> {
        Remedy::refits(self.tuning, body, self.reference).map(Vec::from).unwrap_or_default()
    }

    fn reading(
        &self,
        rule: Rule,
        body: usize,
        value: f32,
        tell: impl FnOnce() -> (String, Vec<Remedy>),
    ) -> Reading {
        Reading::new(rule, Some(&self.body(body).bone), value, self.ragdoll.size(), tell)
    }
}
