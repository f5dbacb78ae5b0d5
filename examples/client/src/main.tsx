import { ApolloProvider } from "@apollo/client/react";
import { createRoot } from "react-dom/client";
import { createApollo } from "./apollo.ts";
import { getSession } from "./session.ts";
import { Shop } from "./shop.tsx";

const root = createRoot(document.getElementById("shop") as HTMLElement);

getSession().then(
  ({ api, shopper }) =>
    root.render(
      <ApolloProvider client={createApollo(api)}>
        <Shop shopper={shopper} />
      </ApolloProvider>,
    ),
  (error: Error) => root.render(<p role="alert">{error.message}</p>),
);
