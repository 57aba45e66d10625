//! Icons, as strokes on a 16-point grid, so that they are crisp at any scale.

use Part::{Disc, Fill, Line, Outline, Ring};
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

type Points = &'static [(f32, f32)];

/// One part of an icon.
#[derive(Debug, Clone, Copy)]
pub enum Part {
    Line(Points),
    Outline(Points),
    /// Convex.
    Fill(Points),
    /// The middle and the radius.
    Ring(f32, f32, f32),
    Disc(f32, f32, f32),
}

pub type Icon = &'static [Part];

pub const SELECT: Icon =
    &[Outline(&[(3.5, 1.8), (13.0, 9.0), (8.9, 9.7), (10.8, 13.6), (8.9, 14.5), (6.9, 10.6), (3.5, 13.4)])];
pub const BRUSH: Icon = &[
    Outline(&[(13.2, 1.6), (14.4, 2.8), (8.6, 10.0), (6.0, 7.4)]),
    Fill(&[(5.0, 8.9), (7.1, 11.0), (6.6, 13.0), (4.8, 14.3), (1.2, 14.6), (3.1, 9.9)]),
];
pub const FIGURE: Icon = &[
    Ring(8.0, 3.0, 1.8),
    Line(&[(2.5, 8.0), (8.0, 6.0), (13.5, 8.0)]),
    Line(&[(8.0, 5.0), (8.0, 10.0)]),
    Line(&[(5.0, 14.8), (8.0, 10.0), (11.0, 14.8)]),
];
pub const PLAY: Icon = &[Fill(&[(4.5, 2.5), (13.5, 8.0), (4.5, 13.5)])];
pub const PAUSE: Icon = &[
    Fill(&[(4.0, 3.0), (7.0, 3.0), (7.0, 13.0), (4.0, 13.0)]),
    Fill(&[(9.0, 3.0), (12.0, 3.0), (12.0, 13.0), (9.0, 13.0)]),
];
pub const TO_START: Icon =
    &[Line(&[(3.5, 3.5), (3.5, 12.5)]), Fill(&[(12.5, 3.5), (12.5, 12.5), (5.0, 8.0)])];
