//! A crawl that is large enough for indexes and stored counts gives the same exact answers,
//! whichever release stored it.

use crate::support::*;

const KEY: &str = "the-service-key-of-the-stored-backup";

/// With `STORE_BACKUP=NAME` it leaves a backup in `tests/stored/`, which later releases must open.
#[tokio::test]
async fn as_this_release_stores_it() {
    let service = Service::start_with(&[("ARACHNIDE_SECRET_KEY", KEY)]).await;
    let site = Site::start().await;
    site.page("/", links((0..5_000).map(|n| format!("/{}/{n}", n % 4))));
    site.otherwise(|seen| match &seen.path[..3] {
        "/0/" => Reply::status(404),
        "/1/" => Reply::html("<title>Titled</title><b>bold</b><img src=/0/0>"),
        "/2/" if seen.path == "/2/2" => Reply::html("<p>A few words, and <a href=/3/7>a link</a>"),
        _ => Reply::html("<p>"),
    });
    let extractors = json!([{"name": "bold", "type": "css", "selector": "b"}]);
    let crawl = json!({"url": site.url("/"), "max_pages": 6_000, "concurrency": 20, "extractors": extractors,
        "ga4_csv": "Page path and screen class,Sessions\n/2/6,5\n/3/3,70\n/offer,9\n/sale,8\n"});
    service.audit_with(crawl).await;
    let analysed = "SELECT FROM pg_stats WHERE tablename LIKE '%\\_1' AND attname = 'crawl'";
    let analysed = sqlx::query(analysed).fetch_all(&mut service.sql().await).await.unwrap();
    assert_eq!(analysed.len(), 3, "a read of a few pages would scan them all");
    let shop = json!({"name": "shop", "url": site.url("/"), "connector": "manual"});
    service.call("arachnide_configure_site", shop).await;
    let change =
        json!({"site": "shop", "changes": [{"url": "/1/1", "field": "h1", "value": "New"}]});
    service.call("arachnide_preview_changes", change.clone()).await;
    service.call("arachnide_apply_changes", change).await;
    if let Ok(name) = std::env::var("STORE_BACKUP") {
        let file = project_path(&format!("tests/stored/{name}.dump"));
        service.run(&["backup", file.to_str().unwrap()]).await;
    }
    assert_exact_answers(&service).await;
}

#[tokio::test]
async fn as_earlier_releases_stored_it() {
    let backups = project_path("tests/stored").read_dir().unwrap();
    let backups: Vec<_> = backups.map(|entry| entry.unwrap().path()).collect();
    assert!(!backups.is_empty());
    for backup in backups {
        let (home, database) = (scratch(), Database::create().await);
        let settings = [("DATABASE_URL", &*database.url()), ("ARACHNIDE_SECRET_KEY", KEY)];
        let mut restore = arachnide(home.path());
        restore.envs(settings).arg("restore").arg(backup);
        succeed(&mut restore.into()).await;
        let service = Service::start_with(&settings).await;
        assert_exact_answers(&service).await;
        let rule = json!({"field": "path", "op": "equals", "value": "/1/1"});
        let set = json!({"action": "set", "segments": [{"name": "One", "rules": [rule]}]});
        service.call("arachnide_segments", set).await;
        let found = eventually("the audit with segments", async || {
            let search =
                service.try_call("arachnide_search_pages", json!({"segment": "one"})).await;
            (search.status == 200).then_some(search.body)
        });
        assert_eq!(paths(&found.await["pages"]), ["/1/1"]);
    }
}

async fn assert_exact_answers(service: &Service) {
    assert_searches(service).await;
    assert_orders(service).await;
    assert_export_sizes(service).await;
    assert_fixes(service).await;
    for (offset, orphans) in [(0, &["/offer"][..]), (1, &["/sale"]), (2, &[])] {
        let arguments = json!({"issue_id": "ga4-orphan", "limit": 1, "offset": offset});
        assert_eq!(paths(&service.call("arachnide_get_issue", arguments).await["items"]), orphans);
    }
    let files = service.admin().await.call("crawler_files", json!({})).await;
    assert_mentions(&files["robots"]["url"], "/robots.txt");
    assert_eq!(service.page("/1/1").await["title"], "Titled");
    let search = service.call("arachnide_search_content", json!({"query": "bold"})).await;
    assert_eq!(search["total"], 1_250);
    let journal = service.call("arachnide_list_changes", json!({"site": "shop"})).await;
    assert_eq!(column(&journal["entries"], "value"), ["New"]);
}

