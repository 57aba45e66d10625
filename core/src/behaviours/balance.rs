//! A character that stands by itself. No physics engine here: the controllers read the bodies, and answer with
//! changes of velocity and with a pose for the joint motors.

mod constants;
mod forces;
pub(crate) mod gauges;
pub(crate) mod intent;
mod posture;
mod reaching;
mod sensing;
mod stance;
mod walking;

use super::biped::Biped;
use super::gait::{Gait, wrapped, yaw_of};
use crate::Event;
use crate::binding::Binding;
use crate::binding::remap::{Remap, inherit};
use crate::collision::Plane;
use crate::math::{Rigid, Velocity};
use crate::tuning::balance::Balance;
use gauges::Gauges;
use glam::{Quat, Vec3};
use intent::{Intent, Stance};
use reaching::Effort;
use sensing::Sensed;
use serde::{Deserialize, Serialize};
use stance::{Damage, Rise};

/// What the controllers are told of one step, in the world.
pub(crate) struct Situation<'a> {
    pub binding: &'a Binding,
    /// Each body's frame and velocity at the step's start.
    pub bodies: &'a [(Rigid, Velocity)],
    pub severed: &'a [bool],
    pub planes: &'a [Plane],
    pub gravity: Vec3,
    pub seconds: f32,
    /// Whether the game has let it go limp.
    pub limp: bool,
    /// How what it stands on was carried, by a platform or a teleport.
    pub carried: Option<Rigid>,
    /// Whether that was a teleport.
    pub jumped: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Balancer {
    pub intent: Intent,
    pub stance: Stance,
    pub damage: Damage,
    pub gauges: Gauges,
    /// The pose for the motors, in joint space.
    pub joints: Vec<Rigid>,
    /// Per body: its muscle in hertz and its friction, unless its profile keeps them.
    pub overrides: Vec<Option<[f32; 2]>>,
    /// In the order of [`intent::Limb`].
    pub efforts: [Effort; 4],
    pub settings: Balance,
    biped: Biped,
    sensed: Sensed,
    gait: Gait,
    /// Seconds in this stance.
    age: f32,
    rise: Rise,
    /// The joints from which the pose is blended in, when balancing starts and when getting up does.
    earlier_joints: Vec<Quat>,
    /// Weights: the integral term of the lift.
    integral: f32,
    /// The head's yaw and pitch from the chest, in radians.
    gaze: glam::Vec2,
    in_ring: bool,
    /// Whether it has yet to find its feet.
    fresh: bool,
    /// In upright space.
    kicks: Vec<Velocity>,
}

impl Balancer {
    pub fn new(binding: &Binding) -> Result<Self, crate::Error> {
        let (biped, count) = (Biped::new(binding)?, binding.bodies.len());
        Ok(Self {
            intent: Intent::default(),
            stance: Stance::Standing,
            damage: Damage::default(),
            gauges: Gauges::default(),
            joints: biped.rest_joints.clone(),
            overrides: vec![None; count],
            efforts: Default::default(),
            settings: binding.tuning.0.balance.unwrap_or_default(),
            biped,
            sensed: Sensed::new(count),
            gait: Gait::default(),
            age: 0.0,
            rise: Rise::default(),
            earlier_joints: vec![Quat::IDENTITY; count],
            integral: 0.0,
            gaze: glam::Vec2::ZERO,
            in_ring: true,
            fresh: true,
            kicks: vec![Velocity::default(); count],
        })
    }

