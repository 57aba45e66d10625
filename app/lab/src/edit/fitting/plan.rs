//! Decides which bones get bodies, what each body hangs from, and which bones it carries.

use crate::model::anatomy::{Geometry, Label, Landmarks, Part, Role, Word, best, distance_to_segment, mean};
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;
use itertools::Itertools;
use tonus_formats::BoneKind;

/// The most bodies on an upright biped, tail and ears included, and on anything else.
const BIPED_BODIES: usize = 20;
const MOST_BODIES: usize = 40;
/// Of the rig's height. A shorter body would be a light link between heavy ones, which shakes.
const LEAST_LENGTH: f32 = 0.025;
/// Of the rig's height: how far from a body's bone its skin may be.
const ON_THE_BODY: f32 = 0.2;
/// Metres: the height given to a rig that has none, such as a single bone.
const POINT_HEIGHT: f32 = 0.18;

/// A body, before it has a shape.
#[derive(Debug, Clone)]
pub(super) struct Segment {
    pub bone: usize,
    pub role: Role,
    /// An earlier segment.
    pub parent: Option<usize>,
    /// The segment that continues it.
    pub next: Option<usize>,
    pub start: Vec3,
    pub end: Vec3,
    /// Whether `end` was seen in the rig, rather than assumed.
    pub has_end: bool,
    pub riders: Vec<usize>,
}

impl Segment {
    /// One that has no length yet.
    pub fn new(bone: usize, role: Role, parent: Option<usize>, start: Vec3) -> Self {
        Self { bone, role, parent, next: None, start, end: start, has_end: false, riders: Vec::new() }
    }

    pub fn direction(&self) -> Vec3 {
        (self.end - self.start).normalize_or(Vec3::Y)
    }

    pub fn length(&self) -> f32 {
        self.start.distance(self.end)
    }
}

/// The bodies of a placed rig, and the measures that the rest of the fit shares.
pub(super) struct Plan<'a> {
    pub geometry: &'a Geometry<'a>,
    pub roles: &'a [Option<Role>],
    /// Parents first.
    pub segments: Vec<Segment>,
    /// Per bone, the segment that carries it.
    pub owner: Vec<Option<usize>>,
    pub height: f32,
    /// The height of the lowest skin or bone.
    pub floor: f32,
    pub upright: bool,
}

impl<'a> Plan<'a> {
    /// The rig must have a bone.
    pub fn new(geometry: &'a Geometry<'a>, roles: &'a [Option<Role>]) -> Self {
        let landmarks = Landmarks { geometry, roles };
        let bounds = landmarks.bounds();
        let height = landmarks.height(bounds, Vec3::Y);
        let mut plan = Self {
            geometry,
            roles,
            segments: Vec::new(),
            owner: vec![None; roles.len()],
            height: if height > 1e-5 { height } else { POINT_HEIGHT },
            floor: bounds.min.y,
            upright: landmarks.is_upright_biped()
                || landmarks.back().is_some_and(|back| back.normalize_or_zero().y > 0.8),
        };
        let mut bones = plan.main_bones();
        bones.extend(plan.run_bones(&bones, plan.budget().saturating_sub(bones.len())));
        plan.connect(&bones);
        for (bone, parent) in geometry.links() {
            plan.owner[bone] = plan.owner[bone].or(plan.owner[parent]);
        }
        plan.find_ends();
        plan.assign_riders();
        plan
    }

    /// The most bodies that the rig gets.
    pub fn budget(&self) -> usize {
        let has_extras = self
            .roles
            .iter()
            .any(|role| matches!(role, Some(Role::Wing | Role::Fin | Role::Limb | Role::Chain)));
        if self.upright && !has_extras { BIPED_BODIES } else { MOST_BODIES }
    }

