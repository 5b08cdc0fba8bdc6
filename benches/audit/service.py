"""A release build of the service on a new private database, and what it costs."""

import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sites import TARGET

BINARY = os.environ.get("ARACHNIDE_BINARY", str(TARGET / "release/arachnide"))
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Service:
    url: str
    home: Path
    pid: int
    session: dict[str, str] = field(default_factory=dict)

    def post(self, path: str, body: Any, headers: dict[str, str]) -> Any:
        data = json.dumps(body).encode()
        return DIRECT.open(urllib.request.Request(self.url + path, data, headers))

    def call(self, tool: str, **arguments: Any) -> Any:
        token = {"Authorization": "Bearer bench"}
        with self.post(f"/api/agent/arachnide_{tool}", arguments, token) as answer:
            return json.load(answer)

    def sign_in(self) -> None:
        """As the operator, by the link of the first start."""
        token = (self.home / "log").read_text().split("/join#")[1].split()[0]
        account = {"token": token, "name": "admin", "password": "only for a benchmark"}
        self.session = {
            "X-Requested-With": "arachnide",
            "Content-Type": "application/json",
        }
        with self.post("/api/session/join", account, self.session) as answer:
            self.session["Cookie"] = answer.headers["Set-Cookie"].split(";")[0]
            self.session["X-Workspace"] = json.load(answer)["workspaces"][0]["id"]

    def call_as_person(self, tool: str, **arguments: Any) -> Any:
        with self.post(f"/api/app/{tool}", arguments, self.session) as answer:
            return json.load(answer)

    def audit(self, url: str, **arguments: Any) -> Any:
        """Returns the summary, once the results are stored."""
        # Images on other hosts would be fetched from the internet.
        defaults = {
            "max_pages": 1_000_000,
            "concurrency": 16,
            "exclude": "^https?://[^1]",
        }
        summary = self.call("crawl", url=url, **defaults | arguments)
        while summary["status"] in ("queued", "running"):
            time.sleep(0.1)
            status = self.call("crawl_status", job_id=summary["crawl_id"])
            summary = status.get("summary", status)
        assert summary["status"] == "done", summary
        return summary

    def cpu_seconds(self) -> float:
        """Of the service and of Postgres, so far."""
        postmaster = (self.home / "database/data/postmaster.pid").read_text().split()[0]
        backends = (
            Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()
        )
        return sum(
            cpu_seconds(int(pid)) for pid in [str(self.pid), postmaster, *backends]
        )

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def sql(self, query: str) -> str:
        address = [
            "--host",
            str(self.home / "database"),
            "--username",
            "arachnide",
            "postgres",
        ]
        return subprocess.check_output(
            ["psql", *address, "-Atc", query], text=True
        ).strip()


def cpu_seconds(pid: int) -> float:
    """With that of its children that have ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def running() -> Iterator[Service]:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        home = Path(folder)
        home.chmod(0o755)
        with serving(home) as service:
            yield service


@contextmanager
def serving(home: Path) -> Iterator[Service]:
    """A new process, which shares the database of any other on this home folder."""
    settings = {
        "ARACHNIDE_HOME": str(home),
        "ARACHNIDE_LISTEN": "127.0.0.1:0",
        "ARACHNIDE_AGENT_TOKEN": "bench",
        "ARACHNIDE_ALLOW_NETWORKS": "127.0.0.0/8",
        "ARACHNIDE_RATE_LIMIT": "0",
    }
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([BINARY, "serve"], env=settings, stderr=log) as process,
    ):
        try:
            while "listening on " not in (text := (home / "log").read_text()):
                assert process.poll() is None, text
                time.sleep(0.2)
            yield Service(text.split("listening on ")[1].split()[0], home, process.pid)
        finally:
            process.terminate()
