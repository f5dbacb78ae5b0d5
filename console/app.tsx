import { Component, useEffect, useRef, type ReactNode } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import type { Permission } from "../src/domain/caller.ts";
import { ViewerDocument } from "./api/operations.generated.ts";
import { useRead } from "./api/read.ts";
import { isReachable, request } from "./api/request.ts";
import { CouponPage } from "./coupons/coupon-page.tsx";
import { CouponList } from "./coupons/list.tsx";
import { DuplicateCoupon, EditCoupon, NewCoupon } from "./form/pages.tsx";
import { KeysPage } from "./keys/keys-page.tsx";
import { Sidebar } from "./sidebar.tsx";
import { session } from "./sign-in/key.ts";
import { SignInDialog } from "./sign-in/sign-in-dialog.tsx";
import { useMay, ViewerContext } from "./sign-in/viewer.ts";
import { SupportPage } from "./support/support-page.tsx";
import { Button } from "./ui/button.tsx";
import { closeDialog, OpenDialog } from "./ui/dialog.tsx";
import { Notice } from "./ui/notice.tsx";
import { Loaded, PageHeader } from "./ui/page.tsx";
import { useStore } from "./ui/store.ts";
import { Toast } from "./ui/toast.tsx";

/** Asking who is signed in is also how an idle page learns of an outage, its end, or a revoked key. */
const HEARTBEAT_MS = { reachable: 15_000, unreachable: 2_000 };

export function App(): ReactNode {
  const { key } = useStore(session);
  const reachable = useStore(isReachable);
  const everyMs = HEARTBEAT_MS[reachable ? "reachable" : "unreachable"];
  const read = useRead(ViewerDocument, {}, { everyMs });
  const viewer = read.data?.viewer;
  return (
    <>
      {!reachable && (
        <p className="banner" role="alert">
          The service is not answering, so what you see may be out of date. Reconnecting…
        </p>
      )}
      {viewer && (
        <ViewerContext value={viewer}>
          <Shell />
          <OpenDialog />
        </ViewerContext>
      )}
      {!viewer && key && (
        <main>
          <Loaded read={read}>{() => null}</Loaded>
        </main>
      )}
      {!key && <SignInDialog verify={(key) => request(ViewerDocument, {}, key)} />}
      <Toast />
    </>
  );
}

function Shell(): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    closeDialog();
    // A link that was followed is gone, and has left the keyboard's focus nowhere.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);
  return (
    <div className="shell">
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <Boundary path={path}>
          <Routes />
        </Boundary>
      </main>
    </div>
  );
}

function Routes(): ReactNode {
  const may = useMay();
  const needs = (permission: Permission, page: ReactNode): ReactNode =>
    may(permission) ? page : <DeadEnd title="Your key cannot open this page" />;
  return (
    <Switch>
      <Route path="/" component={CouponList} />
      <Route path="/coupons/new">{needs("edit", <NewCoupon />)}</Route>
      <Route path="/coupons/:id/edit">
        {({ id }) => needs("edit", <EditCoupon key={id} id={id} />)}
      </Route>
      <Route path="/coupons/:id/duplicate">
        {({ id }) => needs("edit", <DuplicateCoupon key={id} id={id} />)}
      </Route>
      <Route path="/coupons/:id/:tab?">
        {({ id, tab }) => <CouponPage key={id} id={id} tab={tab} />}
      </Route>
      <Route path="/support">{needs("claim", <SupportPage />)}</Route>
      <Route path="/keys">{needs("administer", <KeysPage />)}</Route>
      <Route>
        <DeadEnd title="There is no such page" />
      </Route>
    </Switch>
  );
}

function DeadEnd({ title }: { title: string }): ReactNode {
  return <PageHeader title={title} subtitle={<Link to="/">Go to the coupons</Link>} />;
}

/** Keeps the navigation on screen if a page fails to render. */
class Boundary extends Component<{ path: string; children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  componentDidUpdate({ path }: { path: string }): void {
    if (path !== this.props.path) this.setState({ error: undefined });
  }

  render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="bad">
        <span>This page could not be shown. {this.state.error.message}</span>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Notice>
    );
  }
}
