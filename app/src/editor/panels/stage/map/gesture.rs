//! What the pointer does on the map. A drag is only a draft until it ends, and then it is one edit.

use super::{Lens, decimetres};
use crate::editor::State;
use crate::editor::landscaping::{Drawn, Feature};
use crate::editor::panels::stage::sweep::explanation;
use eframe::egui::{CursorIcon, Event, PointerButton, Pos2, Response, Ui, Vec2};
use tonus_lab::land::spline;
use tonus_lab::model::scenario::{Place, Setting};

/// Points: how near a mark a press takes it, and how far the pointer moves before a press is a drag.
const GRAB: f32 = 7.0;
const DRAG_AFTER: f32 = 5.0;

#[derive(Clone, Copy)]
pub struct Press {
    from: Pos2,
    hold: Hold,
    is_drag: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// A sweep's visit.
    Failure(usize),
    Point(Drawn, usize),
    /// The chosen feature, between its points.
    Line(Drawn),
    Character,
    Ground,
}

/// Acts on this frame's events, and gives the stage as it would be if the drag under way ended now.
pub fn work(ui: &Ui, state: &mut State, response: &Response, lens: Lens, stage: &Setting) -> Option<Setting> {
    let is_exposed_at = |point| {
        ui.is_enabled()
            && lens.rect.intersect(ui.clip_rect()).contains(point)
            && !ui.any_popup_open()
            && ui.layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
    };
    // Going by events keeps a gesture whole even if it began and ended within one slow frame.
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                let press = || Press { from: pos, hold: hold_at(state, lens, stage, pos), is_drag: false };
                state.landscaping.map.press = is_exposed_at(pos).then(press);
            }
            Event::PointerMoved(pos) => {
                let press = state.landscaping.map.press.iter_mut();
                press.for_each(|press| press.is_drag |= press.from.distance(pos) > DRAG_AFTER);
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                if let Some(press) = state.landscaping.map.press.take() {
                    release(state, lens, press, pos);
                }
            }
            _ => {}
        }
    }
    if let Some(press) = state.landscaping.map.press {
        let (pointer, mut draft) = (ui.pointer_latest_pos()?, stage.clone());
        let is_moving = press.is_drag && state.landscaping.drawing.is_none();
        return is_moving.then(|| press.apply(lens, pointer, &mut draft)).map(|()| draft);
    }
    hover(ui, state, response, hold_at(state, lens, stage, response.hover_pos()?));
    None
}

fn hover(ui: &Ui, state: &mut State, response: &Response, hold: Hold) {
    ui.set_cursor_icon(if hold == Hold::Ground { CursorIcon::Crosshair } else { CursorIcon::PointingHand });
    let help = match hold {
        Hold::Failure(index) => state.swept().and_then(|it| it.sweep.visits.get(index)).map(explanation),
        Hold::Point(drawn, _) if state.landscaping.chosen != Some(drawn) => {
            Some(format!("Click to choose {}.", drawn.name()))
        }
        Hold::Point(drawn, _) => {
            Some(format!("A point of {}. Drag to move it; right-click to delete it.", drawn.name()))
        }
        Hold::Line(_) => Some("Drag to move it all; click to add a point.".to_owned()),
        Hold::Character | Hold::Ground => None,
    };
    if let Some(help) = help {
        response.clone().on_hover_text_at_pointer(help);
    }
    if let (Hold::Point(drawn, index), true) = (hold, response.secondary_clicked()) {
        state.edit_stage("Delete point", |stage| {
            drawn.edit(&mut stage.recipe, |points| _ = points.remove(index))
        });
    }
}

fn hold_at(state: &State, lens: Lens, stage: &Setting, pointer: Pos2) -> Hold {
    if state.landscaping.drawing.is_some() {
        return Hold::Ground;
    }
    let visits = state.swept().into_iter().flat_map(|swept| swept.sweep.visits.iter().enumerate());
    let failures =
        visits.filter(|(_, it)| !it.faults.is_empty()).map(|(index, it)| (Hold::Failure(index), it.place.at));
    let points = Drawn::all(&stage.recipe).flat_map(|drawn| {
        let handles = drawn.handles(&stage.recipe, state.landscaping.chosen == Some(drawn));
        handles.map(move |(index, at)| (Hold::Point(drawn, index), at))
    });
    let marks = [(Hold::Character, stage.place.at)].into_iter().chain(failures).chain(points);
    let marks = marks.map(|(hold, at)| (hold, lens.on_screen(at).distance(pointer))).filter(|it| it.1 < GRAB);
    let is_on_line = |drawn: &Drawn| {
        let curve = drawn.points(&stage.recipe).map(spline).unwrap_or_default();
        curve.into_iter().any(|at| lens.on_screen(at.into()).distance(pointer) < GRAB)
    };
    let nearest = marks.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(hold, _)| hold);
    nearest.or_else(|| state.landscaping.chosen.filter(is_on_line).map(Hold::Line)).unwrap_or(Hold::Ground)
}

fn release(state: &mut State, lens: Lens, press: Press, pointer: Pos2) {
    state.project.end_gesture();
    if let Some((feature, points)) = &mut state.landscaping.drawing {
        // So a double click ends the line.
        let is_last = points.last().is_some_and(|&last| lens.on_screen(last).distance(pointer) < DRAG_AFTER);
        points.extend((!is_last).then(|| lens.tidy(lens.under(pointer))));
        if *feature == Feature::Lake || (is_last && points.len() >= feature.least_points()) {
            state.finish_drawing();
        }
        return;
    }
    let Some(mut edited) = state.stage().cloned() else { return };
    press.apply(lens, pointer, &mut edited);
    match press.hold {
        Hold::Failure(index) => state.open_visit(Some(index)),
        Hold::Point(drawn, _) | Hold::Line(drawn) => {
            let label =
                if press.is_drag { format!("Move {}", drawn.feature.name()) } else { "Add point".into() };
            state.landscaping.chosen = Some(drawn);
            state.edit_stage(&label, |stage| *stage = edited);
        }
        Hold::Character if press.is_drag => state.place_character("Turn character", edited.place),
        Hold::Character | Hold::Ground => {
            state.landscaping.chosen = None;
            state.place_character("Place character", edited.place);
        }
    }
}

impl Press {
    fn apply(self, lens: Lens, pointer: Pos2, stage: &mut Setting) {
        let (from, to) = (lens.under(self.from), lens.under(pointer));
        let shift = |point: &mut [f32; 2]| *point = decimetres(Vec2::from(*point) + lens.within(to) - from);
        let facing_from = |at: [f32; 2]| {
            let way = to - Vec2::from(at);
            Place { at, facing: way.x.atan2(way.y).to_degrees().round().rem_euclid(360.0) + 0.0 }
        };
        match (self.hold, self.is_drag) {
            (Hold::Point(drawn, index), true) => {
                drawn.edit(&mut stage.recipe, |points| points.get_mut(index).into_iter().for_each(shift))
            }
            (Hold::Line(drawn), true) => {
                drawn.edit(&mut stage.recipe, |points| points.iter_mut().for_each(shift))
            }
            (Hold::Line(drawn), false) => {
                drawn.edit(&mut stage.recipe, |points| insert(points, lens.tidy(to)))
            }
            (Hold::Character, true) => stage.place = facing_from(stage.place.at),
            (Hold::Ground, true) => stage.place = facing_from(lens.tidy(from)),
            (Hold::Character | Hold::Ground, false) => stage.place.at = lens.tidy(from),
            (Hold::Point(..), false) | (Hold::Failure(_), _) => {}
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
