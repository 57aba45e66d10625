//! Keeps a limb that a wall has bent out of the character's own body.
//!
//! Such a limb is caught between the two, and correcting for one at a time only hands it back and forth. So all
//! are solved together, and what the limb cannot give comes from the joints above it.

mod efforts;

use super::surroundings::Pose;
use crate::binding::bounds::Gap;
use crate::buffers::Buffer;
use crate::collision::clearance::gap_between;
use crate::collision::pairs::{Capsules, Pair};
use crate::constants::*;
use crate::math::Rigid;
use efforts::{MOST_ROWS, least_efforts};
use glam::{Vec3, Vec3A};

#[derive(Debug, Default)]
pub(crate) struct Separation {
    capsules: Capsules,
    /// The pairs that are near each other, and the gap that each must keep.
    watched: Vec<(Pair, f32)>,
    /// Per row: how far it has to open. Below 0, how far it may close.
    depths: Vec<f32>,
    /// Per row and body: how fast a turn of that joint opens it, or for the root a shift.
    levers: Vec<Vec3A>,
    /// Per body: how readily its joint turns.
    mobilities: Vec<f32>,
}

impl Separation {
    /// Bends the pose until no two bodies are deeper in each other than they are in `keyed`, nor any in a wall.
    /// Marks the joints that it bent.
    pub(super) fn separate(&mut self, pose: &mut Pose, keyed: &[Rigid], bent: &mut [bool]) {
        let around = pose.around;
        self.clear(pose.joints.len());
        self.mobilities.extend((0..pose.joints.len()).map(|body| around.mobility(body)));
        self.mobilities[0] = (ROOT_RETREAT_LEVER * around.binding.size).powi(2) * around.yields[0].share;
        self.capsules.place(around.binding, |body| pose.world[body]);
        // Metres that a body may have come toward another since the pairs were searched.
        let mut moved = f32::INFINITY;
        // What is drawn has no later step to be mended in.
        let rounds = SEPARATION_ROUNDS * if around.anchors.is_some() { 2 } else { 1 };
        for round in 0..rounds {
            if round == SEPARATION_ROUNDS {
                // A limb that is still inside is wedged, so what it is wedged against must give as readily.
                self.mobilities[1..].iter_mut().for_each(|it| *it = it.min(WEDGED_MOBILITY));
            }
            self.depths.clear();
            self.levers.clear();
            if moved > SEPARATION_NEAR * around.binding.size {
                self.search_pairs(pose, keyed);
                moved = 0.0;
            } else {
                self.measure_pairs(pose);
            }
            let is_deep = |depth: &f32| *depth > PUSH_TOLERANCE * around.binding.size;
            if round == 0 && !self.depths.iter().any(is_deep) {
                return;
            }
            self.measure_walls(pose);
            if !self.depths.iter().any(is_deep) {
                return;
            }
            self.bend(pose, bent);
            pose.place();
            moved += self.capsules.follow(around.binding, pose.world);
        }
    }

    /// Also makes room, so that no step allocates.
    pub fn clear(&mut self, body_count: usize) {
        self.capsules.reserve(body_count);
        self.watched.make_room(4 * body_count);
        self.depths.make_room(MOST_ROWS);
        self.levers.make_room(MOST_ROWS * body_count);
        self.mobilities.make_room(body_count);
    }

    fn search_pairs(&mut self, pose: &Pose, keyed: &[Rigid]) {
        let (binding, bodies) = (pose.around.binding, &pose.around.binding.bodies);
        let (room, near) = (SEPARATION_ROOM * binding.size, SEPARATION_NEAR * binding.size);
        // A passenger must not move its host, and the outline of a body with its prop is too rough.
        let takes_part =
            |body: usize| !bodies[body].passenger && binding.props.iter().all(|prop| prop.body != body);
        self.watched.clear();
        for place in 0..self.capsules.find_near(binding, room + near) {
            let pair @ [first, second] = self.capsules.near(place);
            if !takes_part(first) || !takes_part(second) {
                continue;
            }
            let Some(gap) = self.capsules.rough_gap(binding, pair, pose.world, room + near) else { continue };
            let bound = [&bodies[first], &bodies[second]];
            let keyed_capsules = [&bound[0].capsule.at(&keyed[first]), &bound[1].capsule.at(&keyed[second])];
            let kept = gap_between(bound, [&keyed[first], &keyed[second]], keyed_capsules, room)
                .map_or(room, |keyed| keyed.distance);
            if gap.distance - kept < near {
                self.watched.push((pair, kept));
                self.add_row(pose, gap.beyond(kept), Some(first), second);
            }
        }
    }

