// Has pixiv's three-vrm play what Tonus writes as .vrma and .vrm, and three.js play the tracks that it only carries.
// Khronos' validator must find no error in a .vrma, and an avatar must be within 1 mm of its own take.
//
//   npm install --prefix tests/judges && node tests/judges/vrm.mjs TONUS [FILE.vrm…]
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {import("@pixiv/three-vrm").VRM} Avatar
 * @typedef {Parameters<Avatar["humanoid"]["getRawBoneNode"]>[0]} Role
 * @typedef {{bones: {role: Role | null}[], frames: {time: number, drawn: number[][]}[]}} Trace
 * @typedef {{issues: {messages: {severity: number, code: string}[]}}} Validation
 * @type {{validateBytes(bytes: Uint8Array, options: object): Promise<Validation>}}
 */
const validator = createRequire(import.meta.url)("gltf-validator");

const BOUND_MM = 1;
/** Between a limb of another character and the avatar's. A T-pose's legs need not be quite straight. */
const BOUND_DEG = 3;
/** @type {[Role, Role][]} */
const LIMBS = [
  ["leftUpperArm", "leftLowerArm"],
  ["rightLowerArm", "rightHand"],
  ["leftLowerLeg", "leftFoot"],
  ["rightUpperLeg", "rightLowerLeg"],
];

const [tonusPath, ...further] = process.argv.slice(2).map((given) => path.resolve(given));
if (!tonusPath) throw new Error("usage: node vrm.mjs TONUS [FILE.vrm…]");
const cases = fileURLToPath(new URL("../fixtures/cases/", import.meta.url));
const box = path.join(cases, "avatar.vrm");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tonus-judges-"));
/** @param {string[]} args */
const tonus = (...args) => execFileSync(tonusPath, args, { cwd: folder, stdio: "pipe" });
/** @param {string} file */
const read = (file) => fs.readFileSync(path.resolve(folder, file));

/** @param {string} file */
function load(file) {
  const loader = new GLTFLoader();
  // Decoding images needs a browser.
  loader.register(() => ({ name: "no images", loadTexture: async () => new THREE.Texture() }));
  loader.register((parser) => new VRMLoaderPlugin(parser));
  loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(read(file)).buffer, "");
}

/** @param {string} file */
async function assertValid(file) {
  const { issues } = await validator.validateBytes(read(file), { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), [], file);
}

/** Gives a function that poses the scene at a time. @param {THREE.Object3D} scene @param {THREE.AnimationClip} clip */
function player(scene, clip) {
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce, 1);
  action.clampWhenFinished = true;
  return (/** @type {number} */ time) => {
    action.reset().play();
    mixer.setTime(time);
  };
}

/** Where a VRM player shows a bone: it turns a version 0 avatar to face +Z. @param {Avatar} avatar @param {Role} role */
function shown(avatar, role) {
  const place = avatar.humanoid.getRawBoneNode(role)?.getWorldPosition(new THREE.Vector3());
  return avatar.meta.metaVersion === "0" ? place?.multiply(new THREE.Vector3(-1, 1, -1)) : place;
}

/** @param {Trace} trace @param {number} frame @param {Role} role */
const drawn = (trace, frame, role) =>
  new THREE.Vector3(...trace.frames[frame].drawn[trace.bones.findIndex((bone) => bone.role === role)].slice(0, 3));

/** @param {string} project @param {string[]} take @returns {Trace} */
function traceOf(project, take) {
  tonus("simulate", project, ...take, "--trace", "trace.json");
  return JSON.parse(read("trace.json").toString());
}

/** The avatar, and a function that poses it by a project's take. @param {string} file @param {string} project @param {string[]} take */
async function playingVrma(file, project, take) {
  tonus("bake", project, ...take, "--fps", "60", "-o", "take.vrma");
  await assertValid("take.vrma");
  /** @type {Avatar} */
  const avatar = (await load(file)).userData.vrm;
  const play = player(avatar.scene, createVRMAnimationClip((await load("take.vrma")).userData.vrmAnimations[0], avatar));
  return { avatar, pose: (/** @type {number} */ time) => (play(time), avatar.humanoid.update()) };
}

