//! Where a film's frames go: an animated GIF, or numbered PNG files.

use super::gif_writer::{GIF, write_gif};
use image::RgbaImage;
use std::io;
use std::path::PathBuf;
use tonus_lab::deliver::output::picture::{PICTURE, write_png};
use tonus_lab::deliver::output::{Consent, Outputs};
use tonus_lab::{Document, Error};

/// A GIF counts time in hundredths of a second, which this divides, and every viewer keeps up with it.
const GIF_FPS: f64 = 25.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    Gif(PathBuf),
    /// `shot.png` stands for `shot_0000.png` and onward.
    Frames(PathBuf),
}

impl Destination {
    /// The frames a second at which it plays a take that has `take_fps`.
    pub fn fps(&self, take_fps: f64) -> f64 {
        if matches!(self, Self::Gif(_)) { take_fps.min(GIF_FPS) } else { take_fps }
    }

    /// The file that holds a frame.
    pub fn file(&self, frame: usize) -> PathBuf {
        match self {
            Self::Gif(file) => file.clone(),
            Self::Frames(name) => {
                let mut numbered = name.file_stem().unwrap_or_default().to_owned();
                numbered.push(format!("_{frame:04}.png"));
                name.with_file_name(numbered)
            }
        }
    }

    /// What `count` frames are written as, in words.
    pub fn describe(&self, count: usize) -> String {
        match self {
            Self::Gif(file) => file.display().to_string(),
            Self::Frames(_) => format!("{count} frames, from {}", self.file(0).display()),
        }
    }

    /// Writes every frame. If one is an error, such as a cancellation, no file is made or changed.
    pub fn write(
        &self,
        document: &Document,
        consent: &Consent,
        fps: f64,
        frames: impl ExactSizeIterator<Item = io::Result<RgbaImage>>,
    ) -> Result<(), Error> {
        let mut outputs = Outputs::new(document, consent);
        if let Self::Gif(file) = self {
            outputs.plan([(file, &GIF)])?;
            outputs.write_with(file, |out| write_gif(out, fps, frames))?;
        } else {
            outputs.plan((0..frames.len()).map(|index| (self.file(index), &PICTURE)))?;
            for (index, frame) in frames.enumerate() {
                outputs.write_with(&self.file(index), |out| write_png(frame?, out))?;
            }
        }
        outputs.commit().map(drop)
    }
}
