//! A stage as files for an engine. `tonus stage` and the editor both go through here.

use crate::cli::Failure;
use image::{DynamicImage, ImageFormat};
use serde::Serialize;
use std::path::{Path, PathBuf};
use tonus_core::Transform;
use tonus_formats::{SceneryPart, write_scenery};
use tonus_lab::Document;
use tonus_lab::land::{Detail, Instance, Kind, Land, Mesh, REGION, Region, TILE, Tile, WaterMesh};
use tonus_lab::save::write_bytes;

const HEIGHTMAP: &str = "heightmap.png";
const MAP: &str = "map.png";
const MANIFEST: &str = "stage.json";
const MAP_PIXELS_PER_METRE: u32 = 2;
/// Water's sRGB, and the depth in metres at which it is as opaque as it gets.
const WATER: [u8; 3] = [52, 104, 122];
const OPAQUE_DEPTH: f32 = 1.5;
const WATER_OPACITY: f32 = 0.85;

/// What was written, with names from the folder. It is also the folder's `stage.json`.
#[derive(Debug, Serialize)]
pub struct Manifest {
    /// Metres a side.
    pub size: u32,
    /// The heights of the heightmap's black and white.
    pub height_range: [f32; 2],
    pub plants: usize,
    pub heightmap: &'static str,
    pub map: &'static str,
    pub tiles: Vec<Piece>,
    pub regions: Vec<Piece>,
}

#[derive(Debug, Serialize)]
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
    fn of(land: &Land) -> Self {
        let size = land.recipe().size;
        let piece = |name: &str, side: u32, place: [u32; 2]| Piece {
            file: format!("{name}_{:02}_{:02}.glb", place[0], place[1]),
            corner: place.map(|index| (index * side) as f32 - land.size() / 2.0),
            side,
        };
        Self {
            size,
            height_range: land.height_range(),
            plants: land.plant_count(),
            heightmap: HEIGHTMAP,
            map: MAP,
            tiles: land.tiles().iter().map(|it| piece("tile", TILE, [it.column, it.row])).collect(),
            regions: land.regions().iter().map(|it| piece("region", REGION, [it.column, it.row])).collect(),
        }
    }

    fn files(&self) -> impl Iterator<Item = &str> {
        self.tiles
            .iter()
            .chain(&self.regions)
            .map(|piece| piece.file.as_str())
            .chain([HEIGHTMAP, MAP, MANIFEST])
    }
}

/// Writes a land into `folder`. `proceed` hears the share that is done; once it says no, there is no manifest.
pub fn bake(
    document: &Document,
    land: &Land,
    folder: &Path,
    proceed: &dyn Fn(f32) -> bool,
) -> Result<Option<Manifest>, Failure> {
    let manifest = Manifest::of(land);
    let files: Vec<PathBuf> = manifest.files().map(|name| folder.join(name)).collect();
    refuse_harm(document, folder, &files)?;
    let shapes = Kind::ALL.map(|kind| [kind.mesh(), kind.far_mesh()]);
    let tiles = land.tiles().iter().map(|tile| Ok(tile_glb(tile, &shapes)));
    let regions = land.regions().iter().map(|region| Ok(region_glb(region, &shapes)));
    let others = [HEIGHTMAP, MAP, MANIFEST].into_iter().map(|name| match name {
        HEIGHTMAP => png(land.heightmap().into()),
        MAP => png(land.map(MAP_PIXELS_PER_METRE * manifest.size).into()),
        _ => Ok(serde_json::to_vec_pretty(&manifest)?),
    });
    for (index, (file, bytes)) in files.iter().zip(tiles.chain(regions).chain(others)).enumerate() {
        if !proceed(index as f32 / files.len() as f32) {
            return Ok(None);
        }
        write_bytes(file, &bytes?)?;
    }
    Ok(Some(manifest))
}

fn refuse_harm(document: &Document, folder: &Path, files: &[PathBuf]) -> Result<(), Failure> {
    if folder.exists() && !folder.is_dir() {
        return Err(Failure::new(format!("{}: it is a file. Name a folder for the stage", folder.display())));
    }
    files.iter().try_for_each(|file| document.refuse_overwriting(file))?;
    // A painted heightmap is likely to have just this name.
    match [HEIGHTMAP, MAP].map(|name| folder.join(name)).iter().find(|picture| picture.exists()) {
        Some(picture) if !folder.join(MANIFEST).exists() => Err(Failure::new(format!(
            "{}: it is no part of a baked stage, and would be lost. Choose another folder, or move it away first",
            picture.display()
        ))),
        _ => Ok(()),
    }
}

fn png(picture: DynamicImage) -> Result<Vec<u8>, Failure> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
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
