//! Where a film's frames go: an animated GIF, or numbered PNG files.

use super::gif_writer::GifWriter;
use image::{ImageFormat, RgbaImage};
use std::io;
use std::path::{Path, PathBuf};
use tonus_lab::project::absolute;
use tonus_lab::{Document, Error, save};

/// A GIF counts time in hundredths of a second, which this divides, and every viewer keeps up with it.
const GIF_FPS: f64 = 25.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reel {
    Gif(PathBuf),
    /// `shot.png` stands for `shot_0000.png` and onward.
    Frames(PathBuf),
}

impl Reel {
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

    /// Refuses a name under which some frame would replace a source file, such as a numbered texture.
    pub fn check(&self, document: &Document, count: usize) -> Result<(), Error> {
        let files = if matches!(self, Self::Gif(_)) { 1 } else { count };
        (0..files).try_for_each(|frame| document.refuse_overwriting(&self.file(frame)))
    }

    /// Writes every frame. If one is an error, such as a cancellation, no file is made or changed.
    pub fn write(&self, fps: f64, frames: impl Iterator<Item = io::Result<RgbaImage>>) -> Result<(), Error> {
        match self {
            Self::Gif(file) => save::write_with(file, |out| GifWriter::write_all(out, fps, frames)),
            Self::Frames(name) => {
                self.write_frames(name, frames).map_err(|source| Error::Write { file: name.clone(), source })
            }
        }
    }

    fn write_frames(
        &self,
        name: &Path,
        frames: impl Iterator<Item = io::Result<RgbaImage>>,
    ) -> io::Result<()> {
        let folder = absolute(name).with_file_name("");
        std::fs::create_dir_all(&folder)?;
        let drafts = tempfile::Builder::new().prefix(".tonus-").tempdir_in(folder)?;
        let draft = |frame: usize| drafts.path().join(frame.to_string());
        let mut count = 0;
        for frame in frames {
            frame?.save_with_format(draft(count), ImageFormat::Png).map_err(io::Error::other)?;
            count += 1;
        }
        (0..count).try_for_each(|frame| std::fs::rename(draft(frame), self.file(frame)))
    }
}
