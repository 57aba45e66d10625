//! Walks up and down a tree of bones.

use tonus_core::Skeleton;

pub trait Hierarchy {
    fn parents(&self) -> &[Option<usize>];

    /// The bones with parents first, unless that is their own order.
    fn order(&self) -> Option<&[usize]> {
        None
    }

    /// Every bone, parents first.
    fn top_down(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.parents().len()).map(|index| self.order().map_or(index, |order| order[index]))
    }

    /// Each bone that has a parent, then that parent. Parents come first.
    fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.top_down().filter_map(|bone| Some((bone, self.parents()[bone]?)))
    }

    /// A bone, its parent, and so on up.
    fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents()[bone])
    }

    /// Whether `bone` is `above`, or hangs from it.
    fn descends(&self, bone: usize, above: usize) -> bool {
        let is_unordered = self.order().is_some();
        self.lineage(bone).take_while(|&bone| bone >= above || is_unordered).any(|bone| bone == above)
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

/// Bones that hang together otherwise than in their skeleton, so that a parent may come after its child.
#[derive(Debug, Clone)]
pub struct Tree {
    parents: Vec<Option<usize>>,
    order: Option<Vec<usize>>,
    /// Per bone: its place with parents first.
    pub ranks: Vec<usize>,
}

impl Tree {
    /// The `parents` must form no circle.
    pub fn new(parents: Vec<Option<usize>>) -> Self {
        let (mut order, mut ranks) = (Vec::new(), vec![usize::MAX; parents.len()]);
        for bone in 0..parents.len() {
            let lineage = std::iter::successors(Some(bone), |&bone| parents[bone]);
            for bone in
                Vec::from_iter(lineage.take_while(|&bone| ranks[bone] == usize::MAX)).into_iter().rev()
            {
                ranks[bone] = order.len();
                order.push(bone);
            }
        }
        Self { parents, order: (!order.is_sorted()).then_some(order), ranks }
    }
}

impl Hierarchy for Tree {
    fn parents(&self) -> &[Option<usize>] {
        &self.parents
    }

    fn order(&self) -> Option<&[usize]> {
        self.order.as_deref()
    }
}
