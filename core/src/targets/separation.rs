//! Keeps a limb that a wall has bent out of the character's own body.
//!
//! Such a limb is caught between the two, and correcting for one at a time only hands it back and forth. So all
//! are solved together, and what the limb cannot give comes from the joints above it.

mod efforts;

use super::pose::Pose;
use super::remainder::Strain;
use crate::binding::bounds::Gap;
use crate::buffers::Buffer;
use crate::collision::clearance::gap_between;
use crate::collision::pairs::{Capsules, Pair};
use crate::constants::*;
use crate::math::lanes::Vectors;
use crate::math::{Rigid, rotate};
use efforts::{MOST_ROWS, least_efforts};
use glam::{Vec3, Vec3A, Vec4};

/// A gap that opens when `body` moves along its normal, away from `other` or from a wall.
#[derive(Debug, Clone, Copy)]
struct Row {
    gap: Gap,
    other: Option<usize>,
    body: usize,
}

/// How fast a turn of one joint, or a shift of the root, opens each row.
#[derive(Debug, Clone, Copy)]
struct Column {
    body: usize,
    mobility: f32,
    levers: [Vectors; MOST_ROWS / 4],
}

#[derive(Debug, Default)]
pub(crate) struct Separation {
    capsules: Capsules,
    /// The pairs that are near each other, and the gap that each must keep.
    watched: Vec<(Pair, f32)>,
    /// Metres that a body may have come toward another since those were searched, if they have been in this step.
    moved: Option<f32>,
    rows: Vec<Row>,
    /// For the joints that any row has, and per body the place of its own.
    columns: Vec<Column>,
    places: Vec<Option<usize>>,
}

impl Separation {
    /// So that no step allocates.
    pub fn reserve(&mut self, body_count: usize) {
        self.capsules.reserve(body_count);
        self.watched.make_room(4 * body_count);
        self.rows.make_room(4 * body_count);
        self.columns.make_room(body_count);
        self.places.make_room(body_count);
        self.forget();
    }

    /// Call for another character or other keys. Until then, the drawn pose starts from the pairs that its target had.
    pub fn forget(&mut self) {
        self.moved = None;
    }

    /// Bends the pose until no two bodies are deeper in each other than they are in `keyed`, nor any in a wall.
    pub(super) fn separate(&mut self, pose: &mut Pose, keyed: &[Rigid], strains: &mut [Strain]) {
        let (around, binding) = (pose.around, pose.around.binding);
        // What is drawn has no later step to be mended in.
        let rounds = SEPARATION_ROUNDS * if around.anchors.is_some() { 2 } else { 1 };
        for round in 0..rounds {
            self.rows.clear();
            match &mut self.moved {
                Some(moved) => *moved += self.capsules.follow(binding, pose.world),
                None => self.capsules.place(binding, |body| pose.world[body]),
            }
            if self.moved.is_none_or(|moved| moved > SEPARATION_NEAR * binding.size) {
                self.search_pairs(pose, keyed);
            } else {
                self.measure_pairs(pose);
            }
            let is_deep = |row: &Row| row.gap.distance < -PUSH_TOLERANCE * binding.size;
            if round == 0 && !self.rows.iter().any(is_deep) {
                return;
            }
            self.measure_walls(pose);
            if !self.rows.iter().any(is_deep) {
                return;
            }
            // A limb that is still inside is wedged, so what it is wedged against must give as readily.
            self.find_levers(pose, if round < SEPARATION_ROUNDS { 1.0 } else { WEDGED_MOBILITY });
            self.bend(pose, strains);
            pose.place();
        }
    }

