// PyScript's `interpreter`: Pyodide, started from the parts that the loader is fetching.
import { loadPyodide as loadStockPyodide } from "pyodide";
import createPyodideModule from "pyodide-glue"; // Pyodide's own, as the build has trimmed it.
import { runtime } from "./pyodide-shims.js";

export { version } from "pyodide";
export const url = import.meta.url;

// `parts` has promises of `wasm`, `stdlib` and `packs` (pairs of a name and its bytes), and three functions:
// `loader` resolves to the argument of Python's `start`, `fetchDeferredSync`, and `fail`.
export const prepare = (parts) => Object.assign(runtime, parts);
export const linkDeferred = (module) => runtime.linkDeferred(module);

async function startPyodide(options) {
  const pyodide = await loadStockPyodide({
    ...options,
    createPyodideModule,
    indexURL: new URL(".", url).href,
    lockFileContents: { info: PYODIDE_INFO, packages: {} },
    stdin: () => null,
  });
  performance.mark("narabe:Python started");
  const importer = pyodide.pyimport("pack_importer");
  for (const [name, bytes] of await runtime.packs) importer.mount_pack(name, pyodide.toPy(bytes));
  pyodide.registerJsModule("_narabe_loader", await runtime.loader());
  return pyodide;
}

export const loadPyodide = (options) =>
  startPyodide(options).catch((error) => {
    runtime.fail(error);
    throw error;
  });
