//! A stage as files for an engine. `tonus stage` and the editor both go through here.

use serde::{Deserialize, Serialize};
use std::path::Path;
use tonus_core::Transform;
use tonus_formats::{SceneryPart, write_scenery};
use tonus_lab::deliver::bake;
use tonus_lab::deliver::output::picture::{PICTURE, write_png};
use tonus_lab::deliver::output::{self, Author, Consent, Outputs};
use tonus_lab::stage::{Detail, Instance, Kind, Mesh, REGION, Region, Stage, TILE, Tile, WaterMesh};
use tonus_lab::{Document, Error};

const HEIGHTMAP: &str = "heightmap.png";
const MAP: &str = "map.png";
const MANIFEST: &str = "stage.json";
const MAP_PIXELS_PER_METRE: u32 = 2;
/// Water's sRGB, and the depth in metres at which it is as opaque as it gets.
const WATER: [u8; 3] = [52, 104, 122];
const OPAQUE_DEPTH: f32 = 1.5;
const WATER_OPACITY: f32 = 0.85;

/// A painted heightmap is likely to have just the name that ours has.
const STAGE_PICTURE: output::Kind = output::Kind { refusal: "it is no part of a baked stage", ..PICTURE };
const STAGE_MANIFEST: output::Kind = output::Kind {
    recognise: |file, _| {
        let bytes = tonus_formats::read_file(file).unwrap_or_default();
        Author::tonus_if(serde_json::from_slice::<Manifest>(&bytes).is_ok())
    },
    refusal: "it is not a list of a stage's files as Tonus wrote it",
};

/// What was written, with names from the folder. It is also the folder's `stage.json`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// Metres a side.
    pub size: u32,
    /// The heights of the heightmap's black and white.
    pub height_range: [f32; 2],
    pub plants: usize,
    pub heightmap: String,
    pub map: String,
    pub tiles: Vec<Piece>,
    pub regions: Vec<Piece>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub file: String,
    /// Its lowest X and Z, and its side, in metres.
    pub corner: [f32; 2],
    pub side: u32,
}

impl std::fmt::Display for Manifest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self { size, plants, height_range: [low, high], .. }, tiles) = (self, self.tiles.len());
        write!(
            formatter,
            "{size} m a side, from {low:.1} to {high:.1} m high (tiles: {tiles}, plants: {plants})"
        )
    }
}

impl Manifest {
    fn of(stage: &Stage) -> Self {
        let size = stage.recipe().size;
        let piece = |name: &str, side: u32, place: [u32; 2]| Piece {
            file: format!("{name}_{:02}_{:02}.glb", place[0], place[1]),
            corner: place.map(|index| (index * side) as f32 - stage.size() / 2.0),
            side,
        };
        Self {
            size,
            height_range: stage.height_range(),
            plants: stage.plant_count(),
            heightmap: HEIGHTMAP.into(),
            map: MAP.into(),
            tiles: stage.tiles().iter().map(|it| piece("tile", TILE, [it.column, it.row])).collect(),
            regions: stage.regions().iter().map(|it| piece("region", REGION, [it.column, it.row])).collect(),
        }
    }
}

