//! Works out what each change would do, writes nothing, and remembers what it saw.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout};
use url::Url;
use uuid::Uuid;

use super::change::{self, Change, Checked, Edit, FieldValue};
use super::connectors::{Connector, Fault, Kind, Plan};
use super::duplicates::Texts;
use super::published::{self, Published};
use super::redirects::{Planned, Route};
pub use super::risks::Pixels;
use super::sites::Site;
use super::{Field, PATIENCE, read_until, risks};
use crate::accounts::Caller;
use crate::app::App;
use crate::error::Result;
use crate::net::Client;
use crate::store::crawls::Crawl;

const LIFETIME: TimeDelta = TimeDelta::hours(1);
const DUPLICATES_TIME: Duration = Duration::from_secs(8);

#[derive(Debug)]
pub struct Preview {
    pub id: Uuid,
    pub expires_at: DateTime<Utc>,
    pub warnings: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Item {
    pub change: Change,
    pub outlook: Outlook,
}

/// What a preview saw of one change. Applying does this and nothing else.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outlook {
    pub course: Course,
    /// What the public page showed, if it could be read.
    pub published: Option<Seen>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// Keeps "the page has none" apart from "not known" in JSON.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Seen {
    pub value: FieldValue,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    Auto(Box<Plan>),
    /// Why the connector cannot do it.
    Manual(String),
    Invalid(String),
    /// Why the CMS could not be read.
    Failed(String),
}

struct Examiner<'a> {
    app: &'a App,
    site: &'a Site,
    connector: Box<dyn Connector>,
    client: Client,
    audit: Option<Crawl>,
    redirects: Planned,
    pages: HashMap<Url, OnceCell<Result<Published, String>>>,
}

pub async fn preview(
    app: &App,
    caller: &Caller,
    site: &Site,
    changes: Vec<Change>,
) -> Result<Preview> {
    let deadline = Instant::now() + PATIENCE;
    let checked = change::check_all(site, changes);
    let edits: Vec<_> = checked.iter().filter_map(|checked| checked.edit.as_ref().ok()).collect();
    let examiner = Examiner {
        app,
        site,
        connector: site.connect(app).await?,
        client: app.client(&site.workspace)?,
        audit: app.store.audit_of_host(site.workspace.id, &site.host()).await?,
        redirects: Planned::load(app, site, &edits).await?,
        pages: edits.iter().map(|edit| (edit.url.clone(), OnceCell::new())).collect(),
    };
    let mut warnings = policy_warnings(site, checked.len());
    let texts = examiner.texts(&edits, &mut warnings).await?;
    let examined =
        read_until(deadline, edits.iter().map(|edit| examiner.examine(edit)).collect()).await;
    let late = examined.iter().filter(|outcome| outcome.is_none()).count();
    if late > 0 {
        warnings
            .push(format!("Time ran out before {late} changes were read. Preview those again."));
    }

    let (mut examined, mut items, mut keys) = (examined.into_iter(), Vec::new(), Vec::new());
    for Checked { change, edit } in checked {
        let outcome = edit.and_then(|edit| {
            let too_late = || "Not read in time; preview it again.".to_owned();
            Ok((edit, examined.next().flatten().ok_or_else(too_late)?))
        });
        keys.push(outcome.is_ok().then(|| key(site, &change)));
        items.push(match outcome {
            Err(why) => Item { change, outlook: Outlook::invalid(why) },
            Ok((edit, outcome)) => {
                let mut outlook = outcome?;
                outlook.warnings.extend(texts.warning(&edit));
                // They quote the site, and Postgres cannot hold a NUL in JSON.
                outlook.warnings.iter_mut().for_each(|warning| warning.retain(|c| c != '\0'));
                Item { change, outlook }
            }
        });
    }
    refuse_clashes(&mut items);
    let (id, expires_at) = (Uuid::now_v7(), Utc::now() + LIFETIME);
    let outlooks: Vec<_> = keys
        .into_iter()
        .zip(&items)
        .filter_map(|(key, item)| Some((key?, &item.outlook)))
        .collect();
    app.store.put_preview((caller.workspace(), caller.user()), id, expires_at, &outlooks).await?;
    Ok(Preview { id, expires_at, warnings, items })
}

/// Ties a preview to the change, and to the site as it was set up then.
pub(super) fn key(site: &Site, change: &Change) -> Vec<u8> {
    let setup = (&site.name, &site.url, site.kind, site.visible_settings());
    let all = serde_json::json!([setup, change.url, change.field, change.target, change.value]);
    Sha256::digest(all.to_string()).to_vec()
}

fn policy_warnings(site: &Site, count: usize) -> Vec<String> {
    let (policy, most) = (&site.policy, site.policy.max_changes_per_batch);
    let warnings = [
        policy.read_only.then(|| "The site is read-only, so nothing can be applied.".to_owned()),
        (count > most as usize).then(|| {
            format!("A batch holds at most {most} changes; apply these {count} in parts.")
        }),
        policy
            .require_approval
            .then(|| "A person must approve the batch before it is written.".to_owned()),
        site.kind.caution().map(str::to_owned),
    ];
    warnings.into_iter().flatten().collect()
}

