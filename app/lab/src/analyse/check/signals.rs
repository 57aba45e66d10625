//! Each fault of a take as a figure for every body on every frame.

use crate::analyse::depths::Depths;
use crate::analyse::following::ADRIFT;
use crate::model::profiles::{in_play, value_in_play};
use crate::model::scenario::Action;
use crate::take::{Frame, Take};
use glam::{Quat, Vec3};
use tonus_core::Event;
use tonus_core::authoring::{Body, BoundBody, Channel, Rigid, file, turn_vector};

/// Frames in which a shaking body turns back at least once: from about 4 Hz up.
const SHAKE_FRAMES: usize = 8;
/// Frames for which it must go on shaking. A bounce or a follow-through is over sooner.
const SHAKING_FRAMES: usize = 24;
/// Frames after a character's last move for which its light bodies may still rattle.
const SETTLING_FRAMES: usize = 60;
/// Metres at size 1: a centre of mass that goes less far in that time is at rest.
const LEAST_MOVE: f32 = 0.04;
/// Frames over which the energy of a landing may come back as a bounce.
const BOUNCE_FRAMES: usize = 15;
/// Frames for which a motor must stay at full strength. A single jolt of the keyframes is over sooner.
const STRAIN_FRAMES: usize = 4;
/// The cosine of half the swing past which a joint's twist means nothing: 120°.
const TWIST_LOST: f32 = 0.5;
/// A body's moment of inertia over its mass times its reach squared: between a rod's and a ball's.
const GYRATION: f32 = 0.3;

/// One body on one frame.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub drawn: Rigid,
    pub ghost: Rigid,
    simulated: Rigid,
    saturated: bool,
    pub penetration: f32,
    pub gap: f32,
    pub slide: f32,
}

/// A take, frame by frame.
pub(crate) struct Track<'a> {
    pub take: &'a Take,
    /// Per body and frame.
    pub samples: Vec<Vec<Sample>>,
    /// The frames before anything gives the character a reason to leave its keyframes.
    pub undisturbed: usize,
}

impl<'a> Track<'a> {
    pub fn new(take: &'a Take) -> Self {
        let (ragdoll, mut frame) = (take.shot.ragdoll(), Frame::default());
        let feet = crate::model::profiles::feet(ragdoll);
        let (measurer, mut depths) = (Depths::new(take), Vec::new());
        let mut samples = vec![Vec::new(); ragdoll.bodies.len()];
        for time in take.frame_times() {
            take.frame(time, &mut frame);
            measurer.measure(time, &frame, &mut depths);
            let detail = frame.detail();
            for (body, samples) in samples.iter_mut().enumerate() {
                samples.push(Sample {
                    drawn: detail.bodies[body],
                    ghost: detail.ghost_bodies[body],
                    simulated: detail.states[body].simulated,
                    saturated: detail.states[body].saturated,
                    penetration: depths[body],
                    gap: take.gap(&frame, body).unwrap_or(0.0),
                    slide: if feet.contains(&body) { take.foot_slide(&frame, &[body]) } else { 0.0 },
                });
            }
        }
        let is_adrift =
            |hips: &Sample| hips.drawn.position.distance(hips.ghost.position) > ADRIFT * take.binding.size;
        let following = samples[0].iter().position(is_adrift).unwrap_or(samples[0].len());
        let undisturbed = following.min((first_disturbance(take) * take.shot.fps) as usize);
        Self { take, samples, undisturbed }
    }

    pub fn frames(&self) -> usize {
        self.samples[0].len()
    }

    pub fn per_body(&self, signal: impl Fn(usize) -> Vec<f32>) -> Vec<Vec<f32>> {
        (0..self.samples.len()).map(signal).collect()
    }

    pub fn each(&self, body: usize, figure: impl Fn(&Sample) -> f32) -> Vec<f32> {
        self.samples[body].iter().map(figure).collect()
    }

