import { createKey, describeViewer, findKeys, revokeKey } from "../../services/keys/manage.ts";
import { eraseUser } from "../../services/users/erase.ts";
import type { Resolvers } from "../resolver-types.generated.ts";
import { mutation } from "../use-case.ts";

/** Keys and the erasure of users. */
export const administration: Resolvers = {
  Query: {
    keys: (_, __, { services, caller }) => findKeys(services, caller),
    viewer: (_, __, { caller }) => describeViewer(caller),
  },
  Mutation: {
    createKey: mutation(createKey),
    revokeKey: mutation(revokeKey),
    eraseUser: mutation(eraseUser),
  },
  Event: {
    actorName: ({ actor }, _, { services }) => services.actorName(actor),
  },
};
