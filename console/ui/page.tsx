import { ChevronLeftIcon } from "@radix-ui/react-icons";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { Link } from "wouter";
import { Fault } from "../api/request.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

interface HeaderProps {
  title: string;
  badges?: ReactNode;
  subtitle?: ReactNode;
  back?: { to: string; label: string };
  /** The page's buttons. */
  children?: ReactNode;
}

export function PageHeader({ title, badges, subtitle, back, children }: HeaderProps): ReactNode {
  useEffect(() => {
    document.title = `${title} – coupond`;
  }, [title]);
  return (
    <header className="page-header">
      <div>
        {back && (
          <Link className="back" to={back.to}>
            <ChevronLeftIcon aria-hidden /> <bdi>{back.label}</bdi>
          </Link>
        )}
        <div className="title">
          <h1 dir="auto">{title}</h1>
          {badges}
        </div>
        {subtitle && <p className="muted">{subtitle}</p>}
      </div>
      {children && <div className="actions">{children}</div>}
    </header>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface LoadedProps<Data> {
  read: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** Shows the latest answer for as long as there is one, and says so if it could not be renewed. */
export function Loaded<Data>({ read, children }: LoadedProps<Data>): ReactNode {
  const { data, error } = read;
  // The banner speaks for an outage.
  const isTold = data !== undefined && error instanceof Fault && error.isOutage;
  return (
    <>
      {error && !isTold && (
        <Notice tone="bad">
          <span>
            {data === undefined ? "This could not be loaded." : "This may be out of date."}{" "}
            {error.message}
          </span>
          <Button onClick={() => void read.refetch()}>Try again</Button>
        </Notice>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <div className="loading" role="status">
          Loading…
        </div>
      )}
    </>
  );
}
