//! Picks the skeleton out of a file's nodes, the same way for every format.

use crate::error::{Fault, Parsed};
use crate::{BoneKind, Rig, SkinJoint, limits};
use glam::{Affine3A, Vec4};
use std::collections::{HashMap, HashSet};
use tonus_core::authoring::affine;
use tonus_core::{Bone, Skeleton, Transform};

/// A node of the file.
#[derive(Default)]
pub(crate) struct Node {
    pub name: String,
    /// Any node's index, earlier or later.
    pub parent: Option<usize>,
    pub rest: Transform,
    /// What the file says it is, if it says.
    pub kind: Option<BoneKind>,
    pub animated: bool,
    pub has_rigid_mesh: bool,
}

/// Where each node went.
pub(crate) struct Hierarchy {
    bones: Vec<Option<usize>>,
    anchors: Vec<Option<SkinJoint>>,
}

impl Hierarchy {
    /// The bone that a node became.
    pub(crate) fn bone(&self, node: usize) -> Option<usize> {
        *self.bones.get(node)?
    }

    /// The nearest bone at or above a node, and the node's place on it.
    pub(crate) fn anchor(&self, node: usize) -> Option<SkinJoint> {
        *self.anchors.get(node)?
    }
}

/// A rig with only its skeleton: joints, animated nodes and their ancestors.
pub(crate) fn build(nodes: &[Node], placement: Transform) -> Parsed<(Rig, Hierarchy)> {
    limits::NODES.validate(nodes.len())?;
    let order = parents_first(nodes)?;
    let kinds = choose_bones(nodes, &order)?;
    limits::BONES.validate(kinds.iter().flatten().count())?;
    let mut names = unique_names(nodes, &kinds, &order);
    let mut hierarchy = Hierarchy { bones: vec![None; nodes.len()], anchors: vec![None; nodes.len()] };
    let (mut bones, mut bone_kinds) = (Vec::new(), Vec::new());
    for index in order {
        let node = &nodes[index];
        let above = node.parent.and_then(|parent| hierarchy.anchors[parent]);
        let rest = valid_rest(node)?;
        hierarchy.anchors[index] = if let Some(kind) = kinds[index] {
            let name = std::mem::take(&mut names[index]);
            bones.push(Bone { name, parent: above.map(|above| above.bone), rest });
            bone_kinds.push(kind);
            hierarchy.bones[index] = Some(bones.len() - 1);
            Some(SkinJoint { bone: bones.len() - 1, bone_from_mesh: Affine3A::IDENTITY })
        } else {
            above.map(|above| SkinJoint { bone_from_mesh: above.bone_from_mesh * affine(&rest), ..above })
        };
    }
    let skeleton = Skeleton::new(bones)?.with_placement(placement);
    let world = tonus_core::authoring::rest_from_bones(&skeleton);
    if let Some(bone) = world.iter().position(|matrix| !matrix.is_finite()) {
        let place = format!("bone \"{}\"", skeleton.names()[bone]);
        return Err(Fault::invalid(place, "its parents' scales put it infinitely far away"));
    }
    Ok((Rig { bone_kinds, ..Rig::new(skeleton) }, hierarchy))
}

fn valid_rest(node: &Node) -> Parsed<Transform> {
    let Transform { translation, rotation, scale } = node.rest;
    let is_finite = translation.iter().chain(&rotation).chain(&scale).all(|value| value.is_finite());
    Fault::unless(is_finite, format_args!("node \"{}\"", node.name), "its transform is NaN or infinite")?;
    Ok(Transform { rotation: unit_rotation(rotation), ..node.rest })
}

/// A quaternion of unit length. One that already is keeps its bits, so that files round-trip exactly.
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> [f32; 4] {
    /// A few roundings of a sum of four squares.
    const ROUNDING: f32 = 1e-6;
    let vector = Vec4::from(rotation);
    if (vector.length_squared() - 1.0).abs() < ROUNDING {
        rotation
    } else {
        vector.normalize_or(Vec4::W).into()
    }
}

/// The file's own order if parents already come first, or else depth first.
fn parents_first(nodes: &[Node]) -> Parsed<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    let mut pending = Vec::new();
    for (index, node) in nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 1)),
        }
    }
    let mut order = Vec::with_capacity(nodes.len());
    while let Some((index, depth)) = pending.pop() {
        limits::DEPTH.validate(depth)?;
        order.push(index);
        pending.extend(children[index].iter().map(|&child| (child, depth + 1)));
    }
    let reached: HashSet<usize> = order.iter().copied().collect();
    if let Some(stranded) = (0..nodes.len()).find(|index| !reached.contains(index)) {
        // Climbing once per node must end inside the cycle, rather than below it.
        let inside = nodes.iter().fold(stranded, |index, _| nodes[index].parent.unwrap_or(index));
        let place = format!("node \"{}\"", nodes[inside].name);
        return Err(Fault::invalid(place, "it is its own ancestor, so the nodes form a cycle"));
    }
    if nodes.iter().enumerate().all(|(index, node)| node.parent.is_none_or(|parent| parent < index)) {
        order.sort_unstable();
    }
    Ok(order)
}

