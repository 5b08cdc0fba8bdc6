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

DO $$
DECLARE
    large bigint;
BEGIN
    FOR large IN SELECT DISTINCT crawl FROM page_counts LOOP
        DELETE FROM page_counts WHERE crawl = large;
        INSERT INTO page_counts (crawl, status, indexable, depth, segment, issue_ids, is_html, has_images,
                                 is_extracted, kind, pages, links, images, xml_bytes)
        SELECT large, status, indexable, depth, segment, issue_ids, word_count IS NOT NULL, image_count > 0,
            id IN (SELECT unnest(extracted) FROM segment_audits WHERE crawl = large AND segment = ''),
            hashtextextended((status, indexable, depth, segment, issue_ids)::text, 0),
            count(*), sum(link_count), sum(image_count),
            sum(6 * octet_length(url) - 5 * octet_length(translate(url, '&<>"''', '')))
        FROM page_audits WHERE crawl = large GROUP BY 2, 3, 4, 5, 6, 7, 8, 9;
    END LOOP;
END $$;
