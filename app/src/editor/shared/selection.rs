//! The selected bones.

use std::collections::BTreeSet;
use tonus_core::authoring::Binding;

/// Bones by name, so that a selection outlasts a reimport or an undo.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Selection {
    bones: BTreeSet<String>,
    /// The bone that was chosen last.
    active: Option<String>,
}

impl Selection {
    pub fn contains(&self, bone: &str) -> bool {
        self.bones.contains(bone)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.bones.is_empty()
    }

    /// The bone that was chosen last, if it is still selected.
    pub fn active(&self) -> Option<&str> {
        self.active.as_deref().filter(|bone| self.contains(bone))
    }

    /// The bone, if exactly one is selected.
    pub fn only(&self) -> Option<&str> {
        self.bones.first().filter(|_| self.bones.len() == 1).map(String::as_str)
    }

    pub fn clear(&mut self) {
        self.bones.clear();
    }

    /// A click on a bone: it becomes the selection, or with `extend` joins or leaves it.
    pub fn click(&mut self, bone: &str, extend: bool) {
        if !extend {
            self.clear();
        }
        if !self.bones.remove(bone) {
            self.add(bone);
        }
        self.active = Some(bone.to_owned());
    }

    pub fn add(&mut self, bone: &str) {
        self.bones.insert(bone.to_owned());
    }

    pub fn add_bodies(&mut self, binding: &Binding, bodies: impl IntoIterator<Item = usize>) {
        bodies.into_iter().for_each(|body| self.add(&binding.skeleton.names()[binding.bodies[body].bone]));
    }

    /// Forgets bones that the rig no longer has.
    pub fn keep_to(&mut self, binding: &Binding) {
        self.bones.retain(|bone| binding.skeleton.find(bone).is_some());
    }

    /// The bodies that move the selected bones, parents first.
    pub fn bodies(&self, binding: &Binding) -> Vec<usize> {
        let bodies = self.bones.iter().filter_map(|bone| binding.body_of(binding.skeleton.find(bone)?));
        bodies.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The body that a gizmo holds: that of the bone chosen last, or else the first.
    pub fn leading_body(&self, binding: &Binding) -> Option<usize> {
        let active = self.active().and_then(|bone| binding.body_of(binding.skeleton.find(bone)?));
        active.or_else(|| self.bodies(binding).first().copied())
    }

    /// The bodies that a typed value goes to: the selected ones, or all if nothing is selected.
    pub fn bodies_or_all(&self, binding: &Binding) -> Vec<usize> {
        if self.is_empty() { (0..binding.bodies.len()).collect() } else { self.bodies(binding) }
    }
}
