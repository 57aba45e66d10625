//! One character as other exports would have it.

use glam::{Affine3A, Quat, Vec3};
use tonus_core::authoring::{from_affine, rest_from_bones, world_from_bones};
use tonus_core::{Bone, Clip, Curve, Interpolation, Keys, Skeleton, Track, Transform};
use tonus_formats::{BoneKind, Rig};

/// A bone of a new export: it has the world matrix of `follows`, times `offset`.
#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<String>,
    pub follows: Option<usize>,
    pub offset: Affine3A,
}

pub struct Export {
    rig: Rig,
    pub nodes: Vec<Node>,
    /// When in the clip its rest pose was caught.
    pub rest_time: Option<f32>,
}

impl Export {
    pub fn of(rig: &Rig) -> Self {
        let names = rig.skeleton.names();
        let node = |(bone, parent): (usize, &Option<usize>)| Node {
            name: names[bone].clone(),
            parent: parent.map(|parent| names[parent].clone()),
            follows: Some(bone),
            offset: Affine3A::IDENTITY,
        };
        Self {
            nodes: rig.skeleton.parents().iter().enumerate().map(node).collect(),
            rig: rig.clone(),
            rest_time: None,
        }
    }

    pub fn index(&self, name: &str) -> usize {
        self.nodes.iter().position(|node| node.name == name).unwrap()
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        for node in &mut self.nodes {
            (node.name, node.parent) = (rename(&node.name), node.parent.as_deref().map(&rename));
        }
        self
    }

    pub fn with_axes(mut self, turn: impl Fn(usize) -> Quat) -> Self {
        self.nodes
            .iter_mut()
            .enumerate()
            .for_each(|(bone, node)| node.offset *= Affine3A::from_quat(turn(bone)));
        self
    }

    /// In centimetres, under a carrier that is Z up.
    pub fn in_armature(mut self) -> Self {
        let centimetres = Affine3A::from_scale(Vec3::splat(0.01));
        for node in &mut self.nodes {
            node.offset *= centimetres;
            node.parent.get_or_insert("Armature".to_owned());
        }
        let offset = Affine3A::from_rotation_x(-90f32.to_radians()) * centimetres;
        self.nodes.insert(0, Node { name: "Armature".to_owned(), parent: None, follows: None, offset });
        self
    }

    /// With a bone `share` of the way to `child`, as its new parent.
    pub fn with_bone_before(mut self, child: &str, name: &str, share: f32) -> Self {
        let index = self.index(child);
        let parent = self.nodes[index].parent.replace(name.to_owned());
        let above = self.nodes[self.index(parent.as_ref().unwrap())].clone();
        let along = Vec3::from(self.rig.skeleton.rest_pose()[self.nodes[index].follows.unwrap()].translation);
        let offset = Affine3A::from_translation(share * along) * above.offset;
        self.nodes.insert(index, Node { name: name.to_owned(), parent, offset, ..above });
        self
    }

    /// With every bone keyed at 60 frames a second.
    pub fn rig(&self) -> Rig {
        let parents: Vec<Option<usize>> =
            self.nodes.iter().map(|node| node.parent.as_ref().map(|name| self.index(name))).collect();
        let locals = |time: Option<f32>| -> Vec<Transform> {
            let mut pose = self.rig.skeleton.rest_pose().to_vec();
            time.into_iter().for_each(|time| self.rig.clips[0].sample(time, &mut pose));
            let old = world_from_bones(&self.rig.skeleton, &pose, &Transform::IDENTITY);
            let world: Vec<Affine3A> = self
                .nodes
                .iter()
                .map(|node| node.follows.map_or(node.offset, |bone| old[bone] * node.offset))
                .collect();
            let local = |(world_from_bone, parent): (&Affine3A, &Option<usize>)| {
                from_affine(
                    &parent.map_or(*world_from_bone, |parent| world[parent].inverse() * *world_from_bone),
                )
            };
            world.iter().zip(&parents).map(local).collect()
        };
        let bones = self.nodes.iter().zip(&parents).zip(locals(self.rest_time));
        let skeleton = Skeleton::new(bones.map(|((node, &parent), rest)| Bone {
            name: node.name.clone(),
            parent,
            rest,
        }))
        .unwrap();
        let clip = |clip: &Clip| {
            let times: Vec<f32> =
                (0..=(clip.duration() * 60.0).ceil() as usize).map(|frame| frame as f32 / 60.0).collect();
            let poses: Vec<Vec<Transform>> = times.iter().map(|&time| locals(Some(time))).collect();
            let tracks = (0..parents.len()).flat_map(|bone| {
                let translations = poses.iter().map(|pose| pose[bone].translation).collect();
                let rotations = poses.iter().map(|pose| pose[bone].rotation).collect();
                let translation = Keys::Translation(
                    Curve::new(Interpolation::Linear, times.clone(), translations).unwrap(),
                );
                let rotation =
                    Keys::Rotation(Curve::new(Interpolation::Linear, times.clone(), rotations).unwrap());
                [translation, rotation].map(|keys| Track { bone, keys })
            });
            Clip::new(clip.name(), clip.duration(), tracks.collect())
        };
        let kind = |node: &Node| node.follows.map_or(BoneKind::Carrier, |bone| self.rig.bone_kinds[bone]);
        Rig {
            clips: self.rig.clips.iter().map(clip).collect(),
            bone_kinds: self.nodes.iter().map(kind).collect(),
            ..Rig::new(skeleton)
        }
    }

    /// With no clips.
    pub fn bare(&self) -> Rig {
        Rig { clips: Vec::new(), ..self.rig() }
    }
}

/// A rig with another rest pose and no clips.
pub fn with_rest(rig: &Rig, change: impl Fn(&str, &mut Transform)) -> Rig {
    let skeleton = &rig.skeleton;
    let bone = |bone: usize| {
        let (name, mut rest) = (skeleton.names()[bone].clone(), skeleton.rest_pose()[bone]);
        change(&name, &mut rest);
        Bone { name, parent: skeleton.parents()[bone], rest }
    };
    Rig {
        bone_kinds: rig.bone_kinds.clone(),
        ..Rig::new(Skeleton::new((0..skeleton.bone_count()).map(bone)).unwrap())
    }
}

/// The rig's one clip, with the hips moving on by `travel(time)` metres.
pub fn travelling(rig: &Rig, travel: impl Fn(f32) -> Vec3) -> Rig {
    let mut rig = Export::of(rig).rig();
    let (hips, clip) = (rig.skeleton.find("hips").unwrap(), &rig.clips[0]);
    let parent_from_world = rest_from_bones(&rig.skeleton)[rig.skeleton.parents()[hips].unwrap()].inverse();
    let moved = |track: &Track| match &track.keys {
        Keys::Translation(curve) if track.bone == hips => {
            let keys = curve.times().iter().zip(curve.values());
            let values = keys.map(|(&time, &at)| {
                (Vec3::from(at) + parent_from_world.transform_vector3(travel(time))).into()
            });
            let curve = Curve::new(Interpolation::Linear, curve.times().to_vec(), values.collect());
            Track { bone: hips, keys: Keys::Translation(curve.unwrap()) }
        }
        _ => track.clone(),
    };
    rig.clips = vec![Clip::new(clip.name(), clip.duration(), clip.tracks().iter().map(moved).collect())];
    rig
}
