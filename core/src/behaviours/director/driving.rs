//! The values that behaviours need, and which of them has each part of the body.

use super::{Behaviour, Conduct, Mode};
use crate::behaviours::context::Context;
use crate::behaviours::spring::approach;
use crate::tuning::hits::Zone;
use crate::values::directed::{Directed, Drive};
use crate::values::fade::ease;

/// Seconds in which behaviours take the body from its profile, and give it back.
const GRIP_SECONDS: [f32; 2] = [0.05, 0.35];
/// Seconds in which the pins come back when it starts to get up. Its targets start where it lies.
const PINNING_SECONDS: f32 = 0.25;

/// The hips and the legs do as they are told. All above them is loose enough to lag and to follow through.
const HIPS: Drive = Drive { share: 0.0, muscle: 9.0, pin: 9.0, assist: 1.0, is_firm: true };
const LEG: Drive = Drive { pin: 0.0, ..HIPS };
const FOOT: Drive = Drive { pin: 14.0, ..HIPS };
const TRUNK: Drive = Drive { share: 0.0, muscle: 6.0, pin: 0.0, assist: 0.9, is_firm: false };
const HEAD: Drive = Drive { muscle: 4.0, assist: 0.6, ..TRUNK };
const ARM: Drive = Drive { muscle: 4.0, assist: 0.7, ..TRUNK };
const CLUTCHING: Drive = Drive { muscle: 8.0, ..LEG };

impl Conduct {
    pub(super) fn drive(&mut self, context: &Context, has_arms: bool, directed: &mut Directed) {
        let (figure, paced) = (context.figure, context.paced());
        let (is_in_charge, is_falling) =
            (!matches!(self.mode, Mode::Clip), matches!(self.mode, Mode::Fall(_)));
        approach(
            &mut self.grip,
            f32::from(is_in_charge),
            context.seconds / GRIP_SECONDS[usize::from(!is_in_charge)],
        );
        let loose = if is_falling { 1.0 } else { (directed.loose - paced / PINNING_SECONDS).max(0.0) };
        directed.set_loose(loose);
        let clutching = |side: usize| self.wound.map_or(0.0, |wound| wound.share(side));
        for body in 0..figure.zones.len() {
            let mut drive = match (figure.zones[body], &self.mode) {
                (_, Mode::Fall(fall)) => Drive { muscle: fall.muscle(context, body) * figure.pace, ..LEG },
                _ if body == 0 => HIPS,
                (Zone::Legs, _) if figure.legs.iter().any(|leg| leg.foot == body) => FOOT,
                (Zone::Legs, _) => LEG,
                // It pushes itself up on its arms.
                (Zone::Arms | Zone::Trunk, Mode::Rise(_)) => Drive { assist: 0.95, ..CLUTCHING },
                (Zone::Trunk, _) => TRUNK,
                (Zone::Head, _) => HEAD,
                (Zone::Arms, _) => ARM,
            };
            if !is_falling {
                // Muscles that were at once at full strength would throw it off uneven ground.
                drive.muscle *= 1.0 - 0.85 * loose;
            }
            drive.share = if is_falling { 1.0 } else { ease(self.grip) } * f32::from(figure.is_driven[body]);
            let side = figure.biped.as_ref().and_then(|biped| biped.arm_of(body));
            if let Some(share) = side.map(clutching).filter(|share| *share > 0.0 && !is_falling) {
                let mix =
                    |from: f32, to: f32| if drive.share > 0.0 { from + (to - from) * share } else { to };
                let (muscle, assist) =
                    (mix(drive.muscle, CLUTCHING.muscle), mix(drive.assist, CLUTCHING.assist));
                drive = Drive { share: drive.share.max(share), muscle, assist, ..CLUTCHING };
            }
            directed.set(
                body,
                Drive { muscle: drive.muscle / figure.pace, pin: drive.pin / figure.pace, ..drive },
            );
        }

        let whole = match self.mode {
            _ if self.death.is_some() => Some(Behaviour::Dying),
            Mode::Clip => None,
            Mode::Stagger(stagger) => {
                Some(if stagger.is_hit { Behaviour::Stagger } else { Behaviour::Returning })
            }
            Mode::Fall(fall) => Some(if fall.is_lying() { Behaviour::Lying } else { Behaviour::Falling }),
            Mode::Rise(_) => Some(Behaviour::GettingUp),
        };
        let is_on_feet = matches!(whole, Some(Behaviour::Stagger | Behaviour::Returning));
        let arm = |side| {
            if clutching(side) > 0.0 {
                Some(Behaviour::Wound)
            } else {
                whole.filter(|_| has_arms || !is_on_feet)
            }
        };
        let treads = self.feet.treads().any(|tread| tread != Default::default());
        self.owners = [whole, whole, arm(0), arm(1), whole.or(treads.then_some(Behaviour::Feet))];
    }
}
