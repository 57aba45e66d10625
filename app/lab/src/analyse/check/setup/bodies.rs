//! Masses and shapes.

use super::Setup;
use crate::analyse::check::finding::Reading;
use crate::analyse::check::remedies::{Remedy, profile_words};
use crate::edit::bodies::{collides, excuse_overlaps, set_collides};
use crate::edit::fitting::{Convex, touching_pairs};
use crate::model::block::to_pose;
use crate::model::rule::{Rule, Severity, length};
use glam::{Quat, Vec3};
use rapier3d::parry::query;
use tonus_core::authoring::{Channel, Rigid, SelfCollision, Shape, collider_for};

/// A light body on a heavy one is far easier to solve than the reverse, and may differ this many times more.
const LIGHT_END_ALLOWANCE: f32 = 20.0;
/// The ratio across a joint that a fix aims for.
const EASY_RATIO: f32 = 5.0;
/// A body's mass times its reach squared, over the character's mass times its height squared. A toe has five
/// times this.
const SMALL_INERTIA: f32 = 1e-6;
/// Half of a mesh outside its shape is as bad as a shape three times too large.
const BARE_WEIGHT: f32 = 1.5;

pub(super) fn volume(shape: &Shape) -> f32 {
    Convex::new(shape).map_or(0.0, |solid| solid.volume()).max(f32::MIN_POSITIVE)
}

