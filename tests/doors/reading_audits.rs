//! The tools that read an audit: filters, order, paging and size.

use crate::support::*;

#[tokio::test]
async fn pages_are_filtered_and_sorted() {
    let (service, site) = (Service::start().await, Site::start().await);
    site.page("/", links(["/blog/", "/café/menu", "/gone.pdf", "/old", "/err"]));
    site.page(
        "/blog/",
        format!("<title>ÉCOLE 100%</title>one two {}", links(["/blog/post", "/café/menu"])),
    );
    site.page("/blog/post", "<meta name=robots content=noindex>")
        .page("/caf%C3%A9/menu", "<title>Menu</title>");
    site.on("/old", Reply::redirect(301, "/blog/")).on("/err", Reply::status(500));
    service.audit(&site).await;
    for (arguments, expected) in [
        (json!({"query": "école"}), vec!["/blog/"]),
        (json!({"query": "CAFé"}), vec!["/caf%C3%A9/menu"]),
        (json!({"query": "0%"}), vec!["/blog/"]),
        (json!({"folder": "blog", "sort": "url"}), vec!["/blog/", "/blog/post"]),
        (json!({"folder": "/café/"}), vec!["/caf%C3%A9/menu"]),
        (json!({"status": "client_error"}), vec!["/gone.pdf"]),
        (json!({"status": "server_error"}), vec!["/err"]),
        (json!({"status": "redirect"}), vec!["/old"]),
        (json!({"status": "ok", "indexable": false}), vec!["/blog/post"]),
        (json!({"depth_min": 2}), vec!["/blog/post"]),
        (json!({"depth_max": 0}), vec!["/"]),
        (json!({"issue_id": "title-missing"}), vec!["/"]),
        (json!({"sort": "inlinks", "limit": 1}), vec!["/caf%C3%A9/menu"]),
        (json!({"sort": "depth", "limit": 2}), vec!["/", "/blog/"]),
        (json!({"sort": "words", "limit": 2}), vec!["/", "/blog/"]),
        (json!({"offset": 99}), vec![]),
    ] {
        assert_eq!(
            paths(&service.call("arachnide_search_pages", arguments.clone()).await["pages"]),
            expected,
            "{arguments}"
        );
    }
    service
        .try_call("arachnide_search_pages", json!({"issue_id": "nope"}))
        .await
        .assert_error(404, "not_found");
    assert_eq!(service.page("/blog").await["url"], site.url("/blog/"));
    service
        .try_call("arachnide_get_page", json!({"url": "/never"}))
        .await
        .assert_error(404, "not_found");
}

#[tokio::test]
async fn a_dead_link_in_a_footer_is_one_cause_and_costs_once() {
    let (service, site) = (Service::start().await, Site::start().await);
    site.page("/", links(0..12)).on("/dead", Reply::status(404));
    site.otherwise(|seen| {
        Reply::html(format!("{}<footer><a href=dead>Terms</a></footer>", seen.path))
    });
    service.audit(&site).await;
    let issue = service.issue("broken-internal").await;
    let dead = format!("{} (404)", site.url("/dead"));
    assert_eq!(issue["causes"], json!([{"evidence": dead, "count": 12}]));
    assert_eq!(issue["items"][0]["evidence"], format!("href=\"dead\", anchor \"Terms\": {dead}"));
    assert_eq!(
        (&issue["total"], &issue["count"], &issue["untrusted"]),
        (&json!(12), &json!(12), &json!(true))
    );

    let errors = service.call("arachnide_list_issues", json!({"severity": "error"})).await;
    let loss = |id: &str| {
        errors["issues"].as_array().unwrap().iter().find(|i| i["issue_id"] == id).unwrap()["loss"]
            .as_f64()
    };
    assert!(loss("4xx") > Some(0.0));
    assert_eq!(loss("broken-internal"), Some(0.0));
    let links = service.call("arachnide_list_issues", json!({"category": "links"})).await;
    assert!(column(&links["not_evaluated"], "issue_id").contains(&json!("broken-external")));
}

#[tokio::test]
async fn an_overlong_answer_is_cut_between_rows_and_paging_gets_the_rest() {
    let (service, site) = (Service::start().await, Site::start().await);
    let hrefs: Vec<_> = (100..160).map(|n| format!("/{n}-{}", "x".repeat(3_000))).collect();
    site.page("/", links(&hrefs));
    service.audit(&site).await;
    let first = service.call("arachnide_get_page", json!({"url": "/", "limit": 500})).await;
    assert!(first.to_string().len() <= 90_000);
    assert_eq!((&first["truncated"], &first["outlinks"]), (&json!(true), &json!(60)));
    assert_eq!(
        paths(
            &service
                .all("arachnide_get_page", json!({"url": "/", "limit": 500}), "links_out")
                .await
        ),
        hrefs
    );
    assert_eq!(
        paths(&service.all("arachnide_get_issue", json!({"issue_id": "4xx"}), "items").await),
        hrefs
    );
}

/// Otherwise each read of a partition without statistics scans its whole primary key.
#[tokio::test]
async fn every_index_of_a_partitioned_table_starts_with_the_crawl() {
    let service = Service::start().await;
    let query = sqlx::query_scalar::<_, String>(
        "SELECT DISTINCT pg_get_indexdef(oid, 1, true) FROM pg_class WHERE relkind = 'I'",
    );
    assert_eq!(query.fetch_all(&mut service.sql().await).await.unwrap(), ["crawl"]);
}
