import { build } from "esbuild";
import { copyFileSync, rmSync } from "node:fs";

export async function bundleGraphiql() {
  rmSync("dist/graphiql", { recursive: true, force: true });
  await build({
    entryPoints: {
      main: "graphiql/main.js",
      "editor.worker": "monaco-editor/editor/editor.worker.js",
      "json.worker": "monaco-editor/languages/features/json/json.worker.js",
      "graphql.worker": "monaco-graphql/esm/graphql.worker.js",
    },
    outdir: "dist/graphiql",
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
    loader: { ".ttf": "file" },
    logLevel: "error",
  });
  copyFileSync("graphiql/index.html", "dist/graphiql/index.html");
}
