import { hash } from "node:crypto";
import type { Context, Versioned } from "../graphql/context.ts";
import { uniqueId } from "./trace.ts";

/** The quoted part of a tag, whether or not `W/` marks it as weak. */
const TAG = /"[^"]*"/g;
const OWN_TAG = /^"(\w+)\.(\d{1,10})\.[\w-]+"$/;

/**
 * The id and version serve If-Match, and the rest makes the tag differ whenever the body does. For a
 * query that is a digest. Nothing caches a mutation's answer, so its tag is simply new each time.
 */
export function etagOf({ id, version }: Versioned, queryBody: string | undefined): string {
  const rest = queryBody ? hash("sha1", queryBody, "base64url").slice(0, 16) : uniqueId();
  return `"${id}.${version}.${rest}"`;
}

/**
 * The versions that the header names. RFC 9110 has If-Match ignore weak tags, but coupond makes
 * none: a weak one is its own tag after a proxy compressed the answer, as nginx does despite
 * `no-transform`. The version in it is as exact as before.
 */
export function parseIfMatch(header: string | undefined): Context["ifMatch"] {
  if (header === undefined || header === "*") return header;
  return (header.match(TAG) ?? []).flatMap((tag) => {
    const [, id, version] = OWN_TAG.exec(tag) ?? [];
    return id ? [{ id, version: Number(version) }] : [];
  });
}

/** Whether an If-None-Match header has the tag. */
export function isListed(etag: string, header: string | undefined): boolean {
  return header === "*" || header?.match(TAG)?.includes(etag) === true;
}
