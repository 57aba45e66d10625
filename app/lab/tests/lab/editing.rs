//! Hand edits to values, bodies and scenarios.

mod bodies;
mod scenarios;
mod undoing;
mod values;

pub(crate) use crate::rigs::mannequin;
use tonus_lab::Document;
use tonus_lab::model::scenario::Addition;
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

fn take(document: &Document, scenario: &str, clip: &str, seconds: Option<f64>) -> Take {
    let request = TakeRequest {
        scenario: Some(scenario.into()),
        clip: Some(clip.into()),
        seconds,
        ..TakeRequest::default()
    };
    Take::simulate(Shot::new(document, &request).unwrap()).unwrap()
}

pub(crate) fn frame(take: &Take, time: f64) -> Frame {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    frame
}

fn body(document: &Document, bone: &str) -> usize {
    document.project.tuning.ragdoll.find(bone).unwrap()
}

fn addition(label: &str) -> &'static Addition {
    Addition::all().concat().into_iter().find(|it| it.label == label).unwrap()
}
