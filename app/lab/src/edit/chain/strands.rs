//! Light bodies for hair, skirts and flesh.

use super::{Preset, skirts};
use crate::Library;
use crate::model::anatomy::{Bounds, Role};
use crate::model::block::tidy;
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::f32::consts::PI;
use tonus_core::authoring::{Body, Ragdoll, Shape, Strand, rest_from_bones};

/// Bodies for all strands together. A tuning has room for 256 in all.
pub(super) const MOST_LINKS: usize = 200;
/// Bodies in one strand.
const MOST_IN_A_ROW: usize = 8;
/// Metres at size 1: the length of a last bone that has no skin to show it, as in VRM, and the least that is worth a body.
const TIP: f32 = 0.07;
const SHORTEST_LINK: f32 = 0.02;
/// Metres at size 1: the least and the most that a strand is thick, and what it is unless its file says.
const RADII: [f32; 2] = [0.006, 0.06];
const USUAL_RADIUS: f32 = 0.015;
/// kg/m³ of a lock of hair, which is mostly air. Only an exported ragdoll has a use for a strand's mass.
const DENSITY: f32 = 300.0;

/// Bones in a row.
struct Row {
    bones: Vec<usize>,
    /// In rest space: each bone, then the tip.
    points: Vec<Vec3>,
}