    /// A figure for every body on every frame.
    pub fn signal(&self, figure: fn(&Sample) -> f32) -> Vec<Vec<f32>> {
        self.per_body(|body| self.each(body, figure))
    }

    /// The centre of mass on every frame.
    pub fn centers(&self, frame: fn(&Sample) -> Rigid) -> Vec<Vec3> {
        let bodies = || self.take.binding.bodies.iter().zip(&self.samples);
        let mass: f32 = bodies().map(|(body, _)| body.mass).sum();
        let center = |at: usize| {
            bodies().map(|(body, it)| frame(&it[at]).point(body.center) * body.mass).sum::<Vec3>()
        };
        (0..self.frames()).map(|at| center(at) / mass).collect()
    }

    /// Per body and frame: whether it is being thrown about, so that a rattle is no fault. All of a character is in
    /// a landing, a tumble or a bout, and what hangs or rides is whenever its host moves.
    pub fn jolted(&self) -> Vec<Vec<bool>> {
        let (take, centers, mut frame) = (self.take, self.centers(|it| it.drawn), Frame::default());
        let (scenario, least) = (&take.shot.scenario, LEAST_MOVE * take.binding.size);
        let is_bout = scenario.balance.is_some_and(|it| it.bout.is_some());
        let judge = |(at, time): (usize, f64)| {
            let around = &centers[at.saturating_sub(SETTLING_FRAMES)..(at + SHAKE_FRAMES).min(centers.len())];
            let moves = around.iter().any(|center| center.distance(centers[at]) > least);
            let tumbles = moves && at >= self.undisturbed && {
                take.frame(time, &mut frame);
                !take.is_following(time, &frame)
            };
            (moves, tumbles || is_bout)
        };
        let frames: Vec<(bool, bool)> = take.frame_times().enumerate().map(judge).collect();
        let of_body = |body: &BoundBody| {
            let is_carried = body.passenger || take.shot.is_companion();
            frames.iter().map(|&(moves, tumbles)| tumbles || moves && is_carried).collect()
        };
        take.binding.bodies.iter().map(of_body).collect()
    }

    pub fn while_undisturbed(&self, mut figures: Vec<f32>) -> Vec<f32> {
        figures.iter_mut().skip(self.undisturbed).for_each(|figure| *figure = 0.0);
        figures
    }

    /// A body's rotation in its parent's frame.
    fn joint(&self, body: usize, frame: fn(&Sample) -> Rigid) -> impl Iterator<Item = Quat> {
        let parents = &self.samples[self.take.binding.bodies[body].parent.unwrap_or(body)];
        let turn = move |(child, parent)| frame(parent).rotation.conjugate() * frame(child).rotation;
        self.samples[body].iter().zip(parents).map(turn)
    }

    /// A joint's turn from its keyframe in the simulation, in the child's frame.
    fn joint_errors(&self, body: usize) -> impl Iterator<Item = Quat> {
        let keyed = self.joint(body, |it| it.ghost);
        keyed.zip(self.joint(body, |it| it.simulated)).map(|(keyed, simulated)| keyed.conjugate() * simulated)
    }

    /// Degrees by which a joint stays behind its keyframe while its motor gives all that it has.
    pub fn strain(&self, body: usize) -> Vec<f32> {
        let lags = self.joint_errors(body).zip(&self.samples[body]);
        let lags =
            lags.map(|(error, it)| if it.saturated { turn_vector(error).length().to_degrees() } else { 0.0 });
        self.while_undisturbed(sustained(&lags.collect::<Vec<_>>(), STRAIN_FRAMES))
    }

