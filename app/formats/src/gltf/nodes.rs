//! The node tree, and which nodes are joints.

use super::document::{self, Document};
use crate::BoneKind;
use crate::error::{Fault, Parsed, item};
use crate::hierarchy::{Hierarchy, Node};
use glam::{Affine3A, Mat4};
use tonus_core::Transform;
use tonus_core::authoring::from_affine;

pub(super) struct Scene {
    pub nodes: Vec<Node>,
    /// Per node, whether it is in the scene, and visible.
    pub shown: Vec<bool>,
    pub placement: Transform,
}

pub(super) fn read(document: &Document, roles: &[(usize, String)]) -> Parsed<Scene> {
    let mut nodes: Vec<Node> =
        document.nodes.iter().enumerate().map(|(index, node)| unlinked(index, node)).collect();
    for (index, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            item(&nodes, child, "child", format_args!("node \"{}\"", nodes[index].name))?;
            let is_own = nodes[child].parent.replace(index).is_none_or(|other| other == index);
            let reason = "it has two parents, so the nodes form a cycle or share a branch";
            Fault::unless(is_own, format_args!("node \"{}\"", nodes[child].name), reason)?;
        }
    }
    for (index, skin) in document.skins.iter().enumerate() {
        for &joint in &skin.joints {
            item(&nodes, joint, "joint", format_args!("skin {index}"))?;
            nodes[joint].kind.get_or_insert(BoneKind::Joint);
        }
    }
    for (node, _) in roles {
        nodes[*node].kind.get_or_insert(BoneKind::Joint);
    }
    for (index, animation) in document.animations.iter().enumerate() {
        for target in animation.channels.iter().map(|channel| &channel.target) {
            if let (Some(node), "translation" | "rotation" | "scale") = (target.node, target.path.as_str()) {
                item(&nodes, node, "node", format_args!("animation {index}"))?;
                nodes[node].animated = true;
            }
        }
    }
    // A skeleton exported alone has no skin to say what it is.
    let is_bare =
        document.meshes.is_empty() && nodes.iter().all(|node| node.kind.is_none() && !node.animated);
    if is_bare && nodes.iter().any(|node| node.parent.is_some()) {
        nodes.iter_mut().for_each(|node| node.kind = Some(BoneKind::Joint));
    }
    super::springs::mark_joints(document, &mut nodes);
    super::constraints::mark_joints(document, &mut nodes);
    let shown = shown(document);
    for ((node, declared), &shown) in nodes.iter_mut().zip(&document.nodes).zip(&shown) {
        let primitives =
            declared.mesh.and_then(|mesh| document.meshes.get(mesh)).map(|mesh| &mesh.primitives);
        let is_rigid = |primitive| super::meshes::skin_of(declared, primitive).is_none();
        node.has_rigid_mesh = shown && primitives.is_some_and(|primitives| primitives.iter().any(is_rigid));
    }
    let placement = take_placement(document, &mut nodes);
    Ok(Scene { nodes, shown, placement })
}

fn unlinked(index: usize, node: &document::Node) -> Node {
    let rest = match node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)) {
        Some(matrix) if matrix != Mat4::IDENTITY => from_affine(&Affine3A::from_mat4(matrix)),
        _ => Transform {
            translation: node.translation,
            rotation: node.rotation.unwrap_or(Transform::IDENTITY.rotation),
            scale: node.scale.unwrap_or(Transform::IDENTITY.scale),
        },
    };
    let kind = match node.extras["tonusKind"].as_str() {
        Some("carrier") => Some(BoneKind::Carrier),
        Some("tip") => Some(BoneKind::Tip),
        _ => None,
    };
    let name = node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{index}"));
    Node { name, parent: None, rest, kind, animated: false, has_rigid_mesh: false }
}

fn shown(document: &Document) -> Vec<bool> {
    let scene = document.scenes.get(document.scene.unwrap_or(0)).filter(|scene| !scene.nodes.is_empty());
    let is_hidden = |&node: &usize| document.nodes[node].extensions[document::VISIBILITY]["visible"] == false;
    let hidden = document::below(document, (0..document.nodes.len()).filter(is_hidden).collect());
    let in_scene =
        document::below(document, scene.map_or_else(|| (0..hidden.len()).collect(), |it| it.nodes.clone()));
    in_scene.into_iter().zip(hidden).map(|(is_in, is_hidden)| is_in && !is_hidden).collect()
}

/// None, unless there are several.
pub(super) fn scenes(document: &Document, hierarchy: &Hierarchy) -> Vec<crate::Scene> {
    let scene = |(index, scene): (usize, &document::Scene)| {
        // Only our own node for the placement is above bones without being one.
        let bones = |&node: &usize| match hierarchy.bone(node) {
            Some(bone) => vec![bone],
            None => document
                .nodes
                .get(node)
                .iter()
                .flat_map(|it| &it.children)
                .filter_map(|&it| hierarchy.bone(it))
                .collect(),
        };
        crate::Scene {
            name: scene.name.as_str().unwrap_or_default().to_owned(),
            roots: scene.nodes.iter().flat_map(bones).collect(),
            is_shown: index == document.scene.unwrap_or(0),
        }
    };
    document.scenes.iter().enumerate().filter(|_| document.scenes.len() > 1).map(scene).collect()
}

/// Our own files hold the skeleton's placement in a node above everything that is not a skinned mesh.
fn take_placement(document: &Document, nodes: &mut [Node]) -> Transform {
    let is_unused = |node: &Node| node.kind.is_none() && !node.animated && !node.has_rigid_mesh;
    // A skin stays at the top even where a clip keys its node, which moves nothing.
    let is_skinned_leaf = |index: usize| {
        let (node, declared) = (&nodes[index], &document.nodes[index]);
        let is_only_skin = declared.skin.is_some() && node.kind.is_none() && !node.has_rigid_mesh;
        (is_unused(node) || is_only_skin) && declared.children.is_empty()
    };
    let roots: Vec<usize> =
        (0..nodes.len()).filter(|&index| nodes[index].parent.is_none() && !is_skinned_leaf(index)).collect();
    match roots[..] {
        [root] if document.nodes[root].extras["tonusKind"] == "placement" && is_unused(&nodes[root]) => {
            document.nodes[root].children.iter().for_each(|&child| nodes[child].parent = None);
            nodes[root].rest
        }
        _ => Transform::IDENTITY,
    }
}
