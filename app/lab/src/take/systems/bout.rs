//! Two wrestlers in one scene. This plays the part of a sumo game: it picks their moves and scores their blows.

use super::orders::{give, middle_of};
use super::{System, Tick};
use crate::Error;
use crate::model::scenario::Order;
use crate::take::Take;
use crate::take::shot::keys::Keys;
use crate::take::world::{CompanyKeys, SceneWorld};
use glam::{Quat, Vec3};
use std::ops::Range;
use std::sync::Arc;
use tonus_core::authoring::drawn_binding;
use tonus_core::scene::Target;
use tonus_core::{Event, Intent, Limb, Step};

/// Seconds before the charge, and between one wrestler's strikes.
const WAIT_SECONDS: Range<f32> = 0.3..0.6;
const STRIKE_EVERY: Range<f32> = 0.45..1.1;
/// Seconds after it is thrown in which a strike can land.
const STRIKE_LANDS_WITHIN: f32 = 0.4;
/// The damage of a strike that lands. Most are slaps, and a few are heavy.
const STRIKE_DAMAGE: Range<f32> = 0.03..0.22;
/// Seconds after which strikes hurt twice as much, so that no bout goes on for ever.
const TIRING_SECONDS: f32 = 5.0;
/// Heights between the hips within which a wrestler strikes.
const STRIKING_RANGE: f32 = 0.55;
/// Heights: how far the hands are held in front of the chest, below it, and to either side.
const GUARD_AHEAD: f32 = 0.22;
const GUARD_DROP: f32 = 0.09;
const GUARD_WIDTH: f32 = 0.13;
/// Radians by which a wrestler drives to one side or the other.
const VEER: f32 = 0.25;

/// How a bout ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Verdict {
    pub time: f64,
    /// Whether the scenario's own character won, and not its rival.
    pub first_won: bool,
    /// What happened to the loser.
    pub by: Event,
}

#[derive(Clone, Default)]
struct Wrestler {
    next_strike: f32,
    /// Until when its last strike can land, and its damage.
    blow: Option<(f32, f32)>,
    veer: f32,
}

#[derive(Clone)]
pub(super) struct Bout {
    wrestlers: [Wrestler; 2],
    random: fastrand::Rng,
    charge_time: f32,
    in_contact: bool,
    is_over: bool,
}

impl Bout {
    /// Adds the rival to the scene, and to the take's others.
    pub fn start(world: &mut SceneWorld, take: &mut Take, seed: u32) -> Result<Self, Error> {
        let shot = take.shot.rival();
        let (keys, mut pose) = (Keys::new(&shot), Vec::new());
        let root = keys.latest().sample(&shot, 0.0, &mut pose).to_transform();
        world.company.push(CompanyKeys {
            pose: shot.library.rig.skeleton.rest_pose().to_vec(),
            root,
            ..CompanyKeys::default()
        });
        world.scene.spawn(&shot.tuning, &shot.library.rig.skeleton, Step::new(&pose, root))?;
        let rival = &mut world.scene.characters_mut()[1];
        rival.set_detail(shot.detail.into());
        rival.start_balancing()?;
        take.others.push(Take::empty(Arc::new(shot), drawn_binding(rival), keys));
        let mut random = fastrand::Rng::with_seed(seed.into());
        let charge_time = pick(&mut random, WAIT_SECONDS);
        Ok(Self { wrestlers: Default::default(), random, charge_time, in_contact: false, is_over: false })
    }
}

