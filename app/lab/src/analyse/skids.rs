//! How far feet slide over the ground. The ghost is no judge of that, because its feet may slide as well.

use crate::model::profiles::feet;
use crate::take::{Frame, Take};
use glam::Vec3;
use std::ops::Range;
use tonus_core::authoring::Rigid;

/// Metres at size 1: a sole this near the ground is on it.
const TOUCHING: f32 = 0.02;
/// m/s at size 1: a slower sole looks still.
const CREEP: f32 = 0.02;

/// One foot's time on the ground.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Skid {
    pub foot: usize,
    /// Seconds: when it first and last moves.
    pub from: f32,
    pub until: f32,
    /// Where the sole came down, and how far it has slid from there.
    pub start: Vec3,
    pub slide: Vec3,
}

/// Follows the feet of a take, frame by frame.
pub struct Skids {
    /// Each foot, and while it is down its frame on the platform or in the world, and its place among the skids.
    feet: Vec<(usize, Option<(Rigid, usize)>)>,
    pub all: Vec<Skid>,
    /// The stretches of seconds in which a skid moves, each with its place in `all`.
    pub moves: Vec<(usize, Range<f32>)>,
}

impl Skids {
    pub fn new(take: &Take) -> Self {
        Self {
            feet: feet(take.shot.ragdoll()).into_iter().map(|foot| (foot, None)).collect(),
            all: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Metres.
    pub fn longest(&self) -> f32 {
        self.all.iter().map(|skid| skid.slide.length()).fold(0.0, f32::max)
    }

    /// Feet count while the character follows its keyframes.
    pub fn add(&mut self, take: &Take, time: f64, frame: &Frame) {
        let (shot, bodies) = (&take.shot, frame.detail().bodies);
        let platform = shot.objects.platform.as_ref();
        let ground = platform.map_or(Rigid::IDENTITY, |platform| platform.path.at(time));
        let counts = take.is_following(time, frame) && !take.has_jumped(time - shot.fps.recip(), time);
        let mut slips = Vec::new();
        for (foot, down) in &mut self.feet {
            let (sole, now) = (
                take.binding.bodies[*foot].deepest_point(&bodies[*foot], Vec3::Y),
                ground.inverse() * bodies[*foot],
            );
            let tread = if platform.is_some() { frame.root.position.y } else { shot.tread_under(sole) };
            match down {
                _ if !counts || sole.y - tread > TOUCHING * take.binding.size => *down = None,
                Some((earlier, skid)) => {
                    let point = bodies[*foot].inverse().point(sole);
                    slips.push((
                        *skid,
                        (now.point(point) - std::mem::replace(earlier, now).point(point)).with_y(0.0),
                    ));
                }
                None => {
                    *down = Some((now, self.all.len()));
                    self.all.push(Skid {
                        foot: *foot,
                        from: time as f32,
                        until: time as f32,
                        start: sole.with_y(tread),
                        slide: Vec3::ZERO,
                    });
                }
            }
        }
        // A foot that swings low past a planted one bears no weight, so each slides only as far as the stillest.
        let least = slips.iter().map(|(_, slip)| *slip).min_by(|a, b| a.length().total_cmp(&b.length()));
        let (least, time) = (least.unwrap_or_default(), time as f32);
        for (place, _) in slips {
            let skid = &mut self.all[place];
            skid.slide += least;
            if least.length() * shot.fps as f32 > CREEP * take.binding.size {
                skid.until = time;
                let since = time - shot.fps.recip() as f32;
                match self
                    .moves
                    .iter_mut()
                    .rfind(|it| it.0 == place)
                    .filter(|(_, last)| since - last.end < 0.5 * (time - since))
                {
                    Some((_, last)) => last.end = time,
                    None => self.moves.push((place, since..time)),
                }
            } else if skid.from == skid.until {
                (skid.from, skid.until) = (time, time);
            }
        }
    }
}
