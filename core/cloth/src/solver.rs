//! Position-based dynamics in small steps, with a tether from each point to the seam.

use crate::air::Air;
use crate::contact::{self, Ground};
use crate::frame::{Frame, Sweep};
use crate::obstacle::Obstacles;
use crate::pattern::{Link, Pattern};
use crate::seam::SeamOffset;
use glam::Vec3A;

/// A sprinter's heel goes about 2 cm in one: less than the usual gap.
const SUBSTEPS_PER_SECOND: f32 = 480.0;
/// Of its length. While any thread is stretched more, a substep passes over them again, and then over the bodies.
const TOLERATED_STRETCH: f32 = 0.03;
/// The same at a step's end, which is drawn. A pass moves short threads that it has already measured, so it is less.
const DRAWN_STRETCH: f32 = 0.015;
const MOST_PASSES: usize = 12;
/// Cloth that is taut round a limb needs many, and seldom.
const MOST_LAST_PASSES: usize = 48;
const MOST_ROUNDS: usize = 6;
/// 1/s at size 1: the rub of its own folds, which takes away its speed against its bone.
const CALMING: f32 = 1.0;

/// What cloth lies on and hangs against.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub ground: Option<Ground>,
    pub obstacles: Obstacles<'a>,
}

/// Positions are from the mount's place at the step's end: a kilometre from the world's origin, a substep's fall
/// would be lost in rounding.
#[derive(Debug, Clone)]
pub(crate) struct Solver {
    pub positions: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    pub air: Air,
    pub seam: SeamOffset,
    before: Vec<Vec3A>,
}

impl Solver {
    pub fn new(pattern: &Pattern) -> Self {
        let zeros = vec![Vec3A::ZERO; pattern.points.len()];
        Self {
            air: Air::new(zeros.len()),
            seam: SeamOffset::default(),
            positions: zeros.clone(),
            velocities: zeros.clone(),
            before: zeros,
        }
    }

    /// The bodies go `share` of their way.
    pub fn step(
        &mut self,
        pattern: &Pattern,
        mount: Sweep,
        bodies: &[Sweep],
        share: f32,
        Surroundings { ground, obstacles }: Surroundings,
        seconds: f32,
    ) {
        let substeps = (seconds * SUBSTEPS_PER_SECOND).round().max(1.0);
        let (host, tick) = (&pattern.host, seconds / substeps);
        let travel = (mount[1].position - mount[0].position) / seconds;
        let calming = (CALMING / host.size.sqrt()).min(1.0 / tick);
        self.air.stir(pattern, travel, seconds);
        for substep in 1..=substeps as usize {
            let now = |[from, to]: &Sweep| from.lerp(to, share * substep as f32 / substeps);
            let shares = [substep - 1, substep].map(|substep| substep as f32 / substeps);
            self.air.blow(pattern, &self.positions, &mut self.velocities, tick);
            self.before.copy_from_slice(&self.positions);
            for (position, velocity) in self.positions.iter_mut().zip(&self.velocities) {
                let acceleration = host.gravity + (travel - *velocity) * calming;
                *position += (*velocity + acceleration * tick) * tick;
            }
            let seam = self.seam.step(pattern, now(&mount), bodies.iter().map(now), tick);
            self.hold(pattern, &seam);
            self.straighten(pattern, tick);
            pull(&pattern.diagonals, &mut self.positions);
            let is_caught = (0..MOST_ROUNDS).all(|_| {
                (0..MOST_PASSES).find(|_| pull(&pattern.threads, &mut self.positions) < TOLERATED_STRETCH);
                contact::push_out(pattern, bodies.iter().map(now), pattern.sheet.gap, &mut self.positions);
                if let Some(ground) = ground {
                    ground.hold_up(pattern, &mut self.positions, &mut self.before);
                }
                obstacles.stop(pattern, shares, &mut self.positions, &mut self.before);
                // Threads have the last word, at the cost of some of the gap.
                pull(&pattern.threads, &mut self.positions) >= TOLERATED_STRETCH
            });
            // Cloth that is pinched between limbs, or snagged on a post, slips.
            if is_caught || substep == substeps as usize {
                (0..MOST_LAST_PASSES).find(|_| pull(&pattern.threads, &mut self.positions) < DRAWN_STRETCH);
            }
            let moves = self.positions.iter().zip(&self.before);
            for (velocity, (position, before)) in self.velocities.iter_mut().zip(moves) {
                *velocity = (*position - *before) / tick;
            }
        }
    }

    /// Puts pinned points in their places, and brings the others within their tethers and leashes.
    fn hold(&mut self, pattern: &Pattern, mount: &Frame) {
        let within = |at: Vec3A, from: Vec3A, reach: f32| from + (at - from).clamp_length_max(reach);
        for (index, point) in pattern.points.iter().enumerate() {
            let seam = self.positions[index % pattern.sheet.columns];
            let position = &mut self.positions[index];
            if point.mobility == 0.0 {
                *position = mount.point(point.rest);
                continue;
            }
            *position = within(*position, seam, point.tether);
            if point.leash.is_finite() {
                *position = within(*position, mount.point(point.rest), point.leash);
            }
        }
    }

    fn straighten(&mut self, pattern: &Pattern, tick: f32) {
        for fold in &pattern.folds {
            let [before, middle, after] = fold.points;
            let out = self.positions[middle] - self.positions[before].midpoint(self.positions[after]);
            let height = out.length();
            if height > fold.height {
                let mobility = fold.points.map(|point| pattern.points[point].mobility);
                let (spring, total) =
                    (fold.rate_squared * tick * tick, mobility[1] + (mobility[0] + mobility[2]) / 4.0);
                let shift = out * ((1.0 - fold.height / height) * spring / (1.0 + spring * total));
                self.positions[before] += shift * (mobility[0] / 2.0);
                self.positions[middle] -= shift * mobility[1];
                self.positions[after] += shift * (mobility[2] / 2.0);
            }
        }
    }
}

/// Shortens the threads of a drawn cloth that are stretched more than is tolerated, and says whether any was.
pub(crate) fn shorten_threads(pattern: &Pattern, points: &mut [[f32; 3]]) -> bool {
    let pass = |_: &usize| {
        let mut was_stretched = false;
        for &Link { ends: [first, second], lengths: [_, greatest], shares } in &pattern.threads {
            let [from, to] = [first, second].map(|end| Vec3A::from(points[end]));
            if from.distance_squared(to) > (greatest * (1.0 + TOLERATED_STRETCH)).powi(2) {
                let excess = (to - from) * (1.0 - greatest * (1.0 + DRAWN_STRETCH) / from.distance(to));
                (points[first], points[second]) =
                    ((from + excess * shares[0]).into(), (to - excess * shares[1]).into());
                was_stretched = true;
            }
        }
        was_stretched
    };
    (0..MOST_PASSES).take_while(pass).count() > 0
}

/// One pass over some links. It gives the most that it found any stretched, as a share of its length.
fn pull(links: &[Link], positions: &mut [Vec3A]) -> f32 {
    let mut most = 0.0_f32;
    for &Link { ends: [first, second], lengths: [least, greatest], shares } in links {
        let span = positions[second] - positions[first];
        let squared = span.length_squared();
        if squared > greatest * greatest || (squared < least * least && squared > 0.0) {
            let length = squared.sqrt();
            let excess = 1.0 - length.clamp(least, greatest) / length;
            positions[first] += span * (excess * shares[0]);
            positions[second] -= span * (excess * shares[1]);
            most = most.max(excess);
        }
    }
    most
}
