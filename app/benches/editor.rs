//! How the editor keeps up: the time from an edit to the whole new take, and its own work on a frame.
//!
//! `cargo bench -p tonus --bench editor`. With `TONUS_RIGS` set, it also runs a rig of 840 bones
//! and 500 clips. There is no window,
//! so a frame is the interface, the scene and the tessellation, and not the graphics driver's work.

use eframe::App;
use eframe::egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, vec2};
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use tonus::editor::Editor;
use tonus_core::Clip;
use tonus_lab::Document;
use tonus_lab::edit::library::assign;
use tonus_lab::model::scenario::{Length, Scenario};
use tonus_lab::take::{Shot, Take, TakeRequest};

const SECONDS: f32 = 5.0;
/// Of each.
const EDITS: usize = 21;
const FRAMES: usize = 301;
const CLIPS: usize = 500;
/// Between looks at whether the editor wants a frame, as a window would give it one.
const NAP: Duration = Duration::from_millis(1);

struct Session {
    context: Context,
    editor: Editor,
}

impl Session {
    /// The editor on a document whose first scenario is five seconds on the floor.
    fn open(mut document: Document, folder: &Path) -> Result<Self, Box<dyn Error>> {
        let (length, file) = (Length::Seconds(SECONDS), folder.join("bench.tonus"));
        document.project.scenarios = vec![Scenario { name: "floor".into(), length, ..Scenario::default() }];
        document.save(&file)?;
        let context = Context::default();
        let mut session = Self { editor: Editor::new(&context, vec![file], true), context };
        session.wait_until(Editor::is_settled);
        Ok(session)
    }

    fn frame(&mut self, keys: &[(Modifiers, Key)]) -> Duration {
        let press = |&(modifiers, key): &(Modifiers, Key)| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        };
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events: keys.iter().map(press).collect(), ..RawInput::default() };
        let started = Instant::now();
        let mut output =
            self.context.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let spent = started.elapsed();
        output.textures_delta.clear();
        spent
    }

    fn wait_until(&mut self, is_done: impl Fn(&Editor) -> bool) {
        while !is_done(&self.editor) {
            std::thread::sleep(NAP);
            if self.context.has_requested_repaint() {
                self.frame(&[]);
            }
        }
    }

    /// Sets a key or undoes it, and gives the time until the whole take is on show, and until its curves are.
    fn edit(&mut self, undoes: bool) -> [Duration; 2] {
        let started = Instant::now();
        self.frame(&[if undoes { (Modifiers::COMMAND, Key::Z) } else { (Modifiers::NONE, Key::K) }]);
        self.wait_until(|editor| {
            let Some((shared, take)) = editor.shared().and_then(|shared| Some((shared, shared.take()?)))
            else {
                return false;
            };
            take.duration() == take.shot.seconds
                && tonus_core::authoring::file(&take.shot.tuning).profiles
                    == shared.document().project.tuning.profiles
        });
        let whole = started.elapsed();
        self.wait_until(Editor::is_settled);
        [whole, started.elapsed()]
    }
}

/// The median and the fastest, in milliseconds. On a busy machine only the fastest means much.
fn summary(times: impl Iterator<Item = Duration>) -> [f64; 2] {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    [times[times.len() / 2], times[0]].map(|time| time.as_secs_f64() * 1e3)
}

fn report(name: &str, document: Document) -> Result<(), Box<dyn Error>> {
    let (bones, bodies) =
        (document.library.rig.skeleton.bone_count(), document.project.tuning.ragdoll.bodies.len());
    let request = TakeRequest { seconds: Some(SECONDS.into()), ..TakeRequest::default() };
    let alone = |_| {
        let started = Instant::now();
        Take::simulate(Shot::new(&document, &request)?).map(|_| started.elapsed())
    };
    let alone = summary((0..EDITS).map(alone).collect::<Result<Vec<_>, _>>()?.into_iter());
    let folder = tempfile::tempdir()?;
    let mut session = Session::open(document, folder.path())?;
    let mut frames = |keys: &[(Modifiers, Key)]| {
        session.frame(keys);
        summary((0..FRAMES).map(|_| session.frame(&[])))
    };
    let workspaces = [
        ("Ragdoll", Key::Num1),
        ("Clips", Key::Num2),
        ("Hits", Key::Num4),
        ("Test", Key::Num5),
        ("Feel", Key::Num3),
    ];
    let workspaces = workspaces
        .map(|(name, key)| (format!("a frame, playing, in {name}"), frames(&[(Modifiers::COMMAND, key)])));
    let echoes = [(Modifiers::SHIFT, Key::T), (Modifiers::SHIFT, Key::O)];
    let with_echoes = frames(&echoes);
    session.frame(&[echoes[0], echoes[1], (Modifiers::NONE, Key::Space)]);
    let edits: Vec<_> = (0..EDITS).map(|edit| session.edit(edit % 2 == 1)).collect();
    let [take, curves] = [0, 1].map(|part| summary(edits.iter().map(|times| times[part])));
    println!("{name}: {bones} bones, {bodies} bodies\n  {:<32}{:>10}{:>12}", "", "median ms", "fastest ms");
    for (what, [median, fastest]) in [
        ("the simulation alone", alone),
        ("an edit to the whole take", take),
        ("an edit to its curves", curves),
        ("with trails and onion skins", with_echoes),
    ]
    .into_iter()
    .chain(workspaces.iter().map(|(name, times)| (&**name, *times)))
    {
        println!("  {what:<32}{median:>10.2}{fastest:>12.2}");
    }
    println!("  an edit takes {:.2} times the simulation alone", take[1] / alone[1]);
    Ok(())
}

/// A rig with [`CLIPS`] copies of its first clip, in groups, all of which a rule plays.
fn with_many_clips(file: &Path, scratch: &Path) -> Result<Document, Box<dyn Error>> {
    let mut rig = tonus_formats::load(file)?;
    let first = rig.clips.first().ok_or("the rig has no clip")?;
    let copy = |index: usize| {
        Clip::new(
            format!("{} {index}", ["attack", "idle", "run", "walk"][index % 4]),
            first.duration(),
            first.tracks().to_vec(),
        )
    };
    rig.clips = (0..CLIPS).map(copy).collect();
    std::fs::write(scratch.join("many.glb"), tonus_formats::write_glb(&rig))?;
    let mut document = Document::open(&scratch.join("many.glb"))?;
    document.group_by_name();
    assign(
        &mut document.project.tuning,
        &rig.clips.iter().map(|clip| clip.name().to_owned()).collect(),
        Some("tight"),
    );
    Ok(document)
}

fn main() -> Result<(), Box<dyn Error>> {
    report("mannequin", tonus::samples::ALL[0].document()?)?;
    if let Some(folder) = std::env::var_os("TONUS_RIGS") {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
        let scratch = tempfile::tempdir()?;
        report(
            "many bones and clips",
            with_many_clips(&folder.join("gltf/recursive_skeletons.glb"), scratch.path())?,
        )?;
    }
    Ok(())
}