impl Row {
    fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

/// Around the rest pose's vertices that these bones move most.
fn skin_of(library: &Library, bones: &[usize]) -> BTreeMap<usize, Bounds> {
    let (rest, mut skins) = (rest_from_bones(&library.rig.skeleton), BTreeMap::new());
    for mesh in
        library.rig.meshes.iter().filter(|mesh| mesh.skin.iter().any(|joint| bones.contains(&joint.bone)))
    {
        for (vertex, point) in mesh.skinned_positions(&rest).into_iter().enumerate() {
            if let Some((bone, _)) =
                mesh.influences(vertex).next().filter(|(bone, _)| bones.binary_search(bone).is_ok())
            {
                let bounds: &mut Bounds = skins.entry(bone).or_insert(Bounds::EMPTY);
                *bounds = bounds.with(Bounds::of([point]));
            }
        }
    }
    skins
}

/// `bones` are in the skeleton's order.
fn rows(library: &Library, bones: &[usize], size: f32) -> Vec<Row> {
    let (skeleton, rest, skins) =
        (&library.rig.skeleton, rest_from_bones(&library.rig.skeleton), skin_of(library, bones));
    let (parents, at) = (skeleton.parents(), |bone: usize| Vec3::from(rest[bone].translation));
    let mut first_child = vec![None; parents.len()];
    skeleton.links().rev().for_each(|(bone, parent)| first_child[parent] = Some(bone));
    let (mut rows, mut row_of): (Vec<Row>, Vec<Option<usize>>) = (Vec::new(), vec![None; parents.len()]);
    for (bone, parent) in bones.iter().filter_map(|&bone| Some((bone, parents[bone]?))) {
        let continued = row_of[parent].filter(|_| first_child[parent] == Some(bone));
        let of_skin = skins.get(&bone).and_then(|it| it.center()).map(|middle| 2.0 * middle - at(bone));
        let end =
            first_child[bone].map(at).or(of_skin.filter(|end| end.distance(at(bone)) > SHORTEST_LINK * size));
        // A last bone with nothing on it only marks where its strand ends.
        if end.is_none() && continued.is_some() {
            continue;
        }
        let row = continued.unwrap_or_else(|| {
            rows.push(Row { bones: Vec::new(), points: vec![at(bone)] });
            rows.len() - 1
        });
        rows[row].bones.push(bone);
        rows[row].points.push(
            end.unwrap_or_else(|| {
                at(bone) + (at(bone) - at(parent)).normalize_or(Vec3::NEG_Y) * (TIP * size)
            }),
        );
        row_of[bone] = Some(row);
    }
    rows
}

/// Bodies for some bones, parents first, and how many strands were too many to get any. `radius` gives a bone's, if its file
/// does.
pub(super) fn bodies(
    library: &Library,
    ragdoll: &Ragdoll,
    bones: &[usize],
    radius: impl Fn(usize) -> Option<f32>,
) -> (Vec<Body>, usize) {
    let (skeleton, size) = (&library.rig.skeleton, ragdoll.size());
    let others = ragdoll
        .bodies
        .iter()
        .filter(|it| it.strand.is_some() && skeleton.find(&it.bone).is_none_or(|it| !bones.contains(&it)));
    let (mut rows, room) = (rows(library, bones, size), MOST_LINKS.saturating_sub(others.count()));
    rows.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let left_out = rows.len().saturating_sub(room);
    rows.truncate(room);
    let fits = |most: &usize| rows.iter().map(|row| row.bones.len().min(*most)).sum::<usize>() <= room;
    let (in_a_row, mut ends) = ((1..=MOST_IN_A_ROW).rev().find(fits).unwrap_or(1), BTreeMap::new());
    for row in &rows {
        let parts = row.bones.len().min(in_a_row).min((row.length() / (SHORTEST_LINK * size)) as usize);
        for part in 0..parts {
            let [first, next] = [part, part + 1].map(|part| part * row.bones.len() / parts);
            ends.insert(row.bones[first], [row.points[first], row.points[next]]);
        }
    }
    let body = |(&bone, &[from, to]): (&usize, &[Vec3; 2])| {
        let radius = radius(bone).unwrap_or(USUAL_RADIUS * size).clamp(RADII[0] * size, RADII[1] * size);
        let shape = Shape::Capsule { a: [0.0; 3], b: tidy(to - from), radius };
        let mass = DENSITY * PI * radius * radius * (from.distance(to) + radius);
        light_body(library, ragdoll, (bone, from), (shape, mass), |it| {
            bones.contains(&it).then(|| ends.contains_key(&it))
        })
    };
    (ends.iter().map(body).collect(), left_out)
}

/// `is_new` says of each bone that is being replaced whether it gets a body.
fn light_body(
    library: &Library,
    ragdoll: &Ragdoll,
    (bone, rest): (usize, Vec3),
    (shape, mass): (Shape, f32),
    is_new: impl Fn(usize) -> Option<bool>,
) -> Body {
    let (skeleton, names) = (&library.rig.skeleton, library.rig.skeleton.names());
    let parent = skeleton
        .lineage(bone)
        .skip(1)
        .find(|&it| is_new(it).unwrap_or_else(|| ragdoll.find(&names[it]).is_some()));
    Body {
        bone: names[bone].clone(),
        parent: Some(parent.map_or(&ragdoll.bodies[0].bone, |parent| &names[parent]).clone()),
        role: Some(Role::Chain.name().to_owned()),
        rest: tidy(rest),
        mass,
        shape,
        limit: None,
        riders: Vec::new(),
        passenger: parent.and_then(&is_new).is_none(),
        strand: Some(Strand::default()),
    }
}

/// The bodies that a preset gives the bones of a run.
pub(super) fn of_run(library: &Library, ragdoll: &Ragdoll, run: &[String], preset: Preset) -> Vec<Body> {
    let bones = run.iter().filter_map(|name| library.rig.skeleton.find(name)).sorted().collect_vec();
    if let (Preset::Jiggle, Some(&bone)) = (preset, bones.first()) {
        let at = Vec3::from(rest_from_bones(&library.rig.skeleton)[bone].translation);
        let skin = skin_of(library, &bones).into_values().fold(Bounds::EMPTY, Bounds::with);
        let (middle, size) = (tidy(skin.center().unwrap_or(at) - at), ragdoll.size());
        let radius =
            skin.center().map_or(TIP * size, |_| skin.size().element_sum() / 6.0).max(RADII[0] * size);
        let made = (Shape::Capsule { a: middle, b: middle, radius }, DENSITY * 4.0 * radius.powi(3));
        let body = light_body(library, ragdoll, (bone, at), made, |_| None);
        return vec![Body { strand: Some(Strand { stiff: true, ..Strand::default() }), ..body }];
    }
    let (mut bodies, _) = bodies(library, ragdoll, &bones, |_| None);
    if preset == Preset::Skirt {
        skirts::sew(ragdoll, &mut bodies, |_| true);
    }
    bodies
}
