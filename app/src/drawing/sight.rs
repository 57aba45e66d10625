//! What stands between a camera and the character on a stage.

use glam::{Vec2, Vec3, Vec3Swizzles};
use tonus_lab::stage::{Instance, Mesh, TILE, Tile};
use tonus_lab::take::PlacedStage;
use tonus_render::Camera;

/// Points along a line of sight at which it is tried.
const SAMPLES: usize = 16;
/// Slices of a plant's height.
const BANDS: usize = 8;
/// Metres from a trunk: further than any crown reaches.
const WIDEST_CROWN: f32 = 10.0;
/// In character heights: the room around a line of sight, and how near the character a plant is part of the action.
const SIGHT_RADIUS: f32 = 0.45;
const ACTION_RADIUS: f32 = 0.8;
/// In orbit distances: how far the eye stays above the ground. The near plane is at 0.1, and sees 0.03 down.
const EYE_CLEARANCE: f32 = 0.07;
/// Radians: the steps by which a camera climbs, the highest that it goes, and the halvings that make it smooth.
const CLIMB_STEP: f32 = 4.0_f32.to_radians();
const STEEPEST: f32 = 88.0_f32.to_radians();
const HALVINGS: usize = 8;

/// How wide a plant is at each height.
pub(super) struct Silhouette {
    height: f32,
    radii: [f32; BANDS],
}

impl Silhouette {
    pub fn of(mesh: &Mesh) -> Self {
        let height = mesh.positions.iter().map(|position| position[1]).fold(f32::EPSILON, f32::max);
        let band = |y: f32| ((y / height * BANDS as f32) as usize).min(BANDS - 1);
        let mut radii = [0.0_f32; BANDS];
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|corner| Vec3::from(mesh.positions[corner as usize]));
            let widest = a.xz().length().max(b.xz().length()).max(c.xz().length());
            for radius in &mut radii[band(a.min(b).min(c).y)..=band(a.max(b).max(c).y)] {
                *radius = radius.max(widest);
            }
        }
        Self { height, radii }
    }
}

/// The line from an eye to a character of some height, in the stage's space.
pub(super) struct LineOfSight {
    pub eye: Vec3,
    pub subject: Vec3,
    pub height: f32,
}

impl LineOfSight {
    /// Of two points in the world.
    pub fn new(stage: &PlacedStage, eye: Vec3, subject: Vec3, height: f32) -> Self {
        Self {
            eye: stage.stage_from_world.point(eye),
            subject: stage.stage_from_world.point(subject),
            height,
        }
    }

    /// The corners, from above, of a box that holds the trunk of every plant that could be in its way.
    fn reach(&self) -> [Vec2; 2] {
        [self.eye.min(self.subject).xz() - WIDEST_CROWN, self.eye.max(self.subject).xz() + WIDEST_CROWN]
    }

    pub fn passes(&self, tile: &Tile) -> bool {
        let [low, high] = self.reach();
        tile.corner.cmple(high).all() && (tile.corner + TILE as f32).cmpge(low).all()
    }

    /// A plant that the character could be touching is never in the way: it is what the shot is about.
    pub fn is_hidden_by(&self, shape: &Silhouette, plant: &Instance) -> bool {
        let ([low, high], trunk) = (self.reach(), plant.position.xz());
        let crosses = |sample: usize| {
            let offset = self.eye.lerp(self.subject, sample as f32 / SAMPLES as f32) - plant.position;
            let band = (offset.y / (shape.height * plant.scale.y) * BANDS as f32).max(0.0) as usize;
            let is_within =
                |radius: &f32| offset.xz().length() < radius * plant.scale.x + SIGHT_RADIUS * self.height;
            shape.radii.get(band).is_some_and(is_within)
        };
        trunk.cmpge(low).all()
            && trunk.cmple(high).all()
            && trunk.distance(self.subject.xz()) > ACTION_RADIUS * self.height
            && (trunk - self.subject.xz()).dot((self.eye - self.subject).xz()) > 0.0
            && (0..SAMPLES).any(crosses)
    }
}

/// The camera, raised about its target just until no ground is between them. It moves smoothly as the target does.
pub(super) fn over_ground(stage: &PlacedStage, camera: Camera) -> Camera {
    let clearance = EYE_CLEARANCE * camera.distance;
    let least = if stage.contains(camera.target) { stage.height(camera.target) } else { f32::MIN };
    let camera = Camera { target: camera.target.with_y(camera.target.y.max(least)), ..camera };
    let is_clear = |pitch: f32| {
        let eye = Camera { pitch, ..camera }.eye();
        (1..=SAMPLES).map(|sample| sample as f32 / SAMPLES as f32).all(|share| {
            let point = camera.target.lerp(eye, share);
            !stage.contains(point) || point.y >= stage.height(point) + share * clearance
        })
    };
    let (mut blocked, mut clear) = (camera.pitch, camera.pitch);
    while clear < STEEPEST && !is_clear(clear) {
        (blocked, clear) = (clear, (clear + CLIMB_STEP).min(STEEPEST));
    }
    for _ in 0..if blocked < clear { HALVINGS } else { 0 } {
        let between = blocked.midpoint(clear);
        *(if is_clear(between) { &mut clear } else { &mut blocked }) = between;
    }
    Camera { pitch: clear, ..camera }
}
