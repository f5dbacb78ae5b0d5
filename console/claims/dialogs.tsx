import { useState, type ReactNode } from "react";
import {
  ExtendClaimsDocument,
  GiveBackDocument,
  RevokeClaimsDocument,
} from "../api/operations.generated.ts";
import { write, writeAll } from "../api/write.ts";
import { ActionDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { counted, formatCount } from "../words/numbers.ts";
import { OWN_ZONE, parseTime, typedTime } from "../words/time.ts";

interface Props {
  target: { ids: string[] } | { couponId: string };
  /** The target in words, such as "ada's claim". */
  what: string;
}

export function RevokeDialog({ target, what }: Props): ReactNode {
  return (
    <ActionDialog
      title={`Revoke ${what}?`}
      description="A revoked claim stops working, even if an order is holding it, and does not go back to the stock. This cannot be undone."
      confirm="Revoke"
      isDangerous
      action={async (report) => {
        const total = await writeAll(RevokeClaimsDocument, target, (done) =>
          report({ label: `${formatCount(done)} revoked so far` }),
        );
        return `Revoked ${counted(total, "claim")}.`;
      }}
    />
  );
}

export function ExtendDialog({ target, what }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  return (
    <ActionDialog
      title={`Extend ${what}`}
      description="An expired claim works again, unless it has gone back to the stock. One that already lasts longer is left alone. An expiry cannot be brought forward again."
      confirm="Extend"
      action={async (report) => {
        const variables = { ...target, expiresAt: parseTime(typed) };
        const total = await writeAll(ExtendClaimsDocument, variables, (done) =>
          report({ label: `${formatCount(done)} extended so far` }),
        );
        return total > 0 ? `Extended ${counted(total, "claim")}.` : "No claim needed extending.";
      }}
    >
      <Field label="Use until" hint={`In ${OWN_ZONE}.`}>
        <input
          type="datetime-local"
          required
          min={typedTime(new Date().toISOString())}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </ActionDialog>
  );
}

export function GiveBackDialog({ id, what }: { id: string; what: string }): ReactNode {
  return (
    <ActionDialog
      title={`Return ${what} to stock?`}
      description="The claim stops working, and its unit can be claimed again, by this user or another. This cannot be undone."
      confirm="Return to stock"
      isDangerous
      action={() => write(GiveBackDocument, { id }).then(() => "Returned to stock.")}
    />
  );
}
