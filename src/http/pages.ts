import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { extname } from "node:path";
import type { Reply } from "./graphql-endpoint.ts";

/** A page holds a key, so it may run only its own code and talk only to this server. */
const OWN_CODE_ONLY = [
  "default-src 'self'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const PAGES = [
  {
    path: "/console",
    folder: "console",
    policy: [...OWN_CODE_ONLY, "require-trusted-types-for 'script'"],
  },
  {
    path: "/graphql",
    folder: "graphiql",
    // The editor writes its styles as it runs.
    policy: [...OWN_CODE_ONLY, "style-src 'self' 'unsafe-inline'", "font-src 'self' data:"],
  },
];

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".ttf": "font/ttf",
};

interface File {
  type: string;
  body: Buffer;
  etag: string;
  policy: string;
}

type FindFile = (request: IncomingMessage, path: string) => Promise<Reply | undefined>;

/** Finds the console at /console, GraphiQL at /graphql, and their files in their folders. */
export function createPages(): FindFile {
  // Each is read when first asked for, so that the console does not bring the editor into memory.
  const loading = new Map<string, Promise<Map<string, File>>>();

  return async ({ method, headers: { "if-none-match": cached } }, path) => {
    const page = PAGES.find((page) => path === page.path || path.startsWith(`/${page.folder}/`));
    if (!page || (method !== "GET" && method !== "HEAD")) return undefined;
    if (!loading.has(page.path)) loading.set(page.path, loadFiles(page));
    const file = (await loading.get(page.path))?.get(path);
    if (!file) return undefined;

    const headers = {
      "content-type": file.type,
      "content-length": file.body.length,
      "content-security-policy": file.policy,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": "no-cache",
      etag: file.etag,
      vary: "accept",
    };
    // A proxy that compresses the file makes its ETag weak.
    return { status: cached?.includes(file.etag) ? 304 : 200, headers, body: file.body };
  };
}

/** Requests are looked up among these, so no path from a request ever reaches the file system. */
async function loadFiles(page: (typeof PAGES)[number]): Promise<Map<string, File>> {
  const folder = new URL(`../../dist/${page.folder}/`, import.meta.url);
  const policy = page.policy.join("; ");
  const files = new Map<string, File>();
  for (const name of await readdir(folder)) {
    const body = await readFile(new URL(name, folder));
    files.set(name === "index.html" ? page.path : `/${page.folder}/${name}`, {
      type: MEDIA_TYPES[extname(name)] ?? "application/octet-stream",
      body,
      etag: `"${hash("sha256", body, "base64url")}"`,
      policy,
    });
  }
  return files;
}
