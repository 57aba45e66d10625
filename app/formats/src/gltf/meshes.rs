//! Primitives and their skins.

use super::document::{Node, Primitive, present};
use super::draco::Decoded;
use super::{File, materials};
use crate::error::{Fault, Parsed, item};
use crate::surface::Influences;
use crate::{Mesh, Rig, SkinJoint, limits};
use glam::{Affine3A, Mat4};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;
/// Sets of four joints that are read for a vertex, before all but the strongest are dropped.
const MOST_JOINT_SETS: usize = 8;

/// One primitive, as one node shows it.
struct Instance<'a> {
    file: &'a File<'a>,
    node: usize,
    primitive: &'a Primitive,
    skin: Option<usize>,
    name: String,
    place: String,
    vertices: usize,
    triangles: usize,
    draco: Option<Decoded<'a>>,
}

/// The skin that moves a primitive, unless it is rigid.
pub(super) fn skin_of(node: &Node, primitive: &Primitive) -> Option<usize> {
    node.skin.filter(|_| attribute(primitive, "JOINTS_0").and(attribute(primitive, "WEIGHTS_0")).is_some())
}

fn attribute(primitive: &Primitive, name: &str) -> Option<usize> {
    present(primitive.attributes.get(name).copied())
}

pub(super) fn read(file: &File, rig: &mut Rig) -> Parsed<()> {
    let mut morphs = super::morphs::Morphs::default();
    for mut instance in instances(file, &mut rig.warnings)? {
        if let Some(extension) = &instance.primitive.extensions.draco {
            let bytes = file.views.get(extension.buffer_view, &instance.place)?;
            let decoded =
                Decoded::new(extension, bytes, instance.vertices, instance.triangles, &instance.place)?;
            instance.vertices = decoded.vertices();
            instance.draco = Some(decoded);
        }
        let mut mesh = instance.read()?;
        morphs.add(file, instance.node, instance.primitive, &mut mesh, rig);
        mesh.finish()?;
        if !mesh.indices.is_empty() {
            rig.meshes.push(mesh);
        }
    }
    morphs.read_tracks(file, rig);
    Ok(())
}

/// Everything that will be read, counted against the limits first.
fn instances<'a>(file: &'a File, warnings: &mut Vec<String>) -> Parsed<Vec<Instance<'a>>> {
    let document = &file.document;
    let (mut instances, mut has_lines) = (Vec::new(), false);
    let (mut all_primitives, mut all_vertices, mut all_triangles, mut all_joints) = (0, 0, 0, 0);
    for (index, node) in document.nodes.iter().enumerate().filter(|(index, _)| file.scene.shown[*index]) {
        let Some(mesh) = node.mesh else { continue };
        let declared = item(&document.meshes, mesh, "mesh", format_args!("node {index}"))?;
        limits::MESHES.spend(&mut all_primitives, declared.primitives.len())?;
        let name = node.name.clone().or(declared.name.clone()).unwrap_or_else(|| format!("#{index}"));
        for primitive in &declared.primitives {
            let place = format!("mesh \"{name}\"");
            let mode = primitive.mode.unwrap_or(TRIANGLES);
            has_lines |= mode < TRIANGLES;
            let Some(positions) = attribute(primitive, "POSITION").filter(|_| mode >= TRIANGLES) else {
                continue;
            };
            let vertices = file.accessor(positions, &place)?.count;
            let indices =
                present(primitive.indices).map(|indices| file.accessor(indices, &place)).transpose()?;
            let corners = indices.map_or(vertices, |indices| indices.count);
            limits::VERTICES.spend(&mut all_vertices, vertices)?;
            let triangles = if mode == TRIANGLES { corners / 3 } else { corners };
            limits::TRIANGLES.spend(&mut all_triangles, triangles)?;
            let skin = skin_of(node, primitive);
            if let Some(skin) = skin {
                let joints = item(&document.skins, skin, "skin", &place)?.joints.len();
                limits::BONES.validate(joints)?;
                limits::SKIN_JOINTS.spend(&mut all_joints, joints)?;
            }
            instances.push(Instance {
                file,
                node: index,
                primitive,
                skin,
                name: name.clone(),
                place,
                vertices,
                triangles,
                draco: None,
            });
        }
    }
    if has_lines {
        warnings.push("Points and lines are left out: only triangles are drawn.".to_owned());
    }
    Ok(instances)
}

