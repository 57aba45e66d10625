//! How the bodies would move in a substep if nothing but gravity and their keys acted on them.

use super::constants::*;
use super::joint_rows::Pull;
use super::work::{Motion, Work};
use super::{Memory, Substep, Task};
use crate::collision::reach::Reach;
use crate::constants::PIN_LEVER;
use crate::math::{Rigid, Velocity, turn_vector};
use crate::solver::tree::{Hold, Node, diagonal};
use crate::tuning::channel::Channel;
use glam::{Vec3, Vec3A};

impl Task<'_> {
    /// Whether a body is launched with its keys' velocity.
    pub(super) fn is_helped(&self, body: usize) -> bool {
        let values = &self.drives.values[body];
        !self.is_let_go
            && (values[Channel::Assist] > 0.0 || values[Channel::Snap] > 0.0 || values.is_animated())
    }

    /// A body's target from the origin, when the share `done` of the step has passed.
    pub(super) fn target(&self, body: usize, done: f32) -> Rigid {
        let targets = self.drives.targets;
        let from_origin =
            |frame: Rigid| Rigid { position: frame.position - self.environment.origin, ..frame };
        from_origin(targets.start[body]).lerp(&from_origin(targets.end[body]), done)
    }
}

impl Work {
    /// The first guess is that they go on as they were.
    pub(super) fn fly(&mut self, task: &Task, memory: &Memory, substep: Substep) {
        let seconds = substep.seconds;
        if !task.is_let_go {
            self.place_keys(task, substep.from);
        }
        let (drives, size) = (&task.drives, task.drives.binding.size);
        let (mut fastest, root) = (0.0_f32, self.motions[0].linear);
        (self.fastest, self.fastest_limb) = (0.0, 0.0);
        for (index, body) in drives.binding.bodies.iter().enumerate() {
            let (Motion { mut linear, angular, center, inertia }, parent) =
                (self.motions[index], body.parent.unwrap_or(0));
            if let Some(effort) = task.efforts.get(index) {
                linear += Vec3A::from(*effort) * (seconds / drives.seconds - f32::from(substep.from == 0.0));
            }
            let falling =
                Vec3A::from(drives.gravity) * ((1.0 - drives.values[index][Channel::Support]) * seconds);
            let (momentum, rotor) = ((linear + falling) * body.mass, self.weights[index].rotor);
            self.free[index] = Node {
                joint: diagonal(rotor),
                joint_torque: (angular - self.motions[parent].angular) * rotor,
                arm: (self.frames[index].position - self.frames[parent].position).into(),
                gap: self.keyed_gap(task, index),
                parent,
                hold: self.links[index].hold,
                ..Node::of_body(body.mass, center, inertia, momentum, [linear, angular])
            };
            let turning = angular.length() * body.reach;
            self.reaches[index] = Reach { way: (linear + falling) * seconds, around: turning * seconds };
            fastest = fastest.max((linear + falling).length() + turning);
            if !body.passenger {
                self.fastest = self.fastest.max(linear.length() + turning);
            }
            self.fastest_limb = self.fastest_limb.max(linear.distance(root) + turning);

            self.pulls[index] = Default::default();
            self.tie(task, memory, index, substep);
        }
        // One body's landing can whip another on, by about as much as the fastest moves.
        for reach in &mut self.reaches {
            reach.around += CONTACT_MARGIN * size + WHIP_SHARE * fastest * seconds;
        }
        self.spin_margin = fastest / (WHIP_LEVER * size);
    }

    /// The targets when the share `done` of the step has passed, with their joints closed.
    fn place_keys(&mut self, task: &Task, done: f32) {
        self.keyed.clear();
        for (index, body) in task.drives.binding.bodies.iter().enumerate() {
            let mut frame = task.target(index, done);
            if let Some(parent) = body.parent {
                frame.position = self.keyed[parent].point(task.drives.targets.end_joints[index].position);
            }
            self.keyed.push(frame);
        }
    }

    /// A pinned body is launched along the chord of its keys' arc, which no joint allows at any one instant. This is how
    /// fast that would open its joint. Left out, a fast move loses speed at every joint of a limb.
    fn keyed_gap(&self, task: &Task, body: usize) -> Vec3A {
        let (drives, bodies) = (&task.drives, &task.drives.binding.bodies);
        let Some(parent) = bodies[body].parent.filter(|_| task.is_helped(body)) else { return Vec3A::ZERO };
        let at_joint = |of: usize| {
            let arm = self.keyed[body].position - self.keyed[of].point(bodies[of].center);
            drives.targets.motion[of].total().at(arm)
        };
        Vec3A::from(at_joint(body) - at_joint(parent)) * drives.nearness
    }

    /// Gives a body what ties it to its keys in the world, if anything does.
    fn tie(&mut self, task: &Task, memory: &Memory, body: usize, Substep { from, seconds, .. }: Substep) {
        let (drives, frame, size) = (&task.drives, &self.frames[body], task.drives.binding.size);
        let (pin, is_animated) = (drives.pin_springs(body), drives.values[body].is_animated());
        if pin.is_none() && !is_animated {
            return;
        }
        let (start, end, target) =
            (&drives.targets.start[body], &drives.targets.end[body], task.target(body, from));
        let keyed = Velocity::between(start, end, Vec3::ZERO, drives.seconds);
        let (linear, angular) = (Vec3A::from(keyed.linear), Vec3A::from(keyed.angular));
        let off = Vec3A::from(frame.position - target.position);
        let turned = Vec3A::from(turn_vector(frame.turn_from(&target)));
        let [_, along, about] = &mut self.pulls[body];
        if let Some(springs) = pin {
            *along = Pull::new(&springs[0], off, linear, task.spring_lead(), seconds);
            *about = Pull::new(&springs[1], turned, angular, task.spring_lead(), seconds);
        } else if self.links[body].hold == Hold::Fixed {
            (self.free[body].shift, self.free[body].turn) = (linear, angular);
        } else {
            let (weights, [force, torque]) = (&self.weights[body], memory.joints[body].ties.map(Vec3A::from));
            let (cap, lever) =
                (weights.contact / CONTACT_WEIGHT * ANCHOR_ACCELERATION * size * seconds, PIN_LEVER * size);
            let back = |error: Vec3A, most: f32| (error * (ANCHOR_CLOSING / seconds)).clamp_length_max(most);
            let firmness = weights.limit.min(FIRMEST_LIMIT * weights.own.min_element());
            *along = Pull::grip(force * seconds, weights.contact, cap)
                .toward(linear - back(off, ANCHOR_SPEED * size));
            *about = Pull::grip(torque * seconds, firmness, cap * lever)
                .toward(angular - back(turned, ANCHOR_SPEED * size / lever));
        }
    }
}
