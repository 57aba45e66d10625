//! Samples of the moves in which the hands carry the body.
//!
//! What a hand grips is scenery: a hand is one rigid shape, and a static would not let it close.

use super::characters::mannequin_in;
use super::parts::{bar, block, carried, hit, scenario, slab, steady};
use glam::Vec3;
use std::f32::consts::TAU;
use tonus_assets::mannequin::*;
use tonus_lab::model::block::rotation_of;
use tonus_lab::model::scenario::{PathKey, RootPath, Scenario, Wind};
use tonus_lab::{Document, Error};

pub(super) fn ledge_hang() -> Result<Document, Error> {
    let [_, top, edge] = LEDGE_EDGE;
    let about = "The body hangs by its weight from keyed arms. Gusts sway it, and two hits swing it.";
    mannequin_in([Scenario {
        statics: vec![block("wall", [-1.1, 0.0, edge + 0.2], [1.1, top - 0.1, edge + 0.8])],
        scenery: vec![slab([-1.15, top - 0.1, edge], [1.15, top, edge + 0.85])],
        wind: Some(Wind { velocity: [2.0, 0.0, 0.0], gusts: 1.0 }),
        cues: vec![
            hit(0.6, "flinch", "hips", [0.0, 0.0, -1.0], 0.6),
            hit(2.4, "flinch", "hips", [1.0, 0.0, 0.3], 0.6),
        ],
        ..scenario("ledge-hang", "hang", "ledge-hang", 5.0, about)
    }])
}

pub(super) fn climb() -> Result<Document, Error> {
    let about = "The trunk sags and sways between hands and feet that hold.";
    mannequin_in([Scenario {
        path: steady([0.0; 3], [0.0, CLIMB_SPEED, 0.0]),
        statics: vec![block("wall", [-1.0, 0.0, CLIMB_WALL_Z], [1.0, 3.8, CLIMB_WALL_Z + 0.3])],
        ..scenario("climb", "climb", "climb", 3.2, about)
    }])
}

pub(super) fn rope_swing() -> Result<Document, Error> {
    /// Seconds: one pump of the clip.
    const PERIOD: f32 = 2.4;
    const KEYS_PER_SWING: u8 = 48;
    const AMPLITUDE_DEG: f32 = 30.0;
    let grip = Vec3::from(ROPE_GRIPS[1]);
    // In the root's frame, and in the world while the rope hangs straight.
    let pivot = grip.with_y(3.5);
    let key = |index: u8| {
        let phase = f32::from(index) / f32::from(KEYS_PER_SWING);
        let (sine, cosine) = libm::sincosf(TAU * phase);
        let spin = Vec3::X * AMPLITUDE_DEG.to_radians() * TAU / PERIOD * sine;
        PathKey {
            time: phase * PERIOD,
            velocity: spin.cross(-pivot).into(),
            turn: [0.0, -AMPLITUDE_DEG * cosine, 0.0],
        }
    };
    let start = (pivot - rotation_of(key(0).turn) * pivot).into();
    let end = |x: f32| pivot.with_x(x);
    let scenery = vec![
        carried(bar(pivot.into(), grip.with_y(grip.y - 0.25).into(), 0.016)),
        bar(end(-1.3).into(), end(0.2).into(), 0.05),
        bar(end(-1.3).into(), end(-1.3).with_y(0.0).into(), 0.05),
    ];
    let about = "The legs trail each swing, and overtake at its top.";
    mannequin_in([Scenario {
        path: RootPath { start, keys: (0..=2 * KEYS_PER_SWING).map(key).collect() },
        scenery,
        ..scenario("rope-swing", "rope", "rope", 2.0 * PERIOD, about)
    }])
}

pub(super) fn monkey_bars() -> Result<Document, Error> {
    let (y, z_of) = (MONKEY_BAR_HEIGHT, |rung: i8| MONKEY_BAR_FIRST_Z + MONKEY_BAR_SPACING * f32::from(rung));
    let (first, last) = (-2, 9);
    let rungs = (first..=last).map(|rung| bar([-0.5, y, z_of(rung)], [0.5, y, z_of(rung)], 0.016));
    let frame = [-0.5, 0.5].into_iter().flat_map(|x| {
        let post = |rung| bar([x, 0.0, z_of(rung)], [x, y, z_of(rung)], 0.028);
        [post(first), post(last), bar([x, y, z_of(first)], [x, y, z_of(last)], 0.028)]
    });
    let about = "The hips swing late under a keyed chest, and take the legs with them.";
    mannequin_in([Scenario {
        path: steady([0.0; 3], [0.0, 0.0, MONKEY_BARS_SPEED]),
        scenery: rungs.chain(frame).collect(),
        ..scenario("monkey-bars", "monkey_bars", "monkey-bars", 4.0, about)
    }])
}
