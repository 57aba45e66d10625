//! The bone tree. Only the rows in view are laid out, so its cost hardly grows with the rig.

use crate::editor::widgets::{self, ListRow, icons};
use crate::editor::{Shared, theme};
use eframe::egui::{Color32, Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use std::collections::BTreeSet;
use tonus_core::authoring::Binding;
use tonus_render::heat_color;

/// Points per level, and the share of the row that indents may take: a long chain must leave room for names.
const INDENT: f32 = 9.0;
const MAX_INDENT_SHARE: f32 = 0.36;
const ARROW_WIDTH: f32 = 12.0;

/// How the user has arranged the tree.
#[derive(Default)]
pub struct BoneTree {
    search: String,
    shows_every_bone: bool,
    folded: BTreeSet<String>,
    /// The active bone that was last scrolled into view.
    revealed: Option<String>,
}

#[derive(Debug, PartialEq)]
struct Row {
    bone: usize,
    depth: usize,
    has_children: bool,
}

fn own_body(binding: &Binding, bone: usize) -> Option<usize> {
    binding.body_of(bone).filter(|&body| binding.bodies[body].bone == bone)
}

impl BoneTree {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        widgets::heading(ui, "Bones", |ui| {
            let options = [
                (false, "Bodies", "Lists only the bones that have a body."),
                (true, "All", "Lists every bone."),
            ];
            let (_, choice) = widgets::segmented(ui, 96.0, Some(self.shows_every_bone), &options);
            self.shows_every_bone = choice.unwrap_or(self.shows_every_bone);
        });
        let search = ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text("Search")
                .desired_width(f32::INFINITY)
                .margin(vec2(8.0, 3.0)),
        );
        widgets::name(&search, "Search bones");

        let binding = shared.project.binding().clone();
        let rows = self.rows(&binding, shared);
        widgets::well(ui, |ui| {
            let active = shared.selection.active();
            let bone = active
                .filter(|_| active != self.revealed.as_deref())
                .and_then(|name| binding.skeleton.find(name));
            self.revealed = active.map(str::to_owned);
            let scroll = widgets::revealing(
                ScrollArea::vertical(),
                ui,
                rows.iter().position(|row| Some(row.bone) == bone),
            );
            scroll.show_rows(ui, ListRow::HEIGHT, rows.len(), |ui, in_view| {
                in_view.for_each(|index| self.show_row(ui, shared, &binding, &rows, index));
            });
        });
    }

    fn rows(&self, binding: &Binding, shared: &Shared) -> Vec<Row> {
        let skeleton = &binding.skeleton;
        let search = self.search.trim().to_lowercase();
        if search.is_empty() {
            let nodes: Vec<_> = match self.shows_every_bone {
                true => skeleton.parents().iter().copied().enumerate().collect(),
                false => binding.bodies.iter().map(|body| (body.bone, body.parent)).collect(),
            };
            return tree_rows(&nodes, |bone| self.folded.contains(&skeleton.names()[bone]));
        }
        let matches = |&bone: &usize| {
            let role = shared.project.role(bone).map_or("", |role| role.name());
            [&skeleton.names()[bone], role].iter().any(|text| text.to_lowercase().contains(&search))
        };
        (0..skeleton.bone_count())
            .filter(matches)
            .map(|bone| Row { bone, depth: 0, has_children: false })
            .collect()
    }

    fn show_row(&mut self, ui: &mut Ui, shared: &mut Shared, binding: &Binding, rows: &[Row], index: usize) {
        let (row, names) = (&rows[index], binding.skeleton.names());
        let (name, body) = (&names[row.bone], own_body(binding, row.bone));
        let heat = body.filter(|_| shared.shows_heat()).map(|_| heat_color(shared.heat(name)));
        let indent = ARROW_WIDTH + (row.depth as f32 * INDENT).min(ui.available_width() * MAX_INDENT_SHARE);
        let response = ListRow {
            icon_color: heat.map(|[red, green, blue]| Color32::from_rgb(red, green, blue)),
            minor: body.is_none(),
            indent: indent - 4.0,
            ..ListRow::new(
                if body.is_some() { icons::BODY } else { icons::BONE },
                name,
                "",
                shared.selection.contains(name),
            )
        }
        .show(ui);
        if response.clicked() {
            let modifiers = ui.input(|input| input.modifiers);
            let anchor =
                rows.iter().position(|row| Some(names[row.bone].as_str()) == shared.selection.active());
            match anchor.filter(|_| modifiers.shift) {
                Some(anchor) => {
                    rows[anchor.min(index)..=anchor.max(index)]
                        .iter()
                        .for_each(|row| shared.selection.add(&names[row.bone]));
                }
                None => shared.selection.click(name, modifiers.command),
            }
            self.revealed = shared.selection.active().map(str::to_owned);
        }
        if row.has_children {
            let middle = response.rect.left_center() + vec2(indent - ARROW_WIDTH / 2.0 + 1.0, 0.0);
            let rect = Rect::from_center_size(middle, vec2(ARROW_WIDTH, ListRow::HEIGHT));
            let (arrow, is_folded) =
                (ui.interact(rect, response.id.with("fold"), Sense::click()), self.folded.contains(name));
            arrow.widget_info(|| WidgetInfo::selected(Role::Button, true, is_folded, format!("Fold {name}")));
            let color = if arrow.hovered() { theme::STRONG } else { theme::FAINT };
            icons::paint(
                ui.painter(),
                if is_folded { icons::FOLDED } else { icons::UNFOLDED },
                middle,
                color,
            );
            if arrow.clicked() && !self.folded.remove(name) {
                self.folded.insert(name.clone());
            }
        }
    }
}

/// Nodes depth first. Each is a bone, and the index of its parent among the nodes.
fn tree_rows(nodes: &[(usize, Option<usize>)], is_folded: impl Fn(usize) -> bool) -> Vec<Row> {
    let top = nodes.len();
    let mut children = vec![Vec::new(); top + 1];
    nodes.iter().enumerate().for_each(|(node, (_, parent))| children[parent.unwrap_or(top)].push(node));
    let mut pending: Vec<(usize, usize)> = children[top].iter().rev().map(|&node| (node, 0)).collect();
    let mut rows = Vec::new();
    while let Some((node, depth)) = pending.pop() {
        let bone = nodes[node].0;
        rows.push(Row { bone, depth, has_children: !children[node].is_empty() });
        if !is_folded(bone) {
            pending.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_follow_their_parents_and_close_up_under_a_folded_bone() {
        let nodes = [(10, None), (11, Some(0)), (12, Some(0)), (13, Some(1)), (14, Some(2))];
        let listed: Vec<_> =
            tree_rows(&nodes, |bone| bone == 12).iter().map(|row| (row.bone, row.depth)).collect();
        assert_eq!(listed, [(10, 0), (11, 1), (13, 2), (12, 1)]);
    }
}
