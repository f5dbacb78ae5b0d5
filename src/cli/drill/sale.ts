import { startProgress } from "../output.ts";
import type { Reply, Send } from "./client.ts";
import { claim, listClaims, readCoupon, rename } from "./operations.ts";
import type { ClaimResult, CouponResult, CouponView, StoredClaim } from "./operations.ts";

export interface Plan {
  users: number;
  quantity: number;
  connections: number;
}

interface Request {
  userId: string;
  key: string;
}

export interface Answer extends Request, Reply<ClaimResult> {
  /** When the first try began. */
  askedAt: number;
  answeredAt: number;
}

/** All that the drill saw. */
export interface Sale {
  plan: Plan;
  startedAt: number;
  answers: Answer[];
  /** Answers to some of the winning requests, sent again after the rush. */
  repeats: Answer[];
  /** Answers to concurrent edits, which all named the same version. */
  edits: CouponResult[];
  coupon: CouponView;
  claims: StoredClaim[];
}

const DOUBLE_TAP_EVERY = 10;
const REPEATS = 100;
const CONCURRENT_EDITS = 8;

/** Runs the rush, and then gathers the evidence. */
export async function runSale(send: Send, couponId: string, plan: Plan): Promise<Sale> {
  async function ask({ userId, key }: Request): Promise<Answer> {
    const askedAt = performance.now();
    const reply = await claim(send, couponId, userId, key);
    return { userId, key, askedAt, answeredAt: performance.now(), ...reply };
  }

  const requests = Array.from({ length: plan.users }, (_, n) => requestsOf(n)).flat();
  const progress = startProgress("Claiming", requests.length);
  const startedAt = performance.now();
  const answers = await inParallel(requests, plan.connections, (request) =>
    ask(request).finally(() => progress.advance(1)),
  ).finally(progress.clear);

  const winners = answers.filter(({ result }) => result.claim);
  const repeats = await inParallel(winners.slice(-REPEATS), plan.connections, ask);

  const seen = await readCoupon(send, couponId);
  const edits = await Promise.all(
    Array.from({ length: CONCURRENT_EDITS }, (_, n) => rename(send, seen, `${seen.name} ${n + 1}`)),
  );
  const coupon = await readCoupon(send, couponId);
  return {
    plan,
    startedAt,
    answers,
    repeats,
    edits,
    coupon,
    claims: await listClaims(send, couponId),
  };
}

/** Some users tap repeatedly: they send one request twice, and another with a new key, all at once. */
function requestsOf(n: number): Request[] {
  const keys = n % DOUBLE_TAP_EVERY === 0 ? ["first", "first", "second"] : ["first"];
  return keys.map((key) => ({ userId: `coupond-drill-${n}`, key }));
}

/** The answers come in the order they arrived. After a failure, nothing more is sent. */
async function inParallel(
  requests: Request[],
  connections: number,
  ask: (request: Request) => Promise<Answer>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  // A generator, unlike an array's iterator, is closed for all when one loop over it throws.
  const queue = (function* () {
    yield* requests;
  })();
  const workers = Array.from({ length: connections }, async () => {
    for (const request of queue) answers.push(await ask(request));
  });
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return answers;
}
