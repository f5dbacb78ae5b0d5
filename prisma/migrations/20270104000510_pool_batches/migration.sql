-- Room on the page lets a code take its claim without touching the indexes.
ALTER TABLE pool_codes SET (fillfactor = 80);

-- Every stored coupon's pool is null, so there is nothing to validate.
ALTER TABLE coupons ADD CONSTRAINT coupons_unused_within_pool CHECK (
  (pool -> 'unused')::integer BETWEEN 0 AND (pool -> 'total')::integer
) NOT VALID;

CREATE TABLE pool_batches (
  id              text COLLATE "C" PRIMARY KEY,
  coupon_id       text COLLATE "C" NOT NULL,
  resume_key      text COLLATE "C",
  size            integer NOT NULL DEFAULT 0,
  first_position  integer NOT NULL DEFAULT 0,
  last_position   integer NOT NULL DEFAULT 0,
  revoked_through integer NOT NULL DEFAULT 0,
  UNIQUE (resume_key)
);

CREATE TABLE pool_generations (
  coupon_id       text COLLATE "C" NOT NULL,
  idempotency_key text COLLATE "C" NOT NULL,
  input_digest    text NOT NULL,
  batch_id        text COLLATE "C" NOT NULL,
  PRIMARY KEY (coupon_id, idempotency_key)
);

CREATE TABLE pool_patterns (
  key       text COLLATE "C" PRIMARY KEY,
  generated bigint NOT NULL
);
