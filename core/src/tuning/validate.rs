//! Validates a tuning once, so that nothing downstream has to.

use super::Tuning;
use super::file::TuningFile;
use super::hits::MOST_STRENGTH;
use super::profile::{Profile, Values};
use super::ragdoll::{Body, Limit, Ragdoll, Shape};
use super::ranges::{SECONDS, SHARE, validate_rotation, within};
use super::reaction::Reaction;
use super::response::Response;
use super::rule::{Rule, Trigger};
use crate::Error;
use crate::math::affine;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Ten times a detailed biped. Self-collision is tested per pair, so cost grows with its square.
pub(super) const MAX_BODIES: usize = 256;
/// Per hull; more would only slow contacts.
const MAX_HULL_POINTS: usize = 256;
/// Metres. Beyond this `f32` no longer resolves a millimetre.
const MAX_LENGTH: f32 = 10_000.0;
const THICKNESS: RangeInclusive<f32> = 1e-6..=MAX_LENGTH;

impl TuningFile {
    /// The tuning, if every value is in range and every name resolves.
    pub fn validated(self) -> Result<Tuning, Error> {
        within("world.step_hz", self.world.step_hz, 30.0..=240.0)?;
        self.world.gravity.iter().try_for_each(|&part| within("world.gravity", part, -1000.0..=1000.0))?;
        within("solver.substeps", self.solver.substeps as f32, 1.0..=64.0)?;
        within("solver.limp_substeps", self.solver.limp_substeps as f32, 1.0..=64.0)?;
        within("solver.iterations", self.solver.iterations as f32, 1.0..=32.0)?;
        validate_ragdoll(&self.ragdoll)?;
        self.validate_equipment()?;
        for (bone, numbers) in &self.skin {
            let place = format!("the skin of \"{bone}\"");
            Error::unless(
                numbers.len().is_multiple_of(3),
                &place,
                "it needs three numbers a point. Export it again",
            )?;
            numbers.as_chunks().0.iter().try_for_each(|point| validate_point(&place, point))?;
        }
        validate_values("base", &self.base)?;
        if self.solver.max_mass_ratio != 0.0 {
            within("solver.max_mass_ratio, unless 0", self.solver.max_mass_ratio, 1.0..=1000.0)?;
        }
        for (name, profile) in &self.profiles {
            validate_profile(&format!("profile \"{name}\""), profile)?;
        }
        self.validate_profile_name("default_profile", self.default_profile.as_ref())?;
        for (index, rule) in self.rules.iter().enumerate() {
            let place = format!("rule {}", index + 1);
            self.validate_profile_name(&place, Some(&rule.profile))?;
            validate_rule(&place, rule)?;
        }
        for (name, reaction) in &self.reactions {
            let place = format!("reaction \"{name}\"");
            self.validate_profile_name(&place, reaction.next_profile.as_ref())?;
            validate_reaction(&place, reaction)?;
        }
        for (index, rule) in self.hits.iter().enumerate() {
            let place = format!("hit {}", index + 1);
            within(&format!("{place}, strength"), rule.strength, 0.0..=MOST_STRENGTH)?;
            if !self.reactions.contains_key(&rule.reaction) {
                return Err(Error::invalid(
                    place,
                    Error::unknown("reaction", &rule.reaction, self.reactions.keys()),
                ));
            }
        }
        self.behaviours.clone().validate()?;
        self.recordings.iter().try_for_each(|(name, it)| it.validate(&format!("recording \"{name}\"")))?;
        super::layer::validate_layers(&self.layers)?;
        self.aim.iter().try_for_each(|aim| aim.validate())?;
        self.balance.map_or(Ok(()), |balance| balance.validate())?;
        Ok(Tuning(Arc::new(self)))
    }

    fn validate_equipment(&self) -> Result<(), Error> {
        within("the number of items of equipment", self.equipment.len() as f32, 0.0..=MAX_BODIES as f32)?;
        let names = || self.equipment.iter().map(|item| &item.name);
        for (index, item) in self.equipment.iter().enumerate() {
            let place = format!("equipment \"{}\"", item.name);
            let is_unique =
                !item.name.is_empty() && names().position(|name| *name == item.name) == Some(index);
            Error::unless(is_unique, &place, "give it a name that no other item has")?;
            within(&format!("{place}, mass"), item.mass, 1e-9..=1e9)?;
            within(&format!("{place}, drops_at"), item.drops_at.unwrap_or(0.0), 0.0..=MOST_STRENGTH)?;
            validate_shape(&format!("{place},"), &item.shape)?;
            let grip = item.second_hand.iter().flat_map(|hand| &hand.point);
            grip.chain([&item.rest]).try_for_each(|point| validate_point(&place, point))?;
            let is_placed = item.model.is_none_or(|model| affine(&model).inverse().is_finite());
            Error::unless(
                is_placed,
                format!("{place}, model"),
                "it must be finite, with a scale that is not 0",
            )?;
        }
        for (set, items) in &self.equipment_sets {
            if let Some(name) = items.iter().find(|name| names().all(|known| known != *name)) {
                return Err(Error::invalid(
                    format!("equipment set \"{set}\""),
                    Error::unknown("item", name, names()),
                ));
            }
        }
        Ok(())
    }

