//! Takes on stages.

mod climbing;
mod files;
mod footing;
mod solids;
mod sweeping;

use crate::editing::{frame, mannequin};
use glam::Vec3;
use tonus_lab::Document;
use tonus_lab::model::scenario::{Length, Place, Release, Scenario, StageSetup};
use tonus_lab::stage::{Recipe, Stage};
use tonus_lab::take::{Shot, Take, TakeRequest};

/// Level and bare.
fn plain() -> Recipe {
    Recipe { size: 64, relief: 0.0, erosion: 0.0, plants: 0.0, woods: 0.0, ..Recipe::default() }
}

fn hills() -> Recipe {
    Recipe { size: 128, relief: 60.0, ..plain() }
}

fn generated(recipe: &Recipe) -> std::sync::Arc<Stage> {
    tonus_lab::take::stage::cache::generate(recipe, &|_| true).unwrap()
}

/// The places in the hills that slope evenly, at about 20°.
fn even_slopes() -> impl DoubleEndedIterator<Item = [f32; 2]> {
    let generated = generated(&hills());
    let is_even = move |&[x, z]: &[f32; 2]| {
        let normal = generated.normal_at(x, z);
        let around = [[-3.0, 0.0], [3.0, 0.0], [0.0, -3.0], [0.0, 3.0]];
        (17.0..23.0).contains(&normal.y.acos().to_degrees())
            && around.iter().all(|[east, south]| generated.normal_at(x + east, z + south).dot(normal) > 0.99)
    };
    (-40..40).flat_map(|x| (-40..40).map(move |z| [x as f32, z as f32])).filter(is_even)
}

/// On such a slope, facing `turn` degrees from straight up it.
fn hillside(turn: f32) -> StageSetup {
    let (generated, at) = (generated(&hills()), even_slopes().next().unwrap());
    let uphill = -generated.normal_at(at[0], at[1]);
    StageSetup {
        recipe: hills(),
        place: Place { at, facing: uphill.x.atan2(uphill.z).to_degrees() + turn, height: None },
    }
}

fn on(stage: StageSetup, clip: &str, seconds: f32) -> Scenario {
    let (name, clip, length) = ("outdoors".into(), Some(clip.into()), Length::Seconds(seconds));
    Scenario { name, clip, length, stage: Some(stage), ..Scenario::default() }
}

fn dropped(recipe: Recipe, height: f32, seconds: f32) -> Scenario {
    let (release, profile) = (Some(Release { height, velocity: [0.0; 3] }), Some("limp".into()));
    Scenario { release, profile, ..on(StageSetup { recipe, place: Place::default() }, "idle", seconds) }
}

fn with(mut document: Document, scenario: Scenario) -> Document {
    document.project.scenarios = vec![scenario];
    document
}

fn simulate(document: &Document, request: &TakeRequest) -> Take {
    Take::simulate(Shot::new(document, request).unwrap()).unwrap()
}

fn take_of(scenario: Scenario) -> Take {
    simulate(&with(mannequin(), scenario), &TakeRequest::default())
}

fn hips(take: &Take, time: f64) -> Vec3 {
    frame(take, time).detail().bodies[0].position
}

/// Of each drawn body's lowest point, above the ground under it.
fn clearances(take: &Take, time: f64) -> Vec<f32> {
    let frame = frame(take, time);
    let clearance = |(body, frame): (&tonus_core::authoring::BoundBody, &tonus_core::authoring::Rigid)| {
        let corners = body.corners.iter().map(|&(corner, radius)| frame.point(corner) - Vec3::Y * radius);
        corners.map(|point| point.y - take.shot.ground_under(point)).fold(f32::MAX, f32::min)
    };
    take.binding.bodies.iter().zip(frame.detail().bodies).map(clearance).collect()
}

fn least(figures: impl IntoIterator<Item = f32>) -> f32 {
    figures.into_iter().fold(f32::MAX, f32::min)
}
