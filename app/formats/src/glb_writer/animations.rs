//! Writes clips into a GLB, with the tracks that move something other than bones.

use super::original::set_transform;
use super::tree::{index, items, member, push};
use super::{Glb, clips};
use crate::gltf::document::{BAKED, POINTER};
use crate::gltf::parts::Parts;
use crate::gltf::unsimulated::VRM_ANIMATION;
use crate::hierarchy::unit_rotation;
use crate::unsimulated::{Kind, OtherKeys, OtherTrack, Subject, VrmRole};
use serde_json::{Value, json};
use tonus_core::{Clip, Interpolation, Transform};

/// A property of a [`Glb`] that no bone's track moves.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    node: Option<usize>,
    /// The node's property, or with no node a JSON pointer.
    path: String,
}

/// What a clip takes into a [`Glb`] besides its bones' tracks.
#[derive(Debug, Clone, Default)]
pub struct Carried {
    pub tracks: Vec<(Target, OtherKeys)>,
    /// Null for none.
    pub extras: Value,
}

impl Glb {
    /// Adds a clip. One that `is_as_placed` shows the rig just as it is meant to stand, and tells Tonus so.
    pub fn add_clip(&mut self, clip: &Clip, carried: Carried, is_as_placed: bool) {
        let mut animation = match clip.tracks().is_empty() && !carried.tracks.is_empty() {
            true => json!({"name": clip.name()}),
            false => clips::write(clip, &self.parts.skeleton, &mut self.binary),
        };
        for channel in items(&mut animation, "channels") {
            let target = &mut channel["target"]["node"];
            let Some(bone) = index(target) else { continue };
            *target = self.parts.nodes[bone].into();
            self.split_matrix(self.parts.nodes[bone], |parts| parts.skeleton.rest_pose()[bone]);
        }
        carried.tracks.iter().for_each(|(target, keys)| self.add_channel(&mut animation, target, keys));
        match carried.extras {
            Value::Null => {}
            // Only an object has room for the mark below.
            extras if extras.is_object() => animation["extras"] = extras,
            extras => animation["extras"]["source"] = extras,
        }
        if is_as_placed {
            animation["extras"][BAKED] = true.into();
        }
        push(&mut self.parts.json, "animations", animation);
    }

    /// What a track moves here, if there is such a thing. One that `is_own` is from this GLB's own source; another
    /// file's goes by its node's name. A VRM animation gains the expressions that it lacks.
    pub fn target_of(&mut self, track: &OtherTrack, is_own: bool) -> Option<Target> {
        let (own_node, name, path, morph_names, vrm_role) = match &track.subject {
            Subject::Pointer(pointer) => return is_own.then(|| Target { node: None, path: pointer.clone() }),
            Subject::Node { index, name, path, morph_names, vrm_role } => {
                (index, name, path, morph_names, vrm_role)
            }
        };
        let node = match vrm_role {
            _ if is_own => (*own_node)?,
            Some(role) if self.uses(VRM_ANIMATION) => self.vrm_node(name, role),
            _ => {
                let nodes = self.parts.json["nodes"].as_array()?.iter().enumerate();
                let mut named = nodes.filter(|(_, node)| node["name"] == **name).map(|(at, _)| at);
                named.find(|&node| path != "weights" || self.mesh_of(node).is_object())?
            }
        };
        let fits = if path == "weights" {
            let mesh = self.mesh_of(node);
            let own_names = &mesh["extras"]["targetNames"];
            mesh["primitives"][0]["targets"].as_array()?.len() == track.keys.width
                && (own_names.is_null() || morph_names.is_null() || own_names == morph_names)
        } else {
            !self.parts.nodes.contains(&node)
        };
        fits.then(|| Target { node: Some(node), path: path.clone() })
    }

    fn mesh_of(&self, node: usize) -> &Value {
        let json = &self.parts.json;
        index(&json["nodes"][node]["mesh"]).map_or(&Value::Null, |mesh| &json["meshes"][mesh])
    }

    /// The node of an expression or of the gaze.
    fn vrm_node(&mut self, name: &str, VrmRole { path, object }: &VrmRole) -> usize {
        let json = &mut self.parts.json;
        let found = path.iter().fold(&json["extensions"][VRM_ANIMATION], |within, step| &within[step]);
        if let Some(node) = index(&found["node"]).filter(|&node| json["nodes"][node].is_object()) {
            return node;
        }
        let node = push(json, "nodes", json!({"name": name}));
        for scene in items(json, "scenes").iter_mut().take(1) {
            push(scene, "nodes", node.into());
        }
        let extension = member(member(json, "extensions"), VRM_ANIMATION);
        let slot = path.iter().fold(extension, |within, step| member(within, step));
        slot.clone_from(object);
        *member(slot, "node") = node.into();
        node
    }

    /// Its `width` numbers while no clip plays, if the file says.
    pub fn rest_of(&self, target: &Target, width: usize) -> Option<Vec<f32>> {
        let number = |value: &Value| value.as_f64().map(|it| it as f32).or(value.as_bool().map(f32::from));
        let numbers = |value: &Value| match value {
            Value::Array(list) => list.iter().map(number).collect(),
            one => Some(vec![number(one)?]),
        };
        let json = &self.parts.json;
        let rest = |node: usize| self.parts.rests.get(node).copied().unwrap_or_default();
        let found: Vec<f32> = match (target.node, target.path.as_str()) {
            (None, pointer) => numbers(json.pointer(pointer)?)?,
            (Some(node), "translation") => rest(node).translation.into(),
            (Some(node), "rotation") => rest(node).rotation.into(),
            (Some(node), "scale") => rest(node).scale.into(),
            (Some(node), _) => numbers(&json["nodes"][node]["weights"])
                .or_else(|| numbers(&self.mesh_of(node)["weights"]))
                .unwrap_or_else(|| vec![0.0; width]),
        };
        (found.len() == width).then_some(found)
    }

    fn add_channel(&mut self, animation: &mut Value, target: &Target, keys: &OtherKeys) {
        let output = match keys.kind {
            Kind::Switch => self.binary.switches(&keys.values),
            Kind::List => self.binary.numbers(&keys.values, 1, None),
            Kind::Rotation if keys.interpolation != Interpolation::Cubic => {
                let rotations: Vec<_> =
                    keys.values.as_chunks().0.iter().copied().map(unit_rotation).collect();
                self.binary.floats(&rotations, None)
            }
            _ => self.binary.numbers(&keys.values, keys.width, None),
        };
        let input = clips::input(keys.times.clone(), &mut self.binary);
        let sampler =
            json!({"input": input, "output": output, "interpolation": clips::name_of(keys.interpolation)});
        let written = match target.node {
            Some(node) => json!({"node": node, "path": target.path}),
            None => json!({"path": "pointer", "extensions": {POINTER: {"pointer": target.path}}}),
        };
        clips::add_channel(animation, sampler, written);
        target.node.into_iter().for_each(|node| self.split_matrix(node, |parts| parts.rests[node]));
    }

    /// glTF animates no node that has a matrix. Only one that was in the file can have one, and so a `rest`.
    fn split_matrix(&mut self, node: usize, rest: impl Fn(&Parts) -> Transform) {
        if self.parts.json["nodes"][node].get("matrix").is_some() {
            let rest = rest(&self.parts);
            set_transform(&mut items(&mut self.parts.json, "nodes")[node], &rest);
        }
    }
}