/// Two URLs can share a value, such as the alt of an image that both show.
fn refuse_clashes(items: &mut [Item]) {
    let mut claims = HashMap::default();
    for item in items {
        let Course::Auto(plan) = &item.outlook.course else { continue };
        let claim = (item.change.url.clone(), plan.after.clone());
        let (url, after) = claims.entry(plan.place.to_string()).or_insert(claim);
        if *after != plan.after {
            let why = format!("The change to {url} gives the same stored field another value.");
            item.outlook.course = Course::Invalid(why);
        }
    }
}

impl Examiner<'_> {
    /// The texts that the site would hold, as far as they could be duplicates of the new ones.
    async fn texts(&self, edits: &[&Edit], warnings: &mut Vec<String>) -> Result<Texts> {
        let mut texts = Texts::default();
        match &self.audit {
            None => warnings.push(
                "This host has no audit, so duplicates are looked for in this batch only."
                    .to_owned(),
            ),
            Some(crawl) => {
                match timeout(DUPLICATES_TIME, Texts::audited(self.app, self.site, crawl, edits)).await {
                    Ok(audited) => texts = audited?,
                    Err(_) => warnings.push(
                        "The audit is too large to search in time, so duplicates are looked for in this batch only.".to_owned(),
                    ),
                }
            }
        }
        edits.iter().for_each(|edit| texts.set(edit));
        Ok(texts)
    }

    async fn examine(&self, edit: &Edit) -> Result<Outlook> {
        let mut warnings = Vec::new();
        let page =
            self.pages[&edit.url].get_or_init(|| Published::fetch(&self.client, &edit.url)).await;
        let published = match page {
            Ok(page) => page.value(edit.field, edit.image.as_ref()),
            Err(why) => Err(format!("{why}.")),
        };
        let published = published.map_err(|why| warnings.push(why)).ok();
        let mut course = self.course(edit, &mut warnings).await;
        if let (Course::Auto(plan), Some(published)) = (&course, &published)
            && !plan.before.shown.is_unset()
            && !published::shows(edit.field, published, &plan.before.shown)
        {
            warnings.push(
                "The public page does not show the stored value, so it may not show the new one: a cache, the theme or a template stands between.".to_owned(),
            );
        }
        if let (Course::Auto(plan), Some(FieldValue::Text(to))) = (&course, &published)
            && edit.field == Field::Redirect
            && plan.before.shown.is_unset()
            // Another's rule cannot be removed, and a second one can keep a web server from starting.
            && (edit.value.is_unset() || self.site.kind == Kind::Files)
        {
            course = Course::Manual(format!(
                "The page redirects to {to} by a rule that this connector does not hold."
            ));
        }
        match self.redirects.follow(&self.client, edit).await {
            Some(Route::Loop(why)) => course = Course::Invalid(why),
            Some(Route::Ends(warning)) => warnings.extend(warning),
            None => {}
        }
        let is_live = page.as_ref().is_ok_and(|page| page.facts.status == 200);
        warnings.extend(risks::of_value(edit));
        warnings.extend(
            risks::of_removal(self.app, self.site, self.audit.as_ref(), edit, is_live).await?,
        );
        warnings.extend(risks::of_canonical(&self.client, self.site, edit).await);
        Ok(Outlook { course, published: published.map(|value| Seen { value }), warnings })
    }

    async fn course(&self, edit: &Edit, warnings: &mut Vec<String>) -> Course {
        let kind = self.site.kind;
        if !kind.fields().contains(&edit.field) {
            return Course::Manual(format!("The {kind} connector does not write {}.", edit.field));
        }
        if edit.field == Field::H1 && edit.value.is_unset() && !kind.overrides_pages() {
            return Course::Invalid(
                "An H1 has no default to go back to; give it a text.".to_owned(),
            );
        }
        match self.connector.plan(edit).await {
            // Postgres cannot hold a NUL in JSON.
            Ok(plan) if serde_json::json!(plan).to_string().contains("\\u0000") => Course::Manual(
                "The stored value holds a NUL, so it could not be restored.".to_owned(),
            ),
            Ok(mut plan) => {
                warnings.extend(plan.side_effect.take());
                if !edit.value.is_unset() && plan.before.shown == edit.value {
                    plan.after = plan.before.clone();
                }
                Course::Auto(Box::new(plan))
            }
            Err(Fault::Manual(why)) => Course::Manual(why),
            Err(Fault::Invalid(why)) => Course::Invalid(why),
            Err(Fault::Refused(why) | Fault::Unanswered(why)) => Course::Failed(why),
        }
    }
}

impl Outlook {
    pub(super) fn invalid(why: String) -> Self {
        Self { course: Course::Invalid(why), published: None, warnings: Vec::new() }
    }

    /// The value in the CMS.
    pub fn current(&self) -> FieldValue {
        match &self.course {
            Course::Auto(plan) => plan.before.shown.clone(),
            _ => FieldValue::Unset,
        }
    }

    pub fn published(&self) -> FieldValue {
        self.published.as_ref().map(|seen| seen.value.clone()).unwrap_or_default()
    }

    pub fn is_unchanged(&self, change: &Change) -> bool {
        match (&self.course, &self.published) {
            (Course::Auto(plan), _) => plan.before == plan.after,
            (Course::Manual(_), Some(seen)) => {
                published::same(change.field, &seen.value, &change.value)
            }
            _ => false,
        }
    }
}
