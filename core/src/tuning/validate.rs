//! Checks a tuning once, so that nothing downstream has to.

use super::Tuning;
use super::file::TuningFile;
use super::profile::Values;
use super::ragdoll::{Body, Limit, Ragdoll, Shape};
use crate::Error;
use crate::transform::math::affine;
use glam::Vec4;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Ten times a detailed biped. Self-collision is checked per pair, so cost grows with its square.
const MAX_BODIES: usize = 256;
/// Per hull; more would only slow contacts.
const MAX_HULL_POINTS: usize = 256;
/// Metres. Beyond this `f32` no longer resolves a millimetre.
const MAX_LENGTH: f32 = 10_000.0;
const THICKNESS: RangeInclusive<f32> = 1e-6..=MAX_LENGTH;

impl TuningFile {
    /// The tuning, if every value is in range and every name resolves.
    pub fn checked(self) -> Result<Tuning, Error> {
        within("world.step_hz", self.world.step_hz, 30.0..=240.0)?;
        self.world.gravity.iter().try_for_each(|&part| within("world.gravity", part, -1000.0..=1000.0))?;
        within("solver.substeps", self.solver.substeps as f32, 1.0..=64.0)?;
        within("solver.limp_substeps", self.solver.limp_substeps as f32, 1.0..=64.0)?;
        within("solver.iterations", self.solver.iterations as f32, 1.0..=32.0)?;
        check_ragdoll(&self.ragdoll)?;
        check_values("base", &self.base)?;
        for (name, profile) in &self.profiles {
            check_values(&format!("profile \"{name}\""), &profile.values)?;
        }
        if let Some(name) = self.default_profile.as_ref().filter(|name| !self.profiles.contains_key(*name)) {
            return Err(Error::invalid("default_profile", format!("\"{name}\" is not one of the profiles")));
        }
        Ok(Tuning(Arc::new(self)))
    }
}

fn within(place: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(
        place,
        format!("it is {value}, and must be from {} to {}", range.start(), range.end()),
    ))
}

fn check_point(place: &str, point: &[f32; 3]) -> Result<(), Error> {
    point.iter().try_for_each(|&part| within(place, part, -MAX_LENGTH..=MAX_LENGTH))
}

fn check_rotation(place: &str, rotation: [f32; 4]) -> Result<(), Error> {
    within(&format!("{place}, the quaternion's length"), Vec4::from(rotation).length(), 0.9..=1.1)
}

fn check_values(place: &str, values: &Values) -> Result<(), Error> {
    let bodies = values.bodies.iter().map(|(bone, values)| (bone.as_str(), values));
    for (bone, values) in bodies.chain([("all", &values.all)]) {
        for (channel, &value) in &values.0 {
            channel.check(value).map_err(|reason| Error::invalid(format!("{place}, {bone}"), reason))?;
        }
    }
    Ok(())
}

fn check_ragdoll(ragdoll: &Ragdoll) -> Result<(), Error> {
    within("ragdoll.height", ragdoll.height, 1e-3..=MAX_LENGTH)?;
    within("the number of ragdoll.bodies", ragdoll.bodies.len() as f32, 1.0..=MAX_BODIES as f32)?;
    check_rotation("ragdoll.placement", ragdoll.placement.rotation)?;
    if !affine(&ragdoll.placement).inverse().is_finite() {
        return Err(Error::invalid("ragdoll.placement", "its scale must not be 0"));
    }
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        let place = format!("body \"{}\"", body.bone);
        if ragdoll.find(&body.bone) != Some(index) {
            return Err(Error::invalid(place, "its bone has two bodies. Remove one"));
        }
        let parent_is_earlier = ragdoll.parent_of(index).is_some_and(|parent| parent < index);
        if if index == 0 { body.parent.is_some() } else { !parent_is_earlier } {
            return Err(Error::invalid(
                place,
                "the first body has no parent, and every other names an earlier body",
            ));
        }
        check_body(&place, body)?;
    }
    match ragdoll.no_collision.iter().flatten().find(|bone| ragdoll.find(bone).is_none()) {
        Some(bone) => {
            Err(Error::invalid("ragdoll.no_collision", format!("\"{bone}\" has no body. Remove the pair")))
        }
        None => Ok(()),
    }
}

fn check_body(place: &str, body: &Body) -> Result<(), Error> {
    within(&format!("{place}, mass"), body.mass, 1e-9..=1e9)?;
    check_point(&format!("{place}, rest"), &body.rest)?;
    check_shape(&format!("{place}, shape"), &body.shape)?;
    body.limit.as_ref().map_or(Ok(()), |limit| check_limit(&format!("{place}, limit"), limit))
}

fn check_shape(place: &str, shape: &Shape) -> Result<(), Error> {
    match shape {
        Shape::Capsule { a, b, radius } => {
            [a, b].into_iter().try_for_each(|end| check_point(place, end))?;
            within(&format!("{place} radius"), *radius, THICKNESS)
        }
        Shape::Box { center, rotation, half } => {
            check_point(place, center)?;
            check_rotation(place, *rotation)?;
            half.iter().try_for_each(|&half| within(&format!("{place} half"), half, THICKNESS))
        }
        Shape::Hull { points } => {
            within(
                &format!("{place}, the number of points"),
                points.len() as f32,
                4.0..=MAX_HULL_POINTS as f32,
            )?;
            points.iter().try_for_each(|point| check_point(place, point))?;
            if has_volume(&shape.corners().0) {
                return Ok(());
            }
            Err(Error::invalid(place, "the hull is flat. Give it points that are not all in one plane"))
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

fn check_limit(place: &str, limit: &Limit) -> Result<(), Error> {
    check_rotation(&format!("{place} frame"), limit.frame)?;
    check_rotation(&format!("{place} center"), limit.center)?;
    within(&format!("{place} swing"), limit.swing, 0.0..=180.0)?;
    within(&format!("{place}, least twist"), limit.twist[0], -180.0..=180.0)?;
    within(&format!("{place}, greatest twist"), limit.twist[1], limit.twist[0]..=180.0)
}
