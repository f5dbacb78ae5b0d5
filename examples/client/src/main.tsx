import { ApolloProvider } from "@apollo/client/react";
import { createRoot } from "react-dom/client";
import { createApollo } from "./apollo.ts";
import { getSession } from "./session.ts";
import { Shop } from "./shop.tsx";

const RETRY_MS = 2000;
const root = createRoot(document.getElementById("shop") as HTMLElement);

function start(): void {
  getSession().then(
    ({ api, shopper }) =>
      root.render(
        <ApolloProvider client={createApollo(api)}>
          <Shop shopper={shopper} />
        </ApolloProvider>,
      ),
    () => {
      root.render(<p role="alert">We could not sign you in. We will keep trying.</p>);
      setTimeout(start, RETRY_MS);
    },
  );
}

start();
