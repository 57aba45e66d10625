//! Hair and skirts. Each joint is one particle at its end, which is sprung to its keys and kept out of the body.

use super::Task;
use crate::Transform;
use crate::binding::bounds::Capsule;
use crate::binding::secondary::{Joint, Link};
use crate::buffers::Buffer;
use crate::draw::BodyState;
use crate::math::{Rigid, cos, renormalize, rotate, sin};
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3A};
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// The share of a thigh's swing that a skirt takes, as the thigh leaves it and as the thigh comes toward it.
const FOLLOWED: [f32; 2] = [0.35, 0.9];
/// How much further apart than at rest two linked ends may go. A stride needs more cloth than a stance shows.
const LINK_SLACK: f32 = 1.3;
/// Times that a skirt is pushed out of the legs in a step. Each turn about its top leaves it a little way in.
const SKIRT_PASSES: usize = 3;
/// A touch nearer to a joint's top than this share of its length is pushed as if it were there.
const LEAST_LEVER: f32 = 0.25;
/// The share of a leg's push that a skirt keeps as speed. With all of it, a running knee throws the hem over the waist.
const FLUNG: f32 = 0.1;
/// The share of its speed that an end keeps on the ground.
const SLIDING: f32 = 0.6;

/// A joint's values, as shares of one step.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Feel {
    stiffness: f32,
    damping: f32,
    drag: f32,
    yielding: f32,
    support: f32,
    /// The share of the root's travel that it does not feel.
    carried: f32,
    /// The cosine and the sine of `max_drift`.
    cone: [f32; 2],
    influence: f32,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Particle {
    end: Vec3A,
    /// Metres in the last step, and where its keys wanted it then.
    motion: Vec3A,
    goal: Vec3A,
    /// Its keyed joint, and its bone's transform that gave that.
    pub keyed: Rigid,
    local: Option<Transform>,
    /// At the last step's start and at its end: its turn in its parent, and its influence.
    pub turns: [(Quat, f32); 2],
    feel: Feel,
}

/// A joint while its depth is being solved.
#[derive(Debug, Clone, Copy, Default)]
struct Swing {
    top: Vec3A,
    /// Its keyed rotation and direction in the world, and the direction that it is sprung to.
    rotation: Quat,
    keyed: Vec3A,
    wanted: Vec3A,
    start: Vec3A,
    /// Where its end would go if nothing were in its way, and where it does.
    free: Vec3A,
    end: Vec3A,
}

#[derive(Debug, Default)]
pub(crate) struct Work {
    /// Every body as it is drawn, from the root body's place.
    pub(super) frames: Vec<Rigid>,
    blockers: Vec<Capsule>,
    swings: Vec<Swing>,
    /// Per solid body: the gravity that its strands are modelled to hang under.
    hanging: Vec<Vec3A>,
}

impl Particle {
    pub fn tune(&mut self, values: &BodyValues, seconds: f32) {
        let turn = TAU * values[Channel::Muscle] * seconds;
        let (stiffness, damping, drag) =
            (turn * turn, 2.0 * values[Channel::Damping] * turn, values[Channel::Drag] * seconds);
        let drift = values[Channel::MaxDrift].to_radians();
        self.feel = Feel {
            stiffness,
            damping,
            drag,
            yielding: (1.0 + stiffness + damping + drag).recip(),
            support: values[Channel::Support],
            carried: 1.0 - values[Channel::RootInertia],
            cone: [cos(drift), sin(drift)],
            influence: if values.is_animated() { 0.0 } else { values[Channel::Influence] },
        };
    }

    pub fn turn_world(&mut self, turn: Quat) {
        [self.end, self.motion, self.goal] = [self.end, self.motion, self.goal].map(|it| rotate(turn, it));
    }

    /// Most strands have no keys, so a joint is placed again only if its bone has moved.
    fn read_keys(&mut self, joint: &Joint, pose: &[Transform]) {
        let mut bones = joint.mount.bones();
        let only = bones.next().filter(|_| bones.next().is_none()).map(|bone| pose[bone]);
        if only.is_none() || self.local != only {
            (self.keyed, self.local) = (joint.mount.place(|bone| pose[bone]), only);
        }
    }
}

