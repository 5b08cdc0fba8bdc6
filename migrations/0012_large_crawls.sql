-- What an export counts, so that it need not read the pages of a large crawl.
ALTER TABLE page_counts
    ADD COLUMN is_html      boolean NOT NULL DEFAULT false,
    ADD COLUMN has_images   boolean NOT NULL DEFAULT false,
    -- An extractor found something there, or could not run.
    ADD COLUMN is_extracted boolean NOT NULL DEFAULT false,
    ADD COLUMN links        bigint NOT NULL DEFAULT 0,
    ADD COLUMN images       bigint NOT NULL DEFAULT 0,
    -- The most bytes that the pages' URLs take in XML.
    ADD COLUMN xml_bytes    bigint NOT NULL DEFAULT 0;

-- For a large crawl: its pages in each order that a search offers, a block at a time.
CREATE TABLE page_orders (
    crawl   bigint NOT NULL REFERENCES crawls ON DELETE CASCADE,
    sort    text NOT NULL,
    block   integer NOT NULL,
    -- Twelve bytes for each page, big-endian: its `url_rank` (4) and its `kind` in `page_counts` (8).
    entries bytea NOT NULL,
    PRIMARY KEY (crawl, sort, block)
);
ALTER TABLE page_orders ALTER entries SET STORAGE EXTERNAL;

-- The survey's robots.txt and sitemap files without its lists of pages, packed in the same way.
-- Null where the survey is all there is.
ALTER TABLE crawls ADD COLUMN crawler_files bytea;

-- It reads every large crawl.
SET LOCAL statement_timeout = 0;

DO $$
DECLARE
    kind constant text = 'hashtextextended((status, indexable, depth, segment, issue_ids)::text, 0)';
    large bigint;
    sort record;
    aid integer;
BEGIN
    FOR large IN SELECT DISTINCT crawl FROM page_counts LOOP
        DELETE FROM page_counts WHERE crawl = large;
        EXECUTE format($sql$
            INSERT INTO page_counts (crawl, status, indexable, depth, segment, issue_ids, is_html, has_images,
                                     is_extracted, kind, pages, links, images, xml_bytes)
            SELECT $1, status, indexable, depth, segment, issue_ids, word_count IS NOT NULL, image_count > 0,
                id IN (SELECT unnest(extracted) FROM segment_audits WHERE crawl = $1 AND segment = ''),
                %s, count(*), sum(link_count), sum(image_count),
                sum(6 * octet_length(url) - 5 * octet_length(translate(url, '&<>"''', '')))
            FROM page_audits WHERE crawl = $1 GROUP BY 2, 3, 4, 5, 6, 7, 8, 9
        $sql$, kind) USING large;

        FOR sort IN SELECT * FROM (VALUES
            ('link_score', '-link_score'), ('depth', 'depth'), ('inlinks', '-inlink_count'),
            ('words', '-word_count'), ('sessions', '-coalesce(sessions, views)'), ('url', 'url_rank')) sorts (name, key)
        LOOP
            EXECUTE format($sql$
                INSERT INTO page_orders (crawl, sort, block, entries)
                SELECT $1, $2, place / 4096, string_agg(entry, '' ORDER BY place)
                FROM (SELECT entry, row_number() OVER (ORDER BY key, url_rank) - 1 AS place
                      FROM (SELECT int4send(url_rank) || int8send(%s) AS entry, %s AS key, url_rank
                            FROM page_audits WHERE crawl = $1 OFFSET 0) narrow) placed
                GROUP BY 3
            $sql$, kind, sort.key) USING large, sort.name;
        END LOOP;

        -- The orders take the place of most indexes.
        EXECUTE format('ALTER INDEX page_audits_%1$s_aid_0 RENAME TO page_audits_%1$s_by_link_score;
                        ALTER INDEX page_audits_%1$s_aid_1 RENAME TO page_audits_%1$s_by_depth;
                        ALTER INDEX page_audits_%1$s_aid_5 RENAME TO page_audits_%1$s_by_url', large);
        FOREACH aid IN ARRAY '{2, 3, 4, 6, 7, 8, 9}'::integer[] LOOP
            EXECUTE format('DROP INDEX page_audits_%s_aid_%s', large, aid);
        END LOOP;
    END LOOP;
END $$;
