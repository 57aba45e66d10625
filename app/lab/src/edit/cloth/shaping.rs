//! Fits a cape or a flag to a ragdoll's shapes. All is in rest space.

use super::cut::rounded;
use super::trunk::{Shapes, Trunk, chest};
use super::{Cut, Kind, POINTS, Sheet};
use crate::model::anatomy::{Part, Role, best, role_of};
use crate::model::block::rotation_of;
use crate::model::error::{ensure, unknown};
use glam::Vec3;
use itertools::chain;
use std::f32::consts::{FRAC_PI_2, TAU};
use tonus_cloth::authoring::{Map, to_short_value};
use tonus_core::authoring::Ragdoll;
use tonus_core::{Error, Skeleton};

/// Points in each rib of a cape.
const RIB_POINTS: usize = 15;
/// Degrees above level from which the collar is laid on: behind the neck, and at its ends on the shoulders.
const COLLAR_SLOPES: [f32; 2] = [30.0, 62.0];
/// How fast each of those falls as the collar is lowered. It levels out, or it would sag across a broad back.
const COLLAR_LOWERING: [f32; 2] = [0.7, 1.2];
/// Quarters of the gap by which a collar may be lifted over a corner of the trunk.
const MOST_LIFTS: usize = 8;
/// Degrees by which a collar is lowered, or a pole leant back, until it is clear of the head.
const LEANS: [f32; 7] = [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0];
/// Of the height.
const NARROWEST_COLLAR: f32 = 0.12;
/// From a short figure's, whose legs a fuller cape would bury, to a slender one's.
const USUAL_FLARES: [f32; 2] = [2.5, 4.2];
/// Of the trunk's length: how far below the collar a cape crosses the shoulder blades.
const BLADES: f32 = 0.3;
/// Pleats across the hem, and their depth as a share of its width. They tell the hanging cloth where to fold.
const PLEATS: f32 = 3.0;
const PLEAT_DEPTH: f32 = 0.035;
/// Radians that the hem curves round the legs, each way.
const HEM_CURVE: f32 = 0.9;
/// The freedom of the middle of a cloth over a level back, which would otherwise slide off one side.
const SPINE_FREEDOM: f32 = 0.25;

type Ribs = Vec<Vec<Vec3>>;

impl Cut {
    /// Gives a cloth this shape, with as many rows as make its cells about square. On an error it is as it was.
    pub fn apply(&self, sheet: &mut Sheet, ragdoll: &Ragdoll, skeleton: &Skeleton) -> Result<(), Error> {
        let (sizes, far) = (Self::sizes(ragdoll), *Self::sizes(ragdoll).end());
        let settings = [
            ("width", self.width, sizes.clone()),
            ("length", self.length, sizes),
            ("flare", self.flare, Self::FLARES),
            ("pole", self.pole, 0.0..=far),
        ];
        let offsets = self.offset.map(|metres| ("offset", metres, -far..=far));
        let turns = self.turn.map(|degrees| ("turn", degrees, -360.0..=360.0));
        for (part, value, range) in chain!(settings, offsets, turns) {
            let reason = format!("it is {value}, and must be from {} to {}", range.start(), range.end());
            ensure(range.contains(&value), &format!("cloth \"{}\", {part}", sheet.name), &reason)?;
        }
        let bone =
            skeleton.find(&sheet.bone).ok_or_else(|| unknown("bone", &sheet.bone, skeleton.names()))?;
        let origin = Vec3::from(tonus_core::authoring::rest_from_bones(skeleton)[bone].translation);
        let (ribs, pole) = match self.kind {
            Kind::Cape => (cape(ragdoll, self, sheet.gap), None),
            Kind::Flag => flag(ragdoll, self, sheet, origin),
        };
        let written = |point: Vec3| (point + Vec3::from(self.offset) - origin).to_array().map(rounded);
        sheet.ribs = ribs.into_iter().map(|rib| rib.into_iter().map(written).collect()).collect();
        sheet.pole = pole.map(|ends| ends.map(written));
        let spacing = self.width * self.flare.max(1.0) / sheet.columns.saturating_sub(1).max(1) as f32;
        sheet.rows = ((self.length / spacing).round() as usize).clamp(*POINTS.start(), POINTS.end() - 1) + 1;
        sheet.cut = to_short_value(self);
        Ok(())
    }
}

