//! What the pointer does on the map. A drag is only a draft until it ends, and then it is one edit.

use super::{View, decimetres};
use crate::editor::Shared;
use crate::editor::panels::stage::feature::{Drawn, Feature};
use crate::editor::panels::stage::sweep::explanation;
use crate::editor::panels::stage::{StagePanel, open_result, place_character};
use crate::editor::widgets::{Pointer, pointer};
use eframe::egui::{CursorIcon, Pos2, Response, Ui, Vec2};
use tonus_lab::model::scenario::{Place, StageSetup};
use tonus_lab::stage::spline;

/// Points: how near a mark a press takes it, and how far the pointer moves before a press is a drag.
const GRAB: f32 = 7.0;
const DRAG_AFTER: f32 = 5.0;

/// The gesture of several clicks that draws a feature.
pub struct Drawing {
    pub feature: Feature,
    pub points: Vec<[f32; 2]>,
    /// Whether the button went down on the map.
    is_pressed: bool,
}

impl Drawing {
    pub fn new(feature: Feature) -> Self {
        Self { feature, points: Vec::new(), is_pressed: false }
    }

    /// Adds a point, and says whether that ends the drawing, as the second of a double click does.
    fn click(&mut self, view: View, pointer: Pos2) -> bool {
        let Self { feature, points, .. } = self;
        let is_last = points.last().is_some_and(|&last| view.on_screen(last).distance(pointer) < DRAG_AFTER);
        points.extend((!is_last).then(|| view.tidy(view.under(pointer))));
        *feature == Feature::Lake || (is_last && points.len() >= feature.least_points())
    }
}

/// The gesture of any other press.
#[derive(Clone, Copy)]
struct Press {
    from: Pos2,
    target: Target,
    is_drag: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// The index of a place in the sweep's results.
    Failure(usize),
    Point(Drawn, usize),
    /// The chosen feature, between its points.
    Line(Drawn),
    Character,
    Ground,
}

/// Acts on this frame's events, and gives the stage as it would be if the drag under way ended now.
pub fn work(
    ui: &Ui,
    shared: &mut Shared,
    panel: &mut StagePanel,
    response: &Response,
    view: View,
    stage: &StageSetup,
) -> Option<StageSetup> {
    let in_view = view.rect.intersect(ui.clip_rect());
    for event in pointer::events(ui, |point, _| ui.is_enabled() && pointer::is_exposed(ui, in_view, point)) {
        match (event, shared.gesture.get_mut::<Drawing>()) {
            (Pointer::Press(_), Some(drawing)) => drawing.is_pressed = true,
            (Pointer::Press(from), None) => {
                shared.begin_gesture(Press {
                    from,
                    target: target_at(shared, panel, view, stage, from),
                    is_drag: false,
                });
            }
            (Pointer::Move(pos), _) => {
                let press = shared.gesture.get_mut::<Press>().into_iter();
                press.for_each(|press| press.is_drag |= press.from.distance(pos) > DRAG_AFTER);
            }
            (Pointer::Release(pos), Some(drawing)) => {
                if std::mem::take(&mut drawing.is_pressed) && drawing.click(view, pos) {
                    finish_drawing(shared, panel);
                }
            }
            (Pointer::Release(pos), None) => _ = release(shared, panel, view, pos),
        }
    }
    if let Some(&press) = shared.gesture.get::<Press>() {
        let (pointer, mut draft) = (ui.pointer_latest_pos()?, stage.clone());
        return press.is_drag.then(|| press.apply(view, pointer, &mut draft)).map(|()| draft);
    }
    hover(ui, shared, panel, response, target_at(shared, panel, view, stage, response.hover_pos()?));
    None
}

fn hover(ui: &Ui, shared: &mut Shared, panel: &StagePanel, response: &Response, target: Target) {
    ui.set_cursor_icon(if target == Target::Ground {
        CursorIcon::Crosshair
    } else {
        CursorIcon::PointingHand
    });
    let help = match target {
        Target::Failure(index) => {
            panel.sweeper.sweep(shared).and_then(|it| it.results.get(index)).map(explanation)
        }
        Target::Point(drawn, _) if panel.chosen != Some(drawn) => {
            Some(format!("Click to choose {}.", drawn.name()))
        }
        Target::Point(drawn, _) => {
            Some(format!("A point of {}. Drag to move it; right-click to delete it.", drawn.name()))
        }
        Target::Line(_) => Some("Drag to move it all; click to add a point.".to_owned()),
        Target::Character | Target::Ground => None,
    };
    if let Some(help) = help {
        response.clone().on_hover_text_at_pointer(help);
    }
    if let (Target::Point(drawn, index), true) = (target, response.secondary_clicked()) {
        shared.edit_stage("Delete point", |stage| {
            drawn.edit(&mut stage.recipe, |points| _ = points.remove(index))
        });
    }
}

