//! What the user has changed in a chain, which making it again must keep.

use super::{Preset, ramp};
use crate::model::profiles;
use itertools::Itertools;
use tonus_core::authoring::{Body, Channel, ChannelCurve, Profile, TuningFile};

#[derive(Default)]
pub(super) struct Edits {
    /// The bodies that were links already.
    links: Vec<Body>,
    /// By bone, those that differ from their preset's. `None` was removed.
    values: Vec<(String, Channel, Option<f32>)>,
    /// The same for curves: those that the preset lacks, and the channels for which one of the preset's is gone.
    curves: Vec<ChannelCurve>,
    uncurved: Vec<Channel>,
}

impl Edits {
    /// In the chains that hold any of the bones in `run`.
    pub fn of(tuning: &TuningFile, run: &[String]) -> Self {
        let (ragdoll, mut edits) = (&tuning.ragdoll, Self::default());
        let is_link = |&body: &usize| ragdoll.lineage(body).any(|it| ragdoll.bodies[it].passenger);
        let links = (0..ragdoll.bodies.len()).filter(is_link).map(|body| &ragdoll.bodies[body]).collect_vec();
        edits.links.extend(links.iter().filter(|link| run.contains(&link.bone)).map(|&link| link.clone()));
        for profile in profiles::always_on(tuning).filter_map(|name| tuning.profiles.get(name)) {
            let driven = links.iter().filter(|it| profile.values.bodies.contains_key(&it.bone)).collect_vec();
            let Some(first) = driven.iter().find(|link| run.contains(&link.bone)) else { continue };
            let preset = Preset::of(first);
            let bones: Vec<String> = driven.iter().map(|link| link.bone.clone()).collect();
            edits.note(profile, &ramp(ragdoll, &bones, preset), run);
        }
        edits
    }

    fn note(&mut self, found: &Profile, made: &Profile, run: &[String]) {
        for bone in run.iter().filter(|bone| found.values.bodies.contains_key(*bone)) {
            let is_changed = |&it: &Channel| found.values.own(bone, it) != made.values.own(bone, it);
            let changed = Channel::ALL.into_iter().filter(is_changed);
            self.values.extend(changed.map(|it| (bone.clone(), it, found.values.own(bone, it))));
        }
        for curve in found.curves.iter().filter(|curve| !made.curves.contains(curve)) {
            let bodies = curve.bodies.iter().filter(|bone| run.contains(bone)).cloned().collect_vec();
            self.curves.extend((!bodies.is_empty()).then(|| ChannelCurve { bodies, ..curve.clone() }));
        }
        self.uncurved
            .extend(made.curves.iter().filter(|it| !found.curves.contains(it)).map(|curve| curve.channel));
    }

    /// Whether a link was one before, and hung from the same body in the same way.
    pub fn has_link(&self, link: &Body) -> bool {
        let hangs_alike = |it: &Body| {
            it.parent == link.parent
                && it.passenger == link.passenger
                && it.strand.is_some() == link.strand.is_some()
        };
        self.links.iter().any(|it| it.bone == link.bone && hangs_alike(it))
    }

    /// Links that were there keep their shapes, masses, limits and colliders, if they are of the same kind. One that
    /// becomes a strand keeps its mass.
    pub fn keep_bodies(&self, links: &mut [Body]) {
        let kind = |body: &Body| body.strand.as_ref().map(|strand| strand.stiff);
        for link in links {
            let light = self.links.iter().find(|earlier| earlier.bone == link.bone && link.strand.is_some());
            link.mass = light.map_or(link.mass, |earlier| earlier.mass);
            if let Some(earlier) =
                self.links.iter().find(|earlier| earlier.bone == link.bone && kind(earlier) == kind(link))
            {
                for (strand, earlier) in link.strand.iter_mut().zip(&earlier.strand) {
                    strand.avoids.clone_from(&earlier.avoids);
                }
                (link.shape, link.mass, link.limit) = (earlier.shape.clone(), earlier.mass, earlier.limit);
            }
        }
    }

    /// Lays them over a preset's profile, and counts them.
    pub fn keep_values(self, profile: &mut Profile) -> usize {
        let count = self.values.len() + self.curves.len();
        for (bone, channel, value) in self.values {
            match value {
                Some(value) => profile.values.set(&bone, channel, value),
                None => profile.values.unset(&bone, channel),
            }
        }
        profile.curves.retain(|curve| !self.uncurved.contains(&curve.channel));
        profile.curves.extend(self.curves);
        count
    }
}
