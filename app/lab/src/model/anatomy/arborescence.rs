//! The cheapest tree in a directed graph, by Edmonds' algorithm.

/// That `child` could hang from `parent`, or be a root.
#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub child: usize,
    pub parent: Option<usize>,
    pub cost: f32,
}

/// Per node, the index of its edge. Every node must have an edge that makes it a root.
pub(super) fn cheapest(nodes: usize, edges: &[Edge]) -> Vec<usize> {
    let mut chosen = vec![usize::MAX; nodes];
    for (index, edge) in edges.iter().enumerate() {
        if edges.get(chosen[edge.child]).is_none_or(|best| edge.cost < best.cost) {
            chosen[edge.child] = index;
        }
    }
    // Each circle becomes one node, named by the member at which it was closed.
    let (mut groups, mut walks) = (Vec::from_iter(0..nodes), vec![usize::MAX; nodes]);
    let parent_of = |node: usize| edges[chosen[node]].parent;
    for start in 0..nodes {
        let mut node = Some(start);
        while let Some(at) = node.filter(|&at| walks[at] == usize::MAX) {
            (walks[at], node) = (start, parent_of(at));
        }
        if let Some(first) = node.filter(|&at| walks[at] == start) {
            let circle = std::iter::successors(parent_of(first), |&at| parent_of(at));
            circle.take_while(|&at| at != first).for_each(|at| groups[at] = first);
        }
    }
    let names: Vec<usize> = (0..nodes).filter(|&node| groups[node] == node).collect();
    if names.len() == nodes {
        return chosen;
    }
    let group = |node: usize| names.partition_point(|&name| name < groups[node]);
    let between = |(index, edge): (usize, &Edge)| {
        let (child, parent) = (group(edge.child), edge.parent.map(group));
        (parent != Some(child))
            .then(|| (index, Edge { child, parent, cost: edge.cost - edges[chosen[edge.child]].cost }))
    };
    let (origins, fewer): (Vec<usize>, Vec<Edge>) = edges.iter().enumerate().filter_map(between).unzip();
    for index in cheapest(names.len(), &fewer) {
        chosen[edges[origins[index]].child] = origins[index];
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_is_opened_where_that_costs_least() {
        let edges = [
            (0, None, 9.0),
            (1, None, 9.0),
            (2, None, 9.0),
            (0, Some(1), 1.0),
            (1, Some(0), 2.0),
            (2, Some(1), 5.0),
            (1, Some(2), 1.5),
        ];
        let edges = edges.map(|(child, parent, cost)| Edge { child, parent, cost });
        assert_eq!(cheapest(3, &edges), [3, 6, 2]);
    }
}