async fn assert_searches(service: &Service) {
    for (arguments, total, first) in [
        (json!({}), 5_001, None),
        (json!({"status": "client_error", "sort": "url"}), 1_250, Some("/0/0")),
        (
            json!({"issue_id": "title-missing", "depth_min": 1, "sort": "depth"}),
            2_500,
            Some("/2/10"),
        ),
        (json!({"indexable": true, "sort": "words"}), 3_751, Some("/")),
        (json!({"sort": "sessions"}), 5_001, Some("/3/3")),
        (json!({"folder": "/3/"}), 1_250, Some("/3/7")),
        (json!({"query": "titled", "sort": "sessions"}), 1_250, Some("/1/1")),
        (json!({"query": "/2/499", "folder": "2", "sort": "url"}), 3, Some("/2/4990")),
        (json!({"query": "TITLED", "status": "client_error"}), 0, None),
        (json!({"folder": "/", "offset": 5_000, "sort": "url"}), 5_001, Some("/3/999")),
        (json!({"query": "http:", "indexable": false, "sort": "url"}), 1_250, Some("/0/0")),
        (json!({"folder": "/4"}), 0, None),
        (json!({"status": "server_error", "query": "titled"}), 0, None),
        (
            json!({"status": "client_error", "sort": "words", "offset": 1_249}),
            1_250,
            Some("/0/996"),
        ),
        (json!({"sort": "inlinks", "offset": 5_000}), 5_001, Some("/")),
        (json!({"sort": "depth"}), 5_001, Some("/")),
        (json!({"offset": 5_001}), 5_001, None),
    ] {
        let found = service.call("arachnide_search_pages", arguments.clone()).await;
        assert_eq!(found["total"], total, "{arguments}");
        assert!(first.is_none_or(|first| paths(&found["pages"])[0] == first), "{arguments}");
    }
}

async fn assert_orders(service: &Service) {
    for (sort, field, sign) in [
        ("link_score", "link_score", -1),
        ("depth", "depth", 1),
        ("inlinks", "inlinks", -1),
        ("words", "word_count", -1),
        ("sessions", "sessions", -1),
    ] {
        let arguments = json!({"sort": sort, "limit": 500});
        let pages = service.all("arachnide_search_pages", arguments, "pages").await;
        let key = |value: &Value| value.as_i64().map_or(i64::MAX, |number| sign * number);
        let keys: Vec<_> = column(&pages, field).iter().map(key).zip(paths(&pages)).collect();
        assert!(keys.len() == 5_001 && keys.is_sorted_by(|a, b| a < b), "{sort}");
    }
}

async fn assert_export_sizes(service: &Service) {
    for (arguments, rows) in [
        (json!({"table": "pages"}), 5_001),
        (json!({"table": "pages", "issue_id": "title-missing"}), 2_501),
        (json!({"table": "links"}), 5_001),
        (json!({"table": "images"}), 1_250),
        (json!({"table": "redirects"}), 0),
        (json!({"table": "extractions"}), 1_250),
        (json!({"table": "extractions", "issue_id": "title-missing"}), 0),
        (json!({"format": "sitemap"}), 3_751),
        (json!({"format": "llms_txt"}), 500),
    ] {
        let link = service.call("arachnide_export", arguments.clone()).await;
        assert_eq!(link["rows"], rows, "{arguments}");
    }
}

/// A missing title is an error, and a shared one a warning.
async fn assert_fixes(service: &Service) {
    for (offset, priorities) in [(0, json!([0, 0])), (2_500, json!([0, 1])), (3_750, json!([1]))] {
        let arguments = json!({"fields": ["seo_title"], "offset": offset, "limit": 2});
        let fixes = service.call("arachnide_suggest_fixes", arguments).await;
        assert_eq!(fixes["total"], 3_751);
        assert_eq!(Value::from(column(&fixes["items"], "priority")), priorities, "from {offset}");
    }
    let arguments = json!({"fields": ["seo_title"], "url": "/1/5"});
    let only = service.call("arachnide_suggest_fixes", arguments).await;
    assert_eq!((paths(&only["items"]), &only["total"]), (vec!["/1/5".to_owned()], &json!(1)));
}
