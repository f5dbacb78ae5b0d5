import { z } from "zod";
import { signToken } from "../auth/tokens.ts";
import { readConfig, tokenScope, type Config } from "../config.ts";
import { OperatorError } from "../domain/fault.ts";
import { check } from "../domain/input/check.ts";
import { identifier, whole } from "../domain/input/values.ts";
import { isRefusal } from "../domain/result.ts";
import { embeddedSecret } from "../embedded/secrets.ts";

const tokenInput = z.object({ user: identifier, minutes: whole(1, 366 * 24 * 60) });

export async function printToken(user: string, minutes: string): Promise<void> {
  const input = check(tokenInput, { user, minutes: Number(minutes) });
  if (isRefusal(input)) throw new OperatorError(input.message);

  const config = readConfig();
  const scope = tokenScope(config);
  console.log(signToken(await secretOf(config), scope, input.user, input.minutes * 60));
}

async function secretOf(config: Config): Promise<string> {
  if (config.COUPOND_JWT_SECRET) return config.COUPOND_JWT_SECRET;
  if (config.COUPOND_JWKS_URL) {
    throw new OperatorError("With COUPOND_JWKS_URL, only that identity provider can make tokens.");
  }
  if (config.DATABASE_URL) throw new OperatorError("Set COUPOND_JWT_SECRET as the server has it.");
  return embeddedSecret(config.COUPOND_DATA_DIR, "jwt-secret");
}
