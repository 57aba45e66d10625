//! What an actor shows at an instant between its steps.

use super::Actor;
use crate::place::{between, is_same, matrix, rigid, under};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tonus_core::Transform;

/// What one step drew.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Picture {
    pub root: Transform,
    pub pose: Vec<Transform>,
    /// Each cloth's points, in the world.
    pub cloths: Vec<Vec<[f32; 3]>>,
}

impl Actor {
    /// Each bone's transform at `time`, in the engine's order, for a skeleton that the engine draws at `place`.
    ///
    /// That place has moved on since, and going with it would push the character into walls. So the bones that have no
    /// parent make up the difference.
    pub fn shown(&self, time: f64, place: &Transform) -> impl Iterator<Item = Transform> {
        let (rig, place) = (&*self.rig, *place);
        self.kept.pictures.around(time).into_iter().flat_map(move |(earlier, later, share)| {
            let then = under(&between(&earlier.root, &later.root, share), &rig.skeleton.placement());
            let now_from_then = matrix(&place).inverse() * matrix(&then);
            let back = (now_from_then.is_finite() && !is_same(&place, &then)).then(|| rigid(&now_from_then));
            rig.sorted.iter().map(move |&bone| {
                let local = between(&earlier.pose[bone], &later.pose[bone], share);
                back.filter(|_| rig.skeleton.parents()[bone].is_none())
                    .map_or(local, |back| under(&back, &local))
            })
        })
    }

    /// Where one of the engine's bones is shown in the world at `time`, without scale.
    pub fn shown_bone(&self, time: f64, bone: usize) -> Option<Transform> {
        let (skeleton, (earlier, later, share)) = (&self.rig.skeleton, self.kept.pictures.around(time)?);
        let chain = std::iter::successors(Some(*self.rig.sorted.get(bone)?), |&it| skeleton.parents()[it]);
        let locals = chain.map(|it| matrix(&between(&earlier.pose[it], &later.pose[it], share)));
        let in_skeleton = locals.reduce(|below, above| above * below)?;
        let root = between(&earlier.root, &later.root, share);
        Some(rigid(&(matrix(&root) * matrix(&skeleton.placement()) * in_skeleton)))
    }

    /// A cloth's points in the world at `time`. There are none before its first step.
    pub fn shown_cloth(&self, time: f64, cloth: usize) -> impl Iterator<Item = [f32; 3]> {
        self.kept.pictures.around(time).into_iter().flat_map(move |(earlier, later, share)| {
            let to = later.cloths.get(cloth).map_or(&[][..], Vec::as_slice);
            let from = earlier.cloths.get(cloth).filter(|it| it.len() == to.len()).map_or(to, Vec::as_slice);
            from.iter().zip(to).map(move |(&from, &to)| Vec3::from(from).lerp(to.into(), share).into())
        })
    }
}
