//! The one gesture in progress: a stroke, the drag of a handle, a poke, a drag or a drawing on the map.
//!
//! A gesture is a value of a type that is private to the tool or panel that began it, so no other can read it.

use super::Shared;
use eframe::egui::Context;
use std::any::Any;
use tonus_lab::History;

#[derive(Default)]
pub struct Gesture {
    value: Option<Box<dyn Any>>,
    /// Whether it goes on when the button is let go.
    spans_clicks: bool,
}

/// Stands in for a gesture while its owner works on it.
struct Lent;

impl Gesture {
    pub fn is_active(&self) -> bool {
        self.value.is_some()
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.value.as_ref()?.downcast_ref()
    }

    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.value.as_mut()?.downcast_mut()
    }

    /// Hands the gesture to its owner to complete. A last edit still joins its undo step.
    pub fn take<T: Any>(&mut self) -> Option<T> {
        self.value.take_if(|value| value.is::<T>())?.downcast().ok().map(|value| *value)
    }
}

impl Shared {
    /// Ends any other gesture, and begins one that lasts no longer than the main button is down.
    pub(crate) fn begin_gesture(&mut self, value: impl Any) {
        self.end_gesture();
        self.gesture.value = Some(Box::new(value));
    }

    /// The same, for a gesture of several clicks.
    pub(crate) fn begin_clicks(&mut self, value: impl Any) {
        self.begin_gesture(value);
        self.gesture.spans_clicks = true;
    }

    /// Works on the gesture if it is a `T`. One that is ended meanwhile, as by a refused edit, stays ended.
    pub(crate) fn continue_gesture<T: Any>(&mut self, work: impl FnOnce(&mut Self, &mut T)) {
        let Some(mut value) = self.gesture.take::<T>() else { return };
        self.gesture.value = Some(Box::new(Lent));
        work(self, &mut value);
        if self.gesture.take::<Lent>().is_some() {
            self.gesture.value = Some(Box::new(value));
        }
    }

    /// Drops the gesture, whatever it is. The edits that it has made stay, as one undo step.
    pub(crate) fn end_gesture(&mut self) {
        self.gesture = Gesture::default();
        self.project.end_step();
    }

    /// Drops the gesture, and takes its edits back.
    pub(crate) fn cancel_gesture(&mut self) {
        if let Err(error) = self.project.travel(History::cancel_gesture) {
            self.refuse("The gesture was not taken back", error);
        }
        self.end_gesture();
    }

    pub(super) fn end_gesture_on_release(&mut self, context: &Context) {
        let (is_down, is_any_down) =
            context.input(|input| (input.pointer.primary_down(), input.pointer.any_down()));
        self.gesture.value.take_if(|_| !is_down && !self.gesture.spans_clicks);
        if !is_any_down {
            self.project.end_step();
        }
    }
}
