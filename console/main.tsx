import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/pages.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { queryClient } from "./api/read.ts";
import { App } from "./app.tsx";
import { takeKeysFromAddress } from "./sign-in/key.ts";

takeKeysFromAddress();

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    {/* Routes follow the #, so the server has one page to serve, under any path prefix. */}
    <Router hook={useHashLocation}>
      <App />
    </Router>
  </QueryClientProvider>,
);
