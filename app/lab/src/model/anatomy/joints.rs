//! Picks a limb's three main joints out of its run of bones.

use super::chains::Chain;
use super::geometry::{best, distance_to_segment};
use super::names::Slot;
use super::outline::Outline;
use glam::Vec3;
use itertools::Itertools;

/// The bones of an arm or a leg.
#[derive(Debug, Clone, Copy)]
pub(super) struct Joints {
    /// The bone before the limb: a collar bone.
    pub girdle: Option<usize>,
    pub upper: usize,
    pub lower: usize,
    /// The hand or foot.
    pub end: Option<usize>,
    /// Where the lower bone stops.
    pub end_at: Vec3,
}

/// The choice of shoulder, elbow and wrist (or hip, knee and ankle) that proportions and names favour.
pub(super) fn pick_joints(
    outline: &Outline,
    chain: &Chain,
    opposite: Option<&Chain>,
    arm: bool,
) -> Option<Joints> {
    let bones = &chain.bones;
    let mut points: Vec<Vec3> = bones.iter().map(|&bone| outline.at(bone)).collect();
    if let [.., before, last] = points[..] {
        let end = bones.last().and_then(|&bone| outline.skin_end(bone));
        points.push(end.unwrap_or(2.0 * last - before));
    }
    let choice = Choice { outline, bones, points: &points, opposite, arm };
    let triples = (0..points.len()).array_combinations();
    let usable = triples
        .filter(|&[u, l, e]| !outline.is_tip[bones[l]] && points[u] != points[l] && points[l] != points[e]);
    let [upper, lower, end] =
        best(usable, |&triple| -choice.proportion_cost(triple) - choice.name_cost(triple))?;
    // Fingers that hang straight from a forearm leave no one bone to be the hand.
    let fans_out = end == lower + 1 && finger_count(outline, bones[lower], points[end]) >= 3;
    Some(Joints {
        girdle: upper.checked_sub(1).map(|_| bones[0]),
        upper: bones[upper],
        lower: bones[lower],
        end: bones.get(end).copied().filter(|&bone| !outline.is_tip[bone] && !fans_out),
        end_at: points[end],
    })
}

/// Jointed children of `bone` that start near `near`.
fn finger_count(outline: &Outline, bone: usize, near: Vec3) -> usize {
    let span = outline.at(bone).distance(near);
    let is_finger =
        |&&child: &&usize| outline.reach[child] > 0.0 && outline.at(child).distance(near) < 0.4 * span;
    outline.children[bone].iter().filter(is_finger).count()
}

struct Choice<'a> {
    outline: &'a Outline<'a>,
    bones: &'a [usize],
    /// The bones' positions, then where the last one seems to end.
    points: &'a [Vec3],
    opposite: Option<&'a Chain>,
    arm: bool,
}

impl Choice<'_> {
    /// About 0 for a typical limb, and 1 for each thing that is plainly odd.
    fn proportion_cost(&self, [u, l, e]: [usize; 3]) -> f32 {
        let points = self.points;
        let (upper, lower) = (points[u].distance(points[l]), points[l].distance(points[e]));
        let span = upper + lower;
        let over = |value: f32, usual: f32| (value - usual).max(0.0);
        let (girdle, width) = if self.arm { (0.45, 0.4) } else { (0.15, 0.1) };

        let uneven = libm::logf(upper / lower).abs();
        let before = 3.0 * over(points[0].distance(points[u]) / span, girdle);
        let after = 2.0 * over(points[e].distance(points[e.max(self.bones.len() - 1)]) / span, 0.5);
        // Twist bones lie on the line between two joints; a joint that is passed over does not.
        let passed_over = |from: usize, to: usize| {
            let off_line = |index: usize| distance_to_segment(points[index], points[from], points[to]);
            (from + 1..to).map(|index| 0.15 + 12.0 * off_line(index) / span).sum::<f32>()
        };
        let opposite = self.opposite.and_then(|chain| chain.bones.get(u));
        let gap = opposite.map_or(width, |&bone| self.outline.at(bone).distance(points[u]) / span);
        let central = 1.2 * over(width, gap) / width;
        let endless = if e == self.bones.len() { 0.8 } else { 0.0 };
        let past_fingers =
            (l + 1..e).filter(|&index| self.outline.children[self.bones[index]].len() >= 3).count();
        let (in_upper, in_lower) = (passed_over(u, l), passed_over(l, e));
        uneven + before + after + in_upper + in_lower + central + endless + past_fingers as f32
    }

    /// Negative where names agree. One plain name outweighs any ordinary proportions.
    fn name_cost(&self, triple: [usize; 3]) -> f32 {
        let slot_of = |index: usize| Some(self.outline.labels[*self.bones.get(index)?].limb()?.1);
        let cost = |(index, wanted): (usize, Slot)| {
            let repeats = index > 0 && slot_of(index - 1) == slot_of(index);
            match slot_of(index) {
                Some(slot) if slot == wanted && repeats => -1.0,
                Some(slot) if slot == wanted => -3.0,
                Some(Slot::Any) if wanted != Slot::End => -0.5,
                Some(Slot::Girdle) if wanted == Slot::Upper => 0.0,
                Some(Slot::Any) | None => 0.0,
                Some(_) => 1.5,
            }
        };
        triple.into_iter().zip([Slot::Upper, Slot::Lower, Slot::End]).map(cost).sum()
    }
}