fn choose_bones(nodes: &[Node], order: &[usize]) -> Parsed<Vec<Option<BoneKind>>> {
    let mut carries_mesh: Vec<bool> = nodes.iter().map(|node| node.has_rigid_mesh).collect();
    for &index in order.iter().rev() {
        if let Some(parent) = nodes[index].parent {
            carries_mesh[parent] |= carries_mesh[index];
        }
    }
    let declares_joints = nodes.iter().any(|node| node.kind == Some(BoneKind::Joint));
    let mut kinds: Vec<Option<BoneKind>> = nodes.iter().map(|node| node.kind).collect();
    let mut is_below_joint = vec![false; nodes.len()];
    for &index in order {
        let node = &nodes[index];
        is_below_joint[index] = node
            .parent
            .is_some_and(|parent| is_below_joint[parent] || kinds[parent] == Some(BoneKind::Joint));
        // Beside real joints, an animated node that neither hangs from one nor moves a mesh is a control rig.
        if node.animated && (!declares_joints || is_below_joint[index] || carries_mesh[index]) {
            kinds[index].get_or_insert(if declares_joints { BoneKind::Carrier } else { BoneKind::Joint });
        }
    }
    if kinds.iter().all(Option::is_none) && !carries_mesh.contains(&true) {
        return Err(Fault::NoSkeleton);
    }
    if !declares_joints {
        mark_parts(nodes, order, &carries_mesh, &mut kinds);
    }
    for &index in order.iter().rev() {
        match nodes[index].parent {
            Some(parent) if kinds[index].is_some() => {
                // With no skin to say, an unkeyed node between two animated ones is as much a joint as they are.
                let is_joint = !declares_joints && is_below_joint[parent];
                kinds[parent].get_or_insert(if is_joint { BoneKind::Joint } else { BoneKind::Carrier });
            }
            None if carries_mesh[index] => kinds[index] = kinds[index].or(Some(BoneKind::Carrier)),
            _ => {}
        }
    }
    Ok(kinds)
}

/// In a figure of rigid parts, a part that no clip keys is a joint too. The figure is all that hangs from the topmost
/// part above a keyed one.
fn mark_parts(nodes: &[Node], order: &[usize], carries_mesh: &[bool], kinds: &mut [Option<BoneKind>]) {
    let (mut is_leaf, mut leads_to_keys) =
        (vec![true; nodes.len()], Vec::from_iter(kinds.iter().map(Option::is_some)));
    let mut own_meshes: Vec<usize> = nodes.iter().map(|node| usize::from(node.has_rigid_mesh)).collect();
    for &index in order.iter().rev() {
        let Some(parent) = nodes[index].parent else { continue };
        own_meshes[parent] +=
            usize::from(is_leaf[index] && nodes[index].has_rigid_mesh && !leads_to_keys[index]);
        is_leaf[parent] = false;
        leads_to_keys[parent] |= leads_to_keys[index];
    }
    let mut is_in_figure = vec![false; nodes.len()];
    for &index in order {
        let parent = nodes[index].parent.filter(|&parent| is_in_figure[parent]);
        is_in_figure[index] =
            parent.is_some() || kinds[index].is_some() || leads_to_keys[index] && own_meshes[index] > 0;
        // A mesh on a node of its own, which only holds its parent's shape, is no part.
        let is_shape = |parent: usize| own_meshes[parent] == 1 || nodes[index].rest.translation == [0.0; 3];
        if is_in_figure[index] && carries_mesh[index] && !(is_leaf[index] && parent.is_some_and(is_shape)) {
            kinds[index].get_or_insert(BoneKind::Joint);
        }
    }
}

/// Numbers repeated names `NAME#2` and so on. Joints have first claim.
fn unique_names(nodes: &[Node], kinds: &[Option<BoneKind>], order: &[usize]) -> Vec<String> {
    let mut claimants: Vec<usize> = order.iter().copied().filter(|&index| kinds[index].is_some()).collect();
    claimants.sort_by_key(|&index| kinds[index] != Some(BoneKind::Joint));
    let declared: HashSet<&str> = claimants.iter().map(|&index| nodes[index].name.as_str()).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut names = vec![String::new(); nodes.len()];
    for index in claimants {
        let name = nodes[index].name.as_str();
        let count = counts.entry(name).or_default();
        names[index] = loop {
            *count += 1;
            let numbered = format!("{name}#{count}");
            if *count == 1 {
                break name.to_owned();
            } else if !declared.contains(numbered.as_str()) {
                break numbered;
            }
        };
    }
    names
}
