import { counted, numeral } from "../output.ts";
import { judge, type Finding } from "./judge.ts";
import type { Answer, Plan, Sale } from "./sale.ts";

interface Verdict extends Plan {
  ok: boolean;
  couponId: string;
  requests: number;
  retries: number;
  seconds: number;
  /** While the stock lasted: refusals are cheaper, and are left out. */
  claimsPerSecond: number;
  latencyMs: { p50: number; p99: number; max: number };
  outcomes: Record<string, number>;
  promises: Finding[];
  notChecked: string;
}

const NOT_CHECKED =
  "that claims survive a crash or a power cut, checkout, and races that this run did not meet";

export function verdictOn(sale: Sale): Verdict {
  const { plan, answers, startedAt } = sale;
  const promises = judge(sale);
  const secondsUntil = (last?: Answer): number =>
    ((last?.answeredAt ?? Infinity) - startedAt) / 1000;
  const granted = answers.filter(({ result }) => result.replayed === false);

  const waits = Float64Array.from(answers, (answer) => answer.answeredAt - answer.askedAt).sort();
  const percentile = (share: number): number =>
    Number(waits[Math.ceil(share * waits.length) - 1]!.toFixed(1));

  const outcomes: Record<string, number> = {};
  for (const { result } of answers) {
    const outcome = result.code ?? (result.replayed ? "REPLAYED" : "CLAIMED");
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  return {
    ok: promises.every(({ held }) => held !== false),
    couponId: sale.coupon.id,
    ...plan,
    requests: answers.length,
    retries: answers.reduce((sum, { retries }) => sum + retries, 0),
    seconds: Number(secondsUntil(answers.at(-1)).toFixed(2)),
    claimsPerSecond: Math.round(granted.length / secondsUntil(granted.at(-1))),
    latencyMs: { p50: percentile(0.5), p99: percentile(0.99), max: percentile(1) },
    outcomes,
    promises,
    notChecked: NOT_CHECKED,
  };
}

export function describeVerdict(verdict: Verdict): string {
  const { users, quantity, connections, requests, retries, seconds, latencyMs } = verdict;
  const outcomes = Object.entries(verdict.outcomes).map(([name, n]) => `${numeral(n)} ${name}`);
  const promises = verdict.promises.map(({ promise, held, detail }) => {
    const word = held === null ? "untested" : held ? "held" : "BROKEN";
    return `  ${word.padEnd(10)}${promise}: ${detail}`;
  });
  return `${counted(users, "user")} rushed for ${counted(quantity, "unit")} over ${counted(connections, "connection")}.

  Speed     ${numeral(verdict.claimsPerSecond)} claims a second while the stock lasted
  Latency   median ${latencyMs.p50} ms, 99th percentile ${latencyMs.p99} ms, longest ${latencyMs.max} ms
  Requests  ${numeral(requests)} in ${seconds} s, and ${counted(retries, "retry", "retries")}
  Outcomes  ${outcomes.join(", ")}

${promises.join("\n")}

${verdict.ok ? "No promise was broken." : `A promise was broken, on the coupon ${verdict.couponId}.`}
Not checked: ${verdict.notChecked}.`;
}
