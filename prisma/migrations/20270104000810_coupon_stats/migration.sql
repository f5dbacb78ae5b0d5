-- The service fills these from the events, in steps: see src/db/reports/roll-up.ts.

CREATE TABLE coupon_stats (
  coupon_id     text COLLATE "C" NOT NULL,
  currency      text COLLATE "C" NOT NULL,
  minute        timestamptz(3) NOT NULL,
  claims        bigint NOT NULL,
  cancellations bigint NOT NULL,
  redemptions   bigint NOT NULL,
  reversals     bigint NOT NULL,
  subtotal      numeric(38) NOT NULL,
  amount_off    numeric(38) NOT NULL,
  refunded      numeric(38) NOT NULL,
  PRIMARY KEY (coupon_id, currency, minute)
);

CREATE TABLE zero_redemptions (
  claim_id text COLLATE "C" NOT NULL,
  order_id text NOT NULL,
  PRIMARY KEY (claim_id, order_id)
);

INSERT INTO event_consumers (name) VALUES ('stats');
