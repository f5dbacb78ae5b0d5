import { build } from "esbuild";
import { copyFileSync, rmSync } from "node:fs";

async function bundle(source, outdir, entryPoints) {
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: { main: `${source}/main.tsx`, ...entryPoints },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
    loader: { ".ttf": "file" },
    logLevel: "error",
  });
  copyFileSync(`${source}/index.html`, `${outdir}/index.html`);
}

export const bundleConsole = () => bundle("console", "dist/console");

/** A bundle of its own, so that the console never loads the editor. */
export const bundleGraphiql = () =>
  bundle("console/graphiql", "dist/graphiql", {
    "editor.worker": "monaco-editor/editor/editor.worker.js",
    "json.worker": "monaco-editor/languages/features/json/json.worker.js",
    "graphql.worker": "monaco-graphql/esm/graphql.worker.js",
  });
