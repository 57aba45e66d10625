//! The ring of a bout, the path of a swing, and a ghost that has lost a limb.

use super::Moment;
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::TAU;
use tonus_core::authoring::{Rigid, Shape, piece_bones};
use tonus_lab::model::scenario::Order;
use tonus_render::{Color, Overlay, Primitive};

const ROPE: Color = [196, 172, 120, 255];
/// Of goals and paths.
pub const ORDER_COLOR: Color = [255, 236, 130, 255];
const ROPE_PIECES: usize = 40;
/// Of the ring's radius.
const ROPE_THICKNESS: f32 = 0.02;
/// Seconds before and after a swing for which its path is shown.
const PATH_SHOWN_SECONDS: f32 = 0.5;

impl Moment<'_> {
    /// A rope that is half sunk in the floor. It is only seen.
    pub(super) fn ring(&self) -> impl Iterator<Item = Primitive> {
        let radius = self.drawable.take.shot.scenario.balance.and_then(|balancing| balancing.ring);
        let shot = &self.drawable.take.shot;
        radius.into_iter().flat_map(move |radius| {
            let turn = |piece: usize| Quat::from_rotation_y(TAU * piece as f32 / ROPE_PIECES as f32);
            // In the frame of a piece, so that all pieces have one shape on the floor.
            let end = move |piece: usize, end: usize| {
                let height = shot.ground_under(turn(piece + end) * Vec3::Z * radius);
                (turn(end) * Vec3::Z * radius).with_y(height).into()
            };
            (0..ROPE_PIECES).map(move |piece| Primitive {
                shape: Shape::Capsule { a: end(piece, 0), b: end(piece, 1), radius: ROPE_THICKNESS * radius },
                world_from_shape: Rigid::new(Vec3::ZERO, turn(piece)),
                color: ROPE,
                is_prop: true,
            })
        })
    }

    /// The ghost's bones, with those of severed limbs shrunk into their cuts.
    pub(super) fn ghost_bones(&self) -> Vec<Affine3A> {
        let (detail, binding) = (self.frame.detail(), self.binding());
        let shrunk = piece_bones(binding, &self.frame.drawn, 0);
        let bones = detail.ghost_bones.iter().zip(shrunk).enumerate();
        let placed = |(bone, (whole, shrunk)): (usize, (&Affine3A, Affine3A))| {
            let cuts =
                binding.chain(binding.body_of(bone).unwrap_or(0)).filter(|&body| detail.states[body].cut);
            let cut = cuts.last().map(|cut| detail.ghost_bodies[cut].position.into());
            cut.map_or(*whole, |translation| Affine3A { translation, ..shrunk })
        };
        bones.map(placed).collect()
    }

    pub(super) fn mark_swings(&self, overlay: &mut Overlay) {
        for (time, order) in self.drawable.take.shot.orders() {
            let Order::Swing(swing) = order else { continue };
            let seconds = self.time as f32 - time;
            if (-PATH_SHOWN_SECONDS..swing.seconds() + PATH_SHOWN_SECONDS).contains(&seconds) {
                overlay.path(&swing.curve(), 2.0, ORDER_COLOR);
                overlay.dot(swing.at(seconds), 7.0, ORDER_COLOR);
            }
        }
    }
}
