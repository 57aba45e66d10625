//! `tonus render`: a picture, a filmstrip, an animated GIF or the frames of a take.

use super::take::TakeArgs;
use super::{Failure, Force};
use crate::drawing::{Drawable, Layout, Marks, Models, Moment};
use crate::film::{Captions, Column, Dress, Film, GAP, GAP_COLOR, Reel};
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

pub fn run(args: RenderArgs) -> Result<(), Failure> {
    let (document, take) = args.take.simulate()?;
    let reel = args.reel()?;
    let (time, duration) = (args.time.unwrap_or(0.0), take.duration());
    // Half a frame of grace takes a rounded duration as the end.
    if !(0.0..=duration + 0.5 / take.shot.fps).contains(&time) {
        let remedy = format!("and this take runs from 0 to {duration:.3} s. Lengthen it with --seconds");
        return Err(Failure(format!("--time is {time}, {remedy}")));
    }
    let drawable = Models::default().drawable(take);
    drawable.model.warnings.iter().for_each(|warning| super::tell(format_args!("warning: {warning}")));
    if let Some(reel) = reel {
        return args.record(&document, drawable.into(), &reel);
    }
    let moments = match args.strip {
        Some(count) => drawable.moments(count.into()).collect(),
        None => vec![drawable.moment(time)],
    };
    let consent = args.force.consent();
    let mut outputs = Outputs::new(&document, &consent);
    outputs.plan([(&args.output, &PICTURE)])?;
    let picture = args.draw(&drawable, &moments)?;
    outputs.write_with(&args.output, |out| write_png(picture, out))?;
    outputs.commit()?;
    super::tell(format_args!("wrote {}", args.output.display()));
    Ok(())
}

impl RenderArgs {
    /// Where the frames go, unless one picture is asked for.
    fn reel(&self) -> Result<Option<Reel>, Failure> {
        let ends_in = |ending| self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let refusal = |reason| Err(Failure(format!("{}: {reason}", self.output.display())));
        if ends_in("png") {
            Ok(self.frames.then(|| Reel::Frames(self.output.clone())))
        } else if !ends_in("gif") {
            refusal("the picture's name must end in .png, or in .gif for an animation")
        } else if self.frames || self.time.is_some() || self.strip.is_some() {
            refusal("a GIF holds the whole take. For --time, --strip or --frames, end the name in .png")
        } else {
            Ok(Some(Reel::Gif(self.output.clone())))
        }
    }

    /// Whether the subject of any pane gets too far from where the character starts for one still camera.
    fn follows(&self, moments: &[Moment]) -> bool {
        let is_far = |it: &Moment, layer| {
            it.anchor_in(layer).distance(moments[0].anchor()) > STILL_CAMERA_TRAVEL * it.drawable.height()
        };
        moments.iter().any(|it| self.view.layers().iter().any(|&layer| is_far(it, layer)))
    }

    fn dress(&self) -> Dress {
        let look = if self.clay { Look::Clay } else { Look::Materials };
        Dress { marks: self.marks, look, shadows: self.shadows, captions: Captions::new() }
    }

    /// The best grid of `cells` cells for a camera that sees all the moments, each from its carry.
    fn grid(
        &self,
        drawable: &Drawable,
        shots: &[(&Moment, Vec3)],
        cells: usize,
        size: [u32; 2],
    ) -> Result<Grid, Failure> {
        let carried =
            |&(moment, carry): &(&Moment, Vec3)| room_for(moment).into_iter().map(move |it| it - carry);
        let points: Vec<Vec3> = shots.iter().flat_map(carried).collect();
        let yaw = self.yaw.map(f32::to_radians).or(drawable.side_on_yaw());
        let camera = Camera { yaw: yaw.unwrap_or(Camera::default().yaw), ..Camera::default() };
        let camera = Camera { pitch: drawable.pitch_from(camera.pitch), ..camera };
        let mut grid = Grid::best(cells as u32, self.view.layers().len() as u32, size, camera, &points)
            .ok_or_else(|| {
                Failure::new("the picture is too small for so many panes. Give a larger --size")
            })?;
        grid.camera.zoom(self.zoom);
        Ok(grid)
    }

