//! The ragdoll on the rig's own file, in glTF's draft extensions for rigid bodies and their shapes.
//!
//! A body is its bone's node. Its shape and the ends of its joints are on added nodes that undo the bone's scale, so
//! their numbers are in metres whatever the file's units.

use super::{EmbedScope, Format, RAGDOLL, format, losses};
use crate::deliver::output::{Consent, Outputs};
use crate::edit::fitting::touching_pairs;
use crate::model::error::{invalid, unknown};
use crate::{Document, Error};
use glam::{Affine3A, Quat, Vec3};
use rapier3d::parry::transformation::try_convex_hull;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use tonus_core::authoring::{
    Binding, BodyAtRest, Channel, Rigid, SelfCollision, Shape, TuningFile, bodies_at_rest, from_affine,
    rest_from_bones,
};
use tonus_formats::Glb;

const PHYSICS: &str = "KHR_physics_rigid_bodies";
const SHAPES: &str = "KHR_implicit_shapes";
/// Metres. A shorter capsule is written as a sphere, since the extension forbids one of no height.
const LEAST_CAPSULE: f32 = 1e-5;
/// The collision system of every body of a ragdoll that never collides with itself.
const WHOLE_RAGDOLL: &str = "ragdoll";

#[derive(Debug, Clone, Serialize)]
pub struct RagdollReport {
    pub bodies: usize,
    pub joints: usize,
    /// The one whose values were written.
    pub profile: Option<String>,
    /// What this tuning has and the file cannot hold, a sentence each.
    pub not_carried: Vec<String>,
    /// Those from outside the rig's and the project's folders whose data it holds.
    pub outside_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Writes the rig at rest with its ragdoll, as a `profile` tunes it; by default the project's default one.
pub fn export_ragdoll(
    document: &Document,
    profile: Option<&str>,
    output: &Path,
    consent: &Consent,
    scope: &EmbedScope,
) -> Result<RagdollReport, Error> {
    if !matches!(Format::of(output), Some(Format::Glb | Format::Vrm)) {
        let reason = "a ragdoll's file name must end in .glb or .vrm";
        return Err(invalid(output.display().to_string(), reason).into());
    }
    let mut outputs = Outputs::new(document, consent);
    outputs.plan([(output, &RAGDOLL)])?;
    let tuning = &document.project.tuning;
    let profile = profile.or(tuning.default_profile.as_deref());
    if let Some(name) = profile.filter(|name| !tuning.profiles.contains_key(*name)) {
        return Err(unknown("profile", name, tuning.profiles.keys()).into());
    }
    let skeleton = &document.library.rig.skeleton;
    let binding = Binding::new(&document.tuning()?, skeleton)?;
    let mut fence = scope.fence(document);
    let mut glb = format::open_rig(document, output, false, &mut fence)?;
    let mut warnings = std::mem::take(&mut glb.warnings);
    if glb.uses(PHYSICS) {
        warnings
            .push("The rig's file has rigid bodies of its own, and they are kept beside these.".to_owned());
    }
    let mut writer = Writer { glb, tuning, profile, binding: &binding, rest: rest_from_bones(skeleton) };
    let filters = filters(tuning);
    for (body, (at_rest, filter)) in bodies_at_rest(&binding, profile).iter().zip(filters).enumerate() {
        writer.add_motion(body, at_rest);
        writer.add_collider(body, filter)?;
        writer.add_joint(body, at_rest);
    }
    outputs.write(output, &writer.glb.into_bytes())?;
    warnings.extend(outputs.commit()?.iter().map(|backup| format!("{backup}.")));
    Ok(RagdollReport {
        bodies: binding.bodies.len(),
        joints: binding.bodies.len() - 1,
        profile: profile.map(str::to_owned),
        not_carried: losses::not_carried(tuning, profile),
        outside_files: fence.embedded(),
        warnings,
    })
}

struct Writer<'a> {
    glb: Glb,
    tuning: &'a TuningFile,
    profile: Option<&'a str>,
    binding: &'a Binding,
    /// Per bone. At rest a body has the world's axes, and its bone's origin.
    rest: Vec<Affine3A>,
}

