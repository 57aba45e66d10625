//! Hits a character, and measures what it does on the drawn pose. Lengths and speeds are given as at size 1.

use glam::Vec3;
use tonus_core::authoring::{Rigid, collider_for};
use tonus_core::{Behaviour, Event};
use tonus_lab::Document;
use tonus_lab::model::profiles::feet;
use tonus_lab::model::scenario::{Action, Cue, Length, PathKey, Scenario, Stairs, Static};
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

pub const HIT_TIME: f32 = 0.5;
const FPS: f32 = 60.0;
const HIT_FRAME: usize = (HIT_TIME * FPS) as usize;

pub fn directions() -> [Vec3; 8] {
    std::array::from_fn(|eighth| {
        glam::Quat::from_rotation_y(eighth as f32 * std::f32::consts::FRAC_PI_4) * Vec3::NEG_Z
    })
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Floor,
    /// It stands in the way of the fall.
    Wall,
    /// The character is thrown down them.
    Stairs,
}

pub struct Trial<'a> {
    pub document: &'a Document,
    pub scenario: Scenario,
    pub size: f32,
    unhit: Vec<Vec<Rigid>>,
}

#[derive(Debug)]
pub struct Reel {
    pub steps: usize,
    pub fell: bool,
    /// The most speed that the centre of mass gains soon after the hit, over the strength.
    pub gained: f32,
    pub lean_deg: f32,
    pub away_m: f32,
    pub slide_m: f32,
    pub resumed_s: f32,
    pub pop_m: f32,
    /// From the nearer hand to the wound, 0.8 s after the hit.
    pub hand_m: f32,
}

#[derive(Debug)]
pub struct Topple {
    /// Infinite unless it fell, and ends on its feet.
    pub up_s: f32,
    pub head_mps: f32,
    pub limp_head_mps: f32,
    pub pop_m: f32,
    #[allow(dead_code, reason = "a failure prints it")]
    pub pop_s: f32,
    /// The furthest that the hips turn in 0.4 s while it gets up.
    pub swing_deg: f32,
}

pub fn play(document: &Document, scenario: &Scenario) -> Take {
    let mut document = document.clone();
    document.project.scenarios = vec![scenario.clone()];
    Take::simulate(Shot::new(&document, &TakeRequest::default()).unwrap()).unwrap()
}

/// The drawn bodies on every frame.
pub fn poses(take: &Take) -> Vec<Vec<Rigid>> {
    let mut frame = Frame::default();
    let at = |time| {
        take.frame(time, &mut frame);
        frame.detail().bodies.to_vec()
    };
    take.frame_times().map(at).collect()
}

pub fn times_of(take: &Take, is_wanted: impl Fn(&Event) -> bool) -> Vec<f32> {
    take.events().filter(|(_, event)| is_wanted(event)).map(|(time, _)| time as f32).collect()
}

pub fn steps(take: &Take) -> usize {
    times_of(take, |event| matches!(event, Event::Stepped { .. })).len()
}

pub fn body(take: &Take, role: &str) -> Option<usize> {
    take.binding.body_of(take.shot.bone(role).ok()?)
}

pub fn hit(bone: &str, direction: Vec3, strength: f32) -> Cue {
    let action = Action::Hit { bone: bone.into(), direction: direction.into(), strength, point: None };
    Cue { time: HIT_TIME, action }
}

/// The furthest that any body is from where its last two frames were taking it.
pub fn jerk(poses: &[Vec<Rigid>], frame: usize) -> f32 {
    let [a, b, c] = [0, 1, 2].map(|ago| &poses[frame - ago]);
    (0..a.len())
        .map(|it| (a[it].position - 2.0 * b[it].position + c[it].position).length())
        .fold(0.0, f32::max)
}

