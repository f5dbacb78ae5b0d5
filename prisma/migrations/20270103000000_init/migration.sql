-- Identifiers use the "C" collation: it compares bytes, which is fast and the same on every server.

CREATE TABLE coupons (
  id                     text COLLATE "C" PRIMARY KEY,
  version                integer NOT NULL CHECK (version >= 1),
  name                   text NOT NULL,
  description            text,
  code                   text,
  -- Deferrable, so that one bulk edit can pass a code from one coupon to another.
  code_key               text COLLATE "C" UNIQUE DEFERRABLE,
  visibility             text NOT NULL CHECK (visibility IN ('PRIVATE', 'UNLISTED', 'PUBLIC')),
  state                  text NOT NULL CHECK (state IN ('OPEN', 'PAUSED', 'ARCHIVED')),
  quantity               integer NOT NULL,
  stock                  integer NOT NULL,
  per_user_limit         integer CHECK (per_user_limit >= 1),
  discount               jsonb NOT NULL,
  starts_at              timestamptz(3),
  ends_at                timestamptz(3),
  redeem_by              timestamptz(3),
  claim_lifetime_seconds integer CHECK (claim_lifetime_seconds >= 1),
  metadata               jsonb,
  field_versions         jsonb NOT NULL,
  idempotency_key        text COLLATE "C" UNIQUE,
  input_digest           text,
  created_at             timestamptz(3) NOT NULL,
  updated_at             timestamptz(3) NOT NULL,
  CONSTRAINT coupons_stock_within_quantity CHECK (stock BETWEEN 0 AND quantity),
  CONSTRAINT coupons_window_in_order CHECK (starts_at < ends_at)
) WITH (fillfactor = 70); -- Room on the page lets a stock change skip the indexes.

CREATE INDEX coupons_public_idx ON coupons (id) WHERE visibility = 'PUBLIC';

CREATE TABLE claims (
  id              text COLLATE "C" PRIMARY KEY,
  version         integer NOT NULL DEFAULT 1,
  coupon_id       text COLLATE "C" NOT NULL REFERENCES coupons ON DELETE RESTRICT ON UPDATE RESTRICT,
  user_id         text COLLATE "C" NOT NULL,
  code            text COLLATE "C" NOT NULL UNIQUE,
  idempotency_key text COLLATE "C",
  allowance       integer,
  slot            integer,
  discount        jsonb NOT NULL,
  claimed_at      timestamptz(3) NOT NULL,
  expires_at      timestamptz(3),
  state           text NOT NULL DEFAULT 'AVAILABLE',
  order_id        text,
  reserved_until  timestamptz(3),
  subtotal        bigint,
  amount_off      bigint,
  currency        text,
  redeemed_at     timestamptz(3),
  released_orders text[] NOT NULL DEFAULT '{}',
  reversed_orders text[] NOT NULL DEFAULT '{}',
  CONSTRAINT claims_slot_within_allowance CHECK (
    allowance IS NULL OR (slot IS NOT NULL AND slot BETWEEN 1 AND allowance)
  ),
  CONSTRAINT claims_state_known CHECK (
    state IN ('AVAILABLE', 'RESERVED', 'REDEEMED', 'RETURNED', 'VOIDED')
  ),
  CONSTRAINT claims_columns_fit_state CHECK (
    (order_id IS NOT NULL) = (state IN ('RESERVED', 'REDEEMED'))
    AND (reserved_until IS NOT NULL) = (state = 'RESERVED')
    AND num_nonnulls(subtotal, amount_off, currency, redeemed_at)
      = CASE state WHEN 'REDEEMED' THEN 4 ELSE 0 END
    AND amount_off BETWEEN 0 AND subtotal
  )
);

-- The per-user limit and the idempotency key. Each joins the coupon and the user into an expression
-- of its own, with a line feed that no id can hold, so that a look-up fits that index and no other.
-- On plain columns, statistics from before a rush can send it through all of the coupon's claims.
CREATE UNIQUE INDEX claims_slot_key ON claims ((coupon_id || E'\n' || user_id), slot)
  WHERE state <> 'RETURNED';
CREATE UNIQUE INDEX claims_idempotency_key
  ON claims ((user_id || E'\n' || coupon_id), idempotency_key);

CREATE INDEX claims_coupon_id_id_idx ON claims (coupon_id, id);
CREATE INDEX claims_user_id_id_idx ON claims (user_id, id);

-- For lists filtered by status. They are partial so that most new claims do not touch them.
CREATE INDEX claims_state_idx ON claims (state, id) WHERE state <> 'AVAILABLE';
CREATE INDEX claims_expiry_idx ON claims (expires_at)
  WHERE expires_at IS NOT NULL AND state IN ('AVAILABLE', 'RESERVED');

CREATE TABLE pending_events (
  id     bigserial PRIMARY KEY,
  count  integer NOT NULL,
  events json NOT NULL
);

-- These rows are short-lived, and compressing them would slow the transaction that writes them.
ALTER TABLE pending_events ALTER events SET STORAGE EXTERNAL;

CREATE TABLE events (
  position    bigint PRIMARY KEY,
  type        text NOT NULL,
  coupon_id   text COLLATE "C" NOT NULL,
  claim_id    text COLLATE "C",
  actor       text NOT NULL,
  occurred_at timestamptz(3) NOT NULL,
  data        json NOT NULL
);

CREATE INDEX events_coupon_id_position_idx ON events (coupon_id, position);

CREATE TABLE webhook_cursor (
  id           integer PRIMARY KEY DEFAULT 1 CHECK (id = 1),
  version      bigint NOT NULL DEFAULT 1,
  delivered    bigint NOT NULL DEFAULT 0,
  batch_size   integer CHECK (batch_size >= 1),
  failures     integer NOT NULL DEFAULT 0,
  leased_until timestamptz(3)
);

INSERT INTO webhook_cursor DEFAULT VALUES;
