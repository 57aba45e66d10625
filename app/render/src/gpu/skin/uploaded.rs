//! A model's buffers and textures.

use crate::Model;
use crate::gpu::attributes::per_vertex;
use crate::gpu::uploads::Triangles;
use image::RgbaImage;
use std::collections::HashMap;
use std::rc::Rc;
use three_d::{Context, ElementBuffer, Interpolation, Mipmap, Texture2D, Wrapping};
use tonus_formats::{Material, Mesh, SkinJoint, Wrap};

pub(super) struct Uploaded {
    pub parts: Vec<Part>,
    /// Those of all its meshes. Meshes mostly share theirs, and each is listed once.
    pub joints: Vec<SkinJoint>,
}

pub(super) struct Part {
    pub triangles: Triangles,
    pub material: Material,
    pub texture: Option<Rc<Texture2D>>,
}

impl Uploaded {
    pub fn new(context: &Context, model: &Model) -> Self {
        let (mut joints, mut known) = (Vec::new(), HashMap::new());
        let mut slot_of = |joint: &SkinJoint| {
            let key = (joint.bone, joint.bone_from_mesh.to_cols_array().map(f32::to_bits));
            *known.entry(key).or_insert_with(|| {
                joints.push(*joint);
                joints.len() - 1
            })
        };
        let mut textures = HashMap::new();
        let parts = model.meshes.iter().map(|mesh| {
            let material: Material =
                mesh.material.and_then(|index| model.materials.get(index)).cloned().unwrap_or_default();
            let slots: Vec<usize> = mesh.skin.iter().map(&mut slot_of).collect();
            let texture = material.base_color_image.and_then(|index| {
                let image = model.images.get(index)?.as_ref()?;
                let upload = || Rc::new(texture(context, image, material.wrap));
                Some(Rc::clone(textures.entry((index, material.wrap)).or_insert_with(upload)))
            });
            Part { triangles: triangles(context, mesh, &slots), material, texture }
        });
        Self { parts: parts.collect(), joints }
    }
}

/// `slots` has the place among the model's joints of each of the mesh's.
fn triangles(gl: &Context, mesh: &Mesh, slots: &[usize]) -> Triangles {
    let slot_of = |joint: u16| slots.get(usize::from(joint)).copied().unwrap_or(0) as f32;
    let joints: Vec<_> = mesh.joints.iter().map(|joints| joints.map(slot_of)).collect();
    // An attribute holds four numbers, and a vertex has eight influences.
    let half = |name, vertices: &[[f32; 8]], half: usize| {
        per_vertex(gl, name, &Vec::from_iter(vertices.iter().map(|eight| eight.as_chunks::<4>().0[half])))
    };
    let (mut uvs, mut colors) = (mesh.uvs.clone(), mesh.colors.clone());
    uvs.resize(mesh.positions.len(), [0.0; 2]);
    colors.resize(mesh.positions.len(), [1.0; 4]);
    let attributes = vec![
        per_vertex(gl, "position", &mesh.positions),
        per_vertex(gl, "normal", &mesh.normals),
        per_vertex(gl, "uv", &uvs),
        per_vertex(gl, "color", &colors),
        half("strong_joints", &joints, 0),
        half("weak_joints", &joints, 1),
        half("strong_weights", &mesh.weights, 0),
        half("weak_weights", &mesh.weights, 1),
    ];
    Triangles { attributes, indices: ElementBuffer::new_with_data(gl, &mesh.indices) }
}

pub(super) fn texture(context: &Context, image: &RgbaImage, wrap: [Wrap; 2]) -> Texture2D {
    let (linear, mipmap) = (Interpolation::Linear, Some(Mipmap::default()));
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => Wrapping::Repeat,
        Wrap::Clamp => Wrapping::ClampToEdge,
        Wrap::Mirror => Wrapping::MirroredRepeat,
    });
    let (width, height) = image.dimensions();
    let texture =
        Texture2D::new_empty::<[u8; 4]>(context, width, height, linear, linear, mipmap, across, down);
    texture.fill(image.as_raw().as_chunks::<4>().0);
    texture
}