/// The worst of that around each change of behaviour, beyond what `usual` has, and its time.
pub fn pop(take: &Take, poses: &[Vec<Rigid>], usual: f32) -> (f32, f32) {
    let spells = (0..5).flat_map(|part| take.spells(part));
    // Coming to lie is no change that anything is switched by.
    let changes =
        spells.filter(|it| !matches!(it.behaviour, Behaviour::Lying | Behaviour::Feet)).flat_map(|it| {
            [Some(it.from), Some(it.until).filter(|_| it.behaviour != Behaviour::Falling)]
                .into_iter()
                .flatten()
        });
    let frames = changes.map(|time| (time * f64::from(FPS)) as usize).flat_map(|frame| frame..frame + 5);
    let jerks = frames
        .filter(|frame| (2..poses.len()).contains(frame))
        .map(|it| (jerk(poses, it) - usual, it as f32 / FPS));
    jerks.fold((0.0, 0.0), |worst, next| if next.0 > worst.0 { next } else { worst })
}

impl<'a> Trial<'a> {
    /// A clip that `travels` gets the root speed at which its feet stand still.
    pub fn new(document: &'a Document, clip: Option<&str>, travels: bool) -> Self {
        let (clip, length) = (clip.map(str::to_owned), Length::Seconds(4.0));
        let mut scenario = Scenario { name: "trial".into(), clip, length, ..Scenario::default() };
        let mut take = play(document, &scenario);
        if travels {
            // Some feet skim the floor as they swing forward.
            let mut speeds: Vec<f32> = planted_moves(&take, &poses(&take))
                .iter()
                .map(|it| -it.z * FPS)
                .filter(|it| *it > 0.0)
                .collect();
            speeds.sort_by(f32::total_cmp);
            scenario.path.keys =
                vec![PathKey { velocity: [0.0, 0.0, speeds[speeds.len() / 2]], ..PathKey::default() }];
            take = play(document, &scenario);
        }
        Self { document, scenario, size: take.binding.size, unhit: poses(&take) }
    }

    fn usual_jerk(&self) -> f32 {
        (2..self.unhit.len()).map(|frame| jerk(&self.unhit, frame)).fold(0.0, f32::max)
    }

    pub fn reel(&self, direction: Vec3, strength: f32) -> Reel {
        let (size, strength) = (self.size, strength * self.size.sqrt());
        let take = play(
            self.document,
            &Scenario { cues: vec![hit("chest", direction, strength)], ..self.scenario.clone() },
        );
        let (poses, chest, bodies) = (poses(&take), body(&take, "chest").unwrap(), &take.binding.bodies);
        let both = || poses.iter().zip(&self.unhit);
        let top = body(&take, "head").unwrap_or(chest);
        let trunk = |pose: &[Rigid]| pose[top].position - pose[0].position;
        let mass: f32 = bodies.iter().map(|body| body.mass).sum();
        let center = |pose: &[Rigid]| {
            bodies.iter().zip(pose).map(|(it, frame)| frame.point(it.center) * it.mass / mass).sum::<Vec3>()
        };
        let ahead: Vec<f32> =
            both().map(|(hit, unhit)| (center(hit) - center(unhit)).dot(direction)).collect();
        let is_out = |(hit, unhit): (&Vec<Rigid>, &Vec<Rigid>)| {
            let apart = |body: usize| {
                (hit[body].position - hit[0].position).distance(unhit[body].position - unhit[0].position)
            };
            (0..hit.len()).any(|body| !bodies[body].passenger && apart(body) > 0.04 * size)
        };
        let last_out = both().rposition(is_out).unwrap_or(0) as f32 / FPS;
        let recovered =
            times_of(&take, |event| *event == Event::Recovered).last().copied().unwrap_or(f32::INFINITY);
        // A foot that overtakes a running root is swinging, however low it is.
        let swinging = self.scenario.path.keys.first().map_or(f32::MAX, |key| key.velocity[2] / FPS);
        let slide = |poses: &[Vec<Rigid>]| {
            planted_moves(&take, poses).iter().filter(|it| it.z < swinging).map(|it| it.length()).sum::<f32>()
        };

        let (collider, then) =
            (collider_for(&take.shot.ragdoll().bodies[chest].shape), poses[HIT_FRAME][chest]);
        let way = then.rotation.conjugate() * direction;
        let ray = rapier3d::prelude::Ray::new(bodies[chest].center - way * 10.0, way);
        let wound = ray.point_at(collider.shape().cast_ray(collider.position(), &ray, 20.0, true).unwrap());
        let later = &poses[HIT_FRAME + (0.8 * FPS) as usize];
        let hands = ["leftHand", "rightHand"].into_iter().filter_map(|role| body(&take, role));
        let gaps =
            hands.map(|hand| later[hand].point(bodies[hand].center).distance(later[chest].point(wound)));
        Reel {
            steps: steps(&take),
            fell: !times_of(&take, |event| matches!(event, Event::Fell | Event::GaveUp)).is_empty(),
            gained: ahead[HIT_FRAME..HIT_FRAME + 12]
                .windows(2)
                .map(|it| (it[1] - it[0]) * FPS / strength)
                .fold(0.0, f32::max),
            lean_deg: both()
                .map(|(hit, unhit)| trunk(hit).angle_between(trunk(unhit)).to_degrees())
                .fold(0.0, f32::max),
            away_m: both()
                .next_back()
                .map_or(0.0, |(hit, unhit)| (hit[0].position - unhit[0].position).length())
                / size,
            slide_m: (slide(&poses) - slide(&self.unhit)) / size,
            resumed_s: (last_out.max(recovered) - HIT_TIME) / size.sqrt().max(1.0),
            pop_m: pop(&take, &poses, self.usual_jerk()).0 / size,
            hand_m: gaps.fold(f32::INFINITY, f32::min) / size,
        }
    }

