//! Strands and jiggle, bound to their character: what each hangs from, swings with and may meet.

use super::Binding;
use super::bounds::Capsule;
use super::mount::Mount;
use super::stack::Stack;
use crate::Tuning;
use crate::math::Rigid;
use crate::tuning::channel::Channel;
use crate::tuning::file::TuningFile;
use crate::tuning::ragdoll::{Collider, Shape};
use glam::{Quat, Vec3, Vec3A};
use std::ops::Range;
use std::sync::Arc;

/// Metres at size 1. A body that is further than this from a strand's reach in the rest pose is never tested against it.
const NEAR: f32 = 0.08;
/// The most bodies that one joint of hair is tested against, besides the file's own colliders.
const MOST_MET: usize = 4;
/// Metres at size 1: the least length of a joint, so that it has a direction.
const SHORTEST: f32 = 0.005;

/// One body of a strand.
#[derive(Debug, Clone)]
pub(crate) struct Joint {
    /// Its place among all the bodies, its parent's, and that of the solid body that its strand hangs from.
    pub body: usize,
    pub parent: usize,
    pub host: usize,
    pub mount: Mount,
    /// From its joint toward its end, in its own frame.
    pub along: Vec3A,
    pub length: f32,
    pub radius: f32,
    pub is_stiff: bool,
    /// Whether all of its length meets the legs, and not only its end.
    pub is_skirt: bool,
    /// Its part of [`BoundSecondary::meetings`].
    pub meetings: Range<usize>,
    pub follows: Vec<Following>,
    /// Away from the middle of the legs, in the host's frame.
    pub outward: Vec3A,
}

/// A thigh that a skirt swings with.
#[derive(Debug, Clone)]
pub(crate) struct Following {
    pub body: usize,
    /// Down the thigh, in its own frame.
    pub along: Vec3A,
    pub share: f32,
}

/// Two joints whose ends cannot go further apart than `length`.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub joints: [usize; 2],
    pub length: f32,
    pub meetings: Range<usize>,
}

/// A capsule that strands stay out of.
#[derive(Debug, Clone)]
pub(crate) struct Blocker {
    pub body: usize,
    /// Unless it is the body's own shape.
    pub mount: Option<Mount>,
    pub capsule: Capsule,
}

#[derive(Debug, Clone)]
pub(crate) struct BoundSecondary {
    pub whole: Binding,
    /// The profiles, bound to the strands' bodies alone.
    pub stack: Stack,
    /// By depth: all the first joints, then all the second ones.
    pub joints: Vec<Joint>,
    pub links: Vec<Link>,
    /// Per depth: its joints and its links.
    pub levels: Vec<[Range<usize>; 2]>,
    pub blockers: Vec<Blocker>,
    /// A blocker, and how near to its axis a joint or a link may come.
    pub meetings: Vec<(usize, f32)>,
    /// The bodies that any profile makes jiggle.
    pub flesh: Vec<usize>,
}

/// The tuning that the solver sees, if the binding has strands or jiggle.
pub(super) fn without_strands(binding: &Binding) -> Option<Tuning> {
    let count = binding.tuning.0.ragdoll.solid_count();
    if count == binding.bodies.len() {
        return (!flesh(binding).is_empty()).then(|| binding.tuning.clone());
    }
    let mut file = TuningFile::clone(&binding.tuning.0);
    file.ragdoll.bodies.truncate(count);
    Some(Tuning(Arc::new(file)))
}

fn flesh(binding: &Binding) -> Vec<usize> {
    let Stack { base, profiles, .. } = &*binding.stack;
    let mut jiggles: Vec<bool> = base.iter().map(|values| values[Channel::Jiggle] > 0.0).collect();
    for profile in profiles.iter() {
        let painted =
            profile.entries.iter().filter(|(_, channel, value)| *channel == Channel::Jiggle && *value > 0.0);
        let curved = profile.curves.iter().filter(|(channel, ..)| *channel == Channel::Jiggle);
        painted.map(|it| &it.0).chain(curved.flat_map(|it| &it.1)).for_each(|&body| jiggles[body] = true);
    }
    (0..jiggles.len()).filter(|&body| jiggles[body]).collect()
}

/// The end of a strand's body, and its thickness.
fn end_of(shape: &Shape) -> (Vec3, f32) {
    let (corners, _) = shape.corners();
    let Capsule { middle, half, radius, .. } =
        Capsule::around(&Vec::from_iter(corners.iter().map(|&it| (it, 0.0))), Quat::IDENTITY);
    match shape {
        Shape::Capsule { radius, .. } => ((middle + half * half.dot(middle).signum()).into(), *radius),
        _ => ((2.0 * middle).into(), 0.5 * radius),
    }
}

