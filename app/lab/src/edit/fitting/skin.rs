//! Shares the skin out between the bodies.

use super::plan::Plan;
use crate::model::anatomy::{Bounds, Label, Part, Role, Word, best};
use crate::model::hierarchy::Hierarchy;
use glam::{DVec2, Vec3};
use itertools::{Itertools, izip};
use tonus_formats::Mesh;

/// Points spread over the whole surface. A low-poly mesh has long stretches with no vertex at all.
const SURFACE_POINTS: f32 = 12_000.0;
/// Per body, of vertices and of surface points each. More would not move a quantile.
const MOST_POINTS: usize = 400;
/// Of the rig's height: how far hair and clothes may stand off a body and still be part of its shape.
const WORN: f32 = 0.02;
/// Irrational steps, which spread points evenly over a square and never fall in with a mesh's rings.
const SPREAD: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);

/// The skin of one body.
pub(super) struct Skin {
    /// Some of its vertices, and some points on its triangles.
    pub points: Vec<Vec3>,
    /// Around all of its vertices.
    pub bounds: Bounds,
}

#[derive(Clone, Copy, PartialEq)]
enum Wear {
    Flesh,
    Dressing,
    Prop,
}

/// Each segment's skin, without props and without what hangs loose.
pub(super) fn skin_per_segment(plan: &Plan) -> Vec<Skin> {
    let geometry = plan.geometry;
    let wear = wear_per_bone(plan);
    let mut flesh = vec![Bounds::EMPTY; plan.segments.len()];
    for (mesh, at) in geometry.rig.meshes.iter().zip(&geometry.skin).filter(|(mesh, _)| !is_worn(mesh)) {
        for (vertex, &point) in at.iter().enumerate() {
            let bone = main_bone(mesh, vertex).filter(|&bone| wear[bone] == Wear::Flesh);
            if let Some(owner) = bone.and_then(|bone| plan.owner[bone]) {
                flesh[owner] = flesh[owner].with(Bounds::of([point]));
            }
        }
    }
    for (index, segment) in plan.segments.iter().enumerate() {
        if let Some(parent) = segment.parent.filter(|_| flesh[index].is_empty()) {
            flesh[index] = flesh[parent].with(Bounds::of([segment.start, segment.end]));
        }
    }
    let held = held_meshes(plan);
    let meshes = || izip!(&geometry.rig.meshes, &geometry.skin, &held).filter(|(.., held)| !**held);
    let owner_at = |mesh: &Mesh, worn: bool, corners: &[(usize, f32)], point: Vec3| {
        let bone = main_bone(mesh, corners[0].0)?;
        let owner = strongest_owner(plan, mesh, corners).filter(|_| point.is_finite())?;
        let close = || {
            flesh[owner].is_empty()
                || point.distance(point.max(flesh[owner].min).min(flesh[owner].max)) < WORN * plan.height
        };
        (wear[bone] == Wear::Flesh && !worn || wear[bone] != Wear::Prop && close()).then_some(owner)
    };

    let mut vertices = vec![Vec::new(); plan.segments.len()];
    let mut surface = vertices.clone();
    let area: f32 = meshes().flat_map(|(mesh, at, _)| triangles(mesh, at)).map(|(_, area)| area).sum();
    let (mut covered, mut count) = (0.0, 0.0);
    for (mesh, at, _) in meshes() {
        let worn = is_worn(mesh);
        for (vertex, &point) in at.iter().enumerate() {
            if let Some(owner) = owner_at(mesh, worn, &[(vertex, 1.0)], point) {
                vertices[owner].push(point);
            }
        }
        for ([a, b, c], own_area) in triangles(mesh, at) {
            covered += f64::from(own_area / area * SURFACE_POINTS);
            while count < covered {
                count += 1.0;
                let square = (SPREAD * count).fract().as_vec2();
                let inside = if square.element_sum() > 1.0 { 1.0 - square } else { square };
                let corners = [(a, 1.0 - inside.element_sum()), (b, inside.x), (c, inside.y)];
                let point = corners.iter().map(|&(vertex, share)| at[vertex] * share).sum();
                if let Some(owner) = owner_at(mesh, worn, &corners, point) {
                    surface[owner].push(point);
                }
            }
        }
    }
    let skin = |(vertices, surface): (Vec<Vec3>, Vec<Vec3>)| {
        // The few vertices of a low-poly mesh are its corners, and are repeated so that they count.
        let surface = resampled(&surface, surface.len());
        let points = [resampled(&vertices, vertices.len().max(surface.len() / 2)), surface].concat();
        Skin { bounds: Bounds::of(vertices), points }
    };
    vertices.into_iter().zip(surface).map(skin).collect()
}