/// The usual cut, and the settings that go with it.
pub(super) fn usual(ragdoll: &Ragdoll, kind: Kind, sheet: &mut Sheet) -> Cut {
    let (trunk, height) = (Trunk::of(ragdoll), ragdoll.height);
    sheet.bone.clone_from(&chest(ragdoll).bone);
    let (width, length, flare, pole) = match kind {
        Kind::Flag => {
            (sheet.columns, sheet.weight, sheet.color) = (11, 0.2, [226, 170, 40]);
            sheet.stiffness = 0.25;
            (0.22 * height, 0.36 * height, 1.0, 0.7 * height)
        }
        Kind::Cape if trunk.is_level => {
            let row = |freedom: f32| vec![1.0, 1.0, freedom, freedom, freedom, 1.0, 1.0];
            // A thigh is far from round, so its skin stands well out of its shape.
            sheet.gap *= 2.0;
            sheet.freedom = Map(vec![row(SPINE_FREEDOM); 2]);
            (3.0 * trunk.barrel().1, trunk.length, 1.6, 0.0)
        }
        // Clear of the arms' joints, which a run pulls back, and down to the calves.
        Kind::Cape => {
            let [low, high] = trunk.shapes.bounds();
            // Some rigs have their arms' joints close to the neck, and a ribbon would hang from between those.
            let width = (0.66 * trunk.span).max(0.55 * (high.x - low.x)).max(NARROWEST_COLLAR * height);
            // A motion capture's rest pose has its hips at the origin.
            let soles = trunk.others.bounds()[0].y.min(low.y);
            let length = 0.76 * (trunk.shoulders.y - soles);
            // A hem about as wide as the cape is long, in tenths.
            let flare = ((10.0 * length / width).floor() / 10.0).clamp(USUAL_FLARES[0], USUAL_FLARES[1]);
            (width, length, flare, 0.0)
        }
    };
    let sizes = Cut::sizes(ragdoll);
    let [width, length] = [width, length].map(|it| rounded(it).clamp(*sizes.start(), *sizes.end()));
    let upright = Cut { kind, width, length, flare, pole: rounded(pole), offset: [0.0; 3], turn: [0.0; 3] };
    let leaning = |lean: f32| Cut { turn: [0.0, 0.0 - lean, 0.0], ..upright };
    let clearance = |lean: f32| {
        let pole = flag(ragdoll, &leaning(lean), sheet, chest(ragdoll).rest.into()).1;
        pole.map_or(0.0, |[foot, top]| trunk.others.clearance(&rib(|at| foot.lerp(top, (at + 1.0) / 2.0))))
    };
    leaning(first_clear(sheet.gap, clearance))
}

/// `point` is given from -1 at the rib's start to 1 at its end.
fn rib(point: impl Fn(f32) -> Vec3) -> Vec<Vec3> {
    (0..RIB_POINTS).map(|index| point(2.0 * index as f32 / (RIB_POINTS - 1) as f32 - 1.0)).collect()
}

fn cape(ragdoll: &Ragdoll, cut: &Cut, gap: f32) -> Ribs {
    let trunk = Trunk::of(ragdoll);
    if trunk.is_level { over_the_back(&trunk, cut, gap) } else { from_the_shoulders(&trunk, cut, gap) }
}

/// `lowered` is in degrees down the back.
fn collar(trunk: &Trunk, cut: &Cut, gap: f32, lowered: f32) -> Vec<Vec3> {
    let way = |side: f32| {
        let [middle, end] = [0, 1].map(|place| COLLAR_SLOPES[place] - COLLAR_LOWERING[place] * lowered);
        let slope = (middle + (end - middle) * side * side).to_radians();
        Vec3::new(0.0, libm::sinf(slope), -libm::cosf(slope))
    };
    let under = |side: f32| trunk.shoulders + Vec3::X * (side * cut.width / 2.0);
    // One curve through the middle and the ends: following each bump would crease the cape.
    let reach = |side: f32| trunk.shapes.reach(under(side), way(side)).unwrap_or(0.0).max(0.15 * trunk.span);
    let (middle, end) = (reach(0.0), reach(-1.0).max(reach(1.0)));
    let curve = |side: f32| middle + (end - middle) * side * side;
    let short = [-0.75, -0.5, -0.25, 0.25, 0.5, 0.75].map(|side| reach(side) - curve(side));
    let lift = short.into_iter().fold(0.0, f32::max) + gap / 2.0;
    let lifted =
        |times: usize| rib(|side| under(side) + way(side) * (curve(side) + lift + times as f32 * gap / 4.0));
    lifted((0..MOST_LIFTS).find(|&times| trunk.shapes.clearance(&lifted(times)) >= gap / 4.0).unwrap_or(0))
}

