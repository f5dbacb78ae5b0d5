import type { ComponentProps, MouseEvent, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  kind?: "primary" | "danger" | "plain" | "quiet";
  isBusy?: boolean;
}

/**
 * Ignores the second click of a double click. By then the first may have finished, and put another
 * button under the pointer: Resume in the place of Pause, or a dialog's Archive.
 */
export function Button({ kind = "plain", isBusy, onClick, ...rest }: Props): ReactNode {
  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (isBusy || event.detail > 1) event.preventDefault();
    else onClick?.(event);
  }
  return (
    // Not `disabled` while busy, which would drop the keyboard's focus.
    <button
      type="button"
      {...rest}
      className={`button ${kind}`}
      aria-disabled={isBusy || undefined}
      onClick={click}
    />
  );
}
