//! Merges a fresh fit with what the user made of the earlier one.

use super::Report;
use super::copy::seed_new_bodies;
use super::matching::Renames;
use super::record::body_prints;
use crate::edit::fitting::{fit_library, touching_pairs};
use crate::edit::{cloth, equipment};
use crate::model::block::map_lengths;
use crate::model::fit_record::{FitRecord, Parts};
use crate::{Document, Error, Project};
use glam::{Quat, Vec3};
use itertools::Itertools;
use std::collections::BTreeMap;
use tonus_core::Transform;
use tonus_core::authoring::{Body, Limit, Ragdoll, Rigid, affine, from_affine, rest_from_bones};

/// Radians. A bone that points within this of where it did has not been posed differently.
const UNTURNED: f32 = 0.01;
/// Stands for a fitted part that has been edited since, so that it stays marked through later fits.
const EDITED: u32 = 0;

/// The earlier ragdoll, and how it differs from what was fitted.
pub(super) struct HandEdits {
    pub ragdoll: Ragdoll,
    shelved: Vec<Body>,
    /// Per fitted body, which parts were edited. One that is not in the ragdoll was deleted by hand, and a
    /// body that is not here was added by hand.
    edits: BTreeMap<String, Parts<bool>>,
    fitted_pairs: Vec<[String; 2]>,
}

impl HandEdits {
    pub fn of(project: &Project) -> Self {
        let (record, ragdoll) = (&project.fitted, project.tuning.ragdoll.clone());
        let edits = record.bodies.iter().map(|(bone, fitted)| {
            let now =
                ragdoll.bodies.iter().chain(&record.shelved).find(|body| body.bone == *bone).map(body_prints);
            (bone.clone(), std::array::from_fn(|part| now.is_none_or(|now| now[part] != fitted[part])))
        });
        let edits = edits.collect();
        Self { ragdoll, shelved: record.shelved.clone(), edits, fitted_pairs: record.no_collision.clone() }
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.ragdoll.bodies.iter().chain(&self.shelved)
    }

    fn edits_of(&self, bone: &str) -> Parts<bool> {
        self.edits.get(bone).copied().unwrap_or([true; 5])
    }

    fn was_deleted(&self, bone: &str) -> bool {
        self.edits.contains_key(bone) && self.bodies().all(|body| body.bone != bone)
    }

    pub fn rename(&mut self, renames: &Renames) {
        self.ragdoll.bodies.iter_mut().chain(&mut self.shelved).for_each(|body| renames.rename_body(body));
        let pairs = self.ragdoll.no_collision.iter_mut().chain(&mut self.fitted_pairs);
        pairs.flatten().for_each(|name| renames.rename(name));
        renames.rename_keys(&mut self.edits);
    }

    /// Takes the bodies along when the same rig is given another placement.
    pub fn place(&mut self, placement: Transform) {
        if placement == self.ragdoll.placement {
            return;
        }
        let new_from_old = affine(&placement) * affine(&self.ragdoll.placement).inverse();
        let Transform { rotation, scale: [scale, ..], .. } = from_affine(&new_from_old);
        let turn = Quat::from_array(rotation);
        for body in self.ragdoll.bodies.iter_mut().chain(&mut self.shelved) {
            turn_body(body, turn, turn);
            body.shape = map_lengths(&body.shape, |length| length * scale);
            body.mass *= scale.powi(3);
            for collider in body.strand.iter_mut().flat_map(|strand| &mut strand.avoids) {
                [collider.a, collider.b] =
                    [collider.a, collider.b].map(|end| (turn * Vec3::from(end) * scale).into());
                collider.radius *= scale;
            }
            body.rest = new_from_old.transform_point3(body.rest.into()).into();
        }
    }

    /// How far a body's bone has turned in the rest pose, judged by where its first child now is.
    fn turn_of(&self, bone: &str, at: &impl Fn(&str) -> Option<Vec3>) -> Option<Quat> {
        let bodies = &self.ragdoll.bodies;
        let lineage = self.ragdoll.lineage(self.ragdoll.find(bone)?);
        let turn = |body: &Body| {
            let child = bodies.iter().find(|child| child.parent.as_ref() == Some(&body.bone))?;
            let before = (Vec3::from(child.rest) - Vec3::from(body.rest)).try_normalize()?;
            let now = (at(&child.bone)? - at(&body.bone)?).try_normalize()?;
            let is_unturned = before.distance(now) < UNTURNED;
            Some(if is_unturned { Quat::IDENTITY } else { Quat::from_rotation_arc(before, now) })
        };
        lineage.take(bodies.len()).find_map(|body| turn(&bodies[body]))
    }
}

