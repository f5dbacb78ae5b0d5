import { useState, type ReactNode } from "react";
import { DEFAULT_PATTERN } from "../../src/domain/code-pattern.ts";
import { GenerateCodesDocument } from "../api/operations.generated.ts";
import { refresh } from "../api/read.ts";
import { newIdempotencyKey, Refused, send } from "../api/write.ts";
import { ActionDialog, type Progress } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { attempt, counted, formatCount, parseDecimal } from "../words/numbers.ts";
import { CODES_PER_CALL, newBatch, record } from "./batch.ts";

/** The dialog cannot be left while it works, so one job is kept to a few minutes. */
const MOST = 1_000_000;

export function GenerateDialog({ couponId }: { couponId: string }): ReactNode {
  const [typedCount, setCount] = useState("");
  const [pattern, setPattern] = useState(DEFAULT_PATTERN);
  const [batch] = useState(newBatch);
  const [key] = useState(newIdempotencyKey);
  // Once a call may have gone through, a second try has to repeat it exactly.
  const [isStarted, setStarted] = useState(false);

  async function generate(report: (progress: Progress) => void): Promise<string> {
    const { value: total = 0 } = attempt(() => parseDecimal(typedCount, 0));
    if (total < 1 || total > MOST)
      throw new Error(`Enter a whole number from 1 to ${formatCount(MOST)}.`);
    setStarted(true);
    try {
      while (batch.added < total) {
        const { added: done, batchId, calls } = batch;
        report({ label: `${formatCount(done)} of ${formatCount(total)} generated`, done, total });
        const count = Math.min(CODES_PER_CALL, total - done);
        const idempotencyKey = `${key}-${calls}`;
        record(
          batch,
          await send(GenerateCodesDocument, { couponId, count, pattern, batchId, idempotencyKey }),
        );
      }
    } catch (error) {
      if (error instanceof Refused) setStarted(false);
      throw error;
    } finally {
      refresh();
    }
    return `Generated ${counted(batch.added, "code")}.`;
  }

  return (
    <ActionDialog
      title="Generate codes"
      description="Each is random, and works once."
      confirm="Generate"
      action={generate}
    >
      <Field label="How many">
        <input
          required
          inputMode="numeric"
          readOnly={isStarted}
          value={typedCount}
          onChange={(event) => setCount(event.target.value)}
        />
      </Field>
      <Field label="Pattern" hint="Each # becomes a letter or a digit, as in VIP-####-####.">
        <input
          required
          readOnly={isStarted}
          value={pattern}
          onChange={(event) => setPattern(event.target.value)}
        />
      </Field>
    </ActionDialog>
  );
}
