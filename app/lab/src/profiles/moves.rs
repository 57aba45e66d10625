//! Presets for the moves of a biped. Each lies over `natural` or `tight`, and draws a share of a looser body:
//! a partial blend looks better than a stiffer joint.

use super::{feet, for_all, set, standing_chain};
use crate::anatomy::{Part, Role, group};
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{ChannelCurve, Input, Profile, Ragdoll, Response, Values};

/// Above the stock profiles, so that a move keeps their pins.
const PRIORITY: i32 = 1;

/// None for a rig that is not a biped.
pub fn presets(ragdoll: &Ragdoll) -> Vec<(&'static str, Profile)> {
    let of = |name| group(ragdoll, name).unwrap_or_default();
    let (feet, arms, legs, upper) = (feet(ragdoll), of("arms"), of("legs"), of("upper"));
    let is_hand = |&body: &usize| {
        matches!(
            ragdoll.bodies[body].role.as_deref().and_then(Role::from_name),
            Some(Role::Sided(_, Part::Hand))
        )
    };
    let hands: Vec<usize> = arms.iter().copied().filter(is_hand).collect();
    if feet.len() != 2 || hands.len() != 2 {
        return Vec::new();
    }
    let size = ragdoll.size();
    let loose_above = |share: f32, muscle: f32| {
        let mut values = for_all(&[(Influence, share)]);
        set(
            &mut values,
            ragdoll,
            &upper,
            &[(Muscle, muscle), (Damping, 0.5), (Assist, 0.4), (RootInertia, 1.0), (MaxDrift, 35.0)],
        );
        values
    };
    // The arms keep their keys, and the rest hangs from them by its own weight.
    let hanging = |share: f32| {
        let mut values = for_all(&[
            (Influence, share),
            (Muscle, 2.0),
            (Damping, 0.6),
            (Assist, 0.3),
            (Support, 0.6),
            (RootInertia, 1.0),
        ]);
        values.all.0.extend([(Pin, 0.0), (MaxDrift, 45.0), (Friction, 0.1), (Drag, 0.5)]);
        set(&mut values, ragdoll, &arms, &[(Mode, 0.0)]);
        set(&mut values, ragdoll, &legs, &[(Muscle, 1.2)]);
        values
    };

    let mut climb = loose_above(0.4, 2.5);
    set(&mut climb, ragdoll, &hands, &[(Mode, 0.0)]);
    set(&mut climb, ragdoll, &[0], &[(Pin, 2.0), (Assist, 0.4), (Damping, 0.5)]);
    let mut headwind = loose_above(0.45, 1.8);
    set(&mut headwind, ragdoll, &upper, &[(Drag, 2.0)]);
    // Only the hips are drawn from the simulation; the legs swing with them.
    let mut monkey_bars = hanging(0.0);
    set(&mut monkey_bars, ragdoll, &[0], &[(Influence, 0.5)]);
    set(&mut monkey_bars, ragdoll, &of("spine"), &[(Influence, 0.05)]);
    let mut beam = loose_above(1.0, 1.5);
    set(&mut beam, ragdoll, &upper, &[(MaxDrift, 8.0), (Damping, 0.3)]);

    let mut turning = loose_above(0.0, 2.5);
    set(&mut turning, ragdoll, &standing_chain(ragdoll), &[(Influence, 0.0)]);
    let by_acceleration =
        Response { input: Input::Acceleration, points: vec![[0.2 * size, 0.0], [2.0 * size, 0.4]] };
    let bodies = upper.iter().map(|&body| ragdoll.bodies[body].bone.clone()).collect();
    let curves = vec![ChannelCurve { channel: Influence, bodies, response: by_acceleration }];

    let preset = |values: Values| Profile { priority: PRIORITY, values, ..Profile::default() };
    vec![
        ("slide", preset(loose_above(0.5, 2.0))),
        ("climb", preset(climb)),
        ("headwind", preset(headwind)),
        ("rope", preset(hanging(0.4))),
        ("monkey-bars", preset(monkey_bars)),
        ("ledge-hang", preset(hanging(1.0))),
        ("beam", preset(beam)),
        ("start-stop-turn", Profile { curves, ..preset(turning) }),
    ]
}