    fn validate_profile_name(&self, place: &str, name: Option<&String>) -> Result<(), Error> {
        let Some(name) = name.filter(|name| !self.profiles.contains_key(*name)) else { return Ok(()) };
        Err(Error::invalid(place, Error::unknown("profile", name, self.profiles.keys())))
    }
}

fn validate_profile(place: &str, profile: &Profile) -> Result<(), Error> {
    validate_values(place, &profile.values)?;
    for curve in &profile.curves {
        let spec = curve.channel.spec();
        let place = format!("{place}, the curve of {}", spec.name);
        validate_response(&place, &curve.response, spec.min..=spec.max)?;
    }
    profile.weight.iter().try_for_each(|it| validate_response(&format!("{place}, weight"), it, SHARE))
}

fn validate_response(place: &str, response: &Response, outputs: RangeInclusive<f32>) -> Result<(), Error> {
    let points = &response.points;
    let rising = points.iter().all(|point| point[0].is_finite()) && points.is_sorted_by(|a, b| a[0] < b[0]);
    let reason = "it needs at least one point, and each further right than the last";
    Error::unless(rising && !points.is_empty(), place, reason)?;
    points.iter().try_for_each(|point| within(place, point[1], outputs.clone()))
}

fn validate_rule(place: &str, rule: &Rule) -> Result<(), Error> {
    within(&format!("{place}, fade_s"), rule.fade_s, SECONDS)?;
    match rule.when {
        Trigger::Clip { range_s: Some([from, to]), .. } => {
            within(&format!("{place}, the start of range_s"), from, SECONDS)?;
            within(&format!("{place}, the end of range_s"), to, from..=*SECONDS.end())
        }
        Trigger::Event { hold_s, .. } | Trigger::Contact { hold_s, .. } => {
            within(&format!("{place}, hold_s"), hold_s, SECONDS)
        }
        Trigger::Always | Trigger::Clip { .. } | Trigger::Clips { .. } => Ok(()),
    }
}

fn validate_reaction(place: &str, reaction: &Reaction) -> Result<(), Error> {
    let field = |name: &str, value, range| within(&format!("{place}, {name}"), value, range);
    field("impulse", reaction.impulse, 0.0..=50.0)?;
    field("shove", reaction.shove, 0.0..=MOST_STRENGTH)?;
    field("spread", reaction.spread, SHARE)?;
    field("weakening", reaction.weakening, SHARE)?;
    field("unpinning", reaction.unpinning, SHARE)?;
    field("influence", reaction.influence, SHARE)?;
    field("hold_s", reaction.hold_s, SECONDS)?;
    field("recovery_s", reaction.recovery_s, SECONDS)?;
    let Some(collapse) = &reaction.collapse else { return Ok(()) };
    field("collapse.first_s", collapse.first_s, SECONDS)?;
    field("collapse.rest_s", collapse.rest_s, SECONDS)
}

fn validate_point(place: &str, point: &[f32; 3]) -> Result<(), Error> {
    point.iter().try_for_each(|&part| within(place, part, -MAX_LENGTH..=MAX_LENGTH))
}

fn validate_values(place: &str, values: &Values) -> Result<(), Error> {
    let bodies = values.bodies.iter().map(|(bone, values)| (bone.as_str(), values));
    for (bone, values) in bodies.chain([("all", &values.all)]) {
        for (channel, &value) in &values.0 {
            channel.validate(value).map_err(|reason| Error::invalid(format!("{place}, {bone}"), reason))?;
        }
    }
    Ok(())
}

