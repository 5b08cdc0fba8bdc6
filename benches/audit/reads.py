"""Times every tool that reads a crawl, on a small and on a large site with many flaws."""

import argparse
import time
from statistics import median
from typing import Any

import service
import sites

Read = tuple[str, dict[str, Any]]
# What clients call again and again.
POLLED: list[Read] = [
    ("get_summary", {}),
    ("list_issues", {}),
    ("action_plan", {}),
    ("geo_readiness", {}),
    ("get_issue", {"issue_id": "canonical-missing"}),
    ("get_page", {"url": "/"}),
    ("search_pages", {}),
    ("search_pages", {"sort": "words", "offset": 5000}),
    ("search_pages", {"status": "client_error"}),
    ("search_pages", {"indexable": True, "depth_min": 3, "sort": "inlinks"}),
    ("search_pages", {"issue_id": "canonical-missing", "sort": "url"}),
    ("search_pages", {"folder": "/section7/"}),
    ("search_pages", {"folder": "/section", "sort": "inlinks"}),
    ("search_pages", {"query": "marnor"}),
    ("search_pages", {"query": "-7777", "sort": "words"}),
    ("search_pages", {"query": "generated site"}),
    ("search_pages", {"query": "marnor", "depth_min": 3}),
    ("segments", {"action": "suggest"}),
]
READS: list[Read] = [
    ("compare_crawls", {}),
    *POLLED,
    ("search_pages", {"status": "client_error", "sort": "words"}),
    ("search_pages", {"segment": "s5", "issue_id": "h1-missing", "sort": "depth"}),
    ("search_pages", {"indexable": True, "offset": 500_000}),
    ("get_summary", {"segment": "s1"}),
    ("crawl_status", {}),
    ("list_crawls", {}),
    ("segments", {"action": "get"}),
    ("extract", {}),
    ("suggest_fixes", {}),
    ("suggest_fixes", {"fields": ["canonical"], "offset": 5000}),
    ("suggest_fixes", {"fields": ["redirect"]}),
    ("export", {"table": "links"}),
    ("export", {"table": "pages", "issue_id": "canonical-missing"}),
    *(("export", {"format": name}) for name in ("xlsx", "sitemap", "llms_txt", "html")),
    ("site_structure", {}),
    ("crawler_files", {}),
    ("suggest_links", {}),
]
WEB_APP_TOOLS = {"site_structure", "crawler_files"}
SMALL = 10_000
SEGMENTS = [
    {
        "name": f"S{n}",
        "rules": [{"field": "path", "op": "startsWith", "value": f"/section{n}"}],
    }
    for n in range(1, 6)
]


def milliseconds(arachnide: service.Service, read: Read, crawl_id: str) -> float:
    """Until the answer is complete."""
    tool, arguments = read
    call = arachnide.call_as_person if tool in WEB_APP_TOOLS else arachnide.call
    which = {} if tool == "list_crawls" else {"crawl_id": crawl_id}
    started = time.perf_counter()
    while call(tool, **which, **arguments).get("status") == "running":
        pass
    return 1000 * (time.perf_counter() - started)


def time_reads(pages: int) -> list[list[float]]:
    """Five calls of each read. The site is audited twice, so that there is a comparison."""
    with sites.generated(pages, flawed=True) as site, service.running() as arachnide:
        arachnide.sign_in()
        arachnide.audit(site.url)
        crawl_id = arachnide.audit(site.url, segments=SEGMENTS)["crawl_id"]
        return [
            [milliseconds(arachnide, read, crawl_id) for _ in range(5)]
            for read in READS
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="?", type=int, default=1_000_000)
    pages = parser.parse_args().pages
    print(f"| Median (first call), in ms | {SMALL:,} pages | {pages:,} pages |")
    print("|---|--:|--:|")
    for (tool, arguments), *both in zip(READS, time_reads(SMALL), time_reads(pages)):
        cells = (f"{median(times):.0f} ({times[0]:.0f})" for times in both)
        print(f"| {tool} {arguments or ''} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