/** @param {Avatar} avatar @param {(time: number) => void} pose @param {Trace} trace @param {number} scale */
function worstMm(avatar, pose, trace, scale) {
  const distances = trace.frames.flatMap(({ time }, frame) => {
    pose(time);
    const roles = trace.bones.flatMap(({ role }) => (role && shown(avatar, role) ? [role] : []));
    return roles.map((role) => shown(avatar, role)?.multiplyScalar(scale).distanceTo(drawn(trace, frame, role)) ?? NaN);
  });
  return 1000 * distances.reduce((a, b) => Math.max(a, b));
}

/** @param {string} file */
async function judgeAvatar(file) {
  tonus("new", file, "-o", "avatar.tonus");
  const take = ["--scenario", "shove", "--seconds", "2"];
  const trace = traceOf("avatar.tonus", take);
  const { scale } = JSON.parse(read("avatar.tonus").toString()).placement;
  const own = await playingVrma(file, "avatar.tonus", take);
  tonus("bake", "avatar.tonus", ...take, "--fps", "60", "-o", "take.vrm");
  const baked = await load("take.vrm");
  const mm = {
    vrma: worstMm(own.avatar, own.pose, trace, scale),
    vrm: worstMm(baked.userData.vrm, player(baked.scene, baked.animations[0]), trace, 1),
  };
  console.log(`${path.basename(file)}: .vrma ${mm.vrma.toFixed(3)} mm, .vrm ${mm.vrm.toFixed(3)} mm`);
  assert.ok(mm.vrma <= BOUND_MM && mm.vrm <= BOUND_MM);
}

/** A copy of the box avatar with an upper chest and shoulders: a player drops the turns of bones that are missing. */
function fullerAvatar() {
  const glb = read(box);
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.toString("utf8", 20, end));
  const bones = gltf.extensions.VRMC_vrm.humanoid.humanBones;
  /** @param {Role} name @param {number[]} children */
  const add = (name, children) => (bones[name] = { node: gltf.nodes.push({ name, children }) - 1 }).node;
  const shoulders = [add("leftShoulder", [bones.leftUpperArm.node]), add("rightShoulder", [bones.rightUpperArm.node])];
  gltf.nodes[bones.chest.node].children = [add("upperChest", [bones.neck.node, ...shoulders])];
  const text = JSON.stringify(gltf);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const copy = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(end)]);
  copy.writeUInt32LE(copy.length, 8);
  copy.writeUInt32LE(json.length, 12);
  fs.writeFileSync(path.join(folder, "fuller.vrm"), copy);
  return "fuller.vrm";
}

/** The mannequin is no VRM, and has other proportions. @param {string} file */
async function judgeStranger(file) {
  tonus("samples", ".");
  const take = ["--scenario", "turn", "--clip", "run", "--seconds", "2"];
  const trace = traceOf("mannequin.tonus", take);
  const { avatar, pose } = await playingVrma(file, "mannequin.tonus", take);
  const angles = trace.frames.flatMap(({ time }, frame) => {
    pose(time);
    return LIMBS.map(([from, to]) => {
      const limb = shown(avatar, to)?.sub(shown(avatar, from) ?? new THREE.Vector3(NaN));
      return THREE.MathUtils.radToDeg(limb?.angleTo(drawn(trace, frame, to).sub(drawn(trace, frame, from))) ?? NaN);
    });
  });
  const worst = angles.reduce((a, b) => Math.max(a, b));
  console.log(`the mannequin's run on ${path.basename(file)}: limbs within ${worst.toFixed(2)}°`);
  assert.ok(worst <= BOUND_DEG);
}

async function judgeCarriedTracks() {
  tonus("new", path.join(cases, "other_channels.gltf"), "-o", "other.tonus");
  tonus("bake", "other.tonus", "-o", "other.glb");
  await assertValid("other.glb");
  const { scene, animations } = await load("other.glb");
  player(scene, animations[0])(0.25);
  const body = /** @type {THREE.Mesh} */ (scene.getObjectByName("Body"));
  assert.deepEqual([body.morphTargetInfluences, scene.getObjectByName("WeaponSocket")?.position.z], [[0.25], 0.25]);
  console.log("other_channels.gltf: the morph and the socket play");
}

for (const file of [box, ...further]) await judgeAvatar(file);
await judgeStranger(fullerAvatar());
await judgeCarriedTracks();
fs.rmSync(folder, { recursive: true });
