import { useState, type ReactNode } from "react";
import { EraseUserDocument } from "../api/operations.generated.ts";
import { writeAll } from "../api/write.ts";
import { ActionDialog, type Progress } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { counted } from "../words/numbers.ts";

export function EraseDialog({ userId }: { userId: string }): ReactNode {
  const [typed, setTyped] = useState("");

  async function erase(report: (progress: Progress) => void): Promise<string> {
    if (typed.trim() !== userId) throw new Error("That is not this user's ID.");
    await writeAll(EraseUserDocument, { userId }, (done) =>
      report({ label: `${counted(done, "claim")} so far` }),
    );
    return "The user is erased.";
  }

  return (
    <ActionDialog
      title={`Erase ${userId}?`}
      description="Their ID is replaced everywhere by a random one, and their unused claims stop working. Counts and money stay. This cannot be undone."
      confirm="Erase"
      isDangerous
      action={erase}
    >
      <Field label="Type the user's ID to confirm">
        <input
          required
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </ActionDialog>
  );
}
