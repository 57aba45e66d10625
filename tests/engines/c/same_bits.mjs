// node same_bits.mjs MODULE.wasm TUNING: prints the hash of same_bits.c's scene.
import { readFileSync } from "node:fs";

const [module, tuning] = process.argv.slice(2).map((path) => readFileSync(path));
const { exports } = (await WebAssembly.instantiate(module)).instance;
new Uint8Array(exports.memory.buffer, exports.json.value).set(tuning);
process.stdout.write(BigInt.asUintN(64, exports.hash_scene(tuning.length, 0)).toString(16).padStart(16, "0"));
