//! One character out of a file that has several.

use crate::surface::Influences;
use crate::{Constraint, Mesh, Rig, SkinJoint, SpringBone, SpringCollider};
use tonus_core::{Bone, Clip, Skeleton, Track};

impl Rig {
    /// The rig without these bones and all that hangs from them. `None` if no bone would be left.
    pub fn without(&self, tops: &[usize]) -> Option<Self> {
        let (old, mut file_bones) = (&self.skeleton, Vec::new());
        let mut places: Vec<Option<usize>> = Vec::new();
        for (bone, parent) in old.parents().iter().enumerate() {
            let stays = !tops.contains(&bone) && parent.is_none_or(|parent| places[parent].is_some());
            places.push(stays.then_some(file_bones.len()));
            file_bones.extend(stays.then_some(bone));
        }
        // A bone that was numbered only because another character has its name gets that name back.
        let mut is_claimed: Vec<bool> = places.iter().map(Option::is_some).collect();
        let bone = |&bone: &usize| {
            let name = &old.names()[bone];
            let numbered = name.rsplit_once('#').filter(|(_, number)| number.parse::<u32>().is_ok());
            let freed = numbered.and_then(|(plain, _)| old.find(plain));
            let freed = freed.filter(|&holder| !std::mem::replace(&mut is_claimed[holder], true));
            let parent = old.parents()[bone].and_then(|parent| places[parent]);
            Bone { name: old.names()[freed.unwrap_or(bone)].clone(), parent, rest: old.rest_pose()[bone] }
        };
        let skeleton = Skeleton::new(file_bones.iter().map(bone)).ok().filter(|it| it.bone_count() > 0)?;
        let clip = |clip: &Clip| {
            let track = |it: &Track| Some(Track { bone: places[it.bone]?, keys: it.keys.clone() });
            Clip::new(clip.name(), clip.duration(), clip.tracks().iter().filter_map(track).collect())
        };
        let collider = |it: &SpringCollider| Some(SpringCollider { bone: places[it.bone]?, ..*it });
        let spring = |it: &SpringBone| {
            Some(SpringBone {
                bone: places[it.bone]?,
                colliders: it.colliders.iter().filter_map(collider).collect(),
                ..*it
            })
        };
        let constraint =
            |it: &Constraint| Some(Constraint { bone: places[it.bone]?, source: places[it.source]?, ..*it });
        Some(Self {
            skeleton: skeleton.with_placement(old.placement()),
            bone_kinds: file_bones.iter().map(|&bone| self.bone_kinds[bone]).collect(),
            fbx_nodes: file_bones.iter().filter_map(|&bone| self.fbx_nodes.get(bone).cloned()).collect(),
            meshes: self.meshes.iter().filter_map(|mesh| part_of(mesh, &places)).collect(),
            clips: self.clips.iter().map(clip).collect(),
            humanoid: self
                .humanoid
                .iter()
                .filter_map(|(bone, role)| Some((places[*bone]?, role.clone())))
                .collect(),
            springs: self.springs.iter().filter_map(spring).collect(),
            constraints: self.constraints.iter().filter_map(constraint).collect(),
            scenes: Vec::new(),
            file_bones,
            ..self.clone()
        })
    }
}

/// The triangles whose corners are moved most by bones that have `places`.
fn part_of(mesh: &Mesh, places: &[Option<usize>]) -> Option<Mesh> {
    let mut skin = Vec::new();
    let keep = |joint: &SkinJoint| {
        skin.push(SkinJoint { bone: places[joint.bone]?, ..*joint });
        Some(skin.len() as u16 - 1)
    };
    let slots: Vec<Option<u16>> = mesh.skin.iter().map(keep).collect();
    let slot = |joint: u16| slots[usize::from(joint)];
    let vertices: Vec<usize> =
        (0..mesh.joints.len()).filter(|&it| slot(mesh.joints[it][0]).is_some()).collect();
    let index_of = |vertex: u32| vertices.binary_search(&(vertex as usize)).ok().map(|index| index as u32);
    let triangles = mesh.indices.as_chunks().0.iter();
    let indices = triangles.filter_map(|&[a, b, c]| Some([index_of(a)?, index_of(b)?, index_of(c)?]));
    fn picked<T: Copy>(values: &[T], vertices: &[usize]) -> Vec<T> {
        vertices.iter().filter_map(|&vertex| values.get(vertex).copied()).collect()
    }
    let mut part = Mesh {
        name: mesh.name.clone(),
        positions: picked(&mesh.positions, &vertices),
        normals: picked(&mesh.normals, &vertices),
        uvs: picked(&mesh.uvs, &vertices),
        colors: picked(&mesh.colors, &vertices),
        indices: indices.flatten().collect(),
        skin,
        material: mesh.material,
        targets: mesh.targets.clone(),
        ..Mesh::default()
    };
    for target in &mut part.targets {
        target.offsets.retain_mut(|(vertex, ..)| index_of(*vertex).map(|index| *vertex = index).is_some());
    }
    part.set_influences(vertices.iter().map(|&vertex| {
        let mut influences = Influences::default();
        for (joint, weight) in mesh.joints[vertex].into_iter().zip(mesh.weights[vertex]) {
            slot(joint).into_iter().for_each(|slot| influences.add(slot, weight));
        }
        influences.normalised()
    }));
    (!part.indices.is_empty()).then_some(part)
}
