//! The clips that an `AnimationTree` blends. It tells nobody, so its nodes are walked with their parameters.

use super::Heard;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationTree,
};
use godot::prelude::*;

/// Below this, a clip does not show.
const LEAST_WEIGHT: f32 = 1e-3;

struct Walk<'a> {
    tree: &'a Gd<AnimationTree>,
    heard: &'a mut Vec<Heard>,
}

pub(super) fn listen(tree: &Gd<AnimationTree>, heard: &mut Vec<Heard>) {
    if let Some(root) = tree.get_tree_root() {
        Walk { tree, heard }.node(root.upcast(), "parameters", 1.0);
    }
}

impl Walk<'_> {
    fn parameter<T: FromGodot>(&self, path: &str, name: &str) -> Option<T> {
        self.tree.get(&format!("{path}/{name}")).try_to_relaxed().ok()
    }

    fn child(
        &mut self,
        node: Option<Gd<impl Inherits<AnimationNode>>>,
        path: &str,
        name: impl std::fmt::Display,
        weight: f32,
    ) {
        if let Some(node) = node.filter(|_| weight > LEAST_WEIGHT) {
            self.node(node.upcast(), &format!("{path}/{name}"), weight);
        }
    }

    fn node(&mut self, node: Gd<AnimationNode>, path: &str, weight: f32) {
        if let Ok(clip) = node.clone().try_cast::<AnimationNodeAnimation>() {
            let seconds = self.parameter(path, "current_position").unwrap_or_default();
            self.heard.push(Heard { name: clip.get_animation(), seconds, speed: 1.0, weight });
        } else if let Ok(machine) = node.clone().try_cast::<AnimationNodeStateMachine>() {
            let Some(playback) = self.parameter::<Gd<AnimationNodeStateMachinePlayback>>(path, "playback")
            else {
                return;
            };
            // The state that it is going to counts for more.
            for (name, share) in [(playback.get_current_node(), 1.0), (playback.get_fading_from_node(), 0.5)]
            {
                self.child(
                    machine.has_node(&name).then(|| machine.get_node(&name)).flatten(),
                    path,
                    name,
                    weight * share,
                );
            }
        } else if let Ok(line) = node.clone().try_cast::<AnimationNodeBlendSpace1D>() {
            let at: f32 = self.parameter(path, "blend_position").unwrap_or_default();
            let offsets = Vec::from_iter(
                (0..line.get_blend_point_count()).map(|it| line.get_blend_point_position(it) - at),
            );
            let nearest =
                |side: f32| offsets.iter().map(|it| it * side).filter(|it| *it >= 0.0).min_by(f32::total_cmp);
            for (point, &offset) in
                (0..).zip(&offsets).filter(|(_, it)| nearest(it.signum()) == Some(it.abs()))
            {
                let share = nearest(-offset.signum())
                    .filter(|_| offset != 0.0)
                    .map_or(1.0, |other| other / (other + offset.abs()));
                self.child(line.get_blend_point_node(point), path, point, weight * share);
            }
        } else if let Ok(plane) = node.clone().try_cast::<AnimationNodeBlendSpace2D>() {
            for (point, share) in
                shares_in(&plane, self.parameter(path, "blend_position").unwrap_or_default())
            {
                self.child(plane.get_blend_point_node(point), path, point, weight * share);
            }
        } else if let Ok(graph) = node.try_cast::<AnimationNodeBlendTree>() {
            let links = Vec::from_iter(
                graph.get("node_connections").try_to::<VarArray>().unwrap_or_default().iter_shared(),
            );
            self.inputs(&graph, &links, path, &"output".into(), weight);
        }
    }

    /// `links` are threes: a node, one of its inputs, and the node that feeds that.
    fn inputs(
        &mut self,
        graph: &Gd<AnimationNodeBlendTree>,
        links: &[Variant],
        path: &str,
        name: &StringName,
        weight: f32,
    ) {
        let Some(node) = graph.get_node(name).filter(|_| weight > LEAST_WEIGHT) else { return };
        let own = format!("{path}/{name}");
        let number = |name| self.parameter::<f32>(&own, name).unwrap_or_default();
        let share =
            |input: usize| match (node.get_class().to_string().trim_start_matches("AnimationNode"), input) {
                ("Blend2", _) => 1.0 - (number("blend_amount") - input as f32).abs(),
                ("Blend3", _) => 1.0 - (number("blend_amount") + 1.0 - input as f32).abs(),
                ("Add2", 1) | ("Add3", 2) => number("add_amount"),
                ("Add3", 0) => -number("add_amount"),
                ("Sub2", 1) => 0.0,
                ("OneShot", _) => {
                    [[1.0, 0.0], [0.5, 1.0]][usize::from(number("active") != 0.0)][input.min(1)]
                }
                ("Transition", _) => f32::from(number("current_index") == input as f32),
                _ => 1.0,
            };
        // A filter keeps the first input on the bones that it leaves out.
        let share = |input| share(input).max(if input == 0 && node.is_filter_enabled() { 0.5 } else { 0.0 });
        let fed = links
            .as_chunks::<3>()
            .0
            .iter()
            .filter(|[to, ..]| to.try_to_relaxed().ok().as_ref() == Some(name));
        let fed = fed.filter_map(|[_, input, from]| {
            Some((from.try_to_relaxed().ok()?, share(input.try_to::<u32>().ok()? as usize)))
        });
        for (from, share) in Vec::<(StringName, f32)>::from_iter(fed) {
            self.inputs(graph, links, path, &from, weight * share);
        }
        self.node(node, &own, weight);
    }
}

/// The corners of the triangle that a position is in, or else the nearest point.
fn shares_in(plane: &Gd<AnimationNodeBlendSpace2D>, at: Vector2) -> Vec<(i32, f32)> {
    let way = |point| plane.get_blend_point_position(point) - at;
    let inside = (0..plane.get_triangle_count()).find_map(|triangle| {
        let points = [0, 1, 2].map(|corner| plane.clone().get_triangle_point(triangle, corner));
        let areas =
            [0, 1, 2].map(|corner| way(points[(corner + 1) % 3]).cross(way(points[(corner + 2) % 3])));
        let shares = areas.map(|area| area / areas.iter().sum::<f32>());
        shares.iter().all(|share| *share >= -LEAST_WEIGHT).then(|| points.into_iter().zip(shares).collect())
    });
    let nearest =
        || (0..plane.get_blend_point_count()).min_by(|&a, &b| way(a).length().total_cmp(&way(b).length()));
    inside.unwrap_or_else(|| Vec::from_iter(nearest().map(|point| (point, 1.0))))
}
