//! Retargeting between different characters.

use super::bake::Work;
use super::body::{Body, leg_length};
use super::posture::Posture;
use super::{Actor, Method, Pair, Retarget};
use crate::model::anatomy::{Finger, Role, Side};
use crate::model::hierarchy::Hierarchy;
use itertools::Itertools;

/// Roles beside the hips that two skeletons must share: two limbs' worth.
const FEWEST_ROLES: usize = 4;

pub(super) fn applies(source: &Actor, target: &Actor) -> bool {
    let shared = |role: &Role| role.is_unique() && source.find(*role).and(target.find(*role)).is_some();
    shared(&Role::Hips) && Role::all().filter(shared).count() > FEWEST_ROLES
}

pub(super) fn plan<'a>(
    source: &Actor<'a>,
    target: &'a Actor<'a>,
    posture: &Posture,
    names: &[Option<usize>],
) -> Retarget<'a> {
    let by_legs = leg_length(target).zip(leg_length(source)).map(|(ours, theirs)| ours / theirs);
    let source =
        source.scaled(by_legs.filter(|scale| scale.is_normal()).unwrap_or(target.size / source.size));
    let source_posture = Posture::of(&source);
    let pair = |(bone, partner): (usize, Option<usize>)| {
        let partner = partner?;
        let source_from_t_pose =
            source.rest[partner].rotation.inverse() * source_posture.rest_from_t_pose[partner];
        let t_pose_from_target = posture.rest_from_t_pose[bone].inverse() * target.rest[bone].rotation;
        Some(Pair { source: partner, source_from_target: source_from_t_pose * t_pose_from_target })
    };
    let pairs: Vec<Option<Pair>> =
        partners(&source, target, names).into_iter().enumerate().map(pair).collect();
    let body = Body::new([(&source, &source_posture), (target, posture)], &pairs);
    Retarget { source, target, pairs, method: Method::ByRole(body) }
}

fn partners(source: &Actor, target: &Actor, names: &[Option<usize>]) -> Vec<Option<usize>> {
    // A capture's one finger, like a mitten's, stands for the whole hand, and has no like in a hand with more.
    let knuckles = [Finger::Index, Finger::Middle].map(|finger| Role::Finger(Side::Left, finger, 0));
    let has_fingers =
        knuckles.iter().all(|&knuckle| source.find(knuckle).and(target.find(knuckle)).is_some());
    let is_paired = |role: &Role| role.is_unique() && (has_fingers || !matches!(role, Role::Finger(..)));
    let mut partners: Vec<Option<usize>> =
        (0..names.len()).map(|bone| source.find(target.role(bone).filter(is_paired)?)).collect();
    // However many bones each back has, the top one carries the arms.
    let top = |actor: &Actor| Role::SPINE.into_iter().rev().find_map(|role| actor.find(role));
    if let (Some(ours), Some(theirs)) = (top(target), top(source)) {
        partners[ours] = Some(theirs);
    }
    // Tails, ears and sockets go by name, where they hang from the same part of both bodies and carry no other.
    let anchors = target.body().nearest_above(|bone| partners[bone].is_some());
    let [theirs_carry, ours_carry] = [source, target]
        .map(|actor| actor.body().leads_to(|bone| actor.role(bone).is_some_and(Role::is_unique)));
    for bone in (0..names.len()).filter(|&bone| !ours_carry[bone]) {
        let above = anchors[bone].and_then(|anchor| partners[anchor]);
        partners[bone] = names[bone].filter(|&name| {
            !theirs_carry[name] && above.is_some_and(|above| source.body().descends(name, above))
        });
    }
    let tail = |actor: &Actor| actor.roles.iter().positions(|&role| role == Some(Role::Tail)).collect_vec();
    let (their_tail, our_tail) = (tail(source), tail(target));
    if our_tail.iter().all(|&bone| partners[bone].is_none()) {
        for (index, &bone) in our_tail.iter().enumerate() {
            partners[bone] = their_tail.get(index * their_tail.len() / our_tail.len()).copied();
        }
    }
    partners
}

/// Every paired bone turns; only the hips and what does not hang from its own limb are placed.
pub(super) fn work(retarget: &Retarget, body: &Body) -> Work {
    let mut work = Work::new(retarget.pairs.len());
    work.turns = retarget.pairs.iter().map(Option::is_some).collect();
    body.loose_bones().for_each(|bone| work.places[bone] = true);
    // The rig is at rest in another pose than its own, which the bones with no partner must then be keyed to.
    let (own, rest) = (retarget.target.rig.skeleton.rest_pose(), retarget.target.skeleton.rest_pose());
    for bone in (0..own.len()).filter(|&bone| own[bone] != rest[bone]) {
        (work.turns[bone], work.places[bone]) =
            (true, work.places[bone] || own[bone].translation != rest[bone].translation);
    }
    work
}
