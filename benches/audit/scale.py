"""Audits generated sites of growing size, and deletes each."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

import exports
import service
import sites
from reads import POLLED, milliseconds


def grow(pages: int, exported: list[str]) -> None:
    with sites.generated(pages) as site, service.running() as arachnide:
        started = time.perf_counter()
        summary = arachnide.audit(site.url)
        wall = time.perf_counter() - started
        assert summary["pages"]["html"] == pages
        size = "SELECT pg_database_size(current_database())"
        stored = int(arachnide.sql(size))
        text = int(arachnide.sql("SELECT sum(octet_length(main_text)) FROM pages"))
        print(
            f"{pages:,} pages: {wall:.1f} s, {1e6 * wall / pages:.0f} µs a page, "
            f"{arachnide.peak_megabytes():.0f} MB at the peak, "
            f"{(stored - text) / pages:,.0f} bytes a page on disk beside {text / pages:,.0f} of text",
            flush=True,
        )
        exports.measure(arachnide, exported)
        taken = milliseconds(arachnide, ("delete_crawl", {}), summary["crawl_id"])
        started = time.perf_counter()
        while (
            left := int(arachnide.sql(size))
        ) > stored / 5 and time.perf_counter() < started + 60:
            time.sleep(0.25)
        print(
            f"  {taken:7.1f} ms  delete_crawl; {time.perf_counter() - started:.1f} s later, "
            f"{left / 1e6:.0f} MB of {stored / 1e6:.0f} are left"
        )


def slow_site(pages: int = 2000, concurrency: int = 16, delay_ms: int = 100) -> None:
    with sites.generated(pages, delay_ms) as site, service.running() as arachnide:
        started = time.perf_counter()
        arachnide.audit(site.url, concurrency=concurrency)
        wall, allowed = (
            time.perf_counter() - started,
            pages * delay_ms / 1000 / concurrency,
        )
        print(
            f"{delay_ms} ms an answer: {wall:.2f} s, {wall / allowed:.3f} times the least"
        )


def busy(clients: int = 50, seconds: float = 8) -> None:
    def p99() -> float:
        def client(number: int) -> list[float]:
            times: list[float] = []
            while time.monotonic() < deadline:
                read = POLLED[(number + len(times)) % len(POLLED)]
                times.append(milliseconds(arachnide, read, crawl_id))
            return times

        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(clients) as pool:
            times = [taken for own in pool.map(client, range(clients)) for taken in own]
        return quantiles(times, n=100)[-1]

    with (
        sites.generated(10_000) as site,
        sites.generated(1_000_000) as first,
        sites.generated(1_000_000) as second,
        service.running() as arachnide,
    ):
        crawl_id = arachnide.audit(site.url)["crawl_id"]
        alone = p99()
        for other in (first, second):
            arachnide.call(
                "start_crawl", url=other.url, max_pages=1_000_000, concurrency=16
            )
        print(
            f"{clients} readers: p99 {alone:.0f} ms alone, {p99():.0f} ms beside two crawls"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "steps",
        nargs="*",
        default=["slow", "busy", "20000", "100000", "200000", "1000000"],
        help="slow, busy, or a number of pages",
    )
    parser.add_argument(
        "--exports",
        nargs="+",
        choices=exports.EXPORTS,
        default=[],
        help="also download these from each crawl",
    )
    arguments = parser.parse_args()
    for step in arguments.steps:
        match step:
            case "slow":
                slow_site()
            case "busy":
                busy()
            case pages:
                grow(int(pages), arguments.exports)


if __name__ == "__main__":
    main()