impl Instance<'_> {
    fn read(&self) -> Parsed<Mesh> {
        let document = &self.file.document;
        let material = present(self.primitive.material);
        let declared =
            material.map(|index| item(&document.materials, index, "material", &self.place)).transpose()?;
        let (uv_set, image_from_uv) = materials::uv_mapping(declared);
        let uvs = self.values(&format!("TEXCOORD_{uv_set}"))?;
        let mut mesh = Mesh {
            name: self.name.clone(),
            positions: self.values("POSITION")?,
            normals: self.values("NORMAL")?,
            uvs: uvs.into_iter().map(|uv| image_from_uv.transform_point2(uv.into()).into()).collect(),
            colors: self.colors()?,
            indices: self.triangles()?,
            material,
            ..Mesh::default()
        };
        if let Some(skin) = self.skin {
            mesh.skin = self.skin_joints(skin)?;
            mesh.set_influences(self.influences(&mesh.skin)?.into_iter().map(|vertex| vertex.normalised()));
        } else {
            mesh.skin_rigidly(self.file.hierarchy.anchor(self.node).ok_or(Fault::NoSkeleton)?);
        }
        Ok(mesh)
    }

    /// One item per vertex, or none if the primitive lacks the attribute.
    fn values<const N: usize>(&self, name: &str) -> Parsed<Vec<[f32; N]>> {
        let Some(index) = attribute(self.primitive, name) else { return Ok(Vec::new()) };
        let place = format!("{}, {name}", self.place);
        let accessor = self.file.accessor(index, &place)?;
        if let Some(draco) = &self.draco
            && let Some(values) = draco.values(name, accessor, &place)?
        {
            return Ok(values);
        }
        let reason = format_args!("it has {} values for {} vertices", accessor.count, self.vertices);
        Fault::unless(accessor.count == self.vertices, &place, reason)?;
        self.file.floats(index, &place)
    }

    fn colors(&self) -> Parsed<Vec<[f32; 4]>> {
        let accessor =
            attribute(self.primitive, "COLOR_0").and_then(|index| self.file.document.accessors.get(index));
        if accessor.is_some_and(|accessor| accessor.shape == "VEC3") {
            return Ok(self.values("COLOR_0")?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect());
        }
        self.values("COLOR_0")
    }

    fn triangles(&self) -> Parsed<Vec<u32>> {
        if let Some(draco) = &self.draco {
            return Ok(draco.indices());
        }
        let mut corners = match present(self.primitive.indices) {
            Some(indices) => self.file.integers(indices, &self.place)?,
            None => (0..self.vertices as u32).collect(),
        };
        let runs = corners.windows(3);
        Ok(match self.primitive.mode.unwrap_or(TRIANGLES) {
            STRIP => runs
                .enumerate()
                .flat_map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]])
                .collect(),
            FAN => runs.flat_map(|run| [run[1], run[2], corners[0]]).collect(),
            _ => {
                corners.truncate(corners.len() / 3 * 3);
                corners
            }
        })
    }

    fn skin_joints(&self, index: usize) -> Parsed<Vec<SkinJoint>> {
        let skin = &self.file.document.skins[index];
        let place = format!("skin {index}");
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => {
                limits::BONES.validate(self.file.accessor(accessor, &place)?.count)?;
                self.file.floats::<16>(accessor, &place)?
            }
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        let (joints, found) = (skin.joints.len(), matrices.len());
        let reason = format_args!("it has {joints} joints and {found} inverse bind matrices");
        Fault::unless(joints > 0 && found >= joints, place, reason)?;
        let joint = |(&node, matrix)| {
            let bone_from_mesh = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
            Ok(SkinJoint { bone: self.file.hierarchy.bone(node).ok_or(Fault::NoSkeleton)?, bone_from_mesh })
        };
        skin.joints.iter().zip(&matrices).map(joint).collect()
    }

    fn influences(&self, skin: &[SkinJoint]) -> Parsed<Vec<Influences>> {
        let mut influences = vec![Influences::default(); self.vertices];
        for set in 0..MOST_JOINT_SETS {
            let joints = self.values::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.values::<4>(&format!("WEIGHTS_{set}"))?;
            for (slot, (&joint, &weight)) in
                joints.as_flattened().iter().zip(weights.as_flattened()).enumerate()
            {
                let vertex = slot / 4;
                let reason = format_args!("a weight of vertex {vertex} is NaN or infinite");
                Fault::unless(weight.is_finite(), &self.place, reason)?;
                if weight > 0.0 {
                    item(skin, joint as usize, "joint", format_args!("{}, vertex {vertex}", self.place))?;
                    influences[vertex].add(joint as u16, weight);
                }
            }
        }
        Ok(influences)
    }
}
