//! One step of the director: from mode to mode, and what each does.

use super::{Answer, Conduct, Demand, Mode, Situation};
use crate::Event;
use crate::behaviours::context::Context;
use crate::behaviours::dying::Death;
use crate::behaviours::falling::Fall;
use crate::behaviours::feet::floor_height;
use crate::behaviours::gait::{wrapped, yaw_of};
use crate::behaviours::limb::Chain;
use crate::behaviours::pose::Pose;
use crate::behaviours::recoil::Posture;
use crate::behaviours::rising::Rise;
use crate::behaviours::spring::{between, closing};
use crate::behaviours::stagger::{Move, Stagger, Verdict};
use crate::behaviours::wound::Wound;
use crate::constants::FULL_PUSH_INFLUENCE;
use crate::math::{Rigid, Velocity, atan2};
use crate::tuning::channel::Channel;
use crate::tuning::hits::Zone;
use crate::tuning::reaction::Outcome;
use glam::{Quat, Vec3};

/// rad/s of lean for each m/s of a push, at the height of the chest. No push gives more than the second.
const JOLT: [f32; 2] = [1.3, 3.0];
/// rad/s at which a knock-down starts it toppling, for each m/s of the push. No push gives more than the second.
const TOPPLING: [f32; 2] = [0.5, 1.8];
/// 1/s at which it is given that.
const TOPPLING_RATE: f32 = 14.0;
/// Half-lives, in seconds: from where it lies into a get-up, and from the end of that into the clip.
const INTO_RISE: f32 = 0.3;
const OUT_OF_RISE: f32 = 0.16;
/// Seconds for which it lies still before anything else, and between looks for room to get up.
const LEAST_STILL: f32 = 0.2;
/// Legs a second and rad/s at which it walks back to a root that the game has left behind.
const RETURNING: [f32; 2] = [0.8, 2.2];
/// m/s: a clip whose feet are faster is on the move, and has no stance to step into.
const RESTLESS: f32 = 0.3;
/// Legs a second at which the root goes up or down to the ground that it has come to.
const CLIMBING: f32 = 1.6;
/// Legs: a root that is nearer needs no walk.
const AT_THE_ROOT: f32 = 0.03;

impl Conduct {
    pub(super) fn run(
        &mut self,
        situation: &Situation,
        mut context: Context,
        pose: &mut Pose,
        answer: &mut Answer,
    ) {
        let (before, is_first) =
            (std::mem::discriminant(&self.mode), !self.was_running || situation.is_fresh);
        self.feet.aim(pose, &context.root);
        if let Some(demand) = self.demand.take() {
            self.luck =
                self.luck.wrapping_add(u32::from(self.death.is_none() && matches!(self.mode, Mode::Clip)));
            context.luck = self.luck;
            let has_other_business = situation.balancing.is_some()
                || holds_on(situation, &context)
                    && demand.outcome != Outcome::KnockDown
                    && demand.death.is_none();
            self.take_up(&context, pose, demand, has_other_business, answer);
        }
        self.follow_fate(situation, &context, answer);
        self.push(situation, &context, answer.kicks);

        let mut posture = Posture::default();
        if let Mode::Fall(fall) = self.mode {
            self.lie(fall, situation, &context, pose, answer);
        }
        if let Mode::Rise(rise) = self.mode {
            self.rise(rise, &mut context, pose, answer);
        }
        if let Mode::Stagger(stagger) = self.mode {
            self.stagger(stagger, &mut context, pose, &mut posture, answer);
        }
        self.settle_height(situation, &mut context, pose);
        let is_held = if matches!(self.mode, Mode::Fall(_) | Mode::Rise(_)) {
            Some(self.death.is_some())
        } else {
            self.death.map(|_| true)
        };
        self.wound.take_if(|wound| !wound.advance(&context, is_held, &mut posture));
        let mut has_arms = false;
        if situation.balancing.is_none() && !matches!(self.mode, Mode::Fall(_)) {
            has_arms = self.stand(situation, &context, pose, posture, is_first);
        } else {
            self.switch.apply(pose.joints, context.seconds);
            pose.place();
        }
        if let Some(wound) = &mut self.wound {
            wound.clutch(&context, pose);
        }
        answer.has_switched = before != std::mem::discriminant(&self.mode);
        self.drive(&context, has_arms, answer.directed);
        self.was_running = !matches!(self.mode, Mode::Clip)
            || !(self.recoil.is_at_rest() && self.feet.is_at_rest() && self.blows.are_over())
            || (self.wound.is_some()
                || self.death.is_some()
                || self.overlay.is_some()
                || self.ground.is_some())
            || (self.grip > 0.0 || self.switch.is_running() || self.displaced != Move::default())
            || (situation.is_uneven || situation.heaviness > 0.0 || self.blows.reeling > 0.0);
    }

