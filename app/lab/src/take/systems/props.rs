//! Loose props: throwing the balls among them, and recording them all.

use super::{System, Tick};
use crate::Error;
use crate::model::scenario::{Action, Cue};
use crate::take::world::SceneWorld;
use crate::take::{Frame, Shot, Take};
use glam::Vec3;
use tonus_core::authoring::Rigid;

#[derive(Clone)]
pub(super) struct Props;

impl Props {
    /// Keeps each ball out of the world until it is thrown.
    pub fn start(world: &mut SceneWorld, take: &Take) -> Self {
        take.shot.throws().for_each(|(prop, _)| world.physics.bodies[world.props[prop]].set_enabled(false));
        Self
    }
}

impl System<SceneWorld> for Props {
    fn prepare(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        if tick.number == 1 {
            tick.take.record_props(tick.world);
        }
        let shot = &tick.take.shot;
        for (prop, cue) in shot.throws().filter(|(_, cue)| shot.step_of(cue.time) == tick.number - 1) {
            let Action::Throw { from, to, flight_s, .. } = cue.action else { continue };
            let velocity = (Vec3::from(to) - Vec3::from(from)) / flight_s
                - Vec3::from(shot.tuning.gravity()) * flight_s / 2.0;
            let ball = &mut tick.world.physics.bodies[tick.world.props[prop]];
            ball.set_enabled(true);
            ball.enable_ccd(true);
            ball.set_linvel(velocity, true);
        }
        Ok(())
    }

    fn after_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        if tick.number > 0 {
            tick.take.record_props(tick.world);
        }
        Ok(())
    }
}

impl Shot {
    /// Each throw, with its ball's place among the props.
    fn throws(&self) -> impl Iterator<Item = (usize, &Cue)> {
        let throws = self.cues.iter().filter(|cue| matches!(cue.action, Action::Throw { .. }));
        (0..self.objects.props.len()).rev().zip(throws.rev())
    }

    /// Whether a prop is no ball, or has been thrown by `time`.
    pub(in crate::take) fn is_thrown(&self, prop: usize, time: f64) -> bool {
        self.throws().all(|(ball, cue)| ball != prop || f64::from(cue.time) <= time)
    }
}

impl Take {
    /// Has a prop start the present step somewhere else, without being drawn on its way there.
    pub(super) fn restart_prop(&mut self, prop: usize, frame: Rigid) {
        let count = self.shot.objects.props.len();
        if let Some(last) = self.props.len().checked_sub(count) {
            self.props[last + prop] = frame;
        }
    }

    fn record_props(&mut self, world: &SceneWorld) {
        let poses = world.props.iter().map(|&prop| world.physics.bodies[prop].position());
        self.props.extend(poses.map(|pose| Rigid::new(pose.translation, pose.rotation)));
    }

    pub(in crate::take) fn draw_props(&self, step: usize, share: f32, frame: &mut Frame) {
        let count = self.props.len() / (self.steps() + 1);
        let props_after = |step: usize| &self.props[step * count..][..count];
        let moves = props_after(step.saturating_sub(1)).iter().zip(props_after(step));
        frame.props.clear();
        frame.props.extend(moves.map(|(from, to)| from.lerp(to, share)));
    }
}
