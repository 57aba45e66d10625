//! Moves painted values between bodies by role.

use super::matching::bone_lists;
use super::report::{Report, list_sentences};
use crate::model::anatomy::{Role, best, role_of};
use crate::model::profiles;
use glam::Vec3;
use itertools::{Itertools, izip};
use tonus_core::authoring::{Ragdoll, TuningFile};

/// Gives `to` the profiles, rules, reactions, layers, cloths and settings of `from`, each body taking the values of the body
/// with its role. Its ragdoll stays, and so do its profiles, reactions and layers of other names.
pub fn copy_tuning(from: &TuningFile, to: &mut TuningFile) -> Report {
    let sources: Vec<Option<usize>> =
        (0..to.ragdoll.bodies.len()).map(|body| counterpart(&to.ragdoll, body, &from.ragdoll)).collect();
    let mut copy = from.clone();
    for values in copy.profiles.values_mut().map(|profile| &mut profile.values).chain([&mut copy.base]) {
        let own = to.ragdoll.bodies.iter().zip(&sources).filter_map(|(body, source)| {
            Some((body.bone.clone(), values.bodies.get(&from.ragdoll.bodies[(*source)?].bone)?.clone()))
        });
        values.bodies = own.collect();
    }
    for list in bone_lists(&mut copy) {
        let listed = |source: &Option<usize>| {
            source.is_some_and(|source| list.contains(&from.ragdoll.bodies[source].bone))
        };
        let bodies = to.ragdoll.bodies.iter().zip(&sources).filter(|(_, source)| listed(source));
        let bones: Vec<String> = bodies.map(|(body, _)| body.bone.clone()).collect();
        // An empty list would mean any body.
        if !bones.is_empty() {
            *list = bones;
        }
    }
    to.rules.retain(|rule| !from.profiles.contains_key(&rule.profile));
    to.rules.extend(copy.rules);
    to.reactions.extend(copy.reactions);
    if !from.hits.is_empty() || from.behaviours != Default::default() {
        // Clips to get up with are the rig's own.
        let clips = std::mem::take(&mut to.behaviours.getting_up.clips);
        (to.hits, to.behaviours) = (copy.hits, copy.behaviours);
        to.behaviours.getting_up.clips = clips;
    }
    to.profiles.extend(copy.profiles);
    to.base = copy.base;
    to.default_profile = from.default_profile.clone().or(to.default_profile.take());
    (to.solver, to.world) = (from.solver, from.world);
    let own = to.ragdoll.clone();
    let own_bone = |bone: &str| {
        Some(own.bodies[counterpart(&from.ragdoll, from.ragdoll.find(bone)?, &own)?].bone.clone())
    };
    for mut layer in copy.layers {
        let weights = std::mem::take(&mut layer.mask.bones);
        // A bone with no body goes by its name.
        layer.mask.bones.extend(
            weights
                .iter()
                .filter(|(bone, _)| from.ragdoll.find(bone).is_none())
                .map(|(bone, it)| (bone.clone(), *it)),
        );
        let own_weights = own.bodies.iter().zip(&sources).filter_map(|(body, source)| {
            Some((body.bone.clone(), *weights.get(&from.ragdoll.bodies[(*source)?].bone)?))
        });
        layer.mask.bones.extend(own_weights);
        to.layers.retain(|it| it.name != layer.name);
        to.layers.push(layer);
    }
    if profiles::is_biped(&own) {
        to.balance = copy.balance.or(to.balance.take());
    }
    to.extensions.extend(copy.extensions.into_iter().filter(|(name, _)| name != tonus_cloth::EXTENSION));
    let cloths = crate::edit::cloth::copy(from, to, own_bone)
        .unwrap_or_else(|error| vec![format!("Not every cloth was copied: {error}.")]);

    let unused = izip!(0.., &from.ragdoll.bodies)
        .filter(|(index, body)| !sources.contains(&Some(*index)) && is_painted(from, &body.bone));
    let unused = unused.map(|(_, body)| body.bone.clone()).collect();
    let unmatched =
        sources.iter().positions(Option::is_none).map(|body| own.bodies[body].bone.clone()).collect();
    let lists = [
        ("This rig has no body like these, so their values were not copied", &unused),
        ("The other rig has no body like these, so they take the values set for all", &unmatched),
    ];
    Report { notes: list_sentences(&lists).chain(cloths).collect(), ..Report::default() }
}

