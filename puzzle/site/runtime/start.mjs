// Starts the site's Python under Node as a page does, from the files in a directory.
//   profile  runs profile_workload.py on instrumented.wasm, and prints the executed functions and pointers.
//   check    starts on primary.wasm alone, and then forces deferred.wasm to load.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { fail, readSource, runPyScriptPrelude } from "../pyodide.mjs";

const [mode, directory] = process.argv.slice(2);
const readFile = (name) => readFileSync(`${directory}/${name}`);
const printResult = (value) => process.stdout.write(JSON.stringify(value), () => process.exit());
const { packs, starts } = JSON.parse(readFile("start.json"));

// Minimal globals for Pyodide to detect a browser. Randomness is seeded, so builds are reproducible.
Object.assign(process, { browser: true, type: "renderer" });
Object.assign(globalThis, { window: globalThis, location: "file:///", sessionStorage: {}, addEventListener() {} });
globalThis.document = { createElement() {} };
let seed = 1;
crypto.getRandomValues = (numbers) => (numbers.set(numbers.map(() => (seed = (seed * 75) % 65537))), numbers);

const { prepare, loadPyodide } = await import(pathToFileURL(`${directory}/interpreter.mjs`));

let loadCount = 0;
const runtime = prepare({
  wasm: new WebAssembly.Module(readFile(mode === "profile" ? "instrumented.wasm" : "primary.wasm")),
  stdlib: readFile("stdlib.pack"),
  packs: packs.map((name) => [name, new Uint8Array(readFile(`${name}.pack`))]),
  loader: () => ({}),
  fetchDeferredSync: mode === "check" && (() => (loadCount++, readFile("deferred.wasm"))),
  fail,
});
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" }, stdout() {} });
runPyScriptPrelude(pyodide);
pyodide.runPython(`import ${starts}`);

if (mode === "profile") {
  const pointers = await pyodide.runPythonAsync(`${readSource("runtime/profile_workload.py")}\nawait main()`);
  const flags = Object.entries(runtime.primary.exports).filter(([name, flag]) => name.startsWith("ran ") && flag.value);
  printResult([flags.map(([name]) => Number(name.slice(4))), [...pointers]]);
} else {
  const runPython = (code) => pyodide.runPython(`import unicodedata, zlib\n${code}`);
  runPython(`text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x30000)]))`);
  const getNormalizedChecksum = () => runPython(`zlib.crc32(unicodedata.normalize("NFKC", text).encode())`);
  const [before, loadCountBefore] = [getNormalizedChecksum(), loadCount];
  const kanji = runPython(`__import__("_codecs_jp").getcodec("cp932").decode(b"\\x95\\xc0")[0]`);
  printResult({
    "its primary module starts every page alone": loadCountBefore === 0,
    "a stub loads the deferred module and its tables": loadCount === 1 && kanji === "並",
    "normalising text reads no deferred table": getNormalizedChecksum() === before,
  });
}
