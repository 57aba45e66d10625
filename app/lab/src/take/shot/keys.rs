//! The keyframes of a take at any time. Further clips, getting up and teleporting change them as the take goes on.

use super::Gaits;
use super::rise::Ticks;
use crate::model::clips::Motion;
use crate::take::{STEP_SNAP, Shot};
use glam::{Quat, Vec3};
use std::sync::Arc;
use tonus_core::authoring::{Rigid, world_from_bones};
use tonus_core::{Displacement, Transform};

/// Of the rig's height. Hips further than this from where the next clip has them have travelled, not swayed.
const TRAVELLED: f32 = 0.15;
/// Metres at size 1. A character that is displaced further from the ground stands on something else.
const KNOWN_GROUND: f32 = 0.3;
/// Clips that fade at once. An older one is dropped, so a flurry of cues costs no more than this.
const MOST_FADING: usize = 4;

/// A stretch of a take with one clip and one root path.
#[derive(Debug, Clone)]
pub(in crate::take) struct Segment {
    /// It holds after this time.
    pub from: f64,
    pub motion: Arc<Motion>,
    /// The take's time at which the clip is at 0.
    pub clip_start: f64,
    /// Applied to the scenario's path.
    pub shift: Rigid,
    /// The shift that it comes from in the step after a time, so that a displacement does not jump.
    pub glide: Option<(Rigid, f64)>,
    /// Metres by which displacements have raised it, beyond what the ground does.
    pub lift: f32,
    /// Whether the root still follows the scenario's path.
    pub on_path: bool,
    /// How far earlier clips have carried and turned the root, in its own axes.
    pub carried: Rigid,
    /// The segment that it fades in over, from `clip_start`, and for how many seconds.
    pub fade: Option<(Arc<Segment>, f64)>,
    pub ticks: Ticks,
    /// On levels: a time, and the height of what is stood on then. With none, it is that of the start.
    pub storey: Option<(f64, f32)>,
}

#[derive(Debug, Clone)]
pub(in crate::take) struct Keys(Vec<Segment>);

impl Segment {
    pub fn first(shot: &Shot) -> Self {
        Self {
            from: f64::MIN,
            motion: Arc::clone(&shot.motion),
            clip_start: shot.clip_start,
            shift: Rigid::IDENTITY,
            glide: None,
            lift: 0.0,
            on_path: true,
            carried: Rigid::IDENTITY,
            fade: None,
            ticks: Ticks::default(),
            storey: None,
        }
    }

    /// The segment that cross-fades from this one to another clip, which starts where this one has got to.
    pub fn then(&self, shot: &Shot, motion: Arc<Motion>, now: f64, fade_s: f64) -> Self {
        let mut next = Self {
            from: now,
            motion,
            clip_start: now,
            carried: Rigid::IDENTITY,
            fade: None,
            storey: self.storey_at(shot, now, 0.0),
            ..self.clone()
        };
        let skeleton = &shot.library.rig.skeleton;
        let root_body = shot.ragdoll().bodies.first().and_then(|body| skeleton.find(&body.bone)).unwrap_or(0);
        let [(travel, hips), (_, next_hips)] = [self, &next].map(|segment| {
            let mut pose = Vec::new();
            let travel = segment.blend(shot, now, &mut pose, MOST_FADING);
            (
                travel,
                Vec3::from(world_from_bones(skeleton, &pose, &Transform::IDENTITY)[root_body].translation),
            )
        });
        let gap = (hips - next_hips).with_y(0.0);
        next.carried = travel
            * Rigid::new(
                if gap.length() > TRAVELLED * shot.ragdoll().height { gap } else { Vec3::ZERO },
                Quat::IDENTITY,
            );
        let mut earlier = self.clone();
        earlier.fade = earlier.fade.filter(|_| self.fading_at(now).is_some());
        next.fade = (fade_s > 0.0).then(|| (Arc::new(earlier), fade_s));
        next
    }

