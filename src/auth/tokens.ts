import { createSigner, createVerifier } from "fast-jwt";
import { jwtVerify, type JWTPayload, type JWTVerifyGetKey } from "jose";
import type { KnownCaller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import { identifier } from "../domain/input/values.ts";

export type VerifyToken = (token: string) => KnownCaller | Promise<KnownCaller>;

/** Each is checked, and so required of a token, when it is set. */
export interface TokenScope {
  issuer: string | undefined;
  audience: string | undefined;
}

/** How far ahead the issuer's clock may be, for `nbf`. An expired token gets no leeway. */
const CLOCK_SKEW_SECONDS = 60;

/** This runs on every request, and fast-jwt checks an HMAC without leaving the thread. */
export function secretVerifier(secret: string, { issuer, audience }: TokenScope): VerifyToken {
  const verify = createVerifier({
    key: secret,
    algorithms: ["HS256", "HS384", "HS512"],
    allowedIss: issuer,
    clockTolerance: CLOCK_SKEW_SECONDS * 1000,
    requiredClaims: issuer ? ["exp", "iss"] : ["exp"],
  });
  return (token) => {
    try {
      return toUser(verify(token) as JWTPayload, audience);
    } catch (error) {
      return refuse(error);
    }
  };
}

/** A key set holds public keys only, so jose refuses unsigned and HMAC tokens. */
export function jwksVerifier(
  keySet: JWTVerifyGetKey,
  { issuer, audience }: TokenScope,
): VerifyToken {
  const options = { issuer, requiredClaims: ["exp"], clockTolerance: CLOCK_SKEW_SECONDS };
  return (token) =>
    jwtVerify(token, keySet, options)
      .then(({ payload }) => toUser(payload, audience))
      .catch(refuse);
}

export function signToken(
  secret: string,
  scope: TokenScope,
  userId: string,
  seconds: number,
): string {
  const options = {
    key: secret,
    iss: scope.issuer,
    aud: scope.audience,
    expiresIn: seconds * 1000,
  };
  return createSigner(options)({ sub: userId });
}

function toUser(claims: JWTPayload, audience: string | undefined): KnownCaller {
  const { sub, exp, aud, client_id } = claims;
  if (typeof exp !== "number") throw new Error("Its exp claim is not a number.");
  if (exp * 1000 <= Date.now()) throw new Error("It has expired.");
  // Amazon Cognito's access tokens have no `aud`, and name the app in `client_id`.
  const audiences: unknown[] = aud === undefined ? [client_id] : [aud].flat();
  if (audience !== undefined && !audiences.includes(audience)) {
    throw new Error("Its aud claim, or its client_id if it has no aud, is not the audience.");
  }
  // JSON rounds a larger number, which could make one user of two.
  const { data: userId } = identifier.safeParse(Number.isSafeInteger(sub) ? String(sub) : sub);
  if (userId === undefined) throw new Error("Its sub claim is missing or is not a valid user id.");
  return { role: "user", userId, actor: `user:${userId}`, expiresAt: exp * 1000 };
}

function refuse(error: unknown): never {
  if (error instanceof Fault) throw error;
  throw new Fault("UNAUTHENTICATED", `The token was refused. ${(error as Error).message}`);
}