fn validate_ragdoll(ragdoll: &Ragdoll) -> Result<(), Error> {
    within("ragdoll.height", ragdoll.height, 1e-3..=MAX_LENGTH)?;
    within("the number of ragdoll.bodies", ragdoll.bodies.len() as f32, 1.0..=MAX_BODIES as f32)?;
    validate_rotation("ragdoll.placement", ragdoll.placement.rotation)?;
    let has_scale = affine(&ragdoll.placement).inverse().is_finite();
    Error::unless(has_scale, "ragdoll.placement", "its scale must not be 0")?;
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        let place = format!("body \"{}\"", body.bone);
        let is_first = ragdoll.find(&body.bone) == Some(index);
        Error::unless(is_first, &place, "its bone has two bodies. Remove one")?;
        let parent_is_earlier = ragdoll.parent_of(index).is_some_and(|parent| parent < index);
        if if index == 0 { body.parent.is_some() } else { !parent_is_earlier } {
            let parent = body.parent.as_ref().map_or("missing".into(), |parent| format!("{parent:?}"));
            let rule = match index {
                0 => "the first body has none. Remove it",
                _ => "every body after the first names an earlier body. Correct the name, or the order",
            };
            return Err(Error::invalid(place, format!("its parent is {parent}, but {rule}")));
        }
        validate_body(&place, body)?;
        let is_in_order = if body.strand.is_some() { index > 0 } else { index < ragdoll.solid_count() };
        Error::unless(
            is_in_order,
            &place,
            "strands come after all other bodies, and hold none up. Correct the order",
        )?;
        for collider in body.strand.iter().flat_map(|strand| &strand.avoids) {
            let shape = Shape::Capsule { a: collider.a, b: collider.b, radius: collider.radius };
            validate_shape(&format!("{place}, a collider's"), &shape)?;
        }
    }
    ragdoll.no_collision.iter().flatten().try_for_each(|bone| {
        let reason = format_args!("\"{bone}\" has no body. Remove the pair");
        Error::unless(ragdoll.find(bone).is_some(), "ragdoll.no_collision", reason)
    })
}

fn validate_body(place: &str, body: &Body) -> Result<(), Error> {
    within(&format!("{place}, mass"), body.mass, 1e-9..=1e9)?;
    validate_point(&format!("{place}, rest"), &body.rest)?;
    validate_shape(&format!("{place},"), &body.shape)?;
    Error::unless(!body.passenger || body.parent.is_some(), place, "the root cannot be a passenger")?;
    body.limit.as_ref().map_or(Ok(()), |limit| validate_limit(&format!("{place}, limit"), limit))
}

/// Refuses a shape that has no volume or is not finite. `place` says whose it is.
pub fn validate_shape(place: &str, shape: &Shape) -> Result<(), Error> {
    let place = &format!("{place} shape");
    match shape {
        Shape::Capsule { a, b, radius } => {
            [a, b].into_iter().try_for_each(|end| validate_point(place, end))?;
            within(&format!("{place} radius"), *radius, THICKNESS)
        }
        Shape::Box { center, rotation, half } => {
            validate_point(place, center)?;
            validate_rotation(place, *rotation)?;
            half.iter().try_for_each(|&half| within(&format!("{place} half"), half, THICKNESS))
        }
        Shape::Hull { points } => {
            let count = points.len() as f32;
            within(&format!("{place}, the number of points"), count, 4.0..=MAX_HULL_POINTS as f32)?;
            points.iter().try_for_each(|point| validate_point(place, point))?;
            let reason = "the hull is flat. Give it points that are not all in one plane";
            Error::unless(has_volume(&shape.corners().0), place, reason)
        }
    }
}

/// Whether some tetrahedron of the points is thicker than a thousandth of their extent.
fn has_volume(points: &[glam::Vec3]) -> bool {
    let mut offsets: Vec<_> = points.iter().map(|&point| point - points[0]).collect();
    let mut extents = [0.0; 3];
    for extent in &mut extents {
        let farthest =
            offsets.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        *extent = farthest.length();
        let direction = farthest.normalize_or_zero();
        offsets.iter_mut().for_each(|offset| *offset -= direction * offset.dot(direction));
    }
    extents[2] > 1e-3 * extents[0]
}

fn validate_limit(place: &str, limit: &Limit) -> Result<(), Error> {
    validate_rotation(&format!("{place} frame"), limit.frame)?;
    validate_rotation(&format!("{place} center"), limit.center)?;
    within(&format!("{place} swing"), limit.swing, 0.0..=180.0)?;
    within(&format!("{place}, least twist"), limit.twist[0], -180.0..=180.0)?;
    within(&format!("{place}, greatest twist"), limit.twist[1], limit.twist[0]..=180.0)
}
