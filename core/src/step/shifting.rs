//! Moving the world's origin under a character, which feels nothing of it.

use super::State;
use crate::Event;
use crate::math::Rigid;
use glam::{Quat, Vec3};

impl State {
    /// Adds `by` to every place in the world that outlasts a step.
    pub fn shift(&mut self, by: Vec3) {
        let in_the_world = self.shown.frames.iter_mut();
        let roots =
            [&mut self.keyed_joints[0], &mut self.root].into_iter().chain(self.lying_joints.first_mut());
        in_the_world.chain(roots).chain(&mut self.platform).for_each(|frame| frame.position += by);
        for states in [&mut self.bodies, &mut self.earlier] {
            states.iter_mut().for_each(|state| state.simulated.position += by);
            states[0].keyed.position += by;
        }
        let shift = |point: &mut [f32; 3]| *point = (Vec3::from(*point) + by).into();
        shift(&mut self.last_keys.1.translation);
        for event in &mut self.events {
            match event {
                Event::Contact(contact) => shift(&mut contact.point),
                Event::Dropped(dropped) => shift(&mut dropped.frame.translation),
                _ => {}
            }
        }
        self.easing.iter_mut().flat_map(|easing| &mut easing.goals).for_each(|goal| goal.position += by);
        self.grips.iter_mut().for_each(|grip| grip.shift(by));
        self.secondary.iter_mut().for_each(|secondary| secondary.carry(&Rigid::new(by, Quat::IDENTITY)));
        self.targets.shift(by);
        self.shown.push.shift_world(by);
        self.grounding.shift(by.dot(self.up));
        self.balancer.iter_mut().for_each(|balancer| balancer.shift(by));
        let upright = Rigid::new(self.upright_from_world() * by, Quat::IDENTITY);
        self.director.iter_mut().for_each(|director| director.carry(&upright, upright.position.y));
        if let Some(general) = &mut self.general {
            general.memory.shift(by);
            general.place.shift(by);
        }
    }
}
