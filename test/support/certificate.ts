import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Makes a self-signed certificate in the folder, for names such as "DNS:localhost,IP:127.0.0.1". */
export function makeCertificate(folder, names) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert
    -subj /CN=test -addext subjectAltName=${names}`;
  execFileSync("openssl", request.split(/\s+/), { cwd: folder, stdio: "pipe" });
  return { keyFile: join(folder, "key"), certFile: join(folder, "cert") };
}
