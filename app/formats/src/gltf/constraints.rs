//! `VRMC_node_constraint`.

use super::File;
use super::document::{CONSTRAINT, Document, index};
use crate::hierarchy::Node;
use crate::{BoneKind, Constraint, ConstraintKind, Rig};
use glam::Vec3;
use serde_json::Value;

/// With nodes in place of bones. `None` for one that cannot be read.
fn declared(document: &Document) -> impl Iterator<Item = Option<Constraint>> {
    let nodes = document.nodes.iter().map(|node| &node.extensions[CONSTRAINT]["constraint"]).enumerate();
    nodes.filter(|(_, declared)| !declared.is_null()).map(|(bone, declared)| {
        let (name, values) =
            declared.as_object()?.iter().find(|(_, values)| values.get("source").is_some())?;
        let kind = match name.as_str() {
            "rotation" => ConstraintKind::Rotation,
            "roll" => ConstraintKind::Roll(axis(&values["rollAxis"])?),
            "aim" => ConstraintKind::Aim(axis(&values["aimAxis"])?),
            _ => return None,
        };
        let source =
            index(&values["source"]).filter(|&source| source != bone && source < document.nodes.len())?;
        Some(Constraint {
            bone,
            source,
            kind,
            weight: values["weight"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0) as f32,
        })
    })
}

/// Such as `X` or `NegativeZ`.
fn axis(name: &Value) -> Option<Vec3> {
    let name = name.as_str()?;
    let axis = Vec3::AXES[['X', 'Y', 'Z'].iter().position(|&letter| name.ends_with(letter))?];
    Some(if name.starts_with("Negative") { -axis } else { axis })
}

/// Both ends of a constraint must be bones.
pub(super) fn mark_joints(document: &Document, nodes: &mut [Node]) {
    for node in declared(document).flatten().flat_map(|it| [it.bone, it.source]) {
        nodes[node].kind.get_or_insert(BoneKind::Carrier);
    }
}

pub(super) fn read(File { document, hierarchy, .. }: &File, rig: &mut Rig) {
    let on_bones = |it: Constraint| {
        Some(Constraint { bone: hierarchy.bone(it.bone)?, source: hierarchy.bone(it.source)?, ..it })
    };
    let mut waiting: Vec<Constraint> = declared(document).flatten().filter_map(on_bones).collect();
    let parents = rig.skeleton.parents();
    for _ in 0..MOST_IN_A_ROW {
        // Per bone, whether a constraint that is still waiting turns it, and whether one moves it.
        let mut is_turned = vec![false; parents.len()];
        waiting.iter().for_each(|it| is_turned[it.bone] = true);
        let mut is_moved = vec![false; parents.len()];
        for (bone, parent) in parents.iter().enumerate() {
            is_moved[bone] = parent.is_some_and(|parent| is_turned[parent] || is_moved[parent]);
        }
        rig.constraints.extend(waiting.extract_if(.., |it| match it.kind {
            ConstraintKind::Aim(_) => !is_moved[it.bone] && !is_moved[it.source],
            _ => !is_turned[it.source],
        }));
    }
    let left_out = declared(document).count() - rig.constraints.len();
    if left_out > 0 {
        rig.warnings
            .push(format!("Node constraints that are damaged or run in a circle were left out: {left_out}."));
    }
}

/// Constraints that each wait for the one before. A sleeve has three.
const MOST_IN_A_ROW: usize = 32;
