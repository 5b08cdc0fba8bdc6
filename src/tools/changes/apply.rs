use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entry::{EntryLine, count};
use crate::accounts::Scope;
use crate::error::Result;
use crate::fix::apply::apply;
use crate::fix::change::Change;
use crate::fix::journal::ChangeStatus::*;
use crate::fix::journal::Record;
use crate::fix::preview::{Item, preview};
use crate::fix::sites::{self, Site};
use crate::tools::sites::WhichSite;
use crate::tools::{Call, Effect, Spec, Tool};

pub struct ApplyChanges;

#[derive(Deserialize, ToSchema)]
pub struct Input {
    #[serde(flatten)]
    site: WhichSite,
    /// As they were previewed, or some of them.
    #[schema(min_items = 1, max_items = 500)]
    changes: Vec<Change>,
    /// Write nothing. It counts as a preview.
    #[schema(default = false)]
    dry_run: bool,
    /// The preview to hold the changes to; your newest of each when absent.
    preview_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Output {
    site: String,
    /// Null in a dry run.
    batch: Option<String>,
    dry_run: bool,
    applied: usize,
    unchanged: usize,
    manual: usize,
    failed: usize,
    /// Still being written in the background, or awaiting approval.
    pending: usize,
    next: String,
    results: Vec<EntryLine>,
}

impl Tool for ApplyChanges {
    const SPEC: Spec = Spec::new(
        "arachnide_apply_changes",
        "Apply changes to the live site",
        "Writes previewed changes to the live site. Call it only once the user has agreed to them. Each old value is \
         journalled first, so the batch can be rolled back. Safe to repeat.",
    )
    .fetches()
    .changes(Effect::Destructive, Scope::Write)
    .localised()
    .untrusted();
    type Input = Input;
    type Output = Output;

    async fn run(call: Call, input: Input) -> Result<Output> {
        let (Call { app, caller, lang, .. }, site) = (&call, input.site.find(&call).await?);
        let (batch, results): (_, Vec<_>) = if input.dry_run {
            let items = preview(app, caller, &site, input.changes).await?.items;
            (None, items.into_iter().map(|item| rehearsed(&call, &site, item)).collect())
        } else {
            // An id that is malformed matches no preview, as an unknown one does.
            let preview = input.preview_id.map(|id| id.trim().parse().unwrap_or_default());
            let outcome = apply(app, caller, &site, input.changes, preview).await?;
            let lines =
                outcome.entries.into_iter().map(|entry| EntryLine::new(&site, entry, *lang));
            (Some(outcome.batch.to_string()), lines.collect())
        };
        Ok(Output {
            next: next(&call, &site, batch.as_deref(), &results),
            site: site.name,
            batch,
            dry_run: input.dry_run,
            applied: count(&results, &[Applied]),
            unchanged: count(&results, &[Unchanged]),
            manual: count(&results, &[Manual]),
            failed: count(&results, &[Invalid, Mismatch, Failed, Cancelled]),
            pending: count(&results, &[Pending, AwaitingApproval]),
            results,
        })
    }
}

fn rehearsed(call: &Call, site: &Site, item: Item) -> EntryLine {
    let is_unchanged = item.outlook.is_unchanged(&item.change);
    let (status, record) = match Record::new(item.change, item.outlook) {
        (Pending, record) => (if is_unchanged { Unchanged } else { DryRun }, record),
        settled => settled,
    };
    EntryLine::unjournalled(site, status, record, call.lang)
}

fn next(call: &Call, site: &Site, batch: Option<&str>, results: &[EntryLine]) -> String {
    let Some(batch) = batch else {
        return "Nothing was written. If the user agrees, call again without dry_run.".to_owned();
    };
    let [review, approval] =
        ["show", "approve"].map(|verb| sites::command(&site.workspace, &["changes", verb, batch]));
    let screen = format!("{}/w/{}/sites/{}", call.base_url, site.workspace.id, site.name);
    let steps = [
        (
            &[AwaitingApproval][..],
            format!(
                "A person must approve this batch, at {screen} or with `{review}` and then `{approval}`."
            ),
        ),
        (
            &[Pending],
            "The rest is being written; follow it with arachnide_list_changes.".to_owned(),
        ),
        (&[Invalid, Mismatch, Failed], "Tell the user which changes failed, and why.".to_owned()),
        (&[Manual], "Give the user the instructions of the manual changes.".to_owned()),
        (
            &[Applied, Unchanged, Manual],
            "Check the result with arachnide_verify_changes.".to_owned(),
        ),
    ];
    let due = steps.into_iter().filter(|(statuses, _)| count(results, statuses) > 0);
    due.map(|(_, step)| step).collect::<Vec<_>>().join(" ")
}
