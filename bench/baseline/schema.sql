CREATE TABLE coupons (
  id          text COLLATE "C" PRIMARY KEY,
  version     integer NOT NULL DEFAULT 1,
  name        text NOT NULL,
  quantity    integer NOT NULL,
  stock       integer NOT NULL CHECK (stock >= 0),
  percent_off real NOT NULL
) WITH (fillfactor = 70);

-- No foreign key: the statement that inserts a claim has just updated its coupon.
CREATE TABLE claims (
  id              text COLLATE "C" PRIMARY KEY,
  coupon_id       text COLLATE "C" NOT NULL,
  user_id         text COLLATE "C" NOT NULL,
  code            text COLLATE "C" NOT NULL UNIQUE,
  idempotency_key text,
  claimed_at      timestamptz NOT NULL DEFAULT now(),
  -- One index gives the limit of one a user, finds the claim that a retry repeats, and lists a wallet.
  CONSTRAINT one_per_user UNIQUE (user_id, coupon_id)
);
