import { may } from "../../domain/caller.ts";
import { poolCodeStatus, type PoolCode } from "../../domain/pool.ts";
import { findClaim } from "../../services/claims/find.ts";
import { findCodes } from "../../services/codes/list.ts";
import { connection } from "../connection.ts";
import type { Resolvers } from "../resolver-types.generated.ts";

export const pools: Resolvers = {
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
