//! Free flight, which a step starts with: where each body would end if nothing held it, and how its springs would pull.

use super::spring::{Pull, StepSpring};
use super::{Following, Link, Pin, Task};
use crate::math::lanes::{Rotations, Vectors, fours, numbers};
use crate::math::{Rigid, Velocity, rotate, turn_vector};
use crate::solver::command::Drives;

use crate::solver::tree::Hold;
use crate::tuning::channel::Channel;
use glam::{Quat, Vec3A};

/// One body's free flight, and what pulls on it meanwhile.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Flight {
    pub end: Quat,
    /// How far its joint moves.
    pub travel: Vec3A,
    /// From its joint to its centre of mass, and from its parent's joint to its own, halfway through. A push there
    /// neither adds energy nor takes any.
    pub mean_center: Vec3A,
    pub mean_arm: Vec3A,
    pub gap: Vec3A,
    /// The joint's turn away from its target at the end.
    pub strayed: Vec3A,
    /// The motor, and the pin's two springs.
    pub pulls: [Pull; 3],
    pub errors: [Vec3A; 3],
}

/// The same for four bodies, as far as their landing needs it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Flights {
    pub start: Rotations,
    pub end: Rotations,
    /// From the joint to the centre of mass: in the body's frame, and at the start.
    pub own_center: Vectors,
    pub center: Vectors,
    /// From the parent's joint to its own, likewise.
    pub anchor: Vectors,
    pub arm: Vectors,
}

pub(super) fn fly(
    task: &Task,
    starts: &[(Rigid, Velocity)],
    links: &[Link],
    flights: &mut [Flight],
    groups: &mut [Flights],
) {
    let Drives { binding, values, seconds, gravity, .. } = task.drives;
    let falling = Vectors::splat(gravity * seconds);
    for (four, group) in fours(starts.len()).zip(groups) {
        let weight = numbers(four, |it| {
            f32::from(links[it].hold != Hold::Fixed) * (1.0 - values[it][Channel::Support])
        });
        let travel = (Vectors::of(four, |it| starts[it].1.linear) + falling * weight) * seconds;
        group.start = Rotations::of(four, |it| starts[it].0.rotation);
        group.end = Rotations::of_turns(Vectors::of(four, |it| starts[it].1.angular) * seconds) * group.start;
        group.own_center = Vectors::of(four, |it| binding.bodies[it].center);
        group.center = group.start.rotate(group.own_center);
        let end_center = group.end.rotate(group.own_center);
        let (ends, travels, centers) = (
            group.end.apart(),
            (travel + group.center - end_center).apart(),
            ((group.center + end_center) * 0.5).apart(),
        );
        for (lane, body) in four.into_iter().enumerate() {
            let flight = &mut flights[body];
            (flight.end, flight.travel, flight.mean_center) = (ends[lane], travels[lane], centers[lane]);
        }
    }
}

pub(super) fn pull(
    task: &Task,
    starts: &[(Rigid, Velocity)],
    Following { links, pins, has_history, .. }: &Following,
    flights: &mut [Flight],
    groups: &mut [Flights],
) {
    let Drives { binding, targets, .. } = task.drives;
    for (four, group) in fours(starts.len()).zip(groups) {
        let parents = four.map(|it| binding.bodies[it].parent.unwrap_or(0));
        let (start, end) = (
            Rotations::of(parents, |it| starts[it].0.rotation),
            Rotations::of(parents, |it| flights[it].end),
        );
        group.anchor = Vectors::of(four, |it| targets.end_joints[it].position);
        group.arm = start.rotate(group.anchor);
        let end_arm = end.rotate(group.anchor);
        let (arms, swings) = (((group.arm + end_arm) * 0.5).apart(), (end_arm - group.arm).apart());
        let off = |joint: Rotations, target: &[Rigid]| {
            (joint * Rotations::of(four, |it| target[it].rotation).inverse()).turns()
        };
        let now = off(start.inverse() * group.start, &targets.start_joints);
        let then = off(end.inverse() * group.end, &targets.end_joints);
        let earlier = if *has_history { Vectors::of(four, |it| links[it].error) } else { now };
        let push =
            end.rotate(StepSpring::pushes(four.map(|it| &links[it].motor), [earlier, now, then])).apart();
        let (now, strayed) = (now.apart(), end.rotate(then).apart());
        for (lane, body) in four.into_iter().enumerate() {
            let carried = flights[parents[lane]].travel + swings[lane];
            let flight = &mut flights[body];
            (flight.mean_arm, flight.gap, flight.strayed) =
                (arms[lane], carried - flight.travel, strayed[lane]);
            flight.pulls = [Pull::new(&links[body].motor, push[lane]), Pull::default(), Pull::default()];
            flight.errors[0] = now[lane];
        }
    }
    // The root has no joint.
    let root = &mut flights[0];
    (root.pulls[0], root.errors[0], root.mean_arm, root.gap, root.strayed) = Default::default();
    let off =
        |rotation: Quat, target: &Rigid| Vec3A::from(turn_vector(rotation * target.rotation.conjugate()));
    for (body, link) in links.iter().enumerate() {
        if link.friction > 0.0
            && let Some(parent) = binding.bodies[body].parent
        {
            let keyed = off(targets.end_joints[body].rotation, &targets.start_joints[body]);
            flights[body].pulls[0].push -= rotate(flights[parent].end, keyed * link.friction);
        }
    }
    for &Pin { body, springs: [ref along, ref about], errors } in pins {
        let (flight, frame, from, to) =
            (&mut flights[body], &starts[body].0, &targets.start[body], &targets.end[body]);
        let (now, turned) = (Vec3A::from(frame.position - from.position), off(frame.rotation, from));
        let then = now + flight.travel - Vec3A::from(to.position - from.position);
        let earlier = if *has_history { errors.map(Vec3A::from) } else { [now, turned] };
        flight.pulls[1] = Pull::new(along, along.push([earlier[0], now, then]));
        flight.pulls[2] = Pull::new(about, about.push([earlier[1], turned, off(flight.end, to)]));
        (flight.errors[1], flight.errors[2]) = (now, turned);
    }
}
