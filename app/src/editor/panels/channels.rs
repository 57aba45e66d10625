//! The channels of the selected bodies, a row for each entry of the channel table.

mod effect;
mod groups;
mod sliders;
mod source;
mod table;

use super::Panel;
use crate::editor::shared::keys::KeyPlace;
use crate::editor::widgets::{self, Icon, Part, icons};
use crate::editor::{Action, Shared, theme};
use eframe::egui::{Button, Color32, Context, Label, RichText, Sense, Ui, UiBuilder, vec2};
use source::{Live, Source};
use tonus_core::authoring::Channel;
use tonus_lab::edit::sliders::Slider;

/// Points.
const SOURCE_WIDTH: f32 = 38.0;
const RESET_WIDTH: f32 = 18.0;
const IDLE_OPACITY: f32 = 0.45;
const TABLE: Icon = &[
    Part::Outline(&[(2.5, 3.5), (13.5, 3.5), (13.5, 12.5), (2.5, 12.5)]),
    Part::Line(&[(2.5, 6.5), (13.5, 6.5)]),
    Part::Line(&[(2.5, 9.5), (13.5, 9.5)]),
    Part::Line(&[(6.5, 3.5), (6.5, 12.5)]),
];
const PASTE: Icon = &[
    Part::Outline(&[(3.5, 3.5), (12.5, 3.5), (12.5, 13.5), (3.5, 13.5)]),
    Part::Fill(&[(5.5, 1.8), (10.5, 1.8), (10.5, 5.5), (5.5, 5.5)]),
];

#[derive(Default)]
pub struct ChannelsPanel {
    /// The group whose name is being typed.
    renaming: Option<String>,
    table_page: usize,
}

impl Panel for ChannelsPanel {
    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let binding = shared.project.binding().clone();
        let bodies = shared.selection.bodies_or_all(&binding);
        let title = match bodies[..] {
            [] => "No body".into(),
            [body] => shared.project.bone_of(body).to_owned(),
            _ if bodies.len() == binding.bodies.len() => format!("All {} bodies", bodies.len()),
            _ => format!("{} bodies", bodies.len()),
        };
        widgets::heading(ui, &title, |ui| {
            groups::picker(ui, shared, &mut self.renaming, &bodies);
            ui.add_space(4.0);
            Action::ShowTable.icon_button(ui, shared, TABLE, theme::ROW);
            ui.add_enabled_ui(shared.allows(Action::PasteValues), |ui| {
                Action::PasteValues.icon_button(ui, shared, PASTE, theme::ROW)
            });
            Action::CopyValues.icon_button(ui, shared, icons::DUPLICATE, theme::ROW);
        });
        groups::name_field(ui, shared, &mut self.renaming);
        source::say_what_is_edited(ui, shared);
        if bodies.is_empty() {
            widgets::note(ui, "No body moves this bone, so it keeps its keyframes.");
            return;
        }
        let chain = overruling(shared, Channel::Damping, &bodies);
        if let Some(chain) = &chain {
            widgets::note(
                ui,
                format!("The profile “{chain}” is always on, and overrules the greyed values."),
            );
            if ui.add(Button::new(format!("Edit “{chain}”")).truncate()).clicked() {
                shared.chosen.profile.clone_from(chain);
            }
        }
        ui.scope(|ui| {
            if chain.is_some() {
                ui.multiply_opacity(IDLE_OPACITY);
            }
            Slider::ALL.into_iter().for_each(|slider| sliders::show(ui, shared, slider, &bodies));
        });
        ui.add_space(4.0);
        let rows = |ui: &mut Ui, shared: &mut Shared, advanced: bool| {
            for channel in Channel::ALL.into_iter().filter(|channel| channel.spec().advanced == advanced) {
                ui.horizontal(|ui| Row::of(shared, channel, &bodies).show(ui, shared));
            }
        };
        rows(ui, shared, false);
        widgets::section(ui, "Advanced", false, |ui| rows(ui, shared, true));
    }

    fn update(&mut self, context: &Context, shared: &mut Shared) {
        table::show(context, shared, &mut self.table_page);
    }
}

/// The profile that overrules the chosen one for the first of these bodies, if each of them is overruled.
fn overruling(shared: &Shared, channel: Channel, bodies: &[usize]) -> Option<String> {
    let names: Option<Vec<String>> = bodies.iter().map(|&body| shared.overruling(body, channel)).collect();
    names?.into_iter().next()
}

/// One channel of some bodies.
struct Row<'a> {
    channel: Channel,
    bodies: &'a [usize],
    /// The least and the greatest.
    values: [f32; 2],
    /// The lowest and the highest layer that the values come from.
    sources: [Source; 2],
    /// Why it has no effect on any of the bodies.
    idle: Option<String>,
    /// Where its key goes, if all the bodies have keys on the clip at the playhead. The bar then shows and sets those.
    keyed: Option<KeyPlace>,
}

