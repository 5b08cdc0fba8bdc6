"""The sites that are crawled, each served on loopback."""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
MANUALS = {
    "postgres": Path("/usr/share/doc/postgresql-doc-15/html"),
    "python": Path("/usr/share/doc/python3.11/html"),
}
RUST_PAGES = 10_000
LINK = re.compile(r'(<a\s[^>]*?href=")([^"#?]+)([^"]*")')


@dataclass
class Site:
    url: str
    log: Path

    def last_request(self) -> float:
        return self.log.stat().st_mtime

    def take_pages(self) -> set[str]:
        """The pages asked for since the last call. Crawlers differ on other files."""
        paths = self.log.read_text().split()
        self.log.write_text("")
        return {path for path in paths if re.fullmatch(r"/|.*(\.html|-\d+)", path)}


def serve(name: str) -> AbstractContextManager[Site]:
    """A manual, `rust`, or a generated site of that many pages."""
    if name.isdigit():
        return generated(int(name))
    return nginx(MANUALS[name] if name in MANUALS else rust_docs())


@contextmanager
def generated(pages: int, delay_ms: int = 0, *, flawed: bool = False) -> Iterator[Site]:
    command = [str(TARGET / "tools/generated_site"), str(pages), str(delay_ms)]
    command += ["flawed"] if flawed else []
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "paths.log").open("a") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True
        ) as server,
    ):
        try:
            assert server.stdout
            yield Site(
                f"http://127.0.0.1:{server.stdout.readline().strip()}/", Path(log.name)
            )
        finally:
            server.terminate()


@contextmanager
def nginx(root: Path) -> Iterator[Site]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(
            f"""daemon off; master_process off; pid nginx.pid; events {{ worker_connections 4096; }}
            http {{ include /etc/nginx/mime.types; log_not_found off; sendfile on;
                log_format paths $uri; access_log paths.log paths;
                {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
                server {{ listen 127.0.0.1:{port} backlog=4096; root {root}; }} }}"""
        )
        command = [
            "/usr/sbin/nginx",
            "-e",
            "error.log",
            "-c",
            "nginx.conf",
            "-p",
            folder,
        ]
        with subprocess.Popen(command) as server:
            try:
                time.sleep(0.3)
                yield Site(
                    f"http://127.0.0.1:{port}/index.html", Path(folder, "paths.log")
                )
            finally:
                server.terminate()


def rust_docs() -> Path:
    """The first pages of the toolchain's docs, breadth first.

    Links to later pages become `#`, so that every crawler ends with the same pages.
    """
    copy = TARGET / "tools/rust-docs"
    if (copy / "complete").exists():
        return copy
    sysroot = subprocess.check_output(
        ["rustc", "--print", "sysroot"], text=True
    ).strip()
    root = Path(sysroot, "share/doc/rust/html")
    chosen, queue = {"index.html"}, deque(["index.html"])
    while queue:
        page = queue.popleft()

        def keep_or_cut(link: re.Match[str], page: str = page) -> str:
            target = os.path.normpath(os.path.join(os.path.dirname(page), link[2]))
            if "://" in link[2]:
                return link[0]
            has_room = target not in chosen and len(chosen) < RUST_PAGES
            if has_room and target.endswith(".html") and (root / target).is_file():
                chosen.add(target)
                queue.append(target)
            return link[0] if target in chosen else f'{link[1]}#"'

        (copy / page).parent.mkdir(parents=True, exist_ok=True)
        (copy / page).write_text(LINK.sub(keep_or_cut, (root / page).read_text()))
    (copy / "complete").touch()
    return copy