pub const TO_END: Icon = &[Line(&[(12.5, 3.5), (12.5, 12.5)]), Fill(&[(3.5, 3.5), (11.0, 8.0), (3.5, 12.5)])];
pub const LEFT: Icon = &[Line(&[(10.0, 4.0), (6.0, 8.0), (10.0, 12.0)])];
pub const RIGHT: Icon = &[Line(&[(6.0, 4.0), (10.0, 8.0), (6.0, 12.0)])];
pub const FOLDED: Icon = &[Line(&[(6.5, 5.0), (9.5, 8.0), (6.5, 11.0)])];
pub const UNFOLDED: Icon = &[Line(&[(5.0, 6.5), (8.0, 9.5), (11.0, 6.5)])];
pub const ADD: Icon = &[Line(&[(8.0, 3.0), (8.0, 13.0)]), Line(&[(3.0, 8.0), (13.0, 8.0)])];
pub const CLOSE: Icon = &[Line(&[(4.0, 4.0), (12.0, 12.0)]), Line(&[(12.0, 4.0), (4.0, 12.0)])];
pub const DUPLICATE: Icon = &[
    Outline(&[(5.5, 5.5), (13.5, 5.5), (13.5, 13.5), (5.5, 13.5)]),
    Line(&[(2.5, 10.5), (2.5, 2.5), (10.5, 2.5)]),
];
pub const RENAME: Icon = &[Outline(&[(11.0, 2.5), (13.5, 5.0), (5.5, 13.0), (2.5, 13.5), (3.0, 10.5)])];
pub const DELETE: Icon = &[
    Line(&[(2.5, 4.5), (13.5, 4.5)]),
    Line(&[(6.0, 4.5), (6.0, 2.5), (10.0, 2.5), (10.0, 4.5)]),
    Line(&[(4.0, 4.5), (4.7, 13.5), (11.3, 13.5), (12.0, 4.5)]),
];
pub const RESET: Icon = &[
    Line(&[(6.0, 3.0), (3.0, 6.0), (6.0, 9.0)]),
    Line(&[(3.0, 6.0), (9.5, 6.0), (11.8, 6.9), (12.8, 9.2), (11.8, 11.6), (9.5, 12.5), (6.5, 12.5)]),
];
pub const LOOP: Icon = &[
    Line(&[(3.0, 8.0), (3.0, 6.5), (4.5, 5.0), (13.0, 5.0)]),
    Line(&[(11.0, 3.0), (13.0, 5.0), (11.0, 7.0)]),
    Line(&[(13.0, 8.5), (13.0, 9.5), (11.5, 11.0), (3.0, 11.0)]),
    Line(&[(5.0, 9.0), (3.0, 11.0), (5.0, 13.0)]),
];
pub const CLIP: Icon = &[Outline(&[(8.0, 3.5), (12.5, 8.0), (8.0, 12.5), (3.5, 8.0)])];
pub const PROFILE: Icon = &[
    Outline(&[(8.0, 2.8), (13.5, 6.0), (8.0, 9.2), (2.5, 6.0)]),
    Line(&[(2.5, 9.8), (8.0, 13.0), (13.5, 9.8)]),
];
pub const BONE: Icon = &[Ring(8.0, 8.0, 2.2)];
pub const BODY: Icon = &[Disc(8.0, 8.0, 4.0)];
pub const SHAPES: Icon = &[Outline(&[
    (8.6, 3.0),
    (10.8, 2.1),
    (13.0, 3.0),
    (13.9, 5.2),
    (13.0, 7.4),
    (7.4, 13.0),
    (5.2, 13.9),
    (3.0, 13.0),
    (2.1, 10.8),
    (3.0, 8.6),
])];
pub const JOINTS: Icon = &[
    Line(&[(7.0, 2.0), (3.5, 12.5), (14.0, 10.0)]),
    Line(&[(5.6, 6.2), (8.4, 8.0), (9.9, 11.0)]),
    Disc(3.5, 12.5, 2.0),
];
pub const CONTACTS: Icon = &[
    Line(&[(2.0, 13.5), (14.0, 13.5)]),
    Disc(8.0, 10.5, 2.2),
    Line(&[(8.0, 2.5), (8.0, 6.0)]),
    Line(&[(2.8, 5.3), (4.8, 7.3)]),
    Line(&[(13.2, 5.3), (11.2, 7.3)]),
];
pub const GHOST: Icon = &[
    Outline(&[
        (3.0, 14.0),
        (3.0, 7.0),
        (3.7, 4.4),
        (5.5, 2.7),
        (8.0, 2.0),
        (10.5, 2.7),
        (12.3, 4.4),
        (13.0, 7.0),
        (13.0, 14.0),
        (10.5, 12.2),
        (8.0, 14.0),
        (5.5, 12.2),
    ]),
    Disc(6.2, 7.0, 1.0),
    Disc(9.8, 7.0, 1.0),
];
pub const MATERIALS: Icon = &[
    Outline(&[(2.5, 2.5), (13.5, 2.5), (13.5, 13.5), (2.5, 13.5)]),
    Fill(&[(2.5, 2.5), (8.0, 2.5), (8.0, 8.0), (2.5, 8.0)]),
    Fill(&[(8.0, 8.0), (13.5, 8.0), (13.5, 13.5), (8.0, 13.5)]),
];
pub const HEAT: Icon = &[
    Fill(&[(2.0, 10.0), (5.0, 10.0), (5.0, 14.0), (2.0, 14.0)]),
    Fill(&[(6.5, 6.0), (9.5, 6.0), (9.5, 14.0), (6.5, 14.0)]),
    Fill(&[(11.0, 2.0), (14.0, 2.0), (14.0, 14.0), (11.0, 14.0)]),
];
pub const FRAME: Icon = &[
    Line(&[(2.5, 6.0), (2.5, 2.5), (6.0, 2.5)]),
    Line(&[(10.0, 2.5), (13.5, 2.5), (13.5, 6.0)]),
    Line(&[(13.5, 10.0), (13.5, 13.5), (10.0, 13.5)]),
    Line(&[(6.0, 13.5), (2.5, 13.5), (2.5, 10.0)]),
    Disc(8.0, 8.0, 1.5),
];
pub const FOLLOW: Icon = &[
    Outline(&[(1.5, 4.5), (10.5, 4.5), (10.5, 11.5), (1.5, 11.5)]),
    Outline(&[(10.5, 8.0), (14.5, 5.0), (14.5, 11.0)]),
];
pub const HIT: Icon = &[Outline(&[(9.5, 2.0), (3.5, 9.0), (7.5, 9.0), (6.5, 14.0), (12.5, 7.0), (8.5, 7.0)])];
pub const CURVE: Icon = &[Line(&[(2.5, 12.0), (6.0, 12.0), (10.0, 4.0), (13.5, 4.0)])];
pub const KEY: Icon = &[Fill(&[(8.0, 3.5), (12.5, 8.0), (8.0, 12.5), (3.5, 8.0)])];
pub const PIN: Icon = &[
    Outline(&[(5.5, 2.5), (10.5, 2.5), (10.0, 7.0), (12.5, 9.5), (3.5, 9.5), (6.0, 7.0)]),
    Line(&[(8.0, 9.5), (8.0, 14.5)]),
];
pub const TRAILS: Icon =
    &[Disc(2.5, 12.5, 1.0), Disc(4.0, 8.5, 1.2), Disc(7.2, 5.5, 1.4), Disc(12.0, 4.5, 2.3)];