    pub fn placed(&self, direction: Vec3, place: Place) -> Scenario {
        let (size, mut scenario) = (self.size, self.scenario.clone());
        // A runner comes by it, and not through it.
        let run =
            scenario.path.keys.first().map(|key| direction * 4.5 * size.sqrt() + Vec3::from(key.velocity));
        let direction = run.map_or(direction, |way| way.with_z(way.z.max(0.5)).normalize());
        let (here, turn) = (
            self.unhit[HIT_FRAME][0].position.with_y(0.0),
            [direction.x.atan2(direction.z).to_degrees(), 0.0, 0.0],
        );
        let block = |name: &str, along: f32, half: Vec3| {
            let center = (here + direction * along * size + Vec3::Y * half.y * size).into();
            Static { name: name.into(), center, turn, half: (half * size).into(), ..Static::default() }
        };
        match place {
            Place::Floor => {}
            Place::Wall => scenario.statics.push(block("wall", 1.3, Vec3::new(2.5, 1.5, 0.1))),
            Place::Stairs => {
                let landing =
                    Static { walkable: true, ..block("landing", 0.6 - 15.0, Vec3::new(30.0, 0.85, 15.0)) };
                let Static { center, half, .. } = block("", 2.1, Vec3::new(30.0, 0.85, 1.5));
                let turn = [turn[0] + 180.0, 0.0, 0.0];
                scenario.stairs.push(Stairs {
                    name: "stairs".into(),
                    center,
                    turn,
                    half,
                    steps: 10,
                    walkable: true,
                });
                scenario.statics.push(landing);
            }
        }
        scenario
    }