impl System<SceneWorld> for Bout {
    /// Gives both their orders.
    fn before_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let (take, step) = (&*tick.take, tick.number - 1);
        let [first, rival] = tick.world.scene.characters_mut() else { return Ok(()) };
        let (shot, Some(other)) = (&take.shot, take.others.last()) else { return Ok(()) };
        let now = (step as f64 / shot.step_hz()) as f32;
        let is_steered = |&(time, order): &(f32, &Order)| {
            matches!(order, Order::Steer { .. }) && shot.step_of(time) <= step
        };
        let taken_over = shot.orders().iter().any(is_steered);
        let marks = [&*first, &*rival].map(|it| {
            [None, shot.bone("chest").ok(), shot.bone("head").ok()].map(|bone| middle_of(it, bone))
        });
        for (side, (character, shot)) in [(first, shot), (rival, &other.shot)].into_iter().enumerate() {
            let ([hips, ..], [foe_hips, foe_chest, foe_head]) = (marks[side], marks[1 - side]);
            let (wrestler, height) = (&mut self.wrestlers[side], shot.ragdoll().height);
            let mut intent = Intent::default();
            intent.gaze = Some(foe_head.into());
            if !self.is_over {
                intent.facing = Some(foe_hips.into());
                let guard = marks[side][1]
                    .lerp(foe_chest, (GUARD_AHEAD * height / hips.distance(foe_hips)).min(0.6))
                    - Vec3::Y * GUARD_DROP * height;
                let left = Vec3::Y.cross(foe_hips - hips).normalize_or_zero() * GUARD_WIDTH * height;
                intent.reaches[..2]
                    .copy_from_slice(&[guard + left, guard - left].map(|point| Some(point.into())));
            }
            let is_played = side == 0 && taken_over;
            let mut strikes = shot
                .orders()
                .iter()
                .any(|(time, order)| matches!(order, Order::Strike { .. }) && shot.step_of(*time) == step);
            if !self.is_over && !is_played && now >= self.charge_time {
                intent.goal =
                    Some((foe_hips + Quat::from_rotation_y(wrestler.veer) * (foe_hips - hips)).into());
                let is_near = self.in_contact || hips.distance(foe_hips) < STRIKING_RANGE * height;
                if is_near && now >= wrestler.next_strike {
                    let limb = if self.random.bool() { Limb::LeftHand } else { Limb::RightHand };
                    character
                        .strike(limb, foe_chest.lerp(foe_head, pick(&mut self.random, 0.0..0.5)).to_array());
                    wrestler.next_strike = now + pick(&mut self.random, STRIKE_EVERY);
                    wrestler.veer = pick(&mut self.random, -VEER..VEER);
                    strikes = true;
                }
            }
            if strikes {
                let weight = self.random.f32().powi(2);
                let damage = STRIKE_DAMAGE.start + (STRIKE_DAMAGE.end - STRIKE_DAMAGE.start) * weight;
                wrestler.blow = Some((now + STRIKE_LANDS_WITHIN, damage * (1.0 + now / TIRING_SECONDS)));
            }
            wrestler.blow.take_if(|(until, _)| *until < now);
            give(character, shot, step, intent, Some(foe_chest))?;
        }
        Ok(())
    }

    /// Records the rival, and scores the strikes that landed.
    fn after_step(&mut self, tick: &mut Tick<SceneWorld>) -> Result<(), Error> {
        let scene = &mut tick.world.scene;
        let events = || scene.characters().iter().flat_map(|it| it.events());
        let is_on_the_other = |contact| matches!(scene.target_of(contact), Some(Target::Character { .. }));
        self.is_over |= events().any(loses);
        self.in_contact = events().any(|event| matches!(event, Event::Contact(it) if is_on_the_other(it)));
        let [first, rival] = scene.characters_mut() else { return Ok(()) };
        if let Some(other) = tick.take.others.last_mut().filter(|_| tick.number > 0) {
            other.record(rival);
        }
        for (side, victim) in [rival, first].into_iter().enumerate() {
            if let Some((_, damage)) = self.wrestlers[side].blow.take_if(|_| self.in_contact && !self.is_over)
            {
                victim.damage(damage);
            }
        }
        Ok(())
    }
}

fn loses(event: &Event) -> bool {
    matches!(event, Event::Fell | Event::LeftRing)
}

fn pick(random: &mut fastrand::Rng, range: Range<f32>) -> f32 {
    range.start + (range.end - range.start) * random.f32()
}

impl Take {
    /// Who first fell or left the ring, if this is a bout and either has.
    pub fn verdict(&self) -> Option<Verdict> {
        self.shot.scenario.balance?.bout?;
        let loss = |take: &Take, first_won| {
            take.events().find(|(_, event)| loses(event)).map(|(time, &by)| Verdict { time, first_won, by })
        };
        let losses = [loss(self, false), loss(self.others.last()?, true)];
        losses.into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time))
    }
}
