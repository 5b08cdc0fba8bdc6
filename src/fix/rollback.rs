//! Undoes changes, last first, with a batch of its own.

use tokio::time::Instant;

use super::PATIENCE;
use super::change::Change;
use super::connectors::Plan;
use super::journal::{self, ChangeStatus, Entry, EntryFilter, Outcome, Record};
use super::sites::Site;
use crate::accounts::Caller;
use crate::app::App;
use crate::error::{Code, Error, Result};
use crate::store::journal::NewEntry;

#[derive(Debug)]
pub struct Rollback {
    /// Changes that were still waiting, and now never happen.
    pub cancelled: u64,
    /// `None` if calling those off was all there was to do.
    pub undo: Option<Outcome>,
}

pub async fn rollback(
    app: &App,
    caller: &Caller,
    site: &Site,
    filter: &EntryFilter,
) -> Result<Rollback> {
    let deadline = Instant::now() + PATIENCE;
    site.require_writable()?;
    let (store, workspace) = (&app.store, site.workspace.id);
    let named: Vec<Entry> = store.entries(workspace, &site.name, filter).await?;
    if let Some(id) =
        filter.ids.iter().flatten().find(|id| named.iter().all(|entry| entry.id != **id))
    {
        return Err(journal::unknown("change", &id.to_string()));
    }
    let now = site.location();
    if let Some(then) = named.iter().map(|entry| &entry.location).find(|then| **then != now) {
        return Err(Error::new(
            Code::Config,
            format!("These changes went through {then}, but the site now uses {now}."),
        )
        .hint("Configure the site as it was, then roll back."));
    }
    // After this no other entry can be begun, so the second reading has all that need undoing.
    let cancelled = store.cancel_entries(workspace, &site.name, filter).await?;
    let entries: Vec<Entry> = store.entries(workspace, &site.name, filter).await?;
    let undos: Vec<_> = entries.into_iter().rev().filter_map(undo).collect();
    if !undos.is_empty() {
        site.connect(app).await?;
    }
    let undo = journal::submit(app, caller, site, &undos, deadline).await?;
    if undo.is_none() && cancelled == 0 {
        return Err(Error::not_found("There is nothing left to undo.")
            .hint("See what was written with arachnide_list_changes."));
    }
    Ok(Rollback { cancelled, undo })
}

fn undo(entry: Entry) -> Option<NewEntry<Record>> {
    let status = match entry.status {
        _ if entry.undoes.is_some() => return None,
        ChangeStatus::Manual if entry.record.published.is_some() => ChangeStatus::Manual,
        _ if entry.touched => ChangeStatus::Pending,
        _ => return None,
    };
    let record = entry.record;
    let change = Change { value: record.before(), reason: None, ..record.change };
    let plan = record.plan.map(|plan| {
        // A CMS that altered what it was sent holds its own version of our write.
        let altered = record
            .found
            .filter(|found| entry.status == ChangeStatus::Mismatch && *found != plan.before);
        Plan::new(plan.place, altered.unwrap_or(plan.after), plan.before)
    });
    let published = record.published;
    let record = Record { change, plan, published, found: None, note: None, warnings: Vec::new() };
    Some(NewEntry { undoes: Some(entry.id), status, record })
}
