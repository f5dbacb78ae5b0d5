import { createSigner, createVerifier } from "fast-jwt";
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from "jose";
import type { KnownCaller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import { identifier } from "../domain/input/values.ts";

export type VerifyToken = (token: string) => KnownCaller | Promise<KnownCaller>;

/** Each is checked, and so required of a token, when it is set. */
export interface TokenScope {
  issuer: string | undefined;
  audience: string | undefined;
}

/** This runs on every request, and fast-jwt checks an HMAC without leaving the thread. */
export function secretVerifier(secret: string, { issuer, audience }: TokenScope): VerifyToken {
  const verify = createVerifier({
    key: secret,
    algorithms: ["HS256", "HS384", "HS512"],
    allowedIss: issuer,
    allowedAud: audience,
    requiredClaims: ["exp", ...(issuer ? ["iss"] : []), ...(audience ? ["aud"] : [])],
  });
  return (token) => {
    try {
      return toUser(verify(token) as JWTPayload);
    } catch (error) {
      return refuse(error);
    }
  };
}

/** A key set holds public keys only, so jose refuses unsigned and HMAC tokens. */
export function jwksVerifier(url: string, scope: TokenScope): VerifyToken {
  const keySet = createRemoteJWKSet(new URL(url));
  const getKey: JWTVerifyGetKey = (header, token) =>
    keySet(header, token).catch((cause: unknown) => {
      const tokenFaults = [
        errors.JWKSNoMatchingKey,
        errors.JWKSMultipleMatchingKeys,
        errors.JOSENotSupported,
      ];
      if (tokenFaults.some((fault) => cause instanceof fault)) throw cause;
      const message = "The keys that check tokens could not be fetched. Nothing was done.";
      throw new Fault("UNAVAILABLE", message, { cause, retryAfterSeconds: 1 });
    });
  return (token) =>
    jwtVerify(token, getKey, { ...scope, requiredClaims: ["exp"] })
      .then(({ payload }) => toUser(payload))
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

function toUser({ sub, exp }: JWTPayload): KnownCaller {
  const { data: userId } = identifier.safeParse(sub);
  if (userId === undefined) throw new Error("Its sub claim is missing or is not a valid user id.");
  if (typeof exp !== "number") throw new Error("Its exp claim is not a number.");
  return { role: "user", userId, actor: `user:${userId}`, expiresAt: exp * 1000 };
}

function refuse(error: unknown): never {
  if (error instanceof Fault) throw error;
  throw new Fault("UNAUTHENTICATED", `The token was refused. ${(error as Error).message}`);
}
