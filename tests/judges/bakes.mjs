// Bakes the samples and the real rigs, and has other programs judge the files: Khronos' validator must find no error
// that the source lacks, and three.js, Blender and `tonus pose` must put every bone within 1 mm of the take.
//
//   npm install --prefix tests/judges && node tests/judges/bakes.mjs TONUS [RIGS_FOLDER]
//
// `ONLY=TEXT` in the environment judges just the projects with that in their names.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {{name: string, parent: number}} Bone
 * @typedef {{fps: number, bones: Bone[], frames: {time: number, drawn: number[][]}[]}} Trace
 * @typedef {{name?: string, children?: number[], mesh?: number}} Node
 * @typedef {{nodes: Node[], extensionsRequired?: string[]}} Gltf
 * @typedef {number[][][]} Positions Per frame and bone, in metres with Y up.
 * @typedef {{project: string, take: string[]}} Case
 * @typedef {{issues: {messages: {severity: number, code: string}[]}}} Validation
 * @type {{validateBytes(bytes: Uint8Array, options: object): Promise<Validation>}}
 */
const validator = createRequire(import.meta.url)("gltf-validator");

const BOUND_MM = 1;
const DRACO = "KHR_draco_mesh_compression";
/** Between them: the clip alone, a root that is carried and turned, and a fall. */
const SCENARIOS = [["floor"], ["turn", "--seconds", "2"], ["shove", "--seconds", "2"]];
const LONGEST_CLIP_SECONDS = 4;

const [tonusPath, rigsFolder] = process.argv.slice(2).map((given) => path.resolve(given));
if (!tonusPath) throw new Error("usage: node bakes.mjs TONUS [RIGS_FOLDER]");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tonus-judges-"));

/** @param {string} program @param {string[]} args */
const run = (program, args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
/** @param {string[]} args */
const tonus = (...args) => run(tonusPath, args);
/** @param {string} file */
const read = (file) => fs.readFileSync(path.resolve(folder, file));

/** @returns {Case[]} */
function cases() {
  tonus("samples", ".");
  const samples = fs.readdirSync(folder).filter((file) => file.endsWith(".tonus"));
  const found = rigsFolder ? fs.readdirSync(rigsFolder, { recursive: true, encoding: "utf8" }) : [];
  const rigs = found.filter((file) => /\.(glb|gltf|vrma?|fbx|bvh)$/i.test(file)).sort();
  const made = rigs.map((rig) => {
    const project = `${path.basename(rig)}.tonus`;
    tonus("new", path.join(rigsFolder, rig), "-o", project);
    return project;
  });
  /** @param {string} project */
  const stock = (project) => {
    const isLong = JSON.parse(tonus("inspect", project, "--json")).clips[0]?.duration > LONGEST_CLIP_SECONDS;
    const length = isLong ? ["--seconds", `${LONGEST_CLIP_SECONDS}`] : [];
    return SCENARIOS.map((take) => ({ project, take: ["--scenario", ...take, ...(take.length > 1 ? [] : length)] }));
  };
  return [...["mannequin.tonus", ...made].flatMap(stock), ...samples.map((project) => ({ project, take: [] }))];
}

/** How often the validator finds each kind of error. @param {string} file */
async function errors(file) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  if (/\.(fbx|bvh)$/i.test(file)) return counts;
  /** @param {string} uri */
  const externalResourceFunction = async (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri)));
  const report = await validator.validateBytes(read(file), { maxIssues: 0, externalResourceFunction });
  for (const { severity, code } of report.issues.messages) {
    if (severity === 0) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  return counts;
}

/** @param {string} file @param {string} source */
async function newErrors(file, source) {
  const old = await errors(source);
  return [...(await errors(file))].filter(([code, count]) => count > (old.get(code) ?? 0)).map(([code]) => code);
}

/** @param {Buffer} glb @returns {Gltf} */
const jsonOf = (glb) => JSON.parse(glb.toString("utf8", 20, 20 + glb.readUInt32LE(12)));

/** Each bone's node, by its name and its parent. @param {Gltf} gltf @param {Bone[]} bones */
function nodesOf({ nodes }, bones) {
  /** @type {number[]} */
  const found = [];
  const below = new Set(nodes.flatMap((node) => (node.name === "Placement" ? [] : (node.children ?? []))));
  const topmost = [...nodes.keys()].filter((node) => !below.has(node));
  for (const { name, parent } of bones) {
    const near = parent < 0 ? topmost : (nodes[found[parent]].children ?? []);
    const named = near.filter((node) => [name, name.replace(/(.)#\d+$/, "$1")].includes(nodes[node].name || `#${node}`));
    const free = named.filter((node) => !found.includes(node));
    if (free.length === 0) throw new Error(`the bake has no node for ${name}`);
    found.push(free.find((node) => nodes[node].mesh === undefined) ?? free[0]);
  }
  return found;
}

/** @param {Buffer} glb @param {number[]} nodes @param {number[]} times @returns {Promise<Positions>} */
async function inThree(glb, nodes, times) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  // Decoding images and Draco meshes needs a browser.
  loader.register(() => ({ name: "no images", loadTexture: async () => new THREE.Texture() }));
  if (jsonOf(glb).extensionsRequired?.includes(DRACO)) {
    loader.setDRACOLoader(/** @type {never} */ ({ preload() {} }));
    loader.register(() => ({ name: "no meshes", loadMesh: async () => new THREE.Group() }));
  }
  const { scene, animations, parser } = await loader.parseAsync(new Uint8Array(glb).buffer, "");
  if (animations.length !== 1) throw new Error(`the bake has ${animations.length} clips`);
  /** @type {THREE.Object3D[]} */
  const objects = await Promise.all(nodes.map((node) => parser.getDependency("node", node)));
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(THREE.LoopOnce, 1);
  action.clampWhenFinished = true;
  return times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    return objects.map((object) => object.getWorldPosition(new THREE.Vector3()).toArray());
  });
}

