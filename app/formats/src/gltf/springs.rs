//! The spring bones of VRM 0.x and VRM 1.0.

use super::File;
use super::document::{Document, below, index, list};
use crate::hierarchy::Node;
use crate::{BoneKind, Rig, SpringBone};
use serde_json::Value;
use std::collections::BTreeMap;

/// Far beyond the sliders of any VRM tool, which end at 4.
const STRONGEST: f64 = 1000.0;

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
        // The last joint only marks the tip.
        for joint in list(&spring["joints"]).split_last().map_or(&[][..], |(_, joints)| joints) {
            springs.extend(
                bone_of(&joint["node"]).map(|bone| (bone, settings(bone, joint, "stiffness", spring))),
            );
        }
    }
    if springs.is_empty() {
        for group in list(&document.extensions["VRM"]["secondaryAnimation"]["boneGroups"]) {
            let roots = list(&group["bones"]).iter().filter_map(&mut bone_of);
            // VRM 0.x spells it so.
            springs.extend(roots.map(|bone| (bone, settings(bone, group, "stiffiness", group))));
        }
        for (bone, parent) in rig.skeleton.parents().iter().enumerate() {
            if let Some(above) = parent.and_then(|parent| springs.get(&parent)).copied() {
                springs.entry(bone).or_insert(SpringBone { bone, ..above });
            }
        }
    }
    if strays > 0 {
        rig.warnings.push(format!("Spring bones that are not in its skeleton were left out: {strays}."));
    }
    rig.springs = springs.into_values().collect();
}

/// What is missing has VRM 1.0's default.
fn settings(bone: usize, values: &Value, stiffness: &str, spring: &Value) -> SpringBone {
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
    }
}
