//! Skeletons laid out by joint position. Every rest rotation is the identity, so bone axes are the rig's.

use glam::{Quat, Vec3};
use tonus_core::{Bone, Skeleton, Transform};

/// A half of the body. Limbs are modelled and posed as left ones, with X pointing outward, and then mirrored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The X of this side's outward direction.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub fn point(self, left: Vec3) -> Vec3 {
        left.with_x(left.x * self.sign())
    }

    pub fn rotation(self, left: Quat) -> Quat {
        Quat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }

    /// How far this side lags in a cycle whose halves mirror each other.
    pub fn lag(self) -> f32 {
        if self == Self::Left { 0.0 } else { 0.5 }
    }

    fn name(self, left: &str) -> String {
        if self == Self::Left { left.to_owned() } else { left.replacen("left", "right", 1) }
    }
}

/// A bone's name, its parent's name (empty for the root) and its joint's place at rest, in metres.
pub(crate) type Joint = (&'static str, &'static str, [f32; 3]);

/// Bones and where their joints rest.
pub(crate) struct Armature {
    pub skeleton: Skeleton,
    pub joints: Vec<Vec3>,
}

impl Armature {
    /// The `middle` bones, then each left limb followed by its mirror image.
    pub fn new(middle: &[Joint], left_limbs: &[&[Joint]]) -> Self {
        let limbs = left_limbs.iter().flat_map(|&limb| Side::BOTH.map(|side| (limb, side)));
        let (mut bones, mut joints) = (Vec::<Bone>::new(), Vec::new());
        for (limb, side) in [(middle, Side::Left)].into_iter().chain(limbs) {
            for &(name, parent, place) in limb {
                let parent = bones.iter().position(|bone| bone.name == side.name(parent));
                let place = side.point(place.into());
                let offset = parent.map_or(place, |parent| place - joints[parent]);
                let rest = Transform { translation: offset.into(), ..Transform::IDENTITY };
                bones.push(Bone { name: side.name(name), parent, rest });
                joints.push(place);
            }
        }
        Self { skeleton: Skeleton::new(bones).expect("the tables list parents first"), joints }
    }

    /// The humanoid map of the bones after the root and before `end`, whose names are their roles.
    pub fn roles(&self, end: usize) -> Vec<(usize, String)> {
        self.skeleton.names()[..end].iter().cloned().enumerate().skip(1).collect()
    }

    /// The index of a bone in this crate's own tables.
    pub fn bone(&self, name: &str) -> usize {
        self.skeleton.find(name).unwrap_or_else(|| panic!("the tables have no bone called {name}"))
    }

    /// The index of a left bone's counterpart on `side`; a middle bone is its own.
    pub fn bone_on(&self, side: Side, left_name: &str) -> usize {
        self.bone(&side.name(left_name))
    }
}