/** Blender makes names unique in its own way, so it gets a copy whose nodes are numbered. @param {Buffer} glb */
function numbered(glb) {
  const gltf = jsonOf(glb);
  gltf.nodes.forEach((node, index) => (node.name = `node${index}`));
  const text = Buffer.from(JSON.stringify(gltf));
  const padded = Buffer.concat([text, Buffer.alloc((4 - (text.length % 4)) % 4, " ")]);
  const copy = Buffer.concat([glb.subarray(0, 20), padded, glb.subarray(20 + glb.readUInt32LE(12))]);
  copy.writeUInt32LE(copy.length, 8);
  copy.writeUInt32LE(padded.length, 12);
  return copy;
}

/** Millimetres. A bone with no position is passed over. @param {(number[] | undefined)[][]} found @param {Positions} truth */
function worstMm(found, truth) {
  const distances = truth.flatMap((bones, frame) =>
    found[frame].flatMap((at, bone) => (at ? [Math.hypot(...at.map((x, axis) => x - bones[bone][axis]))] : [])),
  );
  return distances.length === 0 ? NaN : 1000 * distances.reduce((a, b) => Math.max(a, b));
}

/** @param {Case} testCase */
async function judge({ project, take }) {
  const source = JSON.parse(read(project).toString()).rig;
  tonus("simulate", project, ...take, "--trace", "trace.json");
  const report = JSON.parse(tonus("bake", project, ...take, "-o", "baked.glb", "--json"));
  tonus("bake", project, ...take, "-o", "baked.bvh");
  tonus("export-ragdoll", project, "-o", "ragdoll.glb");
  /** @type {Trace} */
  const { fps, bones, frames } = JSON.parse(read("trace.json").toString());
  const [truth, times] = [frames.map((frame) => frame.drawn), frames.map((frame) => frame.time)];
  const glb = read("baked.glb");
  const nodes = nodesOf(jsonOf(glb), bones);

  const some = [0, frames.length >> 1, frames.length - 1];
  const posed = some.map((frame) => {
    const found = JSON.parse(tonus("pose", "baked.glb", "--clip", "0", "--time", `${times[frame]}`, "--json")).bones;
    return bones.map(({ name }) => found[name] ?? [NaN]);
  });

  fs.writeFileSync(path.join(folder, "numbered.glb"), numbered(glb));
  const wanted = {
    "numbered.glb": nodes.map((node) => `node${node}`),
    "baked.bvh": bones.map(({ name }) => name.replace(/[\s{}]/g, "_")),
  };
  fs.writeFileSync(path.join(folder, "job.json"), JSON.stringify({ fps, frames: frames.length, wanted }));
  const script = new URL("blender_bones.py", import.meta.url).pathname;
  run("blender", ["--background", "--factory-startup", "--python-exit-code", "1", "--python", script]);
  /** @type {Record<string, Positions | string>} */
  const blender = JSON.parse(read("found.json").toString());
  const [blenderGlb, blenderBvh] = Object.keys(wanted).map((file) => blender[file]);
  // Not every Blender has the decoders, and then it cannot open the source either.
  const isCompressed = jsonOf(glb).extensionsRequired?.some((name) => name.endsWith("_compression"));
  /** @param {Positions | string} found */
  const inBlender = (found) => (typeof found === "string" ? (console.error(found), NaN) : worstMm(found, truth));

  const mm = {
    three: worstMm(await inThree(glb, nodes, times), truth),
    pose: worstMm(posed, some.map((frame) => truth[frame])),
    ...(typeof blenderGlb === "string" && isCompressed ? {} : { blender: inBlender(blenderGlb) }),
    blenderBvh: inBlender(blenderBvh),
  };
  const invalid = [...(await newErrors("baked.glb", source)), ...(await newErrors("ragdoll.glb", source))];
  return { mm, invalid, kept: report.keys_after / report.keys_before };
}

let failures = 0;
/** @type {Record<string, number>} */
const worst = {};
/** @param {Record<string, number>} mm */
const shown = (mm) => Object.entries(mm).map(([judge, value]) => `${judge} ${value.toFixed(3)} mm`).join(", ");
const all = cases().filter(({ project }) => project.includes(process.env.ONLY ?? ""));
for (const testCase of all) {
  const { mm, invalid, kept } = await judge(testCase);
  const passes = invalid.length === 0 && Object.values(mm).every((value) => value <= BOUND_MM);
  failures += Number(!passes);
  Object.entries(mm).forEach(([judge, value]) => (worst[judge] = Math.max(worst[judge] ?? 0, value)));
  const name = `${testCase.project} ${testCase.take[1] ?? ""}`;
  console.log(`${passes ? "ok  " : "FAIL"} ${name}: ${shown(mm)}, ${(100 * kept).toFixed(0)}% of keys ${invalid}`);
}
console.log(`${all.length - failures} of ${all.length} passed. Worst: ${shown(worst)}`);
fs.rmSync(folder, { recursive: true });
process.exitCode = failures > 0 || all.length === 0 ? 1 : 0;
