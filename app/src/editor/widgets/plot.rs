//! Curves whose points are dragged, added and removed.

use super::quantity;
use crate::editor::theme;
use eframe::egui::emath::{remap, remap_clamp};
use eframe::egui::{
    CursorIcon, Id, Pos2, Rangef, Rect, Response, Role, Sense, Shape, Ui, Vec2, WidgetInfo, lerp, pos2, vec2,
};
use tonus_core::authoring::along;
use tonus_core::authoring::eased_along;

/// Points. A handle's half-diagonal, and the side of the square in which it can be grabbed.
const HANDLE: f32 = 4.5;
const GRAB: f32 = 14.0;
/// About this many values can be dragged to, from the bottom to the top.
const LEVELS: f32 = 200.0;
/// Straight pieces that an eased curve is drawn with, from one point to the next.
const PIECES: usize = 20;

/// Between a curve's numbers and the window.
#[derive(Debug, Clone, Copy)]
pub struct Plot {
    pub rect: Rect,
    pub inputs: Rangef,
    pub outputs: Rangef,
    /// Dragged inputs are multiples of this, and two points stay at least this far apart.
    pub input_step: f32,
    /// Of the input and of the output.
    pub units: [&'static str; 2],
}

/// What the user did to a curve on this frame.
#[derive(Debug, Default)]
pub struct Handling {
    pub edited: Option<Vec<[f32; 2]>>,
    /// The point that was clicked or is being dragged.
    pub touched: Option<usize>,
    /// Where it is being dragged to, whatever its neighbours allow.
    pub goal: Option<[f32; 2]>,
}

/// The least of 1, 2, 5, 10, 20… times a power of ten that is at least `value`.
pub fn round_up(value: f32) -> f32 {
    let power = 10.0_f32.powf(value.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&round| round >= value)
        .unwrap_or(10.0 * power)
}

/// The nearest multiple of `step`. Dividing by the reciprocal gives 0.3, where multiplying gives 0.30000001.
fn snapped(value: f32, step: f32) -> f32 {
    (value / step).round() / step.recip()
}

/// `ranges`, or while a button is down what they were when it went down: a scale must not move under a drag.
pub fn steady<const N: usize>(ui: &Ui, id: Id, ranges: [Rangef; N]) -> [Rangef; N] {
    let is_down = ui.input(|input| input.pointer.any_down());
    let ranges = ui.data(|data| data.get_temp(id)).filter(|_| is_down).unwrap_or(ranges);
    ui.data_mut(|data| data.insert_temp(id, ranges));
    ranges
}

impl Plot {
    pub fn place(&self, [input, output]: [f32; 2]) -> Pos2 {
        let y = remap_clamp(output, self.outputs, self.rect.bottom()..=self.rect.top());
        pos2(remap(input, self.inputs, self.rect.x_range()), y)
    }

    fn point(&self, place: Pos2) -> [f32; 2] {
        let input = snapped(remap(place.x, self.rect.x_range(), self.inputs), self.input_step);
        let output = remap(place.y, self.rect.bottom()..=self.rect.top(), self.outputs);
        [
            self.inputs.clamp(input),
            self.outputs.clamp(snapped(output, round_up(self.outputs.span() / LEVELS))),
        ]
    }

    /// What lies behind the curves, and the point on it that was double-clicked on this frame. Call it before the
    /// curves, whose handles lie over it.
    pub fn background(&self, ui: &Ui, id: Id, name: &str, sense: Sense) -> (Response, Option<[f32; 2]>) {
        let response = ui.interact(self.rect.expand2(vec2(0.0, GRAB / 2.0)), id, sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let point = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked())
            .map(|place| self.point(place));
        (response, point)
    }

    /// A curve that is only to be seen, faintly.
    pub fn echo(&self, ui: &Ui, points: &[[f32; 2]], eased: bool) {
        let mut painter = ui.painter().clone();
        painter.multiply_opacity(0.45);
        painter.add(self.line(points, eased));
        for &point in points.iter().filter(|point| self.inputs.contains(point[0])) {
            painter.circle_filled(self.place(point), 0.6 * HANDLE, theme::ACCENT);
        }
    }

    fn line(&self, points: &[[f32; 2]], eased: bool) -> Shape {
        let pieces = points.windows(2).filter(|_| eased).flat_map(|pair| {
            (1..PIECES).map(|piece| lerp(pair[0][0]..=pair[1][0], piece as f32 / PIECES as f32))
        });
        let inputs =
            points.iter().map(|point| point[0]).chain(pieces).filter(|input| self.inputs.contains(*input));
        let mut inputs: Vec<f32> = inputs.chain([self.inputs.min, self.inputs.max]).collect();
        inputs.sort_by(f32::total_cmp);
        inputs.dedup();
        let at = if eased { eased_along } else { along };
        Shape::line(
            inputs.into_iter().map(|input| self.place([input, at(points, input)])).collect(),
            (1.5, theme::ACCENT),
        )
    }

    /// Shows a curve with a handle on each point, which a screen reader calls `name` and its number.
    pub fn curve(
        &self,
        ui: &Ui,
        id: Id,
        name: &str,
        (points, eased): (&[[f32; 2]], bool),
        is_chosen: impl Fn(usize) -> bool,
    ) -> Handling {
        ui.painter().add(self.line(points, eased));
        let (mut handling, in_view) = (Handling::default(), self.inputs.expand(self.input_step / 2.0));
        for (index, &point) in points.iter().enumerate().filter(|(_, point)| in_view.contains(point[0])) {
            let middle = self.place(point);
            let area = Rect::from_center_size(middle, Vec2::splat(GRAB));
            let handle = ui.interact(area, id.with(index), Sense::CLICK | Sense::DRAG);
            handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} {}", index + 1)));
            if handle.clicked() || handle.dragged() {
                handling.touched = Some(index);
            }
            if handle.secondary_clicked() {
                handling.edited = Some([&points[..index], &points[index + 1..]].concat());
            } else if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                handling.goal = Some(self.point(pointer));
                handling.edited = Some(moved(points, index, self.point(pointer), self.input_step));
            }
            let is_lit = is_chosen(index) || handle.hovered() || handle.dragged();
            let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
            let corners = corners.map(|corner| middle + corner * (HANDLE + f32::from(is_lit))).to_vec();
            let fill = if is_lit { theme::STRONG } else { theme::ACCENT };
            ui.painter().add(Shape::convex_polygon(corners, fill, (1.0, theme::WELL)));
            let reading =
                format!("{} at {}", quantity(point[1], self.units[1]), quantity(point[0], self.units[0]));
            handle
                .on_hover_cursor(CursorIcon::Grab)
                .on_hover_text(format!("{reading}. Right-click removes it."));
        }
        handling
    }
}

/// The points with one moved, but kept `gap` from its neighbours so that their order holds.
pub fn moved(points: &[[f32; 2]], index: usize, [input, output]: [f32; 2], gap: f32) -> Vec<[f32; 2]> {
    let mut points = points.to_vec();
    let before = index.checked_sub(1).and_then(|before| points.get(before)).map_or(f32::MIN, |it| it[0]);
    let after = points.get(index + 1).map_or(f32::MAX, |it| it[0]);
    let input = input.max(before + gap).min(after - gap);
    if let Some(point) = points.get_mut(index) {
        *point = [if before < input && input < after { input } else { point[0] }, output];
    }
    points
}
