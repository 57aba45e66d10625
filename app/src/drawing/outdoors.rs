//! A take on a stage: its ground in the scene, and a camera that can see the character there.

use super::planting::plant_model;
use super::sight::{LineOfSight, over_ground};
use super::{Drawable, Layer, Moment};
use glam::Vec3;
use std::f32::consts::TAU;
use std::sync::Arc;
use tonus_lab::stage::Stage;
use tonus_lab::take::PlacedStage;
use tonus_render::{Camera, Color, Outdoors, Ray, Scene};

/// Character heights from the hips down to the anchor, at most: a little more than when standing.
const ANCHOR_DROP: f32 = 0.65;
/// Character heights around the character that are framed too, so that a picture shows where it is.
const SURROUNDINGS: f32 = 1.25;
/// A take that climbs or falls shows this share of that height around it instead, up to so many character heights.
const FALL_SHOWN: f32 = 0.3;
const WIDEST_SURROUNDINGS: f32 = 2.5;
/// Character heights. From further off the stage is the subject, and no plant is left out for the character's sake.
const CLOSE_UP: f32 = 20.0;
/// Character heights from which the character is a speck, and gets a dot.
const SPECK: f32 = 80.0;
/// Metres.
const FURTHEST_PICK: f32 = 1e4;
const MARKER: Color = [70, 150, 255, 255];
/// The directions, and the moments, from which the usual view is chosen; and its distance in character heights.
const YAWS: usize = 24;
const MOMENTS: usize = 8;
const USUAL_DISTANCE: f32 = 6.0;
/// What counts against a view, as radians of climbing over the ground: a plant in the way, and a radian of turning.
const PLANT_COST: f32 = 0.1;
const TURN_COST: f32 = 0.06;

impl Drawable {
    pub fn stage(&self) -> Option<&Arc<PlacedStage>> {
        self.take.shot.stage.as_ref()
    }

    /// Where a ray meets a level, the ground or the floor.
    pub fn ground_along(&self, Ray { origin, direction }: Ray) -> Option<Vec3> {
        let levels = &self.take.shot.levels;
        if let Some((point, _)) = levels.crossing(origin, origin + direction * FURTHEST_PICK) {
            return Some(point);
        }
        let Some(stage) = self.stage() else {
            let distance = (self.take.shot.floor.seen - origin.y) / direction.y;
            return (distance > 0.0).then(|| origin + direction * distance);
        };
        let from_world = stage.stage_from_world;
        let hit = stage.generated.cast_ray(from_world.point(origin), from_world.rotation * direction)?;
        Some(stage.world_from_stage.point(hit))
    }

    /// The camera, raised if a hill is in its way.
    pub fn clear_view(&self, camera: Camera) -> Camera {
        self.stage().map_or(camera, |stage| over_ground(stage, camera))
    }

    /// The corners of a box around the stage's ground, or else the levels.
    pub fn stage_corners(&self) -> Vec<Vec3> {
        let Some(stage) = self.stage() else {
            return self.take.shot.levels.bounds().iter().flat_map(|it| it.vertices()).collect();
        };
        let (half, [low, high]) = (stage.generated.size() / 2.0, stage.generated.height_range());
        let corners = [[-half, -half], [-half, half], [half, -half], [half, half]].into_iter();
        corners
            .flat_map(|[x, z]| [low, high].map(|y| stage.world_from_stage.point(Vec3::new(x, y, z))))
            .collect()
    }

    /// On a stage, the camera yaw near the usual one from which the least hides the character.
    pub(super) fn open_yaw(&self) -> Option<f32> {
        let (stage, height) = (self.stage()?, self.height());
        let subjects: Vec<Vec3> = self.moments(MOMENTS).map(|moment| moment.hips()).collect();
        let usual = Camera::default().yaw;
        let distance = USUAL_DISTANCE * height;
        let cost = |turn: f32| {
            let at = |&target: &Vec3| {
                let low = Camera { target, yaw: usual + turn, distance, ..Camera::default() };
                let raised = over_ground(stage, low);
                let plants =
                    plants_in(&stage.generated, &LineOfSight::new(stage, raised.eye(), target, height));
                raised.pitch - low.pitch + PLANT_COST * plants as f32
            };
            subjects.iter().map(at).sum::<f32>() / MOMENTS as f32 + TURN_COST * turn.abs()
        };
        let turns = (0..YAWS).map(|index| TAU * (index as f32 / YAWS as f32 - 0.5));
        turns.map(|turn| (cost(turn), usual + turn)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, yaw)| yaw)
    }
}

fn plants_in(generated: &Stage, sight: &LineOfSight) -> usize {
    let scatters = generated.tiles().iter().filter(|tile| sight.passes(tile)).flat_map(|tile| &tile.scatter);
    let tall = scatters.filter_map(|it| Some((plant_model(it.kind).silhouette.as_ref()?, &it.instances)));
    tall.map(|(shape, plants)| plants.iter().filter(|plant| sight.is_hidden_by(shape, plant)).count()).sum()
}

impl Moment<'_> {
    /// Puts a scene on the take's stage, if it has one, in the detail that a camera sees.
    pub fn add_stage(&self, scene: &mut Scene, camera: &Camera) {
        let Some((drawn_stage, stage)) = self.drawable.drawn_stage.as_ref().zip(self.drawable.stage()) else {
            return;
        };
        scene.world_from_stage = stage.world_from_stage;
        (scene.floor, scene.outdoors, scene.time) = (None, Some(Outdoors::default()), self.time as f32);
        let subject =
            self.hips_in(if scene.characters.is_empty() { Layer::Ghost } else { Layer::Simulation });
        let sight = LineOfSight::new(stage, camera.eye(), subject, self.drawable.height());
        let is_close = sight.eye.distance(sight.subject) < CLOSE_UP * sight.height;
        drawn_stage.add_to(scene, sight.eye, is_close.then_some(&sight));
        if camera.eye().distance(subject) > SPECK * sight.height {
            scene.overlay.dot(subject, 8.0, MARKER);
        }
    }

    /// The anchor's height over a place: on the ground, but never far below `hips` that fall, float or climb.
    pub(super) fn anchor_height(&self, place: Vec3, hips: f32) -> f32 {
        let shot = &self.drawable.take.shot;
        if shot.stage.is_none()
            && shot.levels.is_empty()
            && !shot.objects.statics.iter().any(|block| block.walkable)
        {
            return shot.floor.seen;
        }
        shot.ground_under(if shot.levels.is_empty() { place } else { place.with_y(hips) })
            .max(hips - ANCHOR_DROP * self.drawable.height())
            .min(hips)
    }

    /// Points that leave room to see the stage.
    pub(super) fn surroundings(&self) -> Vec<Vec3> {
        if self.drawable.stage().is_none() {
            return Vec::new();
        }
        let (anchor, height) = (self.anchor(), self.drawable.height());
        let [first, last] =
            [0.0, self.drawable.take.duration()].map(|time| self.drawable.moment(time).hips().y);
        let reach =
            (FALL_SHOWN * (first - last).abs()).max(SURROUNDINGS * height).min(WIDEST_SURROUNDINGS * height);
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z].map(|side| anchor + side * reach);
        sides.into()
    }
}