    /// Whether its clip has it on its feet, on ground that it could step on.
    fn is_standing(&self, context: &Context, pose: &Pose) -> bool {
        let (figure, hips) = (context.figure, pose.frames[0].position);
        let floor = floor_height(&context.root, hips);
        let has_ground =
            context.terrain.ground(hips.with_y(floor), context.step_up(), context.step_up()).is_some();
        let is_down = self
            .feet
            .goals
            .iter()
            .map(|goal| goal.clearance)
            .reduce(f32::min)
            .is_none_or(|it| it < 0.6 * figure.leg);
        has_ground && is_down && hips.y - floor > 0.55 * figure.standing
    }

    fn take_up(
        &mut self,
        context: &Context,
        pose: &Pose,
        demand: Demand,
        has_other_business: bool,
        answer: &mut Answer,
    ) {
        let Context { figure, settings, .. } = *context;
        let velocity = context.terrain.world_from_upright.conjugate() * demand.velocity;
        if let Some(point) = demand.wound.filter(|_| settings.wounds.on && !has_other_business) {
            let way = context.bodies[demand.body].0.rotation.conjugate() * velocity.normalize_or(Vec3::NEG_Z);
            self.wound = Some(Wound::new(context, demand.body, point, way, self.wound));
        }
        if has_other_business {
            return;
        }
        self.overlay = demand.row.map(|row| (row, 0.0)).or(self.overlay);
        let is_standing =
            matches!(self.mode, Mode::Clip | Mode::Stagger(_)) && self.is_standing(context, pose);
        if let Some(reaction) = demand.death.filter(|_| self.death.is_none()) {
            self.death = Some(Death::new(context, reaction, velocity, is_standing));
        }
        // A blow above the middle tips it the way that it is pushed, and one below takes its legs away.
        let lever = (context.center(demand.body) - context.center_of_mass()) / figure.standing;
        let height = if figure.zones[demand.body] == Zone::Legs {
            -0.6
        } else {
            (0.6 + 1.2 * lever.y).clamp(0.3, 1.0)
        };
        let tipping = Vec3::Y.cross(velocity) * height / figure.pace.powi(2);
        let outcome =
            demand.outcome.max(if self.death.is_some() { Outcome::Stagger } else { Outcome::Flinch });
        match (&mut self.mode, outcome) {
            (Mode::Fall(fall), _) => fall.stir(),
            (Mode::Rise(_), Outcome::Flinch) => {}
            (Mode::Rise(_), _) | (_, Outcome::KnockDown) => {
                self.fall(context, velocity, answer);
                self.toppling = (tipping * TOPPLING[0]).clamp_length_max(TOPPLING[1] / figure.pace);
            }
            (mode, _) => {
                let staggers = outcome == Outcome::Stagger
                    && is_standing
                    && (settings.stagger.on || self.death.is_some());
                if staggers && matches!(mode, Mode::Clip) {
                    let mut stagger = Stagger::new(context);
                    stagger.velocity = std::mem::take(&mut self.recoil.sway.rate).with_y(0.0);
                    *mode = Mode::Stagger(stagger);
                }
                if let (Mode::Stagger(stagger), true) = (mode, staggers) {
                    stagger.hit();
                }
                let turning = Vec3::Y * lever.cross(velocity).y / figure.pace.powi(2);
                self.recoil.jolt =
                    ((tipping + turning * 2.0) * JOLT[0]).clamp_length_max(JOLT[1] / figure.pace);
            }
        }
    }

