import { LRUCache } from "lru-cache/raw";
import Negotiator from "negotiator";

export const JSON_TYPE = "application/json; charset=utf-8";
const API_TYPES = [JSON_TYPE, "application/graphql-response+json; charset=utf-8"];

/** Clients send few distinct Accept headers, so each is negotiated once. */
const choices = new LRUCache<string, { api: string | undefined; prefersHtml: boolean }>({
  max: 100,
  memoMethod(accept) {
    const negotiator = new Negotiator({ headers: { accept } });
    return {
      api: negotiator.mediaType(API_TYPES),
      prefersHtml: negotiator.mediaType([...API_TYPES, "text/html"]) === "text/html",
    };
  },
});

export function negotiate(accept: string | undefined): {
  api: string | undefined;
  prefersHtml: boolean;
} {
  return choices.memo(accept || "*/*");
}
