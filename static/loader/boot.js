// Starts PyScript and runs `start(loader)` from one module of puzzle.web. All page types share it.
// The build defines START for each page type: the module's packs, those that each of its routes adds, and
// the Python source that calls it.

// Approximate time to the first byte of a response.
const REQUEST_LATENCY_MILLISECONDS = 60;
// Delay before downloading the deferred wasm, so that it does not compete with the first render.
const DEFERRED_DELAY_MILLISECONDS = 1000;

export const isBrowserSupported = () =>
  typeof WebAssembly === "object" &&
  "Tag" in WebAssembly &&
  "DecompressionStream" in self &&
  "adoptedStyleSheets" in document &&
  CSS.supports("color", "color-mix(in srgb, red, blue)") &&
  CSS.supports("selector(:has(a))");

// Download the files that Python needs before play. `page` has `setProgress(fraction)`, and `fail(error)`,
// which resolves when the user retries.
export function fetchRuntime(downloads, page) {
  const received = {};
  const getSize = (name) => downloads.assets[name][2];
  const sumBytes = (bytes) => Object.keys(received).reduce((total, name) => total + bytes(name), 0);
  const withRetry = (download) => download().catch((error) => page.fail(error).then(() => withRetry(download)));

  // Large files download in sequence, so that Python can start on one while the next arrives. A download
  // starts when `previous` resolves. Return promises of the file and of its near completion.
  function enqueueDownload(previous, method, name) {
    received[name] = 0;
    let startNext, startTime;
    const nearlyDone = new Promise((resolve) => (startNext = resolve));
    function onProgress(bytes) {
      received[name] = Math.min(bytes, getSize(name));
      const millisecondsLeft = ((performance.now() - startTime) * (getSize(name) - bytes)) / bytes;
      if (millisecondsLeft < REQUEST_LATENCY_MILLISECONDS) startNext();
      page.setProgress(sumBytes((file) => received[file]) / sumBytes(getSize));
    }
    function download() {
      startTime = performance.now();
      return downloads[method](name, onProgress);
    }
    return [Promise.resolve(previous).then(() => withRetry(download)), nearlyDone];
  }
  const [wasm, wasmNearlyDone] = enqueueDownload(undefined, "fetchWasm", "primary.wasm");
  const [stdlib, stdlibNearlyDone] = enqueueDownload(wasmNearlyDone, "fetchPack", "stdlib.pack");
  const routePacks = new Map(Object.entries(START.packsByRoute)).get(location.hash.slice(1).split("/")[0]) ?? [];
  const packs = [...START.packs, ...routePacks].map(async (name) => [name, await enqueueDownload(stdlibNearlyDone, "fetchPack", `${name}.pack`)[0]]);
  const scripts = ["interpreter.js", "pyscript.js"].map((name) => withRetry(() => downloads.importModule(name)));
  return { wasm, stdlib, packs: Promise.all(packs), scripts: Promise.all(scripts), withRetry };
}

// `extras` is a promise of further members of Python's `loader`. `onCrash` is called if the deferred wasm
// is needed and cannot be fetched. With `deferredFirst`, it is linked before the page's code starts.
// Resolve to `python`, the object that the page's code passes to `started`, and the promise `deferredLoaded`.
export async function startPython(downloads, { scripts, wasm, stdlib, packs, withRetry }, { extras, onCrash, deferredFirst }) {
  const [interpreter, pyscript] = await scripts;
  let linking;
  function linkDeferred() {
    linking ??= downloads.fetchWasm("deferred.wasm").then(interpreter.linkDeferred);
    return linking.catch((error) => {
      linking = undefined;
      throw error;
    });
  }
  function fetchDeferredSync() {
    performance.mark("narabe:waited for deferred wasm");
    try {
      return downloads.fetchBytesSync("deferred.wasm");
    } catch (error) {
      onCrash(error);
      throw error;
    }
  }
  const loaderApi = {
    base: downloads.base,
    url: (name) => (name in downloads.assets ? downloads.getUrl(name) : ""),
    download: (name) => downloads.fetchBytes(name),
    unpack: (name) => downloads.fetchPack(name),
    importModule: (name) => downloads.importModule(name),
    linkDeferred,
  };
  const python = await new Promise((started, fail) => {
    async function createLoader() {
      if (deferredFirst) await withRetry(linkDeferred);
      return { ...(await extras), ...loaderApi, started };
    }
    interpreter.prepare({ wasm, stdlib, packs, loader: createLoader, fetchDeferredSync, fail });
    startPyScript(pyscript, interpreter.url, fail);
  });
  const delay = new Promise((resolve) => setTimeout(resolve, DEFERRED_DELAY_MILLISECONDS));
  return { python, deferredLoaded: delay.then(linkDeferred).catch(() => {}) };
}

function startPyScript(pyscript, interpreter, fail) {
  // PyScript reads its settings once, as it is imported, so the tag must exist first.
  const script = document.createElement("script");
  script.type = "py";
  script.id = "narabe-python";
  script.setAttribute("target", script.id);
  script.setAttribute("async", "false");
  script.setAttribute("config", JSON.stringify({ ...PYSCRIPT_CONFIG, interpreter }));
  script.textContent = START.python;
  script.addEventListener("py:done", () => fail(new Error("Python stopped before it started")));
  // It also loads every plugin for MicroPython, which we never run, unless told not to.
  const unused = document.createElement("mpy-config");
  unused.setAttribute("src", JSON.stringify({ plugins: PYSCRIPT_CONFIG.plugins }));
  document.head.append(script, unused);
  pyscript.start().then(() => unused.remove(), fail);
}