    /// Deaths, trips, and the falls of a character that balances.
    fn follow_fate(&mut self, situation: &Situation, context: &Context, answer: &mut Answer) {
        let is_falling = matches!(self.mode, Mode::Fall(_));
        match situation.balancing {
            Some(true) if !is_falling => self.mode = Mode::Fall(Fall::new(context.velocity())),
            Some(false) => self.mode = Mode::Clip,
            _ => {}
        }
        if std::mem::take(&mut self.is_stopped) && !is_falling {
            self.fall(context, context.velocity(), answer);
        }
        let Some(death) = &mut self.death else { return };
        death.age += context.seconds;
        let death = *death;
        if !is_falling && !(death.stands() && matches!(self.mode, Mode::Stagger(_))) {
            self.fall(context, death.way, answer);
            self.toppling = Vec3::Y.cross(death.way) * 1.2 / context.figure.pace;
        }
        answer.collapse = (death.progress() >= 1.0).then_some(death.reaction);
    }

    /// Gives the blows' share of this step to whatever carries the body.
    fn push(&mut self, situation: &Situation, context: &Context, kicks: &mut [Velocity]) {
        let upright = context.terrain.world_from_upright.conjugate();
        let whole = upright * self.blows.deliver(context.binding, context.severed, context.seconds, kicks);
        let level = (whole + upright * std::mem::take(&mut self.pressed)).with_y(0.0);
        let is_carried = situation.balancing.is_none()
            && !holds_on(situation, context)
            && matches!(self.mode, Mode::Clip | Mode::Stagger(_));
        match &mut self.mode {
            Mode::Stagger(stagger) => stagger.velocity += level,
            Mode::Clip if is_carried => self.recoil.push(level),
            _ => {}
        }
        let is_flinch = matches!(self.mode, Mode::Clip);
        for (body, kick) in kicks.iter_mut().enumerate().filter(|(body, _)| !context.severed[*body]) {
            // A body gets the change of its target's velocity only as far as it is assisted.
            let carried = if is_flinch { situation.values[body][Channel::Assist] } else { 1.0 };
            kick.linear +=
                upright.conjugate() * (whole - whole.with_y(0.0) * carried * f32::from(is_carried));
        }
        if matches!(self.mode, Mode::Fall(_)) && self.toppling.length() > 0.01 {
            let spin = self.toppling * closing(TOPPLING_RATE, context.seconds);
            self.toppling -= spin;
            topple(context, spin, kicks);
        }
    }

    fn fall(&mut self, context: &Context, way: Vec3, answer: &mut Answer) {
        (self.mode, self.anchor) = (Mode::Fall(Fall::new(way)), context.root.position);
        (self.recoil, self.overlay, self.ground, self.toppling) = Default::default();
        self.feet.reset();
        self.switch.stop();
        self.take_lying_pose(context);
        answer.events.push(Event::Fell);
    }

    /// Takes the simulated pose for the last two that it gave.
    fn take_lying_pose(&mut self, context: &Context) {
        for pose in &mut self.switch.history {
            for ((joint, bound), (frame, _)) in
                pose.iter_mut().zip(&context.binding.bodies).zip(context.bodies)
            {
                *joint = bound.parent.map_or(*frame, |parent| context.bodies[parent].0.seeing(frame));
            }
        }
    }

    /// Keeps the displaced root at the anchor, which makes for `goal`.
    fn moor(&mut self, game: &Rigid, goal: Vec3, context: &Context) {
        self.anchor += (goal - self.anchor) * closing(8.0, context.paced());
        self.displaced.shift = self.anchor - game.position;
    }