    /// Metres by which a body is past the far face of a static that it has gone through, or under the ground.
    pub fn tunnelling(&self, body: usize) -> Vec<f32> {
        let (center, mut beyond) = (self.take.binding.bodies[body].center, vec![0.0_f32; self.frames()]);
        if let Some(stage) = &self.take.shot.stage {
            beyond = self.each(body, |it| stage.burial(&self.take.binding.bodies[body], &it.drawn));
        }
        let (jumps, levels) = (self.jumps(), &self.take.shot.levels);
        let middles = self.samples[body].windows(2).map(|it| [0, 1].map(|at| it[at].drawn.point(center)));
        let is_solid = body < self.take.shot.ragdoll().solid_count() && !levels.is_empty();
        for (frame, [from, to]) in (1..).zip(middles).filter(|(frame, _)| is_solid && !jumps.contains(frame))
        {
            // Its middle has crossed a level, and is on the far side still a quarter of a second later.
            let later =
                self.samples[body][(frame + BOUNCE_FRAMES).min(self.frames() - 1)].drawn.point(center);
            if let Some((at, normal)) =
                levels.crossing(from, to).filter(|_| levels.crossing(from, later).is_some())
            {
                beyond[frame] = beyond[frame].max((at - later).dot(normal));
            }
        }
        let statics = self.take.shot.objects.statics.iter().enumerate();
        for (_, block) in statics.filter(|(index, _)| !self.take.breaks_static(*index)) {
            let (half, block_from_world) = (Vec3::from(block.half), block.frame().inverse());
            let thin = half.min_position();
            let path: Vec<Vec3> =
                self.samples[body].iter().map(|it| block_from_world.point(it.drawn.point(center))).collect();
            // The side that it came from, while it is on the other.
            let mut entered: Option<f32> = None;
            for (frame, step) in (1..).zip(path.windows(2)) {
                let (from, to) = (step[0][thin], step[1][thin]);
                if (from < 0.0) != (to < 0.0) {
                    let is_through = step[0].lerp(step[1], from / (from - to)).abs().cmple(half).all();
                    entered =
                        (is_through && entered.is_none() && !jumps.contains(&frame)).then_some(from.signum());
                }
                if let Some(side) = entered.filter(|side| -side * to > half[thin]) {
                    beyond[frame] = beyond[frame].max(-side * to - half[thin]);
                    break;
                }
            }
        }
        beyond
    }

    /// The frames on which the scenario teleports the character.
    fn jumps(&self) -> Vec<usize> {
        let cues = self.take.shot.cues.iter().filter(|cue| matches!(cue.action, Action::Teleport { .. }));
        cues.map(|cue| (f64::from(cue.time) * self.take.shot.fps) as usize)
            .flat_map(|frame| frame..frame + 3)
            .collect()
    }

    /// Degrees that a body keeps turning to and fro, in the world and against its keyframes alike.
    pub fn shake(&self, body: usize) -> Vec<f32> {
        // The legs toss a skirt about, while its own keys stay still.
        if self.take.shot.ragdoll().bodies[body].strand.as_ref().is_some_and(|strand| strand.beside.is_some())
        {
            return vec![0.0; self.frames()];
        }
        let wasted = |rotation: &dyn Fn(&Sample) -> Quat| -> Vec<f32> {
            let steps = self.samples[body]
                .windows(2)
                .map(|it| turn_vector(rotation(&it[1]) * rotation(&it[0]).conjugate()));
            let steps: Vec<Vec3> = std::iter::once(Vec3::ZERO).chain(steps).collect();
            let to_and_fro = |steps: &[Vec3]| {
                steps.iter().map(|it| it.length()).sum::<f32>() - steps.iter().sum::<Vec3>().length()
            };
            trailing(&steps, SHAKE_FRAMES).map(|steps| (to_and_fro(steps) / 2.0).to_degrees()).collect()
        };
        let drawn = wasted(&|it| it.drawn.rotation);
        let against_keys = wasted(&|it| it.ghost.rotation.conjugate() * it.drawn.rotation);
        let keyed = wasted(&|it| it.ghost.rotation);
        let own =
            (0..self.frames()).map(|frame| (drawn[frame] - keyed[frame]).min(against_keys[frame]).max(0.0));
        sustained(&own.collect::<Vec<_>>(), SHAKING_FRAMES)
    }

