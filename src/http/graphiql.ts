import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { Reply } from "./graphql-endpoint.ts";

const FOLDER = new URL("../../dist/graphiql/", import.meta.url);

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".ttf": "font/ttf",
};

/** The page holds a key, so it may run only its own code and talk only to this server. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  // The editor writes its styles as it runs.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** Finds the page at /graphql and its files under /graphiql/. */
export function createGraphiql(): (method: string, path: string) => Promise<Reply | undefined> {
  let loading: Promise<Map<string, File>> | undefined;

  return async (method, path) => {
    if (method !== "GET" && method !== "HEAD") return undefined;
    const file = (await (loading ??= loadFiles())).get(path);
    if (!file) return undefined;
    const headers = {
      "content-type": file.type,
      "content-length": file.body.length,
      "content-security-policy": CONTENT_SECURITY_POLICY,
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
      vary: "accept",
    };
    return { status: 200, headers, body: file.body };
  };
}

type File = { type: string; body: Buffer };

/** Requests are looked up among these, so no path from a request ever reaches the file system. */
async function loadFiles(): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  for (const name of await readdir(FOLDER)) {
    files.set(name === "index.html" ? "/graphql" : `/graphiql/${name}`, {
      type: MEDIA_TYPES[extname(name)] ?? "application/octet-stream",
      body: await readFile(new URL(name, FOLDER)),
    });
  }
  return files;
}
