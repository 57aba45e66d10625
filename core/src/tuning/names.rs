//! The names by which a tuning expects a game to tell it things.

use super::Tuning;
use super::response::Input;
use super::rule::Trigger;
use std::collections::BTreeSet;

impl Tuning {
    /// The name of the bone whose body has a role, such as `chest` or `leftHand`, whatever the rig calls it.
    pub fn bone_with_role(&self, role: &str) -> Option<&str> {
        self.0
            .ragdoll
            .bodies
            .iter()
            .find(|body| body.role.as_deref() == Some(role))
            .map(|body| body.bone.as_str())
    }

    /// The profile that a character starts in.
    pub fn default_profile(&self) -> Option<&str> {
        self.0.default_profile.as_deref()
    }

    /// The events that its rules wait for from [`Character::signal`](crate::Character::signal), and its layers from
    /// [`Acting::since`](crate::Acting::since), in alphabetical order.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        let of_rules = self.0.rules.iter().filter_map(|rule| match &rule.when {
            Trigger::Event { name, .. } => Some(name),
            _ => None,
        });
        let layers = self.0.layers.iter().filter(|layer| !layer.muted);
        sorted(of_rules.chain(layers.filter_map(|layer| layer.event.as_ref())))
    }

    /// The parameters that its curves follow from [`Step::with_parameters`](crate::Step::with_parameters), and its
    /// layers from [`Acting::with_parameters`](crate::Acting::with_parameters), in alphabetical order.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let of_curves = self.inputs().filter_map(|input| match input {
            Input::Parameter(name) => Some(name),
            _ => None,
        });
        let layers = self.0.layers.iter().filter(|layer| !layer.muted);
        sorted(of_curves.chain(layers.filter_map(|layer| layer.parameter.as_ref())))
    }

    /// The clips that its rules and keys look for in [`Step::playing`](crate::Step::playing), in alphabetical order.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        let of_rules = self.0.rules.iter().flat_map(|rule| rule.when.clips());
        sorted(of_rules.chain(self.inputs().filter_map(|input| match input {
            Input::Clip(name) => Some(name),
            _ => None,
        })))
    }

    fn inputs(&self) -> impl Iterator<Item = &Input> {
        let profiles = self.0.profiles.values();
        let responses =
            profiles.flat_map(|it| it.curves.iter().map(|curve| &curve.response).chain(&it.weight));
        responses.map(|response| &response.input)
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a String>) -> impl Iterator<Item = &'a str> {
    names.map(String::as_str).collect::<BTreeSet<_>>().into_iter()
}
