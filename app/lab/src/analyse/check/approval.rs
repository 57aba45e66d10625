//! A take that somebody has looked at and approved, kept in its scenario and compared by tolerance.

use super::finding::Reading;
use super::remedies::part_words;
use super::watch::{envelope, peak};
use super::{Case, Curve, Outcome};
use crate::model::names::free_name;
use crate::model::rule::{Rule, length};
use crate::model::scenario::{Approved, NUMBERS_PER_POSE, Scenario};
use crate::take::{Frame, Take};
use crate::{Document, Error};
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use tonus_core::authoring::{Body, Rigid, turn_vector};

/// Metres at size 1, and degrees: about the least that shows with the two takes side by side.
const USUAL_TOLERANCE: (f32, f32) = (0.02, 5.0);
/// Poses kept a second, and in all. They keep a long take to some 100 kB of the project.
const POSE_RATE: f64 = 15.0;
const MOST_GAPS: usize = 150;
/// Whole numbers per metre and per radian.
const STEPS: [f32; 2] = [10_000.0, 1_000.0];
/// Seconds by which a take's length may differ: half a frame.
const LENGTH_TOLERANCE: f32 = 1.0 / 120.0;

impl Approved {
    /// A scenario that was approved before keeps its tolerances.
    fn of(take: &Take) -> Self {
        let gaps = ((take.duration() * POSE_RATE) as usize).clamp(1, MOST_GAPS);
        let numbers = |frame: &Rigid| {
            let parts = [frame.position * STEPS[0], turn_vector(frame.rotation) * STEPS[1]];
            parts.into_iter().flat_map(|part| part.round().as_ivec3().to_array())
        };
        let bones = take.shot.ragdoll().bodies.iter().map(|body| body.bone.clone());
        let poses = poses(take, gaps).into_iter().map(|frames| frames.iter().flat_map(numbers).collect());
        let usual = (USUAL_TOLERANCE.0 * take.binding.size, USUAL_TOLERANCE.1);
        let earlier = take.shot.scenario.approved.as_ref();
        let (tolerance_m, tolerance_deg) = earlier.map_or(usual, |it| (it.tolerance_m, it.tolerance_deg));
        let bodies = bones.zip(poses).collect();
        Self { tolerance_m, tolerance_deg, seconds: take.duration() as f32, bodies }
    }
}

/// Per body, its drawn frame at even times.
fn poses(take: &Take, gaps: usize) -> Vec<Vec<Rigid>> {
    let (mut frame, mut poses) = (Frame::default(), vec![Vec::new(); take.binding.bodies.len()]);
    for index in 0..=gaps {
        take.frame(take.duration() * index as f64 / gaps as f64, &mut frame);
        poses.iter_mut().zip(frame.detail().bodies).for_each(|(poses, body)| poses.push(*body));
    }
    poses
}

/// Changes the project's own scenario that plays this case, made if there is none, and gives its name.
pub fn own_scenario(
    document: &mut Document,
    case: &Case,
    change: impl FnOnce(&mut Scenario),
) -> Result<String, Error> {
    case.shot(document)?;
    let plays_it = |name: &str| {
        let own = Case::of_scenario(document, name);
        document.project.owns_scenario(name) && own.clip == case.clip && own.profile == case.profile
    };
    let wanted = case.to_string().replace(" · ", "-");
    let existing = [&wanted, &case.scenario].into_iter().find(|name| plays_it(name)).cloned();
    let mut project = document.project.clone();
    let name = match existing {
        Some(name) => name,
        None => {
            if project.scenarios.is_empty() {
                // The first scenario is the one that plays by default, and must stay so.
                project.scenarios.push(project.scenario(project.scenario_names()[0])?);
            }
            let name = free_name(&wanted, |name| project.scenario_names().contains(&name));
            let model = project.scenario(&case.scenario)?;
            project.add_scenario(Scenario { name, expect: BTreeMap::new(), approved: None, ..model })?
        }
    };
    project.edit_scenario(&name, |scenario| {
        (scenario.clip, scenario.profile) = (case.clip.clone(), case.profile.clone());
        change(scenario);
    })?;
    document.project = project;
    Ok(name)
}

/// Keeps a case's take as it is now, and gives the name of the scenario that holds it.
pub fn approve(document: &mut Document, case: &Case) -> Result<String, Error> {
    let mut approving = document.clone();
    let name = own_scenario(&mut approving, case, |_| {})?;
    let take = Take::simulate(Case::of_scenario(&approving, &name).shot(&approving)?.without_cloth())?;
    approving.project.edit_scenario(&name, |scenario| scenario.approved = Some(Approved::of(&take)))?;
    *document = approving;
    Ok(name)
}

/// Metres and degrees between a frame and a pose that was kept.
fn apart((numbers, now): (&[i32; NUMBERS_PER_POSE], Rigid)) -> [f32; 2] {
    let part = |part: usize| Vec3::from([0, 1, 2].map(|axis| numbers[3 * part + axis] as f32)) / STEPS[part];
    let kept = Rigid::new(part(0), Quat::from_scaled_axis(part(1)));
    [now.position.distance(kept.position), now.angle_to(&kept).to_degrees()]
}

pub(super) fn read(take: &Take, outcome: &mut Outcome) {
    let Some(approved) = &take.shot.scenario.approved else { return };
    let Approved { tolerance_m, tolerance_deg, seconds: then, .. } = *approved;
    let (ragdoll, gaps, seconds) = (take.shot.ragdoll(), approved.pose_count() - 1, take.duration());
    let reading = |bone: Option<&str>, value, what: String| {
        let tell = || (format!("{what}. If that is meant, approve the take again."), Vec::new());
        Reading::new(Rule::Approval, bone, value, 1.0, tell)
    };
    if let Some(bone) = approved.bodies.keys().find(|bone| ragdoll.find(bone).is_none()) {
        let what = format!("The approved take has a body on \"{bone}\", and the ragdoll no longer does");
        return outcome.readings.push(reading(Some(bone), f32::from(u8::MAX), what));
    }
    let longer = (seconds as f32 - then).abs() / LENGTH_TOLERANCE;
    if longer > 1.0 {
        let what = format!("The take lasts {seconds:.2} s, and the approved one {then:.2} s");
        return outcome.readings.push(reading(None, longer, what));
    }
    let compare = |(body, frames): (&Body, Vec<Rigid>)| match approved.bodies.get(&body.bone) {
        Some(numbers) => numbers.as_chunks().0.iter().zip(frames).map(apart).collect(),
        None => vec![[0.0; 2]; frames.len()],
    };
    let apart: Vec<Vec<[f32; 2]>> = ragdoll.bodies.iter().zip(poses(take, gaps)).map(compare).collect();
    let excess = |[metres, degrees]: &[f32; 2]| (metres / tolerance_m).max(degrees / tolerance_deg);
    let signal: Vec<Vec<f32>> = apart.iter().map(|body| body.iter().map(excess).collect()).collect();
    outcome.curves.push(Curve { rule: Some(Rule::Approval), values: envelope(&signal) });
    let (body, pose, value) = peak(&signal);
    let [metres, degrees] = apart[body][pose];
    let what = format!(
        "The {} is {} and {degrees:.1}° from where it was in the approved take, which allows {} and {tolerance_deg}°",
        part_words(ragdoll, body),
        length(metres),
        length(tolerance_m)
    );
    let time = seconds as f32 * pose as f32 / gaps as f32;
    outcome.readings.push(reading(Some(&ragdoll.bodies[body].bone), value, what).at(time));
}
