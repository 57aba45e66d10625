//! The meshes of plants and rocks, at a scale of 1 and with the origin on the ground.

use crate::grid::lifted;
use crate::mesh::rgb;
use crate::noise::{mix, ramp};
use crate::{Kind, Mesh};
use fastrand::Rng;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// Radians. Turning by it again and again spreads points evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;
const BARK: Vec3 = rgb(104, 80, 60);
const STEM: [Vec3; 2] = [rgb(76, 116, 54), rgb(118, 156, 72)];
/// Each pair is the shade below and the light above.
const NEEDLES: [Vec3; 2] = [rgb(40, 82, 60), rgb(78, 126, 76)];
/// Grass is grey, and takes its colour from the ground it grows on.
const BLADE: [Vec3; 2] = [rgb(186, 192, 190), rgb(255, 255, 240)];

/// The corners of a boulder, whose hull is both drawn and collided with.
pub(crate) static BOULDER: LazyLock<Vec<Vec3>> =
    LazyLock::new(|| ellipsoid(Vec3::Y * 0.2, Vec3::new(1.0, 0.75, 0.85), 18, 0.25, &mut Rng::with_seed(5)));

impl Kind {
    /// Built on each call. Draw both sides.
    pub fn mesh(self) -> Mesh {
        model(self, false)
    }

    /// With far fewer triangles, for beyond about 150 m.
    pub fn far_mesh(self) -> Mesh {
        model(self, true)
    }
}

fn model(kind: Kind, is_far: bool) -> Mesh {
    let (mut mesh, mut rng) = (Mesh::default(), Rng::with_seed(kind as u64 + 11));
    let (it, rng) = (&mut mesh, &mut rng);
    if let Some((height, radius)) = kind.trunk() {
        let bark = if kind == Kind::Birch { rgb(222, 218, 204) } else { BARK };
        let ends = [(Vec3::Y * -0.6, radius * 1.25), (Vec3::Y * height, radius * 0.7)];
        it.tube(ends, if is_far { 3 } else { 7 }, bark);
    }
    let mut lump = |mesh: &mut Mesh, center: Vec3, radii: [f32; 3], count: u32, roughness: f32| {
        hull(mesh, &ellipsoid(center, radii.into(), count, roughness, rng), kind, rng);
    };
    match (kind, is_far) {
        (Kind::Pine, false) => pine(it, 6, 10, rng),
        (Kind::Pine, true) => pine(it, 3, 5, rng),
        (Kind::Oak, false) => {
            for bough in 0..5 {
                let center = lifted(spoke(bough) * 1.75, 4.0 + 0.3 * bough as f32);
                it.tube([(Vec3::Y * (1.8 + 0.3 * bough as f32), 0.14), (center, 0.06)], 4, BARK);
                lump(it, center, [1.65, 1.25, 1.65], 16, 0.14);
            }
            lump(it, Vec3::Y * 5.9, [2.0, 1.6, 2.0], 20, 0.14);
        }
        (Kind::Oak, true) => lump(it, Vec3::Y * 5.0, [3.1, 2.7, 3.1], 18, 0.06),
        (Kind::Birch, false) => {
            for bough in 0..3 {
                lump(it, lifted(spoke(bough) * 0.8, 4.0 + 0.6 * bough as f32), [1.1, 1.3, 1.1], 14, 0.14);
            }
            lump(it, Vec3::Y * 6.3, [1.15, 1.7, 1.15], 16, 0.14);
        }
        (Kind::Birch, true) => lump(it, Vec3::Y * 5.3, [1.7, 2.8, 1.7], 14, 0.06),
        (Kind::Bush, false) => {
            for clump in 0..4 {
                let size = 0.62 - 0.08 * clump as f32;
                lump(it, lifted(spoke(clump) * 0.5 * clump.min(1) as f32, size * 0.6), [size; 3], 13, 0.16);
            }
        }
        (Kind::Bush, true) => lump(it, Vec3::Y * 0.3, [0.95, 0.7, 0.95], 7, 0.1),
        (Kind::Grass, _) => {
            for tuft in 0..if is_far { 1 } else { 4 } {
                let center = spoke(tuft) * 0.24 * (tuft as f32).sqrt();
                for index in 0..6 {
                    let (out, height) = (spoke(index + tuft), mix(0.13, 0.3, rng.f32()));
                    let lean = out * height * mix(0.2, 0.7, rng.f32());
                    blade(it, center + out * 0.04, lean, height, 0.022, BLADE);
                }
            }
        }
        (Kind::Reeds, _) => {
            for index in 0..if is_far { 4 } else { 14 } {
                let (root, height) = (spoke(index) * mix(0.05, 0.3, rng.f32()), mix(0.6, 1.15, rng.f32()));
                let tip = blade(it, root, root * 0.8, height, 0.02, [STEM[0], rgb(164, 174, 92)]);
                if index % 4 == 0 {
                    let foot = tip.lerp(lifted(root, 0.0), 0.14);
                    it.tube([(foot, 0.018), (tip, 0.018)], 3, rgb(108, 74, 50));
                }
            }
        }
        (Kind::Daisies | Kind::Poppies | Kind::Lupins, _) => {
            flowers(it, kind, if is_far { 2 } else { 5 }, rng)
        }
        (Kind::Boulder, false) => hull(it, &BOULDER, kind, rng),
        (Kind::Boulder, true) => lump(it, Vec3::Y * 0.2, [1.05, 0.8, 0.9], 8, 0.1),
        (Kind::Stone, _) => lump(it, Vec3::Y * 0.02, [0.17, 0.09, 0.13], 10, 0.25),
    }
    mesh
}

