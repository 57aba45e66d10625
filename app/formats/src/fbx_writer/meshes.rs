//! Meshes with their skins.

use super::bind_pose::BindPose;
use super::nodes::Nodes;
use super::record::{INT, Id, Objects, Record, SCENE, field, matrix, properties, property};
use crate::Mesh;
use glam::{DAffine3, DVec3, Vec3};
use std::collections::{BTreeMap, HashMap, HashSet};

/// `ids` are the nodes' objects. Every mesh stands at the origin, with its vertices where they are when it is bound.
pub(super) fn write(nodes: &Nodes, ids: &[Id], materials: &[Id], pose: &mut BindPose, objects: &mut Objects) {
    let mut names: HashSet<String> = nodes.list.iter().map(|node| node.name.clone()).collect();
    // A file has one bind pose, which the meshes with the most joints decide.
    let mut meshes: Vec<&Mesh> = nodes.rig.meshes.iter().collect();
    meshes.sort_by_key(|mesh| std::cmp::Reverse(mesh.skin.len()));
    for mesh in meshes {
        let joints = joints_of(mesh, nodes);
        let anchors = joints.values().filter_map(|joint| Some((pose.bound[joint.node]?, joint)));
        let anchor = anchors
            .chain(joints.values().min_by_key(|joint| joint.node).map(|joint| (pose.rest[joint.node], joint)))
            .next();
        let file_from_mesh = anchor.map_or(DAffine3::IDENTITY, |(frame, joint)| frame * joint.node_from_mesh);
        let stem = if mesh.name.is_empty() { "mesh" } else { &mesh.name };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = std::iter::once(stem.to_owned())
            .chain(numbered)
            .find(|name| names.insert(name.clone()))
            .unwrap_or_default();

        let points = Points::of(mesh);
        let contents = [field("Version", 232), properties([property("DefaultAttributeIndex", INT, 0)])];
        let model = objects.add(["Model", "Model", "Mesh"], &name, contents);
        objects.connect(model, SCENE);
        let geometry =
            objects.add(["Geometry", "Geometry", "Mesh"], &name, geometry(mesh, &points, file_from_mesh));
        objects.connect(geometry, model);
        mesh.material.into_iter().for_each(|material| objects.connect(materials[material], model));
        let skin = objects.add(["Deformer", "Deformer", "Skin"], &name, [field("Version", 101)]);
        objects.connect(skin, geometry);
        for (joint, (indices, weights)) in points.weights(mesh) {
            let Some(&Joint { node, node_from_mesh }) = joints.get(&joint) else { continue };
            let frame = file_from_mesh * node_from_mesh.inverse();
            pose.bound[node].get_or_insert(frame);
            let frame = pose.loosened(node, frame);
            let contents = [
                field("Version", 100),
                field("Indexes", indices),
                field("Weights", weights),
                matrix("Transform", frame.inverse()),
                matrix("TransformLink", frame),
                matrix("TransformAssociateModel", pose.armature(nodes, node)),
            ];
            let cluster =
                objects.add(["Deformer", "SubDeformer", "Cluster"], &nodes.list[node].name, contents);
            objects.connect(cluster, skin);
            objects.connect(ids[node], cluster);
        }
        pose.meshes.push(model);
    }
}

struct Joint {
    node: usize,
    node_from_mesh: DAffine3,
}

/// Those that move a vertex, by their place in the mesh's skin. One that is bound with no size moves none.
fn joints_of(mesh: &Mesh, nodes: &Nodes) -> BTreeMap<u16, Joint> {
    let pairs = mesh.joints.as_flattened().iter().zip(mesh.weights.as_flattened());
    let used: HashSet<u16> = pairs.filter(|(_, weight)| **weight > 0.0).map(|(joint, _)| *joint).collect();
    let joint = |index: u16| {
        let joint = &mesh.skin[usize::from(index)];
        let node_from_mesh = nodes.frame_from_bone(joint.bone) * joint.bone_from_mesh.as_daffine3();
        node_from_mesh
            .inverse()
            .is_finite()
            .then(|| (index, Joint { node: nodes.node_of[joint.bone], node_from_mesh }))
    };
    used.into_iter().filter_map(joint).collect()
}