    /// The same intent, footing and damage, with the biped and the gains of `binding`.
    pub fn retuned(&self, binding: &Binding, remap: &[Remap]) -> Result<Self, crate::Error> {
        let mut new = Self {
            settings: binding.tuning.0.balance.unwrap_or_default(),
            biped: Biped::new(binding)?,
            joints: inherit(remap, &self.joints),
            earlier_joints: inherit(remap, &self.earlier_joints),
            overrides: inherit(remap, &self.overrides),
            kicks: inherit(remap, &self.kicks),
            ..self.clone()
        };
        new.sensed.bodies = inherit(remap, &self.sensed.bodies);
        for body in (0..remap.len()).filter(|&body| !remap[body].keeps_joint) {
            new.joints[body] = new.biped.rest_joints[body];
            new.earlier_joints[body] = new.joints[body].rotation;
        }
        Ok(new)
    }

    /// Runs the controllers for one step. It adds to `kicks` and `events`, and leaves the pose in `joints`.
    /// `steady` gets the part of each kick that stands for a force over the whole step.
    pub fn step(
        &mut self,
        situation: &Situation,
        kicks: &mut [Velocity],
        steady: &mut Vec<Vec3>,
        events: &mut Vec<Event>,
    ) {
        self.sensed.read(&self.biped, situation, kicks);
        if std::mem::take(&mut self.fresh) {
            self.find_feet(situation.binding);
        } else if let Some(carried) = situation.carried {
            let upright = Rigid::new(Vec3::ZERO, self.sensed.upright_from_world);
            self.gait.carry(&(upright * carried * upright.inverse()));
        }
        let world_from_upright = self.sensed.upright_from_world.conjugate();
        self.kicks.fill(Velocity::default());
        self.gauges = Gauges::default();
        self.update_stance(situation, events);
        if self.stance == Stance::Fallen {
            self.slacken(situation.binding);
        } else if self.rise_progress()[0] >= 1.0 {
            self.walk();
        }
        if self.stance != Stance::Fallen {
            let hips = self.wanted_hips();
            self.lift(hips.position.y);
            self.brace();
            steady.extend(self.kicks.iter().map(|kick| world_from_upright * kick.linear));
            self.turn_upright(hips.rotation);
            self.pose(situation.binding, &hips);
        }
        self.set_overrides(situation.binding);
        self.cap_spin();
        self.joints[0] = situation.bodies[0].0;
        for (kick, own) in kicks.iter_mut().zip(&self.kicks) {
            *kick = *kick + own.turned(world_from_upright);
        }
    }

    /// For a new origin.
    pub fn shift(&mut self, by: Vec3) {
        let Intent { goal, facing, gaze, reaches, weapons, ring, .. } = &mut self.intent;
        let points = [goal, facing, gaze].into_iter().chain(reaches).flatten();
        let points = points.chain(ring.iter_mut().map(|it| &mut it.0));
        let points = points.chain(weapons.iter_mut().flatten().map(|it| &mut it.target));
        for point in points.chain(self.efforts.iter_mut().filter_map(|it| Some(&mut it.strike.as_mut()?.0))) {
            *point = (Vec3::from(*point) + by).into();
        }
        let upright = self.sensed.upright_from_world * by;
        let hips = [&mut self.rise.hips.position, &mut self.sensed.hips];
        let places = self.efforts.iter_mut().map(|it| &mut it.point).chain(&mut self.rise.ankles);
        places.chain(hips).for_each(|place| *place += upright);
        self.gait.carry(&Rigid::new(upright, Quat::IDENTITY));
        self.joints[0].position += by;
    }

    /// A point of the intent in upright space, unless it is absent or not a number.
    fn upright_point(&self, point: Option<[f32; 3]>) -> Option<Vec3> {
        let point = point.map(Vec3::from).filter(|point| point.length() < crate::constants::FURTHEST_KEY)?;
        Some(self.sensed.upright_from_world * point)
    }
}

/// The acceleration of a critically damped spring, solved implicitly so that no gain makes it unstable.
fn spring(error: Vec3, velocity: Vec3, hertz: f32, seconds: f32) -> Vec3 {
    let omega = std::f32::consts::TAU * hertz;
    (error * omega * omega - velocity * omega * (2.0 + omega * seconds)) / (1.0 + omega * seconds).powi(2)
}