fn spoke(index: u32) -> Vec2 {
    Vec2::from_angle(index as f32 * GOLDEN_ANGLE)
}

/// Points spread over an ellipsoid, each nudged by up to `roughness` of its size.
fn ellipsoid(center: Vec3, radii: Vec3, count: u32, roughness: f32, rng: &mut Rng) -> Vec<Vec3> {
    let twist = Vec2::from_angle(rng.f32() * TAU);
    let point = |index: u32| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let nudge = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * 1.5 * roughness;
        center + (lifted(twist.rotate(spoke(index)) * (1.0 - height * height).sqrt(), height) + nudge) * radii
    };
    (0..count).map(point).collect()
}

/// The convex hull of a few points: every triangle that has all the others behind it.
fn hull(mesh: &mut Mesh, points: &[Vec3], kind: Kind, rng: &mut Rng) {
    let [shade, light] = match kind {
        Kind::Oak => [rgb(62, 106, 54), rgb(126, 164, 70)],
        Kind::Birch => [rgb(108, 142, 58), rgb(184, 196, 88)],
        Kind::Bush => [rgb(58, 98, 54), rgb(108, 148, 68)],
        _ => [rgb(112, 110, 106), rgb(156, 154, 146)],
    };
    // Light passes through leaves, so they are lit as if they faced further up than they do.
    let uplift = if kind.is_plant() { 0.55 } else { 0.0 };
    for (first, &a) in points.iter().enumerate() {
        let later = &points[first + 1..];
        for (&b, &c) in later.iter().flat_map(|b| later.iter().map(move |c| (b, c))).filter(|(b, c)| b != c) {
            let normal = (b - a).cross(c - a).normalize();
            if points.iter().all(|&it| (it - a).dot(normal) < 1e-5) {
                let color = shade.lerp(light, ramp(-0.9, 1.0, normal.y)) * mix(0.95, 1.05, rng.f32());
                mesh.polygon([a, b, c].map(|it| [it, (normal + Vec3::Y * uplift).normalize(), color]));
            }
        }
    }
}

/// Skirts of branches, whose tips droop and catch the light.
fn pine(mesh: &mut Mesh, tiers: u32, sides: u32, rng: &mut Rng) {
    const LOWEST: f32 = 1.7;
    const TOP: f32 = 10.0;
    let rise = (TOP - LOWEST) / (tiers as f32 + 0.7);
    let has_notches = sides.is_multiple_of(2);
    for tier in 0..tiers {
        let (hem, up) = (LOWEST + rise * tier as f32, tier as f32 / tiers as f32);
        let rim = |side: u32| {
            let notch = if has_notches && side % 2 == 1 { 1.0 } else { 0.0 };
            let out = spoke(tier).rotate(Vec2::from_angle(-TAU * side as f32 / sides as f32));
            let radius = mix(2.35, 0.45, up) * (mix(0.92, 1.08, rng.f32()) - 0.24 * notch);
            lifted(out * radius, hem + 0.28 * notch + 0.15 * rng.f32())
        };
        let rim: Vec<Vec3> = (0..sides).map(rim).collect();
        let peak = Vec3::Y * (hem + rise * 1.7);
        let color =
            |it: Vec3| NEEDLES[0].lerp(NEEDLES[1], if it == peak { up * 0.7 } else { mix(0.6, 1.0, up) });
        for (&from, &to) in rim.iter().zip(rim.iter().cycle().skip(1)) {
            mesh.facet(&[peak, from, to], color);
            if has_notches {
                mesh.facet(&[Vec3::Y * (hem + 0.5), to, from], |_| NEEDLES[0]);
            }
        }
    }
}

/// One triangle that is lit as the ground is. Returns its tip.
fn blade(
    mesh: &mut Mesh,
    root: Vec2,
    lean: Vec2,
    height: f32,
    half_width: f32,
    [low, high]: [Vec3; 2],
) -> Vec3 {
    const BURIED: f32 = -0.04;
    let (across, tip) = (lean.normalize_or(Vec2::X).perp() * half_width, lifted(root + lean, height));
    let corners = [(lifted(root - across, BURIED), low), (lifted(root + across, BURIED), low), (tip, high)];
    mesh.polygon(corners.map(|(position, color)| [position, Vec3::Y, color]));
    tip
}

fn flowers(mesh: &mut Mesh, kind: Kind, count: u32, rng: &mut Rng) {
    for index in 0..count {
        let out = spoke(index);
        let root = out * 0.16 * (index as f32 + 0.3).sqrt();
        let height = mix(0.7, 1.0, rng.f32()) * if kind == Kind::Daisies { 0.24 } else { 0.36 };
        let head = blade(mesh, root, out * 0.04, height, 0.009, STEM);
        blade(mesh, root, out.perp() * 0.1, height * 0.55, 0.02, STEM);
        // The head is a cone: a shallow cup for a daisy or a poppy, and a spike for a lupin.
        let (radius, rim_height, point_height, petals, heart) = match kind {
            Kind::Daisies => (0.04, 0.012, 0.0, rgb(250, 250, 244), rgb(250, 214, 90)),
            Kind::Poppies => (0.042, 0.032, -0.005, rgb(228, 66, 46), rgb(150, 32, 30)),
            _ => (0.028, -0.06, 0.13, rgb(118, 96, 200), rgb(190, 168, 238)),
        };
        let rim = |side: u32| {
            let toward = Vec2::from_angle(-TAU * side as f32 / 5.0);
            [head + lifted(toward * radius, rim_height - toward.dot(out) * radius * 0.3), Vec3::Y, petals]
        };
        (0..5).for_each(|side| {
            mesh.polygon([[head + Vec3::Y * point_height, Vec3::Y, heart], rim(side), rim(side + 1)])
        });
    }
}
