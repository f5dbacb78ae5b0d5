import * as Radix from "@radix-ui/react-dialog";
import { useState, type FormEvent, type ReactNode } from "react";
import { useAction } from "../api/use-action.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { createStore, useStore } from "./store.ts";
import { toast } from "./toast.tsx";

// It is kept above the pages, so that it outlives the row or the button that opened it.
const shown = createStore<ReactNode>(null);

export const openDialog = (dialog: ReactNode): void => shown.set(dialog);
export const closeDialog = (): void => shown.set(null);
export const OpenDialog = (): ReactNode => useStore(shown);

interface Props {
  title: string;
  description: ReactNode;
  isWide?: boolean;
  children?: ReactNode;
}

export function Dialog(props: Props & { isLocked?: boolean }): ReactNode {
  const { title, description, isWide, isLocked, children } = props;
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={() => isLocked || closeDialog()}>
      <Radix.Portal>
        {/* Radix's own overlay writes a style element, which the content security policy forbids. */}
        <div className="backdrop">
          <Radix.Content
            className={`dialog stack ${isWide ? "wide" : ""}`}
            // A stray click must not throw away what was typed.
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => shown.get() || opener?.focus()}
          >
            <div>
              <Radix.Title>{title}</Radix.Title>
              <Radix.Description className="muted">{description}</Radix.Description>
            </div>
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

export interface Progress {
  label: string;
  done?: number;
  total?: number;
}

interface ActionProps extends Props {
  confirm: string;
  isDangerous?: boolean;
  /** Resolves with the news, or with nothing if it has opened another dialog. */
  action(report: (progress: Progress) => void): Promise<string | void>;
}

/** Asks, does the work once, and stays open with all that was typed if it fails. */
export function ActionDialog(props: ActionProps): ReactNode {
  const { confirm, isDangerous, action, children, ...rest } = props;
  const [progress, setProgress] = useState<Progress>();
  const { run, isBusy, error } = useAction(async () => {
    const news = await action(setProgress);
    if (!news) return;
    closeDialog();
    toast(news);
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run();
  };

  return (
    <Dialog {...rest} isLocked={isBusy}>
      <form className="stack" onSubmit={submit}>
        {children}
        {progress && (
          <label className="progress">
            {progress.label}
            {(isBusy || progress.total) && <progress value={progress.done} max={progress.total} />}
          </label>
        )}
        {error && <Notice tone="bad">{error.message}</Notice>}
        <div className="actions end">
          <Button isBusy={isBusy} onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" kind={isDangerous ? "danger" : "primary"} isBusy={isBusy}>
            {confirm}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
