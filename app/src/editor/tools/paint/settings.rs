//! The brush's section of the inspector.

use super::RADII;
use crate::editor::State;
use crate::editor::widgets::{self, ValueBar};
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

pub fn show(ui: &mut Ui, state: &mut State) {
    let (mask, mut painted) = (state.masked_layer().map(str::to_owned), state.heat_channel().0);
    let is_on_cloth = state.painted_cloth().is_some();
    let State { painting, channel, project, tailoring, .. } = state;
    let channel = if mask.is_some() || is_on_cloth { &mut painted } else { channel };
    widgets::heading(ui, "Brush", |ui| {
        let mirror = ui.add(Button::new("Mirror").selected(painting.mirror));
        painting.mirror ^= mirror.on_hover_text("Paints the other side of the character too.").clicked();
    });
    let modes = &MODES[..MODES.len() - usize::from(is_on_cloth)];
    painting.mode =
        widgets::segmented(ui, ui.available_width(), Some(painting.mode), modes).1.unwrap_or(painting.mode);
    if is_on_cloth {
        let paints = Paint::ALL.map(|paint| (paint, paint.label(), paint.help()));
        let help = "The brush paints the chosen cloth while the Cloth tab is open.";
        widgets::form::choice(ui, "Paints", help, &paints, &mut tailoring.paint);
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
    let fields: &[(&str, &str)] = match painting.mode {
        Some(BrushMode::Set) => &[("Value", "What the brush paints.")],
        Some(BrushMode::Add | BrushMode::Subtract) => &[("Amount", "How much one stroke changes the value.")],
        Some(BrushMode::Smooth) => &[],
        None => &[("From", "The value where the drag starts."), ("To", "The value where the drag ends.")],
    };
    for ((label, help), value) in fields.iter().zip(painting.values(*channel)) {
        widgets::field(ui, label, help, |ui| {
            let (response, new_value) =
                widgets::channel_value(ui, *channel, [*value; 2], true, ui.available_width());
            *value = new_value.unwrap_or(*value);
            response
        });
    }
    if painting.mode.is_none() {
        return;
    }
    let to_centimetres = project.tuning().ragdoll.height * 100.0;
    widgets::field(ui, "Radius", "How far the brush reaches from the skin under the pointer.", |ui| {
        let radii = RADII.start() * to_centimetres..=RADII.end() * to_centimetres;
        let bar = ValueBar {
            full: radii.end() / 2.0,
            ..ValueBar::new(painting.radius * to_centimetres, radii, "cm")
        };
        let (response, radius) = bar.show(ui, ui.available_width());
        painting.radius = radius.map_or(painting.radius, |radius| radius / to_centimetres);
        response
    });
    for (label, help, share) in [
        ("Strength", "How much of the change one stroke makes.", &mut painting.strength),
        ("Falloff", "How much of the brush is a soft edge: 0 is hard.", &mut painting.falloff),
    ] {
        widgets::field(ui, label, help, |ui| ValueBar::new(*share, 0.0..=1.0, "").edit(ui, share));
    }
}
