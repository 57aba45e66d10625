//! The spring bones of VRM 0.x and VRM 1.0.

use super::File;
use super::document::{Document, below, index, list};
use crate::hierarchy::{Hierarchy, Node};
use crate::{BoneKind, Rig, SpringBone, SpringCollider};
use glam::Vec3;
use serde_json::Value;
use std::collections::BTreeMap;

/// Far beyond the sliders of any VRM tool, which end at 4.
const STRONGEST: f64 = 1000.0;
/// For one spring. An avatar has about ten.
const MOST_COLLIDERS: usize = 64;

/// A node that swings is a joint, even if no skin has it.
pub(super) fn mark_joints(document: &Document, nodes: &mut [Node]) {
    let groups = list(&document.extensions["VRM"]["secondaryAnimation"]["boneGroups"]);
    let roots = groups.iter().flat_map(|group| list(&group["bones"])).filter_map(index);
    let below_roots = below(document, roots.collect());
    let springs = list(&document.extensions["VRMC_springBone"]["springs"]);
    let joints =
        springs.iter().flat_map(|spring| list(&spring["joints"])).filter_map(|it| index(&it["node"]));
    for node in joints.chain((0..nodes.len()).filter(|&node| below_roots[node])) {
        nodes.get_mut(node).map(|node| node.kind.get_or_insert(BoneKind::Joint));
    }
}

pub(super) fn read(File { document, hierarchy, .. }: &File, rig: &mut Rig) {
    let (mut springs, mut strays) = (BTreeMap::new(), 0);
    let mut bone_of = |node: &Value| {
        let bone = node.as_u64().and_then(|node| hierarchy.bone(usize::try_from(node).ok()?));
        strays += usize::from(bone.is_none());
        bone
    };
    for spring in list(&document.extensions["VRMC_springBone"]["springs"]) {
        let colliders = colliders(&document.extensions["VRMC_springBone"], spring, hierarchy);
        // The last joint only marks the tip.
        for joint in list(&spring["joints"]).split_last().map_or(&[][..], |(_, joints)| joints) {
            springs.extend(
                bone_of(&joint["node"])
                    .map(|bone| (bone, settings(bone, joint, "stiffness", spring, &colliders))),
            );
        }
    }
    if springs.is_empty() {
        for group in list(&document.extensions["VRM"]["secondaryAnimation"]["boneGroups"]) {
            let colliders = colliders(&document.extensions["VRM"]["secondaryAnimation"], group, hierarchy);
            let roots = list(&group["bones"]).iter().filter_map(&mut bone_of);
            // VRM 0.x spells it so.
            springs.extend(roots.map(|bone| (bone, settings(bone, group, "stiffiness", group, &colliders))));
        }
        for (bone, parent) in rig.skeleton.parents().iter().enumerate() {
            if let Some(above) = parent.and_then(|parent| springs.get(&parent)).cloned() {
                springs.entry(bone).or_insert(SpringBone { bone, ..above });
            }
        }
    }
    if strays > 0 {
        rig.warnings.push(format!("Spring bones that are not in its skeleton were left out: {strays}."));
    }
    rig.springs = springs.into_values().collect();
}

/// Those of a spring's groups. `all` is the part of the file that lists them. One that is on no bone is left out.
fn colliders(all: &Value, spring: &Value, hierarchy: &Hierarchy) -> Vec<SpringCollider> {
    let point = |value: &Value| {
        // VRM 0.x names the axes, and has Unity's Z.
        let parts = [(0, "x", 1.0), (1, "y", 1.0), (2, "z", -1.0)];
        Vec3::from(parts.map(|(at, name, sign)| {
            value[at].as_f64().or(value[name].as_f64().map(|it| it * sign)).unwrap_or(0.0) as f32
        }))
    };
    let collider = |node: &Value, shape: &Value| {
        let (anchor, radius) = (hierarchy.anchor(index(node)?)?, shape["radius"].as_f64()? as f32);
        let ends = [&shape["offset"], shape.get("tail").unwrap_or(&shape["offset"])];
        let ends = ends.map(|end| anchor.bone_from_mesh.transform_point3(point(end)));
        let is_valid = ends.iter().map(|end| end.length()).chain([radius]).all(|it| it < STRONGEST as f32)
            && radius > 1e-4;
        is_valid.then_some(SpringCollider { bone: anchor.bone, ends, radius })
    };
    let groups =
        list(&spring["colliderGroups"]).iter().filter_map(index).map(|group| &all["colliderGroups"][group]);
    let members =
        groups.flat_map(|group| list(&group["colliders"]).iter().map(move |member| (group, member)));
    let found = members.filter_map(|(group, member)| match index(member).map(|it| &all["colliders"][it]) {
        Some(listed) => {
            collider(&listed["node"], listed["shape"].get("capsule").unwrap_or(&listed["shape"]["sphere"]))
        }
        None => collider(&group["node"], member),
    });
    found.take(MOST_COLLIDERS).collect()
}

/// What is missing has VRM 1.0's default.
fn settings(
    bone: usize,
    values: &Value,
    stiffness: &str,
    spring: &Value,
    colliders: &[SpringCollider],
) -> SpringBone {
    let number =
        |name: &str, usual: f64, most: f64| values[name].as_f64().unwrap_or(usual).clamp(0.0, most) as f32;
    let direction = &values["gravityDir"];
    let down = -direction[1].as_f64().or(direction["y"].as_f64()).unwrap_or(-1.0);
    SpringBone {
        bone,
        stiffness: number(stiffness, 1.0, STRONGEST),
        drag: number("dragForce", 0.5, 1.0),
        gravity: number("gravityPower", 0.0, STRONGEST) * down.clamp(0.0, 1.0) as f32,
        radius: number("hitRadius", 0.0, STRONGEST),
        ignores_travel: spring["center"].is_u64(),
        colliders: colliders.to_vec(),
    }
}
