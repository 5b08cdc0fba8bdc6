//! Ghost's Admin API: posts, pages and tags.

use async_trait::async_trait;
use aws_lc_rs::hmac::{self, HMAC_SHA256};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use http::Method;
use http::header::AUTHORIZATION;
use percent_encoding::percent_decode_str;
use reqwest::RequestBuilder;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::{Access, Api, Connector, Fault, Kind, Plan, Stored, recall};
use crate::fix::Field;
use crate::fix::change::{Edit, FieldValue, page_key};
use crate::fix::markup::Markup;

const NOINDEX: &str = "<meta name=\"robots\" content=\"noindex\">";
const HEAD: &str = "codeinjection_head";
const BODY: &str = "lexical";

pub struct Ghost {
    api: Api,
}

#[derive(Serialize, Deserialize)]
struct Place {
    /// `posts`, `pages` or `tags`.
    resource: String,
    id: String,
    property: String,
    /// Set when the place is one alt within the body.
    image: Option<Url>,
}

#[async_trait]
impl Connector for Ghost {
    async fn test(&self) -> Result<Access, Fault> {
        self.api.json(self.request(Method::GET, &["posts"])?.query(&[("limit", "1")])).await?;
        Ok(Access {
            details: "The Admin API accepts the key.".to_owned(),
            fields: Kind::Ghost.fields(),
        })
    }

    async fn plan(&self, edit: &Edit) -> Result<Plan, Fault> {
        let (resource, object) = self.locate(&edit.url).await?;
        let is_featured =
            |image: &Url| resource != "tags" && is_image(&object["feature_image"], image);
        let (property, longest) = match (edit.field, &edit.image) {
            (_, Some(image)) if is_featured(image) => ("feature_image_alt", 191),
            (_, Some(_)) => (BODY, usize::MAX),
            (Field::SeoTitle, _) => ("meta_title", 300),
            (Field::MetaDescription, _) => ("meta_description", 500),
            (Field::H1, _) if resource == "tags" => ("name", 191),
            (Field::H1, _) => ("title", 255),
            (Field::Canonical, _) => ("canonical_url", 2_000),
            _ => (HEAD, usize::MAX),
        };
        let text = edit.value.text();
        if text.is_some_and(|text| text.chars().count() > longest) {
            return Err(Fault::too_long("Ghost", longest));
        }
        let id = object["id"].as_str().unwrap_or_default().to_owned();
        let image = edit.image.clone().filter(|_| property == BODY);
        let place =
            Place { resource: resource.to_owned(), id, property: property.to_owned(), image };
        let before = place.state(&object)?;
        let after = match property {
            BODY => match before.exact.as_array().map_or(0, Vec::len) {
                0 => {
                    return Err(Fault::Manual(
                        "This image is neither the feature image nor an image card.".to_owned(),
                    ));
                }
                count => alts_state(vec![json!(text.unwrap_or_default()); count]),
            },
            HEAD => head_state(
                with_noindex(before.exact.as_str(), edit.value == FieldValue::Flag(true))?
                    .as_deref(),
            ),
            // Ghost stores an empty text as null.
            _ => Stored::text(text.filter(|text| !text.is_empty())),
        };
        let side_effect = match edit.field {
            Field::H1 => Some("This renames the item in lists and feeds too."),
            Field::Noindex => Some("Ghost's sitemap lists a page whether it is noindex or not."),
            _ => None,
        };
        Ok(Plan::new(place, before, after).affecting(side_effect))
    }

    async fn read(&self, place: &Value) -> Result<Stored, Fault> {
        let place: Place = recall(place)?;
        place.state(&self.object(&place).await?)
    }

    async fn write(&self, place: &Value, from: &Stored, to: &Stored) -> Result<(), Fault> {
        let place: Place = recall(place)?;
        let object = self.object(&place).await?;
        // Ghost's own check of `updated_at` misses edits to the SEO fields.
        if place.state(&object)? != *from {
            return Err(Fault::overtaken());
        }
        let value = match &place.image {
            None => to.exact.clone(),
            Some(image) => {
                let mut body = body(&object)?;
                for (alt, new) in
                    alts(&mut body, image).into_iter().zip(recall::<Vec<Value>>(&to.exact)?)
                {
                    *alt = new;
                }
                body.to_string().into()
            }
        };
        let update = json!({&place.resource: [{"updated_at": object["updated_at"], &place.property: value}]});
        self.api
            .json(self.request(Method::PUT, &[&place.resource, &place.id])?.json(&update))
            .await
            .map(drop)
    }
}