/// The first of the [`LEANS`] that is clear by `enough`, or else the clearest.
fn first_clear(enough: f32, clearance: impl Fn(f32) -> f32) -> f32 {
    best(LEANS, |&angle| clearance(angle).min(enough)).unwrap_or_default()
}

fn from_the_shoulders(trunk: &Trunk, cut: &Cut, gap: f32) -> Ribs {
    // A large head leaves no room on top of the shoulders.
    let clearance = |lowered: f32| trunk.others.clearance(&collar(trunk, cut, gap, lowered));
    let collar = collar(trunk, cut, gap, first_clear(gap / 2.0, clearance));
    let nape = collar[RIB_POINTS / 2];
    let back = nape.z.min(trunk.shapes.bounds()[0].z - gap);
    let drop = (BLADES * trunk.length).min(cut.length / 2.0);
    let widened = |share: f32| cut.width / 2.0 * (1.0 + (cut.flare - 1.0) * share);
    let half = widened(libm::powf(drop / cut.length, 0.7));
    let blades = rib(|side| Vec3::new(nape.x + side * half, nape.y - drop, back));
    let radius = widened(1.0) / HEM_CURVE;
    let hem = rib(|side| {
        let pleat = PLEAT_DEPTH * 2.0 * widened(1.0) * libm::cosf(side * PLEATS * TAU / 2.0);
        let (sin, cos) = libm::sincosf(side * HEM_CURVE);
        let behind = radius * (cos - libm::cosf(HEM_CURVE)) + PLEAT_DEPTH * 2.0 * widened(1.0) + pleat;
        Vec3::new(nape.x + radius * sin, nape.y - cut.length, back - behind)
    });
    vec![collar, blades, hem]
}

fn over_the_back(trunk: &Trunk, cut: &Cut, gap: f32) -> Ribs {
    let (middle, radius) = trunk.barrel();
    let around = |behind: f32, width: f32| {
        rib(|side| {
            let arc = side * width / 2.0;
            let angle = (arc / (radius + gap)).clamp(-FRAC_PI_2, FRAC_PI_2);
            let way = Vec3::new(libm::sinf(angle), libm::cosf(angle), 0.0);
            let along = (0..=4).map(|step| middle - Vec3::Z * (trunk.length * step as f32 / 4.0));
            let reach = along.filter_map(|from| trunk.shapes.reach(from, way)).fold(radius, f32::max);
            let hanging = arc.abs() - angle.abs() * (radius + gap);
            middle + way * (reach + gap) - Vec3::new(0.0, hanging, behind)
        })
    };
    // The seam is behind the shoulder joints, clear of the neck.
    let start = BLADES * trunk.length / 2.0;
    vec![around(start, cut.width), around(start + cut.length, cut.width * cut.flare)]
}

/// An upright seam that flies backward, from just behind its bone's body. It gives the pole's ends too.
fn flag(ragdoll: &Ragdoll, cut: &Cut, sheet: &Sheet, bone: Vec3) -> (Ribs, Option<[Vec3; 2]>) {
    let (body, trunk) = (ragdoll.body_on(&sheet.bone), Trunk::of(ragdoll));
    let way = if trunk.is_level { Vec3::Y } else { Vec3::NEG_Z };
    let reach = body.and_then(|body| Shapes::of([body]).reach(bone, way));
    // A hand grips a pole, and anything else wears it.
    let is_gripped = cut.pole > 0.0 && matches!(body.and_then(role_of), Some(Role::Sided(_, Part::Hand)));
    let foot = bone + way * reach.filter(|_| !is_gripped).map_or(0.0, |reach| reach + sheet.gap);
    let [up, back] = [Vec3::Y, Vec3::NEG_Z].map(|axis| rotation_of(cut.turn) * axis);
    let top = foot + up * if cut.pole > 0.0 { cut.pole.max(cut.width) } else { cut.width / 2.0 };
    let middle = top - up * (cut.width / 2.0);
    let edge = |at: Vec3, width: f32| vec![at + up * (width / 2.0), at - up * (width / 2.0)];
    // A flag that is exactly in one plane with gravity would stand out for ever in still air.
    let sag = up.cross(back) * (PLEAT_DEPTH * cut.length);
    let ribs = vec![edge(middle, cut.width), edge(middle + back * cut.length + sag, cut.width * cut.flare)];
    (ribs, (cut.pole > 0.0).then_some([foot, top]))
}