    fn lie(
        &mut self,
        mut fall: Fall,
        situation: &Situation,
        context: &Context,
        pose: &mut Pose,
        answer: &mut Answer,
    ) {
        let settings = &context.settings.getting_up;
        let wait = if self.is_told_up { 0.0 } else { settings.down_s / context.figure.pace };
        let looks = |still: f32| ((still - wait) / LEAST_STILL).floor();
        let is_due = looks(fall.still) >= 1.0 && looks(fall.still) != looks(fall.still - context.paced());
        let may_rise =
            (settings.on || self.is_told_up) && self.death.is_none() && situation.balancing.is_none();
        let has_legs = context.figure.legs.iter().all(|leg| !context.severed[leg.foot]);
        if let Some(rise) = (may_rise && has_legs && is_due).then(|| Rise::choose(context, pose)).flatten() {
            (self.mode, self.is_told_up) = (Mode::Rise(rise), false);
            self.take_lying_pose(context);
            return self.switch.start(INTO_RISE * context.figure.pace);
        }
        let state = (situation.touches, self.death.map(|death| death.progress()));
        fall.advance(context, pose, &self.switch.history[1], state, answer.kicks);
        self.mode = Mode::Fall(fall);
        let hips = context.center(0);
        let ground = context.terrain.ground(hips, 0.0, 1.5 * context.figure.standing);
        let height = ground.map_or(self.anchor.y.min(hips.y), |face| face.point.y);
        if situation.balancing.is_none() {
            self.moor(&situation.root, hips.with_y(height), context);
        }
    }

    fn rise(&mut self, mut rise: Rise, context: &mut Context, pose: &mut Pose, answer: &mut Answer) {
        let (keyed, root) = (pose.joints[0], context.root);
        let game = Rigid::new(root.position - self.displaced.shift, Quat::IDENTITY);
        let foot = self.feet.goals.first().map_or(Vec3::ZERO, |goal| root.inverse().point(goal.ankle));
        let speed = (foot.distance(self.restless.0) / context.seconds).max(context.root_velocity.length());
        self.restless = (foot, self.restless.1 + (speed - self.restless.1) * closing(5.0, context.seconds));
        let Some(footing) = rise.advance(context, pose) else { return self.hand_back(context, pose, answer) };
        // The root makes for where the clip's own hips would be over these, facing the same way.
        let (hips, progress) = (pose.joints[0], rise.progress(context));
        let facing = yaw_of(rise.place.rotation)
            + yaw_of(rise.place.rotation.conjugate() * hips.rotation) * between(0.6, 0.9, progress);
        let turn = wrapped(facing - yaw_of(root.rotation));
        self.displaced.turn = wrapped(self.displaced.turn + turn * closing(5.0, context.paced()));
        let ground = context.terrain.ground(footing.position, context.step_up(), context.step_up());
        let under = ground.map_or(footing.position, |face| face.point);
        self.moor(&game, under - (keyed.position - root.position).with_y(0.0), context);
        // It ends at the root's height, whatever slope it lay on.
        rise.place.position.y += (self.anchor.y - footing.position.y)
            * closing(12.0 * between(0.4, 0.8, progress), context.paced());
        self.mode = Mode::Rise(rise);
        (context.root, self.ground) = (footing, Some((footing.position.y, true)));
        context.root_velocity = Vec3::ZERO;
    }

    /// From the end of a get-up to the clip. The feet stay where they are, and step into its stance.
    fn hand_back(&mut self, context: &Context, pose: &mut Pose, answer: &mut Answer) {
        let (mut lags, mut counts) = ([Vec3::ZERO; 2], [0.0_f32; 2]);
        context.binding.to_world(&self.switch.history[1], pose.frames);
        for (leg, goal) in context.figure.legs.iter().zip(&self.feet.goals) {
            lags[leg.group] += leg.ankle(pose.frames) - goal.ankle;
            counts[leg.group] += 1.0;
        }
        pose.place();
        self.mode = Mode::Stagger(Stagger::standing_at(
            context,
            Some([0, 1].map(|it| lags[it] / counts[it].max(1.0)))
                .filter(|_| self.restless.1 < RESTLESS * context.figure.pace),
        ));
        self.feet.has_new_root = true;
        self.switch.start(OUT_OF_RISE * context.figure.pace);
        answer.events.push(Event::GotUp);
    }

