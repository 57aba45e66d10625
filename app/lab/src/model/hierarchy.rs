//! Walks up and down a tree of bones.

use tonus_core::Skeleton;

pub trait Hierarchy {
    /// Each bone's parent, which comes before it.
    fn parents(&self) -> &[Option<usize>];

    /// Each bone that has a parent, then that parent.
    fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.parents().iter().enumerate().filter_map(|(bone, &parent)| Some((bone, parent?)))
    }

    /// A bone, its parent, and so on up.
    fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents()[bone])
    }

    /// Whether `bone` is `above`, or hangs from it.
    fn descends(&self, bone: usize, above: usize) -> bool {
        self.lineage(bone).take_while(|&bone| bone >= above).any(|bone| bone == above)
    }

    /// Each bone's nearest ancestor that is `wanted`.
    fn nearest_above(&self, wanted: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut nearest = vec![None; self.parents().len()];
        for (bone, parent) in self.links() {
            nearest[bone] = if wanted(parent) { Some(parent) } else { nearest[parent] };
        }
        nearest
    }

    /// Per bone, whether it or a bone below it is `wanted`.
    fn leads_to(&self, wanted: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut leads: Vec<bool> = (0..self.parents().len()).map(wanted).collect();
        for (bone, parent) in self.links().rev() {
            leads[parent] |= leads[bone];
        }
        leads
    }
}

impl Hierarchy for Skeleton {
    fn parents(&self) -> &[Option<usize>] {
        Skeleton::parents(self)
    }
}
