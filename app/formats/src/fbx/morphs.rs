//! Blend shapes. Of a channel with in-between shapes, only the last is read.

use super::nodes::vector;
use crate::{Mesh, Morph, MorphTarget, Rig, limits};
use glam::Vec3;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Morphs {
    /// Each channel's index among the rig's morphs, by its element's id.
    pub by_channel: HashMap<u32, usize>,
    /// Vertices gone through so far, once for each target.
    spent: usize,
}

impl Morphs {
    /// Gives its targets to a part of the `polygons`, whose vertices are these control `points`.
    pub(super) fn add(&mut self, polygons: &ufbx::Mesh, points: &[usize], mesh: &mut Mesh, rig: &mut Rig) {
        for channel in polygons.blend_deformers.iter().flat_map(|deformer| &deformer.channels) {
            let Some(shape) = &channel.target_shape else { continue };
            if let Err(fault) = limits::MORPHED.spend(&mut self.spent, points.len().max(shape.num_offsets)) {
                return rig.warn_once(&format!("Blend shapes are left out: {fault}."));
            }
            if channel.keyframes.len() > 1 {
                rig.warn_once(
                    "In-between blend shapes are left out: each channel goes straight to its last shape.",
                );
            }
            let morph = *self.by_channel.entry(channel.element.element_id).or_insert_with(|| {
                let usual = Some(channel.weight as f32).filter(|it| it.is_finite()).unwrap_or(0.0);
                rig.morphs.push(Morph {
                    name: channel.element.name.to_string(),
                    owner: mesh.name.clone(),
                    usual,
                });
                rig.morphs.len() - 1
            });
            let slots: HashMap<usize, usize> =
                shape.offset_vertices.iter().map(|&it| it as usize).zip(0..).collect();
            let offset = |(vertex, point): (u32, &usize)| {
                let slot = *slots.get(point)?;
                let at =
                    |offsets: &[ufbx::Vec3]| offsets.get(slot).map_or(Vec3::ZERO, |&it| vector(it).into());
                Some((vertex, at(&shape.position_offsets), at(&shape.normal_offsets)))
            };
            mesh.targets.push(MorphTarget::new(morph, (0..).zip(points).filter_map(offset)));
        }
        mesh.take_usual_weights(&rig.morphs);
    }
}
