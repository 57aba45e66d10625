//! Finds limbs: runs of bones that are named as one, or that have a mirror image beside them.

use super::geometry::{best, mean};
use super::names::{LimbKind, Slot, Word};
use super::outline::Outline;
use super::role::Side;
use glam::Vec3;

/// A shoulder, two bones with twist bones in line, a hand and a finger. Anything longer is a tentacle.
const MOST_BONES: usize = 16;
/// More pairs than this make a plant or a test pattern, not a creature.
const MOST_PAIRS: usize = 12;
/// Of the skeleton's diagonal. Shorter runs are ears, fingers and the like.
const LEAST_LENGTH: f32 = 0.12;
/// Of their length: how much the bones of two limbs may differ and still mirror each other.
const MOST_MISMATCH: f32 = 0.25;

/// One limb, from where it leaves the trunk to its farthest end.
#[derive(Debug, Clone)]
pub(super) struct Chain {
    pub bones: Vec<usize>,
    pub side: Option<Side>,
    pub root: Vec3,
    pub tip: Vec3,
    pub length: f32,
}

impl Chain {
    fn from(outline: &Outline, root: usize) -> Self {
        let bones: Vec<usize> = outline.path_from(root).take(MOST_BONES + 1).collect();
        let last = bones.last().copied().unwrap_or(root);
        // A longer run ends in a hand, whose skin may be a sword.
        let tip = outline.skin_end(last).filter(|_| bones.len() < 3).unwrap_or(outline.at(last));
        let length = segment_lengths(outline, &bones).sum::<f32>() + tip.distance(outline.at(last));
        Self { bones, side: None, root: outline.at(root), tip, length }
    }

    fn is_jointed(&self, outline: &Outline) -> bool {
        self.bones.iter().filter(|&&bone| !outline.is_tip[bone]).count() >= 2
    }

    /// A point near the trunk that is off the middle, and that posing the limb hardly moves.
    fn base(&self, outline: &Outline, other: &Self) -> Vec3 {
        let apart = |&(&own, &others): &(&usize, &usize)| {
            outline.at(own).distance(outline.at(others)) > 0.05 * self.length
        };
        self.bones.iter().zip(&other.bones).find(apart).map_or(self.tip, |(&own, _)| outline.at(own))
    }
}

fn segment_lengths(outline: &Outline, bones: &[usize]) -> impl Iterator<Item = f32> {
    bones.windows(2).map(|pair| outline.at(pair[0]).distance(outline.at(pair[1])))
}

/// A limb and its opposite, or a named limb that has none.
#[derive(Debug, Clone)]
pub(super) struct Pair {
    pub chains: Vec<Chain>,
    pub kind: Option<LimbKind>,
}

impl Pair {
    pub fn root(&self) -> Vec3 {
        mean(self.chains.iter().map(|chain| chain.root)).unwrap_or_default()
    }

    pub fn tip(&self) -> Vec3 {
        mean(self.chains.iter().map(|chain| chain.tip)).unwrap_or_default()
    }

    pub fn length(&self) -> f32 {
        self.chains.iter().map(|chain| chain.length).fold(f32::MIN_POSITIVE, f32::max)
    }

    /// From the second limb to the first, or zero.
    pub fn across(&self, outline: &Outline) -> Vec3 {
        let [first, second] = self.chains.as_slice() else { return Vec3::ZERO };
        first.base(outline, second) - second.base(outline, first)
    }

    pub fn has_fingers(&self, outline: &Outline) -> bool {
        let forks =
            |bone: &usize| outline.children[*bone].iter().filter(|&&c| outline.reach[c] > 0.0).count();
        self.chains.iter().flat_map(|chain| &chain.bones[1..]).any(|bone| forks(bone) >= 3)
    }
}

/// The limbs that names show, then those that only symmetry shows.
pub(super) fn find_pairs(outline: &Outline) -> Vec<Pair> {
    let mut pairs = named_pairs(outline);
    let has = |legs: bool| pairs.iter().any(|pair| (pair.kind == Some(LimbKind::Leg)) == legs);
    if !(has(true) && has(false)) {
        // Nothing on the head is a limb, unless the head is all the body there is.
        let is_no_limb = |word| {
            matches!(word, Some(Word::Ear | Word::Feeler | Word::Fin))
                || word == Some(Word::Head) && !pairs.is_empty()
        };
        let mut taken: Vec<bool> = outline.labels.iter().map(|label| is_no_limb(label.word)).collect();
        pairs.iter().flat_map(|pair| &pair.chains).for_each(|chain| taken[chain.bones[0]] = true);
        // Rigs nearly always have X across, which settles a creature whose four legs are all alike.
        let axes = [(Vec3::X, 1.2), (Vec3::Z, 1.0), (Vec3::Y, 1.0)];
        let found = axes.map(|(axis, prior)| (mirrored_pairs(outline, axis, &taken), prior));
        let total = |(pairs, prior): &(Vec<(Pair, f32)>, f32)| prior * pairs.iter().map(|p| p.1).sum::<f32>();
        let mirrored = best(found, total).map(|(pairs, _)| pairs).filter(|pairs| pairs.len() <= MOST_PAIRS);
        pairs.extend(mirrored.into_iter().flatten().map(|(pair, _)| pair));
    }
    pairs
}