    fn stagger(
        &mut self,
        mut stagger: Stagger,
        context: &mut Context,
        pose: &mut Pose,
        posture: &mut Posture,
        answer: &mut Answer,
    ) {
        let walk = match self.death {
            Some(death) => death.reeling(context).map(|shift| Move { shift, turn: 0.0 }),
            None => self.way_back(context).filter(|_| stagger.is_returning),
        };
        stagger.is_returning &= walk.is_some();
        let (moved, verdict) = stagger.advance(context, pose, &self.feet, walk, answer.events);
        self.displaced =
            Move { shift: self.displaced.shift + moved.shift, turn: self.displaced.turn + moved.turn };
        Self::displace(moved, context, pose);
        stagger.carry(context, posture);
        self.death.iter().for_each(|death| death.slump(context, posture));
        let hips = pose.frames[0].position.with_y(context.root.position.y);
        let has_ground = context.terrain.ground(hips, context.step_up(), 2.0 * context.step_up()).is_some();
        self.mode = Mode::Stagger(stagger);
        // After a get-up, the clip would have its feet wherever the blend is.
        let is_blending = self.switch.is_running() && !stagger.is_hit && !stagger.is_coasting;
        if verdict == Verdict::Tripped || !has_ground && stagger.is_hit {
            self.is_stopped = true;
        } else if verdict == Verdict::Caught && self.death.is_none() && !is_blending {
            answer.events.extend(stagger.is_hit.then_some(Event::Recovered));
            self.mode = match self.way_back(context) {
                Some(_) => Mode::Stagger(Stagger::returning(context)),
                None => Mode::Clip,
            };
        }
    }

    /// The velocity and the rate of turn that lead to the game's root, unless it is there.
    fn way_back(&self, context: &Context) -> Option<Move> {
        let (figure, way) = (context.figure, -self.displaced.shift.with_y(0.0));
        let heading = yaw_of(context.root.rotation);
        // A clip that travels is only steered back. One that stands turns to face a long way.
        let is_far = way.length() > 1.2 * figure.leg && context.root_velocity.length() < 0.3 * figure.leg;
        let turn = wrapped(if is_far { atan2(way.x, way.z) - heading } else { -self.displaced.turn });
        let [speed, spin] = RETURNING.map(|it| it / figure.pace);
        let shift = (way * 2.0 / figure.pace)
            .clamp_length_max(speed * figure.leg * (1.0 - 0.7 * between(0.5, 1.5, turn.abs())));
        let is_there = way.length() < AT_THE_ROOT * figure.leg && turn.abs() < AT_THE_ROOT;
        (!is_there).then_some(Move { shift, turn: (turn * 5.0).clamp(-spin, spin) })
    }

    /// Keeps a staggering character on the ground that it has come to, and then hands its height back to the game.
    fn settle_height(&mut self, situation: &Situation, context: &mut Context, pose: &mut Pose) {
        let (game, near) = (situation.root.position.y, 0.06 * context.figure.leg);
        let (height, mut has_left) = self.ground.unwrap_or((context.root.position.y, false));
        let goal = match self.mode {
            Mode::Fall(_) | Mode::Rise(_) => return,
            Mode::Stagger(_) => {
                let hips = pose.frames[0].position.with_y(height);
                let ground = context
                    .terrain
                    .ground(hips, context.step_up(), 2.0 * context.step_up())
                    .map(|it| it.point.y);
                has_left |= ground.is_some_and(|ground| (ground - game).abs() > near);
                ground.filter(|_| has_left).unwrap_or(game)
            }
            Mode::Clip => {
                // What is left is too little for a step.
                let kept = 1.0 - closing(3.0, context.paced());
                let Move { shift, turn } = self.displaced;
                let is_left = shift.with_y(0.0).length() > 0.005 * near || turn.abs() > 1e-3;
                let kept = if is_left { kept } else { 0.0 };
                self.displaced = Move { shift: (shift * kept).with_y(shift.y), turn: turn * kept };
                game
            }
        };
        let is_apart =
            has_left && (matches!(self.mode, Mode::Stagger(_)) || (height - game).abs() > 0.01 * near);
        // A switch would take a move in its first steps for a part of its jump.
        let most = CLIMBING * context.figure.leg * context.paced() * f32::from(!self.switch.is_starting());
        let climb = ((goal - height) * closing(9.0, context.paced())).clamp(-most, most);
        let height = if is_apart { height + climb } else { game };
        self.ground = is_apart.then_some((height, true));
        self.displaced.shift.y = height - game;
        if height != context.root.position.y {
            Self::displace(
                Move { shift: Vec3::Y * (height - context.root.position.y), turn: 0.0 },
                context,
                pose,
            );
        }
    }

