import { useState, type ReactNode } from "react";
import { RevokeCodesDocument } from "../api/operations.generated.ts";
import { Refused, writeAll } from "../api/write.ts";
import { ActionDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { counted, formatCount } from "../words/numbers.ts";

const WARNING =
  "A revoked code can never be used. Claims that were already made with one are kept. This cannot be undone.";

const news = (total: number): string => `Revoked ${counted(total, "unused code")}.`;

export function RevokeCodesDialog({
  couponId,
  code = "",
}: {
  couponId: string;
  code?: string;
}): ReactNode {
  const [typed, setTyped] = useState(code);

  async function revoke(): Promise<string> {
    const codes = typed
      .split(/[\n,;\t]/)
      .map((code) => code.trim())
      .filter(Boolean);
    try {
      return news(await writeAll(RevokeCodesDocument, { couponId, codes }, () => undefined));
    } catch (error) {
      if (!(error instanceof Refused) || error.problems.length === 0) throw error;
      const reasons = error.problems
        .slice(0, 5)
        .map(({ path, message }) => `${codes[Number(path[1])] ?? "The list"} ${message}.`);
      throw new Error(`Nothing was revoked. ${reasons.join(" ")}`);
    }
  }

  return (
    <ActionDialog
      title="Revoke codes?"
      description={WARNING}
      confirm="Revoke"
      isDangerous
      action={revoke}
    >
      <Field label="Codes" hint="One on each line.">
        <textarea
          required
          rows={5}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </ActionDialog>
  );
}

export function RevokeBatchDialog(batch: { couponId: string; batchId: string }): ReactNode {
  return (
    <ActionDialog
      title="Revoke the whole batch?"
      description={`That is every code that was generated or imported together with this one. ${WARNING}`}
      confirm="Revoke"
      isDangerous
      action={async (report) =>
        news(
          await writeAll(RevokeCodesDocument, batch, (done) =>
            report({ label: `${formatCount(done)} revoked so far` }),
          ),
        )
      }
    />
  );
}
