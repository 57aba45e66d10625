//! Where a material's cracks run: the sites of Voronoi cells, and the direction in which the cells are stretched.

use crate::convex::Convex;
use crate::{Material, Tier};
use fastrand::Rng;
use glam::DVec3;
use std::f64::consts::TAU;

/// Glass is a pane if it is this many times wider than thick.
const PANE_RATIO: f64 = 8.0;
/// Places tried for each site, of which the loneliest is kept, so that no cell is a speck.
const CANDIDATES: usize = 4;
/// How much of a slab's thickness its chunks' sites spread over. More would wedge chunks in their holes.
const SLAB_DEPTH: f64 = 0.35;

pub(crate) struct Grain {
    material: Material,
    extent: DVec3,
    middle: DVec3,
    chunk_size: f64,
    /// The axis along which the solid is thinnest.
    thin: usize,
    is_pane: bool,
    random: Rng,
}

impl Grain {
    pub fn new(whole: &Convex, material: Material, chunk_size: f32, seed: u32) -> Self {
        let (low, high) = whole.bounds();
        let (extent, middle) = (high - low, low.midpoint(high));
        let width = extent.element_sum() - extent.max_element() - extent.min_element();
        let is_pane = material == Material::Glass && width > PANE_RATIO * extent.min_element();
        let (thin, random) = (extent.min_position(), Rng::with_seed(seed.into()));
        Self { material, extent, middle, chunk_size: chunk_size.into(), thin, is_pane, random }
    }

    /// Cuts a solid into about `count` cells of a tier, which fill it.
    pub fn cells(&mut self, solid: &Convex, tier: Tier, count: usize) -> Vec<Convex> {
        let squeeze = self.squeeze(solid, tier);
        let sites = match tier {
            Tier::Chunk if self.is_pane => self.rings(count),
            _ => self.scatter(solid, tier, count, &squeeze),
        };
        let cell = |&site: &DVec3| {
            let mut cell = solid.clone();
            for &other in &sites {
                let Some(normal) = squeeze(squeeze(other - site)).try_normalize() else { continue };
                cell.cut(normal, normal.dot(site.midpoint(other)), false);
            }
            cell
        };
        sites.iter().map(cell).filter(|cell| cell.volume_and_centroid().0 > 0.0).collect()
    }

    /// Shortens offsets along the grain. Cells that are even by that measure are long along it.
    fn squeeze(&self, solid: &Convex, tier: Tier) -> impl Fn(DVec3) -> DVec3 + use<> {
        let along = match (self.material, tier) {
            (Material::Wood, _) => DVec3::AXES[self.extent.max_position()],
            (Material::Glass, Tier::Shard) => {
                (solid.volume_and_centroid().1 - self.middle).normalize_or_zero()
            }
            _ => DVec3::ZERO,
        };
        let lost = 1.0 - 1.0 / f64::from(self.material.traits().stretch);
        move |offset| offset - along * (lost * along.dot(offset))
    }

    /// Sites on spokes about a pane's middle. Neighbours on one ring are parted by a crack that runs outward.
    fn rings(&mut self, count: usize) -> Vec<DVec3> {
        let rings = ((count as f64 / 8.0).sqrt().round() as usize).max(1);
        let spokes = count / rings;
        let (u, v) = ((self.thin + 1) % 3, (self.thin + 2) % 3);
        let mut sites = Vec::new();
        for spoke in 0..spokes {
            let (sin, cos) = libm::sincos(TAU * (spoke as f64 + 0.7 * self.random.f64()) / spokes as f64);
            let rim = DVec3::AXES[u] * (cos * self.extent[u]) + DVec3::AXES[v] * (sin * self.extent[v]);
            for ring in 0..rings {
                let share = (ring as f64 + 0.5 + 0.06 * self.random.f64()) / rings as f64;
                sites.push(self.middle + rim * (share / 2.0));
            }
        }
        sites
    }

    fn scatter(
        &mut self,
        solid: &Convex,
        tier: Tier,
        count: usize,
        squeeze: &impl Fn(DVec3) -> DVec3,
    ) -> Vec<DVec3> {
        let depth = match tier {
            _ if self.is_pane => 0.0,
            Tier::Chunk if self.extent[self.thin] < self.chunk_size => SLAB_DEPTH,
            _ => 1.0,
        };
        let tetrahedra: Vec<_> = solid.tetrahedra().collect();
        let mut sites: Vec<DVec3> = Vec::new();
        for _ in 0..count {
            let candidates = (0..CANDIDATES).map(|_| {
                let (mut site, middle) = (point_in(&tetrahedra, &mut self.random), self.middle[self.thin]);
                site[self.thin] = middle + (site[self.thin] - middle) * depth;
                let gaps = sites.iter().map(|other| squeeze(site - *other).length_squared());
                (site, gaps.fold(f64::MAX, f64::min))
            });
            let loneliest = candidates.max_by(|a, b| a.1.total_cmp(&b.1));
            sites.extend(loneliest.filter(|(_, gap)| *gap > 0.0).map(|(site, _)| site));
        }
        sites
    }
}

/// Evenly distributed over their volume.
fn point_in(tetrahedra: &[([DVec3; 4], f64)], random: &mut Rng) -> DVec3 {
    let mut left = random.f64() * tetrahedra.iter().map(|(_, volume)| volume).sum::<f64>();
    let chosen = tetrahedra.iter().find(|(_, volume)| {
        left -= volume;
        left <= 0.0
    });
    let [a, b, c, d] = chosen.or(tetrahedra.last()).map_or([DVec3::ZERO; 4], |(corners, _)| *corners);
    let mut cuts = [random.f64(), random.f64(), random.f64()];
    cuts.sort_by(f64::total_cmp);
    a * cuts[0] + b * (cuts[1] - cuts[0]) + c * (cuts[2] - cuts[1]) + d * (1.0 - cuts[2])
}
