import type { KeyRole } from "./caller.ts";

export interface StoredKey {
  id: string;
  name: string;
  role: Uppercase<KeyRole>;
  createdAt: number;
  revokedAt: number | null;
}
