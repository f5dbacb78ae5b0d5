import {
  CodeIcon,
  ExitIcon,
  LockClosedIcon,
  MagnifyingGlassIcon,
  RowsIcon,
} from "@radix-ui/react-icons";
import { use, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { signOut } from "./sign-in/key.ts";
import { ROLES, useMay, ViewerContext } from "./sign-in/viewer.ts";
import { Button } from "./ui/button.tsx";
import { Logo } from "./ui/logo.tsx";

export function Sidebar(): ReactNode {
  const { name, role } = use(ViewerContext);
  const may = useMay();
  const [path] = useLocation();
  const section = path.startsWith("/coupons/") ? "/" : path;
  const link = (to: string, icon: ReactNode, label: string): ReactNode => (
    <Link to={to} aria-current={to === section ? "page" : undefined}>
      {icon} {label}
    </Link>
  );
  return (
    <header className="sidebar">
      <Logo />
      <nav aria-label="Main">
        {link("/", <RowsIcon aria-hidden />, "Coupons")}
        {may("claim") && link("/support", <MagnifyingGlassIcon aria-hidden />, "Support")}
        {may("administer") && link("/keys", <LockClosedIcon aria-hidden />, "Keys")}
        <a href="graphql">
          <CodeIcon aria-hidden /> GraphiQL
        </a>
      </nav>
      <div className="viewer">
        <div>
          <strong dir="auto">{name ?? "Server key"}</strong>
          <span className="hint">{ROLES[role].name}</span>
        </div>
        <Button kind="quiet" aria-label="Sign out" title="Sign out" onClick={signOut}>
          <ExitIcon aria-hidden />
        </Button>
      </div>
    </header>
  );
}
