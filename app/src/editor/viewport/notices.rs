//! What the viewport says of the take: why there is none, each comparison's figures, and that the character gave up
//! or was reset.

use crate::drawing::Moment;
use crate::editor::widgets::quantity;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Color32, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use glam::Vec3;

use tonus_core::Event;
use tonus_lab::model::scenario::Static;
use tonus_lab::take::{Frame, Take};
use tonus_render::Camera;

/// Points around a plate's text, and between plates.
const PADDING: f32 = 5.0;
/// Points kept clear at the top of a pane, for its title.
const TITLE_ROOM: f32 = 40.0;
/// Points. The longest line of a message in the middle of an empty viewport.
const MESSAGE_WIDTH: f32 = 460.0;
/// Character heights. A wall that stops a limb is no further than this from the hips.
const WALL_REACH: f32 = 0.5;

/// Metres. A taller rig is more often in the wrong unit than a giant.
const USUAL_HEIGHT: f32 = 3.5;
/// Points. A row of the comparisons' table, the width of each of its two figures, and a number's badge.
const ROW: f32 = 14.0;
const FIGURE: f32 = 52.0;
const BADGE: f32 = 8.0;

fn announce(ui: &Ui, rect: Rect, text: &str) {
    let label = ui.interact(rect, ui.make_persistent_id(("notice", text)), Sense::hover());
    label.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
}

/// Text on a plate whose bottom right is at `corner`, wrapped to the area.
fn plate(ui: &Ui, area: Rect, corner: Pos2, text: &str, color: Color32) -> Rect {
    let painter = ui.painter_at(area);
    let galley = painter.layout(text.into(), theme::small(), color, area.width() - 6.0 * PADDING);
    let rect = Align2::RIGHT_BOTTOM.anchor_size(corner, galley.size() + vec2(2.0, 2.0) * PADDING);
    announce(ui, rect, text);
    painter.rect_filled(rect, theme::RADIUS, theme::SCRIM);
    painter.galley(rect.min + vec2(PADDING, PADDING), galley, color);
    rect
}

/// Why the take that was asked for is not on show, if it failed or its stage is slow.
fn why_delayed(shared: &Shared) -> Option<(String, Color32)> {
    let failure =
        shared.simulator.failure().map(|why| (format!("This take cannot be simulated: {why}"), theme::ERROR));
    let generating = |share: f32| (format!("Generating the stage {:.0}%", 100.0 * share), theme::TEXT);
    failure.or(shared.simulator.generating().map(generating))
}

/// Says, in the middle of a viewport that has no take, why it has none.
pub fn why_empty(ui: &Ui, shared: &Shared, area: Rect) {
    let waiting = || shared.stage().map(|_| ("Generating the stage".into(), theme::TEXT));
    let Some((text, color)) = why_delayed(shared).or_else(waiting) else { return };
    let (painter, width) = (ui.painter_at(area), MESSAGE_WIDTH.min(area.width() - 6.0 * PADDING));
    let galley = painter.layout(text.clone(), theme::body(), color, width);
    let rect = Rect::from_center_size(area.center(), galley.size());
    announce(ui, rect, &text);
    painter.galley(rect.min, galley, color);
}

/// Numbers each character of a scenario with comparisons in `pane`, and lists their figures at the left of `area`.
pub fn comparisons(ui: &Ui, shared: &Shared, [area, pane]: [Rect; 2], camera: Camera, moment: &Moment) {
    let take = &moment.drawable.take;
    let Some(analysis) = shared.simulator.analysis().filter(|it| !it.comparisons.is_empty()) else { return };
    let others = moment.others().zip(&analysis.comparisons);
    let others = others
        .filter_map(|((other, frame), metrics)| Some((other.shot.kind.label()?, other, frame, metrics)));
    let mut rows = vec![[String::new(), "stretch".into(), "a step".into()]];
    let everyone = [("this tuning", take, &moment.frame, &analysis.metrics)].into_iter().chain(others);
    for (number, (label, take, frame, metrics)) in (1..).zip(everyone) {
        let (stretch, cost) =
            (format!("{:.1}%", 100.0 * metrics.stretch_share), format!("{:.0} µs", take.step_us));
        rows.push([format!("{number}.  {label}"), stretch, cost]);
        if let Some(seen) = camera.project(badge_place(take, frame), pane.aspect_ratio()) {
            let at = pane.center() + vec2(seen.x, -seen.y) * pane.size() / 2.0 - vec2(0.0, 2.0 * BADGE);
            let (painter, at) =
                (ui.painter_at(pane), at.max(pos2(f32::MIN, pane.top() + TITLE_ROOM + BADGE)));
            if pane.shrink(BADGE).contains(at) {
                painter.circle_filled(at, BADGE, theme::SCRIM);
                painter.text(at, Align2::CENTER_CENTER, number, theme::small(), theme::STRONG);
            }
        }
    }
    table(ui, area, &rows);
}