    fn measure_pairs(&mut self, pose: &Pose) {
        let (binding, near) = (pose.around.binding, SEPARATION_NEAR * pose.around.binding.size);
        for index in 0..self.watched.len() {
            let (pair, kept) = self.watched[index];
            if let Some(gap) = self.capsules.rough_gap(binding, pair, pose.world, kept + near) {
                self.add_row(pose, gap.beyond(kept), Some(pair[0]), pair[1]);
            }
        }
    }

    fn measure_walls(&mut self, pose: &Pose) {
        let (around, near) = (pose.around, SEPARATION_NEAR * pose.around.binding.size);
        for plane in around.planes.iter().filter(|plane| !plane.is_ground) {
            let (body, frame) = (&around.binding.bodies[plane.body], &pose.world[plane.body]);
            let yields = !body.passenger && around.yields[plane.body].share != 0.0;
            if !yields || body.is_clear_of(plane, frame, near) {
                continue;
            }
            let point = body.deepest_point(frame, plane.normal);
            let distance = plane.normal.dot(point) - plane.offset;
            if distance < near {
                self.add_row(pose, Gap { distance, point, normal: plane.normal }, None, plane.body);
            }
        }
    }

    /// A gap that opens when `body` moves along its normal, away from `other` or from a wall. Of too many, the
    /// deepest are kept.
    fn add_row(&mut self, Pose { around, world, .. }: &Pose, gap: Gap, other: Option<usize>, body: usize) {
        let count = world.len();
        let row = if self.depths.len() < MOST_ROWS {
            self.depths.push(f32::MIN);
            self.levers.resize(self.depths.len() * count, Vec3A::ZERO);
            self.depths.len() - 1
        } else {
            (0..MOST_ROWS).min_by(|&a, &b| self.depths[a].total_cmp(&self.depths[b])).unwrap_or(0)
        };
        if -gap.distance <= self.depths[row] {
            return;
        }
        self.depths[row] = -gap.distance;
        let levers = &mut self.levers[row * count..][..count];
        levers.fill(Vec3A::ZERO);
        // The joints above both bodies carry them alike, and cancel.
        for (start, direction) in [(Some(body), gap.normal), (other, -gap.normal)] {
            for joint in start.into_iter().flat_map(|start| around.binding.chain(start)) {
                let lever =
                    if joint == 0 { direction } else { around.lever(world, joint, gap.point, direction) };
                levers[joint] += Vec3A::from(lever);
            }
        }
    }

    fn bend(&self, Pose { around, joints, world }: &mut Pose, bent: &mut [bool]) {
        let rows = || self.levers.chunks_exact(joints.len());
        let mut coupling = [[0.0; MOST_ROWS]; MOST_ROWS];
        for (first, own) in rows().enumerate() {
            for (second, theirs) in rows().enumerate().take(first + 1) {
                let shared = own.iter().zip(theirs).zip(&self.mobilities);
                let sum = shared.map(|((own, theirs), mobility)| own * theirs * *mobility).sum::<Vec3A>();
                (coupling[first][second], coupling[second][first]) = (sum.element_sum(), sum.element_sum());
            }
        }
        let efforts = least_efforts(&coupling, &self.depths);
        let count = joints.len();
        let response = |body: usize| -> Vec3 {
            let pulls = self.levers[body..].iter().step_by(count).zip(efforts);
            (pulls.map(|(lever, effort)| lever * effort).sum::<Vec3A>() * self.mobilities[body]).into()
        };
        let turns = (1..count).map(|body| response(body).length());
        let shift = response(0);
        let share = (SEPARATION_MAX_TURN / turns.fold(0.0, f32::max))
            .min(SEPARATION_NEAR * around.binding.size / shift.length())
            .min(1.0);
        joints[0].position += shift * share;
        for body in 1..count {
            let turn = response(body) * share;
            let Some(parent) = around.binding.bodies[body].parent.filter(|_| turn != Vec3::ZERO) else {
                continue;
            };
            around.turn_joint(body, world[parent].rotation.conjugate() * turn, &mut joints[body]);
            (bent[body], bent[0]) = (true, true);
        }
    }
}
