//! Skinned meshes: lit, as ghosts, and as depth alone.

use super::view::{DEPTH_ONLY, Lens, OPAQUE, TRANSLUCENT, View, program, unit_color};
use crate::heat::HEAT_STOPS;
use crate::{Color, Figure, Look, Model, RenderError, Scene};
use image::RgbaImage;
use std::sync::{Arc, Weak};
use three_d::{
    Context, ElementBuffer, Interpolation, Mipmap, Program, RenderStates, Texture2D, VertexBuffer, Wrapping,
};
use tonus_formats::{Material, Mesh};

/// A joint takes four texels: three rows of its matrix, then its heat and highlight. `skin.vert` agrees.
const JOINTS_PER_ROW: usize = 64;
/// How far a ghost is pushed from the eye, in character heights, so that a character in the same place wins.
const GHOST_SETBACK: f32 = 0.006;

pub(super) struct Skins {
    context: Context,
    lit: Program,
    ghost: Program,
    depth: Program,
    cutout_depth: Program,
    white: Texture2D,
    models: Vec<Uploaded>,
}

struct Uploaded {
    model: Weak<Model>,
    parts: Vec<Part>,
    textures: Vec<Option<Texture2D>>,
}

struct Part {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    uvs: VertexBuffer<[f32; 2]>,
    /// Colours, then the joints and weights in two halves each.
    quads: [(&'static str, VertexBuffer<[f32; 4]>); 5],
    indices: ElementBuffer<u32>,
    material: Material,
}

/// An uploaded model with one pose's joints.
pub(super) struct Posed<'a> {
    uploaded: &'a Uploaded,
    joints: Texture2D,
    shows_materials: bool,
    shows_heat: bool,
}

impl Skins {
    pub fn new(context: &Context) -> Result<Self, RenderError> {
        let skinned = |fragment: &str| program(context, include_str!("../shaders/skin.vert"), fragment);
        let with_material = |main: &str| skinned(&[include_str!("../shaders/material.glsl"), main].concat());
        Ok(Self {
            context: context.clone(),
            lit: with_material(include_str!("../shaders/skin.frag"))?,
            ghost: with_material(include_str!("../shaders/ghost.frag"))?,
            depth: skinned(include_str!("../shaders/depth.frag"))?,
            cutout_depth: with_material("void main() { base_color(); }")?,
            white: texture(context, &RgbaImage::from_pixel(1, 1, [255; 4].into())),
            models: Vec::new(),
        })
    }

    /// Uploads the scene's new models, and frees those that nobody holds any more.
    pub fn upload(&mut self, scene: &Scene) {
        self.models.retain(|uploaded| uploaded.model.strong_count() > 0);
        let characters = scene.characters.iter().map(|character| &character.figure);
        for Figure { model, .. } in characters.chain(scene.ghosts.iter().map(|ghost| &ghost.figure)) {
            if self.find(model).is_none() {
                self.models.push(Uploaded::new(&self.context, model));
            }
        }
    }

    fn find(&self, model: &Arc<Model>) -> Option<&Uploaded> {
        self.models.iter().find(|uploaded| uploaded.model.as_ptr() == Arc::as_ptr(model))
    }

    pub fn pose(&self, figure: &Figure, look: &Look, highlight: &[f32]) -> Option<Posed<'_>> {
        let heat = if let Look::Heat(heat) = look { heat.as_slice() } else { &[] };
        let mut texels: Vec<[f32; 4]> = Vec::new();
        for joint in figure.model.meshes.iter().flat_map(|mesh| &mesh.skin) {
            let columns = (figure.world_from_bone(joint.bone) * joint.bone_from_mesh).to_cols_array_2d();
            texels.extend([0, 1, 2].map(|row| columns.map(|column| column[row])));
            let of_bone = |values: &[f32]| values.get(joint.bone).copied().unwrap_or_default();
            texels.push([of_bone(heat), of_bone(highlight), 0.0, 0.0]);
        }
        let width = 4 * JOINTS_PER_ROW;
        let rows = texels.len().div_ceil(width).max(1);
        texels.resize(rows * width, [0.0; 4]);
        let (nearest, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        let (width, rows) = (width as u32, rows as u32);
        let joints = Texture2D::new_empty::<[f32; 4]>(
            &self.context,
            width,
            rows,
            nearest,
            nearest,
            None,
            clamp,
            clamp,
        );
        joints.fill(&texels);
        Some(Posed {
            uploaded: self.find(&figure.model)?,
            joints,
            shows_materials: *look == Look::Materials,
            shows_heat: !heat.is_empty(),
        })
    }