    pub fn landmarks(&self) -> Landmarks<'a> {
        Landmarks { geometry: self.geometry, roles: self.roles }
    }

    pub fn find(&self, role: Role) -> Option<&Segment> {
        self.segments.iter().find(|segment| segment.role == role)
    }

    /// A rig without them is a chain, whose hips and head are links like the rest.
    pub fn has_limbs(&self) -> bool {
        self.segments.iter().any(|segment| matches!(segment.role, Role::Sided(..)))
    }

    /// The root first, then the trunk and limbs.
    fn main_bones(&self) -> Vec<usize> {
        let (geometry, roles) = (self.geometry, self.roles);
        let hips = Role::Hips.find(roles).or_else(|| roles.iter().position(Option::is_some)).unwrap_or(0);
        let is_main = |bone: usize| match roles[bone] {
            Some(Role::Sided(_, part)) => Part::ARM.contains(&part) || Part::LEG.contains(&part),
            role => role.is_some_and(|role| Role::TRUNK.contains(&role)),
        };
        let mut has_skin: Vec<bool> = geometry.deforms.clone();
        for (bone, parent) in geometry.links().rev().filter(|&(bone, _)| !is_main(bone)) {
            has_skin[parent] |= has_skin[bone];
        }
        let trunk: Vec<usize> = Role::TRUNK[1..].iter().filter_map(|role| role.find(roles)).collect();
        let earns_body = |index: usize| {
            let (bone, next) = (trunk[index], trunk.get(index + 1));
            let long =
                |&next: &usize| geometry.at[bone].distance(geometry.at[next]) > LEAST_LENGTH * self.height;
            let filled = has_skin[bone] || !geometry.has_skin();
            next.is_none_or(|next| long(next) && filled)
        };
        let limbs =
            Role::all().filter(|role| matches!(role, Role::Sided(..))).filter_map(|role| role.find(roles));
        let others = (0..trunk.len()).filter(|&index| earns_body(index)).map(|index| trunk[index]);
        [hips].into_iter().chain(others.chain(limbs).filter(|&bone| bone != hips && is_main(bone))).collect()
    }

    /// Bones of tails, ears, wings, further legs and chains, spaced ever wider until they fit the budget.
    fn run_bones(&self, main: &[usize], budget: usize) -> Vec<usize> {
        let geometry = self.geometry;
        let runs = |bone: usize| {
            let swings = |role: Role| !role.is_unique() && role != Role::Prop;
            self.roles[bone].is_some_and(swings) && !main.contains(&bone)
        };
        let step = |bone: usize, parent: usize| geometry.at[bone].distance(geometry.at[parent]);
        let beyond = |bone: usize| {
            geometry.skin_bounds[bone].center().map_or(0.0, |c| 2.0 * c.distance(geometry.at[bone]))
        };
        let mut reach: Vec<f32> = (0..self.roles.len()).map(beyond).collect();
        for (bone, parent) in geometry.links().rev() {
            reach[parent] = reach[parent].max(reach[bone] + step(bone, parent));
        }
        let mut spacing = LEAST_LENGTH * self.height;
        loop {
            // Per bone, the path's length from the last body of its run; infinite where the run has none yet.
            let mut since = vec![f32::INFINITY; reach.len()];
            let mut chosen = Vec::new();
            for bone in geometry.top_down() {
                if let Some(parent) =
                    geometry.parents()[bone].filter(|&parent| self.roles[parent] == self.roles[bone])
                {
                    since[bone] = since[parent] + step(bone, parent);
                }
                // An ear yields to a tail when bodies are scarce, and a human's is too short to flop.
                let ear = if self.upright { 2.5 } else { 1.0 };
                let needed = spacing * if self.roles[bone] == Some(Role::Ear) { ear } else { 0.6 };
                if runs(bone) && since[bone] >= spacing && reach[bone] >= needed {
                    since[bone] = 0.0;
                    chosen.push(bone);
                }
            }
            if chosen.len() <= budget {
                return chosen;
            } else if spacing.is_infinite() {
                return Vec::new();
            }
            spacing *= 1.15;
        }
    }

    /// The bone of the body that this one hangs from.
    fn parent_bone(&self, bone: usize, bones: &[usize]) -> Option<usize> {
        let with_body = |role: Role| role.find(self.roles).filter(|bone| bones.contains(bone));
        let last_of = |roles: &[Role]| roles.iter().rev().find_map(|&role| with_body(role));
        let ancestor = self.geometry.lineage(bone).skip(1).find(|above| bones.contains(above));
        let trunk = || Role::TRUNK.into_iter().filter_map(with_body);
        let nearest = || best(trunk(), |&other| -self.geometry.at[other].distance(self.geometry.at[bone]));
        match self.roles[bone]? {
            Role::Sided(side, part) => {
                let limb = if Part::ARM.contains(&part) { Part::ARM } else { Part::LEG };
                let above: Vec<Role> =
                    limb.iter().take_while(|&&p| p != part).map(|&p| Role::Sided(side, p)).collect();
                let trunk = if limb == Part::ARM { &Role::TRUNK[..4] } else { &Role::TRUNK[..1] };
                let from_trunk = ancestor.filter(|_| limb == Part::ARM && !self.upright);
                last_of(&above).or(from_trunk).or_else(|| last_of(trunk))
            }
            role => match Role::TRUNK.iter().position(|&known| known == role) {
                Some(index) => last_of(&Role::TRUNK[..index]),
                None => ancestor.or_else(nearest),
            },
        }
    }

    /// Orders the bodies parents first. Corrected roles can make a loop, which is cut at the root.
    fn connect(&mut self, bones: &[usize]) {
        let mut waiting: Vec<(usize, Option<usize>)> =
            bones.iter().map(|&bone| (bone, self.parent_bone(bone, bones))).collect();
        while !waiting.is_empty() {
            let placed = |parent: Option<usize>| parent.and_then(|parent| self.owner[parent]);
            let ready = waiting.iter().position(|&(_, parent)| parent.is_none() || placed(parent).is_some());
            let (bone, parent) = waiting.remove(ready.filter(|_| !self.segments.is_empty()).unwrap_or(0));
            let parent = (!self.segments.is_empty()).then(|| placed(parent).unwrap_or(0));
            let role = self.roles[bone].filter(|_| parent.is_some()).unwrap_or(Role::Hips);
            self.owner[bone] = Some(self.segments.len());
            self.segments.push(Segment::new(bone, role, parent, self.geometry.at[bone]));
        }
    }

    /// Whether a bone can show where the body that carries it ends.
    fn marks_end(&self, bone: usize) -> bool {
        let is_aside = |role| matches!(role, Role::Prop | Role::Ear | Role::Jaw | Role::Sided(_, Part::Eye));
        let label = Label::of(&self.geometry.rig.skeleton.names()[bone]);
        let is_anatomy = !label.control && label.word != Some(Word::Dressing);
        is_anatomy && self.geometry.kind(bone) != BoneKind::Carrier && !self.roles[bone].is_some_and(is_aside)
    }

    fn find_ends(&mut self) {
        let (geometry, has_limbs) = (self.geometry, self.has_limbs());
        for index in 0..self.segments.len() {
            let Segment { role, start, parent, .. } = self.segments[index];
            let continues = |other: Role| match role {
                Role::Sided(..) => matches!(other, Role::Sided(..)),
                Role::Head => other == Role::Chain && !has_limbs,
                _ if role.is_unique() => Role::TRUNK.contains(&other) || other == Role::Chain && !has_limbs,
                _ => other == role,
            };
            let children = self.segments.iter().positions(|child| child.parent == Some(index));
            let next = best(children.filter(|&child| continues(self.segments[child].role)), |&child| {
                let child = &self.segments[child];
                if child.role.is_unique() { f32::INFINITY } else { child.start.distance(start) }
            });
            let own = || self.owner.iter().positions(|&owner| owner == Some(index));
            let seen = next.map(|next| self.segments[next].start).or_else(|| {
                let bones = own().filter(|&bone| self.marks_end(bone)).map(|bone| geometry.at[bone]);
                let skin = mean(own().filter_map(|bone| geometry.skin_bounds[bone].center()))
                    .map(|c| 2.0 * c - start);
                let apart = |end: &Vec3| end.distance(start) > 0.01 * self.height;
                best(bones, |end| end.distance(start)).filter(apart).or(skin.filter(apart))
            });
            let onward = parent.and_then(|parent| (start - self.segments[parent].start).try_normalize());
            let assumed = start + onward.unwrap_or(Vec3::Y) * 0.1 * self.height;
            let segment = &mut self.segments[index];
            (segment.next, segment.end, segment.has_end) = (next, seen.unwrap_or(assumed), seen.is_some());
        }
    }

    /// A bone rides its body if its parent in the skeleton would not take it along.
    fn assign_riders(&mut self) {
        let geometry = self.geometry;
        let mut carriers: Vec<Option<usize>> = Vec::new();
        for (bone, parent) in geometry.rig.skeleton.parents().iter().enumerate() {
            let inherited = parent.and_then(|parent| carriers[parent]);
            let owner = self.owner[bone].or_else(|| self.under_skin_of(bone));
            if let Some(owner) = owner.filter(|&it| inherited != Some(it) && self.segments[it].bone != bone) {
                self.segments[owner].riders.push(bone);
            }
            self.owner[bone] = owner.or(inherited);
            carriers.push(self.owner[bone]);
        }
    }

    /// The body that a bone above the hips has its skin on. A root on the floor with a stray weight stays there.
    fn under_skin_of(&self, bone: usize) -> Option<usize> {
        let skin = self.geometry.skin_bounds[bone].center()?;
        let gap = |point, index: usize| {
            distance_to_segment(point, self.segments[index].start, self.segments[index].end)
        };
        let nearest = best(0..self.segments.len(), |&index| -gap(skin, index))?;
        (gap(skin, nearest).max(gap(self.geometry.at[bone], 0)) < ON_THE_BODY * self.height)
            .then_some(nearest)
    }
}
