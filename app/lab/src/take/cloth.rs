//! A take's cloths: stepped after their character, recorded, drawn and measured.

use super::stage::Stage;
use super::{Frame, Take};
use glam::Vec3;
use rapier3d::prelude::{Collider, QueryFilter, Ray};
use tonus_cloth::{Cloth, ClothStep, authoring};
use tonus_core::{Character, Drawn, Error, Transform};

/// One cloth's points in its bone's frame: at time 0, then after each step.
pub(super) type Shapes = Vec<[f32; 3]>;

/// One cloth in one frame of a trace.
#[derive(serde::Serialize)]
pub(super) struct Traced {
    stretch_share: f32,
    depth_m: f32,
    points: Vec<[f32; 3]>,
}

/// The cloths of a character that is being simulated.
pub(super) struct Wardrobe {
    cloths: Vec<Cloth>,
    drawn: Drawn,
}

/// The step that the character has just taken.
pub(super) struct Stepped<'a> {
    pub number: isize,
    pub pose: &'a [Transform],
    pub root: Transform,
    pub jumps: bool,
    /// A companion has none, and its ground is level.
    pub stage: Option<&'a Stage>,
}

impl Wardrobe {
    pub fn new(take: &Take) -> Self {
        Self { cloths: take.shot.cloths.clone(), drawn: Drawn::default() }
    }

    pub fn follow<Host>(
        &mut self,
        character: &Character<Host>,
        step: Stepped,
        take: &mut Take,
    ) -> Result<(), Error> {
        if self.cloths.is_empty() {
            return Ok(());
        }
        character.draw(1.0, step.pose, step.root, &mut self.drawn)?;
        let wind = take.shot.scenario.wind_at(step.number as f64 / take.shot.step_hz());
        take.cloths.resize_with(self.cloths.len(), Shapes::new);
        for (cloth, recorded) in self.cloths.iter_mut().zip(&mut take.cloths) {
            let from: Vec3 = self.drawn.world(cloth.bone()).unwrap_or_default().translation.into();
            let level = [Vec3::Y * take.shot.ground_under(from), Vec3::Y];
            let [point, normal] = step.stage.and_then(|it| ground_under(it, from)).unwrap_or(level);
            let next =
                ClothStep::new(&self.drawn).in_wind(wind).on_ground(point.to_array(), normal.to_array());
            cloth.step(if step.jumps { next.teleported() } else { next })?;
            let [earlier, later] = authoring::shapes(cloth);
            recorded.extend(earlier.iter().filter(|_| step.number == 1));
            recorded.extend(later.iter().filter(|_| step.number >= 1));
        }
        Ok(())
    }
}

/// The point and the normal of the first static, terrain or platform below.
fn ground_under(stage: &Stage, from: Vec3) -> Option<[Vec3; 2]> {
    let is_ground = |_, collider: &Collider| {
        collider
            .parent()
            .is_none_or(|body| stage.world.bodies[body].is_fixed() || Some(body) == stage.platform)
    };
    let (ray, filter) =
        (Ray::new(from, Vec3::NEG_Y), QueryFilter::new().exclude_sensors().predicate(&is_ground));
    let (_, hit) = stage.world.cast_ray_and_get_normal(&ray, f32::MAX, true, filter)?;
    (hit.normal.y > 0.0).then(|| [ray.point_at(hit.time_of_impact), hit.normal])
}

impl Take {
    /// Each cloth with its points in a frame.
    pub fn cloths<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = (&'a Cloth, &'a [[f32; 3]])> {
        self.shot.cloths.iter().zip(frame.cloths.iter().map(Vec::as_slice))
    }

    pub(super) fn draw_cloths(&self, step: usize, share: f32, frame: &mut Frame) {
        frame.cloths.resize_with(self.cloths.len(), Vec::new);
        for ((cloth, recorded), points) in self.shot.cloths.iter().zip(&self.cloths).zip(&mut frame.cloths) {
            let count = cloth.uvs().len();
            let shapes = [step.saturating_sub(1), step].map(|step| &recorded[step * count..][..count]);
            authoring::draw(cloth, shapes, share, &frame.drawn, points);
        }
    }

    pub(super) fn trace_cloths(&self, frame: &Frame) -> Vec<Traced> {
        let traced = self.cloths(frame).map(|(cloth, points)| Traced {
            stretch_share: authoring::stretch(cloth, points),
            depth_m: authoring::depth(cloth, points, &frame.drawn),
            points: points.to_vec(),
        });
        traced.collect()
    }

    /// The most that any cloth is stretched in a frame, as a share, and the deepest that any is in a body.
    pub(super) fn cloth_faults(&self, frame: &Frame) -> Option<[f32; 2]> {
        let faults = self.cloths(frame).map(|(cloth, points)| {
            [authoring::stretch(cloth, points), authoring::depth(cloth, points, &frame.drawn)]
        });
        faults.reduce(|[stretch, depth], [other_stretch, other_depth]| {
            [stretch.max(other_stretch), depth.max(other_depth)]
        })
    }
}
