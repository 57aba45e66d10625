//! What a hit starts, and where its push goes.

use super::{Answer, Conduct, Demand, Mode, Situation};
use crate::behaviours::context::Context;
use crate::behaviours::dying::Death;
use crate::behaviours::feet::floor_height;
use crate::behaviours::pose::Pose;
use crate::behaviours::spring::{between, closing};
use crate::behaviours::stagger::Stagger;
use crate::behaviours::wound::Wound;
use crate::math::Velocity;
use crate::tuning::body_values::BodyValues;
use crate::tuning::channel::Channel;
use crate::tuning::hits::Zone;
use crate::tuning::reaction::Outcome;
use glam::Vec3;

/// rad/s of lean for each m/s of a push, at the height of the chest. No push gives more than the second.
const JOLT: [f32; 2] = [1.3, 3.0];
/// The same for the back, which caves in around a blow to the trunk.
const CAVING: [f32; 2] = [3.2, 5.0];
/// rad/s at which a knock-down starts it toppling, for each m/s of the push. No push gives more than the second.
const TOPPLING: [f32; 2] = [0.5, 1.8];
/// 1/s at which it is given that.
const TOPPLING_RATE: f32 = 14.0;

impl Conduct {
    /// Whether its clip has it on its feet, on ground that it could step on.
    fn is_standing(&self, context: &Context, pose: &Pose) -> bool {
        let (figure, hips) = (context.figure, pose.frames[0].position);
        let floor = floor_height(&context.root, hips);
        let has_ground =
            context.terrain.ground(hips.with_y(floor), context.step_up(), context.step_up()).is_some();
        let is_down = self
            .feet
            .goals
            .iter()
            .map(|goal| goal.clearance)
            .reduce(f32::min)
            .is_none_or(|it| it < 0.6 * figure.leg);
        has_ground && is_down && hips.y - floor > 0.55 * figure.standing
    }

    pub(super) fn take_up(
        &mut self,
        context: &Context,
        pose: &Pose,
        demand: Demand,
        has_other_business: bool,
        answer: &mut Answer,
    ) {
        let Context { figure, settings, .. } = *context;
        let [velocity, direction] =
            [demand.velocity, demand.direction].map(|it| context.terrain.world_from_upright.conjugate() * it);
        if let Some(point) = demand.wound.filter(|_| settings.wounds.on && !has_other_business) {
            let way =
                context.bodies[demand.body].0.rotation.conjugate() * direction.normalize_or(Vec3::NEG_Z);
            self.wound = Some(Wound::new(context, demand.body, point, way, self.wound));
        }
        if has_other_business {
            return;
        }
        self.overlay = demand.row.map(|row| (row, 0.0)).or(self.overlay);
        let is_standing =
            matches!(self.mode, Mode::Clip | Mode::Stagger(_)) && self.is_standing(context, pose);
        if let Some(reaction) = demand.death.filter(|_| self.death.is_none()) {
            self.death = Some(Death::new(context, reaction, direction, is_standing));
        }
        // A blow above the middle tips it the way that it is pushed, and one below takes its legs away.
        let lever = (context.center(demand.body) - context.center_of_mass()) / figure.standing;
        let height = if figure.zones[demand.body] == Zone::Legs {
            -0.6
        } else {
            (0.6 + 1.2 * lever.y).clamp(0.3, 1.0)
        };
        let tipping = Vec3::Y.cross(velocity) * height / figure.pace.powi(2);
        let outcome =
            demand.outcome.max(if self.death.is_some() { Outcome::Stagger } else { Outcome::Flinch });
        match (&mut self.mode, outcome) {
            (Mode::Fall(fall), _) => fall.stir(),
            (Mode::Rise(_), Outcome::Flinch) => {}
            (Mode::Rise(_), _) | (_, Outcome::KnockDown) => {
                self.fall(context, velocity, answer);
                // From a crouch, all of it would be a somersault.
                let tall = between(
                    0.5,
                    0.9,
                    (pose.frames[0].position.y - context.root.position.y) / figure.standing,
                );
                self.toppling = (tipping * TOPPLING[0]).clamp_length_max(TOPPLING[1] / figure.pace) * tall;
            }
            (mode, _) => {
                let staggers = outcome == Outcome::Stagger
                    && is_standing
                    && (settings.stagger.on || self.death.is_some());
                if staggers && matches!(mode, Mode::Clip) {
                    let mut stagger = Stagger::new(context);
                    stagger.velocity = std::mem::take(&mut self.recoil.sway.rate).with_y(0.0);
                    *mode = Mode::Stagger(stagger);
                }
                if let (Mode::Stagger(stagger), true) = (mode, staggers) {
                    stagger.hit();
                }
                let inward = -velocity.dot(pose.frames[0].rotation * Vec3::Z) / figure.pace.powi(2);
                let caves = figure.zones[demand.body] == Zone::Trunk && figure.biped.is_some();
                self.recoil.caving = (inward * CAVING[0] * f32::from(caves))
                    .clamp(-0.3 * CAVING[1] / figure.pace, CAVING[1] / figure.pace);
                let turning = Vec3::Y * lever.cross(velocity).y / figure.pace.powi(2);
                self.recoil.jolt =
                    ((tipping + turning * 2.0) * JOLT[0]).clamp_length_max(JOLT[1] / figure.pace);
            }
        }
    }

    /// Gives the blows' share of this step to whatever carries the body.
    pub(super) fn push(&mut self, situation: &Situation, context: &Context, kicks: &mut [Velocity]) {
        let upright = context.terrain.world_from_upright.conjugate();
        let whole = upright * self.blows.deliver(context.binding, context.severed, context.seconds, kicks);
        let level = (whole + upright * std::mem::take(&mut self.pressed)).with_y(0.0);
        let is_carried = situation.balancing.is_none()
            && !situation.holds_on(context)
            && matches!(self.mode, Mode::Clip | Mode::Stagger(_));
        match &mut self.mode {
            Mode::Stagger(stagger) => stagger.velocity += level,
            Mode::Clip if is_carried => self.recoil.push(level),
            _ => {}
        }
        let is_flinch = matches!(self.mode, Mode::Clip);
        for (body, kick) in kicks.iter_mut().enumerate().filter(|(body, _)| !context.severed[*body]) {
            // A body gets the change of its target's velocity only as far as it is assisted.
            let carried = if is_flinch { situation.values[body][Channel::Assist] } else { 1.0 };
            kick.linear +=
                upright.conjugate() * (whole - whole.with_y(0.0) * carried * f32::from(is_carried));
        }
        if matches!(self.mode, Mode::Fall(_)) && self.toppling.length() > 0.01 {
            let spin = self.toppling * closing(TOPPLING_RATE, context.seconds);
            self.toppling -= spin;
            topple(context, situation.values, spin, kicks);
        }
    }
}

/// Sets the whole body turning about its centre of mass.
fn topple(context: &Context, values: &[BodyValues], spin: Vec3, kicks: &mut [Velocity]) {
    let center = context.center_of_mass();
    for (body, kick) in kicks.iter_mut().enumerate().filter(|(body, _)| !context.severed[*body]) {
        // A body that is hard to turn would be a flywheel, and vault the character.
        let angular = spin / values[body][Channel::Inertia].max(1.0);
        let turning = Velocity { linear: spin.cross(context.center(body) - center), angular };
        *kick = *kick + turning.turned(context.terrain.world_from_upright);
    }
}
