const ITEM = "coupond:key";

/** Moves the key of a `#key=...` link out of the address bar, and keeps it while the tab lives. */
export function takeKeyFromAddress() {
  if (!location.hash.startsWith("#key=")) return;
  const encoded = location.hash.slice("#key=".length);
  history.replaceState(null, "", location.pathname + location.search);
  // A plus sign in a key is not a space, and unlike decodeURIComponent this never throws.
  sessionStorage.setItem(
    ITEM,
    new URLSearchParams(`key=${encoded.replaceAll("+", "%2B")}`).get("key"),
  );
}

/** Adds the key, unless the headers pane names a credential of its own. */
export function withKey(paneHeaders) {
  const headers = new Headers(paneHeaders);
  const key = sessionStorage.getItem(ITEM);
  if (key && !headers.has("authorization")) headers.set("authorization", `Bearer ${key}`);
  return Object.fromEntries(headers);
}
