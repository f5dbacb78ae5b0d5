import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="logo">
      <svg viewBox="0 0 24 24" width="22" height="22" aria-hidden>
        <path d="M3 4h18a2 2 0 0 1 2 2v3a3 3 0 0 0 0 6v3a2 2 0 0 1-2 2H3a2 2 0 0 1-2-2v-3a3 3 0 0 0 0-6V6a2 2 0 0 1 2-2z" />
        <path d="M15 7v10" />
      </svg>
      coupond
    </span>
  );
}
