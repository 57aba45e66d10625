//! A take's cloths: stepped after their character, recorded, drawn and measured.

mod surroundings;

use super::{System, Tick};
use crate::Error;
use crate::take::world::{SceneWorld, World};
use crate::take::{Frame, Shot, Take};
use glam::Vec3;
use surroundings::{Surroundings, ground_under};
use tonus_cloth::{Cloth, ClothStep, authoring};
use tonus_core::{Character, Drawn, Transform};

/// One cloth's points in its bone's frame: at time 0, then after each step.
pub(crate) type Shapes = Vec<[f32; 3]>;

/// The cloths of a character that is being simulated.
#[derive(Clone)]
pub(super) struct Cloths {
    cloths: Vec<Cloth>,
    drawn: Drawn,
    surroundings: Surroundings,
}

impl Cloths {
    pub fn new(take: &Take) -> Self {
        Self {
            cloths: take.shot.cloths.clone(),
            drawn: Drawn::default(),
            surroundings: Surroundings::default(),
        }
    }
}

impl<W: World> System<W> for Cloths {
    fn after_step(&mut self, tick: &mut Tick<W>) -> Result<(), Error> {
        let scene =
            tick.world.scene().map(|own| (own, Some(0))).or(tick.carrier.map(|carrier| (carrier, None)));
        self.step(tick.world.character(), (tick.pose, tick.root), scene, tick.take, (tick.number, tick.jumps))
    }
}

impl Cloths {
    /// After the step of this `number`, which had these keys. `scene` comes with the wearer's place in it, if it has one.
    pub fn step<Host>(
        &mut self,
        character: &Character<Host>,
        (pose, root): (&[Transform], Transform),
        scene: Option<(&SceneWorld, Option<usize>)>,
        take: &mut Take,
        (number, jumps): (isize, bool),
    ) -> Result<(), Error> {
        if self.cloths.is_empty() {
            return Ok(());
        }
        character.draw(1.0, pose, root, &mut self.drawn)?;
        let wind = take.shot.scenario.wind_at(number as f64 / take.shot.step_hz());
        take.cloths.resize_with(self.cloths.len(), Shapes::new);
        let bone_of =
            |cloth: &Cloth| Vec3::from(self.drawn.world(cloth.bone()).unwrap_or_default().translation);
        if let Some((scene, place)) = scene {
            let is_own =
                |collider| place.and_then(|place| scene.shown.get(place)?.body_of(collider)).is_some();
            let center = bone_of(&self.cloths[0]);
            let reaches = self.cloths.iter().map(|cloth| bone_of(cloth).distance(center) + cloth.reach());
            self.surroundings.gather(scene, center, reaches.fold(0.0, f32::max), is_own);
        }
        for (cloth, recorded) in self.cloths.iter_mut().zip(&mut take.cloths) {
            let from = bone_of(cloth);
            let level = [Vec3::Y * take.shot.ground_under(from), Vec3::Y];
            let [point, normal] = scene.and_then(|(it, _)| ground_under(it, from)).unwrap_or(level);
            let mut next = ClothStep::new(&self.drawn)
                .in_wind(wind)
                .on_ground(point.to_array(), normal.to_array())
                .among(&self.surroundings.obstacles);
            if let Some(water) = take.shot.stage.as_ref().and_then(|stage| stage.water(from)) {
                next = next.in_water(from.with_y(water.surface).to_array(), water.current.to_array());
            }
            cloth.step(if jumps { next.teleported() } else { next })?;
            let [earlier, later] = authoring::shapes(cloth);
            recorded.extend(earlier.iter().filter(|_| number == 1));
            recorded.extend(later.iter().filter(|_| number >= 1));
        }
        Ok(())
    }
}

impl Shot {
    /// For what only measures the character, which cloth does not push. It often costs more than the ragdoll.
    pub(crate) fn without_cloth(mut self) -> Self {
        self.cloths.clear();
        self.guests = self.guests.into_iter().map(Self::without_cloth).collect();
        self.others = self.others.into_iter().map(Self::without_cloth).collect();
        self
    }
}

impl Take {
    /// Each cloth with its points in a frame.
    pub fn cloths<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = (&'a Cloth, &'a [[f32; 3]])> {
        self.shot.cloths.iter().zip(frame.cloths.iter().map(Vec::as_slice))
    }

    pub(in crate::take) fn draw_cloths(&self, step: usize, share: f32, frame: &mut Frame) {
        frame.cloths.resize_with(self.cloths.len(), Vec::new);
        for ((cloth, recorded), points) in self.shot.cloths.iter().zip(&self.cloths).zip(&mut frame.cloths) {
            let count = cloth.uvs().len();
            let shapes = [step.saturating_sub(1), step].map(|step| &recorded[step * count..][..count]);
            authoring::draw(cloth, shapes, share, &frame.drawn, points);
        }
    }

    /// The most that any cloth is stretched in a frame, as a share, and the deepest that any is in a body.
    pub(crate) fn cloth_faults(&self, frame: &Frame) -> Option<[f32; 2]> {
        let faults = self.cloths(frame).map(|(cloth, points)| {
            [authoring::stretch(cloth, points), authoring::depth(cloth, points, &frame.drawn)]
        });
        faults.reduce(|[stretch, depth], [other_stretch, other_depth]| {
            [stretch.max(other_stretch), depth.max(other_depth)]
        })
    }
}