fn turn_body(body: &mut Body, turn: Quat, parents_turn: Quat) {
    if turn == Quat::IDENTITY && parents_turn == Quat::IDENTITY {
        return;
    }
    body.shape = body.shape.moved(&Rigid::new(Vec3::ZERO, turn));
    body.limit = body.limit.map(|limit| Limit {
        frame: (turn * Quat::from_array(limit.frame)).normalize().to_array(),
        center: (parents_turn * Quat::from_array(limit.center) * turn.conjugate()).normalize().to_array(),
        ..limit
    });
}

/// Why the ragdoll is fitted again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// The roles or the placement changed. Values go with their roles.
    Choices,
    /// The rig changed, but not its shape. The earlier bodies stay exactly as they are.
    SameBuild,
    NewBuild,
}

/// Fits the ragdoll again, and records the fit.
pub(super) fn merge(
    Document { project, library }: &mut Document,
    old: &HandEdits,
    cause: Cause,
    report: &mut Report,
) -> Result<(), Error> {
    let (fresh, skeleton) = (fit_library(library, &library.roles)?, &library.rig.skeleton);
    let same_build = cause == Cause::SameBuild;
    let rest = rest_from_bones(skeleton);
    let at = |bone: &str| Some(Vec3::from(rest[skeleton.find(bone)?].translation));
    let (mut bodies, mut shelved) = (Vec::new(), Vec::new());
    for body in old.bodies() {
        let edits = old.edits_of(&body.bone);
        let unchanged = same_build && old.ragdoll.find(&body.bone).is_some();
        let stays = unchanged || fresh.body_on(&body.bone).is_some() || !old.edits.contains_key(&body.bone);
        let Some(position) = at(&body.bone).filter(|_| stays) else {
            shelved.extend(edits.contains(&true).then(|| body.clone()));
            continue;
        };
        let mut body = body.clone();
        body.riders.retain(|rider| skeleton.find(rider).is_some());
        if !unchanged {
            let parents_turn = body.parent.as_ref().and_then(|parent| old.turn_of(parent, &at));
            let turn = old.turn_of(&body.bone, &at);
            turn_body(&mut body, turn.unwrap_or_default(), parents_turn.unwrap_or_default());
            body.rest = position.into();
        }
        bodies.push(match fresh.body_on(&body.bone) {
            Some(fitted) if unchanged => {
                Body { riders: if edits[4] { body.riders.clone() } else { fitted.riders.clone() }, ..body }
            }
            Some(fitted) => with_edits(fitted.clone(), body, edits),
            None => body,
        });
    }
    let is_new = |body: &&Body| {
        let known =
            bodies.iter().any(|known| known.bone == body.bone || same_build && known.role == body.role);
        !known && !old.was_deleted(&body.bone)
    };
    let new: Vec<Body> = fresh.bodies.iter().filter(is_new).cloned().collect();
    bodies.extend(new);
    if !same_build {
        bodies.sort_by_key(|body| fresh.find(&body.bone).unwrap_or(usize::MAX));
    }
    let mut ragdoll = Ragdoll {
        height: if same_build { old.ragdoll.height } else { fresh.height },
        placement: fresh.placement,
        bodies: connected(bodies, &fresh, &old.ragdoll),
        no_collision: Vec::new(),
    };
    let no_collision = merge_pairs(&mut ragdoll, old, &fresh, same_build);
    describe(&ragdoll, old, report);

    let prints = |body: &Body| {
        let was_here = old.bodies().any(|earlier| earlier.bone == body.bone);
        let edits = if was_here { *old.edits.get(&body.bone)? } else { [false; 5] };
        let prints = body_prints(body);
        Some((body.bone.clone(), std::array::from_fn(|part| if edits[part] { EDITED } else { prints[part] })))
    };
    let deleted =
        old.edits.keys().filter(|bone| old.was_deleted(bone)).map(|bone| (bone.clone(), [EDITED; 5]));
    let bodies = ragdoll.bodies.iter().chain(&shelved).filter_map(prints).chain(deleted).collect();
    let (growth, guess) = (ragdoll.height / old.ragdoll.height, project.fitted.guess);
    project.tuning.ragdoll = ragdoll;
    project.fitted = FitRecord { guess, bodies, no_collision, shelved, ..FitRecord::new(project, library) };

    let mut painted = old.ragdoll.clone();
    if cause == Cause::Choices {
        let moves = Renames::by_role(&old.ragdoll, &project.tuning.ragdoll);
        moves.apply_to_values(project);
        painted.bodies.iter_mut().for_each(|body| moves.rename_body(body));
    }
    seed_new_bodies(&mut project.tuning, &painted, report);
    report.notes.extend(cloth::refit(&mut project.tuning, skeleton, growth)?);
    report.notes.extend(cloth::refit_meshes(&mut project.tuning, library)?);
    report.notes.extend(equipment::refit(project, library, growth));
    project.tuning.clone().validated()?;
    Ok(())
}

