-- This reads every claim, and blocks no write.
ALTER TABLE claims VALIDATE CONSTRAINT claims_columns_fit_state;