pub const ONION_SKINS: Icon = &[Ring(5.5, 8.0, 4.0), Disc(10.5, 8.0, 4.2)];
pub const SHEET: Icon = &[
    Outline(&[(2.5, 2.5), (13.5, 2.5), (13.5, 13.5), (2.5, 13.5)]),
    Line(&[(8.0, 2.5), (8.0, 13.5)]),
    Line(&[(2.5, 8.0), (13.5, 8.0)]),
];
pub const SWORD: Icon = &[
    Outline(&[(14.0, 2.0), (13.5, 4.8), (7.2, 10.8), (5.2, 8.8), (11.2, 2.5)]),
    Line(&[(3.5, 7.5), (8.5, 12.5)]),
    Line(&[(5.8, 10.2), (2.2, 13.8)]),
];
pub const CAPE: Icon =
    &[Outline(&[(5.5, 2.5), (8.0, 3.5), (10.5, 2.5), (13.5, 13.0), (8.0, 14.0), (2.5, 13.0)])];
pub const WARNING: Icon = &[
    Outline(&[(8.0, 2.0), (14.5, 13.5), (1.5, 13.5)]),
    Line(&[(8.0, 6.2), (8.0, 9.4)]),
    Disc(8.0, 11.3, 0.8),
];

/// Paints an icon about its middle.
pub fn paint(painter: &Painter, icon: Icon, middle: Pos2, color: Color32) {
    let place = |&(x, y): &(f32, f32)| middle.round() + vec2(x - 8.0, y - 8.0);
    let placed = |points: Points| points.iter().map(place).collect();
    let stroke = Stroke::new(1.25, color);
    painter.extend(icon.iter().map(|part| match *part {
        Line(points) => Shape::line(placed(points), stroke),
        Outline(points) => Shape::closed_line(placed(points), stroke),
        Fill(points) => Shape::convex_polygon(placed(points), color, Stroke::NONE),
        Ring(x, y, radius) => Shape::circle_stroke(place(&(x, y)), radius, stroke),
        Disc(x, y, radius) => Shape::circle_filled(place(&(x, y)), radius, color),
    }));
}

pub const X_RAY: Icon = &[
    Line(&[(5.0, 11.0), (11.0, 5.0)]),
    Ring(3.2, 11.0, 1.5),
    Ring(5.0, 12.8, 1.5),
    Ring(11.0, 3.2, 1.5),
    Ring(12.8, 5.0, 1.5),
];
pub const ISOLATE: Icon = &[Ring(8.0, 8.0, 5.8), Disc(8.0, 8.0, 2.6)];
pub const OVERLAY: Icon =
    &[Outline(&[(2.0, 3.5), (14.0, 3.5), (14.0, 12.5), (2.0, 12.5)]), Disc(8.0, 8.0, 1.8)];
pub const SIDE_BY_SIDE: Icon = &[
    Outline(&[(1.5, 3.5), (14.5, 3.5), (14.5, 12.5), (1.5, 12.5)]),
    Line(&[(8.0, 3.5), (8.0, 12.5)]),
    Disc(4.8, 8.0, 1.3),
    Disc(11.2, 8.0, 1.3),
];
pub const KEYBOARD: Icon = &[
    Outline(&[(6.0, 3.5), (10.0, 3.5), (10.0, 8.0), (6.0, 8.0)]),
    Outline(&[(1.5, 8.0), (14.5, 8.0), (14.5, 12.5), (1.5, 12.5)]),
    Line(&[(6.0, 8.0), (6.0, 12.5)]),
    Line(&[(10.0, 8.0), (10.0, 12.5)]),
];
