//! Imports point one way: no two modules of a folder need each other, directly or by way of others.
//! A module may use the items of its own ancestors.

mod modules;

use modules::{Import, imports};
use petgraph::Graph;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each imports only from those before it.
const LAB_LAYERS: [&str; 5] = ["model", "edit", "take", "analyse", "deliver"];

fn repository() -> PathBuf {
    Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../..").canonicalize().unwrap()
}

/// The `src` of every library in or below a folder.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let own = folder.join("src/lib.rs").is_file().then(|| folder.join("src"));
    let children = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    own.into_iter()
        .chain(children.filter(|child| !child.ends_with("target")).flat_map(|child| sources(&child)))
        .collect()
}

/// The folder in which an import crosses from one module to another, and those two.
fn crossing(Import { from, to, .. }: &Import) -> Option<(&[String], &str, &str)> {
    let depth = from.iter().zip(to).position(|(from, to)| from != to)?;
    Some((&from[..depth], &from[depth], &to[depth]))
}

/// Each cycle, as text that names the items which tie it.
fn cycles(source: &Path) -> Vec<String> {
    let imports = imports(source);
    let mut folders = BTreeMap::<_, BTreeMap<_, BTreeSet<&str>>>::new();
    for import in &imports {
        if let Some((folder, from, to)) = crossing(import) {
            folders.entry(folder).or_default().entry((from, to)).or_default().insert(&import.item);
        }
    }
    let mut found = Vec::new();
    for (folder, arrows) in folders {
        let mut graph = Graph::<&str, ()>::new();
        let names: BTreeSet<&str> = arrows.keys().flat_map(|&(from, to)| [from, to]).collect();
        let nodes: BTreeMap<_, _> = names.into_iter().map(|name| (name, graph.add_node(name))).collect();
        graph.extend_with_edges(arrows.keys().map(|(from, to)| (nodes[from], nodes[to])));
        for cycle in petgraph::algo::tarjan_scc(&graph).into_iter().filter(|cycle| cycle.len() > 1) {
            let ties = arrows
                .iter()
                .filter(|((from, to), _)| cycle.contains(&nodes[from]) && cycle.contains(&nodes[to]));
            let ties: Vec<_> =
                ties.map(|((from, to), items)| format!("  {from} -> {to}: {items:?}")).collect();
            found.push(format!(
                "a cycle in {}\n{}",
                source.join(folder.join("/")).display(),
                ties.join("\n")
            ));
        }
    }
    found
}

#[test]
fn no_crate_has_a_cycle() {
    let sources: Vec<_> =
        ["app", "assets", "core"].iter().flat_map(|top| sources(&repository().join(top))).collect();
    assert!(sources.len() >= 10, "{sources:?}");
    let cycles: Vec<_> = sources.iter().flat_map(|source| cycles(source)).collect();
    assert!(cycles.is_empty(), "\n{}", cycles.join("\n").replace('"', ""));
}

#[test]
fn the_labs_layers_import_only_from_those_before_them() {
    let rank = |name: &str| {
        LAB_LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("{name} is no layer"))
    };
    let upward: Vec<_> = imports(&repository().join("app/lab/src"))
        .iter()
        .filter(|import| matches!(crossing(import), Some(([], from, to)) if rank(from) < rank(to)))
        .map(|Import { from, to, item }| format!("{} -> {}::{item}", from.join("::"), to.join("::")))
        .collect();
    assert!(upward.is_empty(), "\n{}", upward.join("\n"));
}

#[test]
fn a_cycle_is_found_through_a_folder_a_re_export_and_a_macro() {
    let cycles = cycles(&repository().join("tests/imports/tangle"));
    assert_eq!(cycles.len(), 1);
    assert!(cycles[0].ends_with("\n  hen -> nest: {\"Egg\"}\n  nest -> hen: {\"Hen\"}"), "{}", cycles[0]);
}
