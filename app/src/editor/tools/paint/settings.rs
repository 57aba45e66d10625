//! The brush's section of the inspector.

use super::{PaintTool, RADII};
use crate::editor::Shared;
use crate::editor::widgets::{self, Scale, form};
use eframe::egui::{Button, Ui};
use tonus_core::authoring::Channel;
use tonus_lab::edit::cloth::Paint;
use tonus_lab::edit::paint::BrushMode;

const MODES: [(Option<BrushMode>, &str, &str); 5] = [
    (Some(BrushMode::Set), "Set", "Paints the value."),
    (Some(BrushMode::Add), "Add", "Each stroke adds the amount."),
    (Some(BrushMode::Subtract), "Subtract", "Each stroke takes the amount away."),
    (Some(BrushMode::Smooth), "Smooth", "Evens each body out with the ones that it is joined to."),
    (None, "Ramp", "Drag from one body to another to step the value evenly down the chain between them."),
];

pub fn show(ui: &mut Ui, shared: &mut Shared, tool: &mut PaintTool) {
    let (mask, mut painted) = (shared.masked_layer().map(str::to_owned), shared.heat_channel().0);
    let is_on_cloth = shared.painted_cloth().is_some();
    let Shared { channel, project, chosen, .. } = shared;
    let channel = if mask.is_some() || is_on_cloth { &mut painted } else { channel };
    widgets::heading(ui, "Brush", |ui| {
        let mirror = ui.add(Button::new("Mirror").selected(tool.mirror));
        tool.mirror ^= mirror.on_hover_text("Paints the other side of the character too.").clicked();
    });
    let modes = &MODES[..MODES.len() - usize::from(is_on_cloth)];
    tool.mode = widgets::segmented(ui, ui.available_width(), Some(tool.mode), modes).1.unwrap_or(tool.mode);
    if is_on_cloth {
        let paints = Paint::ALL.map(|paint| (paint, paint.label(), paint.help()));
        let help = "The brush paints the chosen cloth while the Cloth tab is open.";
        form::choice(ui, "Paints", help, &paints, &mut chosen.cloth_paint);
    } else if let Some(layer) = mask {
        widgets::fact(
            ui,
            "Mask of",
            "The brush paints the chosen layer's mask while the Layers tab is open.",
            &layer,
        );
    } else {
        widgets::field(ui, "Channel", channel.spec().help, |ui| {
            widgets::drop_down(ui, "Channel", ui.available_width(), channel.spec().label, |ui| {
                for option in Channel::ALL {
                    ui.selectable_value(channel, option, option.spec().label)
                        .on_hover_text(option.spec().help);
                }
            })
        });
    }
    let fields: &[(&str, &str)] = match tool.mode {
        Some(BrushMode::Set) => &[("Value", "What the brush paints.")],
        Some(BrushMode::Add | BrushMode::Subtract) => &[("Amount", "How much one stroke changes the value.")],
        Some(BrushMode::Smooth) => &[],
        None => &[("From", "The value where the drag starts."), ("To", "The value where the drag ends.")],
    };
    for ((label, help), value) in fields.iter().zip(tool.values(*channel)) {
        widgets::field(ui, label, help, |ui| {
            let (response, new_value) =
                widgets::channel_value(ui, *channel, [*value; 2], true, ui.available_width());
            *value = new_value.unwrap_or(*value);
            response
        });
    }
    if tool.mode.is_none() {
        return;
    }
    let to_centimetres = project.tuning().ragdoll.height * 100.0;
    let [least, most, shown] = [*RADII.start(), *RADII.end(), tool.radius].map(|it| it * to_centimetres);
    let (scale, mut radius) = (Scale { allowed: least..=most, full: most / 2.0, unit: "cm" }, shown);
    let help = "How far the brush reaches from the skin under the pointer.";
    form::number(ui, "Radius", help, scale, &mut radius);
    if radius != shown {
        tool.radius = radius / to_centimetres;
    }
    form::share(ui, "Strength", "How much of the change one stroke makes.", &mut tool.strength);
    form::share(ui, "Falloff", "How much of the brush is a soft edge: 0 is hard.", &mut tool.falloff);
    if !is_on_cloth {
        form::switch(
            ui,
            "Only selected",
            "Keeps the brush off all but the selected bodies, while there are any.",
            &mut tool.is_limited,
        );
    }
}