/// The first row is the heading.
fn table(ui: &Ui, area: Rect, rows: &[[String; 3]]) {
    let painter = ui.painter_at(area);
    let width_of =
        |row: &[String; 3]| painter.layout_no_wrap(row[0].clone(), theme::small(), theme::TEXT).size().x;
    let size = vec2(rows.iter().map(width_of).fold(0.0, f32::max) + 2.0 * FIGURE, rows.len() as f32 * ROW);
    let inner = Rect::from_min_size(area.min + vec2(3.0 * PADDING, TITLE_ROOM + PADDING), size);
    painter.rect_filled(inner.expand(PADDING), theme::RADIUS, theme::SCRIM);
    for (index, [name, stretch, cost]) in rows.iter().enumerate() {
        let row = Rect::from_min_size(inner.min + vec2(0.0, index as f32 * ROW), vec2(size.x, ROW));
        let color = if index == 0 { theme::WEAK } else { theme::STRONG };
        painter.text(row.left_center(), Align2::LEFT_CENTER, name, theme::small(), theme::TEXT);
        for (figure, inset) in [(stretch, FIGURE), (cost, 0.0)] {
            painter.text(
                row.right_center() - vec2(inset, 0.0),
                Align2::RIGHT_CENTER,
                figure,
                theme::small(),
                color,
            );
        }
        if index > 0 {
            announce(ui, row, &format!("{name}: {stretch} stretch, {cost} a step"));
        }
    }
}

/// Over the keyframes' root body, at the character's height: steady however the simulation swings.
fn badge_place(take: &Take, frame: &Frame) -> Vec3 {
    let root = frame.detail().ghost_bodies.first().map_or(Vec3::ZERO, |body| body.position);
    root.with_y(root.y.max(frame.root.position.y + take.shot.ragdoll().height))
}

/// The static that is nearest the hips at `time`, if it is within reach, breakable and still whole.
fn unbroken_wall(take: &Take, time: f64) -> Option<&Static> {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    let hips = frame.detail().bodies.first()?.position;
    let gap = |block: &Static| {
        (block.frame().inverse().point(hips).abs() - Vec3::from(block.half)).max(Vec3::ZERO).length()
    };
    let nearest = take.shot.objects.statics.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let is_near = gap(nearest) < WALL_REACH * take.shot.ragdoll().height;
    let is_whole = !take.breaks().any(|(at, thing, _)| at <= time && thing.name == nearest.name);
    (is_near && is_whole && nearest.breakable.is_some()).then_some(nearest)
}

/// What a rig's file often has wrong, until the project is first saved.
fn doubts(shared: &Shared) -> impl Iterator<Item = String> {
    let (project, tuning) = (&shared.project, shared.project.tuning());
    let is_new = project.file().is_none() && project.sample_name().is_none();
    let height = Some(tuning.ragdoll.height)
        .filter(|height| *height > USUAL_HEIGHT && project.document().project.placement.scale == 1.0);
    let height = height.map(|it| {
        format!("It is {} tall. If that is wrong, set its height in Ragdoll > Rig.", quantity(it, "m"))
    });
    let is_hand = |bone: &&String| {
        let body = project.binding().skeleton.find(bone).and_then(|bone| project.binding().body_of(bone));
        body.and_then(|body| tuning.ragdoll.bodies[body].role.as_ref())
            .is_some_and(|role| role.ends_with("Hand"))
    };
    let held = tuning.equipment.iter().filter(|item| !item.stowed).map(|item| &item.bone).filter(is_hand);
    let crowded = held
        .clone()
        .map(|bone| held.clone().filter(|it| *it == bone).count())
        .max()
        .filter(|count| *count > 1);
    let crowded =
        crowded.map(|count| format!("One hand holds {count} things. Hide the spare ones in Ragdoll > Gear."));
    [height, crowded].into_iter().flatten().filter(move |_| is_new)
}

/// Says, at the bottom right, what a game would be told, whether a hit is being tried, and why the take is an old one.
pub fn events(ui: &Ui, shared: &Shared, area: Rect, take: &Take) {
    let first = |wanted: Event| {
        take.events().find(|(_, event)| **event == wanted).map(|(at, _)| (at, quantity(at as f32, "s")))
    };
    let gave_up = first(Event::GaveUp).map(|(at, time)| {
        let why = match unbroken_wall(take, at) {
            Some(Static { name, .. }) => {
                format!("\"{name}\" held. To break it, raise the path's speed or lower its Strength.")
            }
            None => "the keyframes take the hips through a wall, so it went limp.".into(),
        };
        (format!("Gave up at {time}: {why}"), theme::WARNING)
    });
    let reset = first(Event::Reset).map(|(_, time)| {
        (format!("Reset at {time}: a pose was not a number, or the simulation blew up."), theme::ERROR)
    });
    let trial = shared.chosen.trial.as_ref().map(|trial| {
        let side = trial.side.label.to_lowercase();
        (format!("Trying {} on {} ({side})", trial.reaction, trial.bone), theme::TEXT)
    });
    let to_try = shared
        .project
        .to_try()
        .filter(|_| !shared.display.start_screen)
        .map(|line| format!("Try this: {line}"));
    let advice = shared.driving_hint().map(str::to_owned).or(to_try).map(|text| (text, theme::TEXT));
    let mut corner = area.right_bottom() - vec2(2.0, 2.0) * PADDING;
    let doubts = doubts(shared).map(|text| Some((text, theme::WARNING)));
    for (text, color) in
        [advice, trial, gave_up, reset, why_delayed(shared)].into_iter().chain(doubts).flatten()
    {
        corner.y = plate(ui, area, corner, &text, color).top() - PADDING;
    }
}