impl Writer<'_> {
    fn name(&self, body: usize) -> &str {
        &self.tuning.ragdoll.bodies[body].bone
    }

    fn value(&self, body: usize, channel: Channel) -> f32 {
        self.tuning.value(self.profile, self.name(body), channel)
    }

    fn matrix(&self, body: usize) -> Affine3A {
        self.rest[self.binding.bodies[body].bone]
    }

    fn origin(&self, body: usize) -> Vec3 {
        self.matrix(body).translation.into()
    }

    /// Adds a node to a body that is at `frame` in the world, with no scale there.
    fn add_node(&mut self, body: usize, name: &str, frame: Rigid) -> usize {
        let local = from_affine(&(self.matrix(body).inverse() * frame.to_affine()));
        self.glb.add_child(self.glb.node_of(self.binding.bodies[body].bone), name, &local)
    }

    fn add_motion(&mut self, body: usize, at_rest: &BodyAtRest) {
        let bound = &self.binding.bodies[body];
        let center = self.matrix(body).inverse().transform_point3(self.origin(body) + bound.center);
        let mut motion = json!({
            "mass": bound.mass,
            "centerOfMass": center.to_array(),
            "inertiaDiagonal": at_rest.moments.to_array(),
            "inertiaOrientation": (bound.bone_from_body * at_rest.moment_axes).normalize().to_array(),
        });
        if at_rest.is_animated {
            motion["isKinematic"] = true.into();
        }
        self.glb.extend_node(self.glb.node_of(bound.bone), PHYSICS, "motion", motion);
    }

    fn add_collider(&mut self, body: usize, filter: Value) -> Result<(), Error> {
        let name = self.name(body).to_owned();
        let mut implicit = |kind: &str, size: Value| json!({"shape": self.glb.share(SHAPES, "shapes", json!({"type": kind, kind: size}))});
        let (frame, geometry) = match &self.tuning.ragdoll.bodies[body].shape {
            Shape::Capsule { a, b, radius } => {
                let (a, b) = (Vec3::from(*a), Vec3::from(*b));
                let geometry = match a.distance(b) {
                    ..LEAST_CAPSULE => implicit("sphere", json!({"radius": radius})),
                    height => implicit(
                        "capsule",
                        json!({"height": height, "radiusBottom": radius, "radiusTop": radius}),
                    ),
                };
                let rotation = Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y));
                (Rigid::new(a.midpoint(b), rotation), geometry)
            }
            Shape::Box { center, rotation, half } => (
                Rigid::new(Vec3::from(*center), Quat::from_array(*rotation).normalize()),
                implicit("box", json!({"size": half.map(|half| 2.0 * half)})),
            ),
            hull @ Shape::Hull { .. } => {
                let (points, triangles) = try_convex_hull(&hull.corners().0).map_err(|_| {
                    invalid(format!("body \"{name}\""), "its hull is flat. Give it another shape")
                })?;
                let points: Vec<[f32; 3]> = points.into_iter().map(Into::into).collect();
                let mesh = self.glb.add_unseen_mesh(&format!("{name} hull"), &points, &triangles);
                (Rigid::IDENTITY, json!({"mesh": mesh, "convexHull": true}))
            }
        };
        let friction = self.value(body, Channel::Friction);
        let material = json!({
            "staticFriction": friction,
            "dynamicFriction": friction,
            "restitution": self.value(body, Channel::Restitution),
            "frictionCombine": "multiply",
            "restitutionCombine": "maximum",
        });
        let collider = json!({
            "geometry": geometry,
            "physicsMaterial": self.glb.share(PHYSICS, "physicsMaterials", material),
            "collisionFilter": self.glb.share(PHYSICS, "collisionFilters", filter),
        });
        let frame = Rigid { position: self.origin(body) + frame.position, ..frame };
        let node = self.add_node(body, &format!("{name} shape"), frame);
        self.glb.extend_node(node, PHYSICS, "collider", collider);
        Ok(())
    }

    /// The joint's node is on the parent, turned to the middle of the range. The node that it connects is on the body.
    fn add_joint(&mut self, body: usize, at_rest: &BodyAtRest) {
        let Some(parent) = self.binding.bodies[body].parent else { return };
        let mut limits = vec![json!({"linearAxes": [0, 1, 2], "min": 0.0, "max": 0.0})];
        let (mut middle, mut own) = (Quat::IDENTITY, Quat::IDENTITY);
        if let Some(limit) = self.tuning.ragdoll.bodies[body].limit {
            own = Quat::from_array(limit.frame).normalize();
            middle = (Quat::from_array(limit.center) * own).normalize();
            let ([least, most], swing) = (limit.twist.map(f32::to_radians), limit.swing.to_radians());
            limits.push(json!({"angularAxes": [0], "min": least, "max": most}));
            // A cone's angle is never negative; the lower bound is for engines that limit each axis alone.
            limits.push(json!({"angularAxes": [1, 2], "min": -swing, "max": swing}));
        }
        let rest = middle.conjugate() * own;
        let rest = if rest.w < 0.0 { -rest } else { rest };
        let drive = |axis: usize| {
            json!({
                "type": "angular",
                "mode": "force",
                "axis": axis,
                "positionTarget": 2.0 * libm::atan2f(rest.xyz()[axis], rest.w),
                "stiffness": at_rest.stiffness,
                "velocityTarget": 0.0,
                "damping": at_rest.damping,
                "maxForce": at_rest.max_torque,
            })
        };
        let mut description = json!({"limits": limits});
        if at_rest.max_torque > 0.0 {
            description["drives"] = (0..3).map(drive).collect();
        }
        let (name, origin) = (self.name(body).to_owned(), self.origin(body));
        let joint = json!({
            "connectedNode": self.add_node(body, &format!("{name} pivot"), Rigid::new(origin, own)),
            "joint": self.glb.share(PHYSICS, "physicsJoints", description),
            "enableCollision": false,
        });
        let node = self.add_node(parent, &format!("{name} joint"), Rigid::new(origin, middle));
        self.glb.extend_node(node, PHYSICS, "joint", joint);
    }
}

/// Per body: a collision system named after its bone, and those that it passes through.
fn filters(tuning: &TuningFile) -> Vec<Value> {
    let ragdoll = &tuning.ragdoll;
    let mut pairs = ragdoll.no_collision.clone();
    pairs.extend(ragdoll.bodies.iter().filter_map(|body| Some([body.bone.clone(), body.parent.clone()?])));
    match tuning.solver.self_collision {
        SelfCollision::Off => {
            let filter =
                json!({"collisionSystems": [WHOLE_RAGDOLL], "notCollideWithSystems": [WHOLE_RAGDOLL]});
            return vec![filter; ragdoll.bodies.len()];
        }
        // The rest pose is the only keyframe that the file has.
        SelfCollision::UnlessKeyed => pairs.extend(touching_pairs(ragdoll)),
        SelfCollision::Always => {}
    }
    let filter = |bone: &String| {
        let both_ways = pairs.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let others: BTreeSet<&String> =
            both_ways.filter(|(own, _)| *own == bone).map(|(_, other)| other).collect();
        let mut filter = json!({"collisionSystems": [bone]});
        if !others.is_empty() {
            filter["notCollideWithSystems"] = json!(others);
        }
        filter
    };
    ragdoll.bodies.iter().map(|body| filter(&body.bone)).collect()
}