/// `moved` is how far the origin has gone in this step.
pub(super) fn step(
    task: &Task,
    bodies: &[BodyState],
    moved: Vec3A,
    particles: &mut [Particle],
    work: &mut Work,
) {
    let (bound, origin, seconds) = (task.bound, task.frames[0].position, task.seconds);
    let Work { frames, blockers, swings, hanging } = work;
    frames.refill(task.frames.iter().map(|frame| Rigid::new(frame.position - origin, frame.rotation)));
    frames.resize(bound.whole.bodies.len(), Rigid::IDENTITY);
    blockers.refill(bound.blockers.iter().map(|it| match &it.mount {
        Some(mount) => it.capsule.at(&(frames[it.body] * mount.place(|bone| task.pose[bone]))),
        None => it.capsule.at(&frames[it.body]),
    }));
    swings.resize(particles.len(), Swing::default());
    let (fall, wind, travel) = (
        Vec3A::from(task.gravity) * (seconds * seconds),
        Vec3A::from(task.wind) * seconds,
        Vec3A::from(task.travel) * seconds,
    );
    let down = Vec3A::NEG_Y * fall.length();
    hanging.refill(
        bodies.iter().zip(task.frames).map(|(body, frame)| rotate(frame.rotation, down) * (1.0 - body.slack)),
    );
    for [joints, links] in &bound.levels {
        for index in joints.clone() {
            let (joint, particle) = (&bound.joints[index], &mut particles[index]);
            particle.read_keys(joint, task.pose);
            let frame = frames[joint.parent] * particle.keyed;
            let (top, keyed) = (Vec3A::from(frame.position), rotate(frame.rotation, joint.along));
            let wanted = if joint.follows.is_empty() { keyed } else { with_thighs(joint, frames, keyed) };
            let (goal, feel) = (top + wanted * joint.length, &particle.feel);
            let carried = travel * feel.carried - moved;
            let (start, earlier_goal) = (particle.end + carried, particle.goal + carried);
            let pulls =
                (goal - start) * feel.stiffness + (goal - earlier_goal) * feel.damping + wind * feel.drag;
            let motion =
                (particle.motion + pulls + fall - hanging[joint.host] * feel.support) * feel.yielding;
            let (start, end) = match task.restarts || joint.is_stiff {
                true => (goal, goal),
                false => (start, start + motion),
            };
            particle.goal = goal;
            swings[index] = Swing { top, rotation: frame.rotation, keyed, wanted, start, free: end, end };
        }
        let links = &bound.links[links.clone()];
        links.iter().for_each(|link| pull_together(link, swings));
        for index in joints.clone() {
            swings[index].keep_within(bound.joints[index].length, particles[index].feel.cone);
            swings[index].free = swings[index].end;
        }
        for link in links {
            push_link(link, &bound.meetings[link.meetings.clone()], blockers, swings);
        }
        for index in joints.clone() {
            let (joint, swing, particle) = (&bound.joints[index], &mut swings[index], &mut particles[index]);
            let meetings = &bound.meetings[joint.meetings.clone()];
            let mut is_pushed = !links.is_empty();
            is_pushed |= if joint.is_skirt {
                swing.clear_legs(joint, meetings, blockers)
            } else {
                swing.clear(meetings, blockers)
            };
            let is_lying = !joint.is_stiff && swing.clear_faces(task, joint);
            if is_pushed || is_lying {
                swing.keep_length(joint.length);
            }
            let (way, share) = ((swing.end - swing.top) / joint.length, particle.feel.influence * task.shown);
            let turn = Quat::from_vec4(swing.keyed.cross(way).extend((1.0 + swing.keyed.dot(way)).max(1e-6)));
            let rotation = renormalize(turn.normalize() * swing.rotation);
            particle.turns =
                [particle.turns[1], (frames[joint.parent].rotation.conjugate() * rotation, share)];
            particle.motion = match task.restarts {
                true => travel * (1.0 - particle.feel.carried),
                false if is_lying => (swing.end - swing.start) * SLIDING,
                false if joint.is_skirt => swing.free.lerp(swing.end, FLUNG) - swing.start,
                false => swing.end - swing.start,
            };
            (particle.end, frames[joint.body]) = (swing.end, Rigid::new(swing.top.into(), rotation));
        }
    }
}

/// A skirt's direction, swung with the thighs so that they have less to push.
fn with_thighs(joint: &Joint, frames: &[Rigid], keyed: Vec3A) -> Vec3A {
    let hips = frames[joint.host].rotation;
    let outward = rotate(hips, joint.outward);
    let swings = joint.follows.iter().map(|thigh| {
        let swing = rotate(frames[thigh.body].rotation, thigh.along) - rotate(hips, thigh.along);
        let toward = (0.5 + swing.normalize_or_zero().dot(outward)).clamp(0.0, 1.0);
        swing * (thigh.share * (FOLLOWED[0] + (FOLLOWED[1] - FOLLOWED[0]) * toward))
    });
    (keyed + swings.sum::<Vec3A>()).normalize_or(keyed)
}

