//! Between a game's bones and a peer's bodies, as cheaply as a game would write it: rotations only, and only of
//! the bones that lead to a body.

use super::abi::Frame;
use glam::{Affine3A, Quat};
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Rigid, affine};

#[derive(Clone, Copy)]
struct Link {
    bone: usize,
    /// Its parent's place in `Posing::rotations`.
    parent: usize,
    /// Its body, and that body's axes in the bone's frame.
    body: Option<(usize, Quat)>,
}

pub struct Posing {
    links: Vec<Link>,
    placement: Transform,
    hips: usize,
    /// From the top down.
    above_hips: Vec<usize>,
    /// In the world: the model's, then each link's.
    rotations: Vec<Quat>,
}

impl Posing {
    pub fn new(binding: &Binding) -> Self {
        let parents = binding.skeleton.parents();
        let upward = |bone: usize| std::iter::successors(Some(bone), |&bone| parents[bone]);
        let mut bones: Vec<usize> = binding.bodies.iter().flat_map(|body| upward(body.bone)).collect();
        bones.sort_unstable();
        bones.dedup();
        let link = |&bone: &usize| Link {
            bone,
            parent: parents[bone]
                .and_then(|parent| bones.binary_search(&parent).ok())
                .map_or(0, |link| link + 1),
            body: (binding.bodies.iter().position(|body| body.bone == bone))
                .map(|body| (body, binding.bodies[body].bone_from_body)),
        };
        let hips = binding.bodies[0].bone;
        let mut above_hips: Vec<usize> = upward(hips).skip(1).collect();
        above_hips.reverse();
        Self {
            links: bones.iter().map(link).collect(),
            placement: binding.skeleton.placement(),
            hips,
            above_hips,
            rotations: vec![Quat::IDENTITY; bones.len() + 1],
        }
    }

    /// Writes every body's rotation, and the position of the hips.
    pub fn read(&mut self, pose: &[Transform], root: &Rigid, bodies: &mut [Rigid]) {
        self.rotations[0] = root.rotation * Quat::from_array(self.placement.rotation);
        for (index, link) in self.links.iter().enumerate() {
            let rotation = self.rotations[link.parent] * Quat::from_array(pose[link.bone].rotation);
            self.rotations[index + 1] = rotation;
            if let Some((body, bone_from_body)) = link.body {
                bodies[body].rotation = (rotation * bone_from_body).normalize();
            }
        }
        bodies[0].position = self.above_hips(pose, root).transform_point3(pose[self.hips].translation.into());
    }

    /// The keyed pose, with the simulated rotations and the simulated position of the hips.
    pub fn write(&mut self, pose: &[Transform], root: &Rigid, bodies: &[Frame], out: &mut [Transform]) {
        out.copy_from_slice(pose);
        self.rotations[0] = root.rotation * Quat::from_array(self.placement.rotation);
        for (index, link) in self.links.iter().enumerate() {
            let parent = self.rotations[link.parent];
            self.rotations[index + 1] = match link.body {
                Some((body, bone_from_body)) => {
                    let rotation = Quat::from_array(bodies[body].rotation) * bone_from_body.conjugate();
                    out[link.bone].rotation = (parent.conjugate() * rotation).into();
                    rotation
                }
                None => parent * Quat::from_array(pose[link.bone].rotation),
            };
        }
        out[self.hips].translation =
            self.above_hips(pose, root).inverse().transform_point3(bodies[0].position.into()).into();
    }

    fn above_hips(&self, pose: &[Transform], root: &Rigid) -> Affine3A {
        let model = root.to_affine() * affine(&self.placement);
        self.above_hips.iter().fold(model, |parent, &bone| parent * affine(&pose[bone]))
    }
}
