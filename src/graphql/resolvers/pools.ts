import { may } from "../../domain/caller.ts";
import { poolCodeStatus, type PoolCode } from "../../domain/pool.ts";
import { findClaim } from "../../services/claims/find.ts";
import { addCodes } from "../../services/codes/add.ts";
import { generateCodes } from "../../services/codes/generate.ts";
import { findCodes } from "../../services/codes/list.ts";
import { revokeCodes } from "../../services/codes/revoke.ts";
import type { Resolvers } from "../resolver-types.generated.ts";
import { mutation } from "../use-case.ts";
import { connection } from "../connection.ts";

export const pools: Resolvers = {
  Mutation: {
    generateCodes: mutation(generateCodes),
    addCodes: mutation(addCodes),
    revokeCodes: mutation(revokeCodes),
  },
  Coupon: {
    pool: ({ pool }, _, { caller }) => (may(caller, "readReports") ? pool : null),
    codes: (coupon, page, { services, caller }) => findCodes(services, caller, coupon, page),
  },
  PoolCode: {
    status: poolCodeStatus,
    claim: ({ claimId }, _, { services, caller }) =>
      claimId === null ? null : findClaim(services, caller, claimId),
  },
  PoolCodeConnection: {
    pageInfo: connection<PoolCode>(({ position }) => String(position)).pageInfo,
  },
};
