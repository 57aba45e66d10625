//! The characters in a file that has several: in scenes of their own, or side by side in one.

use super::anatomy::{Bounds, Corrections, Geometry, Part, Role, Side, find_roles};
use super::hierarchy::Hierarchy;
use itertools::Itertools;
use tonus_formats::{BoneKind, Rig};

/// A smaller skeleton beside a character is its weapon or its hair.
const FEWEST_BONES: usize = 8;
/// Each is read on its own, so a file with more is taken as one.
const MOST_CHARACTERS: usize = 64;

pub struct Character {
    /// That of its topmost bone, which is the armature's name in most files.
    pub name: String,
    /// Its topmost bones.
    tops: Vec<usize>,
    /// The scene that it is in, unless the rig has its meshes.
    pub other_scene: Option<usize>,
}

/// A file's characters. It is empty if there is nothing to choose.
pub struct Cast(pub Vec<Character>);

impl Cast {
    pub fn of(rig: &Rig) -> Self {
        let skeleton = &rig.skeleton;
        let named = |tops: Vec<usize>, other_scene| Character {
            name: skeleton.names()[tops[0]].clone(),
            tops,
            other_scene,
        };
        let mut sizes =
            Vec::from_iter(rig.bone_kinds.iter().map(|kind| usize::from(*kind == BoneKind::Joint)));
        skeleton.links().rev().for_each(|(bone, parent)| sizes[parent] += sizes[bone]);
        let mut is_shown = vec![false; sizes.len()];
        let on_stage =
            rig.scenes.iter().filter(|scene| scene.is_shown).flat_map(|scene| scene.roots.iter().copied());
        rig.meshes
            .iter()
            .flat_map(|mesh| &mesh.skin)
            .map(|it| it.bone)
            .chain(on_stage)
            .for_each(|bone| is_shown[bone] = true);
        let is_shown = skeleton.leads_to(|bone| is_shown[bone]);
        let mut elsewhere: Vec<Character> = Vec::new();
        for (index, scene) in rig.scenes.iter().enumerate() {
            let is_own = |top: &usize| !is_shown[*top] && elsewhere.iter().all(|it| !it.tops.contains(top));
            let tops = scene
                .roots
                .iter()
                .copied()
                .filter(is_own)
                .sorted_by_key(|&top| usize::MAX - sizes[top])
                .collect_vec();
            elsewhere
                .extend(tops.first().is_some_and(|&top| sizes[top] > 1).then(|| named(tops, Some(index))));
        }
        let is_here = |top: &usize| elsewhere.iter().all(|it| !it.tops.contains(top));
        let roots = skeleton.parents().iter().positions(Option::is_none).filter(is_here);
        let roots =
            roots.filter(|&top| sizes[top] > 0).sorted_by_key(|&top| usize::MAX - sizes[top]).collect_vec();
        let mut cast =
            side_by_side(rig, &sizes, &roots).into_iter().map(|top| named(vec![top], None)).collect_vec();
        if cast.is_empty() && !roots.is_empty() && !elsewhere.is_empty() {
            cast.push(named(roots, None));
        }
        cast.extend(elsewhere);
        cast.sort_by_key(|character| character.tops[0]);
        Self(cast)
    }

    /// The rig of one of them. `rig` is the one that the cast is of.
    pub fn rig_of(&self, rig: &Rig, character: usize) -> Option<Rig> {
        let others = self.0.iter().enumerate().filter(|(index, _)| *index != character);
        rig.without(&others.flat_map(|(_, other)| other.tops.clone()).collect_vec())
    }

    /// The one in the scene that the file opens on whose bones have most tracks. Of equals, the first.
    pub fn lead(&self, rig: &Rig) -> Option<usize> {
        let tracks = |character: &Character| {
            let tracks = rig.clips.iter().flat_map(|clip| clip.tracks());
            tracks
                .filter(|track| character.tops.iter().any(|&top| rig.skeleton.descends(track.bone, top)))
                .count()
        };
        self.0.iter().position_min_by_key(|it| (it.other_scene.is_some(), usize::MAX - tracks(it)))
    }
}

/// The tops of the characters among these siblings or below them, if there are several.
fn side_by_side(rig: &Rig, sizes: &[usize], siblings: &[usize]) -> Vec<usize> {
    let children =
        |bone: usize| rig.skeleton.parents().iter().positions(|&it| it == Some(bone)).collect_vec();
    let large =
        |bones: &[usize]| bones.iter().copied().filter(|&bone| sizes[bone] >= FEWEST_BONES).collect_vec();
    let mut family = large(siblings);
    while let [only] = family[..] {
        // Below the hips, they are the parts of one body.
        if rig.bone_kinds[only] == BoneKind::Joint
            && children(only).iter().any(|&it| (2..FEWEST_BONES).contains(&sizes[it]))
        {
            return Vec::new();
        }
        family = large(&children(only));
    }
    if !(2..=MOST_CHARACTERS).contains(&family.len()) {
        return Vec::new();
    }
    let geometry = Geometry::new(rig);
    if geometry
        .lineage(family[0])
        .skip(1)
        .any(|above| geometry.deforms[above] && geometry.kind(above) == BoneKind::Joint)
    {
        return Vec::new();
    }
    let below = |top: usize| (top..sizes.len()).filter(move |&bone| rig.skeleton.descends(bone, top));
    let skin = |top: usize| below(top).fold(Bounds::EMPTY, |all, bone| all.with(geometry.skin_bounds[bone]));
    let skins = family.iter().map(|&top| skin(top)).collect_vec();
    let is_character = |&(index, &top): &(usize, &usize)| {
        let own = skins[index];
        let touches = |other: &Bounds| own.min.cmple(other.max).all() && other.min.cmple(own.max).all();
        let stands_apart = !own.is_empty() && skins.iter().filter(|it| touches(it)).count() == 1;
        // A control rig has the shape of its character.
        let controls = below(top).filter(|&bone| geometry.labels[bone].control).count();
        let has_flesh = if geometry.has_skin() { !own.is_empty() } else { 2 * controls < sizes[top] };
        let others = family.iter().copied().filter(|&other| other != top).collect_vec();
        let is_armature = geometry.kind(top) == BoneKind::Carrier;
        has_flesh && (is_armature && stands_apart || rig.without(&others).is_some_and(|part| is_whole(&part)))
    };
    let found = family.iter().enumerate().filter(is_character).map(|(_, &top)| top).collect_vec();
    if found.len() > 1 { found } else { Vec::new() }
}

/// Whether it has two pairs of limbs.
fn is_whole(rig: &Rig) -> bool {
    let roles = find_roles(rig, &Corrections::new());
    let has_pair = |part| Side::BOTH.iter().all(|&side| Role::Sided(side, part).find(&roles).is_some());
    has_pair(Part::UpperLeg) && (has_pair(Part::UpperArm) || Role::Wing.find(&roles).is_some())
}