impl BoundSecondary {
    /// `solid` is `whole` without its strands, and carries nothing.
    pub(super) fn new(whole: Binding, solid: &Binding) -> Self {
        let (file, count) = (&whole.tuning.0, solid.bodies.len());
        let mut strands_alone = TuningFile::clone(file);
        strands_alone.ragdoll.bodies.drain(..count);
        let mut bound = Self {
            stack: Stack::new(&strands_alone),
            flesh: flesh(&whole),
            whole,
            joints: Vec::new(),
            links: Vec::new(),
            levels: Vec::new(),
            blockers: Vec::new(),
            meetings: Vec::new(),
        };
        bound.bind_joints(solid);
        bound
    }

    fn bind_joints(&mut self, solid: &Binding) {
        let (tuning, count) = (self.whole.tuning.clone(), solid.bodies.len());
        let (ragdoll, rest) = (&tuning.0.ragdoll, solid.skeleton.rest_from_bones());
        let depth = |body: usize| self.whole.chain(body).take_while(|&it| it >= count).count();
        let mut order: Vec<(usize, usize)> =
            (count..ragdoll.bodies.len()).map(|body| (depth(body), body)).collect();
        order.sort_unstable();
        let mut colliders: Vec<&Collider> = Vec::new();
        for level in order.chunk_by(|a, b| a.0 == b.0) {
            let (first, first_link) = (self.joints.len(), self.links.len());
            for &(_, body) in level {
                let strands: Vec<usize> = self.whole.chain(body).take_while(|&it| it >= count).collect();
                let settings = || strands.iter().filter_map(|&it| ragdoll.bodies[it].strand.as_ref());
                let bodies_of = |bones: &[String]| -> Vec<usize> {
                    bones.iter().filter_map(|bone| ragdoll.find(bone)).filter(|&it| it < count).collect()
                };
                let thighs: Vec<usize> = settings().flat_map(|strand| bodies_of(&strand.follows)).collect();
                let mut joint = self.joint(body, &strands, &thighs, &rest);
                let start = self.meetings.len();
                if !joint.is_stiff {
                    self.meet_bodies(&joint, &strands, &thighs, solid);
                    for collider in settings().flat_map(|strand| &strand.avoids) {
                        self.meet_collider(&joint, collider, &mut colliders, solid, &rest);
                    }
                }
                joint.meetings = start..self.meetings.len();
                self.joints.push(joint);
            }
            for own in first..self.joints.len() {
                let beside = ragdoll.bodies[self.joints[own].body]
                    .strand
                    .as_ref()
                    .and_then(|it| ragdoll.find(it.beside.as_ref()?));
                if let Some(other) =
                    (first..self.joints.len()).find(|&it| Some(self.joints[it].body) == beside && it != own)
                {
                    self.link([own, other]);
                }
            }
            self.levels.push([first..self.joints.len(), first_link..self.links.len()]);
        }
    }

    fn place(&self, body: usize) -> Vec3A {
        self.whole.rest[body].position.into()
    }

    fn end(&self, joint: &Joint) -> Vec3A {
        self.place(joint.body) + joint.along * joint.length
    }

    /// `strands` are the body and those above it in its strand.
    fn joint(&self, body: usize, strands: &[usize], thighs: &[usize], rest: &[glam::Affine3A]) -> Joint {
        let Binding { bodies, skeleton, tuning, size, .. } = &self.whole;
        let (parent, tuned) = (bodies[body].parent.unwrap_or(0), &tuning.0.ragdoll.bodies[body]);
        let (end, radius) = end_of(&tuned.shape);
        let tip = self.place(body) + Vec3A::from(end);
        let middle = thighs.iter().map(|&it| self.place(it)).sum::<Vec3A>() / thighs.len().max(1) as f32;
        let nearness =
            |thigh: usize| (tip - self.place(thigh)).with_y(0.0).length_squared().max(1e-8).powi(-2);
        let total: f32 = thighs.iter().map(|&it| nearness(it)).sum();
        let following = |&thigh: &usize| {
            let knee = bodies.iter().position(|it| it.parent == Some(thigh));
            let along = knee.map_or(bodies[thigh].center.into(), |knee| self.place(knee) - self.place(thigh));
            Following { body: thigh, along: along.normalize_or(Vec3A::NEG_Y), share: nearness(thigh) / total }
        };
        Joint {
            body,
            parent,
            host: bodies[strands[strands.len() - 1]].parent.unwrap_or(0),
            mount: Mount::new(skeleton, rest, bodies[parent].bone, bodies[body].bone),
            along: end.normalize_or(Vec3::NEG_Y).into(),
            length: end.length().max(SHORTEST * size),
            radius,
            is_stiff: tuned.strand.as_ref().is_some_and(|strand| strand.stiff),
            is_skirt: !thighs.is_empty(),
            meetings: 0..0,
            // The joints below are carried along by the first.
            follows: thighs.iter().filter(|_| strands.len() == 1).map(following).collect(),
            outward: (tip - middle).with_y(0.0).normalize_or_zero(),
        }
    }

