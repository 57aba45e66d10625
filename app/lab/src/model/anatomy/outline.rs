//! The skeleton without its controls, twist bones, dressing and carriers: the bones that anatomy is read from.

use super::geometry::{Bounds, Geometry, best};
use super::names::{Label, Slot, Word};
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;
use tonus_formats::BoneKind;

pub(super) struct Outline<'a> {
    pub geometry: &'a Geometry<'a>,
    pub labels: &'a [Label],
    /// The bones of the outline, parents first. The lists below are indexed by any bone.
    pub bones: Vec<usize>,
    pub roots: Vec<usize>,
    /// The nearest ancestor in the outline.
    pub parent: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Whether the bone only marks where its parent ends.
    pub is_tip: Vec<bool>,
    /// The length of the longest path down from the bone.
    pub reach: Vec<f32>,
    /// Around the bone's skin, with that of the bones left out below it.
    pub skin: Vec<Bounds>,
    /// Whether the bone, or one left out below it, moves any vertex.
    pub deforms: Vec<bool>,
    /// The diagonal around the bones.
    pub size: f32,
}

impl<'a> Outline<'a> {
    pub fn new(geometry: &'a Geometry<'a>) -> Self {
        let labels = &geometry.labels;
        let count = labels.len();
        let mut outline = Self {
            geometry,
            labels,
            bones: Vec::new(),
            roots: Vec::new(),
            parent: Vec::new(),
            children: vec![Vec::new(); count],
            is_tip: vec![false; count],
            reach: vec![0.0; count],
            skin: geometry.skin_bounds.clone(),
            deforms: geometry.deforms.clone(),
            size: 0.0,
        };
        let structural = outline.structural();
        outline.parent = geometry.nearest_above(|bone| structural[bone]);
        outline.link(&structural);
        for &bone in outline.bones.iter().rev() {
            if let Some(parent) = outline.parent[bone] {
                let through = outline.reach[bone] + geometry.at[bone].distance(geometry.at[parent]);
                outline.reach[parent] = outline.reach[parent].max(through);
            }
        }
        outline.size = Bounds::of(outline.bones.iter().map(|&bone| geometry.at[bone])).size().length();
        outline
    }

    /// Which bones their kind and name leave in.
    fn structural(&self) -> Vec<bool> {
        /// With fewer than one bone in this many left, the names were misread.
        const MOST_PER_KEPT: usize = 12;
        let geometry = self.geometry;
        let count = self.labels.len();
        let joints: Vec<bool> = (0..count).map(|bone| geometry.kind(bone) != BoneKind::Carrier).collect();
        // A bone that starts a part and carries the next is that part, even if it is called a twist bone.
        let (above, leads_on) = (
            geometry.nearest_above(|bone| joints[bone]),
            geometry.leads_to(|bone| !self.labels[bone].twist && self.labels[bone].word.is_some()),
        );
        let starts_part = |bone: usize| {
            let word = self.labels[bone].word;
            let is_long = matches!(
                word,
                Some(Word::Neck | Word::Spine | Word::Limb(_, Slot::Any | Slot::Upper | Slot::Lower))
            );
            is_long && leads_on[bone] && above[bone].is_some_and(|above| self.labels[above].word != word)
        };
        let by_name = |bone: usize| {
            let label = &self.labels[bone];
            let aside =
                label.twist && !starts_part(bone) || matches!(label.word, Some(Word::Dressing | Word::Prop));
            joints[bone] && !aside && (!label.control || geometry.deforms[bone])
        };
        let named: Vec<bool> = (0..count).map(by_name).collect();
        let kept = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
        if kept(&joints) == 0 {
            vec![true; count]
        } else if kept(&named) < 2 || kept(&named) * MOST_PER_KEPT < kept(&joints) {
            joints
        } else {
            named
        }
    }