/// Writes a stage into `folder`. `proceed` hears the share that is done; once it says no, nothing is written.
pub fn bake(
    document: &Document,
    stage: &Stage,
    folder: &Path,
    consent: &Consent,
    proceed: &dyn Fn(f32) -> bool,
) -> Result<Manifest, Error> {
    if folder.exists() && !folder.is_dir() {
        let (place, reason) =
            (folder.display().to_string(), "it is a file. Name a folder for the stage".into());
        return Err(tonus_core::Error::Invalid { place, reason }.into());
    }
    let (manifest, mut outputs) = (Manifest::of(stage), Outputs::new(document, consent));
    let pieces: Vec<_> =
        manifest.tiles.iter().chain(&manifest.regions).map(|it| folder.join(&it.file)).collect();
    let [heightmap, map, list] = [HEIGHTMAP, MAP, MANIFEST].map(|name| folder.join(name));
    let others = [(&heightmap, &STAGE_PICTURE), (&map, &STAGE_PICTURE), (&list, &STAGE_MANIFEST)];
    outputs.plan(pieces.iter().map(|file| (file, &bake::TILE)).chain(others))?;

    let shapes = Kind::ALL.map(|kind| [kind.mesh(), kind.far_mesh()]);
    let tiles = stage.tiles().iter().map(|tile| tile_glb(tile, &shapes));
    let regions = stage.regions().iter().map(|region| region_glb(region, &shapes));
    for (index, (file, bytes)) in pieces.iter().zip(tiles.chain(regions)).enumerate() {
        if !proceed(index as f32 / pieces.len() as f32) {
            return Err(Error::Cancelled);
        }
        outputs.write(file, &bytes)?;
    }
    outputs.write_with(&heightmap, |out| write_png(stage.heightmap(), out))?;
    outputs.write_with(&map, |out| write_png(stage.map(MAP_PIXELS_PER_METRE * manifest.size), out))?;
    outputs.write_with(&list, |out| Ok(serde_json::to_writer_pretty(out, &manifest)?))?;
    if !proceed(1.0) {
        return Err(Error::Cancelled);
    }
    outputs.commit().map(|_| manifest)
}

/// Each kind's near and far mesh.
type Shapes = [[Mesh; 2]];

fn part<'a>(name: &str, Mesh { positions, normals, colors, indices }: &'a Mesh) -> SceneryPart<'a> {
    SceneryPart { name: name.to_owned(), positions, normals, colors, indices, ..SceneryPart::default() }
}

fn copies<'a, 'b>(
    kind: Kind,
    mesh: &'a Mesh,
    list: impl Iterator<Item = &'b Instance>,
) -> Option<SceneryPart<'a>> {
    let copy = |it: &Instance| {
        let (translation, rotation, scale) = (it.position.into(), it.rotation.into(), it.scale.into());
        (Transform { translation, rotation, scale }, it.tint)
    };
    let copies: Vec<_> = list.map(copy).collect();
    (!copies.is_empty()).then(|| SceneryPart { copies, ..part(kind.name(), mesh) })
}

/// All the water of some tiles, fading out toward its shores.
fn water<'a>(waters: impl Iterator<Item = &'a WaterMesh>) -> Mesh {
    let ([red, green, blue], mut mesh) = (WATER, Mesh::default());
    let color =
        |depth: &f32| [red, green, blue, (255.0 * WATER_OPACITY * (depth / OPAQUE_DEPTH).min(1.0)) as u8];
    for water in waters {
        let first = mesh.positions.len() as u32;
        mesh.indices.extend(water.indices.iter().map(|index| first + index));
        mesh.positions.extend(&water.positions);
        mesh.colors.extend(water.depths.iter().map(color));
    }
    Mesh { normals: vec![[0.0, 1.0, 0.0]; mesh.positions.len()], ..mesh }
}

fn glb(ground: &Mesh, water: &Mesh, others: Vec<SceneryPart>) -> Vec<u8> {
    let first = [part("Terrain", ground), SceneryPart { is_water: true, ..part("Water", water) }];
    write_scenery(&first.into_iter().chain(others).collect::<Vec<_>>())
}

fn tile_glb(tile: &Tile, shapes: &Shapes) -> Vec<u8> {
    let scatter = tile.scatter.iter();
    let scatter = scatter.filter_map(|it| copies(it.kind, &shapes[it.kind as usize][0], it.instances.iter()));
    let others = scatter.chain([part("Structures", &tile.structures)]).collect();
    glb(&tile.mesh(Detail::Full), &water(tile.water.iter()), others)
}

/// What is seen of its tiles from afar.
fn region_glb(region: &Region, shapes: &Shapes) -> Vec<u8> {
    let trees = Kind::ALL.into_iter().filter(|kind| kind.is_tree()).filter_map(|kind| {
        let scatter = region.tiles.iter().flat_map(|tile| &tile.scatter).filter(|it| it.kind == kind);
        copies(kind, &shapes[kind as usize][1], scatter.flat_map(|it| &it.instances))
    });
    let water = water(region.tiles.iter().flat_map(|tile| &tile.water));
    glb(&region.mesh(Detail::Quarter), &water, trees.collect())
}
