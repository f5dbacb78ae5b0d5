import { readdir, readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";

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

type Serve = (
  request: IncomingMessage,
  response: ServerResponse,
  pathname: string,
) => Promise<boolean>;

/** Serves the page at /graphql and its files under /graphiql/. Resolves false for any other path. */
export function createGraphiql(): Serve {
  let loading: Promise<Map<string, File>> | undefined;

  return async (request, response, pathname) => {
    if (request.method !== "GET" && request.method !== "HEAD") return false;
    const file = (await (loading ??= loadFiles())).get(pathname);
    if (!file) return false;
    response.writeHead(200, {
      "content-type": file.type,
      "content-length": file.body.length,
      "content-security-policy": CONTENT_SECURITY_POLICY,
      "x-content-type-options": "nosniff",
      "cache-control": "no-cache",
      vary: "accept",
    });
    response.end(file.body);
    return true;
  };
}

type File = { type: string | undefined; body: Buffer };

/** Requests are looked up among these, so no path from a request ever reaches the file system. */
async function loadFiles(): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  for (const name of await readdir(FOLDER)) {
    files.set(name === "index.html" ? "/graphql" : `/graphiql/${name}`, {
      type: MEDIA_TYPES[extname(name)],
      body: await readFile(new URL(name, FOLDER)),
    });
  }
  return files;
}
