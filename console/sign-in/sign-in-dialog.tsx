import * as Dialog from "@radix-ui/react-dialog";
import { useState, type FormEvent, type ReactNode } from "react";
import { Fault } from "../api/request.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Logo } from "../ui/logo.tsx";
import { Notice } from "../ui/notice.tsx";
import { useStore } from "../ui/store.ts";
import { couldBeKey, session, signIn } from "./key.ts";

interface Props {
  /** Rejects if the page cannot work with the key. */
  verify(key: string): Promise<unknown>;
  /** Lets the page be used with no key. */
  onSkip?(): void;
}

const WRONG_KEY = "That key is not valid. It may be mistyped, or it may have been revoked.";

/** Covers the page and leaves it in place, so that what was typed is there afterwards. */
export function SignInDialog({ verify, onSkip }: Props): ReactNode {
  const { wasRefused } = useStore(session);
  const [typed, setTyped] = useState("");
  const { run, isBusy, error } = useAction(async () => {
    const key = typed.trim().replace(/^Bearer\s+/i, "");
    if (!couldBeKey(key)) throw new Error(WRONG_KEY);
    await verify(key).catch((error: unknown) => {
      if (!(error instanceof Fault)) throw error;
      if (error.code === "FORBIDDEN") throw new Error("That is a shopper's token. Use an API key.");
      throw error.code === "UNAUTHENTICATED" ? new Error(WRONG_KEY) : error;
    });
    signIn(key);
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run();
  };

  return (
    <Dialog.Root open>
      <Dialog.Portal>
        <Dialog.Content className="sign-in">
          <form className="stack" onSubmit={submit}>
            <Logo />
            <div>
              <Dialog.Title>Sign in</Dialog.Title>
              <Dialog.Description className="muted">
                {wasRefused
                  ? "Your key was refused: it may have been revoked. Sign in again to carry on where you were."
                  : "Paste an API key. It is kept only until you close this tab."}
              </Dialog.Description>
            </div>
            <Field label="API key">
              <input
                type="password"
                autoComplete="off"
                required
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
              />
            </Field>
            {error && <Notice tone="bad">{error.message}</Notice>}
            <Button type="submit" kind="primary" isBusy={isBusy}>
              Sign in
            </Button>
            {onSkip && <Button onClick={onSkip}>Continue without a key</Button>}
            <p className="hint">
              Ask an admin for a key. On a first start, it is in <code>.coupond/admin-key</code>.
            </p>
          </form>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