    /// Metres that a body jumps in one frame, where its keyframes do not. A hit changes its speed, and is no jump.
    pub fn pop(&self, body: usize) -> Vec<f32> {
        let center = self.take.binding.bodies[body].center;
        let spike = |frames: &[Sample], place: &dyn Fn(&Sample) -> Vec3| {
            let [before, during, after] =
                [0, 1, 2].map(|step| place(&frames[step + 1]) - place(&frames[step]));
            (during.length() - before.length().max(after.length())).max(0.0)
        };
        let mut pops = vec![0.0; self.frames()];
        for (pop, frames) in pops.iter_mut().skip(2).zip(self.samples[body].windows(4)) {
            let drawn =
                spike(frames, &|it| it.drawn.point(center)) - spike(frames, &|it| it.ghost.point(center));
            *pop = drawn.min(spike(frames, &|it| it.drawn.point(center) - it.ghost.point(center))).max(0.0);
        }
        pops
    }

    /// Degrees that a body has wound about its own length, from the rest pose and from its keyframe alike.
    pub fn twist(&self, body: usize) -> Vec<f32> {
        let axis = self.take.binding.bodies[body].center.normalize_or(Vec3::Y);
        let from_rest = winding(self.joint(body, |it| it.drawn), axis);
        from_rest.zip(winding(self.joint_errors(body), axis)).map(|(a, b)| a.min(b)).collect()
    }

    /// Whether it ends as a free ragdoll on land, with nothing to keep it moving.
    pub fn is_limp_and_dry(&self) -> bool {
        is_passive(self.take) && self.take.first_wet().is_none()
    }

    /// The height in metres that the energy which a free, limp character has gained would lift it by. It is laid
    /// on the body that is fastest against the rest.
    pub fn energy_gains(&self) -> Vec<Vec<f32>> {
        let (bodies, fps) = (&self.take.binding.bodies, self.take.shot.fps as f32);
        let mut gains = vec![vec![0.0; self.frames()]; bodies.len()];
        let gravity = Vec3::from(self.take.shot.tuning.gravity());
        if !is_passive(self.take) || gravity == Vec3::ZERO {
            return gains;
        }
        let mass: f32 = bodies.iter().map(|body| body.mass).sum();
        let measure = |frame: usize| {
            let motion = |(body, samples): (&BoundBody, &Vec<Sample>)| {
                let [from, to] = [frame - 1, frame].map(|frame| samples[frame].simulated);
                let velocity = (to.point(body.center) - from.point(body.center)) * fps;
                let spin = GYRATION * (body.reach * to.angle_to(&from) * fps).powi(2);
                let fall = gravity.dot(to.point(body.center).midpoint(from.point(body.center)));
                (body.mass / mass, velocity, (velocity.length_squared() + spin) / 2.0 - fall)
            };
            let motions: Vec<_> = bodies.iter().zip(&self.samples).map(motion).collect();
            let drift: Vec3 = motions.iter().map(|it| it.0 * it.1).sum();
            let fastest = (0..motions.len())
                .max_by(|&a, &b| motions[a].1.distance(drift).total_cmp(&motions[b].1.distance(drift)));
            (motions.iter().map(|it| it.0 * it.2).sum::<f32>() / gravity.length(), fastest.unwrap_or(0))
        };
        // Water lifts and carries.
        let dry = self.take.first_wet().map_or(self.frames(), |time| (time * self.take.shot.fps) as usize);
        let energies: Vec<(f32, usize)> = (1..dry).map(measure).collect();
        let speed = Vec3::from(self.take.shot.release.unwrap_or_default().velocity).length_squared() / 2.0;
        let heights = bodies
            .iter()
            .zip(&self.samples)
            .map(|(body, it)| -body.mass * gravity.dot(it[0].simulated.point(body.center)));
        let mut allowed = (heights.sum::<f32>() / mass + speed) / gravity.length();
        for ((frame, &(energy, body)), recent) in (1..).zip(&energies).zip(trailing(&energies, BOUNCE_FRAMES))
        {
            gains[body][frame] = (energy - allowed).max(0.0);
            allowed = allowed.min(recent.iter().map(|it| it.0).fold(f32::MIN, f32::max));
        }
        gains
    }
}

