//! A tuning bound to a skeleton: all that stays the same from step to step.

pub(crate) mod bounds;
mod equipment;
mod fitting;
pub(crate) mod geometry;
pub(crate) mod limits;
pub(crate) mod lineage;
pub(crate) mod misfit;
pub(crate) mod mount;
mod pose;
pub(crate) mod recipe;
pub(crate) mod remap;
pub(crate) mod secondary;
pub(crate) mod skin;
pub(crate) mod stack;
mod weigh;

use crate::binding::limits::{BoundLimit, BoundLimits};
use crate::constants::{LONG_RUN, SIZE_MISMATCH, STANDARD_GRAVITY};
use crate::math::lanes::bits_of;
use crate::math::{Rigid, rotate};
use crate::tuning::file::{SelfCollision, TuningFile};
use crate::tuning::ragdoll::{Ragdoll, Shape};
use crate::{Error, Skeleton, Tuning};
use bounds::{Capsule, OrientedBox};
use equipment::BoundItem;
use geometry::Geometry;
use glam::{Affine3A, Quat, Vec3, Vec3A};
use limits::LiveLimit;
use rapier3d::parry::math::Pose;
use rapier3d::parry::shape;
use secondary::BoundSecondary;
use skin::Skin;
use stack::Stack;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Weak};

/// A body, with its names resolved and its shape measured.
#[derive(Debug, Clone, Default)]
pub struct BoundBody {
    /// Its bone's index in the skeleton.
    pub bone: usize,
    /// Its parent's index among the bodies.
    pub parent: Option<usize>,
    /// The body's axes in its bone's frame.
    pub bone_from_body: Quat,
    /// Its centre of mass, in its own frame.
    pub center: Vec3,
    /// The shapes of the body and its props are hulls of these points, each grown by its radius.
    pub corners: Vec<(Vec3, f32)>,
    /// The radius of a sphere about `center` that holds the shape.
    pub reach: f32,
    /// The same about its joint.
    pub(crate) span: f32,
    pub(crate) capsule: Capsule,
    pub(crate) oriented_box: OrientedBox,
    /// If it is just one capsule or box.
    pub(crate) swept: Option<bounds::Swept>,
    /// Its own shape, then its props'.
    pub(crate) geometry: Vec<Geometry>,
    /// Each prop's offset and corners, before its bone's keys move it.
    pub(crate) props_at_rest: Vec<(Pose, Vec<Vec3>)>,
    /// Whether any body hangs from it.
    pub(crate) has_children: bool,
    /// Kilograms, with its props, and raised if a child would outweigh it too far.
    pub mass: f32,
    /// Whether it hangs from the character without pulling on it.
    pub passenger: bool,
    /// Whether its parent body is the one that would carry its bone anyway.
    pub(crate) attached: bool,
    /// The principal moments of inertia of the shape, and their axes.
    pub(crate) inertia: (Vec3, Quat),
    /// Its mass and that of every body below it that pulls on it.
    pub(crate) subtree_mass: f32,
    /// Σ m·d over the subtree, about its joint: times gravity, the torque that holds the limb horizontal.
    pub(crate) subtree_moment: f32,
    /// Σ m·d² over the subtree, about its joint.
    pub(crate) subtree_point_inertia: f32,
    /// From 0 to 1: how readily its joint gives way to an obstacle, for the mass that it carries.
    pub(crate) freedom: f32,
}

/// Something that a body holds.
#[derive(Debug, Clone, PartialEq)]
pub struct HeldProp {
    /// The bone that it was attached to.
    pub bone: usize,
    /// The body that moves that bone.
    pub body: usize,
    /// In the body's frame.
    pub shape: Shape,
    /// Kilograms.
    pub mass: f32,
    /// Its place in the tuning's equipment, unless the game attached it.
    pub item: Option<usize>,
    /// How its bone's keys have moved it on the body.
    pub moved: Rigid,
}

