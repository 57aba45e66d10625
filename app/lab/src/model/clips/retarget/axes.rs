//! Works out how the bone axes of two exports of one character differ, even when their rest poses differ too.

use super::Actor;
use super::geometry::{arc, frame, right_angled};
use glam::{Quat, Vec3};
use tonus_core::authoring::Rigid;

/// Radians. Two rest poses whose links all point this nearly the same way are the same pose.
const SAME_POSE: f32 = 0.02;
/// Radians. A link within this of where a convention puts it follows that convention.
const FOLLOWS: f32 = 0.35;
/// The share of links that must follow a convention for it to be the skeleton's.
const MAJORITY: f32 = 0.7;
/// The sine of the least angle between two links that fixes their parent's roll.
const APART: f32 = 0.3;

/// A paired bone and the paired bone that it hangs from, in both skeletons.
pub(super) struct Link {
    /// Parent and child.
    pub target: [usize; 2],
    pub source: [usize; 2],
}

/// Per bone of `target`, its axes in those of its partner in `names`.
pub(super) fn source_from_target(
    source: &Actor,
    target: &Actor,
    names: &[Option<usize>],
    links: &[Link],
) -> Vec<Quat> {
    let direction = |actor: &Actor, [from, to]: [usize; 2]| actor.span(from, to).normalize_or_zero();
    let gap = |link: &Link| direction(source, link.source).distance(direction(target, link.target));
    if links.iter().all(|link| gap(link) < SAME_POSE) {
        let from_rest = |(name, rest): (&Option<usize>, &Rigid)| {
            name.map_or(Quat::IDENTITY, |partner| source.rest[partner].rotation.inverse() * rest.rotation)
        };
        return names.iter().zip(&target.rest).map(from_rest).collect();
    }
    // A child stays in one place in its parent's axes whatever the pose, which gives those axes away.
    let mut children: Vec<Vec<[Vec3; 2]>> = vec![Vec::new(); names.len()];
    for Link { source: theirs, target: ours } in links {
        children[ours[0]]
            .push([source.local_span(theirs[0], theirs[1]), target.local_span(ours[0], ours[1])]);
    }
    let convention = convention(&children);
    let mut offsets = vec![Quat::IDENTITY; names.len()];
    // Takes the rig's rest pose to the source's, bone by bone.
    let mut reposing = vec![Quat::IDENTITY; names.len()];
    for bone in 0..names.len() {
        reposing[bone] = target.parent(bone).map_or(Quat::IDENTITY, |parent| reposing[parent]);
        let Some(partner) = names[bone] else { continue };
        let (theirs, ours) = (source.rest[partner].rotation, target.rest[bone].rotation);
        let conventional =
            convention.filter(|&offset| children[bone].iter().all(|child| follows(offset, child)));
        offsets[bone] =
            conventional.unwrap_or_else(|| fitted(theirs.inverse() * reposing[bone] * ours, &children[bone]));
        reposing[bone] = theirs * offsets[bone] * ours.inverse();
    }
    offsets
}

fn follows(offset: Quat, [theirs, ours]: &[Vec3; 2]) -> bool {
    (offset * *ours).angle_between(*theirs) < FOLLOWS
}

/// The one swap of axes that explains most of the skeleton, as between two tools or after a roll of every bone.
fn convention(children: &[Vec<[Vec3; 2]>]) -> Option<Quat> {
    /// Keeps rounding from choosing between swaps that explain the links equally well.
    const CLEARLY_BETTER: f32 = 0.1;
    let links = || children.iter().flatten();
    let score = |offset: Quat| {
        links().map(|[theirs, ours]| (offset * ours.normalize()).dot(theirs.normalize())).sum::<f32>()
    };
    let scored = right_angled().map(|offset| (offset, score(offset)));
    let (best, _) = scored.reduce(|best, next| if next.1 > best.1 + CLEARLY_BETTER { next } else { best })?;
    (links().filter(|child| follows(best, child)).count() as f32 >= MAJORITY * links().count() as f32)
        .then_some(best)
}

/// `guess`, corrected by as much as a bone's children show.
fn fitted(guess: Quat, children: &[[Vec3; 2]]) -> Quat {
    let Some(&[theirs, ours]) = children.iter().max_by(|a, b| a[1].length().total_cmp(&b[1].length())) else {
        return guess;
    };
    let apart = |child: &[Vec3; 2]| child[1].normalize().cross(ours.normalize()).length();
    let second =
        children.iter().max_by(|a, b| apart(a).total_cmp(&apart(b))).filter(|child| apart(child) > APART);
    let exact = second.and_then(|second| Some(frame(theirs, second[0])? * frame(ours, second[1])?.inverse()));
    exact.unwrap_or_else(|| arc(guess * ours, theirs) * guess)
}
