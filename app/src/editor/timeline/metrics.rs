//! The take's figures, beside the timeline. With a pinned take, both takes' figures.

use crate::editor::review::PINNED;
use crate::editor::shared::simulator::Analysis;
use crate::editor::{Shared, theme};
use eframe::egui::{Align2, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use tonus_core::Event;
use tonus_lab::take::Take;

/// Points.
const WIDTH: f32 = 176.0;
const COLUMN: f32 = 62.0;
const ROW_HEIGHT: f32 = 18.0;

/// A recovery that the take's end cuts short is only a lower bound. One that has fallen gets up somewhere else.
fn recovery(take: &Take, seconds: f32) -> (&'static str, String, &'static str) {
    let hits = take.shot.scenario.cues.iter().filter(|cue| cue.action.is_hit());
    let hit = hits.map(|cue| cue.time).fold(f32::MAX, f32::min);
    if let Some((time, _)) = take.events().find(|(time, event)| **event == Event::GotUp && *time as f32 > hit)
    {
        return (
            "Up again in",
            format!("{:.2} s", time as f32 - hit),
            "From the hit until it is back on its feet.",
        );
    }
    let left = take.duration() as f32 - hit;
    let figure = if seconds < left { format!("{seconds:.2} s") } else { format!("> {:.1} s", left.max(0.0)) };
    ("Recovers in", figure, "From the hit until every body stays within 2° of the take without it.")
}

/// Whether the clip steps forward, and nothing carries the character along.
fn is_on_the_spot(analysis: &Analysis) -> bool {
    let scenario = &analysis.drawable.take.shot.scenario;
    let is_carried = scenario.follows_stride
        || scenario.gaits.is_some()
        || scenario.path.keys.iter().any(|key| key.velocity != [0.0; 3]);
    analysis.stride.velocity.length() > 0.0 && !is_carried && !analysis.skids.is_empty()
}

/// Each figure's name, its value with its unit, and its tooltip.
fn figures(analysis: &Analysis) -> Vec<(&'static str, String, String)> {
    let (metrics, take) = (&analysis.metrics, &analysis.drawable.take);
    let length = |metres: f32| {
        if metres < 1.0 { format!("{:.1} cm", metres * 100.0) } else { format!("{metres:.2} m") }
    };
    let worst = format!("{} strays most, by {:.1}°", metrics.worst_bone, metrics.worst_bone_deg);
    let tracking = format!("How far the bodies turn from the keyframes, on average; {worst}.");
    let furthest =
        format!("The furthest that any body gets from its keyframes: here, {}.", metrics.stray_bone);
    let slide = format!(
        "The furthest that a foot slides over the ground in one step: {}. A cycle that plays on the spot slides by its whole stride, so judge it in the scenario “stride”.",
        length(metrics.ground_slide_m)
    );
    let of_hit = analysis.recoil.into_iter().flat_map(|recoil| {
        [
            (
                "Hit bends it",
                format!("{:.1}°", recoil.peak_deg),
                "The furthest that the hit turns any body, against the same take without it.",
            ),
            recovery(take, recoil.recover_s),
            (
                "Overshoot",
                format!("{:.0}%", 100.0 * recoil.overshoot),
                "How far that body swings back past its place, as a share of the peak.",
            ),
        ]
    });
    let of_stagger =
        analysis.recoil.into_iter().filter(|recoil| recoil.stagger_steps > 0).flat_map(|recoil| {
            [
                ("Steps", recoil.stagger_steps.to_string(), "The steps in which it catches itself."),
                (
                    "Knocked back",
                    length(recoil.distance_m),
                    "How far the hips end up from the take without the hit.",
                ),
            ]
        });
    let of_take = [
        ("Off the keys", format!("{:.1}°", metrics.tracking_deg), tracking.as_str()),
        ("Furthest off", length(metrics.stray_m), furthest.as_str()),
        (
            "Foot slide",
            if is_on_the_spot(analysis) { "on the spot".to_owned() } else { length(metrics.ground_slide_m) },
            slide.as_str(),
        ),
        (
            "Feet off keys",
            metrics.following_slide_m.map_or("–".to_owned(), length),
            "The furthest that a planted foot strays from its keyframes. It is not measured while the character is limp, let go or balancing.",
        ),
        (
            "Sinks in",
            length(metrics.penetration_m),
            "The deepest that any body is inside the floor or a wall.",
        ),
        (
            "Joint gap",
            length(metrics.stretch_m),
            "The widest that a joint is pulled apart. The mesh never shows it.",
        ),
        (
            "End speed",
            length(metrics.jitter_mps) + "/s",
            "How fast the bodies move in the last half second: near 0 if they have come to rest.",
        ),
    ];
    of_stagger
        .chain(of_hit)
        .chain(of_take)
        .map(|(name, figure, help)| (name, figure, help.to_owned()))
        .collect()
}

/// Points, with a second column for a pinned take.
pub fn width(shared: &Shared) -> f32 {
    if shared.pinned.is_some() { WIDTH + COLUMN } else { WIDTH }
}

pub fn show(ui: &mut Ui, shared: &Shared) {
    let Some(analysis) = shared.simulator.analysis() else { return };
    let pinned = shared.pinned.as_deref().map(figures);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        if pinned.is_some() {
            row(ui, "Take", Some("A"), "B").on_hover_text("A is the pinned take, and B follows your edits.");
        }
        for (name, figure, help) in figures(analysis) {
            let earlier = pinned.iter().flatten().find(|(found, ..)| *found == name);
            row(ui, name, earlier.map(|(_, figure, _)| figure.as_str()), &figure).on_hover_text(help);
        }
    });
}

fn row(ui: &mut Ui, name: &str, pinned: Option<&str>, figure: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let was = pinned.map(|pinned| format!(", pinned {pinned}")).unwrap_or_default();
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name} {figure}{was}")));
    let (painter, right) = (ui.painter(), rect.right_center() - vec2(8.0, 0.0));
    painter.text(rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, name, theme::body(), theme::WEAK);
    for (inset, text, color) in [(0.0, figure, theme::STRONG), (COLUMN + 6.0, pinned.unwrap_or(""), PINNED)] {
        painter.text(right - vec2(inset, 0.0), Align2::RIGHT_CENTER, text, theme::body(), color);
    }
    response
}
