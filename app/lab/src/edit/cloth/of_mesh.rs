//! A cloth in the shape of one of the rig's own meshes, which then moves with it.

use super::Sheet;
use super::cut::rounded;
use crate::Library;
use crate::model::anatomy::{Bounds, best, mean};
use crate::model::block::tidy;
use crate::model::error::{ensure, unknown};
use crate::model::meshes;
use glam::Vec3;
use itertools::Itertools;
use std::f32::consts::{PI, TAU};
use tonus_cloth::authoring::Map;
use tonus_core::Error;
use tonus_core::authoring::{TuningFile, rest_from_bones};

/// Points each way in its rest shape.
const RIBS: usize = 13;
/// Radians about its bone that a mesh must span to be taken as wrapped round the body, and not as flat.
const WRAPPED: f32 = 2.0;
/// Of its height: how far inside its top and its bottom it is first and last cut, where it has its whole width.
const INSET: f32 = 0.02;
/// Its freedom at even steps from the top down. The shoulders hold a modelled cape's collar.
const FREEDOMS: [f32; 7] = [0.0, 0.25, 0.8, 1.0, 1.0, 1.0, 1.0];

/// A new cloth that moves the meshes of this name. It hangs from their top, and is not yet in the tuning.
pub fn mesh_sheet(tuning: &TuningFile, library: &Library, mesh: &str) -> Result<Sheet, Error> {
    let usual = Sheet::default();
    let mut sheet = Sheet {
        name: mesh.to_owned(),
        mesh: Some(mesh.to_owned()),
        columns: RIBS,
        rows: RIBS,
        gap: rounded(0.6 * usual.gap * tuning.ragdoll.size()),
        freedom: Map(FREEDOMS.map(|freedom| vec![freedom; 2]).into()),
        ..usual
    };
    fit(&mut sheet, library, mesh).map(|()| sheet)
}

/// Gives a cloth the bone and the ribs of a mesh, which is cut level by level.
pub(super) fn fit(sheet: &mut Sheet, library: &Library, name: &str) -> Result<(), Error> {
    let (rig, rest) = (&library.rig, rest_from_bones(&library.rig.skeleton));
    let (mut triangles, mut vertices): (Vec<[Vec3; 3]>, Vec<(Vec3, usize)>) = (Vec::new(), Vec::new());
    for mesh in rig.meshes.iter().filter(|mesh| mesh.name == name) {
        let at = mesh.skinned_positions(&rest);
        triangles
            .extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|it| at[it as usize])));
        vertices.extend(
            at.iter().enumerate().filter_map(|(vertex, &at)| Some((at, mesh.influences(vertex).next()?.0))),
        );
    }
    let (bounds, place) = (Bounds::of(vertices.iter().map(|it| it.0)), format!("mesh \"{name}\""));
    let top = vertices
        .iter()
        .filter(|(at, _)| at.y >= bounds.max.y - 0.1 * bounds.size().y)
        .map(|it| it.1)
        .counts();
    let bone = top.into_iter().max_by_key(|&(bone, count)| (count, bone)).map(|it| it.0);
    let bone = bone.ok_or_else(|| unknown("mesh", name, meshes::names(rig)))?;
    let origin = Vec3::from(rest[bone].translation);
    let points = vertices.iter().map(|it| (it.0 - origin).with_y(0.0)).collect_vec();
    let across = across(&points);
    let rib = |row: usize| {
        let share = INSET + (1.0 - 2.0 * INSET) * row as f32 / (RIBS - 1) as f32;
        let height = bounds.max.y - bounds.size().y * share;
        let cuts = triangles
            .iter()
            .filter_map(|corners| cut(corners, height))
            .map(|ends| ends.map(|it| it - origin));
        rib(&cuts.collect_vec(), &across)
    };
    let ribs: Vec<Vec<Vec3>> = (0..RIBS).filter_map(rib).collect();
    let reason = "it does not hang: it is level, or too narrow. Choose a cape, a coat or a flag";
    ensure(ribs.len() > 1 && bounds.size().y > 0.1 * bounds.size().length(), &place, reason)?;
    sheet.bone.clone_from(&rig.skeleton.names()[bone]);
    sheet.ribs = ribs.into_iter().map(|rib| rib.into_iter().map(tidy).collect()).collect();
    Ok(())
}

/// What measures how far across the mesh a point is: an angle about its bone, or else a distance along its width.
fn across(points: &[Vec3]) -> impl Fn(Vec3) -> f32 + use<> {
    let angle = |point: Vec3| libm::atan2f(point.x, point.z);
    let mut angles = points.iter().copied().map(angle).sorted_by(f32::total_cmp).collect_vec();
    angles.push(angles[0] + TAU);
    let (opening, width) = best(angles.windows(2), |it| it[1] - it[0])
        .map_or((PI, TAU), |it| (it[0].midpoint(it[1]), it[1] - it[0]));
    let middle = mean(points.iter().copied()).unwrap_or_default();
    let spread = |way: &Vec3| points.iter().map(|point| (*point - middle).dot(*way).powi(2)).sum::<f32>();
    let ways = (0..36)
        .map(|step| step as f32 * PI / 36.0)
        .map(|turn| Vec3::new(libm::cosf(turn), 0.0, libm::sinf(turn)));
    let widest = best(ways, spread).unwrap_or(Vec3::X);
    // A flag lies along a line through its bone, where angles say nothing.
    let is_wrapped = TAU - width > WRAPPED && spread(&widest.cross(Vec3::Y)) > 0.02 * spread(&widest);
    move |point| if is_wrapped { (angle(point) - opening).rem_euclid(TAU) } else { point.dot(widest) }
}

/// Where a triangle crosses a height.
fn cut(corners: &[Vec3; 3], height: f32) -> Option<[Vec3; 2]> {
    let edges = (0..3)
        .map(|edge| (corners[edge], corners[(edge + 1) % 3]))
        .filter(|(a, b)| (a.y < height) != (b.y < height));
    edges.map(|(a, b)| a.lerp(b, (height - a.y) / (b.y - a.y))).collect_array()
}

/// Even steps across the cuts of one height. Where the mesh has a front and a back, each lies between them.
fn rib(cuts: &[[Vec3; 2]], across: &impl Fn(Vec3) -> f32) -> Option<Vec<Vec3>> {
    let ends = cuts
        .as_flattened()
        .iter()
        .map(|&end| (across(end), end))
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .collect_vec();
    let (first, last) = (ends.first()?.0, ends.last()?.0);
    let point = |column: usize| {
        let wanted = first + (last - first) * column as f32 / (RIBS - 1) as f32;
        let crossings = cuts.iter().filter_map(|&[a, b]| {
            let share = (wanted - across(a)) / (across(b) - across(a));
            ((0.0..=1.0).contains(&share) && (across(b) - across(a)).abs() < 0.5 * (last - first).max(TAU))
                .then(|| a.lerp(b, share))
        });
        // A slit, or a ragged hem, is bridged.
        mean(crossings).unwrap_or_else(|| {
            let next = ends.partition_point(|end| end.0 < wanted).clamp(1, ends.len() - 1);
            let ((from, a), (to, b)) = (ends[next - 1], ends[next]);
            a.lerp(b, ((wanted - from) / (to - from).max(f32::EPSILON)).clamp(0.0, 1.0))
        })
    };
    let rib = (0..RIBS).map(point).collect_vec();
    rib.windows(2).all(|pair| pair[0].distance(pair[1]) > 1e-3 * rib[0].length()).then_some(rib)
}
