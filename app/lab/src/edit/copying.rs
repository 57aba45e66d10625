//! Copies all of a project's tuning, with the parts that need the other rig's bones and clips.

use super::reimport::{Report, UNMOVED, copy_tuning, counterpart, list_sentences};
use crate::edit::chain::{Preset, make_chain};
use crate::edit::{equipment, layers};
use crate::model::anatomy::role_of;
use crate::model::meshes;
use crate::{Document, Project};
use glam::Vec3;
use tonus_core::authoring::{Body, Ragdoll, Source};

/// Gives `to` the chains, edited bodies, aim, groups and locks of `from`, and all that [`copy_tuning`] copies.
pub fn copy_project(from: &Project, to: &mut Document) -> Report {
    let is_same_rig = {
        let (own, other) = (&to.project.tuning.ragdoll, &from.tuning.ragdoll);
        let is_here = |body: &Body| {
            own.body_on(&body.bone)
                .is_some_and(|it| Vec3::from(it.rest).distance(body.rest.into()) < UNMOVED * own.height)
        };
        other.bodies.iter().filter(|body| role_of(body).is_some_and(|role| role.is_unique())).all(is_here)
    };
    let chains = copy_chains(&from.tuning.ragdoll, to);
    let shapes = copy_edits(from, &mut to.project.tuning.ragdoll, is_same_rig);
    let mut report = copy_tuning(&from.tuning, &mut to.project.tuning);
    let unequipped = copy_gear(from, to, is_same_rig);
    let has_aim = copy_aim(from, to, is_same_rig);

    let (library, Project { tuning, groups, locks, .. }) = (&to.library, &mut to.project);
    let is_here = |clip: &String| library.motions.iter().any(|motion| motion.name() == clip);
    let unacted: Vec<String> = tuning.acted_clips().filter(|clip| !is_here(clip)).cloned().collect();
    crate::model::behaviours::follow_clips(tuning, |clip| is_here(clip));
    let mut muted = Vec::new();
    for layer in
        tuning.layers.iter_mut().filter(|layer| from.tuning.layers.iter().any(|it| it.name == layer.name))
    {
        layer.mask.bones.retain(|bone, _| library.rig.skeleton.find(bone).is_some());
        let is_lost = |source: &Source| match source.clip() {
            Some(clip) => library.motion(Some(clip)).is_err(),
            None => matches!(source, Source::Pose(_)) && !is_same_rig,
        };
        if layers::sources_of(layer)
            .filter(|source| is_lost(source))
            .map(|source| *source = Source::Rest)
            .count()
            > 0
        {
            layer.muted = true;
            muted.push(layer.name.clone());
        }
    }
    let own = &tuning.ragdoll;
    let pairs = (0..own.bodies.len()).filter_map(|body| {
        Some((
            &own.bodies[body].bone,
            &from.tuning.ragdoll.bodies[counterpart(own, body, &from.tuning.ragdoll)?].bone,
        ))
    });
    let pairs: Vec<(&String, &String)> = pairs.collect();
    for (name, bones) in &from.groups {
        let members: Vec<String> =
            pairs.iter().filter(|pair| bones.contains(pair.1)).map(|pair| pair.0.clone()).collect();
        groups.extend((!members.is_empty()).then(|| (name.clone(), members)));
    }
    locks.reaction.extend(&from.locks.reaction);
    locks.bodies.extend(
        pairs.iter().filter_map(|&(own, other)| Some((own.clone(), from.locks.bodies.get(other)?.clone()))),
    );

    report.notes.extend(list_sentences(&[
        ("This rig has no bone of these names, so their chains were not made", &chains),
        ("This rig has another build, so the shapes that were edited on these were not copied", &shapes),
        ("This rig has no such clips, so its behaviours and hits do without them", &unacted),
        ("This rig has another build or other meshes, so this equipment was not copied", &unequipped),
        ("These layers are muted until you give them a clip or a pose of this rig", &muted),
    ]));
    report
        .notes
        .extend((!has_aim).then(|| "The aim was not copied, because this rig has no arm to aim.".to_owned()));
    report
}

