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
        if document.project == self.document().project
            && Arc::ptr_eq(&document.library, &self.document().library)
        {
            return;
        }
        self.last_revision += 1;
        let joins = self.gesture_open && self.present.label == label;
        let earlier = std::mem::replace(
            &mut self.present,
            State { label: label.to_owned(), document, revision: self.last_revision },
        );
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

    pub fn mark_saved(&mut self) {
        self.end_gesture();
        self.saved = self.present.revision;
    }

    /// Whether the document differs from the one that was opened or last saved.
    pub fn has_unsaved_edits(&self) -> bool {
        self.saved != self.present.revision
    }
}
