import { useQuery } from "@apollo/client/react";
import { WalletDocument } from "./operations.generated.ts";
import { headline } from "./terms.ts";

export function Wallet() {
  const { data, error } = useQuery(WalletDocument);
  return (
    <aside>
      <h2>Your wallet</h2>
      {error && <p role="alert">The wallet did not load: {error.message}</p>}
      {data?.claims.nodes.length === 0 && <p>Coupons that you claim appear here.</p>}
      <ul>
        {data?.claims.nodes.map(({ id, code, status, expiresAt, discount, coupon }) => (
          <li key={id}>
            <h3>
              {coupon.name} <span>{headline(discount)}</span>
            </h3>
            <code>{code.match(/.{4}/g)?.join("-")}</code>
            <p>
              {status.toLowerCase()}
              {expiresAt && ` · expires ${new Date(expiresAt).toLocaleDateString()}`}
            </p>
          </li>
        ))}
      </ul>
    </aside>
  );
}