fn target_at(shared: &Shared, panel: &StagePanel, view: View, stage: &StageSetup, pointer: Pos2) -> Target {
    if shared.gesture.get::<Drawing>().is_some() {
        return Target::Ground;
    }
    let results = panel.sweeper.sweep(shared).into_iter().flat_map(|sweep| sweep.results.iter().enumerate());
    let failures = results
        .filter(|(_, it)| !it.faults.is_empty())
        .map(|(index, it)| (Target::Failure(index), it.place.at));
    let points = Drawn::all(&stage.recipe).flat_map(|drawn| {
        let handles = drawn.handles(&stage.recipe, panel.chosen == Some(drawn));
        handles.map(move |(index, at)| (Target::Point(drawn, index), at))
    });
    let marks = [(Target::Character, stage.place.at)].into_iter().chain(failures).chain(points);
    let marks =
        marks.map(|(target, at)| (target, view.on_screen(at).distance(pointer))).filter(|it| it.1 < GRAB);
    let is_on_line = |drawn: &Drawn| {
        let curve = drawn.points(&stage.recipe).map(spline).unwrap_or_default();
        curve.into_iter().any(|at| view.on_screen(at.into()).distance(pointer) < GRAB)
    };
    let nearest = marks.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(target, _)| target);
    nearest.or_else(|| panel.chosen.filter(is_on_line).map(Target::Line)).unwrap_or(Target::Ground)
}

/// Adds what has been drawn, and chooses it.
pub fn finish_drawing(shared: &mut Shared, panel: &mut StagePanel) {
    let Some(Drawing { feature, points, .. }) = shared.gesture.take() else { return };
    shared.edit_stage(&format!("Draw {}", feature.name()), |stage| {
        panel.chosen = Some(feature.add(&mut stage.recipe, points));
    });
}

fn release(shared: &mut Shared, panel: &mut StagePanel, view: View, pointer: Pos2) -> Option<()> {
    let (press, mut edited) = (shared.gesture.take::<Press>()?, shared.stage()?.clone());
    press.apply(view, pointer, &mut edited);
    match press.target {
        Target::Failure(index) => open_result(shared, panel.sweeper.sweep(shared)?.results.get(index)),
        Target::Point(drawn, _) | Target::Line(drawn) => {
            let label =
                if press.is_drag { format!("Move {}", drawn.feature.name()) } else { "Add point".into() };
            panel.chosen = Some(drawn);
            shared.edit_stage(&label, |stage| *stage = edited);
        }
        Target::Character if press.is_drag => place_character(shared, "Turn character", edited.place),
        Target::Character | Target::Ground => {
            panel.chosen = None;
            place_character(shared, "Place character", edited.place);
        }
    }
    Some(())
}

impl Press {
    fn apply(self, view: View, pointer: Pos2, stage: &mut StageSetup) {
        let (from, to) = (view.under(self.from), view.under(pointer));
        let shift = |point: &mut [f32; 2]| *point = decimetres(Vec2::from(*point) + view.within(to) - from);
        let facing_from = |at: [f32; 2]| {
            let way = to - Vec2::from(at);
            Place {
                at,
                facing: way.x.atan2(way.y).to_degrees().round().rem_euclid(360.0) + 0.0,
                height: None,
            }
        };
        match (self.target, self.is_drag) {
            (Target::Point(drawn, index), true) => {
                drawn.edit(&mut stage.recipe, |points| points.get_mut(index).into_iter().for_each(shift))
            }
            (Target::Line(drawn), true) => {
                drawn.edit(&mut stage.recipe, |points| points.iter_mut().for_each(shift))
            }
            (Target::Line(drawn), false) => {
                drawn.edit(&mut stage.recipe, |points| insert(points, view.tidy(to)))
            }
            (Target::Character, true) => stage.place = facing_from(stage.place.at),
            (Target::Ground, true) => stage.place = facing_from(view.tidy(from)),
            (Target::Character | Target::Ground, false) => stage.place.at = view.tidy(from),
            (Target::Point(..), false) | (Target::Failure(_), _) => {}
        }
    }
}

/// Puts a point between the two neighbours that it lengthens the line least between.
fn insert(points: &mut Vec<[f32; 2]>, point: [f32; 2]) {
    let detour = |after: &usize| {
        let [a, b, new] = [points[after - 1], points[*after], point].map(Pos2::from);
        a.distance(new) + new.distance(b) - a.distance(b)
    };
    if let Some(index) = (1..points.len()).min_by(|a, b| detour(a).total_cmp(&detour(b))) {
        points.insert(index, point);
    }
}
