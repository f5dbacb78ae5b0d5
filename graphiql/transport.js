import { createTransport } from "@graphiql/toolkit";
import { createClient } from "graphql-ws";
import { withKey } from "./key.js";
import { rememberIds, withLatestIds } from "./latest-ids.js";

const url = location.origin + location.pathname;
let authorization;

const plain = createTransport({
  url,
  supportedMethods: ["POST"],
  enableIncrementalDelivery: false,
  subscriptionClient: {
    // A socket keeps the credential that opened it, so each subscription gets its own.
    iterate: (request) =>
      createClient({
        url: url.replace(/^http/, "ws"),
        connectionParams: { authorization },
      }).iterate(request),
  },
});

export const transport = {
  ...plain,
  send(request) {
    const headers = withKey(request.headers);
    authorization = headers.authorization;
    const answer = plain.send({ ...request, headers, variables: withLatestIds(request.variables) });
    if (!(answer instanceof Promise)) return answer;
    return answer.then((response) => {
      rememberIds(response.body.data);
      return response;
    });
  },
};
