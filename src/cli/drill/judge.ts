import { counted, numeral } from "../output.ts";
import type { Answer, Sale } from "./sale.ts";

export interface Finding {
  promise: string;
  /** Null if nothing in this drill put it to the test. */
  held: boolean | null;
  detail: string;
}

/** How many times something happened that must not, and what it was. */
type Breach = [times: number, what: string];

export function judge(sale: Sale): Finding[] {
  return [neverTooMany, neverTooFew, durable, retrySafe, noLostEdit].map((rule) => rule(sale));
}

function finding(promise: string, breaches: Breach[], evidence: string, tested = true): Finding {
  const found = breaches.filter(([times]) => times > 0);
  if (found.length === 0) return { promise, held: tested || null, detail: evidence };
  const detail = found.map(([times, what]) => `${what}: ${numeral(times)}`).join("; ");
  return { promise, held: false, detail };
}

/** The user of each claim that was acknowledged. */
function acknowledged(answers: Answer[]): Map<string, string> {
  const holders = new Map<string, string>();
  for (const { result, userId } of answers) if (result.claim) holders.set(result.claim.id, userId);
  return holders;
}

function neverTooMany({ plan, answers, claims, coupon }: Sale): Finding {
  const holders = acknowledged(answers);
  for (const { id, userId } of claims) holders.set(id, userId);
  return finding(
    "Never too many",
    [
      [holders.size - plan.quantity, "claims beyond the quantity"],
      [holders.size - new Set(holders.values()).size, "claims beyond a user's limit"],
      [coupon.stock - Math.max(0, plan.quantity - claims.length), "claims still counted as stock"],
    ],
    `${counted(holders.size, "claim")} of ${numeral(plan.quantity)}, and no user has two`,
  );
}

function neverTooFew({ plan, answers, claims }: Sale): Finding {
  // Nothing returns stock here, so a unit taken after a SOLD_OUT was there when that was said.
  const soldOutAt = answers.find(({ result }) => result.code === "SOLD_OUT")?.answeredAt;
  const late = answers.filter(
    ({ result, sentAt }) => result.replayed === false && sentAt > (soldOutAt ?? Infinity),
  );
  return finding(
    "Never too few",
    [
      [Math.min(plan.users, plan.quantity) - claims.length, "units left while users went without"],
      [late.length, "claims asked for and granted after a SOLD_OUT"],
    ],
    soldOutAt ? "SOLD_OUT came only once every unit was gone" : "nobody was told SOLD_OUT",
    soldOutAt !== undefined,
  );
}

function durable({ answers, claims }: Sale): Finding {
  const stored = new Map(claims.map(({ id, userId }) => [id, userId]));
  const lost = [...acknowledged(answers)].filter(([id, userId]) => stored.get(id) !== userId);
  return finding(
    "A yes is durable",
    [[lost.length, "acknowledged claims that could not be read back"]],
    "every acknowledged claim was read back",
  );
}

function retrySafe({ answers, repeats }: Sale): Finding {
  const firsts = new Map<string, string | undefined>();
  let [repeated, differing] = [0, 0];
  for (const { userId, key, result } of [...answers, ...repeats]) {
    const request = `${userId} ${key}`;
    if (!firsts.has(request)) firsts.set(request, result.claim?.id);
    else if (firsts.get(request) === result.claim?.id) repeated += 1;
    else differing += 1;
  }
  return finding(
    "A retry is safe",
    [[differing, "repeated requests that got another result"]],
    `${counted(repeated, "repeated request")} got the first result`,
  );
}

function noLostEdit({ edits, coupon }: Sale): Finding {
  const accepted = edits.flatMap((edit) => edit.coupon ?? []);
  const lost = accepted.filter(({ name }) => name !== coupon.name);
  return finding(
    "No lost edit",
    [[lost.length, "edits accepted and then overwritten unseen"]],
    `${accepted.length} of ${edits.length} concurrent edits of one version went ahead`,
    accepted.length > 0,
  );
}
