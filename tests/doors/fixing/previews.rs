//! Suggestions, what a preview warns of, and what apply refuses.

use super::*;

async fn served() -> (Service, tempfile::TempDir, Nginx, Fixer) {
    let (service, root) = (Service::start().await, scratch());
    let page = |name: &str, head: &str, body: &str| {
        let html = format!(
            "<html lang=en><head>{head}</head><body><h1>{name}</h1>{body}<a href=/>Home</a>"
        );
        std::fs::write(root.path().join(format!("{name}.html")), html).unwrap();
    };
    page(
        "index",
        "<title>Home</title>",
        &links(["/teapots.html", "/cups.html", "/old/teapot.html"]),
    );
    page(
        "teapots",
        "<title>Teapots</title><meta name=description content='All our teapots'>",
        "<img src=/lid.png alt=IMG_1234.jpg><img src=/pot.png>",
    );
    page("cups", "", "<h2>Sizes</h2><p>Porcelain cups. Porcelain lasts.</p>");
    let nginx = Nginx::start(
        "",
        &format!("root {}; location = /moved {{ return 301 /cups.html; }}", root.path().display()),
    )
    .await;
    let fixer = Fixer::on(
        &service,
        json!({"url": nginx.url("/"), "connector": "files", "root": root.path()}),
    );
    (service, root, nginx, fixer)
}

#[tokio::test]
async fn suggestions_put_errors_first_with_what_it_takes_to_fix_them() {
    let (service, _root, nginx, _) = served().await;
    service.audit_with(json!({"url": nginx.url("/")})).await;
    let suggest =
        async |arguments| service.call("arachnide_suggest_fixes", arguments).await["items"].take();

    let titles = suggest(json!({"fields": ["seo_title"]})).await;
    assert_eq!(paths(&titles), ["/cups.html", "/", "/teapots.html"]);
    assert_eq!(column(&titles, "priority"), [0, 1, 2]);
    assert_eq!(titles[0]["suggestions"][0]["because"], json!(["title-missing"]));
    assert_eq!(titles[0]["suggestions"][0]["constraints"]["max_pixels"], 580);
    assert_eq!(
        (&titles[0]["context"]["h2"], &titles[0]["context"]["lang"]),
        (&json!(["Sizes"]), &json!("en"))
    );

    let redirects = suggest(json!({"fields": ["redirect"], "limit": 1})).await;
    assert_eq!(paths(&redirects), ["/old/teapot.html"]);
    assert_eq!(redirects[0]["suggestions"][0]["proposed"], nginx.url("/teapots.html"));
    let page = suggest(json!({"url": "/teapots.html", "fields": ["canonical", "image_alt"]})).await;
    assert_eq!(page[0]["suggestions"][0]["proposed"], nginx.url("/teapots.html"));
    assert_eq!(page[0]["suggestions"][1]["target"], nginx.url("/pot.png"));
    let lid = &page[0]["suggestions"][2];
    assert_eq!(
        (&lid["current"], &lid["because"]),
        (&json!("IMG_1234.jpg"), &json!(["img-alt-filename"]))
    );
}

#[tokio::test]
async fn a_preview_warns_of_widths_duplicates_and_risks() {
    let (service, _root, nginx, fixer) = served().await;
    service.audit_with(json!({"url": nginx.url("/")})).await;
    fixer.change(&[change("/teapots.html", "h1", "Since the audit")]).await;
    let cases = [
        (change("/", "seo_title", "W".repeat(40)), "Too wide"),
        (change("/cups.html", "meta_description", "ALL our teapots"), "Duplicate"),
        (change("/cups.html", "h1", "Since the audit"), "Duplicate"),
        (change("/cups.html", "seo_title", "Twin"), "Duplicate"),
        (change("/teapots.html", "seo_title", "Twin"), "Duplicate"),
        (change("/", "noindex", true), "Risky"),
        (change("/cups.html", "canonical", "/nowhere"), "not indexable"),
        (change("/a", "redirect", "/nowhere"), "answers 404"),
        (change("/b", "redirect", "/moved"), "chain"),
    ];
    let preview = fixer.preview(&cases.clone().map(|(change, _)| change)).await;
    assert_all(&preview["items"], "mode", "auto");
    for (warnings, (_, expected)) in column(&preview["items"], "warnings").iter().zip(cases) {
        assert_mentions(&warnings.to_string().into(), expected);
    }
    let title = &preview["items"][0];
    assert_eq!((&title["current"], &title["published"]), (&json!("Home"), &json!("Home")));
    assert!(title["pixels"]["after"].as_u64() > title["pixels"]["limit"].as_u64());
}

