//! What the controllers know of the body and the ground at a step's start, in upright space.

use super::Situation;
use super::constants::GROUND_GAP;
use crate::behaviours::biped::{Biped, Region};
use crate::binding::Binding;
use crate::math::{Rigid, Velocity, turn_between};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct SensedBody {
    pub frame: Rigid,
    pub center: Vec3,
    pub velocity: Velocity,
    /// 0 for a passenger, and for what has been severed.
    pub mass: f32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sensed {
    pub upright_from_world: Quat,
    pub seconds: f32,
    /// m/s².
    pub gravity: f32,
    pub bodies: Vec<SensedBody>,
    pub mass: f32,
    /// The centre of mass, and its horizontal velocity over what the character stands on.
    pub center: Vec3,
    pub velocity: Vec3,
    /// The horizontal velocity of what it stands on.
    pub ground_velocity: Vec3,
    /// The mass and the centre of all but the legs, on which the controllers act.
    pub upper_mass: f32,
    pub upper_center: Vec3,
    /// The point between the hip joints, and how fast it rose in the last step.
    pub hips: Vec3,
    pub climb: f32,
    pub ankles: [Vec3; 2],
    /// The height of the ground under each foot, if there is any near.
    pub grounds: [Option<f32>; 2],
    pub grounded: [bool; 2],
    /// The height of the ground that any body at all lies on.
    pub touched: Option<f32>,
}

impl Sensed {
    pub fn new(count: usize) -> Self {
        Self { bodies: vec![SensedBody::default(); count], ..Self::default() }
    }

    /// `kicks` are the velocities that the bodies are about to be given.
    pub fn read(&mut self, biped: &Biped, situation: &Situation, kicks: &[Velocity]) {
        let Situation { binding, bodies, severed, seconds, gravity, .. } = *situation;
        let is_first = self.seconds == 0.0;
        self.upright_from_world = turn_between(gravity.normalize_or(Vec3::NEG_Y), Vec3::NEG_Y);
        (self.seconds, self.gravity) = (seconds, gravity.length());
        let upright = Rigid::new(Vec3::ZERO, self.upright_from_world);
        for (index, (bound, (frame, velocity))) in binding.bodies.iter().zip(bodies).enumerate() {
            let (frame, velocity) = (upright * *frame, (*velocity + kicks[index]).turned(upright.rotation));
            let mass = if bound.passenger || severed[index] { 0.0 } else { bound.mass };
            self.bodies[index] = SensedBody { frame, center: frame.point(bound.center), velocity, mass };
        }
        let all = || self.bodies.iter();
        let upper = || all().zip(&biped.regions).filter(|(_, region)| !matches!(region, Region::Leg(_)));
        self.mass = all().map(|body| body.mass).sum();
        self.center = all().map(|body| body.center * (body.mass / self.mass)).sum();
        let velocity: Vec3 = all().map(|body| body.velocity.linear * (body.mass / self.mass)).sum();
        self.upper_mass = upper().map(|(body, _)| body.mass).sum();
        self.upper_center = upper().map(|(body, _)| body.center * (body.mass / self.upper_mass)).sum();

        let here = bodies[0].0.position;
        let ground_velocity = match situation.carried.filter(|_| !situation.jumped) {
            Some(carried) => upright.rotation * (carried.point(here) - here) / seconds,
            None => Vec3::ZERO,
        };
        self.ground_velocity = ground_velocity.with_y(0.0);
        self.velocity = (velocity - ground_velocity).with_y(0.0);
        let earlier = std::mem::replace(&mut self.hips, self.bodies[0].frame.point(biped.hip_center));
        let climb = (self.hips.y - earlier.y) / seconds - ground_velocity.y;
        self.climb = if is_first || situation.jumped { 0.0 } else { climb };
        self.ankles = biped.legs.map(|leg| self.bodies[leg.end].frame.point(leg.wrist));
        self.find_ground(biped, situation);
    }

    fn find_ground(&mut self, biped: &Biped, situation: &Situation) {
        (self.grounds, self.grounded, self.touched) = ([None; 2], [false; 2], None);
        for plane in situation.planes.iter().filter(|plane| plane.is_ground) {
            let (normal, body) = (self.upright_from_world * plane.normal, &self.bodies[plane.body]);
            let lowest = situation.binding.bodies[plane.body].deepest_point(&body.frame, normal);
            let touches = lowest.dot(normal) - plane.offset < GROUND_GAP * biped.leg;
            let height = body.center.y - (body.center.dot(normal) - plane.offset) / normal.y;
            if touches {
                self.touched = Some(self.touched.map_or(height, |other| other.min(height)));
            }
            if let Some(side) = biped.legs.iter().position(|leg| leg.end == plane.body) {
                self.grounds[side] = Some(self.grounds[side].map_or(height, |other| other.max(height)));
                self.grounded[side] |= touches;
            }
        }
    }

    /// A body's rotation in its parent's frame.
    pub fn joint(&self, binding: &Binding, body: usize) -> Quat {
        let parent =
            binding.bodies[body].parent.map_or(Quat::IDENTITY, |parent| self.bodies[parent].frame.rotation);
        parent.conjugate() * self.bodies[body].frame.rotation
    }

    pub fn is_grounded(&self) -> bool {
        self.grounded.contains(&true)
    }
}
