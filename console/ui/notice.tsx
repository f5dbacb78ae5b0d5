import type { ReactNode } from "react";

export type Tone = "good" | "warn" | "bad" | "info" | "neutral";

interface Props {
  tone: Tone;
  children: ReactNode;
}

export function Notice({ tone, children }: Props): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Badge({ tone, children }: Props): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}
