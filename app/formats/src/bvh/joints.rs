//! The HIERARCHY section.

use super::words::Words;
use crate::error::{Fault, Parsed};
use crate::hierarchy::Node;
use crate::{BoneKind, limits};

/// Three axes each of position, rotation and scale.
const MOST_CHANNELS: usize = 9;

/// One column of the MOTION section.
pub(super) struct Column {
    pub bone: usize,
    pub property: Property,
    /// 0, 1 or 2 for X, Y or Z.
    pub axis: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// Reads up to and including the word MOTION, or to the end of a file that is only a skeleton.
pub(super) fn read(words: &mut Words) -> Parsed<(Vec<Node>, Vec<Column>)> {
    words.keyword("HIERARCHY")?;
    let (mut nodes, mut columns) = (Vec::<Node>::new(), Vec::new());
    let mut open: Option<usize> = None;
    while let Some(word) = words.next() {
        match (word.to_ascii_uppercase().as_str(), open) {
            ("MOTION", None) => break,
            (keyword @ ("ROOT" | "JOINT"), _) | (keyword @ ("END" | "ENDSITE"), Some(_)) => {
                limits::BONES.validate(nodes.len() + 1)?;
                let (name, kind) = match (words.name(), open) {
                    (_, Some(parent)) if keyword.starts_with("END") => {
                        (format!("{}_end", nodes[parent].name), BoneKind::Tip)
                    }
                    ("", _) => (format!("#{}", nodes.len()), BoneKind::Joint),
                    (name, _) => (name.to_owned(), BoneKind::Joint),
                };
                if open.is_some_and(|parent| nodes[parent].kind == Some(BoneKind::Tip)) {
                    return Err(words.invalid("an End Site holds another joint"));
                }
                words.keyword("{")?;
                let parent = open.replace(nodes.len());
                nodes.push(Node { name, parent, kind: Some(kind), ..Node::default() });
            }
            ("OFFSET", Some(bone)) => {
                for value in &mut nodes[bone].rest.translation {
                    *value = words.number("an offset")? as f32;
                }
            }
            ("CHANNELS", Some(bone)) => {
                let count = words.count("a number of channels")?;
                if count > MOST_CHANNELS {
                    return Err(words.invalid(format!(
                        "a joint has {count} channels, and at most {MOST_CHANNELS} exist"
                    )));
                }
                for _ in 0..count {
                    columns.push(column(words, bone)?);
                }
            }
            ("}", Some(bone)) => open = nodes[bone].parent,
            (_, Some(_)) => return Err(words.unexpected(word, "JOINT, End Site, OFFSET, CHANNELS or }")),
            (_, None) => return Err(words.unexpected(word, "ROOT or MOTION")),
        }
    }
    match open {
        Some(bone) => {
            Err(Fault::Truncated(format!("it ends at line {}, inside \"{}\"", words.line, nodes[bone].name)))
        }
        None => Ok((nodes, columns)),
    }
}

fn column(words: &mut Words, bone: usize) -> Parsed<Column> {
    const WANTED: &str = "a channel such as Xposition or Zrotation";
    let word = words.require(WANTED)?;
    let lower = word.to_ascii_lowercase();
    let parsed = lower.split_at_checked(1).and_then(|(axis, property)| {
        let property = match property {
            "position" => Property::Position,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            _ => return None,
        };
        Some(Column { bone, property, axis: "xyz".find(axis)? })
    });
    parsed.ok_or_else(|| words.unexpected(word, WANTED))
}