/// How a bone follows the simulation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Follows {
    /// It is above or beside the ragdoll, and keeps its keys.
    Keys,
    /// It has this body.
    Body(usize),
    /// It keeps its pose under its parent bone, which this body moves.
    Parent(usize),
    /// It moves with this body although its parent bone does not.
    Rider(usize),
}

/// A tuning bound to a skeleton.
#[derive(Debug, Clone)]
pub struct Binding {
    /// The tuning.
    pub tuning: Tuning,
    /// The skeleton.
    pub skeleton: Skeleton,
    /// In the tuning's order.
    pub bodies: Vec<BoundBody>,
    /// The character's size against a 1.8 m human.
    pub size: f32,
    /// What it holds.
    pub props: Vec<HeldProp>,
    /// One for each item of the tuning's equipment, and whether it is carried.
    pub(crate) equipment: Arc<[BoundItem]>,
    pub(crate) carried: Vec<bool>,
    pub(crate) skin: Arc<Skin>,
    /// A character's strands and jiggle, if it has any. `tuning` and `bodies` then leave out the strands.
    pub(crate) secondary: Option<Arc<BoundSecondary>>,
    /// Per body: a bit for each earlier one that it may collide with. Empty if none may.
    pub(crate) colliding: Vec<Vec<u64>>,
    /// Whether it has more joints in a row than a limb does, not counting passengers.
    pub(crate) has_long_run: bool,
    pub(crate) stack: Arc<Stack>,
    pub(crate) limits: Arc<BoundLimits>,
    pub(crate) follows: Vec<Follows>,
    /// If its poses may do without matrices.
    pub(crate) lineage: Option<Arc<lineage::Lineage>>,
    /// The bodies by how many joints they are from the root. Neighbours in it rarely wait for each other's results, so
    /// a processor works on several at once.
    pub(crate) by_depth: Vec<usize>,
    /// The bones that have a body at or below them, in order.
    needed_bones: Vec<usize>,
    /// The frames of the bodies' bones in the rest pose.
    pub(crate) rest: Vec<Rigid>,
}

/// It has no bodies. A character has it only until it is given its own, as when a snapshot is read.
impl Default for Binding {
    fn default() -> Self {
        Self {
            tuning: Tuning(Arc::default()),
            skeleton: Skeleton::default(),
            bodies: Vec::new(),
            size: 1.0,
            props: Vec::new(),
            equipment: Arc::default(),
            carried: Vec::new(),
            skin: Arc::default(),
            secondary: None,
            colliding: Vec::new(),
            has_long_run: false,
            stack: Arc::default(),
            limits: Arc::default(),
            follows: Vec::new(),
            lineage: None,
            by_depth: Vec::new(),
            needed_bones: Vec::new(),
            rest: Vec::new(),
        }
    }
}

