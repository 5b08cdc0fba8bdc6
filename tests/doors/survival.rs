//! Whatever dies or runs short, a crawl ends as an undisturbed one does.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const PAGES: usize = 150;

/// Pages with links, redirects, dead links, images and a sitemap, slow enough for checkpoints.
async fn varied_site() -> Site {
    let site = Site::start().await;
    site.on("/sitemap.xml", Reply::sitemap(&["/3", "/145", "/146", "/147"])).otherwise(|seen| {
        let reply = match seen.path[1..].parse::<usize>().ok().or((seen.path == "/").then_some(0)) {
            Some(n) if n % 13 == 12 => Reply::redirect(301, format!("/{}", n + 200)),
            Some(n) if n % 17 != 16 => {
                let targets =
                    [2 * n + 1, 2 * n + 2, n * 7].map(|target| format!("/{}", target % 140));
                Reply::html(format!(
                    "<title>Page {}</title><img src=/i{}.png>{}",
                    n % 90,
                    n % 5,
                    links(targets)
                ))
            }
            _ => Reply::status(404),
        };
        reply.after(Duration::from_millis(100))
    });
    site
}

fn whole(site: &Site) -> Value {
    json!({"url": site.url("/"), "concurrency": 4})
}

/// The results, and the stored links, which must hold nothing twice.
async fn outcome(service: &Service) -> (Value, Vec<String>) {
    assert_eq!(service.ended().await["status"], "done");
    let links = sqlx::query_scalar(
        "SELECT concat_ws(' ', url, length(edges), md5(wording)) FROM pages JOIN urls USING (crawl, id)
         WHERE crawl = (SELECT max(key) FROM crawls) ORDER BY url",
    );
    (service.results().await, links.fetch_all(&mut service.sql().await).await.unwrap())
}

async fn assert_as_undisturbed(service: &Service, site: &Site) {
    let disturbed = outcome(service).await;
    service.audit_with(whole(site)).await;
    assert!(disturbed.1.len() > 100);
    assert_eq!(disturbed, outcome(service).await);
}

async fn after_requests(site: &Site, count: usize) {
    let goal = site.seen().len() + count;
    eventually("more requests", async || (site.seen().len() >= goal).then_some(())).await;
}

struct Worker(Child);

