//! Presets for moves. Each lies over `natural` or `tight`, and draws a share of a looser body:
//! a partial blend looks better than a stiffer joint.

use super::{feet, for_all, set, standing_chain};
use crate::model::anatomy::group;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{ChannelCurve, Input, Profile, Ragdoll, Response, Values};

/// Above the stock profiles, so that a move keeps their pins.
const PRIORITY: i32 = 1;
/// m/s² for a 1.8 m character: below the first the motion is steady, and from the second it is a start, a stop
/// or a turn.
const UNSTEADY: [f32; 2] = [0.5, 3.0];
/// These moves are meant to trail further than `natural` lets them.
const FREE_LAG: (Channel, f32) = (MaxLag, MaxLag.spec().max);
/// A head that sags with the rest looks unconscious.
const HEAD_UP: [(Channel, f32); 2] = [(Muscle, 3.0), (Support, 1.0)];

/// Whether it stands on two legs and nothing else.
pub fn is_biped(ragdoll: &Ragdoll) -> bool {
    let legs = Biped(ragdoll).group("legs");
    let tops = legs.iter().filter(|&&leg| ragdoll.parent_of(leg).is_none_or(|above| !legs.contains(&above)));
    tops.count() == 2 && feet(ragdoll).iter().all(|foot| legs.contains(foot))
}

/// A profile that can be added to a project.
pub struct Preset {
    pub name: &'static str,
    /// One sentence on what it does.
    pub about: &'static str,
    pub profile: Profile,
}

/// Only the first for a rig that does not stand on two legs, and no hanging moves for one without arms.
pub fn presets(ragdoll: &Ragdoll) -> Vec<Preset> {
    let biped = Biped(ragdoll);
    let mut presets = vec![(
        "weighty",
        "The trunk and the limbs trail and settle, over feet that stay planted.",
        preset(weighty(ragdoll)),
    )];
    if is_biped(ragdoll) {
        presets.extend([
            ("slide", "A loose upper body that swerves throw about.", preset(biped.loose_above(0.5, 1.5))),
            ("headwind", "The trunk and the arms catch the wind.", preset(biped.headwind())),
            ("beam", "A slow wobble within a narrow range.", preset(biped.beam())),
            (
                "start-stop-turn",
                "Physics only while the speed or the heading changes.",
                biped.start_stop_turn(),
            ),
        ]);
    }
    if is_biped(ragdoll) && !biped.group("arms").is_empty() {
        presets.extend([
            ("climb", "The body sags between pinned hands and feet.", preset(biped.climb())),
            ("rope", "The body trails through a swing, under keyed arms.", preset(biped.rope())),
            ("monkey-bars", "Only the hips swing.", preset(biped.monkey_bars())),
            ("ledge-hang", "The body hangs from keyed arms by its own weight.", preset(biped.hanging(1.0))),
        ]);
    }
    presets.into_iter().map(|(name, about, profile)| Preset { name, about, profile }).collect()
}

/// Softer muscles and less help for all but the legs, which must still keep their steps.
fn weighty(ragdoll: &Ragdoll) -> Values {
    let (mut values, standing) = (Values::default(), standing_chain(ragdoll));
    let is_carried = |body: &usize| !standing.contains(body) && !ragdoll.bodies[*body].passenger;
    let carried: Vec<usize> = (0..ragdoll.bodies.len()).filter(is_carried).collect();
    set(&mut values, ragdoll, &carried, &[(Muscle, 2.6), (Damping, 0.65), (Assist, 0.4), (RootInertia, 1.0)]);
    values
}

fn preset(values: Values) -> Profile {
    Profile { priority: PRIORITY, values, ..Profile::default() }
}

struct Biped<'a>(&'a Ragdoll);

