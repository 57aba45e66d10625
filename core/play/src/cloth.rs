//! A character's cloths among a scene's things.

use glam::Vec3;
use tonus_cloth::{Cloth, ClothStep, Obstacle};
use tonus_core::scene::{Scene, Target, ThingHandle};
use tonus_core::{Drawn, Error, Transform};

/// Metres beyond a cloth's reach at which a thing is first noted, so that its motion is known when it arrives.
const APPROACH: f32 = 1.0;

#[derive(Debug, Clone, Default)]
pub(crate) struct Wardrobe {
    cloths: Vec<Cloth>,
    obstacles: Vec<Obstacle>,
    /// Each one's thing, and where that is.
    sources: Vec<(ThingHandle, Transform)>,
}

/// What the cloths meet in one step.
pub(crate) struct Around<'a> {
    pub scene: &'a Scene,
    /// Whether the wearer collides with a thing.
    pub meets: &'a dyn Fn(ThingHandle) -> bool,
    pub wind: [f32; 3],
    pub up: Vec3,
    pub has_jumped: bool,
}

impl Wardrobe {
    pub fn of(cloths: &[Cloth]) -> Self {
        Self { cloths: cloths.to_vec(), ..Self::default() }
    }

    /// After the wearer's step. It fills `points` with each cloth's.
    pub fn step(
        &mut self,
        drawn: &Drawn,
        around: &Around,
        points: &mut Vec<Vec<[f32; 3]>>,
    ) -> Result<(), Error> {
        let &Around { scene, meets, wind, up, has_jumped } = around;
        let place = |cloth: &Cloth| Vec3::from(drawn.world(cloth.bone()).unwrap_or_default().translation);
        points.resize_with(self.cloths.len(), Vec::new);
        let Some(center) = self.cloths.first().map(place) else { return Ok(()) };
        let reach = self.cloths.iter().map(|it| place(it).distance(center) + it.reach()).fold(0.0, f32::max);
        self.gather(around, center, reach + APPROACH);
        for (cloth, points) in self.cloths.iter_mut().zip(points) {
            let mut step =
                ClothStep::new(drawn).in_wind(wind).among(&self.obstacles).lasting(scene.step_seconds());
            let is_ground = |target| matches!(target, Target::Obstacle(it) if meets(it.into()));
            if let Some(hit) =
                scene.cast_ray(place(cloth).to_array(), (-up).to_array(), 2.0 * reach, is_ground)
                && hit.distance > 0.0
            {
                step = step.on_ground(hit.point, hit.normal);
            }
            cloth.step(if has_jumped { step.teleported() } else { step })?;
            cloth.draw(1.0, drawn, points)?;
        }
        Ok(())
    }

    fn gather(&mut self, &Around { scene, meets, .. }: &Around, center: Vec3, reach: f32) {
        let mut known: Vec<_> = self.sources.drain(..).zip(self.obstacles.drain(..)).collect();
        for (thing, place) in scene.solids_near(center.to_array(), reach).filter(|it| meets(it.0)) {
            let found =
                known.iter().position(|((other, _), _)| *other == thing).map(|it| known.swap_remove(it));
            let made = || {
                let obstacle = match scene.solid_of(thing)?.outline() {
                    (points, radius) if points.len() == 2 => Obstacle::capsule(points[0], points[1], radius),
                    (points, _) => Obstacle::hull(points),
                };
                Some(((thing, place), obstacle))
            };
            if let Some(((_, earlier), obstacle)) = found.or_else(made) {
                self.obstacles.push(obstacle.moving(earlier, place));
                self.sources.push((thing, place));
            }
        }
    }
}
