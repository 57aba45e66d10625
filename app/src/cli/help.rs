//! The examples in `--help`, and shell completions.

use super::{Cli, Failure};
use clap::CommandFactory;

/// Each command's examples, with what they do. The program's own have no command.
const EXAMPLES: &[(&str, &[(&str, &str)])] = &[
    (
        "",
        &[
            ("Open the editor on a rig and a folder of clips", "tonus hero.glb clips/"),
            ("Make a project without the editor", "tonus new hero.glb -o hero.tonus"),
            ("See a punch meet a wall", "tonus render hero.tonus --scenario wall --clip punch -o punch.gif"),
            ("Write what the game loads", "tonus export hero.tonus -o hero.tuning.json"),
        ],
    ),
    (
        "samples",
        &[("Get the mannequin and the other samples to try the commands on", "tonus samples samples")],
    ),
    ("inspect", &[("See which bones and clips were read", "tonus inspect hero.fbx")]),
    ("pose", &[("The bones half a second into a clip", "tonus pose hero.glb --clip run --time 0.5 --json")]),
    (
        "new",
        &[
            ("A rig with a folder of clips", "tonus new hero.fbx clips/ -o hero.tonus"),
            (
                "A capture with Japanese names",
                "tonus new hero.vrm dance.bvh --encoding dance.bvh=Shift_JIS -o hero.tonus",
            ),
        ],
    ),
    ("chain", &[("Let a ponytail swing", "tonus chain hero.tonus ponytail_01 --preset hair")]),
    (
        "cloth",
        &[
            ("A cape that fits the rig", "tonus cloth hero.tonus cape"),
            ("A blue pennant on a pole", "tonus cloth hero.tonus flag --flare 0.1 --color 2850b4"),
        ],
    ),
    (
        "simulate",
        &[
            (
                "How far does a punch get into a wall?",
                "tonus simulate hero.tonus --scenario wall --clip punch",
            ),
            (
                "Softer arms, for this take only",
                "tonus simulate hero.tonus --clip run --set arms.muscle=2 --json",
            ),
        ],
    ),
    (
        "render",
        &[
            (
                "Six moments of a fall",
                "tonus render hero.tonus --scenario drop --profile limp --strip 6 -o drop.png",
            ),
            ("A hit beside its keyframes", "tonus render hero.tonus --scenario hit --view split -o hit.gif"),
        ],
    ),
    (
        "check",
        &[
            ("Fix what can be fixed", "tonus check hero.tonus --fix"),
            ("A report with pictures", "tonus check hero.tonus --html report.html"),
        ],
    ),
    (
        "sweep",
        &[(
            "Two hundred falls on the stage of the scenario hills",
            "tonus sweep hero.tonus --scenario drop --profile limp --stage hills --map falls.png",
        )],
    ),
    (
        "tune",
        &[(
            "A hit that bends the body by 20° and is over in 0.6 s",
            "tonus tune hero.tonus --scenario hit --goal peak_deg=20 recover_s=0.6 --save natural",
        )],
    ),
    (
        "bake",
        &[
            ("A run with its physics, as a loop", "tonus bake hero.tonus --clip run --loop -o run.glb"),
            ("Every clip in one file", "tonus bake hero.tonus --all -o baked.glb"),
            ("A fall for any VRM avatar", "tonus bake hero.tonus --scenario shove -o fall.vrma"),
        ],
    ),
    ("stage", &[("A hillside for an engine", "tonus stage hero.tonus --scenario hillside -o hillside/")]),
    (
        "export-ragdoll",
        &[(
            "The bodies and joints of a corpse",
            "tonus export-ragdoll hero.tonus --profile limp -o ragdoll.glb",
        )],
    ),
    ("export", &[("Into a game's assets", "tonus export hero.tonus -o assets/hero.tuning.json")]),
    ("schema", &[("For a text editor to check tunings with", "tonus schema > tuning.schema.json")]),
    (
        "completions",
        &[
            ("Bash", "tonus completions bash > ~/.local/share/bash-completion/completions/tonus"),
            ("Fish", "tonus completions fish > ~/.config/fish/completions/tonus.fish"),
            ("Zsh, into a folder on $fpath", "tonus completions zsh > ~/.zfunc/_tonus"),
            ("PowerShell", "tonus completions powershell >> $PROFILE"),
        ],
    ),
];

const MORE: &str = "`tonus COMMAND --help` has each command's options and examples.\n\
                    Exit status: 0 on success, 1 when `check` or `sweep` finds errors or `tune` misses its goal, 2 on bad input.";

/// The command line, with its examples.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let header = *command.get_styles().get_header();
    let examples = |name: &str| {
        let (_, examples) = EXAMPLES.iter().find(|(command, _)| *command == name)?;
        let lines: String = examples.iter().map(|(what, line)| format!("\n  # {what}\n  {line}")).collect();
        Some(format!("{header}Examples:{header:#}{lines}"))
    };
    command.after_help(format!("{}\n\n{MORE}", examples("").unwrap_or_default())).mut_subcommands(|command| {
        match examples(command.get_name()) {
            Some(examples) => command.after_help(examples),
            None => command,
        }
    })
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tonus", &mut script);
    String::from_utf8_lossy(&script).trim_end().lines().try_for_each(super::print)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_a_valid_line_of_its_command() {
        for (name, examples) in EXAMPLES {
            for (_, line) in *examples {
                let words = line.split(' ').take_while(|word| !word.starts_with('>'));
                let matches =
                    command().try_get_matches_from(words).unwrap_or_else(|error| panic!("{line}: {error}"));
                assert!(name.is_empty() || matches.subcommand_name() == Some(name), "{line}");
            }
        }
    }
}
