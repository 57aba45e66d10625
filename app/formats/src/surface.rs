//! Brings meshes and images from any format to what [`Mesh`] and [`Image`] promise.

use crate::error::{Fault, Parsed};
use crate::files::Linked;
use crate::{Image, MAX_INFLUENCES, Mesh, Morph, Rig, SkinJoint, limits};
use glam::Vec3;
use std::collections::HashSet;
use std::io::Cursor;

/// The strongest influences on one vertex.
#[derive(Debug, Clone, Copy, Default)]
pub struct Influences {
    pub joints: [u16; MAX_INFLUENCES],
    pub weights: [f32; MAX_INFLUENCES],
}

impl Influences {
    /// Adds weight to a joint. Weights that are not positive are ignored.
    pub fn add(&mut self, joint: u16, weight: f32) {
        if !(weight > 0.0 && weight.is_finite()) {
            return;
        }
        let same = (0..MAX_INFLUENCES).find(|&slot| self.joints[slot] == joint && self.weights[slot] > 0.0);
        let total = weight + same.map_or(0.0, |slot| self.weights[slot]);
        let mut slot = same.unwrap_or(MAX_INFLUENCES - 1);
        if total <= self.weights[slot] {
            return;
        }
        while slot > 0 && self.weights[slot - 1] < total {
            (self.joints[slot], self.weights[slot]) = (self.joints[slot - 1], self.weights[slot - 1]);
            slot -= 1;
        }
        (self.joints[slot], self.weights[slot]) = (joint, total);
    }

    /// With weights that sum to 1. A vertex that nothing moves goes wholly to the first joint.
    pub(crate) fn normalised(mut self) -> Self {
        let sum: f32 = self.weights.iter().sum();
        if sum.is_normal() {
            self.weights = self.weights.map(|weight| weight / sum);
        } else {
            self = Self::default();
            self.add(0, 1.0);
        }
        self
    }
}

impl Mesh {
    /// Its positions and normals with each morph's weight changed by so much. `None` if that moves nothing.
    pub fn morphed(&self, change: impl Fn(usize) -> f32) -> Option<[Vec<[f32; 3]>; 2]> {
        let mut moving = self.targets.iter().filter(|target| change(target.morph).is_normal()).peekable();
        moving.peek()?;
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        for target in moving {
            let weight = change(target.morph);
            for &(vertex, shift, turn) in &target.offsets {
                for (values, offset) in [(&mut positions, shift), (&mut normals, turn)] {
                    if let Some(value) = values.get_mut(vertex as usize) {
                        *value = (Vec3::from(*value) + offset * weight).into();
                    }
                }
            }
        }
        Some([positions, normals])
    }

    pub(crate) fn take_usual_weights(&mut self, morphs: &[Morph]) {
        if let Some(morphed) = self.morphed(|morph| morphs[morph].usual) {
            [self.positions, self.normals] = morphed;
        }
    }

    pub(crate) fn set_influences(&mut self, influences: impl Iterator<Item = Influences>) {
        (self.joints, self.weights) = influences.map(|vertex| (vertex.joints, vertex.weights)).unzip();
    }

    pub(crate) fn skin_rigidly(&mut self, anchor: SkinJoint) {
        self.skin = vec![anchor];
        self.set_influences(std::iter::repeat_n(Influences::default().normalised(), self.positions.len()));
    }

    /// Refuses what cannot be drawn, and makes the normals that are missing or have no length.
    pub(crate) fn finish(&mut self) -> Parsed<()> {
        let (place, count) = (format_args!("mesh \"{}\"", self.name), self.positions.len());
        if let Some(vertex) = self.positions.iter().position(|&position| !Vec3::from(position).is_finite()) {
            return Err(Fault::invalid(place, format!("vertex {vertex} is NaN or infinite")));
        }
        if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            let reason = format!("vertex index {index} is out of range, as there are {count}");
            return Err(Fault::invalid(place, reason));
        }
        let is_finite = self.skin.iter().all(|joint| joint.bone_from_mesh.is_finite());
        Fault::unless(is_finite, place, "an inverse bind matrix is NaN or infinite")?;
        let decoration = self.uvs.iter_mut().flatten().chain(self.colors.iter_mut().flatten());
        decoration.filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        self.normals.resize(count, [0.0; 3]);
        let mut smooth = None;
        for (vertex, normal) in self.normals.iter_mut().enumerate() {
            let computed =
                || smooth.get_or_insert_with(|| smooth_normals(&self.positions, &self.indices))[vertex];
            *normal = Vec3::from(*normal).try_normalize().map_or_else(computed, Into::into);
        }
        Ok(())
    }
}

/// One for each position. Each triangle counts by its area, and all its indices must be in range.
pub fn smooth_normals(positions: &[[f32; 3]], indices: &[u32]) -> Vec<[f32; 3]> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| Vec3::from(positions[index as usize]));
        triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y).to_array()).collect()
}

pub(crate) const COARSER_LEFT_OUT: &str = "Only the finest level of detail is shown and fitted.";

impl Rig {
    /// Engines take `Body_LOD1` for a coarser twin of `Body_LOD0`.
    pub(crate) fn drop_coarser_meshes(&mut self) {
        let level = |mesh: &Mesh| {
            let name = mesh.name.to_ascii_lowercase();
            let (stem, number) = name.rsplit_once("_lod")?;
            Some((stem.to_owned(), number.parse::<u8>().ok()?))
        };
        let finest: HashSet<String> =
            self.meshes.iter().filter_map(level).filter(|it| it.1 == 0).map(|it| it.0).collect();
        let count = self.meshes.len();
        self.meshes
            .retain(|mesh| level(mesh).is_none_or(|(stem, level)| level == 0 || !finest.contains(&stem)));
        if self.meshes.len() < count {
            self.warn_once(COARSER_LEFT_OUT);
        }
    }

    pub(crate) fn warn_once(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    /// Gives the image's index. One that could not be read is left out, with a warning.
    pub(crate) fn add_image(&mut self, name: &str, image: Parsed<Linked>) -> Option<usize> {
        let skip = |fault| self.warnings.push(format!("The texture \"{name}\" is left out: {fault}."));
        let Linked { bytes, file } = image.and_then(validate_header).map_err(skip).ok()?;
        self.images.push(Image { name: name.to_owned(), encoded: bytes, file });
        Some(self.images.len() - 1)
    }
}

/// So that the renderer meets no surprise of format or size.
fn validate_header(image: Linked) -> Parsed<Linked> {
    let reader = image::ImageReader::new(Cursor::new(&image.bytes)).with_guessed_format().ok();
    let size = reader.and_then(|reader| reader.into_dimensions().ok());
    let (width, height) =
        size.ok_or_else(|| Fault::invalid("its data", "it is not a whole PNG, JPEG or WebP"))?;
    limits::IMAGE_SIDE.validate(width.max(height) as usize)?;
    Ok(image)
}

/// A colour channel or other share, forced into 0–1.
pub(crate) fn share(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}