fn pull_together(Link { joints: [own, other], length, .. }: &Link, swings: &mut [Swing]) {
    let way = swings[*other].end - swings[*own].end;
    let excess = 1.0 - length * LINK_SLACK / way.length();
    if excess > 0.0 {
        swings[*own].end += way * (0.5 * excess);
        swings[*other].end -= way * (0.5 * excess);
    }
}

/// Keeps a knee from coming out between two strands.
fn push_link(link: &Link, meetings: &[(usize, f32)], blockers: &[Capsule], swings: &mut [Swing]) {
    for &(blocker, clearance) in meetings {
        let line = Capsule::line(swings[link.joints[0]].end, swings[link.joints[1]].end);
        let (_, toward) = line.toward(&blockers[blocker]);
        if toward.length_squared() < clearance * clearance {
            let out = toward - toward.normalize_or_zero() * clearance;
            link.joints.into_iter().for_each(|joint| swings[joint].end += out);
        }
    }
}

impl Swing {
    fn keep_length(&mut self, length: f32) {
        self.end = self.top + (self.end - self.top).normalize_or(self.wanted) * length;
    }

    fn keep_within(&mut self, length: f32, [cosine, sine]: [f32; 2]) {
        let mut way = (self.end - self.top).normalize_or(self.wanted);
        if way.dot(self.wanted) < cosine {
            way = self.wanted * cosine + way.reject_from_normalized(self.wanted).normalize_or_zero() * sine;
        }
        self.end = self.top + way * length;
    }

    /// Pushes its end out of the blockers. Returns whether it was in any.
    fn clear(&mut self, meetings: &[(usize, f32)], blockers: &[Capsule]) -> bool {
        let mut is_pushed = false;
        for &(blocker, clearance) in meetings {
            let Capsule { middle, half, .. } = blockers[blocker];
            let along = (self.end - middle).dot(half) / half.length_squared().max(f32::MIN_POSITIVE);
            let away = self.end - middle - half * along.clamp(-1.0, 1.0);
            if away.length_squared() < clearance * clearance {
                (self.end, is_pushed) = (self.end - away + away.normalize_or(self.wanted) * clearance, true);
            }
        }
        is_pushed
    }

    /// The same for all of its length.
    fn clear_legs(&mut self, joint: &Joint, meetings: &[(usize, f32)], blockers: &[Capsule]) -> bool {
        for pass in 0..SKIRT_PASSES {
            let mut is_pushed = false;
            for &(blocker, clearance) in meetings {
                let (from, toward) = Capsule::line(self.top, self.end).toward(&blockers[blocker]);
                if toward.length_squared() < clearance * clearance {
                    let lever = (from.distance(self.top) / joint.length).max(LEAST_LEVER);
                    self.end += (toward - toward.normalize_or_zero() * clearance) / lever;
                    self.keep_length(joint.length);
                    is_pushed = true;
                }
            }
            if !is_pushed {
                return pass > 0;
            }
        }
        true
    }

    /// Keeps its end out of the ground and the walls that are near the body that it hangs from.
    fn clear_faces(&mut self, task: &Task, joint: &Joint) -> bool {
        let (mut is_pushed, origin) = (false, task.frames[0].position);
        let planes = &task.planes[task.planes.partition_point(|plane| plane.body < joint.host)..];
        for plane in planes.iter().take_while(|plane| plane.body == joint.host) {
            let normal = Vec3A::from(plane.normal);
            let face = plane.offset - plane.normal.dot(origin);
            // It may lie as near to the face as its top does, and need not stand up from there.
            let depth = (face + joint.radius).min(normal.dot(self.top).max(face)) - normal.dot(self.end);
            if depth > 0.0 {
                let height = normal.dot(self.end - self.top) + depth;
                let across = (self.end - self.top)
                    .reject_from_normalized(normal)
                    .normalize_or(normal.any_orthonormal_vector());
                let flat = (joint.length * joint.length - height * height).max(0.0).sqrt();
                (self.end, is_pushed) = (self.top + normal * height + across * flat, true);
            }
        }
        is_pushed
    }
}
