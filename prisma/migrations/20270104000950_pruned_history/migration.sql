CREATE TABLE pruned_edits (
  position    bigint PRIMARY KEY,
  type        text NOT NULL,
  coupon_id   text COLLATE "C" NOT NULL,
  occurred_at timestamptz(3) NOT NULL,
  data        jsonb NOT NULL
);

CREATE TABLE pruned_totals (
  coupon_id     text COLLATE "C" PRIMARY KEY,
  last_claim_id text COLLATE "C" NOT NULL,
  totals        jsonb NOT NULL
);
