//! Which takes are baked, and the work on each.

use super::humanoid::Humanoid;
use super::playlist::Playlist;
use super::poses::Poses;
use super::probes::Probes;
use super::reduction::{ReducedTrack, reduce};
use super::{ClipReport, Options, closing, root_motion};
use crate::analyse::progress::Progress;
use crate::model::clips::RootMotion;
use crate::model::error::invalid;
use crate::take::{Look, Shot, Simulation, TakeRequest};
use crate::{Document, Error};
use std::collections::HashSet;
use tonus_core::{Event, Transform};

/// The scenario that adds nothing to a clip, and so nothing to its name.
const PLAIN_SCENARIO: &str = "floor";
/// Frames times bones in one take: about 400 MB while it is baked, and 20 minutes of a 60-bone rig.
const MOST_TRANSFORMS: f64 = 4.4e6;
/// Of a frame. A take that runs less than this past its last whole frame ends there.
const SLIVER: f64 = 0.05;
/// Millimetres at size 1. Bending a take further to close it is easily seen.
const VISIBLE_BEND_MM: f32 = 50.0;

/// Of a bone's scale. Exporters key changes this small by rounding.
const UNSEEN_SCALE: f32 = 1e-3;

pub(super) struct Planned {
    pub name: String,
    shot: Shot,
    /// The seconds of the take that are written. It may end sooner.
    span: [f64; 2],
    root_motion: RootMotion,
    is_closed: bool,
}

pub(super) struct Baked {
    pub report: ClipReport,
    /// Each frame's time, and the tracks that leave the rest pose.
    pub times: Vec<f32>,
    pub tracks: Vec<ReducedTrack>,
    /// Every frame, `frame_time` seconds apart, if keys were not reduced.
    pub poses: Vec<Vec<Transform>>,
    pub frame_time: f64,
    pub playlist: Playlist,
    pub warnings: Vec<String>,
}

/// A bake's rate unless another is asked for: its clip's own. A balancing character plays no clip.
pub fn usual_fps(shot: &Shot) -> f64 {
    shot.motion.origin().fps.filter(|_| shot.scenario.balance.is_none()).unwrap_or(shot.fps)
}