    /// All that is done to a character that its pins hold up. Returns whether a stagger has its arms.
    fn stand(
        &mut self,
        situation: &Situation,
        context: &Context,
        pose: &mut Pose,
        posture: Posture,
        is_first: bool,
    ) -> bool {
        let stagger = match self.mode {
            Mode::Stagger(stagger) if !stagger.is_coasting => Some(stagger),
            _ => None,
        };
        let was_switching = self.switch.is_running();
        // In a stagger the feet step to a new pose, and are not blended there.
        if stagger.is_some() {
            self.feet.aim(pose, &context.root);
        }
        self.switch.apply(pose.joints, context.seconds);
        if was_switching || matches!(self.mode, Mode::Rise(_)) {
            pose.place();
        }
        match &stagger {
            Some(stagger) => {
                self.feet.turn_with(pose);
                stagger.place_feet(context, pose, &mut self.feet);
            }
            None => self.feet.aim(pose, &context.root),
        }
        self.death.iter().for_each(|death| death.kneel(context, pose, &mut self.feet));
        let shown = |body: usize| {
            if self.grip > 0.0 {
                1.0
            } else {
                (situation.values[body][Channel::Influence] / FULL_PUSH_INFLUENCE).min(1.0)
            }
        };
        let follows_ground = (situation.is_uneven || !self.feet.is_at_rest())
            && (context.settings.feet.on || self.grip > 0.0)
            && !holds_on(situation, context);
        if !follows_ground {
            self.feet.leave_ground();
        } else {
            let own = if let Mode::Stagger(stagger) = self.mode { stagger.velocity } else { Vec3::ZERO };
            let context = &Context { root_velocity: context.root_velocity + own, ..*context };
            self.feet.follow_ground(
                context,
                pose,
                shown,
                !matches!(self.mode, Mode::Clip),
                situation.is_fresh,
                is_first,
            );
        }
        let heaviness = if has_pinned_hands(situation, context) { 0.0 } else { situation.heaviness };
        self.feet.bear(context, pose, heaviness, situation.is_fresh, is_first);
        self.overlay.take_if(|(row, age)| {
            *age += context.seconds;
            !pose.add_clip(context.binding.tuning.0.hits.get(*row).and_then(|it| it.clip.as_ref()), *age)
        });
        self.recoil.apply(context, &posture, pose);
        pose.place();
        if stagger.is_some() || !self.recoil.is_at_rest() || !self.feet.is_at_rest() {
            self.feet.reach(pose, context.paced(), situation.is_fresh);
        }
        let has_arms = stagger.is_some_and(|stagger| stagger.swing_arms(context, pose));
        if stagger.is_some() && self.wound.is_some() {
            pose.place();
        }
        has_arms
    }
}

fn has_pinned_hands(situation: &Situation, context: &Context) -> bool {
    let is_pinned = |arm: &Option<Chain>| arm.is_some_and(|arm| situation.values[arm.end].is_pinned());
    context.figure.biped.as_ref().is_some_and(|biped| biped.arms.iter().all(is_pinned))
}

/// Whether it hangs or climbs.
fn holds_on(situation: &Situation, context: &Context) -> bool {
    let (values, mut arms) = (situation.values, context.figure.biped.iter().flat_map(|it| it.arms).flatten());
    has_pinned_hands(situation, context)
        && (!values[0].is_pinned() || arms.all(|arm| values[arm.end][Channel::Pin] > values[0][Channel::Pin]))
}

/// Sets the whole body turning about its centre of mass.
fn topple(context: &Context, spin: Vec3, kicks: &mut [Velocity]) {
    let center = context.center_of_mass();
    for (body, kick) in kicks.iter_mut().enumerate().filter(|(body, _)| !context.severed[*body]) {
        let turning = Velocity { linear: spin.cross(context.center(body) - center), angular: spin };
        *kick = *kick + turning.turned(context.terrain.world_from_upright);
    }
}
