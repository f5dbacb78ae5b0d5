import { COMMAND } from "../../domain/caller.ts";
import { DEFAULT_PATTERN } from "../../domain/code-pattern.ts";
import { OperatorError } from "../../domain/fault.ts";
import { check } from "../../domain/input/check.ts";
import { patternInput } from "../../domain/input/codes.ts";
import { LIMITS } from "../../domain/limits.ts";
import { isRefusal } from "../../domain/result.ts";
import { generateCodes, refuseGuessable } from "../../services/codes/generate.ts";
import { resumeBatch } from "../../services/codes/pool.ts";
import { counted, numeral, startProgress } from "../output.ts";
import { addChunk, chunkSize, withCoupon } from "./pool.ts";

export interface GenerateOptions {
  count: string;
  pattern?: string;
  name?: string;
}

/**
 * The same command always stands for the same batch, even a finished one: a run that was killed just
 * after its last commit looks finished, and running it again must not double the codes.
 */
export async function generateCommand(named: string, options: GenerateOptions): Promise<void> {
  const total = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(options.count)
    ? Number(options.count.replace(/\D/g, ""))
    : 0;
  if (total < 1 || total > LIMITS.poolSize) {
    throw new OperatorError(
      `--count must be a whole number from 1 to ${numeral(LIMITS.poolSize)}.`,
    );
  }
  const input = check(patternInput, { pattern: options.pattern ?? DEFAULT_PATTERN });
  if (isRefusal(input)) throw new OperatorError(`--${input.message}`);
  const { pattern } = input;

  await withCoupon(named, async (services, coupon) => {
    const batch = await resumeBatch(services, coupon, ["generate", total, pattern, options.name]);
    if (batch.size >= total) {
      console.log(
        `Added nothing: this command has already made its ${counted(total, "code")}, in batch ${batch.id}.\n` +
          `For ${numeral(total)} more, run it with a --name that it has not had before.`,
      );
      return;
    }
    // Each call checks too, but would refuse only once part of the batch was in the pool.
    const refusal = await refuseGuessable(services.db, pattern, total - batch.size);
    if (refusal) throw new OperatorError(`--${refusal.message}`);

    const size = chunkSize();
    const progress = startProgress("Generating", total);
    progress.advance(batch.size);
    try {
      for (let done = batch.size; done < total; done += size) {
        const count = Math.min(size, total - done);
        // Two runs at once make the same calls, and the later of each pair is a replay.
        const idempotencyKey = `${batch.id} after ${done}`;
        const call = { couponId: coupon.id, batchId: batch.id, count, pattern, idempotencyKey };
        await addChunk(() => generateCodes(services, COMMAND, call));
        progress.advance(count);
      }
    } finally {
      progress.clear();
    }
    const earlier = batch.size > 0 ? `, after ${numeral(batch.size)} from an earlier run` : "";
    console.log(`Added ${counted(total - batch.size, "code")} to batch ${batch.id}${earlier}.`);
  });
}
