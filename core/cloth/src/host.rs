//! What cloth needs of its character, read from the tuning's text and the skeleton.

use crate::collider::{Collider, Shape};
use crate::file::{self, EXTENSION, Sheet};
use crate::frame::Frame;
use glam::{Affine3A, Mat3A, Quat, Vec3A};
use serde::Deserialize;
use std::collections::BTreeMap;
use tonus_core::{Drawn, Error, Skeleton, Transform, Tuning};

/// Metres: the height of a character of size 1.
const HUMAN_HEIGHT: f32 = 1.8;

#[derive(Deserialize)]
struct Text {
    ragdoll: Ragdoll,
    #[serde(default)]
    extensions: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
struct Ragdoll {
    height: f32,
    bodies: Vec<Body>,
}

#[derive(Deserialize)]
struct Body {
    bone: String,
    parent: Option<String>,
    shape: Shape,
    #[serde(default)]
    passenger: bool,
}

/// A bone, as something that a shape or a cloth is fixed to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mount {
    pub bone: usize,
    bone_from_body: Quat,
    /// Where it is in rest space.
    pub rest: Vec3A,
}

impl Mount {
    /// Its frame in a pose that [`Host::validate`] has passed.
    pub fn frame(&self, drawn: &Drawn) -> Frame {
        Frame::of_body(&drawn.world(self.bone).unwrap_or_default(), self.bone_from_body)
    }
}

#[derive(Debug)]
pub(crate) struct Host {
    /// One per bone.
    pub mounts: Vec<Mount>,
    /// Without passengers: hair would press a cape into the back that both lie on.
    pub bodies: Vec<(Mount, Collider)>,
    pub size: f32,
    pub gravity: Vec3A,
    pub step_seconds: f32,
}

impl Host {
    pub fn read(tuning: &Tuning, skeleton: &Skeleton) -> Result<(Self, Vec<Sheet>), Error> {
        let Text { ragdoll, extensions } =
            serde_json::from_str(&tuning.to_json()).map_err(|it| Error::Syntax { reason: it.to_string() })?;
        let sheets = extensions.get(EXTENSION).map(file::read).transpose()?.unwrap_or_default();
        let bones = ragdoll.bodies.iter().map(|body| &body.bone);
        let missing: Vec<String> = bones.filter(|bone| skeleton.find(bone).is_none()).cloned().collect();
        if !missing.is_empty() {
            return Err(Error::MissingBones(missing));
        }
        if let Some(Sheet { name, bone, .. }) = sheets.iter().find(|it| skeleton.find(&it.bone).is_none()) {
            let reason =
                format!("the skeleton has no bone named \"{bone}\". Hang the cloth from one that it has");
            return Err(Error::Invalid { place: format!("cloth \"{name}\", bone"), reason });
        }
        let (mounts, mut bodies, mut passengers) = (mounts(skeleton), Vec::new(), Vec::new());
        for body in &ragdoll.bodies {
            if body.passenger || body.parent.as_ref().is_some_and(|parent| passengers.contains(&parent)) {
                passengers.push(&body.bone);
            } else if let Some(bone) = skeleton.find(&body.bone) {
                bodies.extend(Collider::new(&body.shape).map(|collider| (mounts[bone], collider)));
            }
        }
        let (size, gravity) = (ragdoll.height / HUMAN_HEIGHT, tuning.gravity().into());
        Ok((Self { mounts, bodies, size, gravity, step_seconds: tuning.step_seconds() }, sheets))
    }

    pub fn validate(&self, drawn: &Drawn) -> Result<(), Error> {
        let (expected, found) = (self.mounts.len(), drawn.local().len());
        if expected == found { Ok(()) } else { Err(Error::PoseLength { expected, found }) }
    }
}

fn mounts(skeleton: &Skeleton) -> Vec<Mount> {
    let matrix = |it: &Transform| {
        let rotation = Quat::from_array(it.rotation);
        Affine3A::from_scale_rotation_translation(it.scale.into(), rotation, it.translation.into())
    };
    let mut rest_from_bones: Vec<Affine3A> = Vec::new();
    for (local, parent) in skeleton.rest_pose().iter().zip(skeleton.parents()) {
        let above = parent.map_or(matrix(&skeleton.placement()), |parent| rest_from_bones[parent]);
        rest_from_bones.push(above * matrix(local));
    }
    let mount = |(bone, rest): (usize, &Affine3A)| {
        // Scale and mirroring are taken out as `Drawn::world` takes them out.
        let (x, y) = (rest.y_axis.cross(rest.z_axis).normalize(), rest.y_axis.normalize());
        let rotation = Quat::from_mat3a(&Mat3A::from_cols(x, y, x.cross(y))).normalize();
        let bone_from_body = if rotation.is_finite() { rotation.conjugate() } else { Quat::IDENTITY };
        Mount { bone, bone_from_body, rest: rest.translation }
    };
    rest_from_bones.iter().enumerate().map(mount).collect()
}
