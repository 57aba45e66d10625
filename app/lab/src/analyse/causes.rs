//! Why a take leaves its keyframes, in an animator's words.

use crate::model::anatomy::{Part, Role, Side};
use crate::model::profiles::feet;
use crate::model::scenario::Action;
use crate::take::{CharacterKind, FLOOR, Frame, Take};
use glam::Vec3;
use tonus_core::authoring::{Ragdoll, Rigid, Shape, file};
use tonus_core::{Contact, Event};

/// Degrees under which a body looks as if it is on its keyframes.
const NOTICEABLE_DEG: f32 = 2.0;
/// Seconds for which a switch of profile, a reset or a contact still explains what is seen.
const RECENT_SECONDS: f64 = 0.3;
/// Metres at size 1. A contact further than this from everything known is with something else.
const TOUCH_DISTANCE: f32 = 0.1;
/// Of each kind of cause, so that the answer stays one line.
const MOST_OF_A_KIND: usize = 2;

/// A body as an animator calls it, "left forearm", and its joint, "left elbow".
pub(crate) fn body_words(ragdoll: &Ragdoll, body: usize) -> (String, String) {
    let Some(body) = ragdoll.bodies.get(body) else { return Default::default() };
    let (side, (part, joint)) = match body.role.as_deref().and_then(Role::from_name) {
        Some(Role::Sided(side, part)) => {
            (if side == Side::Left { "left " } else { "right " }, part_words(part))
        }
        Some(Role::UpperChest) => ("", ("upper chest", "upper chest")),
        Some(role) if Role::TRUNK.contains(&role) => ("", (role.name(), role.name())),
        _ => ("", (body.bone.as_str(), body.bone.as_str())),
    };
    (format!("{side}{part}"), format!("{side}{joint}"))
}

impl Take {
    fn words(&self, body: usize) -> (String, String) {
        body_words(self.shot.ragdoll(), body)
    }

    /// Whether a contact is a foot's with the ground, which is rarely news.
    pub fn is_footing(&self, contact: &Contact) -> bool {
        let role = self.shot.library.roles.get(contact.bone).copied().flatten();
        let is_from_below = contact.normal[1] > std::f32::consts::FRAC_1_SQRT_2;
        let body = self.binding.body_of(contact.bone);
        let is_paw = || body.is_some_and(|body| feet(self.shot.ragdoll()).contains(&body));
        is_from_below && (matches!(role, Some(Role::Sided(_, Part::Foot | Part::Toes))) || is_paw())
    }

    /// The name of what is nearest to a contact.
    fn touched(&self, contact: &Contact, frame: &Frame, time: f64) -> &str {
        let (objects, point) = (&self.shot.objects, Vec3::from(contact.point));
        let from_box = |frame: Rigid, center: Vec3, half: Vec3| {
            ((frame.inverse().point(point) - center).abs() - half).max_element().abs()
        };
        let from_shape = |frame: Rigid, shape: &Shape| {
            let (corners, radius) = shape.corners();
            let low = corners.iter().copied().fold(Vec3::INFINITY, Vec3::min);
            let high = corners.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
            from_box(frame, low.midpoint(high), (high - low) / 2.0 + radius)
        };
        let statics = objects.statics.iter();
        let statics = statics.map(|it| (it.name.as_str(), from_box(it.frame(), Vec3::ZERO, it.half.into())));
        let props = objects.props.iter().zip(&frame.props);
        let props = props.map(|(prop, frame)| (prop.name.as_str(), from_shape(*frame, &prop.shape)));
        let platform =
            objects.platform.iter().map(|it| ("platform", from_shape(it.path.at(time), &it.shape())));
        let near = |other: &&Take| other.shot.kind == CharacterKind::Carrier || other.shot.kind.is_company();
        let unknown =
            self.others.iter().find(near).and_then(|other| other.shot.kind.label()).unwrap_or("stage");
        let floor = (FLOOR, (point.y - self.shot.floor.solid).abs());
        let ground = self.shot.stage.as_ref().map_or(floor, |stage| stage.nearest(point));
        let others = [ground, (unknown, TOUCH_DISTANCE * self.binding.size)];
        let things = statics
            .chain(props)
            .chain(platform)
            .chain(others)
            .chain(self.shot.levels.nearest(point, TOUCH_DISTANCE * self.binding.size));
        things.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(unknown, |(name, _)| name)
    }

