// Bakes the samples and the real rigs to FBX. Blender's Python importer and three.js must put every bone within 1 mm of
// the take, Blender must put the skin where it puts that of the GLB bake, and Godot must find a clip of the take's length.
//
//   npm install --prefix tests/judges && GODOT=PROGRAM node tests/judges/fbx.mjs TONUS [RIGS_FOLDER]
//
// Without `GODOT`, Godot is skipped. `ONLY=TEXT` judges just the projects with that in their names.
import * as THREE from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { inBlender, judgeAll, read, run, tonus, traced, worstMm } from "./takes.mjs";

/**
 * @typedef {import("./takes.mjs").Case} Case
 * @typedef {import("./takes.mjs").Positions} Positions
 */

const godot = process.env.GODOT;
// Decoding images needs a browser.
Object.assign(globalThis, { window: globalThis });
THREE.TextureLoader.prototype.load = () => new THREE.Texture();
console.warn = () => {};

/** In metres. @param {THREE.Group} scene @param {string[]} names */
function placesOf(scene, names) {
  const metres = scene.userData.unitScaleFactor / 100;
  const objects = names.map((name) => scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name)));
  return objects.map((it) => it?.getWorldPosition(new THREE.Vector3()).multiplyScalar(metres).toArray() ?? [NaN]);
}

/** @param {Buffer} fbx @param {string[]} names @param {number[]} times @returns {Positions} */
function inThree(fbx, names, times) {
  const scene = new FBXLoader().parse(new Uint8Array(fbx).buffer, "");
  if (scene.animations.length !== 1) throw new Error(`the bake has ${scene.animations.length} clips`);
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(scene.animations[0]).setLoop(THREE.LoopOnce, 1);
  action.clampWhenFinished = true;
  return times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    return placesOf(scene, names);
  });
}

/** How far three.js puts a bone of a project's own FBX rig from its rest position, if it is one. @param {string} project */
function ownFileMm(project) {
  const file = JSON.parse(read(project).toString()).rig;
  if (!/\.fbx$/i.test(file)) return 0;
  const scene = new FBXLoader().parse(new Uint8Array(read(file)).buffer, "");
  /** @type {Record<string, number[]>} */
  const rest = JSON.parse(tonus("pose", file, "--json")).bones;
  return worstMm([placesOf(scene, Object.keys(rest))], [Object.values(rest)]) || 0;
}

/** Seconds. @param {string} program @returns {number[]} */
function clipLengthsInGodot(program) {
  const script = new URL("godot_clips.gd", import.meta.url).pathname;
  const printed = run(program, ["--headless", "--script", script]);
  return JSON.parse(printed.match(/^lengths (.*)$/m)?.[1] ?? "[]");
}

/** @param {Case} testCase */
async function judge({ project, take }) {
  const traces = traced({ project, take });
  const { fps, times } = traces;
  // A scale helper is Tonus's own, and stands where its parent does.
  const isWritten = traces.bones.map(({ name }) => !name.endsWith("#scale"));
  const names = traces.bones.filter((_, bone) => isWritten[bone]).map(({ name }) => name);
  const truth = traces.truth.map((bones) => bones.filter((_, bone) => isWritten[bone]));
  tonus("bake", project, ...take, "--fps", "60", "-o", "baked.fbx");
  tonus("bake", project, ...take, "--fps", "60", "-o", "baked.glb", "--tolerance", "0");

  const found = inBlender({ fps, frames: times.length, wanted: { "baked.fbx": names, "baked.glb": [] } });
  const [fbx, glb] = [found["baked.fbx"], found["baked.glb"]];
  if (typeof fbx === "string") return { mm: {}, invalid: [fbx], remark: "" };
  const hasSkin = typeof glb !== "string" && glb.box.length > 0;
  const mm = {
    three: worstMm(inThree(read("baked.fbx"), names, times), truth),
    blender: worstMm(fbx.bones, truth),
    ...(hasSkin ? { skin: worstMm([fbx.box], [glb.box]) } : {}),
  };
  const lengths = godot ? clipLengthsInGodot(godot) : undefined;
  const isRight = !lengths || (lengths.length === 1 && Math.abs(lengths[0] - times[times.length - 1]) < 1e-3);
  const invalid = isRight ? [] : ["the wrong length"];
  const remark = lengths ? `${lengths.map((it) => it.toFixed(3))} s in Godot` : "Godot skipped";
  // Neither program has segment scale compensation, which a bake keeps. Then they misplace the rig's own file too.
  const inThreeAtRest = mm.three > 1 ? ownFileMm(project) : 0;
  if (inThreeAtRest > 1) {
    return { mm: {}, invalid, remark: `three.js has the rig's own file ${inThreeAtRest.toFixed(0)} mm off; ${remark}` };
  }
  return { mm, invalid, remark };
}

await judgeAll(judge);