    /// The segment in which a root that is `here` has jumped to `there`.
    pub fn moved(&self, shot: &Shot, now: f64, here: &Rigid, there: &Rigid) -> Self {
        let platform = self.platform(shot, now).unwrap_or_default();
        let mut shift = platform.inverse() * *there * here.inverse() * platform * self.shift;
        shift.rotation = shift.rotation.normalize();
        let storey = self.storey_at(shot, now, there.position.y - here.position.y);
        Self { from: now, shift, glide: None, storey, ..self.clone() }
    }

    /// The `storey` of a segment that starts from this one, so much higher.
    fn storey_at(&self, shot: &Shot, now: f64, higher: f32) -> Option<(f64, f32)> {
        let footing = shot.footing.as_ref().filter(|_| shot.walks_on_levels())?;
        Some((now, footing.rise_at(shot, self, footing.tick_of(now)).storey + higher))
    }

    /// The segment in which the game has moved its `root` by a displacement.
    pub fn displaced(&self, shot: &Shot, now: f64, root: &Rigid, displacement: &Displacement) -> Self {
        let (mut pose, [x, y, z]) = (Vec::new(), displacement.shift);
        let level = self.on_the_floor(shot, now, &mut pose);
        let there = Rigid::new(
            level.position + Vec3::new(x, 0.0, z),
            Quat::from_array(displacement.turn) * level.rotation,
        );
        let mut next = Self { lift: 0.0, ..self.moved(shot, now, &level, &there) };
        let lift = root.position.y + y - next.sample(shot, now, &mut pose).position.y;
        // Like a game's own controller, it keeps to the ground that it knows of.
        let is_known = shot.footing.is_some() && lift.abs() < KNOWN_GROUND * shot.ragdoll().size();
        next.lift = if is_known { 0.0 } else { lift };
        next.glide = Some((self.shift, now));
        next
    }

    /// The segment that is still fading out at `time`, and this one's share.
    fn fading_at(&self, time: f64) -> Option<(&Self, f32)> {
        let (earlier, seconds) = self.fade.as_ref()?;
        let progress = ((time - self.clip_start) / seconds).max(0.0) as f32;
        (progress < 1.0).then(|| (&**earlier, progress * progress * (3.0 - 2.0 * progress)))
    }

