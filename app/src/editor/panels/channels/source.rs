//! Where a value comes from.

use crate::editor::Shared;
use crate::editor::drivers;
use crate::editor::shared::heat_of;
use crate::editor::theme;
use crate::editor::widgets::{self, quantity};
use eframe::egui::{Button, Rect, RichText, Ui, lerp};
use tonus_core::authoring::Channel;
use tonus_lab::model::profiles::always_on;
use tonus_lab::take::{Driver, DriverKind};

/// The layers that a value falls through, from the bottom.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Default,
    Base,
    /// The default profile, under one of a higher priority.
    Below,
    /// The profile's value for every body.
    Profile,
    /// The profile's value for this body.
    Body,
}

/// The default profile, if the chosen one lies over it.
fn below(shared: &Shared) -> Option<&str> {
    let tuning = shared.project.tuning();
    let (name, priority) =
        (tuning.default_profile.as_deref()?, |name: &str| Some(tuning.profiles.get(name)?.priority));
    (priority(name)? < priority(shared.profile()?)?).then_some(name)
}

impl Source {
    pub fn of(shared: &Shared, body: usize, channel: Channel) -> Self {
        let (tuning, bone) = (shared.project.tuning(), shared.project.bone_of(body));
        let values = tuning.profiles.get(&shared.chosen.profile).map(|profile| &profile.values);
        if values.is_some_and(|values| values.own(bone, channel).is_some()) {
            Self::Body
        } else if values.is_some_and(|values| values.get(bone, channel).is_some()) {
            Self::Profile
        } else if below(shared).is_some_and(|name| tuning.profiles[name].values.get(bone, channel).is_some())
        {
            Self::Below
        } else if tuning.base.get(bone, channel).is_some() {
            Self::Base
        } else {
            Self::Default
        }
    }

    /// Fits the inspector's narrow column.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Base => "base",
            Self::Below => "below",
            Self::Profile => "profile",
            Self::Body => "body",
        }
    }

    pub fn explanation(self, profile: &str) -> String {
        match self {
            Self::Default => "Nothing sets it, so it has the channel's default.".into(),
            Self::Base => format!("From the base values, because “{profile}” leaves it unset."),
            Self::Below => {
                format!("From the default profile, because “{profile}” lies over that and leaves it unset.")
            }
            Self::Profile => format!("Set for every body in “{profile}”."),
            Self::Body => format!("Set body by body in “{profile}”."),
        }
    }
}

/// A value at the playhead that is not the one on the bar, because something else has the say.
pub struct Live {
    value: f32,
    pub tag: &'static str,
    pub explanation: String,
}

impl Live {
    pub fn of(shared: &Shared, channel: Channel, bodies: &[usize]) -> Option<Self> {
        let take = shared.take_of_profile()?;
        let is_other = |driver: &Driver| match driver.kind {
            DriverKind::Profile | DriverKind::Rule(_) => {
                driver.name != shared.chosen.profile && Some(driver.name.as_str()) != below(shared)
            }
            _ => true,
        };
        let sources = take.sources(shared.time().into(), bodies, channel).into_iter();
        let mut others = sources.filter_map(|(value, driver)| Some((value, driver.filter(is_other)?)));
        let (value, driver) = others.next()?;
        let whose = if bodies.len() > 1 {
            format!(" on {} of these bodies", 1 + others.count())
        } else {
            String::new()
        };
        let explanation = format!(
            "At the playhead it comes from {}{whose}: {}.",
            drivers::in_words(take, &driver),
            quantity(value, channel.spec().unit)
        );
        Some(Self { value, tag: drivers::tag(&driver), explanation })
    }

    /// A tick under a channel's bar.
    pub fn mark(&self, ui: &Ui, bar: Rect, channel: Channel) {
        let x = lerp(bar.x_range().shrink(2.0), heat_of(channel, self.value));
        ui.painter().vline(x, bar.bottom() - 5.0..=bar.bottom(), (2.5, theme::WARNING));
    }
}

/// Names the profile that the bars edit, and another that takes its place at some time in the take.
pub fn say_what_is_edited(ui: &mut Ui, shared: &mut Shared) {
    let tuning = shared.project.tuning();
    let own = shared.profile().and_then(|name| tuning.profiles.get(name)).map_or(i32::MIN, |it| it.priority);
    let rivals = |name: &&String| {
        **name != shared.chosen.profile
            && always_on(tuning).all(|on| on != *name)
            && tuning.profiles.get(*name).is_some_and(|it| it.priority >= own)
    };
    let take = shared.take_of_profile();
    let rival = take.and_then(|take| take.switches.iter().map(|it| &it.profile).find(rivals)).cloned();
    let Some(rival) = rival else {
        widgets::note(
            ui,
            shared.profile().map_or("The base values, under every profile".to_owned(), |name| {
                format!("In the profile “{name}”")
            }),
        );
        return;
    };
    let text =
        RichText::new(format!("“{rival}” takes over in this take. Edit that")).small().color(theme::WARNING);
    let help = format!("These bars are those of “{}”.", shared.chosen.profile);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        if ui.add(Button::new(text).frame(false).truncate()).on_hover_text(help).clicked() {
            shared.chosen.profile = rival;
        }
    });
}