    /// How near a joint comes to a blocker's axis in the rest pose.
    fn gap_at_rest(&self, joint: &Joint, capsule: &Capsule) -> f32 {
        let end = self.end(joint);
        Capsule::line(if joint.is_skirt { self.place(joint.body) } else { end }, end)
            .toward(capsule)
            .1
            .length()
    }

    fn at_rest(&self, Blocker { body, mount, capsule }: &Blocker) -> Capsule {
        let frame = Rigid::new(self.place(*body).into(), Quat::IDENTITY);
        capsule.at(&mount.as_ref().map_or(frame, |mount| frame * mount.rest))
    }

    /// A strand that is modelled inside a body's shape may stay that deep in it.
    fn meet_bodies(&mut self, joint: &Joint, strands: &[usize], thighs: &[usize], solid: &Binding) {
        let top = self.place(strands[strands.len() - 1]);
        let reach = strands.windows(2).map(|it| self.place(it[0]).distance(self.place(it[1]))).sum::<f32>()
            + joint.length;
        let mut near: Vec<(f32, f32, Blocker)> = Vec::new();
        for (body, bound) in solid.bodies.iter().enumerate().filter(|(_, it)| !it.passenger) {
            let blocker = Blocker { body, mount: None, capsule: bound.capsule };
            let (capsule, is_leg) =
                (self.at_rest(&blocker), solid.chain(body).take(2).any(|it| thighs.contains(&it)));
            let from_top = Capsule::line(top, top).toward(&capsule).1.length() - capsule.radius;
            if if joint.is_skirt { is_leg } else { from_top < reach + joint.radius + NEAR * solid.size } {
                let gap = self.gap_at_rest(joint, &capsule);
                near.push((gap - capsule.radius, gap.min(capsule.radius + joint.radius), blocker));
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, clearance, blocker) in near.into_iter().take(MOST_MET.max(2 * thighs.len())) {
            let known = self.blockers.iter().position(|it| it.mount.is_none() && it.body == blocker.body);
            self.meetings.push((known.unwrap_or(self.blockers.len()), clearance));
            self.blockers.extend(known.is_none().then_some(blocker));
        }
    }

    /// `known` are the colliders that have blockers, in their order.
    fn meet_collider<'a>(
        &mut self,
        joint: &Joint,
        collider: &'a Collider,
        known: &mut Vec<&'a Collider>,
        solid: &Binding,
        rest: &[glam::Affine3A],
    ) {
        let Some((bone, body)) =
            solid.skeleton.find(&collider.bone).and_then(|it| Some((it, solid.body_of(it)?)))
        else {
            return;
        };
        let place = known.iter().position(|it| *it == collider).unwrap_or_else(|| {
            let ends = [collider.a, collider.b].map(|end| (end.into(), collider.radius));
            let mount = Some(Mount::new(&solid.skeleton, rest, solid.bodies[body].bone, bone));
            self.blockers.push(Blocker { body, mount, capsule: Capsule::around(&ends, Quat::IDENTITY) });
            known.push(collider);
            known.len() - 1
        });
        let mounted = (0..self.blockers.len()).filter(|&it| self.blockers[it].mount.is_some()).nth(place);
        if let Some(blocker) = mounted {
            let from_top = Capsule::line(self.place(joint.body), self.place(joint.body));
            // No turn takes a joint's own top out of anything.
            let most = if joint.is_skirt {
                from_top.toward(&self.at_rest(&self.blockers[blocker])).1.length()
            } else {
                f32::MAX
            };
            self.meetings.push((blocker, (collider.radius + joint.radius).min(most)));
        }
    }

    fn link(&mut self, joints: [usize; 2]) {
        let ends = joints.map(|joint| self.end(&self.joints[joint]));
        let (line, start) = (Capsule::line(ends[0], ends[1]), self.meetings.len());
        for place in self.joints[joints[0]].meetings.clone() {
            let (blocker, clearance) = self.meetings[place];
            let gap = line.toward(&self.at_rest(&self.blockers[blocker])).1.length();
            self.meetings.push((blocker, clearance.min(gap)));
        }
        self.links.push(Link {
            joints,
            length: ends[0].distance(ends[1]),
            meetings: start..self.meetings.len(),
        });
    }
}