/// The bone that moves a vertex most.
fn main_bone(mesh: &Mesh, vertex: usize) -> Option<usize> {
    Some(mesh.influences(vertex).next()?.0)
}

/// `count` of the points, but no more than [`MOST_POINTS`].
fn resampled(points: &[Vec3], count: usize) -> Vec<Vec3> {
    let pick = |index: usize| points[((index as f64 * SPREAD.x).fract() * points.len() as f64) as usize];
    if points.len() > MOST_POINTS {
        (0..MOST_POINTS).map(pick).collect()
    } else {
        points.iter().copied().cycle().take(count).collect()
    }
}

/// The triangles that have an area, with it.
fn triangles(mesh: &Mesh, at: &[Vec3]) -> impl Iterator<Item = ([usize; 3], f32)> {
    mesh.indices.chunks_exact(3).filter_map(|corners| {
        let [a, b, c] = [0, 1, 2].map(|corner| corners[corner] as usize);
        let area = (at[b] - at[a]).cross(at[c] - at[a]).length() / 2.0;
        area.is_normal().then_some(([a, b, c], area))
    })
}

/// The segment whose bones together move a blend of vertices most.
fn strongest_owner(plan: &Plan, mesh: &Mesh, corners: &[(usize, f32)]) -> Option<usize> {
    let pulls = || {
        corners.iter().flat_map(|&(vertex, share)| {
            mesh.influences(vertex)
                .filter_map(move |(bone, weight)| Some((plan.owner[bone]?, weight * share)))
        })
    };
    let (first, pull) = pulls().next()?;
    let total = |&owner: &usize| pulls().filter(|pull| pull.0 == owner).map(|pull| pull.1).sum();
    if pull > 0.5 { Some(first) } else { best(pulls().map(|pull| pull.0), total) }
}

/// Whether a mesh is named as something worn or carried. One that many bones move is the character in its clothes.
fn is_worn(mesh: &Mesh) -> bool {
    const MOST_BONES: usize = 3;
    let bones = (0..mesh.positions.len()).filter_map(|vertex| main_bone(mesh, vertex));
    matches!(Label::of(&mesh.name).word, Some(Word::Dressing | Word::Prop))
        && bones.unique().count() <= MOST_BONES
}

fn wear_per_bone(plan: &Plan) -> Vec<Wear> {
    let (names, mut wear) = (plan.geometry.rig.skeleton.names(), vec![Wear::Flesh; plan.owner.len()]);
    for bone in plan.geometry.top_down() {
        wear[bone] = match plan.roles[bone] {
            Some(Role::Prop) => Wear::Prop,
            Some(_) => Wear::Flesh,
            None if Label::of(&names[bone]).word == Some(Word::Dressing) => Wear::Dressing,
            None => plan.geometry.parents()[bone].map_or(Wear::Flesh, |parent| wear[parent]),
        };
    }
    wear
}

/// Per mesh, whether it is being held: rigid on a hand, longer than the forearm, and not the hand itself.
fn held_meshes(plan: &Plan) -> Vec<bool> {
    let meshes = || plan.geometry.rig.meshes.iter().zip(&plan.geometry.skin);
    // The hand that alone moves a mesh, the mesh's size, and the most that a hand's may be.
    let on_a_hand = |(mesh, at): (&Mesh, &Vec<Vec3>)| {
        let bone = (0..at.len()).filter_map(|vertex| main_bone(mesh, vertex)).all_equal_value().ok()?;
        let owner = plan.owner[bone]?;
        let segment = &plan.segments[owner];
        let largest = match segment.role {
            Role::Sided(_, Part::Hand) => plan.segments[segment.parent?].length(),
            Role::Sided(_, Part::LowerArm) if segment.next.is_none() => 1.6 * segment.length(),
            _ => return None,
        };
        Some((owner, Bounds::of(at.iter().copied()).size().length(), largest))
    };
    let rigid: Vec<Option<(usize, f32, f32)>> = meshes().map(on_a_hand).collect();
    let mut smallest = vec![f32::INFINITY; plan.segments.len()];
    for ((mesh, at), rigid) in meshes().zip(&rigid) {
        let Some((owner, size, _)) = *rigid else {
            let owners = (0..at.len()).filter_map(|vertex| plan.owner[main_bone(mesh, vertex)?]);
            owners.for_each(|owner| smallest[owner] = 0.0);
            continue;
        };
        smallest[owner] = smallest[owner].min(size);
    }
    let is_held = |(owner, size, largest): (usize, f32, f32)| size > largest.max(smallest[owner]);
    rigid.iter().map(|rigid| rigid.is_some_and(is_held)).collect()
}
