// Bakes the samples and the real rigs, and has other programs judge the files: Khronos' validator must find no error
// that the source lacks, and three.js, Blender and `tonus pose` must put every bone within 1 mm of the take.
//
//   npm install --prefix tests/judges && node tests/judges/bakes.mjs TONUS [RIGS_FOLDER]
//
// `ONLY=TEXT` in the environment judges just the projects with that in their names.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { folder, inBlender, judgeAll, read, tonus, traced, worstMm } from "./takes.mjs";

/**
 * @typedef {import("./takes.mjs").Bone} Bone
 * @typedef {import("./takes.mjs").Case} Case
 * @typedef {import("./takes.mjs").Positions} Positions
 * @typedef {{name?: string, children?: number[], mesh?: number}} Node
 * @typedef {{nodes: Node[], extensionsRequired?: string[]}} Gltf
 * @typedef {{issues: {messages: {severity: number, code: string}[]}}} Validation
 * @type {{validateBytes(bytes: Uint8Array, options: object): Promise<Validation>}}
 */
const validator = createRequire(import.meta.url)("gltf-validator");

const DRACO = "KHR_draco_mesh_compression";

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

/** @param {Case} testCase */
async function judge({ project, take }) {
  const source = JSON.parse(read(project).toString()).rig;
  const report = JSON.parse(tonus("bake", project, ...take, "--fps", "60", "-o", "baked.glb", "--json"));
  tonus("bake", project, ...take, "--fps", "60", "-o", "baked.bvh");
  tonus("export-ragdoll", project, "-o", "ragdoll.glb");
  const { fps, bones, truth, times } = traced({ project, take });
  const glb = read("baked.glb");
  const nodes = nodesOf(jsonOf(glb), bones);

  const some = [0, times.length >> 1, times.length - 1];
  const posed = some.map((frame) => {
    const found = JSON.parse(tonus("pose", "baked.glb", "--clip", "0", "--time", `${times[frame]}`, "--json")).bones;
    return bones.map(({ name }) => found[name] ?? [NaN]);
  });

  fs.writeFileSync(path.join(folder, "numbered.glb"), numbered(glb));
  const wanted = {
    "numbered.glb": nodes.map((node) => `node${node}`),
    "baked.bvh": bones.map(({ name }) => name.replace(/[\s{}]/g, "_")),
  };
  const blender = inBlender({ fps, frames: times.length, wanted });
  const [blenderGlb, blenderBvh] = Object.keys(wanted).map((file) => blender[file]);
  // Not every Blender has the decoders, and then it cannot open the source either.
  const isCompressed = jsonOf(glb).extensionsRequired?.some((name) => name.endsWith("_compression"));
  /** @param {typeof blenderGlb} found */
  const judged = (found) => (typeof found === "string" ? (console.error(found), NaN) : worstMm(found.bones, truth));

  const mm = {
    three: worstMm(await inThree(glb, nodes, times), truth),
    pose: worstMm(posed, some.map((frame) => truth[frame])),
    ...(typeof blenderGlb === "string" && isCompressed ? {} : { blender: judged(blenderGlb) }),
    blenderBvh: judged(blenderBvh),
  };
  const invalid = [...(await newErrors("baked.glb", source)), ...(await newErrors("ragdoll.glb", source))];
  return { mm, invalid, remark: `${((100 * report.keys_after) / report.keys_before).toFixed(0)}% of keys` };
}

await judgeAll(judge);
