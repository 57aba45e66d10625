//! The targets that hands aim at, each a ball with a line from its muzzle.

use super::things::prop;
use super::{Layer, Moment};
use glam::{Quat, Vec3};
use tonus_core::Hand;
use tonus_core::authoring::{Rigid, Shape};
use tonus_lab::take::CharacterKind;
use tonus_render::{Color, Scene};

/// In character heights: a ball's radius, and how far off a target is still framed with the character.
const RADIUS: f32 = 0.04;
const FRAMED_WITHIN: f32 = 1.6;

pub fn target_color(hand: Hand) -> Color {
    if hand == Hand::Left { [84, 200, 255, 255] } else { [255, 96, 128, 255] }
}

impl Moment<'_> {
    pub(super) fn near_targets(&self) -> impl Iterator<Item = Vec3> {
        let (root, reach) = (&self.frame.root, FRAMED_WITHIN * self.drawable.height());
        let targets = self.drawable.take.shot.targets(self.time, root).map(|(_, target)| target);
        targets.filter(move |target| (*target - root.position).with_y(0.0).length() < reach)
    }

    /// A line runs along the barrel as far as the target is, so a miss shows as a gap.
    pub(super) fn add_targets(&self, layer: Layer, scene: &mut Scene) {
        let ball = Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius: RADIUS * self.drawable.height() };
        for (take, frame) in self.characters().filter(|(take, _)| take.shot.kind != CharacterKind::Crowd) {
            for sight in take.sights(self.time, frame, layer.bones(frame)) {
                let (color, muzzle) = (target_color(sight.hand), sight.barrel.position);
                scene.primitives.push(prop(ball.clone(), Rigid::new(sight.target, Quat::IDENTITY), color));
                let end = sight.barrel.point(Vec3::Z * muzzle.distance(sight.target));
                scene.overlay.line(muzzle, end, 1.2, color);
            }
        }
    }
}
