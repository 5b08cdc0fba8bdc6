-- The sweep asks the site for its pages again, and so shares its pace with crawls.
ALTER TABLE sweeps ADD COLUMN fetches boolean NOT NULL DEFAULT false;
