//! The shots of a crowd's members. Each plays in a world of its own, so threads cannot change what it does.

use super::Shot;
use super::keys::Passage;
use crate::model::scenario::{Action, Member, PathKey};
use glam::Vec3;
use tonus_core::authoring::world_from_bones;

/// The most seconds that a member is late with its cues, and with a clip that is no loop.
const LATEST: f32 = 0.5;

impl Shot {
    /// Those of the crowd, without the first character.
    pub(super) fn members(&self) -> Vec<Self> {
        let Some(crowd) = self.scenario.crowd else { return Vec::new() };
        let mut plain = Self { others: Vec::new(), ..self.clone() };
        let scenario = &mut plain.scenario;
        (scenario.crowd, scenario.damage_twin) = (None, None);
        scenario.comparisons.clear();
        // Loose and breakable things, and what is aimed at the first character's place, are its alone.
        scenario.props.clear();
        scenario.statics.retain(|block| block.breakable.is_none());
        scenario.cues.retain(|cue| !matches!(cue.action, Action::Throw { .. } | Action::Drag { .. }));
        let shot_of = |member| {
            let mut shot = plain.clone().moved_to(member);
            shot.scenario.detail = shot.scenario.detail.max(crowd.detail_of(&member));
            shot
        };
        crowd.members().map(shot_of).collect()
    }

    fn moved_to(mut self, member: Member) -> Self {
        let keys = &mut self.scenario.path.keys;
        if keys.is_empty() {
            keys.push(PathKey::default());
        }
        keys.iter_mut().for_each(|key| key.turn[0] += member.yaw);
        let (hips, delay) = (self.first_hips(), member.phase * LATEST);
        self.scenario.cues.iter_mut().for_each(|cue| cue.time += delay);
        self.clip_start =
            f64::from(if self.motion.is_loop() { -member.phase * self.motion.duration() } else { delay });
        // A loop that travels has got some way by its phase, which would close up the crowd.
        let head_start = (self.first_hips() - hips).with_y(0.0);
        self.scenario.path.start = (Vec3::from(self.scenario.path.start) + member.offset - head_start).into();
        self.shift_targets(member.offset);
        self
    }

    /// Where the root body's bone is keyed at time 0.
    fn first_hips(&self) -> Vec3 {
        let (skeleton, mut pose) = (&self.library.rig.skeleton, Vec::new());
        let root = Passage::first(self).sample(self, 0.0, &mut pose);
        let bone = self.ragdoll().bodies.first().and_then(|body| skeleton.find(&body.bone)).unwrap_or(0);
        world_from_bones(skeleton, &pose, &root.to_transform())[bone].translation.into()
    }
}