/// Among several takes, one that cannot be set up is left out with a warning.
pub(super) fn plan(
    document: &Document,
    request: &TakeRequest,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Vec<Planned>, Error> {
    let each = |is_every: bool, names: Vec<&str>, one: &Option<String>| match is_every && !names.is_empty() {
        true => names.into_iter().map(|name| Some(name.to_owned())).collect(),
        false => vec![one.clone()],
    };
    let clip_names = document.library.motions.iter().map(|motion| motion.name()).collect();
    let mut clips = each(options.every_clip, clip_names, &request.clip);
    if !options.clips.is_empty() {
        options.clips.iter().try_for_each(|clip| document.library.motion(Some(clip)).map(drop))?;
        clips = options.clips.iter().cloned().map(Some).collect();
    }
    let (mut planned, mut refusals) = (Vec::new(), Vec::new());
    for scenario in each(options.every_scenario, document.project.scenario_names(), &request.scenario) {
        for clip in &clips {
            let request = TakeRequest { scenario: scenario.clone(), clip: clip.clone(), ..request.clone() };
            match Shot::new(document, &request).and_then(|shot| Planned::new(shot, &request, options)) {
                // A scenario in which the character balances plays the same whatever the clip.
                Ok(take) if take.shot.scenario.balance.is_some() => {
                    planned.push(take);
                    break;
                }
                Ok(take) => planned.push(take),
                Err(error) => refusals.push((request, error)),
            }
        }
    }
    for (TakeRequest { scenario, clip, .. }, error) in refusals {
        if planned.is_empty() {
            return Err(error);
        }
        let take = [clip, scenario].into_iter().flatten().collect::<Vec<_>>().join(" in ");
        warnings.push(format!("The take of {take} is left out: {error}."));
    }
    number_repeats(&mut planned, warnings);
    Ok(planned)
}

/// `jump` at the `wall` and `jump_wall` on the floor come to one name, so the later becomes `jump_wall#2`.
fn number_repeats(takes: &mut [Planned], warnings: &mut Vec<String>) {
    let mut taken: HashSet<String> = takes.iter().map(|take| take.name.clone()).collect();
    let mut seen = HashSet::new();
    for Planned { name, shot, .. } in takes.iter_mut().filter(|take| !seen.insert(take.name.clone())) {
        let mut numbered = (2..).map(|number| format!("{name}#{number}"));
        let own = numbered.find(|name| taken.insert(name.clone())).unwrap_or_default();
        let (clip, scenario) = (shot.motion.name(), &shot.scenario.name);
        warnings
            .push(format!("The take of {clip} in {scenario} is called {own}, because another is {name}."));
        *name = own;
    }
}

impl Planned {
    fn new(mut shot: Shot, request: &TakeRequest, options: &Options) -> Result<Self, Error> {
        shot.fps = request.fps.unwrap_or(usual_fps(&shot));
        let span =
            options.frames.map_or([0.0, f64::INFINITY], |frames| frames.map(|it| f64::from(it) / shot.fps));
        let last = (shot.seconds * shot.fps + SLIVER).floor();
        if let Some([first, _]) = options.frames.filter(|[first, _]| f64::from(*first) >= last) {
            let reason = format!(
                "they start at {first}, and at {} frames a second the take ends at {last}. Start sooner, or lengthen it",
                shot.fps
            );
            return Err(invalid("frames", reason).into());
        }
        let longest = (MOST_TRANSFORMS / shot.library.rig.skeleton.bone_count() as f64 / shot.fps).floor();
        if shot.seconds > longest {
            let reason = format!(
                "it is {}, and a bake of this rig at {} frames a second holds {longest}. Shorten it, or lower the rate",
                shot.seconds, shot.fps
            );
            return Err(invalid("seconds", reason).into());
        }
        let (clip, scenario) = (shot.motion.name(), shot.scenario.name.as_str());
        let name = match scenario {
            _ if shot.scenario.balance.is_some() => scenario.to_owned(),
            PLAIN_SCENARIO => clip.to_owned(),
            _ => format!("{clip}_{scenario}"),
        };
        let is_closed = options.closes_loops && (shot.motion.is_loop() || !options.is_several());
        Ok(Self { name, shot, span, root_motion: options.root_motion, is_closed })
    }

    /// One unit for each step, and as many again for all that follows.
    pub(super) fn work(&self) -> usize {
        2 * self.shot.steps()
    }

    /// Keys are reduced to a tolerance in millimetres, if there is a `reduction`, and are the `humanoid`'s if there is
    /// one. A bone that is not simulated plays its keys, and one that is not keyed stays at rest.
    pub(super) fn bake(
        self,
        [is_simulated, is_keyed]: [&[bool]; 2],
        reduction: Option<(&Probes, f32)>,
        humanoid: Option<&Humanoid>,
        progress: &Progress,
    ) -> Result<Baked, Error> {
        let Self { name, shot, span: [start, end], root_motion, is_closed } = self;
        let mut simulation = Simulation::new(shot.without_cloth())?;
        while simulation.advance()? {
            progress.finish(1);
            progress.proceed()?;
        }
        let take = simulation.into_take();
        let (span, fps) = ([start, end.min(take.duration()).max(start)], take.shot.fps);
        let (seconds, mut frame_time) = (span[1] - start, fps.recip());
        let within = take.frame_times().skip((start * fps).round() as usize).take_while(|time| *time <= end);
        let mut times: Vec<f64> = (0..within.count().max(1)).map(|frame| frame as f64 / fps).collect();
        if is_closed {
            // A loop keeps its period, even where that is no whole number of frames.
            let gaps = (seconds / frame_time).round().max(1.0);
            frame_time = if seconds > 0.0 { seconds / gaps } else { frame_time };
            times = (0..=gaps as usize).map(|frame| frame as f64 * frame_time).collect();
        } else if reduction.is_some() && seconds - (times.len() - 1) as f64 * frame_time > SLIVER * frame_time
        {
            times.push(seconds);
        }

        let (skeleton, size) = (&take.binding.skeleton, take.binding.size);
        let mut sampled =
            Poses::of(&take, is_simulated, &times.iter().map(|time| start + time).collect::<Vec<_>>());
        let bend = is_closed.then(|| closing::close(&take, &mut sampled, span, frame_time));
        let mut warnings = Vec::new();
        if bend.is_some_and(|bend| bend.bend_mm > VISIBLE_BEND_MM * size) {
            warnings
                .push(format!("{name} ends far from how it begins, so closing its loop changes it visibly. If it swings, more Damping settles it sooner."));
        }
        let sockets = super::poses::sockets(&take);
        for (_, event) in take.events() {
            if let Event::Dropped(it) = event
                && sockets[it.item].is_none()
            {
                let item = &take.equipment()[it.item].name;
                warnings.push(format!("In {name}, {item} is not dropped, because its bone moves more than it. Give it a bone of its own."));
            }
        }
        let items = take.shot.looks.values().filter(|look| matches!(look, Look::Item { .. })).count();
        if !take.others.is_empty() || take.shot.objects.props.len() > items {
            warnings.push(format!(
                "{name} holds only this character, without its scenario's props and other characters."
            ));
        }
        let mut poses = root_motion::keyed(&take, sampled, root_motion, seconds as f32, is_closed);
        for bone in (0..is_keyed.len()).filter(|&bone| !is_keyed[bone]) {
            poses.iter_mut().for_each(|pose| pose[bone] = skeleton.rest_pose()[bone]);
        }
        let times: Vec<f32> = times.iter().map(|&time| time as f32).collect();
        let frames = times.len();
        if let Some(humanoid) = humanoid {
            poses = humanoid.follow(skeleton, &poses, &name, &mut warnings);
        }
        let skeleton = humanoid.map_or(skeleton, |humanoid| &humanoid.rig.skeleton);
        let (tracks, error_mm, keys_before, keys_after) = if let Some((probes, tolerance_mm)) = reduction {
            let poses = std::mem::take(&mut poses);
            let (tracks, error_mm) = reduce(skeleton, probes, &times, poses, tolerance_mm, progress)?;
            let before = tracks.iter().map(|track| if track.keys.len() > 1 { frames } else { 1 }).sum();
            let after = tracks.iter().map(|track| track.keys.len()).sum();
            (tracks, error_mm, before, after)
        } else {
            (Vec::new(), 0.0, frames * skeleton.bone_count(), frames * skeleton.bone_count())
        };
        progress.finish(take.steps());
        let seconds = times[frames - 1];
        let report = ClipReport { name, seconds, frames, fps, keys_before, keys_after, error_mm, bend };
        Ok(Baked { report, times, tracks, poses, frame_time, playlist: Playlist::of(&take, span), warnings })
    }
}

impl Baked {
    /// Whether any bone leaves its scale at `rest`, if keys were not reduced.
    pub(super) fn is_rescaled(&self, rest: &[Transform]) -> bool {
        let bones = self.poses.iter().flat_map(|pose| pose.iter().zip(rest));
        let mut scales = bones.flat_map(|(bone, rest)| bone.scale.into_iter().zip(rest.scale));
        scales.any(|(scale, rest)| (scale - rest).abs() > UNSEEN_SCALE * rest.abs())
    }
}