    fn draw(&self, drawable: &Drawable, moments: &[Moment]) -> Result<RgbaImage, Failure> {
        let follows = self.follows(moments);
        let size = self.size.unwrap_or(PICTURE_SIZE);
        let grid = self.grid(drawable, &carried(moments, follows), moments.len(), size)?;
        let (mut headless, mut dress) = (Headless::new()?, self.dress());
        let mut sheet = RgbaImage::from_pixel(size[0], size[1], GAP_COLOR.into());
        let panes = moments.iter().flat_map(|it| self.view.layers().iter().map(move |&layer| (it, layer)));
        for (index, (moment, layer)) in (0..).zip(panes) {
            let carry = if follows { moment.anchor_in(layer) } else { Vec3::ZERO };
            let camera = drawable.clear_view(Camera { target: grid.camera.target + carry, ..grid.camera });
            let mut pane = headless.picture(&dress.scene(moment, layer, &camera), &camera, grid.pane)?;
            dress.caption(&mut pane, moment, layer, "");
            let [x, y] =
                [index % grid.columns * (grid.pane[0] + GAP), index / grid.columns * (grid.pane[1] + GAP)];
            imageops::replace(&mut sheet, &pane, x.into(), y.into());
        }
        Ok(sheet)
    }

    fn record(&self, document: &Document, drawable: Arc<Drawable>, reel: &Reel) -> Result<(), Failure> {
        let size = self.size.unwrap_or(if matches!(reel, Reel::Gif(_)) { GIF_SIZE } else { PICTURE_SIZE });
        let survey: Vec<Moment> = drawable.survey().collect();
        let (follows, fps) = (self.follows(&survey), reel.fps(drawable.take.shot.fps));
        let camera = self.grid(&drawable, &carried(&survey, follows), 1, size)?.camera;
        let column = |&layer| Column { drawable: drawable.clone(), layer, prefix: "" };
        let columns = self.view.layers().iter().map(column).collect();
        let mut film = Film { columns, dress: self.dress(), camera, follows, size, rate: fps };
        let (count, mut headless) = (film.frame_count(), Headless::new()?);
        let frame = |index: usize| {
            if std::io::stderr().is_terminal() && index.is_multiple_of((count / 10).max(1)) {
                super::tell(format_args!("frame {} of {count}", index + 1));
            }
            film.frame(index, &mut |_, _, scene, camera, size| headless.picture(&scene, camera, size))
                .map_err(std::io::Error::other)
        };
        reel.write(document, &self.force.consent(), fps, (0..count).map(frame))?;
        super::tell(format_args!("wrote {}", reel.describe(count)));
        Ok(())
    }
}

/// Points that the camera must see. Drawn bones are far thinner than their bodies, and a fallen character is
/// small, so the shapes count too, and so does the room to stand up.
fn room_for(moment: &Moment) -> Vec<Vec3> {
    let shapes = moment.body_outline(&(0..moment.binding().bodies.len()).collect::<Vec<_>>());
    let lowest = shapes.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
    let middle = shapes.iter().sum::<Vec3>() / shapes.len() as f32;
    [moment.outline(), shapes, vec![middle.with_y(lowest + moment.drawable.ragdoll().height)]].concat()
}

/// Each moment, with how far the camera is carried at it.
fn carried<'a>(moments: &'a [Moment<'a>], follows: bool) -> Vec<(&'a Moment<'a>, Vec3)> {
    moments.iter().map(|moment| (moment, if follows { moment.anchor() } else { Vec3::ZERO })).collect()
}

/// Panes in rows, and the camera that frames the motion in one of them.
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
