//! Skeletons whose bones a game lists in any order.

use crate::buffers::Buffer;
use crate::{Bone, Error, Skeleton, Transform};

/// Converts between a game's order of bones and that of the [`Skeleton`] made by [`Skeleton::in_any_order`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BoneOrder {
    /// Per bone of the skeleton: its index in the game's list.
    listed: Vec<usize>,
}

impl Skeleton {
    /// Builds a skeleton from a list in which a bone may come before its parent, as a glTF skin's joints may. Each
    /// `parent` is an index into that list. Poses and bone indices in all other calls are in the skeleton's order.
    ///
    /// ```
    /// use tonus_core::{Bone, Skeleton, Transform};
    ///
    /// let bone = |name: &str, parent| Bone { name: name.into(), parent, rest: Transform::IDENTITY };
    /// let (skeleton, order) = Skeleton::in_any_order([bone("hand", Some(1)), bone("arm", None)])?;
    /// assert_eq!(skeleton.names(), ["arm", "hand"]);
    /// assert_eq!(order.listed(), [1, 0]);
    /// # Ok::<(), tonus_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a parent is not in the list, a bone is its own ancestor, or a rest transform is not finite.
    pub fn in_any_order(bones: impl IntoIterator<Item = Bone>) -> Result<(Self, BoneOrder), Error> {
        let bones: Vec<Bone> = bones.into_iter().collect();
        let (mut listed, mut places, mut chain) = (Vec::new(), vec![None; bones.len()], Vec::new());
        for first in 0..bones.len() {
            let mut next = Some(first);
            while let Some(bone) = next.filter(|&bone| places[bone].is_none()) {
                chain.push(bone);
                next = bones[bone].parent;
                let is_valid = chain.len() <= bones.len() && next.is_none_or(|parent| parent < bones.len());
                let reason = "its parent is not in the list, or is below it. Give it another parent";
                Error::unless(is_valid, format_args!("bone \"{}\"", bones[bone].name), reason)?;
            }
            for bone in chain.drain(..).rev() {
                places[bone] = Some(listed.len());
                listed.push(bone);
            }
        }
        let sorted = |&bone: &usize| Bone {
            parent: bones[bone].parent.and_then(|parent| places[parent]),
            ..bones[bone].clone()
        };
        Ok((Self::new(listed.iter().map(sorted))?, BoneOrder { listed }))
    }
}

impl BoneOrder {
    /// For each bone of the skeleton, its index in the game's list.
    pub fn listed(&self) -> &[usize] {
        &self.listed
    }

    /// Fills `pose`, for a [`Step`](crate::Step), from a pose in the game's order.
    ///
    /// # Errors
    /// If `games` does not have one transform per bone.
    pub fn read(&self, games: &[Transform], pose: &mut Vec<Transform>) -> Result<(), Error> {
        Error::unless_pose_fits(games, self.listed.len())?;
        pose.refill(self.listed.iter().map(|&bone| games[bone]));
        Ok(())
    }

    /// Writes `pose`, such as [`Drawn::local`](crate::Drawn::local), into a pose in the game's order.
    ///
    /// # Errors
    /// If either does not have one transform per bone.
    pub fn write(&self, pose: &[Transform], games: &mut [Transform]) -> Result<(), Error> {
        [pose, games].into_iter().try_for_each(|it| Error::unless_pose_fits(it, self.listed.len()))?;
        self.listed.iter().zip(pose).for_each(|(&bone, local)| games[bone] = *local);
        Ok(())
    }
}
