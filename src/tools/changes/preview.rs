use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Result;
use crate::fix::change::{Change, FieldValue};
use crate::fix::connectors::Kind;
use crate::fix::preview::{Course, Item, Pixels, preview};
use crate::fix::sites::Site;
use crate::fix::{Field, journal};
use crate::i18n::Lang;
use crate::tools::sites::WhichSite;
use crate::tools::{Call, Spec, Tool};

pub struct PreviewChanges;

#[derive(Deserialize, ToSchema)]
pub struct Input {
    #[serde(flatten)]
    site: WhichSite,
    /// What to set on which pages.
    #[schema(min_items = 1, max_items = 500)]
    changes: Vec<Change>,
}

#[derive(Serialize, ToSchema)]
pub struct Output {
    site: String,
    connector: Kind,
    preview_id: String,
    expires_at: DateTime<Utc>,
    /// The four counts add up to the number of changes.
    auto: usize,
    manual: usize,
    unchanged: usize,
    invalid: usize,
    warnings: Vec<String>,
    items: Vec<PreviewLine>,
}

#[derive(Serialize, ToSchema)]
struct PreviewLine {
    url: String,
    field: Field,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    value: FieldValue,
    /// In the CMS; null when it holds no custom value.
    current: FieldValue,
    /// On the public page.
    published: FieldValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    pixels: Option<Pixels>,
    mode: Mode,
    unchanged: bool,
    warnings: Vec<String>,
    errors: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Auto,
    Manual,
    Invalid,
}

impl Tool for PreviewChanges {
    const SPEC: Spec = Spec::new(
        "arachnide_preview_changes",
        "Preview changes",
        "Shows each change's old and new value, with warnings, and writes nothing. Show the result to the user: \
         arachnide_apply_changes accepts only what was previewed in the last hour.",
    )
    .fetches()
    .localised()
    .untrusted();
    type Input = Input;
    type Output = Output;

    async fn run(call: Call, input: Input) -> Result<Output> {
        let site = input.site.find(&call).await?;
        let mut preview = preview(&call.app, &call.caller, &site, input.changes).await?;
        let items: Vec<_> =
            preview.items.into_iter().map(|item| line(&site, item, call.lang)).collect();
        let count = |mode| items.iter().filter(|item| item.mode == mode && !item.unchanged).count();
        if serde_json::to_string(&items)?.len() > crate::limits::ANSWER_CHARS {
            preview.warnings.push("Not all items may fit in this answer. Preview fewer at a time to see every warning.".to_owned());
        }
        Ok(Output {
            connector: site.kind,
            site: site.name,
            preview_id: preview.id.to_string(),
            expires_at: preview.expires_at,
            auto: count(Mode::Auto),
            manual: count(Mode::Manual),
            unchanged: items.iter().filter(|item| item.unchanged).count(),
            invalid: count(Mode::Invalid),
            warnings: preview.warnings,
            items,
        })
    }
}

fn line(site: &Site, Item { change, outlook }: Item, lang: Lang) -> PreviewLine {
    let (mode, errors, instructions) = match &outlook.course {
        Course::Auto(_) => (Mode::Auto, Vec::new(), None),
        Course::Manual(why) => {
            (Mode::Manual, Vec::new(), Some(journal::instructions(site, &change, Some(why), lang)))
        }
        Course::Invalid(why) | Course::Failed(why) => (Mode::Invalid, vec![why.clone()], None),
    };
    PreviewLine {
        current: outlook.current(),
        published: outlook.published(),
        pixels: Pixels::of(change.field, &outlook.published(), &change.value),
        mode,
        unchanged: outlook.is_unchanged(&change),
        warnings: outlook.warnings,
        errors,
        instructions,
        url: change.url,
        field: change.field,
        target: change.target,
        value: change.value,
    }
}
