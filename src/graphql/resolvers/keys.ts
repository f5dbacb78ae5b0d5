import { createKey, describeViewer, findKeys, revokeKey } from "../../services/keys/manage.ts";
import type { Resolvers } from "../resolver-types.generated.ts";
import { mutation } from "./mutation.ts";

export const keys: Resolvers = {
  Query: {
    keys: (_, __, { services, caller }) => findKeys(services, caller),
    viewer: (_, __, { caller }) => describeViewer(caller),
  },
  Mutation: {
    createKey: mutation(createKey),
    revokeKey: mutation(revokeKey),
  },
  Event: {
    actorName: ({ actor }, _, { services }) => services.actorName(actor),
  },
};
