//! Hand edits to values, bodies and scenarios.

mod bodies;
mod scenarios;
mod undoing;
mod values;

use std::sync::LazyLock;
use tonus_lab::Document;
use tonus_lab::library::Source;
use tonus_lab::take::{Frame, Shot, Take, TakeRequest};

pub(crate) fn mannequin() -> Document {
    static MANNEQUIN: LazyLock<Document> = LazyLock::new(|| {
        Document::from_sources(
            Source::generated("mannequin", &tonus_assets::mannequin()).unwrap(),
            Vec::new(),
        )
        .unwrap()
    });
    MANNEQUIN.clone()
}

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
