//! Choosing clips, and editing the selected ones.

use super::{Change, Framing, Shared};
use std::collections::BTreeSet;
use std::sync::Arc;
use tonus_lab::Document;
use tonus_lab::edit::library::assigned;
use tonus_lab::model::clips::{ClipSettings, Motion};
use tonus_lab::take::Take;

/// The stock scenario that shows a clip which a blend of gaits would not play.
const STRIDE: &str = "stride";

impl Shared {
    /// Plays a clip alone, in the profile that a rule gives it.
    pub(crate) fn choose_clip(&mut self, motion: &Motion) {
        self.stop_driving();
        if self.scenario().is_some_and(|scenario| scenario.gaits.is_some()) {
            self.notice =
                format!("“{}” plays its own blend of clips, so this is “{STRIDE}”.", self.chosen.scenario);
            self.choose_scenario(STRIDE.to_owned());
        }
        let earlier = self.clip_profile();
        (self.chosen.clip, self.framing) = (Some(motion.origin().name.clone()), Some(Framing::Clip));
        self.chosen.clips.clear();
        self.playback.rewind();
        self.follow_clip_profile(earlier);
    }

    /// The profile that a rule plays all through the chosen clip.
    pub(crate) fn clip_profile(&self) -> Option<String> {
        assigned(self.project.tuning()).get(self.motion()?.name()).map(|name| name.to_string())
    }

    /// The profile that the game is taken to have on. One that is chosen as the clip's own is left to its rule, or it
    /// would play on other clips too.
    pub(crate) fn played_profile(&self) -> Option<String> {
        self.profile().map(str::to_owned).filter(|name| Some(name) != self.clip_profile().as_ref())
    }

    /// The take on show, unless it is still that of another profile.
    pub(crate) fn take_of_profile(&self) -> Option<&Take> {
        self.take().filter(|take| self.played_profile().is_none_or(|name| take.shot.profile == Some(name)))
    }

    /// Chooses that profile, so that the values on show are those that play. The `earlier` one gives way to the default.
    pub(crate) fn follow_clip_profile(&mut self, earlier: Option<String>) {
        let usual = self
            .project
            .tuning()
            .default_profile
            .clone()
            .filter(|_| earlier.as_ref() == Some(&self.chosen.profile));
        if let Some(profile) = self.clip_profile().or(usual) {
            self.chosen.profile = profile;
        }
    }

    pub(crate) fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.document().library.motions.iter().map(|motion| motion.name())
    }

    pub(crate) fn is_selected(&self, motion: &Motion) -> bool {
        let key = &motion.origin().name;
        self.chosen.clip.as_ref() == Some(key) || self.chosen.clips.contains(key)
    }

    pub(crate) fn selected_motions(&self) -> impl Iterator<Item = &Arc<Motion>> {
        self.document().library.motions.iter().filter(|motion| self.is_selected(motion))
    }

    pub(crate) fn selected_clips(&self) -> BTreeSet<String> {
        self.selected_motions().map(|motion| motion.name().to_owned()).collect()
    }

    /// Changes how some clips play, or what they are called.
    pub(crate) fn replay_clips(
        &mut self,
        names: BTreeSet<String>,
        label: &'static str,
        edit: impl Fn(&mut ClipSettings) + Send + Sync + 'static,
    ) {
        self.changes.push_back(Change::of_clips(label, move |document| {
            document.edit_clips(&names, &edit);
            document.rebuild_library();
        }));
    }

    /// Changes how the selected clips are sorted, which is quick.
    pub(crate) fn sort_clips(&mut self, label: &str, change: impl FnOnce(&mut Document, &BTreeSet<String>)) {
        let (names, earlier) = (self.selected_clips(), self.clip_profile());
        self.edit_document(label, |document| {
            change(document, &names);
            Ok(())
        });
        if self.clip_profile() != earlier {
            self.follow_clip_profile(earlier);
        }
    }
}
