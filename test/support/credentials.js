import { createHmac, randomBytes } from "node:crypto";

const secret = () => randomBytes(24).toString("hex");

export const ADMIN_KEY = secret();
export const SERVICE_KEY = secret();
export const JWT_SECRET = secret();

/** The settings that make a server accept them. */
export const CREDENTIALS = {
  COUPOND_ADMIN_KEYS: ADMIN_KEY,
  COUPOND_SERVICE_KEYS: SERVICE_KEY,
  COUPOND_JWT_SECRET: JWT_SECRET,
};

/** An HS256 token that lasts an hour, unless `claims` says otherwise. */
export function userToken(userId, claims = {}, key = JWT_SECRET) {
  const payload = { sub: userId, exp: Math.floor(Date.now() / 1000) + 3600, ...claims };
  const signed = [{ alg: "HS256", typ: "JWT" }, payload]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", key).update(signed).digest("base64url")}`;
}
