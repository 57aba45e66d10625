//! A number shown as a bar: drag it, or click and type.

use crate::editor::theme;
use eframe::egui::{Color32, DragValue, Rect, Response, Ui, vec2};
use std::ops::RangeInclusive;

/// A number with at most three significant digits, and its unit.
pub fn quantity(value: f32, unit: &str) -> String {
    let decimals = if value == 0.0 { 0 } else { (2 - value.abs().log10().floor() as i32).clamp(0, 3) };
    let digits = format!("{value:.*}", decimals as usize);
    let digits = if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}{}", suffix(unit))
}

/// A unit as it follows a number: `5 Hz`, `5°`, `5/s`.
fn suffix(unit: &str) -> String {
    let unit = unit.strip_prefix('1').unwrap_or(unit);
    if unit.starts_with(char::is_alphabetic) { format!(" {unit}") } else { unit.to_owned() }
}

pub struct ValueBar<'a> {
    /// The least and greatest of the values shown. If they differ the bar shows both, and "Mixed" if it has room.
    pub values: [f32; 2],
    pub allowed: RangeInclusive<f32>,
    /// The value that fills the bar.
    pub full: f32,
    pub unit: &'a str,
    pub fill: Color32,
}

impl<'a> ValueBar<'a> {
    pub fn new(value: f32, allowed: RangeInclusive<f32>, unit: &'a str) -> Self {
        Self { values: [value; 2], full: *allowed.end(), allowed, unit, fill: theme::ACCENT_FILL }
    }

    /// Shows the bar and stores a new value in `target`.
    pub fn edit(self, ui: &mut Ui, target: &mut f32) -> Response {
        let (response, value) = self.show(ui, ui.available_width());
        *target = value.unwrap_or(*target);
        response
    }

    /// Shows the bar, and gives a value only once it is typed or the drag ends: for edits too slow to follow a drag.
    pub fn show_settled(self, ui: &mut Ui, width: f32) -> (Response, Option<f32>) {
        let id = ui.next_auto_id().with("draft");
        let draft: Option<f32> = ui.data_mut(|data| data.remove_temp(id));
        let (response, value) =
            Self { values: draft.map_or(self.values, |draft| [draft; 2]), ..self }.show(ui, width);
        let value = value.or(draft);
        if let Some(draft) = value.filter(|_| response.dragged()) {
            ui.data_mut(|data| data.insert_temp(id, draft));
            return (response, None);
        }
        (response, value)
    }

    /// Shows the bar, and gives the value that the user set on this frame.
    pub fn show(self, ui: &mut Ui, width: f32) -> (Response, Option<f32>) {
        let ([least, most], empty) = (self.values, *self.allowed.start());
        let rect = Rect::from_min_size(ui.cursor().min, vec2(width, theme::ROW));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::RAISED);
        for (value, fill) in [(most, self.fill.gamma_multiply(0.45)), (least, self.fill)] {
            let share = ((value - empty) / (self.full - empty)).clamp(0.0, 1.0);
            let filled = rect.with_max_x(rect.left() + share * width);
            ui.painter().with_clip_rect(filled).rect_filled(rect, theme::RADIUS, fill);
        }
        let range = || format!("{} to {}", quantity(least, ""), quantity(most, self.unit));
        let fits = |text: &String| {
            ui.painter().layout_no_wrap(text.clone(), theme::body(), Color32::PLACEHOLDER).size().x
                <= width - 6.0
        };
        let shown = match least == most {
            true => quantity(most, self.unit),
            false => Some(format!("Mixed  {}", range())).filter(fits).unwrap_or_else(range),
        };
        let mut value = least.midpoint(most);
        let number = DragValue::new(&mut value)
            .range(self.allowed)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .speed((self.full - empty) / width)
            .min_size(rect.size())
            .custom_formatter(|_, _| shown.clone())
            // Leaving the text as it was must not round the value to what is shown.
            .custom_parser(|text| if text == shown { None } else { parse(text, self.unit) });
        let response = ui.scope(|ui| {
            // With padding, a long text would widen the bar and its panel.
            ui.spacing_mut().button_padding.x = 0.0;
            let widgets = &mut ui.visuals_mut().widgets;
            widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
            widgets.noninteractive.weak_bg_fill = Color32::TRANSPARENT;
            widgets.hovered.weak_bg_fill = Color32::from_white_alpha(10);
            widgets.active.weak_bg_fill = Color32::from_white_alpha(14);
            ui.add_sized(rect.size(), number)
        });
        let changed = response.inner.changed();
        (response.inner, changed.then_some(value))
    }
}

/// A typed number, with or without its unit, and with a point or a comma.
fn parse(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let digits = text.strip_suffix(suffix(unit).trim().to_lowercase().as_str()).unwrap_or(&text);
    digits.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_keep_three_digits_and_drop_trailing_zeros() {
        let shown = [(0.0, ""), (0.333_33, ""), (180.0, "°"), (12.54, "Hz"), (1000.0, "×"), (0.5, "1/s")];
        assert_eq!(
            shown.map(|(value, unit)| quantity(value, unit)),
            ["0", "0.333", "180°", "12.5 Hz", "1000×", "0.5/s"]
        );
    }

    #[test]
    fn typed_numbers_may_carry_their_unit_or_a_comma_but_must_be_finite() {
        let typed = ["7.5 hz", " 7,5", "NaN", "inf", "soft"];
        assert_eq!(typed.map(|text| parse(text, "Hz")), [Some(7.5), Some(7.5), None, None, None]);
    }
}