fn named_pairs(outline: &Outline) -> Vec<Pair> {
    let mut inside = vec![false; outline.parent.len()];
    let mut named: Vec<(LimbKind, Chain)> = Vec::new();
    for &bone in &outline.bones {
        inside[bone] = outline.parent[bone].is_some_and(|parent| inside[parent]);
        let label = outline.labels[bone];
        let starts = label.limb().is_some_and(|(_, slot)| slot <= Slot::Upper) && label.side.is_some();
        if inside[bone] || !starts || named.len() >= 2 * MOST_PAIRS {
            continue;
        }
        let chain = Chain { side: label.side, ..Chain::from(outline, bone) };
        let words = || chain.bones.iter().filter_map(|&bone| outline.labels[bone].limb());
        let kind = words().find(|&(_, slot)| slot != Slot::Girdle).map(|(kind, _)| kind);
        let is_limb = |&kind: &LimbKind| chain.is_jointed(outline) || kind == LimbKind::Wing;
        if let Some(kind) = kind.filter(|kind| chain.length > 0.0 && is_limb(kind)) {
            inside[bone] = true;
            named.push((kind, chain));
        }
    }
    // A foot's IK bone is often named after its leg, and is far shorter.
    let lengths: Vec<(LimbKind, f32)> = named.iter().map(|(kind, chain)| (*kind, chain.length)).collect();
    named.retain(|(kind, chain)| {
        lengths.iter().all(|(other, length)| other != kind || chain.length > 0.4 * length)
    });
    let middle =
        |side| mean(named.iter().filter(|(_, chain)| chain.side == Some(side)).map(|(_, chain)| chain.root));
    let across = middle(Side::Left)
        .zip(middle(Side::Right))
        .map_or(Vec3::ZERO, |(left, right)| (left - right).normalize_or_zero());
    let mut pairs = Vec::new();
    while !named.is_empty() {
        let (kind, chain) = named.remove(0);
        let opposites = (0..named.len()).filter(|&i| named[i].0 == kind && named[i].1.side != chain.side);
        let opposite = best(opposites, |&index| {
            let other = &named[index].1;
            let gap = other.root - chain.root;
            -gap.distance(across * gap.dot(across)) - 4.0 * (other.length - chain.length).abs()
        });
        let opposite = opposite.map(|index| named.remove(index).1);
        pairs.push(Pair { chains: [chain].into_iter().chain(opposite).collect(), kind: Some(kind) });
    }
    pairs
}

/// Pairs of sibling chains that lie either side of a plane across `axis`, each with how convincing it is.
fn mirrored_pairs(outline: &Outline, axis: Vec3, taken: &[bool]) -> Vec<(Pair, f32)> {
    let mut pairs = Vec::new();
    let mut families = vec![outline.roots.as_slice()];
    while let Some(siblings) = families.pop() {
        let free = || siblings.iter().copied().filter(|&bone| !taken[bone]);
        let is_limb = |chain: &Chain| {
            let is_long = chain.length > LEAST_LENGTH * outline.size;
            is_long && chain.is_jointed(outline) && chain.bones.len() <= MOST_BONES
        };
        let chains: Vec<Chain> =
            free().map(|bone| Chain::from(outline, bone)).filter(is_limb).take(4 * MOST_PAIRS).collect();
        let mut matches: Vec<(f32, usize, usize)> = (0..chains.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter_map(|(a, b)| Some((likeness(outline, &chains[a], &chains[b], axis)?, a, b)))
            .collect();
        matches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut paired = Vec::new();
        for (likeness, a, b) in matches {
            let roots = [chains[a].bones[0], chains[b].bones[0]];
            if !roots.iter().any(|root| paired.contains(root)) {
                paired.extend(roots);
                let pair = Pair { chains: vec![chains[a].clone(), chains[b].clone()], kind: None };
                pairs.push((pair, likeness * chains[a].length));
            }
        }
        let unpaired = free().filter(|bone| !paired.contains(bone));
        families.extend(unpaired.map(|bone| outline.children[bone].as_slice()));
    }
    pairs
}

/// From 0 to 1, by bone lengths rather than positions, so that a mid-motion pose does no harm.
fn likeness(outline: &Outline, a: &Chain, b: &Chain, axis: Vec3) -> Option<f32> {
    let lengths = segment_lengths(outline, &a.bones).zip(segment_lengths(outline, &b.bones));
    let difference = lengths.map(|(a, b)| (a - b).abs()).sum::<f32>().max((a.length - b.length).abs());
    let mismatch = difference / a.length.max(b.length);
    let gap = a.base(outline, b) - b.base(outline, a);
    let square = gap.normalize_or_zero().dot(axis).abs();
    (mismatch < MOST_MISMATCH && square > 0.65)
        .then(|| square.powi(8) / (1.0 + 20.0 * mismatch) / (1.0 + 0.3 * gap.length() / a.length))
}