    pub fn topple(&self, direction: Vec3, place: Place) -> Topple {
        let (size, slower) = (self.size, self.size.sqrt().max(1.0));
        let (cue, length) =
            (hit("chest", direction, 4.5 * size.sqrt()), Length::Seconds(HIT_TIME + 8.0 * slower));
        let scenario = Scenario { cues: vec![cue.clone()], length, ..self.placed(direction, place) };
        let cues = vec![Cue { time: HIT_TIME, action: Action::Limp { fade_s: 0.0 } }, cue];
        let limp = play(
            self.document,
            &Scenario { cues, length: Length::Seconds(3.0 * slower), ..scenario.clone() },
        );
        let take = play(self.document, &scenario);
        let poses = poses(&take);
        let [fell, up] = [Event::Fell, Event::GotUp].map(|wanted| times_of(&take, |event| *event == wanted));
        // Over a stride, because a runner has both feet drawn up for part of one.
        let stands = |time: &&f32| {
            let is_upright = |later: &f32| {
                let pose = &poses[((**time + later) * FPS).min(poses.len() as f32 - 1.0) as usize];
                let soles = feet(take.shot.ragdoll())
                    .into_iter()
                    .map(|foot| pose[foot].position.y)
                    .fold(f32::MAX, f32::min);
                pose[0].position.y - soles > 0.5 * take.shot.ragdoll().bodies[0].rest[1]
            };
            !fell.is_empty() && [0.2, 0.3, 0.4, 0.5].iter().any(is_upright)
        };
        let rising = take.spells(1).into_iter().filter(|it| it.behaviour == Behaviour::GettingUp);
        let rising = rising.flat_map(|it| (it.from * 60.0) as usize..(it.until * 60.0) as usize - 24);
        let until = up.first().map_or(poses.len(), |time| ((time + 0.2) * FPS) as usize).min(poses.len());
        let (pop_m, pop_s) = pop(&take, &poses[..until], self.usual_jerk());
        Topple {
            up_s: up.iter().find(stands).map_or(f32::INFINITY, |time| (time - HIT_TIME) / slower),
            head_mps: head_landing(&take, &poses, up.first().copied()),
            limp_head_mps: head_landing(&limp, &self::poses(&limp), None),
            pop_m: pop_m / size,
            pop_s,
            swing_deg: rising
                .map(|it| poses[it][0].angle_to(&poses[it + 24][0]).to_degrees())
                .fold(0.0, f32::max),
        }
    }
}

/// The greatest speed at which the head meets a face, toward it.
fn head_landing(take: &Take, poses: &[Vec<Rigid>], until: Option<f32>) -> f32 {
    let head = body(take, "head").unwrap();
    let center = |frame: usize| poses[frame][head].point(take.binding.bodies[head].center);
    let speed = |(time, event): (f64, &Event)| match event {
        Event::Contact(it)
            if it.began
                && it.bone == take.binding.bodies[head].bone
                && until.is_none_or(|until| time < until.into()) =>
        {
            let frame = ((time * f64::from(FPS)).round() as usize).min(poses.len() - 1);
            let speeds =
                (frame - 2..frame).map(|at| (center(at) - center(at + 1)).dot(it.normal.into()) * FPS);
            speeds.reduce(f32::max)
        }
        _ => None,
    };
    take.events().filter(|(time, _)| *time > HIT_TIME.into()).filter_map(speed).fold(0.0, f32::max)
}

/// How each foot moves along the floor, on each frame for which its sole stays within 2 cm of it.
pub fn planted_moves(take: &Take, poses: &[Vec<Rigid>]) -> Vec<Vec3> {
    let feet = feet(take.shot.ragdoll());
    let height =
        |pose: &[Rigid], foot: usize| take.binding.bodies[foot].deepest_point(&pose[foot], Vec3::Y).y;
    let floor = poses[..HIT_FRAME]
        .iter()
        .flat_map(|pose| feet.iter().map(|&foot| height(pose, foot)))
        .fold(f32::MAX, f32::min);
    let is_down = |pose: &Vec<Rigid>, foot| height(pose, foot) - floor < 0.02 * take.binding.size;
    let pairs = poses.windows(2).flat_map(|pair| feet.iter().map(move |&foot| (pair, foot)));
    let planted = pairs.filter(|(pair, foot)| pair.iter().all(|pose| is_down(pose, *foot)));
    planted.map(|(pair, foot)| (pair[1][foot].position - pair[0][foot].position).with_y(0.0)).collect()
}
