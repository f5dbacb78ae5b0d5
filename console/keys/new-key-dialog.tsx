import { useRef, useState, type ReactNode } from "react";
import {
  CreateKeyDocument,
  KeysDocument,
  RevokeKeyDocument,
  type Role,
} from "../api/operations.generated.ts";
import { request } from "../api/request.ts";
import { write } from "../api/write.ts";
import { ROLES } from "../sign-in/viewer.ts";
import { Button } from "../ui/button.tsx";
import { ActionDialog, closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { Choice, Field } from "../ui/field.tsx";
import { toast } from "../ui/toast.tsx";

export function NewKeyDialog(): ReactNode {
  const [typedName, setName] = useState("");
  const [role, setRole] = useState<Role>("EDITOR");
  const lastTry = useRef<{ name: string; role: Role; idsBefore: string[] }>(null);

  async function create(): Promise<void> {
    // A secret is given only once, so a key whose answer was lost is of no use to anyone.
    const { keys } = await request(KeysDocument, {});
    const tried = lastTry.current;
    const lost = keys.find(
      ({ id, name, role }) =>
        name === tried?.name && role === tried.role && !tried.idsBefore.includes(id),
    );
    if (lost) await write(RevokeKeyDocument, { id: lost.id });

    const name = typedName.trim();
    lastTry.current = { name, role, idsBefore: keys.map(({ id }) => id) };
    const { secret } = await write(CreateKeyDocument, { name, role });
    openDialog(<SecretDialog name={name} secret={secret ?? ""} />);
  }

  return (
    <ActionDialog
      title="New key"
      description="It signs in to this console, and to the API."
      confirm="Create key"
      action={create}
    >
      <Field label="Name" hint="Who or what will use it.">
        <input
          required
          autoComplete="off"
          value={typedName}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <fieldset>
        <legend>Role</legend>
        <div className="stack">
          {(Object.keys(ROLES) as Role[]).map((option) => (
            <Choice
              key={option}
              type="radio"
              name="role"
              label={ROLES[option].name}
              hint={ROLES[option].may}
              checked={option === role}
              onChange={() => setRole(option)}
            />
          ))}
        </div>
      </fieldset>
    </ActionDialog>
  );
}

function SecretDialog({ name, secret }: { name: string; secret: string }): ReactNode {
  const copy = (): void => void navigator.clipboard.writeText(secret).then(() => toast("Copied."));
  return (
    <Dialog
      title={`The key for ${name}`}
      description="Copy it now. It is not stored, and cannot be shown again."
      isLocked
    >
      <Field label="Key">
        <input
          className="secret"
          readOnly
          value={secret}
          onFocus={({ target }) => target.select()}
        />
      </Field>
      <div className="actions end">
        {/* A page that is served over plain HTTP has no clipboard. */}
        {isSecureContext && <Button onClick={copy}>Copy</Button>}
        <Button kind="primary" onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