fn is_painted(tuning: &TuningFile, bone: &str) -> bool {
    let profiles = tuning.profiles.values().map(|profile| &profile.values);
    profiles.chain([&tuning.base]).any(|values| values.bodies.contains_key(bone))
}

/// Gives each new body without values those of the body that had its role, or else the stock profiles' own.
pub(super) fn seed_new_bodies(tuning: &mut TuningFile, old: &Ragdoll, report: &mut Report) {
    let mut stock = TuningFile::new(tuning.ragdoll.clone());
    profiles::add_stock(&mut stock);
    profiles::add_presets(&mut stock, |_| true);
    let mut inherited = Vec::new();
    for (index, body) in stock.ragdoll.bodies.iter().enumerate() {
        if old.find(&body.bone).is_some() || is_painted(tuning, &body.bone) {
            continue;
        }
        let earlier = counterpart(&stock.ragdoll, index, old).map(|earlier| &old.bodies[earlier].bone);
        inherited.extend(earlier);
        for list in bone_lists(tuning) {
            if earlier.is_some_and(|earlier| list.contains(earlier)) && !list.contains(&body.bone) {
                list.push(body.bone.clone());
            }
        }
        let profiles =
            tuning.profiles.iter_mut().map(|(name, profile)| (stock.profiles.get(name), &mut profile.values));
        for (stock, values) in profiles.chain([(None, &mut tuning.base)]) {
            let seed = match earlier {
                Some(earlier) => values.bodies.get(earlier),
                None => stock.and_then(|stock| stock.values.bodies.get(&body.bone)),
            };
            values.bodies.extend(seed.cloned().map(|seed| (body.bone.clone(), seed)));
        }
    }
    let unplaced =
        report.lost_bodies.iter().filter(|bone| is_painted(tuning, bone) && !inherited.contains(bone));
    report.unplaced = unplaced.cloned().collect();
}

/// The body of `other` that is to it what `body` is to `ragdoll`.
pub(crate) fn counterpart(ragdoll: &Ragdoll, body: usize, other: &Ragdoll) -> Option<usize> {
    let role = role_of(&ragdoll.bodies[body])?;
    let with_role = |role: Role| other.bodies.iter().positions(move |body| role_of(body) == Some(role));
    let stand_ins: &[Role] = match role {
        Role::Spine => &[Role::Chest, Role::UpperChest],
        Role::Chest => &[Role::UpperChest, Role::Spine],
        Role::UpperChest => &[Role::Chest, Role::Spine],
        Role::Neck => &[Role::Head],
        _ => &[],
    };
    if role.is_unique() {
        return [role].iter().chain(stand_ins).find_map(|&role| with_role(role).next());
    }
    if let Some(namesake) =
        other.find(&ragdoll.bodies[body].bone).filter(|&it| role_of(&other.bodies[it]) == Some(role))
    {
        return Some(namesake);
    }
    let (along, origin) = place_in_run(ragdoll, body);
    let miss = |&candidate: &usize| {
        let (other_along, other_origin) = place_in_run(other, candidate);
        // The right run comes first, and then the right place along it.
        (along - other_along).abs() + 100.0 * origin.distance(other_origin)
    };
    best(with_role(role), |candidate| -miss(candidate))
}

/// How far along its tail, ear or chain a body is, from 0 to 1, and where that starts, in heights from the root.
fn place_in_run(ragdoll: &Ragdoll, body: usize) -> (f32, Vec3) {
    let (count, role) = (ragdoll.bodies.len(), role_of(&ragdoll.bodies[body]));
    let alike = |other: &usize| role_of(&ragdoll.bodies[*other]) == role;
    let before = ragdoll.lineage(body).take_while(alike).take(count).collect_vec();
    let child =
        |&body: &usize| (body + 1..count).filter(alike).find(|&child| ragdoll.parent_of(child) == Some(body));
    let after = std::iter::successors(child(&body), child).count();
    let rest = |body: usize| Vec3::from(ragdoll.bodies[body].rest);
    let origin = (rest(before[before.len() - 1]) - rest(0)) / ragdoll.height;
    ((before.len() - 1) as f32 / (before.len() - 1 + after).max(1) as f32, origin)
}
