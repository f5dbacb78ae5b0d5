import "graphiql/style.css";
import "../styles/theme.css";
import "../styles/controls.css";
import "./page.css";
import { useGraphiQL, useGraphiQLActions } from "@graphiql/react";
import { GraphiQL } from "graphiql";
import { useEffect, useState, type ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { request } from "../api/request.ts";
import { session, signOut, takeKeysFromAddress } from "../sign-in/key.ts";
import { SignInDialog } from "../sign-in/sign-in-dialog.tsx";
import { Button } from "../ui/button.tsx";
import { useStore } from "../ui/store.ts";
import { examples } from "./examples.ts";
import { plugins } from "./plugins.ts";
import { transport } from "./transport.ts";

const SCHEMA_RETRY_MS = 3_000;

/** Fetches the schema again until it comes: a wrong key, or an outage, may have been put right. */
function SchemaRetry(): null {
  const { introspect } = useGraphiQLActions();
  const hasFailed = useGraphiQL(({ fetchError }) => fetchError !== null);
  useEffect(() => session.subscribe(() => void introspect()), [introspect]);
  useEffect(() => {
    if (!hasFailed) return;
    const timer = setInterval(() => document.hidden || void introspect(), SCHEMA_RETRY_MS);
    return () => clearInterval(timer);
  }, [hasFailed, introspect]);
  return null;
}

function Page(): ReactNode {
  const { key } = useStore(session);
  const [isSkipped, setSkipped] = useState(false);
  return (
    <>
      <nav className="account" aria-label="Account">
        <a className="button quiet" href="console">
          ← Console
        </a>
        <Button kind="quiet" onClick={key ? signOut : () => setSkipped(false)}>
          {key ? "Sign out" : "Sign in"}
        </Button>
      </nav>
      <GraphiQL
        transport={transport}
        plugins={plugins}
        brand="coupond"
        defaultTabs={examples}
        defaultEditorToolsVisibility="variables"
        // The history keeps each request's headers, and a key must not outlive the browser's tab.
        storage={sessionStorage}
        showPersistHeadersSettings={false}
      >
        <SchemaRetry />
      </GraphiQL>
      {!key && !isSkipped && (
        // A shopper's token will do here, so it is not `viewer` that checks it.
        <SignInDialog
          verify={(key) => request("{ __typename }", {}, key)}
          onSkip={() => setSkipped(true)}
        />
      )}
    </>
  );
}

takeKeysFromAddress();

Object.assign(globalThis, {
  MonacoEnvironment: {
    getWorker(_id: string, label: string): Worker {
      const name = label === "json" || label === "graphql" ? label : "editor";
      return new Worker(new URL(`${name}.worker.js`, import.meta.url), { type: "module" });
    },
  },
});

createRoot(document.getElementById("root") as HTMLElement).render(<Page />);
