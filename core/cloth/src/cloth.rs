//! The public calls.

use crate::contact::{self, Ground};
use crate::frame::{Frame, Sweep};
use crate::host::Host;
use crate::obstacle::Obstacles;
use crate::pattern::Pattern;
use crate::seam::{FURTHEST, SeamOffset};
use crate::solver::{Solver, Surroundings, shorten_threads};
use crate::water::Water;
use crate::{ClothStep, Wrap};
use glam::Vec3A;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;
use tonus_core::{Drawn, Error, Skeleton, Tuning};

/// Metres at size 1 in one step, which is 108 m/s at 60 Hz.
const TELEPORT: f32 = 1.8;
/// At 60 Hz: the steps in which a new cloth is draped. The bodies go from rest to their pose in the first half.
const DRAPING_STEPS: usize = 30;
/// The share of its speed that it keeps after each of them.
const DRAPING_CALM: f32 = 0.9;
/// The share of its gap that it keeps between steps: little, so that frames at steps and between them agree.
const DRAWN_GAP: f32 = 0.4;
/// The fewest and the most times that it is then pushed out.
const DRAWN_PASSES: [usize; 2] = [2, 6];
/// Metres at size 1.
const POLE_RADIUS: f32 = 0.011;

/// One cape or flag of one character. A clone is a snapshot to roll back to, and a cheap way to dress a crowd.
#[derive(Debug, Clone)]
pub struct Cloth {
    pub(crate) pattern: Arc<Pattern>,
    solver: Solver,
    /// In the world, after the last step; `None` until it is draped.
    mount: Option<Frame>,
    /// From the mount's place.
    bodies: Vec<Sweep>,
    /// The points in the mount's frame, at the last step's start and at its end.
    pub(crate) shapes: [Vec<[f32; 3]>; 2],
}

/// The pole that a flag flies from, in the world. Nothing collides with it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pole {
    /// Its foot and its top.
    pub ends: [[f32; 3]; 2],
    /// Metres.
    pub radius: f32,
}

impl Cloth {
    /// Every cloth of a tuning, which may be none. It reads the whole tuning, so call it once and clone the result.
    ///
    /// # Errors
    /// If the cloths are from a later release or hold a value out of range, or the skeleton lacks one of the bones.
    pub fn all(tuning: &Tuning, skeleton: &Skeleton) -> Result<Vec<Self>, Error> {
        let (host, sheets) = Host::read(tuning, skeleton)?;
        let host = Arc::new(host);
        let cloth = |sheet: crate::file::Sheet| {
            let mount = host.mounts[skeleton.find(&sheet.bone).unwrap_or_default()];
            let pattern = Arc::new(Pattern::new(Arc::clone(&host), sheet, mount)?);
            let rest: Vec<[f32; 3]> = pattern.points.iter().map(|point| point.rest.into()).collect();
            let (solver, bodies) = (Solver::new(&pattern), vec![Sweep::default(); host.bodies.len()]);
            Ok(Self { pattern, solver, mount: None, bodies, shapes: [rest.clone(), rest] })
        };
        sheets.into_iter().map(cloth).collect()
    }

    /// What the animator called it.
    pub fn name(&self) -> &str {
        &self.pattern.sheet.name
    }

    /// The name of the rig's mesh that it moves, if it does. Draw that through [`wrap`](Self::wrap), and not the cloth's
    /// own triangles.
    pub fn mesh(&self) -> Option<&str> {
        self.pattern.sheet.mesh.as_deref()
    }

    /// Fastens a mesh's vertices to it. They are where the skeleton's rest pose has them: in metres, with its placement.
    pub fn wrap(&self, vertices: &[[f32; 3]]) -> Wrap {
        Wrap::new(&self.pattern, vertices)
    }

    /// The index in the skeleton of the bone that it hangs from.
    pub fn bone(&self) -> usize {
        self.pattern.mount.bone
    }

    /// Metres: the furthest from that bone that it can touch anything.
    pub fn reach(&self) -> f32 {
        let Pattern { host, points, sheet, length, .. } = &*self.pattern;
        let seam = points[..sheet.columns].iter().map(|point| point.rest.length()).fold(0.0, f32::max);
        seam + FURTHEST * host.size + length + sheet.gap
    }

    /// sRGB.
    pub fn color(&self) -> [u8; 3] {
        self.pattern.sheet.color
    }