    /// Those that play in place of its clip.
    fn gaits<'a>(&self, shot: &'a Shot) -> Option<&'a Gaits> {
        shot.gaits.as_deref().filter(|gaits| self.on_path && gaits.has(&self.motion))
    }

    /// Its own clip, or the gaits that it blends: each with its seconds of play, and its share.
    pub fn own_clips<'a>(
        &'a self,
        shot: &'a Shot,
        time: f64,
    ) -> impl Iterator<Item = (&'a Arc<Motion>, f64, f32)> {
        let gaits = self.gaits(shot).map(|gaits| gaits.mix(&shot.path, time));
        let alone = gaits.is_none().then_some((&self.motion, time - self.clip_start, 1.0));
        alone.into_iter().chain(gaits.into_iter().flatten())
    }

    /// Writes its own clips over the rest pose, and returns how far they have carried the root.
    fn own_pose(&self, shot: &Shot, time: f64, pose: &mut [Transform]) -> Rigid {
        if self.gaits(shot).is_none() {
            let (own, played) =
                (self.motion.sample(time - self.clip_start, pose), (time - self.clip_start) as f32);
            let own = Rigid::new(own.translation.into(), Quat::from_array(own.rotation));
            return shot
                .strides
                .get(self.motion.name())
                .map_or(own, |stride| own * Rigid::new(*stride * played, Quat::IDENTITY));
        }
        for (index, (motion, played, share)) in self.own_clips(shot, time).enumerate() {
            let mut own = shot.library.rig.skeleton.rest_pose().to_vec();
            motion.sample_in_place(played, &mut own);
            pose.iter_mut()
                .zip(own)
                .for_each(|(bone, own)| *bone = if index == 0 { own } else { bone.lerp(&own, share) });
        }
        Rigid::IDENTITY
    }

    /// Writes the pose of at most `clips` clips, and returns how far they have carried the root.
    fn blend(&self, shot: &Shot, time: f64, pose: &mut Vec<Transform>, clips: usize) -> Rigid {
        pose.clear();
        pose.extend_from_slice(shot.library.rig.skeleton.rest_pose());
        let travel = self.carried * self.own_pose(shot, time, pose);
        let Some((earlier, share)) = self.fading_at(time).filter(|_| clips > 1) else { return travel };
        let mut earlier_pose = Vec::new();
        let earlier_travel = earlier.blend(shot, time, &mut earlier_pose, clips - 1);
        pose.iter_mut().zip(&earlier_pose).for_each(|(bone, earlier)| *bone = earlier.lerp(bone, share));
        earlier_travel.lerp(&travel, share)
    }

    /// The clips that make the pose at `time`, the newest first: each with its seconds of play, and its share.
    pub fn mix<'a>(&'a self, shot: &'a Shot, time: f64) -> impl Iterator<Item = (&'a Arc<Motion>, f64, f32)> {
        let segments = std::iter::successors(Some(self), move |segment| Some(segment.fading_at(time)?.0));
        let mut left = 1.0;
        segments.take(MOST_FADING).flat_map(move |segment| {
            let whole = left * segment.fading_at(time).map_or(1.0, |(_, share)| share);
            left -= whole;
            segment.own_clips(shot, time).map(move |(motion, played, share)| (motion, played, share * whole))
        })
    }

    /// The same as a game would report them: each with its own seconds.
    pub fn playing<'a>(&'a self, shot: &'a Shot, time: f64) -> Vec<(&'a str, f32)> {
        let reported = |(motion, played, _): (&'a Arc<Motion>, f64, f32)| {
            let duration = f64::from(motion.duration());
            let within = if motion.is_loop() && duration > 0.0 {
                played.rem_euclid(duration)
            } else {
                played.clamp(0.0, duration)
            };
            (motion.name(), within as f32 * motion.speed())
        };
        self.mix(shot, time).map(reported).collect()
    }

    /// The segment that goes on from this one along a path that has changed after `now`.
    pub fn rerouted(&self, shot: &Shot, now: f64) -> Self {
        Self { from: now, storey: self.storey_at(shot, now, 0.0), ticks: Ticks::default(), ..self.clone() }
    }

    /// Writes the pose at `time`, and returns the root.
    pub fn sample(&self, shot: &Shot, time: f64, pose: &mut Vec<Transform>) -> Rigid {
        let mut root = self.on_the_floor(shot, time, pose);
        if let (Some(footing), None) = (&shot.footing, self.platform(shot, time)) {
            root = footing.follow(shot, self, time, &root, pose);
        }
        root.position.y += self.lift;
        shot.act(time, &root, pose);
        root
    }

    /// The same before the ground, the layers and the aim have their say.
    pub fn on_the_floor(&self, shot: &Shot, time: f64, pose: &mut Vec<Transform>) -> Rigid {
        let travel = self.blend(shot, time, pose, MOST_FADING);
        let placed = if self.on_path { shot.path.at(time) } else { Rigid::IDENTITY };
        let glided = |(from, start): (Rigid, f64)| {
            from.lerp(&self.shift, ((time - start) * shot.step_hz()).min(1.0) as f32)
        };
        let shift = self
            .glide
            .filter(|(_, start)| {
                (0.0..1.0 - STEP_SNAP).contains(&((time - start) * shot.step_hz())) && time > *start
            })
            .map_or(self.shift, glided);
        let root = shift * placed * travel;
        self.platform(shot, time).map_or(root, |platform| platform * root)
    }

    /// The frame of the platform that carries the root, which `shift` is within.
    pub fn platform(&self, shot: &Shot, time: f64) -> Option<Rigid> {
        shot.objects.platform.as_ref().filter(|_| self.on_path).map(|platform| platform.path.at(time))
    }
}

impl Keys {
    pub fn new(shot: &Shot) -> Self {
        Self(vec![Segment::first(shot)])
    }

    pub fn at(&self, shot: &Shot, time: f64) -> &Segment {
        let begun = self.0.partition_point(|segment| segment.from + STEP_SNAP / shot.step_hz() < time);
        &self.0[begun.saturating_sub(1)]
    }

    pub fn latest(&self) -> &Segment {
        &self.0[self.0.len() - 1]
    }

    pub fn begin(&mut self, segment: Segment) {
        self.0.push(segment);
    }
}
