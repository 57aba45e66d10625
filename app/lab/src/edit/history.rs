//! Undo and redo. Each step keeps the whole document, so undoing restores it exactly.

use crate::Document;
use std::sync::Arc;

/// Steps kept. A project is tens of kilobytes, and the source files are shared between steps.
const MAX_STEPS: usize = 1000;

#[derive(Debug, Clone)]
struct State {
    /// What the edit that led here did, in the user's words.
    label: String,
    document: Document,
    revision: u64,
}

/// A line of the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step<'a> {
    /// Empty for the document as it was opened.
    pub label: &'a str,
    /// Whether it is what the file holds.
    pub is_saved: bool,
}

/// A document and its past.
#[derive(Debug, Clone)]
pub struct History {
    past: Vec<State>,
    present: State,
    future: Vec<State>,
    /// Whether further edits with the present label belong to the same step.
    gesture_open: bool,
    saved: u64,
    last_revision: u64,
}

impl History {
    /// Starts with nothing to undo and nothing unsaved.
    pub fn new(document: Document) -> Self {
        let present = State { label: String::new(), document, revision: 0 };
        Self {
            past: Vec::new(),
            present,
            future: Vec::new(),
            gesture_open: false,
            saved: 0,
            last_revision: 0,
        }
    }

    pub fn document(&self) -> &Document {
        &self.present.document
    }

    /// Differs for every different state, so that a caller can tell when to simulate again.
    pub fn revision(&self) -> u64 {
        self.present.revision
    }

    /// Makes one undo step, unless nothing changed.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Document)) {
        self.end_gesture();
        self.continue_gesture(label, change);
        self.end_gesture();
    }

    /// Part of a drag or a stroke: all parts with one label up to [`end_gesture`](Self::end_gesture) are one step.
    pub fn continue_gesture(&mut self, label: &str, change: impl FnOnce(&mut Document)) {
        let mut document = self.present.document.clone();
        change(&mut document);
        let holds_it = |state: &State| {
            document.project == state.document.project
                && Arc::ptr_eq(&document.library, &state.document.library)
        };
        if holds_it(&self.present) {
            return;
        }
        let joins = self.gesture_open && self.present.label == label;
        // A gesture that comes back to where it began leaves no step.
        if let Some(beginning) = self.past.pop_if(|state| joins && holds_it(state)) {
            (self.present, self.gesture_open) = (beginning, false);
            return;
        }
        self.last_revision += 1;
        let edited = State { label: label.to_owned(), document, revision: self.last_revision };
        let earlier = std::mem::replace(&mut self.present, edited);
        if !joins {
            self.past.push(earlier);
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
        }
        self.future.clear();
        self.gesture_open = true;
    }

    pub fn end_gesture(&mut self) {
        self.gesture_open = false;
    }

    /// Ends the gesture, and takes back what it has changed so far. That cannot be redone.
    pub fn cancel_gesture(&mut self) {
        if let Some(beginning) = self.past.pop_if(|_| self.gesture_open) {
            self.present = beginning;
        }
        self.end_gesture();
    }

    /// What undoing would take back.
    pub fn undo_label(&self) -> Option<&str> {
        (!self.past.is_empty()).then_some(&self.present.label)
    }

    /// What redoing would do again.
    pub fn redo_label(&self) -> Option<&str> {
        self.future.last().map(|state| state.label.as_str())
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, later));
        }
    }

    /// Every state that undo and redo can reach, oldest first.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let states = self.past.iter().chain([&self.present]).chain(self.future.iter().rev());
        states.map(|state| Step { label: &state.label, is_saved: state.revision == self.saved })
    }

    /// The present's place among the [`steps`](Self::steps).
    pub fn position(&self) -> usize {
        self.past.len()
    }

    /// Undoes or redoes as far as one of the [`steps`](Self::steps).
    pub fn go_to(&mut self, position: usize) {
        (position..self.position()).for_each(|_| self.undo());
        (self.position()..position.min(self.past.len() + self.future.len())).for_each(|_| self.redo());
    }

    pub fn mark_saved(&mut self) {
        self.end_gesture();
        self.saved = self.present.revision;
    }

    /// Whether the document differs from the one that was opened or last saved.
    pub fn has_unsaved_edits(&self) -> bool {
        self.saved != self.present.revision
    }
}
