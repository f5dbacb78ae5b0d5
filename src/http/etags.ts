import { hash } from "node:crypto";
import type { Versioned } from "../graphql/context.ts";

const TAG = /(W\/)?("[^"]*")/g;
const OWN_TAG = /^"(\w+)\.(\d{1,10})\.[\w-]+"$/;

/** The id and version serve If-Match. The digest makes the tag differ whenever the body does. */
export function etagOf({ id, version }: Versioned, body: string): string {
  return `"${id}.${version}.${hash("sha1", body, "base64url").slice(0, 16)}"`;
}

/** If-Match compares strongly, so weak tags are dropped along with those of other servers. */
export function parseIfMatch(header: string): Versioned[] | "*" {
  if (header === "*") return "*";
  return [...header.matchAll(TAG)].flatMap(([, weak, tag = ""]) => {
    const [, id, version] = OWN_TAG.exec(tag) ?? [];
    return id && !weak ? [{ id, version: Number(version) }] : [];
  });
}

/** If-None-Match compares weakly. */
export function isListed(etag: string, header: string): boolean {
  return header === "*" || [...header.matchAll(TAG)].some(([, , tag]) => tag === etag);
}
