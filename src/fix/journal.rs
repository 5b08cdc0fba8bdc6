//! What the journal holds about each change, and how a batch is entered and followed.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use uuid::Uuid;

use super::change::{Change, Edit, FieldValue};
use super::connectors::{Plan, Stored};
use super::preview::{Course, Outlook, Seen};
use super::runner::BatchJob;
use super::sites::Site;
use crate::accounts::Caller;
use crate::app::{App, Jobs};
use crate::error::{Error, Result};
use crate::i18n::Lang;
use crate::page::text;
use crate::store::WorkspaceId;
use crate::store::journal::{self, NewEntry};
pub use crate::store::journal::{Batch, ChangeStatus, EntryFilter};

pub type Entry = journal::Entry<Record>;

/// Stored as JSON: a new field needs a default, and a field is never renamed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub change: Change,
    /// Absent when there is nothing for the connector to write.
    pub plan: Option<Plan>,
    /// The public page before the change; for an undo, before the change that it undoes.
    pub published: Option<Seen>,
    /// What the CMS was last found to hold.
    pub found: Option<Stored>,
    /// Why it failed, or why it is manual.
    pub note: Option<String>,
    /// Those of its preview, for whoever approves it.
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// A batch as it stands.
#[derive(Debug)]
pub struct Outcome {
    pub batch: Uuid,
    pub entries: Vec<Entry>,
}

impl Record {
    /// With the status that it has before anything is written.
    pub fn new(change: Change, outlook: Outlook) -> (ChangeStatus, Self) {
        let is_unchanged = outlook.is_unchanged(&change);
        let (status, plan, note) = match outlook.course {
            Course::Auto(plan) => (ChangeStatus::Pending, Some(*plan), None),
            Course::Manual(_) if is_unchanged => (ChangeStatus::Unchanged, None, None),
            Course::Manual(why) => (ChangeStatus::Manual, None, Some(why)),
            Course::Invalid(why) => (ChangeStatus::Invalid, None, Some(why)),
            Course::Failed(why) => (ChangeStatus::Failed, None, Some(why)),
        };
        let Outlook { published, warnings, .. } = outlook;
        (status, Self { change, plan, published, found: None, note, warnings })
    }

    /// The CMS's value; for a manual change, the public page's.
    pub fn before(&self) -> FieldValue {
        let stored = self.plan.as_ref().map(|plan| &plan.before.shown);
        stored.or(self.published.as_ref().map(|seen| &seen.value)).cloned().unwrap_or_default()
    }

    pub fn after(&self) -> FieldValue {
        self.found.as_ref().map(|found| found.shown.clone()).unwrap_or_default()
    }

    pub(super) fn edit(&self) -> Option<Edit> {
        let Change { url, field, target, value, .. } = &self.change;
        let image = target.as_ref().and_then(|src| src.parse().ok());
        Some(Edit { url: url.parse().ok()?, field: *field, image, value: value.clone() })
    }
}

/// What a person does to make a change by hand, after `why` the connector cannot.
pub fn instructions(site: &Site, change: &Change, why: Option<&str>, lang: Lang) -> String {
    let cms = site.cms.as_ref().map_or_else(|| site.kind.to_string(), |cms| cms.to_lowercase());
    let action = match &change.value {
        FieldValue::Unset => "unset",
        FieldValue::Flag(true) => "on",
        FieldValue::Flag(false) => "off",
        FieldValue::Text(text) if text.is_empty() => "empty",
        FieldValue::Text(_) => "set",
    };
    let arguments = || {
        [
            ("url", change.url.as_str().into()),
            ("field", lang.text(&format!("fix-field-{}", change.field)).into()),
            ("target", change.target.as_deref().unwrap_or_default().into()),
            ("value", change.value.text().unwrap_or_default().into()),
            ("action", action.into()),
            ("cms", cms.as_str().into()),
        ]
    };
    let step = match change.field {
        super::Field::Redirect => "redirect",
        super::Field::Noindex => "noindex",
        super::Field::ImageAlt => "alt",
        _ => "text",
    };
    let place = lang.text_with(&format!("fix-field-{}.place", change.field), arguments());
    let step = lang.text_with(&format!("fix-step-{step}"), arguments());
    let why = why.filter(|_| site.kind != super::connectors::Kind::Manual);
    why.into_iter().chain([place.as_str(), &step]).collect::<Vec<_>>().join(" ")
}

/// Journals the entries, starts writing those that are pending, and waits until the deadline.
/// `None` if all were undos of what is undone already.
pub(super) async fn submit(
    app: &App,
    caller: &Caller,
    site: &Site,
    entries: &[NewEntry<Record>],
    deadline: Instant,
) -> Result<Option<Outcome>> {
    let batch = Batch {
        id: Uuid::now_v7(),
        workspace_id: site.workspace.id,
        site: site.name.clone(),
        connection: site.connection(),
        location: site.location(),
        actor: caller.signature(),
        in_queue: app.jobs == Jobs::Queued,
    };
    if !app.store.create_batch(&batch, entries, BatchJob::of(&batch)).await? {
        return Ok(None);
    }
    // It starts in this process, which is known to reach the site. The queue's job takes over if
    // this one dies.
    let writing = app.local_work.spawn(BatchJob::of(&batch).perform(app.clone()));
    let _ =
        tokio::time::timeout_at(deadline.max(Instant::now() + Duration::from_millis(100)), writing)
            .await;
    let entries = of_batch(app, batch.workspace_id, &batch.site, batch.id).await?;
    Ok(Some(Outcome { batch: batch.id, entries }))
}

/// A batch's entries in order.
pub async fn of_batch(
    app: &App,
    workspace: WorkspaceId,
    site: &str,
    batch: Uuid,
) -> Result<Vec<Entry>> {
    let filter = EntryFilter { batch: Some(batch), ..EntryFilter::default() };
    let entries = app.store.entries(workspace, site, &filter).await?;
    if entries.is_empty() {
        return Err(unknown("batch", &batch.to_string()));
    }
    Ok(entries)
}

/// An id as a caller typed it; `kind` names it in the error.
pub fn id(kind: &str, typed: &str) -> Result<Uuid> {
    typed.trim().parse().map_err(|_| unknown(kind, typed))
}

pub fn unknown(kind: &str, id: &str) -> Error {
    Error::not_found(format!("There is no {kind} {:?} here.", text::abridge(id, 100)))
        .hint("Look it up with arachnide_list_changes.")
}

/// What has been written to a site, oldest first.
pub(super) async fn written_since(
    app: &App,
    site: &Site,
    since: DateTime<Utc>,
) -> Result<Vec<Edit>> {
    let filter = EntryFilter { since: Some(since), ..EntryFilter::default() };
    let entries: Vec<Entry> = app.store.entries(site.workspace.id, &site.name, &filter).await?;
    let is_written =
        |entry: &&Entry| matches!(entry.status, ChangeStatus::Applied | ChangeStatus::RolledBack);
    Ok(entries.iter().filter(is_written).filter_map(|entry| entry.record.edit()).collect())
}
