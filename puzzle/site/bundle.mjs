// Runs esbuild with the options on standard input, and prints the bundles.
import { json } from "node:stream/consumers";
import { build } from "esbuild";

const options = await json(process.stdin);
const fixed = { bundle: true, minify: true, write: false, outdir: ".", charset: "utf8", logLevel: "error" };
const { outputFiles } = await build({ ...options, ...fixed });
for (const { contents } of outputFiles) process.stdout.write(contents);