    /// What has happened to the whole character, and still shows at `time`.
    fn happenings(&self, time: f64) -> Vec<String> {
        let since = |then: f64, seconds: f64| (0.0..=seconds).contains(&(time - then));
        let (cues, mut told) = (&self.shot.cues, Vec::new());
        let get_ups =
            cues.iter().filter(|cue| matches!(cue.action, Action::GetUp { .. } | Action::StandUp {}));
        let got_up = get_ups.map(|cue| f64::from(cue.time)).filter(|&then| then <= time).fold(-1.0, f64::max);
        let is_still_down = |then: f64| got_up < then && then <= time;
        if self.shot.release.is_some() && is_still_down(0.0) {
            told.push("let go, with nothing holding it up".to_owned());
        }
        told.extend(self.events().filter_map(|(then, event)| match event {
            Event::GaveUp if is_still_down(then) => {
                Some("gave up: the keyframes go through a wall".to_owned())
            }
            Event::Reset if since(then, RECENT_SECONDS) => Some("reset to its keyframes".to_owned()),
            _ => None,
        }));
        for cue in cues {
            let then = f64::from(cue.time);
            match &cue.action {
                Action::React { reaction: name, bone, .. } | Action::Poke { reaction: name, bone, .. } => {
                    let lasts = file(&self.shot.tuning).reactions.get(name).is_some_and(|reaction| {
                        since(then, f64::from(reaction.hold_s + reaction.recovery_s) + RECENT_SECONDS)
                            || (reaction.collapse.is_some() && is_still_down(then))
                    });
                    let body = self.shot.bone(bone).ok().and_then(|bone| self.binding.body_of(bone));
                    if lasts {
                        told.push(format!("hit on the {} ({name})", self.words(body.unwrap_or(0)).0));
                    }
                }
                Action::Hit { bone, point, .. } if since(then, 2.0 * RECENT_SECONDS) => {
                    let body = self
                        .shot
                        .hit_bone(bone, point.is_some())
                        .ok()
                        .and_then(|bone| self.binding.body_of(bone));
                    told.push(format!("hit on the {}", self.words(body.unwrap_or(0)).0));
                }
                Action::Drag { bone, .. } if since(then, cue.action.seconds().into()) => {
                    told.push(format!("{bone} is dragged"));
                }
                Action::Limp { .. } if is_still_down(then) => told.push("gone limp".to_owned()),
                Action::GetUp { fade_s, .. } if since(then, f64::from(*fade_s)) => {
                    told.push("getting up".to_owned());
                }
                _ => {}
            }
        }
        told.extend(self.owners(time)[1].map(|it| crate::take::behaviour_label(it).to_lowercase()));
        let switches = self.switches.iter().filter(|it| it.time > 0.0 && since(it.time, RECENT_SECONDS));
        told.extend(
            switches.map(|it| format!("{} switched {}", it.profile, if it.on { "on" } else { "off" })),
        );
        told.dedup();
        told
    }

    /// Why the worst of these bodies is where it is at `time`: "left hand on the wall; left elbow at full strength".
    pub fn explain(&self, time: f64, bodies: &[usize]) -> String {
        self.explain_after(None, time, bodies)
    }

    /// The same, to follow a clause whose subject is the body `named`.
    pub(crate) fn explain_after(&self, named: Option<usize>, time: f64, bodies: &[usize]) -> String {
        let mut frame = Frame::default();
        self.frame(time, &mut frame);
        let angles: Vec<f32> = frame.deviations().collect();
        let chosen = bodies.iter().filter_map(|&body| Some((body, *angles.get(body)?)));
        let Some((worst, angle)) = chosen.max_by(|a, b| a.1.total_cmp(&b.1)) else { return String::new() };
        // Joints between a body and the worst one. The nearest causes are the likeliest.
        let remoteness = |body: usize| {
            let apart = |from, to| {
                self.binding.chain(from).filter(move |&it| self.binding.chain(to).all(|on| on != it))
            };
            apart(body, worst).count() + apart(worst, body).count()
        };
        let nearest = |mut causes: Vec<(usize, String)>| {
            causes.sort_by_cached_key(|(body, _)| remoteness(*body));
            causes.dedup();
            causes.into_iter().take(MOST_OF_A_KIND).map(|(_, words)| words)
        };
        let contacts = |footings: bool| -> Vec<(usize, String)> {
            let contacts = self.contacts(time).filter(|contact| self.is_footing(contact) == footings);
            let told = |contact: &Contact| {
                let body = self.binding.body_of(contact.bone)?;
                Some((body, format!("{} on the {}", self.words(body).0, self.touched(contact, &frame, time))))
            };
            contacts.filter_map(told).collect()
        };
        let joints = frame.detail().states.iter().enumerate().filter_map(|(body, state)| {
            let strain = match (state.at_limit, state.saturated) {
                (true, true) => "at its limit and at full strength",
                (true, false) => "at its limit",
                (false, true) => "at full strength",
                (false, false) => return None,
            };
            Some((body, format!("{} {strain}", self.words(body).1)))
        });
        let mut touching = contacts(false);
        touching.extend(contacts(true).into_iter().filter(|(body, _)| remoteness(*body) <= 1));
        let mut causes = self.happenings(time);
        causes.extend(nearest(touching).chain(nearest(joints.collect())));
        if !causes.is_empty() {
            return causes.join("; ");
        }
        let subject = if named == Some(worst) { "it".to_owned() } else { self.words(worst).0 };
        let recent = self.events().filter(|(then, _)| (0.0..=RECENT_SECONDS).contains(&(time - then)));
        let knocks = recent.filter_map(|(then, event)| match event {
            Event::Contact(contact) if !self.is_footing(contact) => Some((then, contact)),
            _ => None,
        });
        if let Some((then, contact)) = knocks.last().filter(|_| angle >= NOTICEABLE_DEG) {
            self.frame(then, &mut frame);
            return format!("{subject} springs back after the {}", self.touched(contact, &frame, then));
        }
        match (angle < NOTICEABLE_DEG, self.shot.scenario.wind.is_some()) {
            (true, _) => "on its keyframes".to_owned(),
            (false, true) => format!("{subject} swings in the wind, and nothing is in its way"),
            (false, false) => {
                format!("{subject} lags or swings with its own weight, and nothing is in its way")
            }
        }
    }
}

/// The part, and the joint at its root.
fn part_words(part: Part) -> (&'static str, &'static str) {
    match part {
        Part::Shoulder => ("collar", "collar"),
        Part::UpperArm => ("upper arm", "shoulder"),
        Part::LowerArm => ("forearm", "elbow"),
        Part::Hand => ("hand", "wrist"),
        Part::UpperLeg => ("thigh", "hip"),
        Part::LowerLeg => ("shin", "knee"),
        Part::Foot => ("foot", "ankle"),
        Part::Toes => ("toes", "toe joint"),
        Part::Eye => ("eye", "eye"),
    }
}
