import { useState, type ReactNode } from "react";
import { HistoryDocument } from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { ActionDialog } from "../ui/dialog.tsx";
import { Choice } from "../ui/field.tsx";
import { describeActor, type EventData } from "../words/events.ts";
import { describeSetting, labelOf, settingsOf, type Setting } from "../words/settings.ts";
import { formatTime } from "../words/time.ts";
import { fieldsOf, only } from "./changes.ts";
import { saveEdit, type Conflict } from "./save-edit.ts";

interface Props {
  first: Conflict;
  onSaved(): void;
}

export function ConflictDialog({ first, onSaved }: Props): ReactNode {
  const [conflict, setConflict] = useState(first);
  const [kept, setKept] = useState<Partial<Record<Setting, "theirs" | "mine">>>({});
  const { theirs, mine, clashes } = conflict;
  const edits = useRead(HistoryDocument, { couponId: theirs.id, types: ["coupon.updated"] });

  function authorOf(name: Setting): string {
    const edit = edits.data?.events.nodes.find(({ data }) => name in (data as EventData).to);
    return edit ? `${describeActor(edit)}, ${formatTime(edit.occurredAt)}` : "Someone else";
  }

  async function save(): Promise<string> {
    const next = await saveEdit(
      theirs,
      only(mine, (name) => kept[name] !== "theirs"),
    );
    if (next) {
      setConflict(next);
      setKept({});
      throw new Error("It has been changed again. Please choose once more.");
    }
    onSaved();
    return "Saved.";
  }

  const side = (name: Setting, whose: "theirs" | "mine"): ReactNode => (
    <Choice
      type="radio"
      name={name}
      required
      checked={kept[name] === whose}
      onChange={() => setKept({ ...kept, [name]: whose })}
      label={
        <>
          <span className="hint">{whose === "mine" ? "Yours" : `Theirs: ${authorOf(name)}`}</span>{" "}
          <bdi>{describeSetting(name, whose === "mine" ? mine : settingsOf(theirs))}</bdi>
        </>
      }
    />
  );
  const others = fieldsOf(mine).filter((name) => !clashes.includes(name));
  return (
    <ActionDialog
      title="Someone else edited this coupon"
      description="You both changed the same settings. Choose which to keep. None of yours is saved yet."
      confirm="Save these choices"
      isWide
      action={save}
    >
      {clashes.map((name) => (
        <fieldset key={name}>
          <legend>{labelOf(name)}</legend>
          <div className="sides">
            {side(name, "theirs")}
            {side(name, "mine")}
          </div>
        </fieldset>
      ))}
      {others.length > 0 && (
        <p className="muted">
          Your other changes will be saved too: {others.map(labelOf).join(", ")}.
        </p>
      )}
    </ActionDialog>
  );
}
