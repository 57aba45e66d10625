//! Finds the strands that hang round a pair of legs, and sews them to each other and to the thighs.

use crate::model::anatomy::{Label, Part, Role, role_of};
use crate::model::error::{ensure, unknown};
use crate::model::hierarchy::Hierarchy;
use crate::{Document, Library};
use glam::Vec3;
use itertools::Itertools;
use std::f32::consts::TAU;
use tonus_core::Error;
use tonus_core::authoring::{Body, Ragdoll, rest_from_bones};

const WORDS: &str = "skirt coat coattail dress robe kilt apron tunic gown tabard スカート コート";
/// The fewest strands that are taken for a skirt when no name says so. A belt has a pouch or two.
const LEAST_UNNAMED: usize = 4;
/// Of the rig's height: how far below the thighs' tops a strand must end, and how far above them it may start.
const LEAST_DROP: f32 = 0.04;
const HIGHEST_START: f32 = 0.2;
/// Two strands are not sewn across this many radians, nor across this many times the usual gap: a coat is open there.
const WIDEST_GAP: f32 = 1.8;
const OPEN_GAPS: f32 = 1.7;

fn thighs(ragdoll: &Ragdoll) -> Vec<&Body> {
    ragdoll
        .bodies
        .iter()
        .filter(|body| matches!(role_of(body), Some(Role::Sided(_, Part::UpperLeg))))
        .collect()
}

fn middle(thighs: &[&Body]) -> Vec3 {
    thighs.iter().map(|thigh| Vec3::from(thigh.rest)).sum::<Vec3>() / thighs.len() as f32
}

/// The first bones of the runs that hang from the trunk or the thighs down past the hips, and are no part of the body.
fn hanging(library: &Library, ragdoll: &Ragdoll) -> Vec<usize> {
    let (skeleton, thighs) = (&library.rig.skeleton, thighs(ragdoll));
    if thighs.len() != 2 || !crate::model::profiles::is_biped(ragdoll) {
        return Vec::new();
    }
    let (rest, top) = (rest_from_bones(skeleton), middle(&thighs).y);
    let carries = skeleton.leads_to(|bone| library.roles[bone].is_some_and(Role::is_unique));
    let reaches = skeleton.leads_to(|bone| rest[bone].translation.y < top - LEAST_DROP * ragdoll.height);
    let mut children = vec![0; rest.len()];
    skeleton.links().filter(|&(bone, _)| reaches[bone]).for_each(|(_, parent)| children[parent] += 1);
    let is_loose = |bone: usize| {
        let label = Label::of(&skeleton.names()[bone]);
        !carries[bone]
            && reaches[bone]
            && !label.control
            && !label.twist
            && library.roles[bone] != Some(Role::Prop)
    };
    let is_on_the_hips = |bone: usize| {
        let holder = skeleton.lineage(bone).find_map(|it| library.roles[it].filter(|role| role.is_unique()));
        holder.is_some_and(|role| {
            Role::TRUNK[..4].contains(&role) || matches!(role, Role::Sided(_, Part::UpperLeg))
        })
    };
    // A bone from which several hang only gathers them.
    let is_strand = |bone: usize| is_loose(bone) && children[bone] < 2;
    let is_first = |&(bone, parent): &(usize, usize)| {
        is_strand(bone) && !skeleton.lineage(parent).any(is_strand) && is_on_the_hips(bone)
    };
    let firsts = skeleton.links().filter(is_first).map(|(bone, _)| bone);
    firsts.filter(|&bone| rest[bone].translation.y < top + HIGHEST_START * ragdoll.height).collect()
}

/// The first bones of a rig's skirt or coat. Those that are named so, or else a ring of any that have two bones or more.
pub(super) fn find(library: &Library, ragdoll: &Ragdoll) -> Vec<usize> {
    let (skeleton, hanging) = (&library.rig.skeleton, hanging(library, ragdoll));
    let is_named = |bone: &usize| {
        skeleton.lineage(*bone).take(2).any(|it| Label::has_word(&skeleton.names()[it], WORDS))
    };
    let named = hanging.iter().copied().filter(is_named).collect_vec();
    let is_plain = |&bone: &usize| {
        let is_on_the_trunk =
            skeleton.lineage(bone).all(|it| !matches!(library.roles[it], Some(Role::Sided(..))));
        is_on_the_trunk
            && skeleton.parents().contains(&Some(bone))
            && !Label::has_word(&skeleton.names()[bone], "tail hair cape cloak")
    };
    let ring = hanging.into_iter().filter(is_plain).collect_vec();
    if named.len() > 1 {
        named
    } else if ring.len() >= LEAST_UNNAMED {
        ring
    } else {
        Vec::new()
    }
}

/// The first bones of the skirt that a bone belongs to, or that hangs from it.
pub(super) fn around(document: &Document, name: &str) -> Result<Vec<String>, Error> {
    let (library, ragdoll, skeleton) =
        (&document.library, &document.project.tuning.ragdoll, &document.library.rig.skeleton);
    let bone = skeleton.find(name).ok_or_else(|| unknown("bone", name, skeleton.names()))?;
    let is_of =
        |first: &usize| skeleton.descends(*first, bone) || skeleton.descends(bone, *first) || *first == bone;
    let (found, hanging) = (find(library, ragdoll), hanging(library, ragdoll));
    let parents = hanging.iter().filter(|it| is_of(it)).map(|&it| skeleton.parents()[it]).collect_vec();
    let firsts = match found.iter().any(is_of) {
        true => found,
        false => hanging.into_iter().filter(|&it| parents.contains(&skeleton.parents()[it])).collect(),
    };
    let reason =
        "no strands hang from it round a pair of legs. Choose the first bone of one, or make hair of it";
    ensure(!firsts.is_empty(), &format!("bone \"{name}\""), reason)?;
    Ok(firsts.into_iter().map(|first| skeleton.names()[first].clone()).collect())
}

/// Makes a skirt of the strands whose first bodies are `chosen`.
pub(super) fn sew(ragdoll: &Ragdoll, bodies: &mut [Body], chosen: impl Fn(&Body) -> bool) {
    let thighs = thighs(ragdoll);
    let next = |&body: &usize| bodies.iter().position(|it| it.parent.as_ref() == Some(&bodies[body].bone));
    let strand = |first: usize| {
        let strand = std::iter::successors(Some(first), next).collect_vec();
        let hem = Vec3::from(bodies[strand[strand.len() - 1]].rest) - middle(&thighs);
        (libm::atan2f(hem.x, hem.z), strand)
    };
    let firsts = bodies.iter().positions(|body| body.passenger && chosen(body));
    let ring = firsts.map(strand).sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    let gaps =
        (0..ring.len()).map(|at| (ring[(at + 1) % ring.len()].0 - ring[at].0).rem_euclid(TAU)).collect_vec();
    let usual =
        gaps.iter().copied().sorted_by(f32::total_cmp).nth(gaps.len().saturating_sub(1) / 2).unwrap_or(0.0);
    for (at, (_, own)) in ring.iter().enumerate() {
        let is_sewn = ring.len() > 1 && gaps[at] < WIDEST_GAP.min(OPEN_GAPS * usual);
        for (depth, &body) in own.iter().enumerate() {
            let beside = ring[(at + 1) % ring.len()]
                .1
                .get(depth)
                .filter(|_| is_sewn)
                .map(|&it| bodies[it].bone.clone());
            if let Some(strand) = &mut bodies[body].strand {
                strand.beside = beside;
                strand.follows =
                    thighs.iter().filter(|_| depth == 0).map(|thigh| thigh.bone.clone()).collect();
            }
        }
    }
}
