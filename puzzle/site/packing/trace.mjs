// Runs trace.py in Pyodide. Arguments: the work directory and the bytecode cache directory.
import { loadPyodide } from "pyodide";
import { readSource, runPyScriptPrelude } from "../pyodide.mjs";

const [workDirectory, cacheDirectory] = process.argv.slice(2);
// Bytecode without column numbers is smaller.
const pyodide = await loadPyodide({
  env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" },
  fsInit(FS, { sitePackages }) {
    for (const file of ["sitecustomize.py", "pack_importer.py"]) FS.writeFile(`${sitePackages}/${file}`, readSource(`packing/${file}`));
  },
});
pyodide.mountNodeFS("/work", workDirectory);
pyodide.mountNodeFS("/cache", cacheDirectory);
pyodide.FS.chdir("/work/source");
// The build needs the real `pathlib`, which sitecustomize.py stubs.
pyodide.runPython("import sys; del sys.modules['pathlib']; sys.modules_at_boot = set(sys.modules)");
pyodide.runPython("from puzzle.site.packing import bytecode; bytecode.install_import_cache()");
runPyScriptPrelude(pyodide);
pyodide.runPython(readSource("packing/trace.py"));