impl Biped<'_> {
    fn group(&self, name: &str) -> Vec<usize> {
        group(self.0, name).unwrap_or_default()
    }

    fn with(&self, mut values: Values, group: &str, settings: &[(Channel, f32)]) -> Values {
        set(&mut values, self.0, &self.group(group), settings);
        values
    }

    /// A soft trunk and arms, over legs that are as the profile below has them.
    fn loose_above(&self, share: f32, muscle: f32) -> Values {
        let soft = [(Muscle, muscle), (Damping, 0.5), (Assist, 0.4), (RootInertia, 1.0), (MaxDrift, 35.0)];
        self.with(for_all(&[(Influence, share), FREE_LAG]), "upper", &soft)
    }

    fn headwind(&self) -> Values {
        self.with(self.loose_above(0.45, 1.8), "upper", &[(Drag, 1.5)])
    }

    /// Very soft, and kept in phase by a narrow range.
    fn beam(&self) -> Values {
        self.with(self.loose_above(1.0, 1.2), "upper", &[(MaxDrift, 8.0), (Damping, 0.3), (Drag, 1.0)])
    }

    /// Running round a bend is an acceleration too.
    fn start_stop_turn(&self) -> Profile {
        let [steady, unsteady] = UNSTEADY.map(|acceleration| acceleration * self.0.size());
        let response = Response {
            input: Input::Acceleration,
            points: vec![[steady, 0.0], [unsteady, 0.4]],
            eased: false,
        };
        // The legs too: a cross-fade between clips can key the feet into the floor.
        let curves = vec![ChannelCurve { channel: Influence, bodies: Vec::new(), response }];
        Profile { curves, ..preset(self.loose_above(0.0, 2.0)) }
    }

    /// The hands and the feet are pinned, and the rest sags between them.
    fn climb(&self) -> Values {
        let (mut values, arms) = (self.loose_above(0.4, 1.0), self.group("arms"));
        let is_end = |&body: &usize| arms.iter().all(|&other| self.0.parent_of(other) != Some(body));
        let hands: Vec<usize> = arms.iter().copied().filter(is_end).collect();
        values.all.0.extend([(Muscle, 1.0), (Assist, 0.0), (Support, 0.3)]);
        set(&mut values, self.0, &[0], &[(Pin, 0.5), (Damping, 0.4)]);
        set(&mut values, self.0, &hands, &[(Pin, 15.0), (Damping, 1.0), (Assist, 1.0)]);
        self.with(values, "head", &HEAD_UP)
    }

    /// The arms keep their keys, and the rest hangs from them by its own weight.
    fn hanging(&self, share: f32) -> Values {
        let values = for_all(&[
            (Influence, share),
            (Muscle, 1.5),
            (Damping, 0.4),
            (Pin, 0.0),
            (Friction, 0.1),
            (Assist, 0.3),
            (Support, 0.6),
            (RootInertia, 1.0),
            (MaxDrift, 45.0),
            FREE_LAG,
            (Drag, 0.5),
        ]);
        let values = self.with(values, "arms", &[(Mode, 0.0)]);
        let values = self.with(values, "head", &HEAD_UP);
        self.with(values, "legs", &[(Muscle, 1.2)])
    }

    /// A swing can be in step with the body's own, so a weak pin keeps the two from building up.
    fn rope(&self) -> Values {
        let mut values = self.hanging(0.4);
        values.set_all(Damping, 0.8);
        set(&mut values, self.0, &[0], &[(Pin, 0.4)]);
        values
    }

    /// Only the hips swing. The spine bends to let them, and the legs keep their keys and go with them.
    fn monkey_bars(&self) -> Values {
        let firm = [(Muscle, 8.0), (Damping, 1.0), (Assist, 1.0), (Support, 1.0), (Mode, 1.0)];
        let values = self.with(self.with(self.hanging(0.5), "head", &firm), "arms", &firm);
        let values = self.with(values, "arms", &[(Pin, 20.0)]);
        let values = self.with(values, "spine", &[(Muscle, 0.7), (Damping, 0.3)]);
        self.with(values, "legs", &[(Influence, 0.0), (Muscle, 6.0), (Assist, 0.0)])
    }
}
