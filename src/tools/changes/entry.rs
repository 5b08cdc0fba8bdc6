use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::fix::Field;
use crate::fix::change::FieldValue;
use crate::fix::journal::{self, ChangeStatus, Entry, Record};
use crate::fix::sites::Site;
use crate::i18n::Lang;

#[derive(Serialize, ToSchema)]
pub struct EntryLine {
    /// Null in a dry run, as `batch` is.
    id: Option<String>,
    batch: Option<String>,
    /// The id of the change that this one undoes.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<String>,
    url: String,
    field: Field,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    value: FieldValue,
    /// What the CMS held; for a manual change, what the page showed.
    before: FieldValue,
    /// What the CMS was then found to hold.
    after: FieldValue,
    pub status: ChangeStatus,
    at: DateTime<Utc>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// What a person must do, for a manual change.
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<String>,
    /// Those of its preview, while it awaits approval.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl EntryLine {
    pub fn new(site: &Site, entry: Entry, lang: Lang) -> Self {
        Self {
            id: Some(entry.id.to_string()),
            batch: Some(entry.batch.to_string()),
            of: entry.undoes.map(|id| id.to_string()),
            at: entry.at,
            ..Self::unjournalled(site, entry.status, entry.record, lang)
        }
    }

    pub fn unjournalled(site: &Site, status: ChangeStatus, record: Record, lang: Lang) -> Self {
        let (before, after) = (record.before(), record.after());
        let Record { change, mut note, warnings, .. } = record;
        let instructions = (status == ChangeStatus::Manual)
            .then(|| journal::instructions(site, &change, note.take().as_deref(), lang));
        Self {
            id: None,
            batch: None,
            of: None,
            url: change.url,
            field: change.field,
            target: change.target,
            value: change.value,
            before,
            after,
            status,
            at: Utc::now(),
            reason: change.reason,
            error: note,
            instructions,
            warnings: if status == ChangeStatus::AwaitingApproval { warnings } else { Vec::new() },
        }
    }
}

pub fn count(lines: &[EntryLine], statuses: &[ChangeStatus]) -> usize {
    lines.iter().filter(|line| statuses.contains(&line.status)).count()
}
