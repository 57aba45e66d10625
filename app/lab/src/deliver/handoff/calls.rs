//! The calls that the handoff page shows, in each engine's language.
//!
//! Each engine has a file of topics, each under a line `== Topic`. `NAME` stands for a name in quotes. A topic that is
//! missing is the plug-in's own business. A line that starts with `[layers]` is shown only if the tuning has layers.

use crate::model::engine::Engine;

#[derive(Clone, Copy)]
pub(super) struct Calls {
    pub engine: Engine,
    pub has_layers: bool,
}

/// Whether a character moves the cursor, begins an escape sequence, or changes the order in which text is shown.
pub fn steers_display(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl Calls {
    /// Its language, and its files of topics. The first that has a topic counts.
    fn source(self) -> (&'static str, [&'static str; 2]) {
        let (c, csharp) = (include_str!("c.txt"), include_str!("csharp.txt"));
        match self.engine {
            Engine::Godot => ("gdscript", [include_str!("godot.txt"), ""]),
            Engine::Unity => ("csharp", [include_str!("unity.txt"), csharp]),
            Engine::Unreal => ("cpp", [include_str!("unreal.txt"), c]),
            Engine::Bevy => ("rust", [include_str!("bevy.txt"), ""]),
            Engine::C => ("c", [c, ""]),
            Engine::CSharp => ("csharp", [csharp, ""]),
            Engine::Rust => ("rust", [include_str!("rust.txt"), ""]),
        }
    }

    /// A topic's text, without its last line break.
    pub fn text(self, topic: &str) -> Option<String> {
        let topics = self.source().1.into_iter().flat_map(|file| file.split("== "));
        let text = topics.filter_map(|it| it.split_once('\n')).find(|it| it.0.trim_end() == topic)?.1;
        let shown = |line: &'static str| {
            line.strip_prefix("[layers] ").map_or(Some(line), |it| self.has_layers.then_some(it))
        };
        Some(Vec::from_iter(text.trim_end().lines().filter_map(shown)).join("\n"))
    }

    /// A block of code, and a blank line.
    pub fn block(self, text: &str, name: &str) -> String {
        format!(
            "```{}\n{}\n```\n\n",
            self.source().0,
            text.replace("NAME", &format!("\"{}\"", self.escaped(name)))
        )
    }

    /// A name as the language spells it between quotes, with nothing left in it that Markdown or HTML could act on.
    fn escaped(self, name: &str) -> String {
        let escape = |letter: char| match (letter, self.source().0) {
            ('\\' | '"', _) => format!("\\{letter}"),
            _ if !steers_display(letter) && !"`<".contains(letter) => letter.to_string(),
            (_, "rust") => letter.escape_unicode().to_string(),
            (_, "c" | "cpp") => letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            _ => format!("\\u{:04x}", u32::from(letter)),
        };
        name.chars().map(escape).collect()
    }

    /// A name as code that cannot break out of a table's cell. Two backticks alone would open a longer span.
    pub fn code(self, name: &str) -> String {
        format!("`{}`", if name.is_empty() { "\"\"".into() } else { self.escaped(name).replace('|', "\\|") })
    }
}
