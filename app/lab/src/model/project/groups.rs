//! The user's named groups of bodies, beside the stock ones.

use crate::Project;
use crate::model::anatomy::{GROUPS, group};
use crate::model::error::{ensure, unknown};
use tonus_core::Error;
use tonus_core::authoring::Ragdoll;

impl Project {
    /// The stock groups, then the project's own.
    pub fn group_names(&self) -> Vec<&str> {
        GROUPS.into_iter().chain(self.groups.keys().map(String::as_str)).collect()
    }

    /// The bodies in a group, parents first. Bones that have lost their body are passed over.
    pub fn group(&self, name: &str) -> Option<Vec<usize>> {
        let bodies = &self.tuning.ragdoll.bodies;
        group(&self.tuning.ragdoll, name).or_else(|| {
            let bones = self.groups.get(name)?;
            Some((0..bodies.len()).filter(|&body| bones.contains(&bodies[body].bone)).collect())
        })
    }

    /// The bodies of a group, a bone, or `bone:NAME`.
    pub fn bodies_named(&self, text: &str) -> Result<Vec<usize>, Error> {
        self.group(text).map_or_else(|| find_bodies(text, &self.tuning.ragdoll), Ok)
    }

    /// Those of several such names, each of which must have some.
    pub fn bodies_in(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        let mut bodies = Vec::new();
        for name in names {
            let found = self.bodies_named(name)?;
            let reason = "this ragdoll has no bodies in it. Choose another";
            ensure(!found.is_empty(), &format!("group \"{name}\""), reason)?;
            bodies.extend(found);
        }
        Ok(bodies)
    }

    /// Makes a group, or gives one of the project's own other bodies.
    pub fn set_group(&mut self, name: &str, bodies: &[usize]) -> Result<(), Error> {
        validate_name(name)?;
        let bones =
            bodies.iter().filter_map(|&body| Some(self.tuning.ragdoll.bodies.get(body)?.bone.clone()));
        self.groups.insert(name.to_owned(), bones.collect());
        Ok(())
    }

    pub fn rename_group(&mut self, from: &str, to: &str) -> Result<(), Error> {
        validate_name(to)?;
        let is_free = from == to || !self.groups.contains_key(to);
        ensure(is_free, &format!("group \"{to}\""), "the name is taken. Choose another")?;
        let bones = self.groups.remove(from).ok_or_else(|| unknown("group", from, self.groups.keys()))?;
        self.groups.insert(to.to_owned(), bones);
        let comparisons = self.scenarios.iter_mut().flat_map(|scenario| &mut scenario.comparisons);
        for setting in comparisons.flat_map(|comparison| &mut comparison.set) {
            if let Some(rest) = setting.strip_prefix(&format!("{from}.")) {
                *setting = format!("{to}.{rest}");
            }
        }
        Ok(())
    }
}

/// Refuses a name that `--set` would read as something else.
pub(crate) fn validate_name(name: &str) -> Result<(), Error> {
    let is_stock = GROUPS.iter().any(|stock| stock.eq_ignore_ascii_case(name));
    let is_valid = !name.trim().is_empty() && !is_stock && !name.starts_with("bone:");
    let reason = "the name is empty, is a stock group's, or starts with \"bone:\". Choose another";
    ensure(is_valid, &format!("group \"{name}\""), reason)
}

/// The bodies of a stock group, a bone, or `bone:NAME`.
pub(crate) fn find_bodies(text: &str, ragdoll: &Ragdoll) -> Result<Vec<usize>, Error> {
    let forced = text.strip_prefix("bone:");
    let by_group = if forced.is_none() { group(ragdoll, text) } else { None };
    let name = forced.unwrap_or(text);
    by_group.or_else(|| Some(vec![ragdoll.find(name)?])).ok_or_else(|| {
        let bones = ragdoll.bodies.iter().map(|body| body.bone.as_str());
        unknown("group or bone with a body", name, GROUPS.into_iter().chain(bones))
    })
}
