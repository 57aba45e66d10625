//! What is drawn on a stage, as one list, so that the map can show, move and delete any of it alike.

use tonus_lab::stage::{Escarpment, Fence, Lake, PowerLine, Recipe, River, Road};

type Point = [f32; 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    River,
    Lake,
    Escarpment,
    Road,
    Fence,
    PowerLine,
}

/// One feature of a recipe, by its place among those of its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Drawn {
    pub feature: Feature,
    pub index: usize,
}

impl Feature {
    /// Each with its label and tooltip.
    pub const ALL: [(Self, &str, &str); 6] = [
        (
            Self::River,
            "River",
            "Runs from your first click to your last, and cuts through what is in its way.",
        ),
        (Self::Lake, "Lake", "Still water in a basin of its own."),
        (Self::Escarpment, "Cliff", "A step in the ground. The high side is on your left as you draw."),
        (Self::Road, "Road", "Evens out the ground, and clears it of plants."),
        (Self::Fence, "Fence", "Posts and rails that a body can hit."),
        (Self::PowerLine, "Power line", "Poles and sagging wires that a body can hang on."),
    ];

    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn name(self) -> String {
        self.label().to_lowercase()
    }

    pub fn least_points(self) -> usize {
        if self == Self::Lake { 1 } else { 2 }
    }

    pub fn add(self, recipe: &mut Recipe, points: Vec<Point>) -> Drawn {
        let index = Drawn::all(recipe).filter(|drawn| drawn.feature == self).count();
        match self {
            Self::River => recipe.rivers.push(River { points, ..River::default() }),
            Self::Lake => {
                let radius = Lake::default().radius.min(recipe.size as f32 / 8.0);
                recipe.lakes.push(Lake {
                    center: points.last().copied().unwrap_or_default(),
                    radius,
                    ..Lake::default()
                })
            }
            Self::Escarpment => recipe.escarpments.push(Escarpment { points, ..Escarpment::default() }),
            Self::Road => recipe.roads.push(Road { points, ..Road::default() }),
            Self::Fence => recipe.fences.push(Fence { points, ..Fence::default() }),
            Self::PowerLine => recipe.power_lines.push(PowerLine { points, ..PowerLine::default() }),
        }
        Drawn { feature: self, index }
    }
}

impl Drawn {
    pub fn all(recipe: &Recipe) -> impl Iterator<Item = Self> {
        Feature::ALL.into_iter().flat_map(move |(feature, ..)| {
            (0..).map(move |index| Self { feature, index }).take_while(move |it| it.points(recipe).is_some())
        })
    }

    pub fn name(self) -> String {
        format!("{} {}", self.feature.name(), self.index + 1)
    }

    /// A lake has only its middle. `None` if the recipe has no such feature.
    pub fn points(self, recipe: &Recipe) -> Option<&[Point]> {
        let Self { feature, index } = self;
        Some(match feature {
            Feature::River => &recipe.rivers.get(index)?.points[..],
            Feature::Lake => std::slice::from_ref(&recipe.lakes.get(index)?.center),
            Feature::Escarpment => &recipe.escarpments.get(index)?.points[..],
            Feature::Road => &recipe.roads.get(index)?.points[..],
            Feature::Fence => &recipe.fences.get(index)?.points[..],
            Feature::PowerLine => &recipe.power_lines.get(index)?.points[..],
        })
    }

    /// The points that can be taken hold of, each with its place among them: all if it `is_chosen`, or else one. That
    /// is further along for each kind, so that a road's is not under its fence's.
    pub fn handles(self, recipe: &Recipe, is_chosen: bool) -> impl Iterator<Item = (usize, Point)> {
        let points = self.points(recipe).unwrap_or_default();
        let only = points.len() * (self.feature as usize + 1) / (Feature::ALL.len() + 1);
        points.iter().copied().enumerate().filter(move |(index, _)| is_chosen || *index == only)
    }

    /// Changes its points. Left with too few, it is removed.
    pub fn edit(self, recipe: &mut Recipe, change: impl FnOnce(&mut Vec<Point>)) {
        let Some(mut points) = self.points(recipe).map(<[Point]>::to_vec) else { return };
        change(&mut points);
        let Self { feature, index } = self;
        match (feature, points.len() >= feature.least_points()) {
            (Feature::River, true) => recipe.rivers[index].points = points,
            (Feature::River, false) => _ = recipe.rivers.remove(index),
            (Feature::Lake, true) => recipe.lakes[index].center = points[0],
            (Feature::Lake, false) => _ = recipe.lakes.remove(index),
            (Feature::Escarpment, true) => recipe.escarpments[index].points = points,
            (Feature::Escarpment, false) => _ = recipe.escarpments.remove(index),
            (Feature::Road, true) => recipe.roads[index].points = points,
            (Feature::Road, false) => _ = recipe.roads.remove(index),
            (Feature::Fence, true) => recipe.fences[index].points = points,
            (Feature::Fence, false) => _ = recipe.fences.remove(index),
            (Feature::PowerLine, true) => recipe.power_lines[index].points = points,
            (Feature::PowerLine, false) => _ = recipe.power_lines.remove(index),
        }
    }
}
