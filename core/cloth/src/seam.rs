//! Lets a seam give way, as a collar does, to a head or a shoulder that moves into it.
//!
//! Pinned in place, it would stay inside the body while the cloth below it was pushed out, and the threads between them
//! would stretch. It moves as a whole, so its own threads keep their lengths.

use crate::collider::bounds;
use crate::frame::Frame;
use crate::pattern::Pattern;
use glam::Vec3A;

/// Metres at size 1: the furthest that it gives way.
pub(crate) const FURTHEST: f32 = 0.15;
/// 1/s at size 1: how fast it goes back.
const RETURNING: f32 = 12.0;
/// A seam between a head and a back slides out in several.
const MOST_PASSES: usize = 8;
/// Of the gap: a smaller push ends the passes.
const SETTLED: f32 = 0.02;

/// How far a seam is from its place, in its mount's frame.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SeamOffset(Vec3A);

impl SeamOffset {
    /// Takes a substep, and gives the frame that pinned points are now in.
    pub fn step(
        &mut self,
        pattern: &Pattern,
        mount: Frame,
        bodies: impl Iterator<Item = Frame> + Clone,
        seconds: f32,
    ) -> Frame {
        let (host, gap, seam) = (&pattern.host, pattern.sheet.gap, &pattern.points[..pattern.sheet.columns]);
        self.0 /= 1.0 + RETURNING / host.size.sqrt() * seconds;
        let [low, high] = bounds(seam.iter().map(|point| point.rest));
        for _ in 0..MOST_PASSES {
            let (middle, mut most) = (mount.point(low.midpoint(high) + self.0), 0.0_f32);
            for (((_, collider), frame), clearances) in
                host.bodies.iter().zip(bodies.clone()).zip(&pattern.clearances)
            {
                if collider.distance(frame.local(middle)).0 > low.distance(high) / 2.0 + gap {
                    continue;
                }
                for (point, clearance) in seam.iter().zip(clearances) {
                    let (distance, way) = collider.distance(frame.local(mount.point(point.rest + self.0)));
                    if distance < *clearance {
                        self.0 +=
                            mount.rotation.conjugate() * (frame.rotation * way) * (clearance - distance);
                        most = most.max(clearance - distance);
                    }
                }
            }
            if most <= SETTLED * gap {
                break;
            }
        }
        self.0 = self.0.clamp_length_max(FURTHEST * host.size);
        Frame { position: mount.point(self.0), ..mount }
    }
}