/// Makes each chain on the bone of its name. It gives the first bones of those that have no like here.
fn copy_chains(from: &Ragdoll, to: &mut Document) -> Vec<String> {
    let mut lost = Vec::new();
    for (index, first) in from.bodies.iter().enumerate().filter(|(_, body)| body.passenger) {
        let own = &to.project.tuning.ragdoll;
        let like = counterpart(from, index, own).map(|body| own.bodies[body].bone.clone());
        let bone = to.library.rig.skeleton.find(&first.bone).map(|_| first.bone.clone()).or(like);
        let preset = Preset::of(first);
        let mut made = to.clone();
        match bone.is_some_and(|bone| make_chain(&mut made, &bone, preset).is_ok()) {
            // Its values come with the other profiles.
            true => to.project.tuning.ragdoll = made.project.tuning.ragdoll,
            false => lost.push(first.bone.clone()),
        }
    }
    lost
}

/// Copies what was edited by hand: a mass as its share of the whole, and a limit's range. It gives the bones whose
/// shapes it left out.
fn copy_edits(from: &Project, own: &mut Ragdoll, is_same_rig: bool) -> Vec<String> {
    let (other, mut left_out) = (&from.tuning.ragdoll, Vec::new());
    let heavier = (own.height / other.height).powi(3);
    for (index, edited) in
        other.bodies.iter().enumerate().filter(|(_, it)| from.fitted.bodies.contains_key(&it.bone))
    {
        let [shape, mass, limit] = from.fitted.hand_edited_parts(edited);
        let Some(body) = counterpart(other, index, own).map(|body| &mut own.bodies[body]) else { continue };
        if mass {
            body.mass = edited.mass * heavier;
        }
        if limit {
            let kept = body.limit.filter(|_| !is_same_rig);
            body.limit = edited
                .limit
                .map(|it| kept.map_or(it, |kept| tonus_core::authoring::Limit { frame: kept.frame, ..it }));
        }
        match (shape, is_same_rig) {
            (true, true) => body.shape = edited.shape.clone(),
            (true, false) => left_out.push(edited.bone.clone()),
            (false, _) => {}
        }
    }
    if is_same_rig {
        let is_here = |pair: &&[String; 2]| pair.iter().all(|bone| own.find(bone).is_some());
        own.no_collision = other.no_collision.iter().filter(is_here).cloned().collect();
    }
    left_out
}

/// Copies the items that this rig can carry, and the sets. It gives the names of the other items.
fn copy_gear(from: &Project, to: &mut Document, is_same_rig: bool) -> Vec<String> {
    let mut left_out = Vec::new();
    for item in &from.tuning.equipment {
        let file = from.equipment_files.get(&item.name);
        let has_mesh = meshes::names(&to.library.rig).any(|name| name == item.name);
        let fits =
            is_same_rig && to.library.rig.skeleton.find(&item.bone).is_some() && has_mesh == file.is_none();
        if !fits || file.is_none() && equipment::add_mesh(to, &item.name).is_err() {
            left_out.push(item.name.clone());
            continue;
        }
        match equipment::item(&mut to.project.tuning, &item.name) {
            Ok(own) => *own = item.clone(),
            Err(_) => to.project.tuning.equipment.push(item.clone()),
        }
        to.project.equipment_files.extend(file.map(|file| (item.name.clone(), file.clone())));
    }
    let sets =
        from.tuning.equipment_sets.iter().filter(|(_, set)| set.iter().all(|item| !left_out.contains(item)));
    to.project.tuning.equipment_sets.extend(sets.map(|(name, set)| (name.clone(), set.clone())));
    left_out
}

/// False if there is an aim that cannot be copied.
fn copy_aim(from: &Project, to: &mut Document, is_same_rig: bool) -> bool {
    let Some(aim) = &from.tuning.aim else { return true };
    let Ok(mut own) = layers::fitted_aim(&to.library) else { return false };
    (own.trunk_share, own.head_share, own.poses) = (aim.trunk_share, aim.head_share, aim.poses.clone());
    own.poses.retain(|_, pose| pose.clip().map_or(is_same_rig, |clip| to.library.motion(Some(clip)).is_ok()));
    own.arms.retain(|hand, _| aim.arms.contains_key(hand));
    if is_same_rig {
        own = tonus_core::authoring::Aim { poses: own.poses, ..aim.clone() };
    }
    to.project.tuning.aim = Some(own);
    true
}
