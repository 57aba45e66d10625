//! A few moments of a take, as pictures inside the report.

use crate::drawing::{Layer, Marks, Models};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use tonus_lab::Document;
use tonus_lab::analyse::check::{Case, Finding};
use tonus_lab::take::Take;
use tonus_render::{Camera, Headless};

const MOMENTS: usize = 6;
/// Pixels, and JPEG's quality: about 8 kB a picture.
const PANE: [u32; 2] = [240, 280];
const QUALITY: u8 = 82;
/// The share of a pane that the character fills.
const FILL: f32 = 0.85;

pub struct Filmstrips {
    headless: Headless,
    models: Models,
}

impl Filmstrips {
    /// It fails where there is no OpenGL.
    pub fn new() -> Result<Self> {
        Ok(Self { headless: Headless::new()?, models: Models::default() })
    }

    /// Evenly spaced moments. The one nearest to a finding is moved onto it, and marked.
    pub fn strip(&mut self, document: &Document, case: &Case, finding: Option<&Finding>) -> Result<String> {
        let drawable = self.models.drawable(Take::simulate(case.shot(document)?)?);
        let gap = drawable.take.duration() / (MOMENTS - 1) as f64;
        let marked = finding.and_then(|it| Some((f64::from(it.time?), it.severity.name())));
        let body = Vec::from_iter(finding.and_then(|it| drawable.ragdoll().find(it.bone.as_ref()?)));
        let camera =
            Camera { yaw: drawable.side_on_yaw().unwrap_or(Camera::default().yaw), ..Camera::default() };
        let mut strip = String::from("<div class=\"strip\">");
        for index in 0..MOMENTS {
            let mark = marked.filter(|(time, _)| (time / gap).round() as usize == index);
            let (time, class) = mark.unwrap_or((gap * index as f64, ""));
            let moment = drawable.moment(time);
            let room = [moment.outline(), moment.shapes_outline()].concat();
            let camera = drawable.clear_view(camera.framing(&room, PANE[0] as f32 / PANE[1] as f32, FILL));
            let mut scene =
                moment.scene(Layer::Both, Marks { bodies: mark.is_some(), ..Marks::default() }, &body);
            moment.add_stage(&mut scene, &camera);
            let mut jpeg = Vec::new();
            JpegEncoder::new_with_quality(&mut jpeg, QUALITY)
                .encode_image(&self.headless.picture(&scene, &camera, PANE)?)?;
            strip += &format!(
                "<figure class=\"{class}\"><img alt=\"The take at {time:.2} s\" src=\"data:image/jpeg;base64,{}\"/>\
                 <figcaption>{time:.2} s</figcaption></figure>",
                BASE64_STANDARD.encode(jpeg)
            );
        }
        Ok(strip + "</div>")
    }
}
