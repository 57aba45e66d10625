//! A model's buffers and textures.

use crate::Model;
use crate::gpu::shading::bind_if_read;
use image::RgbaImage;
use std::collections::HashMap;
use three_d::{Context, ElementBuffer, Interpolation, Mipmap, Program, Texture2D, VertexBuffer, Wrapping};
use tonus_formats::{Material, Mesh, SkinJoint};

pub(super) struct Uploaded {
    pub parts: Vec<Part>,
    pub textures: Vec<Option<Texture2D>>,
    /// Those of all its meshes. Meshes mostly share theirs, and each is listed once.
    pub joints: Vec<SkinJoint>,
}

pub(super) struct Part {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    uvs: VertexBuffer<[f32; 2]>,
    /// Colours, then the joints and weights in two halves each.
    quads: [(&'static str, VertexBuffer<[f32; 4]>); 5],
    pub indices: ElementBuffer<u32>,
    pub material: Material,
}

impl Uploaded {
    pub fn new(context: &Context, model: &Model) -> Self {
        let (mut joints, mut known) = (Vec::new(), HashMap::new());
        let mut slot_of = |joint: &SkinJoint| {
            *known.entry((joint.bone, joint.bone_from_mesh.to_cols_array().map(f32::to_bits))).or_insert_with(
                || {
                    joints.push(*joint);
                    joints.len() - 1
                },
            )
        };
        let parts = model.meshes.iter().map(|mesh| {
            let material = mesh.material.and_then(|index| model.materials.get(index));
            let slots: Vec<usize> = mesh.skin.iter().map(&mut slot_of).collect();
            Part::new(context, mesh, &slots, material.cloned().unwrap_or_default())
        });
        Self {
            parts: parts.collect(),
            textures: model.images.iter().map(|image| Some(texture(context, image.as_ref()?))).collect(),
            joints,
        }
    }
}

impl Part {
    fn new(context: &Context, mesh: &Mesh, slots: &[usize], material: Material) -> Self {
        let count = mesh.positions.len();
        let quads = |of_vertex: &dyn Fn(usize) -> [f32; 4]| {
            VertexBuffer::new_with_data(context, &(0..count).map(of_vertex).collect::<Vec<_>>())
        };
        let joints = |from: usize| {
            let joint = |vertex: usize, slot: usize| {
                slots.get(usize::from(mesh.joints[vertex][from + slot])).copied().unwrap_or(0)
            };
            quads(&|vertex| std::array::from_fn(|slot| joint(vertex, slot) as f32))
        };
        let weights =
            |from: usize| quads(&|vertex| std::array::from_fn(|slot| mesh.weights[vertex][from + slot]));
        let mut uvs = mesh.uvs.clone();
        uvs.resize(count, [0.0; 2]);
        Self {
            positions: VertexBuffer::new_with_data(context, &mesh.positions),
            normals: VertexBuffer::new_with_data(context, &mesh.normals),
            uvs: VertexBuffer::new_with_data(context, &uvs),
            quads: [
                ("color", quads(&|vertex| mesh.colors.get(vertex).copied().unwrap_or([1.0; 4]))),
                ("strong_joints", joints(0)),
                ("weak_joints", joints(4)),
                ("strong_weights", weights(0)),
                ("weak_weights", weights(4)),
            ],
            indices: ElementBuffer::new_with_data(context, &mesh.indices),
            material,
        }
    }

    pub fn bind(&self, program: &Program) {
        program.use_vertex_attribute("position", &self.positions);
        bind_if_read(program, "normal", &self.normals);
        bind_if_read(program, "uv", &self.uvs);
        self.quads.iter().for_each(|(name, buffer)| bind_if_read(program, name, buffer));
    }
}

pub(super) fn texture(context: &Context, image: &RgbaImage) -> Texture2D {
    let (linear, repeat, mipmap) = (Interpolation::Linear, Wrapping::Repeat, Some(Mipmap::default()));
    let (width, height) = image.dimensions();
    let texture =
        Texture2D::new_empty::<[u8; 4]>(context, width, height, linear, linear, mipmap, repeat, repeat);
    texture.fill(image.as_raw().as_chunks::<4>().0);
    texture
}
