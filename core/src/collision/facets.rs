//! The triangles around a character, fetched once a step. A body then scans a short list, several times a step, where
//! each walk down a mesh's tree would cost five times as much.

use super::extent::{Extent, Extents};
use super::facet::Facet;
use crate::math::axes_of;
use glam::{Quat, Vec3, Vec3A};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape::{Shape, Triangle, TypedShape};
use std::ops::Range;

/// Of all obstacles together. Among finer triangles a scan would be the slower way.
const MOST_FACETS: usize = 256;

/// All is along the world's axes, from `origin`.
#[derive(Debug, Default)]
pub(crate) struct Facets {
    pub origin: Vec3,
    /// Each obstacle's come to a whole number of fours.
    list: Vec<Facet>,
    extents: Extents,
    /// Per body. Every triangle that reaches into one of these is fetched.
    wanted: Extents,
    whole: Option<Extent>,
}

/// The fours that are one obstacle's.
pub(crate) type Fetched = Range<usize>;

impl Facets {
    pub fn begin(&mut self, origin: Vec3) {
        (self.origin, self.whole) = (origin, None);
        self.list.clear();
        self.extents.make_room(0);
        self.wanted.make_room(0);
    }

    /// Fetches those within reach of `bodies` bodies, which must be the same for every obstacle. The pose is from the origin.
    /// `None` if the shape has no triangles, or too many.
    pub fn fetch(
        &mut self,
        mesh: (&Pose, &dyn Shape),
        bodies: usize,
        reach_of: impl Fn(usize) -> Extent,
    ) -> Option<Fetched> {
        let Self { list, extents, wanted, whole, .. } = self;
        let whole = *whole.get_or_insert_with(|| {
            list.reserve(MOST_FACETS);
            extents.make_room(MOST_FACETS);
            wanted.extend(bodies, &reach_of);
            (0..bodies).map(&reach_of).fold(Extent::NONE, Extent::merged)
        });
        let first = list.len();
        let is_whole = walk(
            mesh,
            whole,
            |extent| wanted.any_meets(extent),
            |facet| (list.len() < MOST_FACETS).then(|| list.push(facet)),
        );
        if is_whole != Some(true) {
            list.truncate(first);
            return None;
        }
        extents.extend(list.len() - first, |it| list[first + it].extent());
        list.resize(4 * extents.fours(), Facet::default());
        Some(first / 4..extents.fours())
    }

    pub fn of(&self, fetched: &Fetched) -> impl Iterator<Item = &Facet> {
        self.list[4 * fetched.start..4 * fetched.end].iter().filter(|facet| facet.normal != Vec3A::ZERO)
    }

    /// Whether what was fetched is all that reaches into an extent.
    #[inline]
    pub fn cover(&self, extent: &Extent) -> bool {
        self.wanted.any_holds(extent)
    }

    /// Visits those of a mesh or a heightfield that may reach into an extent. Returns whether it is one.
    #[inline]
    pub fn visit(
        &self,
        mesh: (&Pose, &dyn Shape),
        fetched: Option<&Fetched>,
        extent: Extent,
        mut visit: impl FnMut(&Facet),
    ) -> bool {
        let Some(fours) = fetched.filter(|_| self.cover(&extent)) else {
            return walk(
                mesh,
                extent,
                |other| other.meets(&extent),
                |facet| {
                    visit(&facet);
                    Some(())
                },
            )
            .is_some();
        };
        self.extents.each_meeting(fours.clone(), &extent, |place| visit(&self.list[place]));
        true
    }
}

/// Goes through the triangles that are `wanted` within an extent. `None` if the shape has no triangles, and otherwise
/// whether `visit` took them all.
fn walk(
    (pose, shape): (&Pose, &dyn Shape),
    extent: Extent,
    is_wanted: impl Fn(&Extent) -> bool,
    mut visit: impl FnMut(Facet) -> Option<()>,
) -> Option<bool> {
    let (axes, origin) = (axes_of(pose.rotation), Vec3A::from(pose.translation));
    let placed = |point: Vec3| origin + axes * Vec3A::from(point);
    let facet = |Triangle { a, b, c }: Triangle| Facet::new([placed(a), placed(b), placed(c)]);
    let (bounds, mut taken) = (|| Aabb::from(extent).transform_by(&pose.inverse()), Some(()));
    match shape.as_typed_shape() {
        TypedShape::TriMesh(mesh) => {
            let within = Extent::from(bounds());
            let (is_turned, spans) = (pose.rotation != Quat::IDENTITY, axes.abs());
            let in_the_world = |node: Extent| match is_turned {
                true => Extent::around(
                    origin + axes * node.low.midpoint(node.high),
                    spans * (node.high - node.low) * 0.5,
                ),
                false => node.shifted(origin),
            };
            let enters = |node: Aabb| within.meets(&node.into()) && is_wanted(&in_the_world(node.into()));
            taken = mesh
                .bvh()
                .leaves(|node| enters(node.aabb()))
                .filter_map(|part| facet(mesh.triangle(part)))
                .try_for_each(visit);
        }
        TypedShape::HeightField(field) => field.map_elements_in_local_aabb(&bounds(), &mut |_, triangle| {
            if let Some(facet) = facet(*triangle).filter(|it| is_wanted(&it.extent())) {
                taken = taken.and_then(|()| visit(facet));
            }
        }),
        _ => return None,
    }
    Some(taken.is_some())
}
