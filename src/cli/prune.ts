import { readConfig } from "../config.ts";
import { EVENT_ID_PREFIX } from "../domain/event-cursor.ts";
import { OperatorError } from "../domain/fault.ts";
import { isoTime } from "../domain/time.ts";
import { catchUpStatistics, planPrune, pruneEvents, type PrunePlan } from "../services/prune.ts";
import { counted, startProgress } from "./output.ts";
import { parseTypedTime } from "./typed-time.ts";
import { withServices } from "./with-services.ts";

export interface PruneOptions {
  before: string;
  dryRun?: boolean;
}

const CONSUMERS: Record<string, string> = {
  webhook: "The webhook has accepted",
  stats: "The statistics have counted",
};

export async function prune(options: PruneOptions): Promise<void> {
  const before = parseTypedTime("--before", options.before);
  if (before > Date.now()) {
    throw new OperatorError(
      `--before is ${isoTime(before)}, which is in the future, so it would delete the newest events too.`,
    );
  }
  const request = { before, hasWebhook: !!readConfig().COUPOND_WEBHOOK_URL };
  const outcome = (verb: string, count: number): string =>
    `${verb} ${counted(count, "event")} from before ${isoTime(before)}.`;

  await withServices(async (services) => {
    await catchUpStatistics(services, before);
    const plan = await planPrune(services, request);
    if (options.dryRun) return report(outcome("Would delete", plan.count), plan);

    // An old event can still reach the feed after the count, so the total must not be zero.
    const progress = startProgress("Pruning", Math.max(plan.count + plan.heldBack, 1));
    let deleted = 0;
    try {
      for await (const count of pruneEvents(services, request)) {
        deleted += count;
        progress.advance(count);
      }
    } finally {
      progress.clear();
    }
    // The consumers may have moved meanwhile.
    report(outcome("Deleted", deleted), await planPrune(services, request));
  });
}

function report(outcome: string, { heldBack, laggards }: PrunePlan): void {
  console.log(outcome);
  if (heldBack === 0) return;
  console.log(`Held back: ${counted(heldBack, "event")}, old enough but not yet consumed.`);
  for (const { name, position } of laggards) {
    const reach = position === 0 ? "no event" : `nothing after ${EVENT_ID_PREFIX}${position}`;
    console.log(`${CONSUMERS[name] ?? `The consumer ${name} has read`} ${reach}.`);
    if (name !== "webhook") continue;
    console.log(
      "If it is gone for good, unset COUPOND_WEBHOOK_URL everywhere and run this SQL: UPDATE webhook_cursor SET version = 1, delivered = 0, batch_size = NULL;",
    );
  }
}