/// Seconds. A take with nothing to hold its hips never follows its keyframes.
fn first_disturbance(take: &Take) -> f64 {
    let shot = &take.shot;
    let is_loose = shot.is_loose(shot.profile.as_deref());
    let is_calm = |action: &Action| {
        matches!(action, Action::Play { .. } | Action::Signal { .. } | Action::Teleport { .. })
    };
    let cues = shot.cues.iter().filter(|cue| !is_calm(&cue.action)).map(|cue| f64::from(cue.time));
    let events = take
        .events()
        .filter(|(_, event)| !matches!(event, Event::Contact(contact) if take.is_footing(contact)));
    let cues = cues.chain(shot.scenario.grips.iter().map(|grip| f64::from(grip.from_s)));
    let start = (is_loose || shot.release.is_some() || shot.scenario.balance.is_some()).then_some(0.0);
    cues.chain(events.map(|(time, _)| time))
        .chain(start)
        .chain(take.first_wet())
        .chain(take.breaks().map(|(time, ..)| time))
        .fold(f64::INFINITY, f64::min)
}

/// Whether nothing but gravity does work on the character.
fn is_passive(take: &Take) -> bool {
    let (shot, tuning) = (&take.shot, file(&take.shot.tuning));
    let in_play = in_play(tuning, shot.profile.as_deref());
    // A rule may switch a profile with muscles on.
    let keeps_its_profiles =
        take.switches.iter().all(|it| in_play.iter().any(|(name, _)| *name == it.profile));
    let is_limp = |body: &Body| {
        let value = |channel| value_in_play(tuning, shot.profile.as_deref(), &body.bone, channel);
        [Channel::Muscle, Channel::MaxDrift, Channel::Mode].map(value)
            == [0.0, Channel::MaxDrift.spec().max, 1.0]
    };
    (shot.release.is_some() && shot.scenario.balance.is_none())
        && (shot.cues.is_empty()
            && shot.objects.props.is_empty()
            && shot.scenario.characters.is_empty()
            && shot.scenario.grips.is_empty())
        && (shot.objects.platform.is_none() && shot.scenario.wind.is_none() && !shot.is_companion())
        && keeps_its_profiles
        && tuning.ragdoll.bodies.iter().filter(|body| !body.passenger).all(is_limp)
}

/// For each item, up to `count` items that end with it.
fn trailing<T>(items: &[T], count: usize) -> impl Iterator<Item = &[T]> {
    (1..=items.len()).map(move |end| &items[end.saturating_sub(count)..end])
}

/// What a figure has stayed above for the last `frames`.
fn sustained(figures: &[f32], frames: usize) -> Vec<f32> {
    let least = |recent: &[f32]| {
        if recent.len() < frames { 0.0 } else { recent.iter().copied().fold(f32::MAX, f32::min) }
    };
    trailing(figures, frames).map(least).collect()
}

/// The degrees of each turn about an axis, counting whole turns.
fn winding(turns: impl Iterator<Item = Quat>, axis: Vec3) -> impl Iterator<Item = f32> {
    let (mut wound, mut earlier): (f32, Option<f32>) = (0.0, None);
    turns.map(move |turn| {
        let along = turn.xyz().dot(axis);
        let angle = (libm::hypotf(along, turn.w) > TWIST_LOST)
            .then(|| (2.0 * libm::atan2f(along, turn.w)).to_degrees());
        if let Some(angle) = angle {
            let shortest = |degrees: f32| (degrees + 180.0).rem_euclid(360.0) - 180.0;
            wound = earlier.map_or(shortest(angle), |earlier| wound + shortest(angle - earlier));
        }
        earlier = angle;
        wound.abs()
    })
}
