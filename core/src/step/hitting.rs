//! From a hit to its reaction, through the tuning's table. Collisions and trips come here too.

use super::{Scratch, State};
use crate::Event;
use crate::behaviours::director::Demand;
use crate::math::exp;
use crate::tuning::hits::{Quarter, Zone, choose_hit};
use glam::Vec3;

/// Seconds over which a collision's impulses add up.
const PRESSING_SECONDS: f32 = 0.12;
/// Legs: a running foot that something holds this far from its keys has been caught.
const CAUGHT: f32 = 0.3;

impl State {
    /// `velocity` is what the centre of mass gains. With no `point`, it is a collision: the bodies have had their push.
    pub fn hit(&mut self, body: usize, point: Option<Vec3>, velocity: Vec3) {
        let way = self.root.rotation.conjugate() * velocity;
        let facing = self.director().facing();
        let from = match facing.conjugate() * way {
            way if way.z.abs() >= way.x.abs() => [Quarter::Back, Quarter::Front][usize::from(way.z <= 0.0)],
            way => [Quarter::Right, Quarter::Left][usize::from(way.x < 0.0)],
        };
        let (zone, strength) =
            (self.director().figure.zones[body], self.director().add_up(velocity.length()));
        self.drop_by_hit(strength);
        let tuning = &self.binding.tuning.0;
        let row = choose_hit(&tuning.hits, zone, from, strength / self.binding.size.sqrt());
        let reaction =
            row.and_then(|row| tuning.reactions.keys().position(|name| *name == tuning.hits[row].reaction));
        let wound = point.map(|point| self.simulated_body(body).inverse().point(point));
        let row = row.filter(|&row| tuning.hits[row].clip.is_some());
        let demand = Demand {
            outcome: Default::default(),
            body,
            wound,
            velocity,
            direction: velocity,
            death: None,
            row,
        };
        match reaction {
            Some(reaction) => self.start_reaction(reaction, 1.0, demand, point.is_none()),
            None => self.demand(demand, point.is_none()),
        }
    }

    /// Weakens it as a reaction says, and hands the rest to the behaviours.
    pub fn start_reaction(&mut self, reaction: usize, scale: f32, demand: Demand, is_given: bool) {
        let tuning = &self.binding.tuning.0;
        let Some(found) = tuning.reactions.values().nth(reaction) else { return };
        let (outcome, collapses) = (found.outcome, found.collapse.is_some());
        let can_act =
            tuning.behaviours.dying.on && self.balancer.is_none() && (self.restart || !self.is_abandoned());
        self.mixer.reactions.start(reaction, demand.body, scale);
        if collapses && !can_act {
            self.collapse(reaction);
        }
        let death = (collapses && can_act).then_some(reaction);
        if death.is_some() || outcome != Default::default() || demand.velocity != Vec3::ZERO {
            self.demand(
                Demand {
                    outcome,
                    death,
                    wound: demand.wound.or(death.map(|_| self.binding.bodies[demand.body].center)),
                    ..demand
                },
                is_given,
            );
        }
    }

    /// After a step: what has run into the character, and what it has run into.
    pub(super) fn feel_contacts(&mut self, Scratch { survey, .. }: &Scratch) {
        let Some(director) = self.director.as_deref().filter(|it| !it.is_down()) else { return };
        let (binding, figure) = (&self.binding, &director.figure);
        let settings = &binding.tuning.0.behaviours;
        let velocity = self.mixer.senses.velocity;
        if settings.falling.on && self.pinned && velocity.length() > settings.falling.trip_speed * figure.pace
        {
            let is_ahead =
                |plane: &&crate::collision::Plane| !plane.is_ground && plane.normal.dot(velocity) < 0.0;
            let is_caught = |body: usize| {
                (self.keyed[body].position - self.bodies[body].simulated.position).dot(velocity.normalize())
                    > CAUGHT * figure.leg
            };
            let mut walls = self.planes.iter().filter(is_ahead);
            // What reaches above the legs is a wall.
            let trips = walls.clone().any(|plane| {
                is_caught(plane.body)
                    && self.mixer.values[plane.body][crate::tuning::channel::Channel::Influence] > 0.0
            }) && walls.all(|plane| figure.zones[plane.body] == Zone::Legs);
            if trips && figure.biped.is_some() {
                return self.director().stop();
            }
        }
        if !settings.collisions.on {
            return;
        }
        let (mut gained, mut hardest) = (Vec3::ZERO, (0.0, 0));
        for event in &self.events {
            let Event::Contact(contact) = event else { continue };
            let Some(body) = binding.body_of(contact.bone) else { continue };
            // What its own hands and feet strike does not hit it.
            let is_struck = matches!(figure.zones[body], Zone::Trunk | Zone::Head)
                || binding.bodies[body].parent.is_some_and(|it| figure.zones[it] == Zone::Trunk);
            if is_struck && survey.neighbours.iter().any(|it| it.thing.id == contact.other) {
                gained += Vec3::from(contact.normal).reject_from_normalized(self.up) * contact.impulse
                    / binding.total_mass();
                hardest = if contact.impulse > hardest.0 { (contact.impulse, body) } else { hardest };
            }
        }
        self.pressure = self.pressure * exp(-self.seconds / PRESSING_SECONDS) + gained;
        if gained != Vec3::ZERO && self.pressure.length() > settings.collisions.least * binding.size.sqrt() {
            let velocity = std::mem::take(&mut self.pressure);
            self.hit(hardest.1, None, velocity);
        }
    }
}
