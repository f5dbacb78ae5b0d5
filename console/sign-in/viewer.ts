import { createContext, use } from "react";
import { may, type KeyRole, type Permission } from "../../src/domain/caller.ts";
import type { Role, ViewerQuery } from "../api/operations.generated.ts";

type Viewer = ViewerQuery["viewer"];

export const ViewerContext = createContext<Viewer>({ role: "READER", name: null, keyId: null });

/** Asks the server's own table of roles, so that a page offers only what will be allowed. */
export function useMay(): (permission: Permission) => boolean {
  const role = use(ViewerContext).role.toLowerCase() as KeyRole;
  return (permission) => may({ role, actor: "" }, permission);
}

export const ROLES: Record<Role, { name: string; may: string }> = {
  EDITOR: { name: "Editor", may: "Runs campaigns and helps customers. For marketing and support." },
  READER: { name: "Reader", may: "Sees coupons and their figures, and no customer or claim." },
  SERVICE: { name: "Service", may: "Claims, and takes orders through checkout. For your shop." },
  ADMIN: { name: "Admin", may: "Does everything, including making keys and erasing users." },
};
