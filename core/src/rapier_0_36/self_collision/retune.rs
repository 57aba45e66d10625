//! Which bodies pass through each other just after retuning.

use crate::binding::kin::Kin;
use crate::rapier_0_36::{Bodies, Sets};

impl Bodies {
    /// Lets every pair that did not collide before pass until it has parted, so that an overlap does not burst.
    pub(in crate::rapier_0_36) fn resume_pairs(&mut self, sets: &mut Sets, old: &Self, kin: &[Kin]) {
        let colliding: std::collections::BTreeSet<[usize; 2]> =
            old.pairs.iter().filter(|pair| pair.waiver.is_none()).map(|pair| pair.bodies).collect();
        for index in 0..self.pairs.len() {
            let bodies = self.pairs[index].bodies;
            let [a, b] = bodies.map(|body| kin[body]);
            if !(a.is_kept && b.is_kept && colliding.contains(&[a.from.min(b.from), a.from.max(b.from)])) {
                self.pairs[index].waiver = Some(self.waive(sets, bodies));
            }
        }
    }
}
