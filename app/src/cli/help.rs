//! The examples in `--help`, and shell completions.

use super::Cli;
use anyhow::Result;
use clap::CommandFactory;

/// What it does, and the line to type.
type Example = (&'static str, &'static str);

/// The program's own.
const FIRST_EXAMPLES: &[Example] = &[
    ("Open the editor on a rig and a folder of clips", "tonus hero.glb clips/"),
    ("Make a project without the editor", "tonus new hero.glb -o hero.tonus"),
    ("See a punch meet a wall", "tonus render hero.tonus --scenario wall --clip punch -o punch.gif"),
    ("Write what the game loads", "tonus export hero.tonus -o hero.tuning.json"),
];

/// Each is shown with the command that it runs.
const EXAMPLES: &[Example] = &[
    ("Get the mannequin and the other samples to try the commands on", "tonus samples samples"),
    ("See which bones and clips were read", "tonus inspect hero.fbx"),
    ("The bones half a second into a clip", "tonus pose hero.glb --clip run --time 0.5 --json"),
    ("A rig with a folder of clips", "tonus new hero.fbx clips/ -o hero.tonus"),
    (
        "A capture with Japanese names",
        "tonus new hero.vrm dance.bvh --encoding dance.bvh=Shift_JIS -o hero.tonus",
    ),
    ("The second character in a file", "tonus new pack.glb --character Archer -o archer.tonus"),
    ("See the roles, and which are in doubt", "tonus roles hero.tonus"),
    ("Correct one, and keep the mapping", "tonus roles hero.tonus --set pelvis=hips -o studio.roles.json"),
    (
        "The same mapping for a clip file",
        "tonus roles hero.tonus --clip-file walk.fbx --load studio.roles.json",
    ),
    ("The hero's feel on another rig", "tonus copy-tuning hero.tonus guard.tonus"),
    ("See each clip's profile, stride and problems", "tonus clips hero.tonus"),
    ("Give some clips a preset", "tonus clips hero.tonus walk run --profile weighty --group locomotion"),
    ("Let a ponytail swing", "tonus chain hero.tonus ponytail_01 --preset hair"),
    ("Find the skirt, and keep it out of the legs", "tonus chain hero.tonus --preset skirt"),
    ("See the meshes, and which are equipment", "tonus equipment hero.tonus"),
    (
        "A set that the game switches to",
        "tonus equipment hero.tonus Sword Shield --set guard --start-with guard",
    ),
    ("A weapon from its own file", "tonus equipment hero.tonus --add axe.fbx --drops-on-death true"),
    ("The rig's own cape as cloth", "tonus cloth hero.tonus cape --mesh Cape"),
    ("A cape that fits the rig", "tonus cloth hero.tonus cape"),
    ("A blue pennant on a pole", "tonus cloth hero.tonus flag --flare 0.1 --color 2850b4"),
    ("How far does a punch get into a wall?", "tonus simulate hero.tonus --scenario wall --clip punch"),
    ("Softer arms, for this take only", "tonus simulate hero.tonus --clip run --set arms.muscle=2 --json"),
    ("Six moments of a fall", "tonus render hero.tonus --scenario drop --profile limp --strip 6 -o drop.png"),
    ("A hit beside its keyframes", "tonus render hero.tonus --scenario hit --view split -o hit.gif"),
    ("Fix what can be fixed", "tonus check hero.tonus --fix"),
    ("A report with pictures", "tonus check hero.tonus --html report.html"),
    (
        "Two hundred falls on the stage of the scenario hills",
        "tonus sweep hero.tonus --scenario drop --profile limp --stage hills --map falls.png",
    ),
    (
        "A hit that bends the body by 20° and is over in 0.6 s",
        "tonus tune hero.tonus --scenario hit --goal peak_deg=20 recover_s=0.6 --save natural",
    ),
    ("A run with its physics, as a loop", "tonus bake hero.tonus --clip run --loop -o run.glb"),
    ("Every clip in one file", "tonus bake hero.tonus --all -o baked.glb"),
    (
        "Every clip as an FBX, for a rig in an engine",
        "tonus bake hero.tonus --all --animation-only --file-per-take -o hero.fbx",
    ),
    ("A fall for any VRM avatar", "tonus bake hero.tonus --scenario shove -o fall.vrma"),
    ("A hillside for an engine", "tonus stage hero.tonus --scenario hillside -o hillside/"),
    ("The bodies and joints of a corpse", "tonus export-ragdoll hero.tonus --profile limp -o ragdoll.glb"),
    ("Into a game's assets", "tonus export hero.tonus -o assets/hero.tuning.json"),
    ("For a text editor to check tunings with", "tonus schema > tuning.schema.json"),
    ("Bash", "tonus completions bash > ~/.local/share/bash-completion/completions/tonus"),
    ("Fish", "tonus completions fish > ~/.config/fish/completions/tonus.fish"),
    ("Zsh, into a folder on $fpath", "tonus completions zsh > ~/.zfunc/_tonus"),
    ("PowerShell", "tonus completions powershell >> $PROFILE"),
];

const MORE: &str = "`tonus COMMAND --help` has each command's options and examples.\n\
                    Exit status: 0 on success, 1 when `check` or `sweep` finds errors or `tune` misses its goal, 2 on bad input.";

/// The command line, with its examples.
pub fn command() -> clap::Command {
    let command = Cli::command();
    let header = *command.get_styles().get_header();
    let text = |examples: &[Example]| {
        let lines: String = examples.iter().map(|(what, line)| format!("\n  # {what}\n  {line}")).collect();
        format!("{header}Examples:{header:#}{lines}")
    };
    command.after_help(format!("{}\n\n{MORE}", text(FIRST_EXAMPLES))).mut_subcommands(|command| {
        let examples = examples_of(command.get_name());
        command.after_help(text(&examples))
    })
}

fn examples_of(command: &str) -> Vec<Example> {
    EXAMPLES.iter().copied().filter(|(_, line)| line.split(' ').nth(1) == Some(command)).collect()
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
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
        let parse = |line: &str| {
            let words = line.split(' ').take_while(|word| !word.starts_with('>'));
            command().try_get_matches_from(words).unwrap_or_else(|error| panic!("{line}: {error}"))
        };
        FIRST_EXAMPLES.iter().for_each(|(_, line)| drop(parse(line)));
        EXAMPLES
            .iter()
            .for_each(|(_, line)| assert_eq!(parse(line).subcommand_name(), line.split(' ').nth(1)));
    }

    #[test]
    fn every_command_has_an_example_and_help_for_each_argument() {
        for command in command().get_subcommands() {
            assert!(!examples_of(command.get_name()).is_empty(), "{command}");
            command
                .get_arguments()
                .for_each(|it| assert!(it.get_help().is_some(), "{command} {}", it.get_id()));
        }
    }
}
