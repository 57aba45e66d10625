//! Closed surfaces lofted through superellipse sections, and panels laid on them.

use super::grid::Grid;
use crate::spline::{Ends, ease, sample};
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A cross-section, in metres. Its front is the loft's `front`; its side is `along × front`.
#[derive(Clone, Copy)]
pub(crate) struct Section {
    centre: [f32; 3],
    width: f32,
    front: f32,
    back: f32,
    squareness: f32,
    taper: f32,
    rim: [f32; 4],
}

/// An ellipse with these half extents.
pub(crate) fn ring(centre: [f32; 3], width: f32, depth: f32) -> Section {
    Section { centre, width, front: depth, back: depth, squareness: 2.0, taper: 0.0, rim: [0.0; 4] }
}

impl Section {
    /// Gives the back half its own depth.
    pub fn back(self, back: f32) -> Self {
        Self { back, ..self }
    }

    /// The superellipse's exponent: 2 is round, 4 a rounded box.
    pub fn square(self, squareness: f32) -> Self {
        Self { squareness, ..self }
    }

    /// Narrows the front and widens the back by this share, like an egg.
    pub fn taper(self, taper: f32) -> Self {
        Self { taper, ..self }
    }

    /// Moves the front, side, back and other side along the loft, to cut a shaped edge.
    pub fn rim(self, rim: [f32; 4]) -> Self {
        Self { rim, ..self }
    }

    fn numbers(self) -> [f32; 12] {
        let ([x, y, z], [a, b, c, d]) = (self.centre, self.rim);
        [x, y, z, self.width, self.front, self.back, self.squareness, self.taper, a, b, c, d]
    }
}

/// A raised patch on a loft. Places are degrees round from the front, and metres along.
pub(crate) struct Panel {
    pub centre: [f32; 2],
    pub half: [f32; 2],
    pub squareness: f32,
    /// Metres by which both ends curve along the loft.
    pub sweep: f32,
    /// The share by which it widens toward the far end of the loft.
    pub flare: f32,
    /// Metres above the surface.
    pub height: f32,
}

impl Panel {
    pub fn new(centre: [f32; 2], half: [f32; 2]) -> Self {
        Self { centre, half, squareness: 2.6, sweep: 0.0, flare: 0.0, height: 0.003 }
    }

    fn swell(&self, degrees: f32, place: f32) -> f32 {
        let across = (degrees - self.centre[0]) / self.half[0];
        let along = (place - self.centre[1] - self.sweep * across * across) / self.half[1];
        self.height * ease(superellipse_radius(Vec2::new(across, along), self.squareness), 1.2, 0.55)
    }
}

/// Sections in order along an axis, closed by a dome at each end.
pub(crate) struct Loft {
    along: Vec3,
    front: Vec3,
    sections: Vec<(f32, [f32; 12])>,
    domes: [f32; 2],
    swells: Vec<Panel>,
}

impl Loft {
    /// `domes` are the depths of the two ends, in metres.
    pub fn new(along: Vec3, front: Vec3, domes: [f32; 2], sections: &[Section]) -> Self {
        let sections =
            sections.iter().map(|section| (along.dot(section.centre.into()), section.numbers())).collect();
        Self { along, front, sections, domes, swells: Vec::new() }
    }

    /// Runs up Y, with its front to +Z and its side to +X.
    pub fn upright(domes: [f32; 2], sections: &[Section]) -> Self {
        Self::new(Vec3::Y, Vec3::Z, domes, sections)
    }

    /// Runs out along X, with its front to +Z and its side down.
    pub fn outward(domes: [f32; 2], sections: &[Section]) -> Self {
        Self::new(Vec3::X, Vec3::Z, domes, sections)
    }

    /// Runs forward along Z, with its front up and its side to −X.
    pub fn forward(domes: [f32; 2], sections: &[Section]) -> Self {
        Self::new(Vec3::Z, Vec3::Y, domes, sections)
    }

    /// A round rod that tapers from one point and radius to another.
    pub fn rod(from: ([f32; 3], f32), to: ([f32; 3], f32)) -> Self {
        let along = (Vec3::from(to.0) - Vec3::from(from.0)).normalize();
        let sections = [from, to].map(|(centre, radius)| ring(centre, radius, radius));
        Self::new(along, along.any_orthonormal_vector(), [from.1, to.1], &sections)
    }

