//! Capes, flags and their poles.

use super::things::prop;
use super::{Layer, Moment};
use glam::Vec3;
use std::sync::Arc;
use tonus_core::authoring::{Rigid, Shape};
use tonus_lab::model::cloth::Cloth;
use tonus_render::{Color, Geometry, Scene};

const POLE: Color = [104, 76, 52, 255];

/// A cloth's points in the world, with a colour for each.
fn geometry(cloth: &Cloth, points: &[[f32; 3]], colors: impl Iterator<Item = [u8; 3]>) -> Arc<Geometry> {
    let colors = colors.take(points.len()).map(|[red, green, blue]| [red, green, blue, 255]).collect();
    Geometry::new(points.to_vec(), Vec::new(), colors, cloth.triangles().as_flattened().to_vec()).into()
}

impl Moment<'_> {
    /// Keyframes have no cloth.
    pub(super) fn add_cloths(&self, layer: Layer, scene: &mut Scene) {
        for (take, frame) in self.characters().filter(|_| layer != Layer::Ghost) {
            for (cloth, points) in take.cloths(frame) {
                // One that moves a mesh is seen only while it is painted.
                let seen = if cloth.mesh().is_some() { &[] } else { points };
                scene.cloths.push(geometry(cloth, seen, std::iter::repeat(cloth.color())));
                if let Some(pole) = cloth.pole(&frame.drawn) {
                    let shape = Shape::Capsule { a: pole.ends[0], b: pole.ends[1], radius: pole.radius };
                    scene.primitives.push(prop(shape, Rigid::IDENTITY, POLE));
                }
            }
        }
    }

    /// The first character's cloth of this name: its place among the take's, itself, and its points.
    pub fn cloth(&self, name: &str) -> Option<(usize, &Cloth, &[[f32; 3]])> {
        let mut cloths = self.drawable.take.cloths(&self.frame).enumerate();
        cloths
            .find(|(_, (cloth, _))| cloth.name() == name)
            .map(|(index, (cloth, points))| (index, cloth, points))
    }

    /// Colours that cloth in this moment's scene by a value from 0 to 1 for each point.
    pub fn heat_cloth(&self, name: &str, heats: &[f32], scene: &mut Scene) {
        if let Some((index, cloth, points)) = self.cloth(name).filter(|it| it.2.len() == heats.len())
            && let Some(shown) = scene.cloths.get_mut(index)
        {
            *shown = geometry(cloth, points, heats.iter().copied().map(tonus_render::heat_color));
            let meshes = self.drawable.take.shot.library.source.rig.meshes.iter().enumerate();
            let own = meshes.filter(|(_, mesh)| cloth.mesh() == Some(&mesh.name)).map(|(place, _)| place);
            if let Some(character) = scene.characters.first_mut() {
                character.posed.hidden.extend(own);
            }
        }
    }

    pub(super) fn cloth_outline(&self) -> impl Iterator<Item = Vec3> {
        self.frame.cloths.iter().flatten().copied().map(Vec3::from)
    }
}
