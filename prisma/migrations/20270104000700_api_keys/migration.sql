CREATE TABLE api_keys (
  id         text COLLATE "C" PRIMARY KEY,
  name       text NOT NULL,
  role       text NOT NULL CHECK (role IN ('ADMIN', 'EDITOR', 'SERVICE', 'READER')),
  digest     text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  revoked_at timestamptz(3)
);

-- Every instance reads the active keys each second, however many have been revoked.
CREATE INDEX api_keys_active_idx ON api_keys (id) WHERE revoked_at IS NULL;