    pub fn ball(centre: [f32; 3], radius: f32) -> Self {
        Self::outward([radius; 2], &[ring(centre, radius, radius)])
    }

    /// Raises the surface itself under a panel's outline, softly and on both sides, like a muscle.
    pub fn swelling(mut self, panel: Panel) -> Self {
        self.swells.push(panel);
        self
    }

    fn extent(&self) -> (f32, f32) {
        (self.sections[0].0, self.sections[self.sections.len() - 1].0)
    }

    fn point(&self, angle: f32, place: f32) -> Vec3 {
        let [x, y, z, width, front, back, squareness, taper, rim @ ..] =
            sample(place, &self.sections, Ends::Free);
        let (start, end) = self.extent();
        let beyond = place - place.clamp(start, end);
        let shrink = (1.0 - (beyond / self.domes[usize::from(beyond > 0.0)]).powi(2)).max(0.0).sqrt();
        let Vec2 { x: ahead, y: aside } = superellipse(angle, squareness) * shrink;
        let rim_ahead = if ahead > 0.0 { rim[0] } else { rim[2] };
        let rim_aside = if aside > 0.0 { rim[1] } else { rim[3] };
        let from_front = ((angle + PI).rem_euclid(TAU) - PI).abs().to_degrees();
        let swell: f32 = self.swells.iter().map(|panel| panel.swell(from_front, place)).sum();
        let [width, front, back] = [width, front, back].map(|radius| radius + swell);
        Vec3::new(x, y, z)
            + self.front * ahead * if ahead > 0.0 { front } else { back }
            + self.along.cross(self.front) * aside * width * (1.0 - taper * ahead)
            + self.along * (beyond + rim_ahead * ahead * ahead + rim_aside * aside * aside)
    }

    /// The surface, with `around` points a ring, `spans` between its end sections and `dome_spans` on each dome.
    pub fn grid(&self, around: usize, spans: usize, dome_spans: usize) -> Grid {
        let (start, end) = self.extent();
        let dome = |step: usize| libm::sinf(FRAC_PI_2 * step as f32 / dome_spans as f32);
        let places = ((1..=dome_spans).rev().map(|step| start - self.domes[0] * dome(step)))
            .chain((0..=spans).map(|step| start + (end - start) * step as f32 / spans.max(1) as f32))
            .chain((1..=dome_spans).map(|step| end + self.domes[1] * dome(step)));
        let poles = [0, spans + 2 * dome_spans];
        Grid::new(places.enumerate().map(|(index, place)| {
            circle(if poles.contains(&index) { 1 } else { around })
                .map(|angle| self.point(angle, place))
                .collect()
        }))
    }

    /// A panel with a bevelled edge, `around` points on its outline and `spans` from there to its middle.
    pub fn panel(&self, panel: &Panel, around: usize, spans: usize) -> Grid {
        /// Radians and metres between the points that give the surface's normal.
        const PROBE: f32 = 1e-3;
        let point = |outline: Vec2, height: f32| {
            let angle =
                (panel.centre[0] + panel.half[0] * outline.x * (1.0 + panel.flare * outline.y)).to_radians();
            let place = panel.centre[1] + panel.half[1] * outline.y + panel.sweep * outline.x * outline.x;
            let on_surface = self.point(angle, place);
            let round = self.point(angle + PROBE, place) - on_surface;
            on_surface + round.cross(self.point(angle, place + PROBE) - on_surface).normalize() * height
        };
        let face = (0..=spans).map(|step| (0.93 * (1.0 - step as f32 / spans as f32), panel.height));
        let bevel = [(1.0, -0.002), (0.985, 0.7 * panel.height)];
        Grid::new(bevel.into_iter().chain(face).map(|(scale, height)| {
            let outline = circle(if scale > 0.0 { around } else { 1 });
            outline.map(|angle| point(superellipse(angle, panel.squareness) * scale, height)).collect()
        }))
    }
}

fn circle(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |step| TAU * step as f32 / count as f32)
}

fn superellipse(angle: f32, exponent: f32) -> Vec2 {
    let direction = Vec2::from_angle(angle);
    direction / superellipse_radius(direction, exponent)
}

/// 1 on the unit superellipse.
fn superellipse_radius(point: Vec2, exponent: f32) -> f32 {
    libm::powf(point.abs().powf(exponent).element_sum(), exponent.recip())
}
