import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { createSigner } from "fast-jwt";

const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

/** The page's files, by name. */
export async function bundlePage() {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("../src", import.meta.url)),
    entryPoints: ["index.html", "main.tsx", "style.css"],
    loader: { ".html": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    outdir: "out",
    write: false,
  });
  return new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
}

/** Stands in for your back end: it serves the page, and signs a token for the shopper. */
export function shopHandler(files, api, jwtSecret) {
  const sign = createSigner({ key: jwtSecret, expiresIn: "15m" });
  return (request, response) => {
    const [path, search] = request.url.split("?");
    if (path === "/session") {
      // A real shop takes the user from its own sign-in, and never from the address.
      const shopper = new URLSearchParams(search).get("shopper") || "ann";
      response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
      return response.end(JSON.stringify({ api, shopper, token: sign({ sub: shopper }) }));
    }
    const name = path.slice(1) || "index.html";
    if (!files.has(name)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(files.get(name));
  };
}
