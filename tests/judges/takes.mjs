// The takes that bakes.mjs and fbx.mjs judge, and what both do with them.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/**
 * @typedef {{name: string, parent: number}} Bone
 * @typedef {{fps: number, bones: Bone[], frames: {time: number, drawn: number[][]}[]}} Trace
 * @typedef {number[][][]} Positions Per frame and bone, in metres with Y up.
 * @typedef {{project: string, take: string[]}} Case
 * @typedef {{mm: Record<string, number>, invalid: string[], remark: string}} Verdict
 */

const BOUND_MM = 1;
/** Between them: the clip alone, a root that is carried and turned, and a fall. */
const SCENARIOS = [["floor"], ["turn", "--seconds", "2"], ["shove", "--seconds", "2"]];
const LONGEST_CLIP_SECONDS = 4;

const [tonusPath, rigsFolder] = process.argv.slice(2).map((given) => path.resolve(given));
if (!tonusPath) throw new Error("usage: node JUDGE.mjs TONUS [RIGS_FOLDER]");
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tonus-judges-"));

/** @param {string} program @param {string[]} args */
export const run = (program, args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
/** @param {string[]} args */
export const tonus = (...args) => run(tonusPath, args);
/** @param {string} file */
export const read = (file) => fs.readFileSync(path.resolve(folder, file));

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

/** What a bake must play. @param {Case} testCase */
export function traced({ project, take }) {
  tonus("simulate", project, ...take, "--trace", "trace.json");
  /** @type {Trace} */
  const { fps, bones, frames } = JSON.parse(read("trace.json").toString());
  return { fps, bones, truth: frames.map((frame) => frame.drawn), times: frames.map((frame) => frame.time) };
}

/**
 * By file: its bones, and the corners of the box around its skin on the last frame; or why Blender cannot open it.
 * @param {{fps: number, frames: number, wanted: Record<string, string[]>}} job By file, the names of its bones.
 * @returns {Record<string, {bones: Positions, box: number[][]} | string>}
 */
export function inBlender(job) {
  fs.writeFileSync(path.join(folder, "job.json"), JSON.stringify(job));
  const script = new URL("blender_bones.py", import.meta.url).pathname;
  run("blender", ["--background", "--factory-startup", "--python-exit-code", "1", "--python", script]);
  return JSON.parse(read("found.json").toString());
}

/** Millimetres. A bone with no position is passed over. @param {(number[] | undefined)[][]} found @param {Positions} truth */
export function worstMm(found, truth) {
  const distances = truth.flatMap((bones, frame) =>
    found[frame].flatMap((at, bone) => (at ? [Math.hypot(...at.map((x, axis) => x - bones[bone][axis]))] : [])),
  );
  return distances.length === 0 ? NaN : 1000 * distances.reduce((a, b) => Math.max(a, b));
}

/** Prints a line for each take, and sets the exit code. @param {(testCase: Case) => Promise<Verdict>} judge */
export async function judgeAll(judge) {
  let [failures, skips] = [0, 0];
  /** @type {Record<string, number>} */
  const worst = {};
  /** @param {Record<string, number>} mm */
  const shown = (mm) => Object.entries(mm).map(([judge, value]) => `${judge} ${value.toFixed(3)} mm`).join(", ");
  const all = cases().filter(({ project }) => project.includes(process.env.ONLY ?? ""));
  for (const testCase of all) {
    const { mm, invalid, remark } = await judge(testCase);
    const passes = invalid.length === 0 && Object.values(mm).every((value) => value <= BOUND_MM);
    const isSkipped = passes && Object.keys(mm).length === 0;
    failures += Number(!passes);
    skips += Number(isSkipped);
    Object.entries(mm).forEach(([judge, value]) => (worst[judge] = Math.max(worst[judge] ?? 0, value)));
    const name = `${testCase.project} ${testCase.take[1] ?? ""}`;
    console.log(`${isSkipped ? "skip" : passes ? "ok  " : "FAIL"} ${name}: ${shown(mm)}, ${remark} ${invalid}`);
  }
  console.log(`${all.length - failures - skips} of ${all.length} passed, and ${skips} were skipped. Worst: ${shown(worst)}`);
  fs.rmSync(folder, { recursive: true });
  process.exitCode = failures > 0 || all.length === 0 ? 1 : 0;
}
