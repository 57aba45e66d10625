//! `tonus render`: a picture, a filmstrip, an animated GIF or the frames of a take.

use super::take::TakeArgs;
use super::{Force, tell, tell_written, warn};
use crate::drawing::{Drawable, Layout, Marks, Models, Moment};
use crate::film::{Captions, Column, Destination, Draw, Film, GAP, GAP_COLOR, Style};
use anyhow::{Context, Result, bail};
use glam::Vec3;
use image::{RgbaImage, imageops};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use tonus_lab::Document;
use tonus_lab::deliver::output::Outputs;
use tonus_lab::deliver::output::picture::{PICTURE, write_png};
use tonus_render::{Camera, Headless, Look, Shadows};

/// Pixels a side. The upper limit is a quarter of a gigabyte of picture.
const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
const PICTURE_SIZE: [u32; 2] = [1600, 900];
const GIF_SIZE: [u32; 2] = [800, 450];
/// The share of a pane that the motion fills.
const FILL: f32 = 0.9;
/// Character heights. A character that travels further is followed, so that it stays large.
const STILL_CAMERA_TRAVEL: f32 = 0.6;

#[derive(Debug, clap::Args)]
pub struct RenderArgs {
    #[command(flatten)]
    take: TakeArgs,
    /// The moment to draw, in seconds [default: 0]
    #[arg(long, value_name = "S", conflicts_with = "strip", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draw a filmstrip of this many moments, from the first frame to the last
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    strip: Option<u16>,
    /// Write every frame, numbered: -o shot.png gives shot_0000.png and onward
    #[arg(long, conflicts_with_all = ["time", "strip"])]
    frames: bool,
    /// How to compare the keyframes and the simulation
    #[arg(long, value_enum, default_value = "overlay")]
    view: Layout,
    #[command(flatten)]
    marks: Marks,
    /// Draw the character in plain grey, against which the ghost always reads
    #[arg(long)]
    clay: bool,
    /// The quality of shadows; lower is faster with no GPU
    #[arg(long, value_name = "high|low|off", default_value = "high", value_parser = parse_shadows)]
    shadows: Shadows,
    /// The whole picture's size in pixels [default: 1600x900, or 800x450 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// Where the camera stands: 0 is in front, 90 at the character's left [default: 35, along a wall, or clear of hills]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = parse_angle)]
    yaw: Option<f32>,
    /// How much closer the camera is than usual: 0.25 shows four times as much around the character
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = parse_zoom)]
    zoom: f32,
    /// The picture to write. A name that ends in .gif gives the whole take, animated
    #[arg(short, long, value_name = "P.png|P.gif")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end())
    })
}

fn parse_shadows(text: &str) -> Result<Shadows, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "write high, low or off")
}

fn parse_angle(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees: &f32| degrees.is_finite()).ok_or("write it as a number of degrees")
}

fn parse_zoom(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|times| (0.001..=10.0).contains(times)).ok_or("write a number from 0.001 to 10")
}

pub fn run(args: RenderArgs) -> Result<()> {
    let (document, take) = args.take.simulate()?;
    let destination = args.destination()?;
    let (time, duration) = (args.time.unwrap_or(0.0), take.duration());
    // Half a frame of grace takes a rounded duration as the end.
    if !(0.0..=duration + 0.5 / take.shot.fps).contains(&time) {
        let remedy = format!("and this take runs from 0 to {duration:.3} s. Lengthen it with --seconds");
        bail!("--time is {time}, {remedy}");
    }
    let drawable = Models::default().drawable(take);
    drawable.warnings().for_each(warn);
    if let Some(destination) = destination {
        return args.record(&document, drawable.into(), &destination);
    }
    let moments = match args.strip {
        Some(count) => drawable.moments(count.into()).collect(),
        None => vec![drawable.moment(time)],
    };
    let consent = args.force.consent();
    let mut outputs = Outputs::new(&document, &consent);
    outputs.plan([(&args.output, &PICTURE)])?;
    let picture = args.draw(&moments)?;
    outputs.write_with(&args.output, |out| write_png(picture, out))?;
    outputs.commit()?;
    tell_written(&args.output);
    Ok(())
}

impl RenderArgs {
    /// Where the frames go, unless one picture is asked for.
    fn destination(&self) -> Result<Option<Destination>> {
        let ends_in = |ending| self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let refusal = |reason| bail!("{}: {reason}", self.output.display());
        if ends_in("png") {
            Ok(self.frames.then(|| Destination::Frames(self.output.clone())))
        } else if !ends_in("gif") {
            refusal("the picture's name must end in .png, or in .gif for an animation")
        } else if self.frames || self.time.is_some() || self.strip.is_some() {
            refusal("a GIF holds the whole take. For --time, --strip or --frames, end the name in .png")
        } else {
            Ok(Some(Destination::Gif(self.output.clone())))
        }
    }

