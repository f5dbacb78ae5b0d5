// The key lives in sessionStorage, which the console and GraphiQL share, and which ends with the tab.
import { createStore } from "../ui/store.ts";

const ITEM = "coupond:key";

interface Session {
  key: string | null;
  /** Whether the service turned the last key away. */
  wasRefused: boolean;
}

export const session = createStore<Session>({
  key: sessionStorage.getItem(ITEM),
  wasRefused: false,
});

/** A header can hold nothing else, and `fetch` would fail as if the service were down. */
export function couldBeKey(text: string): boolean {
  return /^[ -~]+$/.test(text);
}

export function signIn(key: string): void {
  sessionStorage.setItem(ITEM, key);
  session.set({ key, wasRefused: false });
}

/** Forgets a key that the service refused, unless another has taken its place since. */
export function dropKey(key: string | null): void {
  if (key === null || key !== session.get().key) return;
  sessionStorage.removeItem(ITEM);
  session.set({ key: null, wasRefused: true });
}

/** Forgets the key, with all that was typed and read. */
export function signOut(): void {
  sessionStorage.clear();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

/** Moves the key of a `#key=...` link out of the address bar, now and whenever one is pasted. */
export function takeKeysFromAddress(): void {
  function take(): void {
    if (!location.hash.startsWith("#key=")) return;
    // A plus sign in a key is not a space, and unlike decodeURIComponent this never throws.
    const key = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("key");
    history.replaceState(null, "", location.pathname + location.search);
    if (key && couldBeKey(key)) signIn(key);
  }
  take();
  addEventListener("hashchange", take);
}