impl Worker {
    fn start(service: &Service) -> Self {
        Self(service.command(&["worker"]).stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Four kills. A takeover is mostly waiting, so the five series run side by side.
async fn killed_again_and_again(seed: u64) {
    let (mut service, site) = tokio::join!(Service::start(), varied_site());
    let mut random = StdRng::seed_from_u64(seed);
    let mut worker = None;
    service.call("arachnide_start_crawl", whole(&site)).await;
    for kill in 0..4 {
        after_requests(&site, random.random_range(1..PAGES / 5)).await;
        tokio::time::sleep(Duration::from_millis(random.random_range(0..100))).await;
        drop(worker.take());
        if kill % 2 == 0 {
            service.process.kill().unwrap();
            worker = Some(Worker::start(&service));
        } else {
            service.crash_and_restart().await;
        }
    }
    assert_as_undisturbed(&service, &site).await;
}

#[tokio::test]
async fn kill_9_of_the_server_or_a_worker_at_twenty_moments() {
    futures::future::join_all((0..5).map(killed_again_and_again)).await;
}

#[tokio::test]
async fn a_worker_that_wakes_after_its_lease_has_passed_writes_nothing() {
    let (mut service, site) = tokio::join!(Service::start(), varied_site());
    service.call("arachnide_start_crawl", whole(&site)).await;
    after_requests(&site, 30).await;
    let frozen = Pid::from_child(&service.process);
    kill_process(frozen, Signal::STOP).unwrap();
    let successor = Worker::start(&service);
    after_requests(&site, 20).await;
    kill_process(frozen, Signal::CONT).unwrap();

    // By now the woken worker has completed the job, so the queue no longer knows of the crawl.
    after_requests(&site, 40).await;
    drop(successor);
    assert!(service.process.try_wait().unwrap().is_none());
    assert_as_undisturbed(&service, &site).await;
}

#[tokio::test]
async fn a_crawl_that_outlives_worker_after_worker_without_progress_fails() {
    let (mut service, site) = tokio::join!(Service::start(), Site::start());
    site.on("/", Reply::html("").after(Duration::from_secs(600)));
    let runs = async |count| {
        eventually("the next run", async || (site.requests_to("/").len() >= count).then_some(()))
            .await
    };
    service.call("arachnide_start_crawl", json!({"url": site.url("/")})).await;
    runs(1).await;
    // A process that is asked to end hands its jobs over at once; after a kill that takes a while.
    terminate(&service.process);
    service.process.wait().unwrap();
    for count in 2..=8 {
        let mut worker = Worker::start(&service);
        runs(count).await;
        terminate(&worker.0);
        worker.0.wait().unwrap();
    }
    service.crash_and_restart().await;
    assert_mentions(&service.ended().await["error"], "ended 8 times in a row");

    site.page("/", "home");
    service.call("arachnide_resume_crawl", json!({})).await;
    assert_eq!(service.ended().await["status"], "done");
}

#[tokio::test]
async fn an_audit_with_new_segments_that_outlives_worker_after_worker_is_given_up() {
    let (mut service, site) = tokio::join!(Service::start(), Site::start());
    site.page("/", links(["/blog/a"])).page("/blog/a", "post");
    service.audit(&site).await;
    let before = service.results().await;
    let blog =
        json!([{"name": "Blog", "rules": [{"field": "path", "op": "equals", "value": "/blog/a"}]}]);
    let set = json!({"action": "set", "segments": blog});
    let (mut blocker, mut sql) = tokio::join!(service.sql(), service.sql());
    sqlx::raw_sql("BEGIN; LOCK ledgers").execute(&mut blocker).await.unwrap();
    let mut begun = async |count: i32| {
        eventually("the next attempt", async || {
            let query = sqlx::query("SELECT FROM crawls WHERE takeovers = $1").bind(count);
            query.fetch_optional(&mut sql).await.unwrap().map(drop)
        })
        .await
    };
    tokio::select! {
        answer = service.call("arachnide_segments", set.clone()) => panic!("too soon: {answer}"),
        () = begun(1) => service.process.kill().unwrap(),
    }
    for count in 2..=8 {
        let mut worker = Worker::start(&service);
        begun(count).await;
        terminate(&worker.0);
        worker.0.wait().unwrap();
    }
    service.crash_and_restart().await;
    begun(9).await;
    drop(blocker);
    let answer = service.try_call("arachnide_segments", json!({"action": "get"})).await;
    assert_mentions(&answer.assert_error(500, "internal")["error"], "8 times in a row");
    assert_eq!(service.results().await, before);
    assert_eq!(service.call("arachnide_segments", set).await["stats"][0]["pages"], 1);
}

#[tokio::test]
async fn a_checkpoint_forgives_earlier_takeovers() {
    let (service, site) = tokio::join!(Service::start(), varied_site());
    service.call("arachnide_start_crawl", json!({"url": site.url("/"), "concurrency": 1})).await;
    after_requests(&site, 1).await;
    let mut sql = service.sql().await;
    sqlx::query("UPDATE crawls SET takeovers = 7").execute(&mut sql).await.unwrap();
    eventually("the count to start again", async || {
        let query = sqlx::query("SELECT FROM crawls WHERE takeovers = 0");
        query.fetch_optional(&mut sql).await.unwrap()
    })
    .await;
}

#[tokio::test]
async fn an_idle_worker_leaves_the_database_alone() {
    let service = Service::start().await;
    let mut sql = service.sql().await;
    let (started, mut looks) = (std::time::Instant::now(), std::collections::HashSet::new());
    for _ in 0..200 {
        let query = sqlx::query_scalar::<_, Option<String>>(
            "SELECT max(query_start)::text FROM pg_stat_activity
             WHERE datname = current_database() AND application_name = 'arachnide'",
        );
        looks.insert(query.fetch_one(&mut sql).await.unwrap());
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    let allowed = 30.0 + 40.0 * started.elapsed().as_secs_f64();
    assert!(
        looks.iter().any(Option::is_some) && looks.len() < allowed as usize,
        "{} queries",
        looks.len()
    );
}

#[tokio::test]
async fn a_worker_whose_queries_fail_at_once_pauses_between_them() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    let mut sql = service.sql().await;
    let mut rename =
        async |statement| _ = sqlx::raw_sql(statement).execute(&mut sql).await.unwrap();
    let failures = || service.log().matches("failed to fetch jobs").count();
    let started = std::time::Instant::now();
    rename("ALTER SCHEMA graphile_worker RENAME TO away").await;
    eventually("a second failure", async || (failures() >= 2).then_some(())).await;
    assert!(failures() as u64 <= 1 + started.elapsed().as_secs(), "{} failures", failures());
    rename("ALTER SCHEMA away RENAME TO graphile_worker").await;
    service.audit(site.page("/", "home")).await;
}

#[tokio::test]
async fn a_deleted_crawl_frees_its_space_while_others_are_read() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    site.page("/", "home");
    let id = service.audit(&site).await["crawl_id"].take();
    let (mut reader, mut sql) = tokio::join!(service.sql(), service.sql());
    let read = sqlx::raw_sql("BEGIN; LOCK ONLY pages IN ACCESS SHARE MODE");
    read.execute(&mut reader).await.unwrap();
    service.call("arachnide_delete_crawl", json!({"crawl_id": id})).await;
    let mut size = async || {
        let query =
            sqlx::query_scalar::<_, Option<i64>>("SELECT pg_relation_size(to_regclass('pages_1'))");
        query.fetch_one(&mut sql).await.unwrap()
    };
    eventually("the pages to be freed", async || (size().await == Some(0)).then_some(())).await;
    drop(reader);
    eventually("their table to go", async || size().await.is_none().then_some(())).await;
}

#[tokio::test]
async fn a_crash_of_postgres() {
    let (service, site) = tokio::join!(Service::start_with(&[("DATABASE_URL", "")]), varied_site());
    service.call("arachnide_start_crawl", whole(&site)).await;
    after_requests(&site, 60).await;
    let crashed = service.postmaster();
    kill_process(crashed.unwrap(), Signal::KILL).unwrap();
    eventually("the database to be back", async || {
        let is_new = service.postmaster().is_some_and(|pid| Some(pid) != crashed);
        (is_new && service.try_call("arachnide_crawl_status", json!({})).await.status == 200)
            .then_some(())
    })
    .await;
    assert_as_undisturbed(&service, &site).await;
}

#[tokio::test]
async fn a_crawl_resumes_after_its_page_limit_and_after_a_stop() {
    let (service, site) = tokio::join!(Service::start(), varied_site());
    let resume = async |arguments| service.try_call("arachnide_resume_crawl", arguments).await;
    let capped =
        service.try_crawl(json!({"url": site.url("/"), "concurrency": 4, "max_pages": 10})).await;
    let stored = paths(&service.pages().await);
    assert_mentions(
        &resume(json!({})).await.assert_error(400, "invalid")["error"],
        "more than the 10 pages",
    );

    assert_eq!(resume(json!({"max_pages": 500})).await.body["crawl_id"], capped["crawl_id"]);
    resume(json!({})).await.assert_error(409, "crawl_running");
    after_requests(&site, 20).await;
    assert_eq!(service.call("arachnide_stop_crawl", json!({})).await["status"], "stopped");
    assert_eq!(resume(json!({})).await.status, 200);
    service.ended().await;
    // The home page is also asked whether the site is up.
    assert!(stored[1..].iter().all(|path| site.requests_to(path).len() == 1));
    resume(json!({"max_pages": 900})).await.assert_error(400, "invalid");
    assert_as_undisturbed(&service, &site).await;
}

/// Only root can make a small disk.
#[tokio::test]
async fn a_full_disk_fails_the_crawl_and_harms_no_stored_one() {
    struct Disk(tempfile::TempDir);
    impl Drop for Disk {
        fn drop(&mut self) {
            let _ = Command::new("umount").arg("--lazy").arg(self.0.path()).status();
        }
    }
    let disk = Disk(scratch());
    let mount = Command::new("mount")
        .args(["-t", "tmpfs", "-o", "size=170m,mode=755", "tmpfs"])
        .arg(disk.0.path())
        .output();
    if !mount.is_ok_and(|output| output.status.success()) {
        return eprintln!("skipped: could not mount a small disk");
    }
    let settings = [
        ("DATABASE_URL", ""),
        ("ARACHNIDE_HOME", disk.0.path().to_str().unwrap()),
        ("ARACHNIDE_AGENT_TOKEN", "token"),
    ];
    let (service, small, large) =
        tokio::join!(Service::start_with(&settings), Site::start(), Site::start());
    small.page("/", "<title>Kept</title>");
    let kept = service.audit(&small).await;
    large.page("/", links(0..400)).otherwise(|_| {
        let mut noise = vec![0_u8; 150_000];
        rand::fill(&mut noise[..]);
        Reply::html(hex::encode(noise))
    });
    let failed = service.try_crawl(json!({"url": large.url("/")})).await;
    assert_eq!(failed["status"], "failed");
    assert_mentions(&failed["error"], "disk is full");
    assert_eq!(
        service.call("arachnide_get_summary", json!({"crawl_id": kept["crawl_id"]})).await,
        kept
    );
    service.call("arachnide_delete_crawl", json!({"crawl_id": failed["crawl_id"]})).await;
}

#[tokio::test]
async fn rest_and_mcp_calls_alternate_between_two_replicas() {
    let key = "7".repeat(64);
    let settings = [("ARACHNIDE_SECRET_KEY", key.as_str())];
    let (first, site) = tokio::join!(Service::start_with(&settings), Site::start());
    let second = first.replica().await;
    let proxy = Nginx::balancing(&[&first.base_url, &second.base_url]).await;
    let agent = Agent { base_url: proxy.url(""), ..first.clone() };
    site.page("/", "<title>Home</title>");
    let id = agent.audit(&site).await["crawl_id"].take();

    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "arachnide_get_summary"}});
    let (one, other) = (
        Answer::to(agent.post("/mcp").json(&call)).await,
        Answer::to(agent.post("/mcp").json(&call)).await,
    );
    assert_ne!(one.headers["x-replica"], other.headers["x-replica"]);
    assert_eq!(
        (&one.body, &one.body["result"]["structuredContent"]["crawl_id"]),
        (&other.body, &id)
    );
}