    /// Keeps the structural bones that lead to skin, and the bare ends that show where limbs stop.
    fn link(&mut self, structural: &[bool]) {
        let geometry = self.geometry;
        let mut live = geometry.deforms.clone();
        let mut has_live_child = vec![false; live.len()];
        let mut has_child = vec![false; live.len()];
        for bone in geometry.top_down().rev() {
            let Some(parent) = self.parent[bone] else { continue };
            live[parent] |= live[bone];
            if structural[bone] {
                has_live_child[parent] |= live[bone];
                has_child[parent] = true;
            } else {
                self.skin[parent] = self.skin[parent].with(self.skin[bone]);
                self.deforms[parent] |= self.deforms[bone];
            }
        }
        let skinned = (0..live.len()).any(|bone| live[bone] && structural[bone]);
        let mut kept = vec![false; live.len()];
        for bone in geometry.top_down().filter(|&bone| structural[bone]) {
            let bare = skinned && !live[bone];
            let ends_parent = self.parent[bone].is_some_and(|parent| kept[parent] && !has_live_child[parent]);
            if bare && !ends_parent {
                continue;
            }
            let label = &self.labels[bone];
            let marked = geometry.kind(bone) == BoneKind::Tip || label.tip && !live[bone];
            self.is_tip[bone] = !has_child[bone] && (marked || bare && label.word.is_none());
            kept[bone] = true;
            self.bones.push(bone);
            match self.parent[bone] {
                Some(parent) => self.children[parent].push(bone),
                None => self.roots.push(bone),
            }
        }
    }

    pub fn at(&self, bone: usize) -> Vec3 {
        self.geometry.at[bone]
    }

    pub fn word(&self, bone: usize) -> Option<Word> {
        self.labels[bone].word
    }

    /// The bones of the outline, without the tips.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().copied().filter(|&bone| !self.is_tip[bone])
    }

    /// The same for [`path_from`](Self::path_from).
    pub fn joints_from(&self, bone: usize) -> impl Iterator<Item = usize> {
        self.path_from(bone).filter(|&bone| !self.is_tip[bone])
    }

    /// The bone and everything below it in the outline, parents first.
    pub fn subtree(&self, bone: usize) -> Vec<usize> {
        let mut bones = vec![bone];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(&self.children[bone]);
            next += 1;
        }
        bones
    }

    /// With parents first.
    pub fn is_after(&self, bone: usize, other: usize) -> bool {
        self.geometry.tree.ranks[bone] > self.geometry.tree.ranks[other]
    }

    /// The deepest bone that is, or is above, all of these.
    pub fn common_ancestor(&self, bones: impl IntoIterator<Item = usize>) -> Option<usize> {
        let mut bones = bones.into_iter();
        let first = bones.next()?;
        bones.try_fold(first, |mut a, mut b| {
            while a != b {
                let later = if self.is_after(a, b) { &mut a } else { &mut b };
                *later = self.parent[*later]?;
            }
            Some(a)
        })
    }

    /// The longest way down from a bone, keeping to bones named as parts of a limb where there are any.
    pub fn path_from(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| {
            best(self.children[bone].iter().copied(), |&child| {
                let length = self.reach[child] + self.at(child).distance(self.at(bone));
                if self.labels[child].limb().is_some() { 3.0 * length } else { length }
            })
        })
    }

    /// The first bone, from the top, with this word and no side.
    pub fn named(&self, word: Word) -> Option<usize> {
        let fits = |&bone: &usize| self.word(bone) == Some(word) && self.labels[bone].side.is_none();
        self.joints().find(fits)
    }

    /// Where a bone's skin ends, for a bone with no child to say so.
    pub fn skin_end(&self, bone: usize) -> Option<Vec3> {
        self.skin[bone].center().map(|center| 2.0 * center - self.at(bone))
    }
}

impl Hierarchy for Outline<'_> {
    fn parents(&self) -> &[Option<usize>] {
        &self.parent
    }

    fn order(&self) -> Option<&[usize]> {
        self.geometry.order()
    }
}
