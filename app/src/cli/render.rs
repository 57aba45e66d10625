//! `tonus render`: a picture or a filmstrip of a take.

mod caption;

use super::Failure;
use super::take::TakeArgs;
use crate::staging::{Layer, Layout, Marks, Models, Moment, Staged};
use caption::Captions;
use glam::Vec3;
use image::{RgbaImage, imageops};
use std::path::PathBuf;
use tonus_render::{Camera, Headless, Look};

/// Pixels a side. The upper limit is a quarter of a gigabyte of picture.
const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// Pixels between panes, and their colour.
const GAP: u32 = 2;
const GAP_COLOR: [u8; 4] = [14, 15, 18, 255];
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
    /// How to compare the keyframes and the simulation
    #[arg(long, value_enum, default_value = "overlay")]
    view: Layout,
    #[command(flatten)]
    marks: Marks,
    /// Draw the character in plain grey, against which the ghost always reads
    #[arg(long)]
    clay: bool,
    /// The whole picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: [u32; 2],
    /// Where the camera stands: 0 is in front, 90 at the character's left [default: 35, or along a wall]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, value_parser = parse_angle)]
    yaw: Option<f32>,
    /// The picture to write
    #[arg(short, long, value_name = "P.png")]
    output: PathBuf,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("write it as 1280x720, with each side from {} to {}", SIDES.start(), SIDES.end())
    })
}

fn parse_angle(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees: &f32| degrees.is_finite()).ok_or("write it as a number of degrees")
}

pub fn run(args: RenderArgs) -> Result<(), Failure> {
    let (document, take) = args.take.simulate()?;
    document.refuse_overwriting(&args.output)?;
    if !args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure(format!("{}: the picture's name must end in .png", args.output.display())));
    }
    let (time, duration) = (args.time.unwrap_or(0.0), take.duration());
    // Half a frame of grace takes a rounded duration as the end.
    if !(0.0..=duration + 0.5 / take.shot.fps).contains(&time) {
        let remedy = format!("and this take runs from 0 to {duration:.3} s. Lengthen it with --seconds");
        return Err(Failure(format!("--time is {time}, {remedy}")));
    }
    let staged = Models::default().stage(take);
    staged.model.warnings.iter().for_each(|warning| super::tell(format_args!("warning: {warning}")));
    let moments = match args.strip {
        Some(count) => staged.moments(count.into()).collect(),
        None => vec![staged.moment(time)],
    };
    let mut png = std::io::Cursor::new(Vec::new());
    args.draw(&staged, &moments)?.write_to(&mut png, image::ImageFormat::Png)?;
    tonus_lab::save::write_bytes(&args.output, png.get_ref())?;
    super::tell(format_args!("wrote {}", args.output.display()));
    Ok(())
}

impl RenderArgs {
    fn draw(&self, staged: &Staged, moments: &[Moment]) -> Result<RgbaImage, Failure> {
        let carries = carries(moments, staged.height());
        let outlines = moments
            .iter()
            .zip(&carries)
            .flat_map(|(moment, carry)| moment.outline().into_iter().map(move |point| point - carry));
        let points: Vec<Vec3> = outlines.collect();
        let yaw = self.yaw.map(f32::to_radians).or(staged.side_on_yaw());
        let camera = Camera { yaw: yaw.unwrap_or(Camera::default().yaw), ..Camera::default() };
        let layers = self.view.layers();
        let grid = Grid::best(moments.len() as u32, layers.len() as u32, self.size, camera, &points)
            .ok_or_else(|| {
                Failure::new("the picture is too small for so many moments. Give a larger --size")
            })?;

        let (mut headless, mut captions) = (Headless::new()?, Captions::new());
        let mut sheet = RgbaImage::from_pixel(self.size[0], self.size[1], GAP_COLOR.into());
        let panes =
            moments.iter().zip(carries).flat_map(|shot| layers.iter().map(move |&layer| (shot, layer)));
        for (index, ((moment, carry), layer)) in (0..).zip(panes) {
            let mut scene = moment.scene(layer, self.marks, &[]);
            scene
                .characters
                .iter_mut()
                .filter(|_| self.clay)
                .for_each(|character| character.look = Look::Clay);
            let camera = Camera { target: grid.camera.target + carry, ..grid.camera };
            let mut pane = headless.picture(&scene, &camera, grid.pane)?;
            let subject = match layer {
                Layer::Ghost => "keyframes",
                Layer::Simulation | Layer::Both => staged.take.shot.profile.as_deref().unwrap_or_default(),
            };
            captions.write(&mut pane, &format!("{:.2} s   {subject}", moment.time));
            let [x, y] =
                [index % grid.columns * (grid.pane[0] + GAP), index / grid.columns * (grid.pane[1] + GAP)];
            imageops::replace(&mut sheet, &pane, x.into(), y.into());
        }
        Ok(sheet)
    }
}

/// How far the camera is carried at each moment.
fn carries(moments: &[Moment], height: f32) -> Vec<Vec3> {
    let anchors: Vec<Vec3> = moments.iter().map(Moment::anchor).collect();
    let travels = anchors.iter().any(|anchor| anchor.distance(anchors[0]) > STILL_CAMERA_TRAVEL * height);
    if travels { anchors } else { vec![Vec3::ZERO; anchors.len()] }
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
            let camera = camera.framing(points, pane[0] as f32 / pane[1] as f32, FILL);
            let fullness = cells as f32 / (cells_across * rows) as f32;
            let score = pane[1] as f32 / camera.distance * fullness * fullness;
            pane.iter().all(|side| SIDES.contains(side)).then_some((score, Self { columns, pane, camera }))
        };
        (1..=cells).filter_map(scored).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grid)| grid)
    }
}
