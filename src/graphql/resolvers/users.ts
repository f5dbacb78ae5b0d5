import { eraseUser } from "../../services/users/erase.ts";
import type { Resolvers } from "../resolver-types.generated.ts";
import { mutation } from "./mutation.ts";

export const users: Resolvers = { Mutation: { eraseUser: mutation(eraseUser) } };
