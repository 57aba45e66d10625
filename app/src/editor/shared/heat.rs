//! What the brush paints and the heat map shows: a channel, a layer's mask or a cloth, as the open tab has it.

use super::Shared;
use crate::editor::Tab;
use tonus_core::authoring::Channel;
use tonus_core::authoring::{Trigger, file};
use tonus_lab::edit::cloth::Sheet;
use tonus_lab::edit::paint::Canvas;
use tonus_lab::take::{Driver, DriverKind};

impl Shared {
    pub(crate) fn shows_heat(&self) -> bool {
        (self.display.heat || self.tool.paints) && self.painted_cloth().is_none()
    }

    /// The cloth that the brush paints, in place of a channel.
    pub(crate) fn painted_cloth(&self) -> Option<Sheet> {
        if self.tab != Tab::CLOTH || !self.tool.paints {
            return None;
        }
        tonus_lab::model::cloth::sheets(self.project.tuning()).ok()?.into_iter().nth(self.chosen.cloth)
    }

    /// The layer whose mask the brush paints and the heat map shows, in place of a channel.
    pub(crate) fn masked_layer(&self) -> Option<&str> {
        Some(self.chosen.layer.as_str()).filter(|name| self.tab == Tab::LAYERS && !name.is_empty())
    }

    pub(crate) fn canvas(&self) -> Canvas {
        let profile = || Canvas::Profile(self.profile().map(str::to_owned));
        self.masked_layer().map_or_else(profile, |name| Canvas::Mask(name.to_owned()))
    }

    /// The channel whose range the brush and the heat map have, and what they call it.
    pub(crate) fn heat_channel(&self) -> (Channel, &'static str) {
        if self.painted_cloth().is_some() {
            return (Channel::Influence, self.chosen.cloth_paint.label());
        }
        self.masked_layer()
            .map_or((self.channel, self.channel.spec().label), |_| (Channel::Influence, "Mask"))
    }

    pub(crate) fn painted_value(&self, bone: &str) -> f32 {
        self.canvas().value(self.project.tuning(), bone, self.channel)
    }

    /// What a pane says that it is about: the profile, a mask or a solo.
    pub(crate) fn pane_detail(&self) -> String {
        if let Some(sheet) = self.painted_cloth() {
            return sheet.name;
        }
        match self.masked_layer().filter(|_| self.shows_heat()) {
            Some(layer) => format!("mask of {layer}"),
            None if self.chosen.is_solo => format!("{}, solo {}", self.chosen.profile, self.chosen.layer),
            None if self.chosen.place.is_some() => format!("{}, at a swept place", self.chosen.profile),
            None => {
                self.profile_in_force().filter(|_| !self.shows_heat()).unwrap_or(self.chosen.profile.clone())
            }
        }
    }

    /// The highest profile that has most of the say at the playhead. A chain's, which is always on, does not count.
    fn profile_in_force(&self) -> Option<String> {
        let take = self.take()?;
        let named = |driver: Driver| match driver.kind {
            DriverKind::Profile => Some(driver.name),
            DriverKind::Rule(rule) if file(&take.shot.tuning).rules[rule].when != Trigger::Always => {
                Some(format!("{}, by a rule", driver.name))
            }
            _ => None,
        };
        take.drivers(self.time().into()).into_iter().filter(|driver| driver.weight >= 0.5).find_map(named)
    }

    /// Where the body on a bone is on the heat map.
    pub(crate) fn heat(&self, bone: &str) -> f32 {
        heat_of(self.heat_channel().0, self.painted_value(bone))
    }
}

/// Where a value is on the heat map, from 0 to 1.
pub fn heat_of(channel: Channel, value: f32) -> f32 {
    let spec = channel.spec();
    ((value - spec.min) / (spec.slider_max - spec.min)).clamp(0.0, 1.0)
}
