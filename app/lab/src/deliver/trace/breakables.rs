//! A take's breakables and their pieces, for its trace.

use super::flat;
use crate::shatter::Placed;
use crate::take::Take;
use serde::Serialize;
use serde_json::{Value, json};
use tonus_core::authoring::Rigid;

/// A piece of a breakable, on one frame of a trace.
#[derive(Serialize)]
pub(super) struct TracedPiece {
    of: usize,
    piece: usize,
    transform: [f32; 7],
}

impl Take {
    /// With the pieces of each that ever exist.
    pub(super) fn trace_breakables(&self) -> Vec<Value> {
        let things = self.shot.breakables().zip(&self.wreck.fractures).enumerate();
        let traced = things.map(|(thing, (fragile, fracture))| {
            let pieces = self.wreck.pieces_seen(thing).into_iter().map(|index| {
                let piece = &fracture.pieces[index];
                let hull: Vec<[f32; 3]> = piece.corners.iter().map(|corner| corner.to_array()).collect();
                json!({"piece": index, "stage": piece.tier, "volume": piece.volume, "hull": hull})
            });
            json!({
                "name": fragile.name,
                "material": fragile.settings.material,
                "strength": fragile.settings.strength_for(fragile.mass, self.binding.size),
                "pieces": pieces.collect::<Value>(),
            })
        });
        traced.collect()
    }

    pub(super) fn trace_pieces(&self, time: f64) -> Vec<TracedPiece> {
        let traced = |Placed { thing, piece, pose, .. }| TracedPiece {
            of: thing,
            piece,
            transform: flat(&Rigid::new(pose.translation, pose.rotation)),
        };
        self.pieces(time).filter(|_| self.shot.seat.is_none()).map(traced).collect()
    }

    pub(super) fn trace_breaks(&self) -> impl Iterator<Item = Value> {
        self.breaks().map(|(time, thing, it)| {
            json!({"time": time, "kind": "broke", "name": thing.name, "point": it.point.to_array(), "impulse": it.impulse})
        })
    }
}