impl Ghost {
    pub fn new(api: Api) -> Self {
        Self { api }
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder, Fault> {
        let wrong_key = || {
            Fault::Refused(
                "The credentials are no Admin API key, which reads id:secret.".to_owned(),
            )
        };
        let token = sign(self.api.setting("adminKey")).ok_or_else(wrong_key)?;
        let request = self.api.request(method, self.api.url(&[path, &[""]].concat()))?;
        Ok(request.header(AUTHORIZATION, format!("Ghost {token}")).header("accept-version", "v6.0"))
    }

    async fn locate(&self, url: &Url) -> Result<(&'static str, Value), Fault> {
        let slug = url.path().rsplit('/').find(|segment| !segment.is_empty());
        let slug = percent_decode_str(slug.unwrap_or_default()).decode_utf8_lossy();
        let is_slug =
            !slug.is_empty() && slug.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        for resource in ["posts", "pages", "tags"].into_iter().filter(|_| is_slug) {
            let found =
                self.api.find(self.request(Method::GET, &[resource, "slug", &slug])?).await?;
            let object = found.map(|found| found[resource][0].clone()).unwrap_or_default();
            let own_url = object["url"].as_str().and_then(|own| own.parse().ok());
            if own_url.is_some_and(|own| page_key(&own) == page_key(url)) {
                return Ok((resource, object));
            }
        }
        Err(Fault::Manual("No post, page or tag has exactly this URL.".to_owned()))
    }

    async fn object(&self, place: &Place) -> Result<Value, Fault> {
        let found =
            self.api.json(self.request(Method::GET, &[&place.resource, &place.id])?).await?;
        Ok(found[&place.resource][0].clone())
    }
}

/// A JSON Web Token that lasts five minutes.
fn sign(admin_key: &str) -> Option<String> {
    let (id, secret) = admin_key.trim().split_once(':')?;
    let now = chrono::Utc::now().timestamp();
    let parts = [
        json!({"alg": "HS256", "typ": "JWT", "kid": id}),
        json!({"iat": now, "exp": now + 300, "aud": "/admin/"}),
    ];
    let message = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let key = hmac::Key::new(HMAC_SHA256, &hex::decode(secret).ok()?);
    let signature = BASE64_URL_SAFE_NO_PAD.encode(hmac::sign(&key, message.as_bytes()));
    Some(format!("{message}.{signature}"))
}

impl Place {
    fn state(&self, object: &Value) -> Result<Stored, Fault> {
        let Some(value) = object.get(&self.property) else {
            return Err(Fault::Manual(format!("Ghost has no {} for this page.", self.property)));
        };
        Ok(match &self.image {
            Some(image) => {
                alts_state(alts(&mut body(object)?, image).into_iter().map(Value::take).collect())
            }
            None if self.property == HEAD => head_state(value.as_str()),
            None => Stored::text(value.as_str()),
        })
    }
}

/// Only a body that prints back as it came can be edited without changing the rest.
fn body(object: &Value) -> Result<Value, Fault> {
    let stored = object[BODY].as_str().unwrap_or_default();
    let body = serde_json::from_str(stored)
        .ok()
        .filter(|body: &Value| serde_json::to_string(body).is_ok_and(|printed| printed == stored));
    body.ok_or_else(|| {
        Fault::Manual("This post's body is not in the format of Ghost's present editor.".to_owned())
    })
}

fn alts<'a>(node: &'a mut Value, image: &Url) -> Vec<&'a mut Value> {
    if node["type"] == "image" && is_image(&node["src"], image) {
        return node.get_mut("alt").into_iter().collect();
    }
    match node {
        Value::Object(members) => {
            members.values_mut().flat_map(|member| alts(member, image)).collect()
        }
        Value::Array(items) => items.iter_mut().flat_map(|item| alts(item, image)).collect(),
        _ => Vec::new(),
    }
}

fn alts_state(alts: Vec<Value>) -> Stored {
    Stored::new(FieldValue::common(alts.iter().map(|alt| alt.as_str().into())), &alts)
}

/// Themes ask for an image in a size, as in `/content/images/size/w1200/format/webp/a.png`.
fn is_image(stored: &Value, wanted: &Url) -> bool {
    let original = |url: &Url| {
        let key = page_key(url);
        let Some((folder, mut rest)) = key.split_once("/content/images/") else { return key };
        for option in ["size/", "format/"] {
            rest = rest
                .strip_prefix(option)
                .and_then(|rest| Some(rest.split_once('/')?.1))
                .unwrap_or(rest);
        }
        format!("{folder}/{rest}")
    };
    stored
        .as_str()
        .and_then(|src| wanted.join(src).ok())
        .is_some_and(|url| original(&url) == original(wanted))
}

fn head_state(head: Option<&str>) -> Stored {
    let shown =
        if head.is_some_and(has_noindex) { FieldValue::Flag(true) } else { FieldValue::Unset };
    Stored::new(shown, head)
}

fn has_noindex(head: &str) -> bool {
    let markup = Markup::scan(head.as_bytes());
    let robots = markup
        .named("meta")
        .filter(|tag| tag.is("name", "robots"))
        .filter_map(|tag| tag.attribute("content"));
    robots
        .into_iter()
        .any(|content| String::from_utf8_lossy(content).to_lowercase().contains("noindex"))
}

fn with_noindex(head: Option<&str>, noindex: bool) -> Result<Option<String>, Fault> {
    let present = head.unwrap_or_default();
    let changed = match (has_noindex(present), noindex) {
        (false, true) => format!("{NOINDEX}{present}"),
        (true, false) => present.replacen(NOINDEX, "", 1),
        _ => return Ok(head.map(str::to_owned)),
    };
    if has_noindex(&changed) != noindex {
        return Err(Fault::Manual(
            "The page's code injection has a robots tag of its own.".to_owned(),
        ));
    }
    Ok(Some(changed).filter(|head| !head.is_empty()))
}