/// FBX's control points. Vertices that differ only in their normal, colour or texture coordinates share one.
struct Points {
    /// A vertex of each.
    vertices: Vec<usize>,
    of_vertex: Vec<i32>,
}

impl Points {
    fn of(mesh: &Mesh) -> Self {
        let (mut known, mut vertices) = (HashMap::new(), Vec::new());
        let point_of = |vertex: usize| {
            let key = (
                mesh.positions[vertex].map(f32::to_bits),
                mesh.joints[vertex],
                mesh.weights[vertex].map(f32::to_bits),
            );
            *known.entry(key).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as i32 - 1
            })
        };
        let of_vertex = (0..mesh.positions.len()).map(point_of).collect();
        Self { vertices, of_vertex }
    }

    /// By joint, the points that it moves and their weights.
    fn weights(&self, mesh: &Mesh) -> BTreeMap<u16, (Vec<i32>, Vec<f64>)> {
        let mut moved = BTreeMap::<u16, (Vec<i32>, Vec<f64>)>::new();
        for (point, &vertex) in (0..).zip(&self.vertices) {
            for (joint, weight) in
                mesh.joints[vertex].into_iter().zip(mesh.weights[vertex]).filter(|it| it.1 > 0.0)
            {
                moved.entry(joint).or_default().extend([(point, f64::from(weight))]);
            }
        }
        moved
    }
}

fn geometry(mesh: &Mesh, points: &Points, file_from_mesh: DAffine3) -> Vec<Record> {
    let place = |&vertex: &usize| {
        file_from_mesh.transform_point3(Vec3::from(mesh.positions[vertex]).as_dvec3()).to_array()
    };
    let turn = file_from_mesh.matrix3.inverse().transpose();
    let normal = |&corner: &i32| {
        (turn * Vec3::from(mesh.normals[corner as usize]).as_dvec3()).normalize_or(DVec3::Y).to_array()
    };
    // A mirror would turn each triangle inside out.
    let order = if turn.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let corners: Vec<i32> = mesh
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .flat_map(|triangle| order.map(|corner| triangle[corner] as i32))
        .collect();
    // The last point of a polygon has its bits inverted.
    let polygons = corners.as_chunks::<3>().0.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| points.of_vertex[vertex as usize]);
        [a, b, !c]
    });
    let by_corner = |name, label| element(name, label, "ByPolygonVertex", "IndexToDirect");
    let normals = field("Normals", corners.iter().flat_map(normal).collect::<Vec<_>>());
    let mut layers = vec![element("LayerElementNormal", "", "ByPolygonVertex", "Direct").with([normals])];
    if !mesh.uvs.is_empty() {
        // FBX's coordinates start at the bottom left, and ours at the top left.
        let uvs: Vec<f64> = mesh.uvs.iter().flat_map(|&[u, v]| [u, 1.0 - v].map(f64::from)).collect();
        layers.push(
            by_corner("LayerElementUV", "map1").with([field("UV", uvs), field("UVIndex", corners.clone())]),
        );
    }
    if !mesh.colors.is_empty() {
        let colors: Vec<f64> = mesh.colors.as_flattened().iter().copied().map(f64::from).collect();
        let data = [field("Colors", colors), field("ColorIndex", corners.clone())];
        layers.push(by_corner("LayerElementColor", "colorSet1").with(data));
    }
    if mesh.material.is_some() {
        let all_same = element("LayerElementMaterial", "", "AllSame", "IndexToDirect");
        layers.push(all_same.with([field("Materials", vec![0])]));
    }
    let listed = layers.iter().map(|element| {
        Record::new("LayerElement").with([field("Type", element.name), field("TypedIndex", 0)])
    });
    let layer = field("Layer", 0).with([field("Version", 100)]).with(listed);
    let shape = [
        field("GeometryVersion", 124),
        field("Vertices", points.vertices.iter().flat_map(place).collect::<Vec<_>>()),
        field("PolygonVertexIndex", polygons.collect::<Vec<_>>()),
    ];
    shape.into_iter().chain(layers).chain([layer]).collect()
}

/// The head of one kind of data on a mesh: what it is given for, and how it is looked up.
fn element(name: &'static str, label: &str, mapping: &str, reference: &str) -> Record {
    field(name, 0).with([
        field("Version", 101),
        field("Name", label),
        field("MappingInformationType", mapping),
        field("ReferenceInformationType", reference),
    ])
}
