interface Session {
  /** The address of coupond's /graphql. */
  api: string;
  shopper: string;
  token: string;
}

/** How long the page waits for any answer. */
export const TIMEOUT_MS = 5000;
/** Well inside the life of a token. */
const REUSE_MS = 60_000;
let cached: { session: Session; until: number } | undefined;

/** Your own back end knows who is signed in, and signs their token. A page never holds a key. */
export async function getSession(): Promise<Session> {
  if (cached && Date.now() < cached.until) return cached.session;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`/session${location.search}`, { signal });
  if (!response.ok) throw new Error(`Signing in failed with status ${response.status}.`);
  cached = { session: (await response.json()) as Session, until: Date.now() + REUSE_MS };
  return cached.session;
}
