//! A scene's characters in order along one axis, so that each looks among a few for its neighbours.

use super::proxy::Proxy;
use crate::buffers::Buffer;
use crate::collision::extent::Extent;
use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

#[derive(Debug, Clone, Default)]
pub(super) struct Ranks {
    /// Where each one's bounds begin along the axis, its place among the proxies, and those bounds.
    ranks: Vec<(f32, u32, Extent)>,
    /// The one along which they are most spread out.
    axis: usize,
    /// Metres along it.
    widest: f32,
}

impl Ranks {
    pub fn is_empty(&self) -> bool {
        self.ranks.is_empty()
    }

    pub fn sort(&mut self, proxies: &[Proxy]) {
        let present = || (0..).zip(proxies).filter(|(_, proxy)| !proxy.is_absent());
        let (mut low, mut high, mut widest) = (Vec3::MAX, Vec3::MIN, Vec3::ZERO);
        for (_, Proxy { bounds, .. }) in present() {
            (low, high, widest) = (low.min(bounds.mins), high.max(bounds.mins), widest.max(bounds.extents()));
        }
        self.axis = (high - low).max_position();
        self.widest = widest[self.axis];
        self.ranks.refill(present().map(|(place, it)| (it.bounds.mins[self.axis], place, it.bounds.into())));
        self.ranks.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// The places of those that reach into `bounds`, in no order.
    pub fn within(&self, bounds: &Aabb) -> impl Iterator<Item = usize> {
        let (from, until, bounds) =
            (bounds.mins[self.axis] - self.widest, bounds.maxs[self.axis], Extent::from(*bounds));
        let near = self.ranks[self.ranks.partition_point(|rank| rank.0 < from)..].iter();
        near.take_while(move |rank| rank.0 <= until)
            .filter(move |rank| rank.2.meets(&bounds))
            .map(|rank| rank.1 as usize)
    }
}