impl Setup<'_> {
    /// Whether a body hangs from the character without pulling on it.
    fn is_passenger(&self, body: usize) -> bool {
        std::iter::successors(Some(body), |&body| self.ragdoll.parent_of(body))
            .any(|it| self.body(it).passenger)
    }

    pub(super) fn mass_ratio(&self, child: usize) -> Option<Reading> {
        let parent = self.ragdoll.parent_of(child).filter(|_| !self.body(child).passenger)?;
        let mass = |body: usize| self.body(body).mass;
        let (heavy, light) = if mass(child) > mass(parent) { (child, parent) } else { (parent, child) };
        let (ratio, allowance) =
            (mass(heavy) / mass(light), if light == child { LIGHT_END_ALLOWANCE } else { 1.0 });
        let blamed = if self.edits(heavy)[1] && !self.edits(light)[1] { heavy } else { light };
        Some(self.reading(Rule::MassRatio, blamed, (ratio / allowance).max(1.0), || {
            let message = format!(
                "The {} ({} kg) is {ratio:.0} times as heavy as the {} ({} kg), so the joint between them stretches and shakes.",
                self.part(heavy), mass(heavy), self.part(light), mass(light)
            );
            let raised = mass(heavy) / (EASY_RATIO * allowance);
            let action = format!("Raise the {}'s mass to {raised:.3} kg", self.part(light));
            let raise = Remedy::body(action, &self.body(light).bone, move |body| body.mass = raised);
            (message, self.refits(blamed).into_iter().take(1).chain([raise]).collect())
        }))
    }

    /// The runtime gives every body a least inertia, which the channel then multiplies.
    pub(super) fn inertia(&self, body: usize) -> Option<Reading> {
        let (own, part) = (self.body(body), self.part(body));
        let values =
            self.profiles().map(|profile| (profile, self.tuning.value(profile, &own.bone, Channel::Inertia)));
        let (profile, multiplier) = values.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (corners, radius) = own.shape.corners();
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let reach = corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f32::max) + radius;
        let whole =
            self.ragdoll.bodies.iter().map(|body| body.mass).sum::<f32>() * self.ragdoll.height.powi(2);
        let smallness =
            if self.is_passenger(body) { 0.0 } else { SMALL_INERTIA * whole / (own.mass * reach * reach) };
        let is_small = smallness * multiplier > 1.0;
        let alike = self.painted_alike(body, profile, Channel::Inertia, 1.0);
        let (parts, values) = alike.or((is_small || multiplier >= 1.0).then(Default::default))?;
        Some(self.reading(Rule::TinyInertia, body, smallness.max(1.0 / multiplier), || {
            if is_small {
                let size = format!("{} kg and {} across", own.mass, length(2.0 * reach));
                return (format!("The {part} is only {size}, so the least touch spins it."), self.refits(body));
            }
            let place = profile_words(profile);
            let message = format!("In {place}, Inertia is {multiplier} on the {parts}. A body that turns so easily buzzes on contact.");
            (message, vec![Remedy::values(format!("Set Inertia to 1 on the {parts}"), profile, values)])
        }))
    }

    pub(super) fn overlaps(&self) -> Vec<Reading> {
        let collision = self.tuning.solver.self_collision;
        let reading = |[a, b]: [String; 2]| {
            collides(self.ragdoll, [&a, &b]).filter(|&collide| collide && collision != SelfCollision::Off)?;
            let (first, second) = (self.ragdoll.find(&a)?, self.ragdoll.find(&b)?);
            let blames_first = self.edits(first)[0] && !self.edits(second)[0];
            let (blamed, other) = if blames_first { (first, second) } else { (second, first) };
            let depth = self.depth_at_rest([first, second]);
            let tell = || {
                let (part, other) = (self.part(blamed), self.part(other));
                let message = format!(
                    "The {part} is {} inside the {other} at rest, so they push each other off their keyframes.",
                    length(depth)
                );
                let bone = self.body(blamed).bone.clone();
                let action = format!("Let the {part} pass through what it overlaps at rest");
                let excuse = Remedy::new(action, move |project| {
                    set_collides(&mut project.tuning.ragdoll, [&a, &b], false);
                    excuse_overlaps(&mut project.tuning.ragdoll, &bone);
                });
                (message, vec![excuse])
            };
            // Otherwise the runtime lets the pair pass for as long as the keyframes overlap it.
            let severity =
                if collision == SelfCollision::Always { Severity::Error } else { Severity::Warning };
            Some(self.reading(Rule::Overlap, blamed, depth, tell).amended(|it| it.severity = severity))
        };
        touching_pairs(self.ragdoll).into_iter().filter_map(reading).collect()
    }

    fn depth_at_rest(&self, bodies: [usize; 2]) -> f32 {
        let [(first_pose, first), (second_pose, second)] = bodies.map(|body| {
            let collider = collider_for(&self.body(body).shape);
            let frame = Rigid::new(self.body(body).rest.into(), Quat::IDENTITY);
            (to_pose(&frame) * *collider.position(), collider)
        });
        let contact = query::contact(&first_pose, first.shape(), &second_pose, second.shape(), 0.0);
        contact.ok().flatten().map_or(0.0, |contact| -contact.dist)
    }

    /// Against a shape fitted to the same mesh, so that hair and held things count for neither.
    pub(super) fn shape_fit(&self, body: usize) -> Option<Reading> {
        let (skin, own) = (self.reference.skin(body)?, self.body(body));
        let kept = (skin.covered_by(&own.shape) + 1.0) / (skin.covered_by(&skin.fitted) + 1.0);
        // A strand of hair is a thin line through its mesh on purpose.
        let kept = if self.is_passenger(body) { 1.0 } else { kept };
        let bulk = volume(&own.shape) / volume(&skin.fitted);
        Some(self.reading(Rule::ShapeFit, body, bulk.max(BARE_WEIGHT / kept), || {
            let part = self.part(body);
            let message = if bulk * kept > BARE_WEIGHT {
                format!("The {part}'s shape takes {bulk:.0} times the room of its mesh, so it stops short of what it touches.")
            } else {
                let bare = 100.0 * (1.0 - kept);
                format!("The {part}'s shape leaves {bare:.0}% of its mesh outside, so the mesh sinks into what it touches.")
            };
            let shape = skin.fitted.clone();
            let refit = Remedy::body(format!("Fit the {part}'s shape to its mesh"), &own.bone, move |it| it.shape = shape.clone());
            (message, self.refits(body).into_iter().skip(1).take(1).chain([refit]).collect())
        }))
    }
}
