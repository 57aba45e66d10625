//! The outline of what is seen, which reaches beyond the shapes: a fist, a nose, a pauldron.

use super::Binding;
use super::mount::Mount;
use crate::math::{Rigid, rotate};
use glam::{Affine3A, Vec3, Vec3A};
use std::ops::Range;

/// The outermost points of the skin that one bone moves.
#[derive(Debug)]
pub(crate) struct Patch {
    pub mount: Mount,
    points: Vec<Vec3A>,
    /// Of a sphere that holds them.
    center: Vec3A,
    radius: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Skin {
    pub patches: Vec<Patch>,
    /// Per body: its patches. Empty if there is no skin.
    pub of_bodies: Vec<Range<usize>>,
}

impl Skin {
    /// A bone that the game's skeleton lacks has no skin there.
    pub fn new(binding: &Binding, rest: &[Affine3A]) -> Self {
        let (skeleton, mut skin) = (&binding.skeleton, Self::default());
        let tuned =
            binding.tuning.0.skin.iter().filter_map(|(bone, numbers)| Some((skeleton.find(bone)?, numbers)));
        let tuned: Vec<_> = tuned.filter(|(_, numbers)| !numbers.is_empty()).collect();
        for (index, body) in binding.bodies.iter().enumerate().filter(|_| !tuned.is_empty()) {
            let first = skin.patches.len();
            for (bone, numbers) in tuned.iter().filter(|(bone, _)| binding.body_of(*bone) == Some(index)) {
                let points: Vec<Vec3A> =
                    numbers.as_chunks().0.iter().copied().map(Vec3A::from_array).collect();
                let center = points.iter().sum::<Vec3A>() / points.len() as f32;
                let radius = points.iter().map(|point| point.distance(center)).fold(0.0, f32::max);
                skin.patches.push(Patch {
                    mount: Mount::new(skeleton, rest, body.bone, *bone),
                    points,
                    center,
                    radius,
                });
            }
            skin.of_bodies.push(first..skin.patches.len());
        }
        skin
    }

    /// A quick test of whether it may be behind a face. All is as in [`deeper_than`](Self::deeper_than).
    #[inline]
    pub fn may_reach(
        &self,
        (body, frame): (usize, &Rigid),
        places: &[Rigid],
        (normal, offset): (Vec3, f32),
    ) -> bool {
        self.of_bodies.get(body).is_some_and(|patches| {
            let (inward, depth) =
                (rotate(frame.rotation.conjugate(), normal.into()), offset - normal.dot(frame.position));
            patches.clone().any(|index| {
                let patch = &self.patches[index];
                inward.dot(places[index].point(patch.center.into()).into()) - patch.radius < depth
            })
        })
    }

    /// A body's deepest point and its depth, if that is over `least`. The body is at `frame`, `places` has each patch on
    /// its body, and the face is where `normal · point` is `offset`.
    pub fn deeper_than(
        &self,
        least: f32,
        (body, frame): (usize, &Rigid),
        places: &[Rigid],
        (normal, offset): (Vec3, f32),
    ) -> Option<(Vec3, f32)> {
        let inward = rotate(frame.rotation.conjugate(), normal.into());
        let (own_depth, mut most, mut found) = (offset - normal.dot(frame.position), least, None);
        for index in self.of_bodies.get(body)?.clone() {
            let (patch, place) = (&self.patches[index], &places[index]);
            let (normal, depth) =
                (rotate(place.rotation.conjugate(), inward), own_depth - inward.dot(place.position.into()));
            if depth - normal.dot(patch.center) + patch.radius > most {
                for point in &patch.points {
                    let depth = depth - normal.dot(*point);
                    if depth > most {
                        (most, found) = (depth, Some((place, point)));
                    }
                }
            }
        }
        found.map(|(place, point)| (frame.point(place.point((*point).into())), most))
    }
}