    fn search_pairs(&mut self, pose: &Pose, keyed: &[Rigid]) {
        let (binding, bodies) = (pose.around.binding, &pose.around.binding.bodies);
        let (room, near) = (SEPARATION_ROOM * binding.size, SEPARATION_NEAR * binding.size);
        // A passenger must not move its host, and the outline of a body with its prop is too rough.
        let takes_part =
            |body: usize| !bodies[body].passenger && binding.props.iter().all(|prop| prop.body != body);
        self.watched.clear();
        self.moved = Some(0.0);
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
                self.rows.push(Row { gap: gap.beyond(kept), other: Some(first), body: second });
            }
        }
    }

    fn measure_pairs(&mut self, pose: &Pose) {
        let (binding, near) = (pose.around.binding, SEPARATION_NEAR * pose.around.binding.size);
        for &(pair, kept) in &self.watched {
            if let Some(gap) = self.capsules.rough_gap(binding, pair, pose.world, kept + near) {
                self.rows.push(Row { gap: gap.beyond(kept), other: Some(pair[0]), body: pair[1] });
            }
        }
    }

    fn measure_walls(&mut self, pose: &mut Pose) {
        let (around, near) = (pose.around, SEPARATION_NEAR * pose.around.binding.size);
        let mut place = 0;
        while let Some(plane) = pose.next_near(&mut place) {
            let (body, frame) = (&around.binding.bodies[plane.body], &pose.world[plane.body]);
            let yields = !body.passenger && around.yields[plane.body].share != 0.0;
            if plane.is_ground || !yields {
                continue;
            }
            let (point, depth) = body.depth_in(plane, frame);
            if -depth < near {
                self.rows.push(Row {
                    gap: Gap { distance: -depth, point, normal: plane.normal },
                    other: None,
                    body: plane.body,
                });
            }
        }
    }

    /// Of too many rows, it keeps the deepest. No joint gives way more readily than `freest`.
    fn find_levers(&mut self, Pose { around, world, .. }: &Pose, freest: f32) {
        let Self { rows, columns, places, .. } = self;
        if rows.len() > MOST_ROWS {
            rows.sort_unstable_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
            rows.truncate(MOST_ROWS);
        }
        columns.clear();
        places.refill(std::iter::repeat_n(None, world.len()));
        let root_mobility = (ROOT_RETREAT_LEVER * around.binding.size).powi(2) * around.yields[0].share;
        for (index, row) in rows.iter().enumerate() {
            let (point, normal, mut ends) =
                (Vec3A::from(row.gap.point), Vec3A::from(row.gap.normal), [Some(row.body), row.other]);
            // The joints above both bodies carry them alike, and cancel.
            while let Some(body) = ends[0].max(ends[1]).filter(|_| ends[0] != ends[1]) {
                let side = usize::from(ends[1] > ends[0]);
                let direction = if side == 0 { normal } else { -normal };
                let place = *places[body].get_or_insert_with(|| {
                    let mobility = if body == 0 { root_mobility } else { around.mobility(body).min(freest) };
                    columns.push(Column { body, mobility, levers: Default::default() });
                    columns.len() - 1
                });
                let lever = if body == 0 { direction } else { around.lever(world, body, point, direction) };
                columns[place].levers[index / 4].set(index % 4, lever);
                ends[side] = around.binding.bodies[body].parent;
            }
        }
    }

    fn bend(&self, pose: &mut Pose, strains: &mut [Strain]) {
        let (around, count) = (pose.around, self.rows.len());
        let (mut coupling, mut depths) = ([[0.0; MOST_ROWS]; MOST_ROWS], [0.0; MOST_ROWS]);
        for (index, row) in self.rows.iter().enumerate() {
            depths[index] = -row.gap.distance;
            for (four, shared) in coupling[index].chunks_exact_mut(4).enumerate().take(count.div_ceil(4)) {
                let of = |it: &Column| {
                    it.levers[four].dot(it.levers[index / 4].splat_lane(index % 4)) * it.mobility
                };
                self.columns.iter().map(of).sum::<Vec4>().write_to_slice(shared);
            }
        }
        let efforts = least_efforts(&coupling, &depths[..count]);
        let response = |column: &Column| {
            let fours = column.levers.iter().zip(efforts.chunks_exact(4)).take(count.div_ceil(4));
            fours
                .fold(Vectors::default(), |sum, (levers, efforts)| sum + *levers * Vec4::from_slice(efforts))
                .sum()
                * column.mobility
        };
        let most = |column: &Column| {
            if column.body == 0 { SEPARATION_NEAR * around.binding.size } else { SEPARATION_MAX_TURN }
        };
        let share = self
            .columns
            .iter()
            .map(|it| response(it).length_squared() / most(it).powi(2))
            .fold(1.0, f32::max)
            .sqrt()
            .recip();
        for column in &self.columns {
            let (body, change) = (column.body, response(column) * share);
            match around.binding.bodies[body].parent {
                None => pose.joints[0].position += Vec3::from(change),
                Some(parent) if change != Vec3A::ZERO => {
                    around.turn_joint(
                        body,
                        rotate(pose.world[parent].rotation.conjugate(), change),
                        &mut pose.joints[body],
                    );
                    (strains[body].is_bent, strains[0].is_bent) = (true, true);
                }
                Some(_) => {}
            }
        }
    }
}
