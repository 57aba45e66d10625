//! Polygons and their skins, as triangles of one material.

use super::materials;
use super::morphs::Morphs;
use super::nodes::{Order, has_unweighted, matrix, skin, vector, weights};
use crate::error::{Fault, Parsed};
use crate::hierarchy::Hierarchy;
use crate::surface::{COARSER_LEFT_OUT, Influences};
use crate::{Mesh, Rig, SkinJoint, limits};
use glam::Vec3;
use std::collections::HashMap;
use ufbx::SkinningMethod::{BlendedDqLinear, DualQuaternion};

pub(super) fn validate_limits(order: &Order) -> Parsed<()> {
    let (mut parts, mut vertices, mut triangles, mut joints) = (0, 0, 0, 0);
    for mesh in (0..order.nodes.len()).filter_map(|index| order.shown(index)) {
        let clusters = skin(mesh).map_or(0, |skin| skin.clusters.len());
        limits::MESHES.spend(&mut parts, mesh.material_parts.len())?;
        limits::VERTICES.spend(&mut vertices, mesh.num_vertices)?;
        limits::TRIANGLES.spend(&mut triangles, mesh.num_triangles)?;
        limits::BONES.validate(clusters)?;
        limits::SKIN_JOINTS.spend(&mut joints, clusters * mesh.material_parts.len())?;
    }
    Ok(())
}

pub(super) fn read(order: &Order, hierarchy: &Hierarchy, morphs: &mut Morphs, rig: &mut Rig) -> Parsed<()> {
    for (index, node) in order.nodes.iter().enumerate() {
        if node.mesh.is_some() && order.is_coarser[index] {
            rig.warn_once(COARSER_LEFT_OUT);
        }
        let Some(polygons) = order.shown(index) else { continue };
        let anchor = || -> Parsed<SkinJoint> {
            let anchor = hierarchy.anchor(index).ok_or(Fault::NoSkeleton)?;
            Ok(SkinJoint { bone_from_mesh: anchor.bone_from_mesh * matrix(&node.geometry_to_node), ..anchor })
        };
        let is_partly_rigid = skin(polygons).is_some_and(|skin| has_unweighted(polygons, skin));
        if is_partly_rigid {
            let name = &node.element.name;
            rig.warnings
                .push(format!("Some vertices of \"{name}\" have no skin weights, so no clip moves them."));
        }
        for part in polygons.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = node.materials.get(part.index as usize).map(|material| &**material);
            let (mut mesh, points) = triangulate(polygons, part, material);
            mesh.name = node.element.name.to_string();
            morphs.add(polygons, &points, &mut mesh, rig);
            if let Some(skin) = skin(polygons) {
                if matches!(skin.skinning_method, DualQuaternion | BlendedDqLinear) {
                    rig.warn_once("Dual-quaternion skinning is drawn and baked as linear, so twisted joints look thinner.");
                }
                let joint = |cluster: &ufbx::SkinCluster| {
                    let bone = hierarchy.bone(order.index(cluster.bone_node.as_ref()?.element.typed_id)?)?;
                    Some(SkinJoint { bone, bone_from_mesh: matrix(&cluster.geometry_to_bone) })
                };
                let unbound = || {
                    Fault::invalid(format!("mesh \"{}\"", node.element.name), "its skin names a missing bone")
                };
                mesh.skin =
                    skin.clusters.into_iter().map(joint).collect::<Option<_>>().ok_or_else(unbound)?;
                let mut own = 0;
                if is_partly_rigid {
                    let anchor = anchor()?;
                    own = mesh.skin.iter().position(|it| it.bone == anchor.bone).unwrap_or(mesh.skin.len());
                    mesh.skin.extend((own == mesh.skin.len()).then_some(anchor));
                }
                mesh.set_influences(points.into_iter().map(|point| influences(skin, point, own as u16)));
            } else {
                mesh.skin_rigidly(anchor()?);
            }
            mesh.finish()?;
            rig.meshes.push(mesh);
        }
    }
    Ok(())
}

/// A mesh in which equal corners share a vertex, and each vertex's control point.
fn triangulate(
    polygons: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    material: Option<&ufbx::Material>,
) -> (Mesh, Vec<usize>) {
    /// Zero for a corner that has no value.
    fn at<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
        indices.get(corner).and_then(|&index| values.get(index as usize)).copied().unwrap_or_default()
    }
    let ufbx::Mesh { vertex_normal: normals, vertex_color: colors, .. } = polygons;
    let wanted = material.and_then(materials::shown_texture).map(|texture| &*texture.uv_set);
    let set = polygons.uv_sets.iter().find(|set| wanted == Some(&*set.name));
    let uvs = set.map_or(&polygons.vertex_uv, |set| &set.vertex_uv);
    let image_from_uv = materials::image_from_uv(material);
    // Tools leave painting masks in the colours of a textured mesh, and do not show them.
    let has_colors = colors.exists && material.and_then(materials::color_texture).is_none();
    let mut mesh =
        Mesh { material: material.map(|material| material.element.typed_id as usize), ..Mesh::default() };
    let (mut points, mut corners) = (Vec::new(), Vec::new());
    let mut vertex_by_corner = HashMap::new();
    let faces = part.face_indices.iter().filter_map(|&face| polygons.faces.get(face as usize));
    for face in faces.filter(|face| face.num_indices >= 3) {
        ufbx::triangulate_face_vec(&mut corners, polygons, *face);
        for corner in corners.iter().map(|&corner| corner as usize) {
            let point = polygons.vertex_indices.get(corner).map_or(0, |&point| point as usize);
            let normal = vector(at(&normals.values, &normals.indices, corner));
            let uv = at(&uvs.values, &uvs.indices, corner);
            let uv = image_from_uv.transform_point3(Vec3::new(uv.x as f32, uv.y as f32, 0.0));
            let uv = [uv.x, uv.y];
            let color = at(&colors.values, &colors.indices, corner);
            let color = [color.x, color.y, color.z, color.w].map(|part| part as f32);
            let key = (point, normal.map(f32::to_bits), uv.map(f32::to_bits), color.map(f32::to_bits));
            mesh.indices.push(*vertex_by_corner.entry(key).or_insert_with(|| {
                mesh.positions.push(vector(at(&polygons.vertices, &polygons.vertex_indices, corner)));
                mesh.normals.push(normal);
                mesh.uvs.extend(uvs.exists.then_some(uv));
                mesh.colors.extend(has_colors.then_some(color));
                points.push(point);
                points.len() as u32 - 1
            }));
        }
    }
    (mesh, points)
}

/// A point that no bone moves goes to the joint `own`.
fn influences(skin: &ufbx::SkinDeformer, point: usize, own: u16) -> Influences {
    let mut influences = Influences::default();
    weights(skin, point).for_each(|it| influences.add(it.cluster_index as u16, it.weight as f32));
    if influences.weights[0] == 0.0 {
        influences.add(own, 1.0);
    }
    influences.normalised()
}
