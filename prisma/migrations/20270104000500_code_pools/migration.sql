-- No step rewrites or scans a table.

ALTER TABLE coupons
  ADD hands_out_codes boolean NOT NULL DEFAULT false,
  ADD pool            jsonb;

ALTER TABLE claims ADD pool_code text;

CREATE TABLE pool_codes (
  key       text COLLATE "C" PRIMARY KEY,
  code      text NOT NULL,
  coupon_id text COLLATE "C" NOT NULL,
  batch_id  text COLLATE "C" NOT NULL,
  position  integer NOT NULL,
  claim_id  text COLLATE "C",
  revoked   boolean NOT NULL DEFAULT false,
  UNIQUE (coupon_id, position)
);