#[tokio::test]
async fn a_busy_workspace_leaves_room_for_another() {
    let service = Service::start().await;
    let mut sites = Vec::new();
    for _ in 0..17 {
        let site = sites.push_mut(Site::start().await);
        site.on("/", Reply::html("").after(Duration::from_secs(600)));
        service.call("arachnide_start_crawl", json!({"url": site.url("/")})).await;
    }
    let quick = Site::start().await;
    quick.page("/", "home");
    assert_eq!(service.tenant("other").await.audit(&quick).await["pages"]["html"], 1);
    let statuses =
        column(&service.call("arachnide_list_crawls", json!({})).await["crawls"], "status");
    assert_eq!(statuses.iter().filter(|status| *status == "queued").count(), 9);
    assert_eq!(service.call("arachnide_stop_crawl", json!({})).await["status"], "stopped");
}

#[tokio::test]
async fn two_crawls_that_land_on_one_site_share_its_pace() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    let tenant = service.tenant("other").await;
    site.on("/robots.txt", Reply::text("User-agent: *\nCrawl-delay: 0.1")).page("/", links(0..500));
    site.otherwise(|_| Reply::html("page"));
    let old_address = Site::start().await;
    old_address.on("/", Reply::redirect(301, site.url("/")));
    for (agent, start) in [(&*service, &site), (&tenant, &old_address)] {
        agent.call("arachnide_start_crawl", json!({"url": start.url("/")})).await;
    }
    eventually("the second crawl to say where it landed", async || {
        let status = tenant.call("arachnide_crawl_status", json!({})).await;
        (status["pages_crawled"].as_u64().unwrap() > 0).then_some(())
    })
    .await;
    assert_ten_requests_a_second(&site).await;
}

