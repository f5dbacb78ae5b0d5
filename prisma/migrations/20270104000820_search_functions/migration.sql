-- What a search compares. Only ASCII is put in lower case, because the rest would depend on the
-- server's locale: a search names each case of its other letters. See src/db/coupons/search.ts.
CREATE FUNCTION search_text(original text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(CASE WHEN octet_length(original) = length(original) THEN original ELSE
  replace(translate(normalize(original, NFKC), 'İıẞ', 'iiß'), 'ß', 'ss') END COLLATE "C");

CREATE FUNCTION search_trigrams(name text, code text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
  SELECT substr(folded, start, 3)
  FROM search_text(name || ' ' || coalesce(code, '')) folded, generate_series(1, length(folded) - 2) start
);