impl Binding {
    /// Finds each body's bone by name. It has every body, as drawing needs, and carries nothing.
    pub fn new(tuning: &Tuning, skeleton: &Skeleton) -> Result<Self, Error> {
        let ragdoll = &tuning.0.ragdoll;
        let wanted =
            ragdoll.bodies.iter().map(|body| &body.bone).chain(tuning.0.equipment.iter().map(|it| &it.bone));
        let mut missing: Vec<String> = Vec::new();
        for bone in wanted.filter(|bone| skeleton.find(bone).is_none()) {
            missing.extend((!missing.contains(bone)).then(|| bone.clone()));
        }
        if !missing.is_empty() {
            return Err(Error::MissingBones(missing));
        }
        let bones: Vec<usize> = ragdoll.bodies.iter().filter_map(|body| skeleton.find(&body.bone)).collect();
        let rest_from_bones = skeleton.rest_from_bones();
        let rest: Vec<Rigid> = bones.iter().map(|&bone| Rigid::of(&rest_from_bones[bone])).collect();
        validate_size(ragdoll, &rest)?;

        let follows = assign_bones(ragdoll, skeleton, &bones);
        let mut bodies: Vec<BoundBody> = Vec::new();
        for (index, body) in ragdoll.bodies.iter().enumerate() {
            let parent = ragdoll.parent_of(index);
            let carrier = skeleton.parents()[bones[index]].and_then(|bone| follows[bone].body());
            bodies.push(BoundBody {
                bone: bones[index],
                parent,
                bone_from_body: rest[index].rotation.conjugate(),
                attached: parent == carrier,
                has_children: ragdoll.bodies.iter().any(|other| other.parent.as_ref() == Some(&body.bone)),
                passenger: body.passenger
                    || body.strand.is_some()
                    || parent.is_some_and(|parent| bodies[parent].passenger),
                ..BoundBody::default()
            });
        }
        let needed_bones: BTreeSet<usize> = bones.iter().flat_map(|&bone| skeleton.chain(bone)).collect();
        let limits = ragdoll
            .bodies
            .iter()
            .map(|body| body.parent.as_ref().and(body.limit.as_ref()).map(BoundLimit::new));
        let mut binding = Self {
            tuning: tuning.clone(),
            skeleton: skeleton.clone(),
            size: ragdoll.size(),
            colliding: colliding_pairs(&tuning.0, &bodies),
            stack: Arc::new(Stack::new(&tuning.0)),
            limits: Arc::new(BoundLimits::new(limits.collect())),
            needed_bones: needed_bones.into_iter().collect(),
            bodies,
            follows,
            rest,
            ..Self::default()
        };
        let mut by_depth: Vec<usize> = (0..bones.len()).collect();
        by_depth.sort_by_cached_key(|&body| binding.chain(body).count());
        binding.by_depth = by_depth;
        let is_far = |body: usize| !binding.bodies[body].passenger && binding.is_far_end(body);
        binding.has_long_run = (0..bones.len()).any(is_far);
        binding.equipment = binding.bind_equipment(&rest_from_bones).into();
        binding.carried = vec![false; binding.equipment.len()];
        binding.skin = Arc::new(Skin::new(&binding, &rest_from_bones));
        binding.lineage = lineage::Lineage::of(&binding).map(Arc::new);
        binding.weigh();
        Ok(binding)
    }

    /// What a character is simulated with: the bodies that are not strands, carrying the usual equipment.
    pub(crate) fn of_character(tuning: &Tuning, skeleton: &Skeleton) -> Result<Self, Error> {
        let mut binding = Self::new(tuning, skeleton)?;
        if let Some(solid) = secondary::without_strands(&binding) {
            let whole = std::mem::replace(&mut binding, Self::new(&solid, skeleton)?);
            binding.secondary = Some(Arc::new(BoundSecondary::new(whole, &binding)));
        }
        binding.carry_usual();
        Ok(binding)
    }

    /// The one that has the strands too, and the tuning as it was given.
    pub(crate) fn whole(&self) -> &Self {
        self.secondary.as_ref().map_or(self, |secondary| &secondary.whole)
    }

    /// The same, but shared with the last character that this thread made from them, so that a crowd has one.
    /// A binding that a character changes is no longer found here.
    pub(crate) fn shared(tuning: &Tuning, skeleton: &Skeleton) -> Result<Arc<Self>, Error> {
        thread_local! {
            static LAST: RefCell<Weak<Binding>> = RefCell::default();
        }
        let fits =
            |last: &Arc<Self>| Arc::ptr_eq(&last.whole().tuning.0, &tuning.0) && last.skeleton == *skeleton;
        if let Some(last) = LAST.with_borrow(Weak::upgrade).filter(fits) {
            return Ok(last);
        }
        let binding = Arc::new(Self::of_character(tuning, skeleton)?);
        LAST.set(Arc::downgrade(&binding));
        Ok(binding)
    }

