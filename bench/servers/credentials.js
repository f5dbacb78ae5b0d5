import { createHmac, randomBytes, randomUUID } from "node:crypto";

const secret = () => randomBytes(32).toString("hex");

export const ADMIN_KEY = secret();
export const SERVICE_KEY = secret();
export const JWT_SECRET = secret();

const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const HEADER = encode({ alg: "HS256", typ: "JWT" });

export function newUserToken() {
  const text = `${HEADER}.${encode({ sub: randomUUID(), exp: Math.floor(Date.now() / 1000) + 3600 })}`;
  return `${text}.${createHmac("sha256", JWT_SECRET).update(text).digest("base64url")}`;
}
