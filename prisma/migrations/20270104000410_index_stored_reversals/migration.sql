-- Both steps read every claim, and neither blocks a write.

INSERT INTO reversals SELECT unnest(reversed_orders), id FROM claims WHERE reversed_orders <> '{}'
ON CONFLICT DO NOTHING;

ALTER TABLE claims VALIDATE CONSTRAINT claims_of_an_order_never_available;