    pub(crate) fn colliding_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let words = self
            .colliding
            .iter()
            .enumerate()
            .flat_map(|(second, words)| words.iter().enumerate().map(move |word| (word, second)));
        words.flat_map(|((word, &bits), second)| bits_of(bits).map(move |bit| [64 * word + bit, second]))
    }

    pub(crate) fn change_props(&mut self, change: impl FnOnce(&mut Vec<HeldProp>)) {
        change(&mut self.props);
        self.weigh();
    }

    /// Whether a body has more joints above it than any limb has.
    pub(crate) fn is_far_end(&self, body: usize) -> bool {
        self.chain(body).nth(LONG_RUN + 1).is_some()
    }

    /// Whether a body is the first of a passenger chain.
    pub(crate) fn is_passenger_root(&self, body: usize) -> bool {
        self.bodies[body].passenger
            && self.bodies[body].parent.is_some_and(|parent| !self.bodies[parent].passenger)
    }

    /// A body, then each body above it that it pulls on.
    pub(crate) fn pulled_chain(&self, body: usize) -> impl Iterator<Item = usize> {
        self.chain(body).take_while(move |&above| self.bodies[above].passenger == self.bodies[body].passenger)
    }

    pub(crate) fn joints_between(&self, mut a: usize, mut b: usize) -> usize {
        let mut joints = 0;
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.bodies[*later].parent.unwrap_or(0);
            joints += 1;
        }
        joints
    }

    /// The body that moves a bone, if any does.
    pub fn body_of(&self, bone: usize) -> Option<usize> {
        self.follows.get(bone)?.body()
    }

    /// A body, then its parent, and so on up to the root.
    pub fn chain(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(body), |&body| self.bodies[body].parent)
    }

    /// Whether two bodies may pass through each other where the keys put them inside each other.
    pub(crate) fn allows_keyed_overlaps(&self) -> bool {
        self.tuning.0.solver.self_collision == SelfCollision::UnlessKeyed
    }

    /// A body's limit as it was tuned.
    pub(crate) fn limit(&self, body: usize) -> Option<LiveLimit<'_>> {
        self.limits.each[body].as_ref().map(|bound| LiveLimit { bound, open: bound.tuned })
    }

    /// The mean of a vector over the character's mass, without its passengers and what is `severed`.
    pub(crate) fn mean_by_mass(&self, severed: &[bool], of_body: impl Fn(usize) -> Vec3) -> Vec3 {
        self.means_by_mass(severed, |body| [of_body(body).into()])[0]
    }

    /// The same for several vectors.
    #[inline]
    pub(crate) fn means_by_mass<const N: usize>(
        &self,
        severed: &[bool],
        of_body: impl Fn(usize) -> [Vec3A; N],
    ) -> [Vec3; N] {
        let (mut sums, mut mass) = ([Vec3A::ZERO; N], 0.0);
        for (index, body) in self.bodies.iter().enumerate() {
            if index == 0 || !body.passenger && !severed[index] {
                sums.iter_mut().zip(of_body(index)).for_each(|(sum, own)| *sum += own * body.mass);
                mass += body.mass;
            }
        }
        sums.map(|sum| (sum / mass).into())
    }

    pub(crate) fn total_mass(&self) -> f32 {
        self.bodies[0].subtree_mass
    }
}

impl Follows {
    pub(crate) fn body(self) -> Option<usize> {
        match self {
            Self::Keys => None,
            Self::Body(body) | Self::Parent(body) | Self::Rider(body) => Some(body),
        }
    }
}

impl BoundBody {
    /// N·m: what holds its limb out horizontal on Earth.
    pub(crate) fn holding_torque(&self) -> f32 {
        self.subtree_moment * STANDARD_GRAVITY
    }

    #[inline]
    pub(crate) fn frame(&self, world_from_bone: &Affine3A) -> Rigid {
        let bone = Rigid::of(world_from_bone);
        Rigid::new(bone.position, bone.rotation * self.bone_from_body)
    }

