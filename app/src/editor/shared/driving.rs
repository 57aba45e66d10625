//! Playing the character from the keyboard. The take grows as it is played, and becomes a scenario at the end.

use super::playback::LONGEST_FRAME;
use super::{Framing, Shared};
use eframe::egui::{Context, Event, Key};
use glam::{Quat, Vec3};
use tonus_core::Limb;
use tonus_lab::model::scenario::{Action, Cue, Order, PathKey, Scenario};
use tonus_lab::take::{Live, TakeRequest};

/// Each key, with its way on the screen: X is right, and −Z away.
const WAYS: [([Key; 2], Vec3); 4] = [
    ([Key::W, Key::ArrowUp], Vec3::NEG_Z),
    ([Key::S, Key::ArrowDown], Vec3::Z),
    ([Key::A, Key::ArrowLeft], Vec3::NEG_X),
    ([Key::D, Key::ArrowRight], Vec3::X),
];
const STRIKES: [(Key, Limb); 3] =
    [(Key::J, Limb::LeftHand), (Key::K, Limb::RightHand), (Key::L, Limb::RightFoot)];

pub(super) struct Drive {
    /// Of the project. An edit ends the run.
    revision: u64,
    /// Seconds. The playhead is held to it.
    time: f32,
    /// Whether any key has been used.
    has_moved: bool,
    way: Vec3,
    is_running: bool,
    strikes: Vec<Limb>,
}

impl Shared {
    pub(crate) fn is_driving(&self) -> bool {
        self.drive.is_some()
    }

    /// What the keys do, while they have the character.
    pub(crate) fn driving_hint(&self) -> Option<&'static str> {
        let take = self.take().filter(|_| self.is_driving())?;
        Some(match take.shot.scenario.balance {
            Some(_) => "W A S D: walk     J and K: strike     L: kick     Esc: stop, and keep it",
            None => "W A S D: walk     With Shift: run     Esc: stop, and keep the run",
        })
    }

    /// A character that stands by itself is taken over at the playhead. Any other starts a run of its own.
    pub(crate) fn start_driving(&mut self) {
        let Some(mut scenario) = self.scenario() else { return };
        let time = if scenario.balance.is_some() { self.cue_time() } else { 0.0 };
        if scenario.balance.is_some() {
            let is_played = |cue: &Cue| {
                matches!(cue.action, Action::Order(Order::Steer { .. } | Order::Strike { point: None, .. }))
            };
            scenario.cues.retain(|cue| cue.time < time || !is_played(cue));
        } else {
            let turn = [scenario.path.keys.first().map_or(0.0, |key| key.turn[0]), 0.0, 0.0];
            scenario.path.keys = vec![PathKey { turn, ..PathKey::default() }];
            scenario.gaits.get_or_insert_default();
            // A wall that was placed for the clip stays where it is.
            if let Some(take) = self
                .take()
                .filter(|take| take.shot.scenario.name == scenario.name && scenario.stage.is_none())
            {
                let walls = take.shot.objects.statics.iter().skip(scenario.objects(None).statics.len());
                scenario.statics.extend(walls.cloned());
            }
            (scenario.cues, scenario.release, scenario.follows_stride, scenario.wall_in_reach) =
                Default::default();
            (scenario.expect, scenario.approved) = Default::default();
        }
        let mut document = self.document().clone();
        document.project.scenarios.insert(0, scenario);
        let request = TakeRequest { place: None, ..self.request() };
        if let Err(error) = self.simulator.go_live(&document, &request, time) {
            return self.refuse("The character cannot be driven", error);
        }
        let revision = self.project.history().revision();
        self.drive = Some(Drive {
            revision,
            time,
            has_moved: false,
            way: Vec3::ZERO,
            is_running: false,
            strikes: Vec::new(),
        });
        self.playback.rewind();
        self.notice.clear();
        (self.playback.time, self.playback.playing, self.display.follow) = (time, true, true);
        (self.chosen.trial, self.display.sheet, self.display.start_screen, self.framing) =
            (None, None, false, None);
    }

    pub(crate) fn stop_driving(&mut self) {
        let Some(drive) = self.drive.take() else { return };
        let run = self.take().filter(|_| drive.has_moved).map(Live::scenario);
        self.simulator.end_live();
        self.project.end_step();
        match run {
            Some(run) if run.balance.is_some() => {
                self.edit_scenario("Drive", |it| (it.cues, it.length) = (run.cues, run.length))
            }
            Some(run) => {
                let run = Scenario { name: "my run".into(), about: String::new(), ..run };
                let Some(name) =
                    self.try_edit("Drive", "The run was not kept", |project| project.add_scenario(run))
                else {
                    return;
                };
                self.notice = format!("The run is kept as the scenario “{name}”. Undo drops it.");
                (self.chosen.scenario, self.framing) = (name, Some(Framing::Clip));
            }
            None => {}
        }
        self.playback.rewind();
    }

    /// Takes this frame's keys, before they can be shortcuts.
    pub(crate) fn listen_to_driver(&mut self, context: &Context) {
        let Some(drive) = self.drive.as_mut().filter(|_| !context.text_edit_focused()) else { return };
        let mut lets_go = false;
        let way: Vec3 = context.input_mut(|input| {
            input.events.retain(|event| {
                let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return true };
                let strike = STRIKES.iter().find(|(own, _)| *own == key && !modifiers.command);
                drive.strikes.extend(strike.filter(|_| !repeat).map(|it| it.1));
                lets_go |= key == Key::Escape;
                modifiers.command
                    || key != Key::Escape
                        && strike.is_none()
                        && WAYS.iter().all(|(keys, _)| !keys.contains(&key))
            });
            drive.is_running = input.modifiers.shift;
            let is_down =
                |keys: &[Key; 2]| !input.modifiers.command && keys.iter().any(|key| input.key_down(*key));
            WAYS.iter().filter(|(keys, _)| is_down(keys)).map(|(_, way)| *way).sum()
        });
        drive.way = Quat::from_rotation_y(self.camera.yaw) * way;
        drive.has_moved |= way != Vec3::ZERO || !drive.strikes.is_empty();
        if lets_go {
            self.stop_driving();
        }
    }

    /// Plays on by `elapsed` seconds of real time. It says whether the keyboard still has the character.
    pub(super) fn drive_on(&mut self, elapsed: f32) -> bool {
        let Some(drive) = &mut self.drive else { return false };
        drive.time +=
            if self.playback.playing { elapsed.min(LONGEST_FRAME) * self.playback.speed } else { 0.0 };
        self.playback.time = drive.time;
        let played = self.simulator.play_live(|live, take| {
            live.steer(take, std::mem::take(&mut drive.way), drive.is_running);
            for limb in std::mem::take(&mut drive.strikes) {
                if take.shot.scenario.balance.is_some() {
                    live.order(take, Order::Strike { limb, point: None });
                }
            }
            live.play_to(take, drive.time.into())
        });
        if played.is_err() || drive.revision != self.project.history().revision() {
            self.stop_driving();
        }
        if let Err(error) = played {
            self.refuse("The run has ended", error);
        }
        self.is_driving()
    }
}
