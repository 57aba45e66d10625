//! egui gives its scroll bars no name for a screen reader.

use eframe::egui::accesskit::Role;
use eframe::egui::{Context, FullOutput, Plugin};

pub(super) struct NameScrollBars;

impl Plugin for NameScrollBars {
    fn debug_name(&self) -> &'static str {
        "scroll bar names"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let nodes = output.platform_output.accesskit_update.iter_mut().flat_map(|update| &mut update.nodes);
        nodes
            .filter(|(_, node)| node.role() == Role::ScrollBar)
            .for_each(|(_, node)| node.set_label("Scroll"));
    }
}