fn with_edits(fitted: Body, edited: Body, [shape, mass, limit, parent, riders]: Parts<bool>) -> Body {
    Body {
        shape: if shape { edited.shape } else { fitted.shape },
        mass: if mass { edited.mass } else { fitted.mass },
        limit: if limit { edited.limit } else { fitted.limit },
        parent: if parent { edited.parent } else { fitted.parent },
        riders: if riders { edited.riders } else { fitted.riders },
        passenger: edited.passenger,
        strand: edited.strand,
        ..fitted
    }
}

/// The bodies with the root first and parents before children. One whose parent is gone hangs from the next above.
fn connected(mut waiting: Vec<Body>, fresh: &Ragdoll, old: &Ragdoll) -> Vec<Body> {
    let names: Vec<String> = waiting.iter().map(|body| body.bone.clone()).collect();
    let above = |bone: &String| [fresh, old].iter().find_map(|it| it.body_on(bone)?.parent.clone());
    for body in &mut waiting {
        let ancestors =
            std::iter::successors(body.parent.take(), above).take(fresh.bodies.len() + old.bodies.len());
        body.parent = ancestors.into_iter().find(|bone| names.contains(bone));
    }
    let root = waiting.iter().position(|body| body.bone == fresh.bodies[0].bone);
    let root = root.map_or_else(|| fresh.bodies[0].clone(), |root| waiting.remove(root));
    let mut bodies = vec![Body { parent: None, ..root }];
    while !waiting.is_empty() {
        let is_placed = |body: &Body| bodies.iter().any(|placed| Some(&placed.bone) == body.parent.as_ref());
        let ready = waiting.iter().position(|body| body.parent.is_none() || is_placed(body));
        let mut body = waiting.remove(ready.unwrap_or(0));
        if !is_placed(&body) {
            body.parent = Some(bodies[0].bone.clone());
        }
        bodies.push(body);
    }
    bodies.sort_by_key(|body| body.strand.is_some());
    bodies
}

/// Sets the pairs that pass through each other, and returns those that the fit alone would have chosen.
fn merge_pairs(
    ragdoll: &mut Ragdoll,
    old: &HandEdits,
    fresh: &Ragdoll,
    same_build: bool,
) -> Vec<[String; 2]> {
    let has = |pairs: &[[String; 2]], [a, b]: &[String; 2]| {
        pairs.iter().any(|pair| pair.contains(a) && pair.contains(b))
    };
    let exists = |pair: &[String; 2]| pair.iter().all(|bone| ragdoll.find(bone).is_some());
    let mut fitted = if same_build { old.fitted_pairs.clone() } else { fresh.no_collision.clone() };
    // The fresh fit knows nothing of bodies that were edited, and the old one nothing of bodies that are new.
    let unforeseen = |bone: &String| old.ragdoll.find(bone).is_none() || !same_build && old.edits_of(bone)[0];
    for pair in touching_pairs(ragdoll) {
        if pair.iter().any(unforeseen) && !has(&fitted, &pair) {
            fitted.push(pair);
        }
    }
    fitted.retain(exists);
    let (chosen, earlier) = (&old.ragdoll.no_collision, &old.fitted_pairs);
    let kept = chosen.iter().filter(|pair| exists(pair) && (has(&fitted, pair) || !has(earlier, pair)));
    let added = fitted.iter().filter(|pair| !has(chosen, pair) && !has(earlier, pair));
    ragdoll.no_collision = kept.chain(added).cloned().collect();
    fitted
}

fn describe(ragdoll: &Ragdoll, old: &HandEdits, report: &mut Report) {
    let earlier = |body: &Body| old.ragdoll.body_on(&body.bone);
    let names = |ragdoll: &Ragdoll, keep: &dyn Fn(&Body) -> bool| {
        ragdoll.bodies.iter().filter(|body| keep(body)).map(|body| body.bone.clone()).collect_vec()
    };
    report.new_bodies = names(ragdoll, &|body| earlier(body).is_none());
    report.lost_bodies = names(&old.ragdoll, &|body| ragdoll.find(&body.bone).is_none());
    report.refitted = names(ragdoll, &|body| {
        let is_reshaped = earlier(body).is_some_and(|it| body_prints(it)[..3] != body_prints(body)[..3]);
        is_reshaped && old.edits_of(&body.bone)[..3].contains(&false)
    });
    if !report.refitted.is_empty() {
        report.kept_edits =
            names(ragdoll, &|body| earlier(body).is_some() && old.edits_of(&body.bone).contains(&true));
    }
}