    /// Indices of points. Draw both sides.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.pattern.triangles
    }

    /// Per point: from 0 to 1 along the seam, and from 0 at the seam to 1 at the hem.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.pattern.uvs
    }

    /// Makes the next step drape it afresh, as the first does. That step costs about 30 others.
    pub fn reset(&mut self) {
        self.mount = None;
    }

    /// Steps it, after its character's step. It does not allocate. While the pose is not finite, it keeps its shape.
    ///
    /// # Errors
    /// If the pose was not drawn from this cloth's skeleton. The cloth is then as it was.
    pub fn step(&mut self, step: ClothStep) -> Result<(), Error> {
        let host = &self.pattern.host;
        host.validate(step.drawn)?;
        let (mount, seconds) =
            (self.pattern.mount.frame(step.drawn), step.seconds.unwrap_or(host.step_seconds));
        let from_mount = |frame: Frame| Frame { position: frame.position - mount.position, ..frame };
        let [earlier, later] = &mut self.shapes;
        earlier.copy_from_slice(later);
        if !mount.is_finite() {
            return Ok(());
        }
        let last = self.mount.replace(mount).map(from_mount);
        let shift = last.unwrap_or_default().position;
        for (way, (body, _)) in self.bodies.iter_mut().zip(&host.bodies) {
            *way =
                [Frame { position: way[1].position + shift, ..way[1] }, from_mount(body.frame(step.drawn))];
        }
        let ground = step.ground.map(|ground| Ground { point: ground.point - mount.position, ..ground });
        let obstacles =
            Obstacles { all: step.obstacles, origin: mount.position, have_arrived: last.is_none() };
        let around = Surroundings { ground, obstacles };
        self.solver.air.water =
            step.water.map(|water| Water { surface: water.surface - mount.position, ..water });
        let (mount, furthest) = (from_mount(mount), TELEPORT * host.size);
        let is_jump = |last: &Frame| {
            step.is_teleport
                || shift.length() > furthest
                || last.rotation.angle_between(mount.rotation) > FRAC_PI_2
        };
        self.solver.air.wind = step.wind;
        match last {
            None => self.drape(mount, around),
            Some(last) if is_jump(&last) => {
                let (turn, solver) = (mount.rotation * last.rotation.conjugate(), &mut self.solver);
                solver.positions.iter_mut().chain(&mut solver.velocities).for_each(|it| *it = turn * *it);
                around.obstacles.lay_out(&self.pattern, &mut solver.positions);
            }
            Some(last) => {
                self.solver.positions.iter_mut().for_each(|position| *position += shift);
                self.solver.step(&self.pattern, [last, mount], &self.bodies, 1.0, around, seconds);
            }
        }
        if !self.solver.positions.iter().all(|position| position.is_finite()) {
            self.reset();
            return Ok(());
        }
        let [earlier, later] = &mut self.shapes;
        later.iter_mut().zip(&self.solver.positions).for_each(|(local, at)| *local = mount.local(*at).into());
        if last.is_none() {
            earlier.copy_from_slice(later);
        }
        Ok(())
    }

    /// Starts from the rest pose, where the cloth is known to be on the right side of every limb.
    fn drape(&mut self, mount: Frame, around: Surroundings) {
        let Self { pattern, solver, bodies, .. } = self;
        for (position, point) in solver.positions.iter_mut().zip(&pattern.points) {
            *position = mount.point(point.rest);
        }
        around.obstacles.lay_out(pattern, &mut solver.positions);
        solver.velocities.fill(Vec3A::ZERO);
        solver.seam = SeamOffset::default();
        for (way, (body, _)) in bodies.iter_mut().zip(&pattern.host.bodies) {
            way[0] = Frame { position: mount.point(body.rest - pattern.mount.rest), ..mount };
        }
        let seconds = pattern.host.size.sqrt().min(1.0) / 60.0;
        for step in 0..DRAPING_STEPS {
            let share = 1.0 / (DRAPING_STEPS / 2).saturating_sub(step).max(1) as f32;
            solver.step(pattern, [mount; 2], bodies, share, around, seconds);
            bodies.iter_mut().for_each(|way| way[0] = way[0].lerp(&way[1], share));
            solver.velocities.iter_mut().for_each(|velocity| *velocity *= DRAPING_CALM);
        }
    }

    /// Fills `points` with its points in the world, `share` of the way through the last step. `drawn` is the character
    /// as drawn with that share, so the seam stays on it. It allocates only if `points` is too small.
    ///
    /// # Errors
    /// If the pose was not drawn from this cloth's skeleton.
    pub fn draw(&self, share: f32, drawn: &Drawn, points: &mut Vec<[f32; 3]>) -> Result<(), Error> {
        self.pattern.host.validate(drawn)?;
        self.place([&self.shapes[0], &self.shapes[1]], share, drawn, points);
        Ok(())
    }

    pub(crate) fn place(
        &self,
        shapes: [&[[f32; 3]]; 2],
        share: f32,
        drawn: &Drawn,
        points: &mut Vec<[f32; 3]>,
    ) {
        let mount = self.pattern.mount.frame(drawn);
        let share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) };
        let placed =
            |(&from, &to): (&[f32; 3], &[f32; 3])| mount.point(Vec3A::from(from).lerp(to.into(), share));
        points.clear();
        points.extend(shapes[0].iter().zip(shapes[1]).map(|pair| placed(pair).to_array()));
        // Cloth that slid round a limb in this step would cut the corner.
        for pass in (1..=DRAWN_PASSES[1]).filter(|_| share < 1.0) {
            let frames = self.pattern.host.bodies.iter().map(|(body, _)| body.frame(drawn));
            contact::push_out(&self.pattern, frames, DRAWN_GAP * self.pattern.sheet.gap, points);
            if !shorten_threads(&self.pattern, points) && pass >= DRAWN_PASSES[0] {
                break;
            }
        }
    }

    /// Its pole on the drawn character, if it has one.
    pub fn pole(&self, drawn: &Drawn) -> Option<Pole> {
        let mount = self.pattern.mount.frame(drawn);
        let ends = self.pattern.sheet.pole?.map(|end| mount.point(end.into()).into());
        Some(Pole { ends, radius: POLE_RADIUS * self.pattern.host.size })
    }
}
