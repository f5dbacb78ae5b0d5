import "graphiql/style.css";
import { GraphiQL } from "graphiql";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { examples } from "./examples.js";
import { takeKeyFromAddress } from "./key.js";
import { transport } from "./transport.js";

takeKeyFromAddress();
addEventListener("hashchange", takeKeyFromAddress);

globalThis.MonacoEnvironment = {
  getWorker(_id, label) {
    const name = label === "json" || label === "graphql" ? label : "editor";
    return new Worker(new URL(`${name}.worker.js`, import.meta.url), { type: "module" });
  },
};

createRoot(document.getElementById("root")).render(
  createElement(GraphiQL, {
    transport,
    brand: "coupond",
    defaultTabs: examples,
    defaultEditorToolsVisibility: "variables",
    // The history keeps each request's headers, and a key must not outlive the browser's tab.
    storage: sessionStorage,
    showPersistHeadersSettings: false,
  }),
);