    /// Its shapes, each with its place when the body is at `frame`.
    pub(crate) fn shapes_at(&self, frame: &Rigid) -> impl Iterator<Item = (Pose, &dyn shape::Shape)> {
        self.geometry.iter().map(|it| (it.pose_at(frame), &*it.shape))
    }

    /// The point of its shapes that lies furthest against `normal`, with the body at `frame`.
    #[inline]
    pub fn deepest_point(&self, frame: &Rigid, normal: Vec3) -> Vec3 {
        let inward = rotate(frame.rotation.conjugate(), normal.into());
        let point =
            self.swept.as_ref().map_or_else(|| self.lowest_corner(inward), |swept| swept.lowest(inward));
        (Vec3A::from(frame.position) + rotate(frame.rotation, point)).into()
    }

    fn lowest_corner(&self, inward: Vec3A) -> Vec3A {
        let (mut deepest, mut least) = (usize::MAX, f32::MAX);
        for (place, (corner, radius)) in self.corners.iter().enumerate() {
            let height = corner.dot(inward.into()) - radius;
            // Which corner it is cannot be foreseen, so a branch would cost more than the rest.
            (deepest, least) = (
                std::hint::select_unpredictable(height < least, place, deepest),
                if height < least { height } else { least },
            );
        }
        self.corners
            .get(deepest)
            .map_or(self.center.into(), |&(corner, radius)| Vec3A::from(corner) - inward * radius)
    }
}

fn assign_bones(ragdoll: &Ragdoll, skeleton: &Skeleton, bones: &[usize]) -> Vec<Follows> {
    let mut follows = vec![Follows::Keys; skeleton.bone_count()];
    for (index, body) in ragdoll.bodies.iter().enumerate() {
        for rider in body.riders.iter().filter_map(|name| skeleton.find(name)) {
            follows[rider] = Follows::Rider(index);
        }
    }
    for (index, &bone) in bones.iter().enumerate() {
        follows[bone] = Follows::Body(index);
    }
    for (bone, parent) in skeleton.parents().iter().enumerate() {
        if let (Follows::Keys, Some(body)) = (follows[bone], parent.and_then(|parent| follows[parent].body()))
        {
            follows[bone] = Follows::Parent(body);
        }
    }
    follows
}

fn colliding_pairs(tuning: &TuningFile, bodies: &[BoundBody]) -> Vec<Vec<u64>> {
    let ragdoll = &tuning.ragdoll;
    let listed = ragdoll.no_collision.iter().filter_map(|[a, b]| ragdoll.find(a).zip(ragdoll.find(b)));
    let listed: HashSet<[usize; 2]> = listed.map(|(a, b)| [a.min(b), a.max(b)]).collect();
    let pairs = (0..ragdoll.solid_count()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let collides = |pair: &[usize; 2]| {
        tuning.solver.self_collision != SelfCollision::Off
            && bodies[pair[1]].parent != Some(pair[0])
            && !listed.contains(pair)
    };
    let mut colliding = Vec::new();
    for [first, second] in pairs.filter(collides) {
        colliding.resize(second + 1, Vec::new());
        colliding[second].resize(first / 64 + 1, 0);
        colliding[second][first / 64] |= 1 << (first % 64);
    }
    colliding
}

fn validate_size(ragdoll: &Ragdoll, rest: &[Rigid]) -> Result<(), Error> {
    let tuned_root = Vec3::from(ragdoll.bodies[0].rest);
    let tuned: f32 = ragdoll.bodies.iter().map(|body| Vec3::from(body.rest).distance(tuned_root)).sum();
    let found: f32 = rest.iter().map(|frame| frame.position.distance(rest[0].position)).sum();
    let ratio = found / tuned;
    let measurable = tuned > 0.01 * ragdoll.height;
    if measurable && !(1.0 / SIZE_MISMATCH..=SIZE_MISMATCH).contains(&ratio) {
        return Err(Error::WrongSize { ratio });
    }
    Ok(())
}