    /// The best grid of `cells` cells, and a style whose camera sees all the moments in any of them.
    fn lay_out(&self, moments: &[Moment], cells: usize, size: [u32; 2]) -> Result<(Grid, Style)> {
        let (drawable, layers) = (moments[0].drawable, self.view.layers());
        let is_far = |it: &Moment, layer| {
            it.anchor_in(layer).distance(moments[0].anchor()) > STILL_CAMERA_TRAVEL * drawable.height()
        };
        let follows = moments.iter().any(|it| layers.iter().any(|&layer| is_far(it, layer)));
        let carried = |moment: &Moment| {
            let carry = if follows { moment.anchor() } else { Vec3::ZERO };
            room_for(moment).into_iter().map(move |point| point - carry)
        };
        let points: Vec<Vec3> = moments.iter().flat_map(carried).collect();
        let yaw = self.yaw.map(f32::to_radians).or(drawable.side_on_yaw());
        let camera = Camera { yaw: yaw.unwrap_or(Camera::default().yaw), ..Camera::default() };
        let camera = Camera { pitch: drawable.pitch_from(camera.pitch), ..camera };
        let mut grid = Grid::best(cells as u32, layers.len() as u32, size, camera, &points)
            .context("the picture is too small for so many panes. Give a larger --size")?;
        grid.camera.zoom(self.zoom);
        let Self { marks, shadows, .. } = *self;
        let look = if self.clay { Look::Clay } else { Look::Materials };
        Ok((grid, Style { marks, look, shadows, captions: Captions::new(), camera: grid.camera, follows }))
    }

    fn draw(&self, moments: &[Moment]) -> Result<RgbaImage> {
        let size = self.size.unwrap_or(PICTURE_SIZE);
        let (grid, mut style) = self.lay_out(moments, moments.len(), size)?;
        let (mut draw, mut sheet) = (headless()?, RgbaImage::from_pixel(size[0], size[1], GAP_COLOR.into()));
        let panes = moments.iter().flat_map(|it| self.view.layers().iter().map(move |&layer| (it, layer)));
        for (index, (moment, layer)) in (0..).zip(panes) {
            let pane = style.pane(moment, layer, "", grid.pane, &mut draw)?;
            let [x, y] =
                [index % grid.columns * (grid.pane[0] + GAP), index / grid.columns * (grid.pane[1] + GAP)];
            imageops::replace(&mut sheet, &pane, x.into(), y.into());
        }
        Ok(sheet)
    }

    fn record(&self, document: &Document, drawable: Arc<Drawable>, destination: &Destination) -> Result<()> {
        let size = self.size.unwrap_or(if matches!(destination, Destination::Gif(_)) {
            GIF_SIZE
        } else {
            PICTURE_SIZE
        });
        let (_, style) = self.lay_out(&drawable.survey().collect::<Vec<_>>(), 1, size)?;
        let fps = destination.fps(drawable.take.shot.fps);
        let column = |&layer| Column { drawable: drawable.clone(), layer, prefix: "" };
        let mut film =
            Film { columns: self.view.layers().iter().map(column).collect(), style, size, rate: fps };
        let (count, mut draw) = (film.frame_count(), headless()?);
        let frame = |index: usize| {
            if std::io::stderr().is_terminal() && index.is_multiple_of((count / 10).max(1)) {
                tell(format_args!("frame {} of {count}", index + 1));
            }
            film.frame(index, &mut draw).map_err(std::io::Error::other)
        };
        destination.write(document, &self.force.consent(), fps, (0..count).map(frame))?;
        tell(format_args!("wrote {}", destination.describe(count)));
        Ok(())
    }
}

fn headless() -> Result<Box<Draw<'static>>> {
    let mut headless = Headless::new()?;
    Ok(Box::new(move |_, _, scene, camera, size| headless.picture(&scene, camera, size)))
}

/// Points that the camera must see. Drawn bones are far thinner than their bodies, and a fallen character is
/// small, so the shapes count too, and so does the room to stand up.
fn room_for(moment: &Moment) -> Vec<Vec3> {
    let shapes = moment.shapes_outline();
    let lowest = shapes.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
    let middle = shapes.iter().sum::<Vec3>() / shapes.len() as f32;
    [moment.outline(), shapes, vec![middle.with_y(lowest + moment.drawable.ragdoll().height)]].concat()
}

/// Panes in rows, and the camera that frames the motion in one of them.
#[derive(Clone, Copy)]
struct Grid {
    columns: u32,
    pane: [u32; 2],
    camera: Camera,
}

impl Grid {
    /// The grid in which the motion is largest. Empty cells count against one, so a full grid usually wins.
    fn best(
        cells: u32,
        panes_per_cell: u32,
        size: [u32; 2],
        camera: Camera,
        points: &[Vec3],
    ) -> Option<Self> {
        let scored = |cells_across: u32| {
            let (columns, rows) = (cells_across * panes_per_cell, cells.div_ceil(cells_across));
            let pane =
                [(size[0] + GAP) / columns, (size[1] + GAP) / rows].map(|side| side.saturating_sub(GAP));
            pane.iter().all(|side| SIDES.contains(side)).then_some(())?;
            let camera = camera.framing(points, pane[0] as f32 / pane[1] as f32, FILL);
            let fullness = cells as f32 / (cells_across * rows) as f32;
            let score = pane[1] as f32 / camera.distance * fullness * fullness;
            Some((score, Self { columns, pane, camera }))
        };
        (1..=cells).filter_map(scored).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grid)| grid)
    }
}