#[tokio::test]
async fn loops_foreign_hosts_and_bad_values_are_invalid_and_skipped() {
    let (_service, _root, _nginx, fixer) = served().await;
    let cases = [
        (change("/cups.html", "redirect", "/moved"), "loop"),
        (change("/a", "redirect", "/b"), "loop"),
        (change("/b", "redirect", "/a"), "loop"),
        (change("/c", "redirect", "/c"), "its own URL"),
        (change("/e/", "redirect", "/e/?v=2"), "loop"),
        (change("/f/", "redirect", "/g/?from=f"), "loop"),
        (change("/g/", "redirect", "/f/?from=g"), "loop"),
        (change("/d", "redirect", "https://other.example/"), "not this site's host"),
        (change("https://other.example/", "h1", "x"), "not this site's host"),
        (change("/", "canonical", "javascript:void(0)"), "not an http"),
        (change("/", "noindex", "maybe"), "true, false or null"),
        (change("/", "seo_title", "x".repeat(301)), "at most 300"),
        (change("/", "h1", ""), "no default"),
        (change("/", "image_alt", "x"), "needs target"),
    ];
    let batch = fixer.change(&cases.clone().map(|(change, _)| change)).await;
    assert_all(&batch["results"], "status", "invalid");
    for (error, (_, expected)) in column(&batch["results"], "error").iter().zip(cases) {
        assert_mentions(error, expected);
    }

    // Each half of this loop is harmless when it is previewed.
    let (there, back) = ([change("/a", "redirect", "/b")], [change("/b", "redirect", "/a")]);
    fixer.preview(&back).await;
    assert_eq!(fixer.change(&there).await["applied"], 1);
    assert_mentions(&fixer.try_apply(&back).await.body["results"][0]["error"], "loop");
}

#[tokio::test]
async fn apply_needs_this_users_fresh_preview_of_this_value() {
    let (service, root, _nginx, fixer) = served().await;
    let changes = [change("/", "seo_title", "New"), change("/cups.html", "h1", "New")];
    fixer.try_apply(&changes).await.assert_error(400, "preview_required");
    let preview = fixer.preview(&changes).await;
    fixer
        .try_apply(&[change("/", "seo_title", "Other")])
        .await
        .assert_error(400, "preview_required");
    let named = |id: &Value| json!({"changes": changes, "preview_id": id});
    fixer
        .try_call("apply_changes", named(&json!("unknown")))
        .await
        .assert_error(400, "preview_required");
    service.run(&["user", "create", "colleague"]).await;
    let colleague = Fixer::named(&service.agent(&["--user", "colleague"]).await, "site");
    colleague.try_apply(&changes).await.assert_error(400, "preview_required");

    std::fs::write(root.path().join("cups.html"), "<h1>A person's edit</h1>").unwrap();
    fixer
        .try_call("apply_changes", named(&preview["preview_id"]))
        .await
        .assert_error(400, "stale_preview");
    sqlx::query("UPDATE previews SET expires_at = now()")
        .execute(&mut service.sql().await)
        .await
        .unwrap();
    fixer.try_apply(&changes).await.assert_error(400, "preview_required");

    let dry = colleague.call("apply_changes", json!({"changes": changes, "dry_run": true})).await;
    assert_all(&dry["results"], "status", "dry_run");
    assert_eq!(fixer.journal().await, json!([]));
    let batch = colleague.try_apply(&changes).await.body;
    let entries =
        fixer.call("list_changes", json!({"url": "/cups.html", "field": "h1"})).await["entries"]
            .take();
    let [entry] = entries.as_array().unwrap().as_slice() else { panic!("{entries}") };
    assert_eq!(
        [&entry["actor"], &entry["before"], &entry["after"]],
        ["colleague (agent)", "A person's edit", "New"]
    );

    let undo = fixer.call("rollback_changes", json!({"ids": [entry["id"]]})).await;
    assert_eq!(undo["rolled_back"], 1);
    assert_eq!(column(&fixer.verify(&batch).await["items"], "status"), ["live", "not_yet_visible"]);
}

#[tokio::test]
async fn a_batch_waits_for_a_persons_approval() {
    let (service, _root, nginx, fixer) = served().await;
    let tighter = json!({"name": "site", "url": nginx.url("/"), "connector": "files", "policy": {"requireApproval": true}});
    service.call("arachnide_configure_site", tighter).await;
    let approved = fixer.change(&[change("/", "seo_title", "Approved")]).await;
    let rejected = fixer.change(&[change("/", "h1", "Rejected")]).await;
    assert_all(&fixer.journal().await, "status", "awaiting_approval");
    assert!(text_at(&nginx.url("/")).await.contains("<title>Home</title>"));
    let [approved_id, rejected_id] =
        [&approved, &rejected].map(|batch| batch["batch"].as_str().unwrap());
    assert_mentions(&approved["next"], &format!("arachnide changes approve {approved_id}"));
    assert_eq!(service.run(&["changes", "waiting"]).await.lines().count(), 2);
    let warning = fixer.journal().await[0]["warnings"][0].take();
    assert_mentions(&warning, "Short");
    let shown = service.run(&["changes", "show", approved_id]).await;
    assert!(shown.contains(&format!("warning: {}", warning.as_str().unwrap())), "{shown}");

    service.run(&["changes", "reject", rejected_id]).await;
    assert!(!service.try_run(&["changes", "approve", rejected_id]).await.status.success());
    service.run(&["changes", "approve", approved_id]).await;
    let journal = fixer.settled().await;
    assert_eq!(column(&journal, "status"), ["applied", "cancelled"]);
    assert_eq!(journal[0]["approved_by"], "operator");
}
