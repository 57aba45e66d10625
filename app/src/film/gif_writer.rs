//! An animated GIF in which each frame holds only what moved. That keeps it small, and its background still.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;
use std::io::{self, Write};
use tonus_lab::deliver::output::{Author, Kind, opening};

/// The palette's last entry, which leaves the earlier frame's pixel on show.
const UNCHANGED: u8 = u8::MAX;
/// About how many pixels a palette learns from. More cost time and show no difference.
const PALETTE_SAMPLES: usize = 16_000;
/// How many times over a pixel that moved counts toward the palette: the character matters more than the floor.
const MOTION_WEIGHT: usize = 3;
/// Hundredths of a second. Viewers slow down any frame that is shorter.
const SHORTEST_DELAY: u16 = 2;

/// What follows the picture's size in our GIFs: an empty shared palette, an endless loop, and the first frame's kind.
const AFTER_SIZE: &[u8] = b"\x80\0\0\0\0\0\0\0\0\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0\x21\xf9\x04\x05";
const SIZE_END: usize = 10;

pub const GIF: Kind = Kind {
    recognise: |file, _| {
        Author::tonus_if(opening(file).get(SIZE_END..).is_some_and(|it| it.starts_with(AFTER_SIZE)))
    },
    refusal: "it is not a GIF as Tonus wrote it",
};

pub fn write_gif(
    out: &mut dyn Write,
    fps: f64,
    mut pictures: impl Iterator<Item = io::Result<RgbaImage>>,
) -> io::Result<()> {
    let first = pictures.next().ok_or_else(|| io::Error::other("there are no frames"))??;
    let side = |pixels: u32| u16::try_from(pixels).map_err(io::Error::other);
    let size = [side(first.width())?, side(first.height())?];
    let mut encoder = Encoder::new(out, size[0], size[1], &[]).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    // Rounding each frame's start, and not its length, keeps the whole as long as the take.
    let start = |frame: usize| (100.0 * frame as f64 / fps).round();
    let mut earlier = RgbaImage::default();
    for (index, picture) in std::iter::once(Ok(first)).chain(pictures).enumerate() {
        let (picture, delay) = (picture?, ((start(index + 1) - start(index)) as u16).max(SHORTEST_DELAY));
        let frame = Frame { delay, dispose: DisposalMethod::Keep, ..changes(&earlier, &picture, size) };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        earlier = picture;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// The pixels that differ from the earlier picture's, with a palette of their own.
fn changes(earlier: &RgbaImage, picture: &RgbaImage, [width, height]: [u16; 2]) -> Frame<'static> {
    let (pixels, earlier) = (picture.as_chunks::<4>().0, earlier.as_chunks::<4>().0);
    let moved: Vec<usize> = (0..pixels.len()).filter(|&at| earlier.get(at) != Some(&pixels[at])).collect();
    let of_motion: Vec<[u8; 4]> = moved.iter().map(|&at| pixels[at]).collect();
    let samples = [picture.as_raw().as_slice(), &of_motion.as_flattened().repeat(MOTION_WEIGHT)].concat();
    let stride = (samples.len() / 4 / PALETTE_SAMPLES).max(1) as i32;
    let palette = NeuQuant::new(stride, UNCHANGED.into(), &samples);
    let mut indices = vec![UNCHANGED; pixels.len()];
    moved.into_iter().for_each(|at| indices[at] = palette.index_of(&pixels[at]) as u8);
    let colors = [palette.color_map_rgb(), vec![0; 3]].concat();
    Frame::from_palette_pixels(width, height, indices, colors, Some(UNCHANGED))
}