    pub fn draw_lit(&self, posed: &Posed, view: &View) {
        view.bind(&self.lit);
        let stops = HEAT_STOPS.map(|stop| three_d::Vec3::from(stop.map(|part| f32::from(part) / 255.0)));
        self.lit.use_uniform_array("heat_stops", &stops);
        self.lit.use_uniform("heat_share", f32::from(posed.shows_heat));
        self.lit.use_uniform("material_share", f32::from(posed.shows_materials));
        posed
            .uploaded
            .parts
            .iter()
            .for_each(|part| self.draw_part(&self.lit, posed, part, OPAQUE, view.lens));
    }

    pub fn draw_depth(&self, posed: &Posed, lens: Lens) {
        for part in &posed.uploaded.parts {
            let program = if part.material.alpha_cutoff.is_some() { &self.cutout_depth } else { &self.depth };
            self.draw_part(program, posed, part, DEPTH_ONLY, lens);
        }
    }

    /// Depth goes first, so that only the ghost's nearest surface is tinted.
    pub fn draw_ghost(&self, posed: &Posed, color: Color, share: f32, view: &View) {
        view.bind(&self.ghost);
        let [red, green, blue, alpha] = unit_color(color);
        self.ghost.use_uniform("tint", three_d::vec4(red, green, blue, alpha * share));
        self.ghost.use_uniform("setback", GHOST_SETBACK * view.scene.height);
        for states in [DEPTH_ONLY, TRANSLUCENT] {
            posed
                .uploaded
                .parts
                .iter()
                .for_each(|part| self.draw_part(&self.ghost, posed, part, states, view.lens));
        }
    }

    fn draw_part(&self, program: &Program, posed: &Posed, part: &Part, states: RenderStates, lens: Lens) {
        lens.bind(program);
        program.use_texture("joint_texels", &posed.joints);
        let material = &part.material;
        if program.requires_uniform("material_image") {
            let image =
                material.base_color_image.and_then(|index| posed.uploaded.textures.get(index)?.as_ref());
            program.use_texture("material_image", image.unwrap_or(&self.white));
            program.use_uniform("material_color", three_d::Vec4::from(material.base_color));
            program.use_uniform("alpha_cutoff", material.alpha_cutoff.unwrap_or(-1.0));
        }
        program.use_uniform_if_required("metallic", material.metallic);
        program.use_uniform_if_required("roughness", material.roughness);
        program.use_uniform_if_required("emissive", three_d::Vec3::from(material.emissive));
        program.use_vertex_attribute("position", &part.positions);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &part.normals);
        }
        if program.requires_attribute("uv") {
            program.use_vertex_attribute("uv", &part.uvs);
        }
        for (name, buffer) in part.quads.iter().filter(|(name, _)| program.requires_attribute(name)) {
            program.use_vertex_attribute(name, buffer);
        }
        program.draw_elements(states, lens.viewport, &part.indices);
    }
}

impl Uploaded {
    fn new(context: &Context, model: &Arc<Model>) -> Self {
        let mut first_joint = 0;
        let parts = model.meshes.iter().map(|mesh| {
            let material = mesh.material.and_then(|index| model.materials.get(index));
            let part = Part::new(context, mesh, first_joint, material.cloned().unwrap_or_default());
            first_joint += mesh.skin.len();
            part
        });
        Self {
            model: Arc::downgrade(model),
            parts: parts.collect(),
            textures: model.images.iter().map(|image| Some(texture(context, image.as_ref()?))).collect(),
        }
    }
}

impl Part {
    fn new(context: &Context, mesh: &Mesh, first_joint: usize, material: Material) -> Self {
        let count = mesh.positions.len();
        let quads = |of_vertex: &dyn Fn(usize) -> [f32; 4]| {
            VertexBuffer::new_with_data(context, &(0..count).map(of_vertex).collect::<Vec<_>>())
        };
        let joints = |from: usize| {
            let joint =
                |vertex: usize, slot: usize| first_joint + usize::from(mesh.joints[vertex][from + slot]);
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
}

fn texture(context: &Context, image: &RgbaImage) -> Texture2D {
    let (linear, repeat, mipmap) = (Interpolation::Linear, Wrapping::Repeat, Some(Mipmap::default()));
    let (width, height) = image.dimensions();
    let texture =
        Texture2D::new_empty::<[u8; 4]>(context, width, height, linear, linear, mipmap, repeat, repeat);
    texture.fill(image.as_raw().as_chunks::<4>().0);
    texture
}
