//! Reads a crate's modules, and finds where each name that they use is defined. Unit tests are left out.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::Visit;
use syn::{Item, UseTree};

/// Segments: from the crate's root for a module, and as written for anything else.
pub type Name = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each `use` brings in, by the name that it has here.
    aliases: BTreeMap<String, Name>,
    mentions: Vec<Name>,
}

pub struct Import {
    pub from: Name,
    /// The module that defines the item, whatever re-exports it.
    pub to: Name,
    pub item: String,
}

pub fn imports(source: &Path) -> Vec<Import> {
    let mut modules = BTreeMap::new();
    read(source, Vec::new(), &mut modules);
    let mut seen = BTreeSet::new();
    for (from, module) in &modules {
        for path in &module.mentions {
            seen.extend(resolve(&modules, from, path).map(|(to, item)| (from.clone(), to, item)));
        }
    }
    seen.into_iter().map(|(from, to, item)| Import { from, to, item }).collect()
}

fn read(source: &Path, name: Name, modules: &mut BTreeMap<Name, Module>) {
    let stem = source.join(name.join("/"));
    let files = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
    let file = files.iter().rfind(|file| file.is_file()).unwrap_or_else(|| panic!("no file for {stem:?}"));
    let mut module = Module::default();
    for item in syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items {
        match &item {
            _ if item.to_token_stream().to_string().contains("# [cfg (test)] mod") => {}
            Item::Mod(child) if child.content.is_none() => {
                read(source, [&name[..], &[child.ident.to_string()]].concat(), modules);
            }
            Item::Use(_) => module.visit_item(&item),
            _ => {
                module.visit_item(&item);
                module.find_paths(item.to_token_stream());
            }
        }
    }
    modules.insert(name, module);
}

impl Module {
    fn add_use(&mut self, mut path: Name, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                return self.add_use([path, vec![step.ident.to_string()]].concat(), &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.mentions.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.aliases.insert(alias.unwrap_or(path[path.len() - 1].clone()), path.clone());
        self.mentions.push(path);
    }

    /// Reads tokens, not syntax, so that paths inside macros count.
    fn find_paths(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Name::new(), 0);
        for token in tokens.into_iter().map(Some).chain([None]) {
            match &token {
                Some(TokenTree::Punct(mark)) if mark.as_char() == ':' => colons += 1,
                Some(TokenTree::Ident(word)) if std::mem::take(&mut colons) == 2 => {
                    path.push(word.to_string())
                }
                _ => {
                    self.mentions.extend(Some(std::mem::take(&mut path)).filter(|path| path.len() > 1));
                    match token {
                        Some(TokenTree::Ident(word)) => path.push(word.to_string()),
                        Some(TokenTree::Group(group)) => self.find_paths(group.stream()),
                        _ => {}
                    }
                    colons = 0;
                }
            }
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(Name::new(), &item.tree);
    }
}

/// The module that defines what `path` means in `from`, and the item's name. `None` if it is another crate's.
fn resolve(modules: &BTreeMap<Name, Module>, from: &Name, path: &[String]) -> Option<(Name, String)> {
    let mut place = from.clone();
    for (index, segment) in path.iter().enumerate() {
        let child = [&place[..], std::slice::from_ref(segment)].concat();
        match (segment.as_str(), modules[&place].aliases.get(segment)) {
            ("crate", _) => place.clear(),
            ("super", _) => drop(place.pop()),
            ("self", _) => {}
            _ if modules.contains_key(&child) => place = child,
            (_, Some(alias)) if alias[0] != *segment => {
                return resolve(modules, &place, &[alias, &path[index + 1..]].concat());
            }
            _ => return (index > 0).then(|| (place, segment.clone())),
        }
    }
    Some((place, "*".into()))
}
