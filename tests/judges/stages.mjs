// Bakes the stage of every sample that has one, and of any further projects: Khronos' validator must find no error
// and no warning in a tile, and three.js must find a terrain and as many copies of plants as the manifest says.
//
//   npm install --prefix tests/judges && node tests/judges/stages.mjs TONUS [X.tonus…]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {{plants: number, tiles: {file: string}[], regions: {file: string}[]}} Manifest
 * @typedef {{issues: {messages: {severity: number, code: string}[]}}} Validation
 * @type {{validateBytes(bytes: Uint8Array, options: object): Promise<Validation>}}
 */
const validator = createRequire(import.meta.url)("gltf-validator");

const WARNING = 1;
const ROCKS = /boulder|stone/i;

const [tonus, ...further] = process.argv.slice(2).map((given) => path.resolve(given));
if (!tonus) throw new Error("usage: node stages.mjs TONUS [X.tonus…]");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tonus-judges-"));
execFileSync(tonus, ["samples", folder], { stdio: "pipe" });

/** @param {string} project */
const hasStage = (project) =>
  JSON.parse(fs.readFileSync(project, "utf8")).scenarios?.some((/** @type {{stage?: object}} */ it) => it.stage);
const samples = fs.readdirSync(folder).filter((file) => file.endsWith(".tonus"));
const projects = [...samples.map((file) => path.join(folder, file)).filter(hasStage), ...further];

let failures = projects.length === 0 ? 1 : 0;
for (const project of projects) {
  const out = fs.mkdtempSync(path.join(folder, "stage-"));
  /** @type {Manifest} */
  const manifest = JSON.parse(execFileSync(tonus, ["stage", project, "-o", out, "--json"], { stdio: "pipe" }).toString());
  const faults = new Set();
  let plants = 0;
  for (const piece of [...manifest.tiles, ...manifest.regions]) {
    const bytes = new Uint8Array(fs.readFileSync(path.join(out, piece.file)));
    const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
    issues.messages.filter(({ severity }) => severity <= WARNING).forEach(({ code }) => faults.add(code));
    const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
    if (!scene.getObjectByName("Terrain")) faults.add(`no terrain in ${piece.file}`);
    scene.traverse((node) => {
      const counts = manifest.tiles.includes(piece) && !ROCKS.test(node.name);
      if (counts && node instanceof THREE.InstancedMesh) plants += node.count;
    });
  }
  if (plants !== manifest.plants) faults.add(`${plants} plants of ${manifest.plants}`);
  failures += faults.size;
  console.log(`${path.basename(project)}: ${manifest.tiles.length} tiles, ${plants} plants. ${[...faults].join(", ") || "ok"}`);
}
fs.rmSync(folder, { recursive: true });
process.exit(failures === 0 ? 0 : 1);