impl<'a> Row<'a> {
    fn of(shared: &Shared, channel: Channel, bodies: &'a [usize]) -> Self {
        let mut row = Self {
            channel,
            bodies,
            values: [f32::MAX, f32::MIN],
            sources: [Source::Body, Source::Default],
            idle: None,
            keyed: shared.keyed_at_playhead(channel),
        };
        let mut reasons = Vec::new();
        for &body in bodies {
            let value = shared.value(body, channel);
            let source = Source::of(shared, body, channel);
            row.values = [row.values[0].min(value), row.values[1].max(value)];
            row.sources = [row.sources[0].min(source), row.sources[1].max(source)];
            reasons.push(effect::why_idle(channel, body == 0, |other| shared.value(body, other)));
        }
        if let Some(place) = &row.keyed {
            row.values = place.keying.values(shared.project.tuning(), place.time);
        }
        // The root comes first and has reasons of its own, so the last body speaks for the group.
        let reason = reasons.into_iter().collect::<Option<Vec<_>>>().and_then(|mut reasons| reasons.pop());
        row.idle = overruling(shared, channel, bodies)
            .map(|name| format!("“{name}” is always on, and sets it. Choose that profile to change it"))
            .or(reason.map(str::to_owned));
        row
    }

    fn show(&self, ui: &mut Ui, shared: &mut Shared) {
        let spec = self.channel.spec();
        let help = match &self.idle {
            Some(reason) => format!("{}\n\nNo effect now: {reason}.", spec.help),
            None => spec.help.to_owned(),
        };
        if self.idle.is_some() {
            ui.multiply_opacity(IDLE_OPACITY);
        }
        let label = self.show_name(ui, shared).on_hover_text(&help);
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ui.available_width() - SOURCE_WIDTH - RESET_WIDTH - 8.0;
        let is_set_here = self.sources[1] >= Source::Profile;
        let (control, value) = widgets::channel_value(ui, self.channel, self.values, is_set_here, width);
        let live = Live::of(shared, self.channel, self.bodies).filter(|_| self.idle.is_none());
        live.iter().for_each(|live| live.mark(ui, control.rect, self.channel));
        control.labelled_by(label.id).on_hover_text(&help);
        if let Some(value) = value {
            self.set(shared, value);
        }
        self.show_source(ui, shared, live);
    }

    /// A click on the name chooses the channel for the brush and the heat map.
    fn show_name(&self, ui: &mut Ui, shared: &mut Shared) -> eframe::egui::Response {
        let (rect, _) = ui.allocate_exact_size(vec2(widgets::LABEL_WIDTH, theme::ROW), Sense::hover());
        let is_chosen = shared.shows_heat() && shared.channel == self.channel;
        let text = RichText::new(self.channel.spec().label);
        let text = if is_chosen { text.font(theme::bold()).color(theme::ACCENT) } else { text };
        let response = ui.new_child(UiBuilder::new().max_rect(rect)).add(Button::new(text).frame(false));
        if response.clicked() {
            shared.channel = self.channel;
            if !shared.tool.paints {
                shared.display.heat = !is_chosen;
            }
        }
        response
    }

    fn show_source(&self, ui: &mut Ui, shared: &mut Shared, live: Option<Live>) {
        let [lowest, highest] = self.sources;
        let mut explanation = highest.explanation(&shared.chosen.profile);
        if lowest != highest {
            explanation = format!(
                "On some bodies: {explanation}\nOn others: {}",
                lowest.explanation(&shared.chosen.profile)
            );
        }
        let color: Color32 = if highest == Source::Body { theme::ACCENT } else { theme::WEAK };
        let (rect, _) = ui.allocate_exact_size(vec2(SOURCE_WIDTH, theme::ROW), Sense::hover());
        let (tag, color, explanation) =
            live.map_or((highest.tag(), color, explanation), |it| (it.tag, theme::WARNING, it.explanation));
        let tag = Label::new(RichText::new(tag).small().color(color));
        ui.new_child(UiBuilder::new().max_rect(rect.translate(vec2(2.0, 0.0))))
            .add(tag)
            .on_hover_text(explanation);

        let is_everyone = self.is_everyone(shared);
        if highest == Source::Body || (highest == Source::Profile && is_everyone) {
            let label = format!("Reset {}", self.channel.spec().label.to_lowercase());
            let reset = widgets::icon_button(ui, icons::RESET, &label, false, RESET_WIDTH);
            if reset.on_hover_text("Unsets it, so that the value beneath shows through.").clicked() {
                let bones = shared.project.bones_of(self.bodies.iter().copied());
                shared.edit_profile(&label, |values| {
                    bones.iter().for_each(|bone| values.unset(bone, self.channel));
                    if highest == Source::Profile {
                        values.all.0.remove(&self.channel);
                    }
                });
            }
        }
    }

    fn set(&self, shared: &mut Shared, value: f32) {
        if self.keyed.is_some() {
            (shared.channel, shared.keys_weight) = (self.channel, false);
            return shared.set_key(Some(value));
        }
        let (bones, is_everyone) =
            (shared.project.bones_of(self.bodies.iter().copied()), self.is_everyone(shared));
        shared.edit_profile(&format!("Set {}", self.channel.spec().label.to_lowercase()), |values| {
            match is_everyone {
                true => values.set_all(self.channel, value),
                false => bones.iter().for_each(|bone| values.set(bone, self.channel, value)),
            }
        });
    }

    fn is_everyone(&self, shared: &Shared) -> bool {
        self.bodies.len() == shared.project.binding().bodies.len()
    }
}
