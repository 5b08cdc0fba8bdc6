-- The sweep asks the site for its pages again, and so shares its pace with crawls.
ALTER TABLE sweeps ADD COLUMN fetches boolean NOT NULL DEFAULT false;

-- Where a crawl's start URL led, in the form of `crawls.site`.
CREATE FUNCTION fetched_site(site text, landing_url text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT coalesce(substring(landing_url FROM '://(?:www\.)?([^/]+)'), site)
$$;