/// At most, once all who ask have learnt of each other.
async fn assert_ten_requests_a_second(site: &Site) {
    after_requests(site, 30).await;
    after_requests(site, 21).await;
    let seen = site.seen();
    let span = seen[seen.len() - 1].at - seen[seen.len() - 21].at;
    assert!(span >= Duration::from_millis(1_700), "twenty gaps took {span:?}");
}

#[tokio::test]
async fn a_search_that_fetches_shares_the_sites_pace_with_a_crawl() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    site.page("/", links(0..200)).otherwise(|_| Reply::html("page"));
    let audited = service.audit(&site).await["crawl_id"].take();
    site.on("/robots.txt", Reply::text("User-agent: *\nCrawl-delay: 0.1"));
    service.call("arachnide_start_crawl", json!({"url": site.url("/")})).await;
    let search = json!({"crawl_id": audited, "query": "page", "in": "html"});
    tokio::select! {
        answer = service.call("arachnide_search_content", search) => panic!("too soon: {answer}"),
        () = assert_ten_requests_a_second(&site) => {}
    }
}

#[tokio::test]
async fn an_outage_of_the_site_breaks_no_page() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    let go_up = || {
        _ = site
            .page("/", links(0..12))
            .otherwise(|_| Reply::html("page").after(Duration::from_millis(100)))
    };
    let go_down = || _ = site.on("/", Reply::status(502)).otherwise(|_| Reply::status(502));
    let start = json!({"url": site.url("/"), "concurrency": 1});
    for is_lasting in [false, true] {
        go_up();
        service.call("arachnide_start_crawl", start.clone()).await;
        after_requests(&site, 8).await;
        go_down();
        if is_lasting {
            assert_mentions(&service.ended().await["error"], "stopped answering: HTTP 502");
            go_up();
            site.on("/robots.txt", Reply::status(500));
            service.call("arachnide_resume_crawl", json!({})).await;
            assert_mentions(&service.ended().await["error"], "robots.txt is unreachable");
            site.on("/robots.txt", Reply::status(404));
            service.call("arachnide_resume_crawl", json!({})).await;
        } else {
            let asked = site.requests_to("/").len();
            eventually("a look at the home page", async || {
                (site.requests_to("/").len() > asked + 2).then_some(())
            })
            .await;
            go_up();
        }
        assert_eq!(service.ended().await["summary"]["status_codes"], json!({"200": 13}));
    }
}

#[tokio::test]
async fn a_chain_that_the_page_limit_cut_goes_on_first() {
    let (service, site) = tokio::join!(Service::start(), Site::start());
    site.page("/", links(["/old", "/a", "/b"]))
        .on("/old", Reply::redirect(301, "/new"))
        .otherwise(|_| Reply::html("page"));
    service.audit_with(json!({"url": site.url("/"), "max_pages": 2})).await;
    service.call("arachnide_resume_crawl", json!({"max_pages": 3})).await;
    service.ended().await;
    assert_eq!(paths(&service.pages().await), ["/", "/new", "/old"]);
}
