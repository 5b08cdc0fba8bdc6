//! Sites, their hosts' policies, and previews.

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sqlx::FromRow;
use sqlx::types::Json;
use uuid::Uuid;

use super::crawls::{Crawl, crawl_columns};
use super::{Store, UserId, WorkspaceId};
use crate::error::Result;

/// Stored as JSON, in a shape that belongs to the layer above.
pub trait Document: Serialize + DeserializeOwned + Send + Sync + Unpin + 'static {}
impl<T: Serialize + DeserializeOwned + Send + Sync + Unpin + 'static> Document for T {}

#[derive(Debug, Clone, Default, FromRow)]
pub struct StoredSite {
    pub name: String,
    #[sqlx(json)]
    pub definition: Map<String, Value>,
    pub approved: Vec<String>,
}

impl Store {
    pub async fn sites(&self, workspace: WorkspaceId) -> Result<Vec<StoredSite>> {
        let query =
            sqlx::query_as("SELECT name, definition, approved FROM sites WHERE workspace_id = $1");
        Ok(query.bind(workspace).fetch_all(&self.pool).await?)
    }

    pub async fn put_site(&self, workspace: WorkspaceId, site: &StoredSite) -> Result<()> {
        sqlx::query(
            "INSERT INTO sites (workspace_id, name, definition, approved) VALUES ($1, $2, $3, $4)
             ON CONFLICT (workspace_id, name) DO UPDATE SET definition = $3, approved = $4",
        )
        .bind(workspace)
        .bind(&site.name)
        .bind(Json(&site.definition))
        .bind(&site.approved)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Whether there was such a site.
    pub async fn delete_site(&self, workspace: WorkspaceId, name: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM sites WHERE workspace_id = $1 AND name = $2");
        Ok(query.bind(workspace).bind(name).execute(&self.pool).await?.rows_affected() > 0)
    }

    pub async fn policies<L: Document>(&self, workspace: WorkspaceId) -> Result<Vec<(String, L)>> {
        let query =
            sqlx::query_as("SELECT host, limits FROM site_policies WHERE workspace_id = $1");
        let rows: Vec<(String, Json<L>)> = query.bind(workspace).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(host, limits)| (host, limits.0)).collect())
    }

    /// Revises the hosts' limits under a lock, so that of two revisions neither is lost.
    pub async fn revise_policies<L: Document>(
        &self,
        workspace: WorkspaceId,
        hosts: &[String],
        revise: impl Fn(L) -> L + Send,
    ) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        for host in hosts {
            let Json(limits) = sqlx::query_scalar(
                "INSERT INTO site_policies (workspace_id, host, limits) VALUES ($1, $2, '{}')
                 ON CONFLICT (workspace_id, host) DO UPDATE SET host = $2 RETURNING limits",
            )
            .bind(workspace)
            .bind(host)
            .fetch_one(&mut *transaction)
            .await?;
            let revised = revise(limits);
            sqlx::query(
                "UPDATE site_policies SET limits = $3 WHERE workspace_id = $1 AND host = $2",
            )
            .bind(workspace)
            .bind(host)
            .bind(Json(revised))
            .execute(&mut *transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn put_preview<O: Document>(
        &self,
        (workspace, user): (WorkspaceId, UserId),
        id: Uuid,
        expires_at: DateTime<Utc>,
        outlooks: &[(Vec<u8>, &O)],
    ) -> Result<()> {
        sqlx::query("DELETE FROM previews WHERE expires_at < now()").execute(&self.pool).await?;
        sqlx::query(
            "INSERT INTO previews (id, workspace_id, user_id, expires_at, key, outlook)
             SELECT $1, $2, $3, $4, * FROM unnest($5, $6)",
        )
        .bind(id)
        .bind(workspace)
        .bind(user)
        .bind(expires_at)
        .bind(outlooks.iter().map(|(key, _)| key.as_slice()).collect::<Vec<_>>())
        .bind(outlooks.iter().map(|(_, outlook)| Json(outlook)).collect::<Vec<_>>())
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// For each key, what the named preview saw, or else the user's newest one.
    pub async fn previewed<O: Document>(
        &self,
        (workspace, user): (WorkspaceId, UserId),
        id: Option<Uuid>,
        keys: &[Vec<u8>],
    ) -> Result<foldhash::HashMap<Vec<u8>, O>> {
        let rows: Vec<(Vec<u8>, Json<O>)> = sqlx::query_as(
            "SELECT DISTINCT ON (key) key, outlook FROM previews
             WHERE workspace_id = $1 AND user_id = $2 AND ($3 IS NULL OR id = $3) AND key = ANY ($4)
                 AND expires_at > now()
             ORDER BY key, expires_at DESC",
        )
        .bind(workspace)
        .bind(user)
        .bind(id)
        .bind(keys)
        .fetch_all(&self.pool)
        .await?;
        Ok(rows.into_iter().map(|(key, outlook)| (key, outlook.0)).collect())
    }

    /// The newest audit of a host, as [`super::crawls::site_of`] names it.
    pub async fn audit_of_host(&self, workspace: WorkspaceId, host: &str) -> Result<Option<Crawl>> {
        let query = sqlx::query_as(concat!(
            "SELECT ",
            crawl_columns!(),
            " FROM crawls WHERE workspace_id = $1 AND site = $2 AND status IN ('done', 'stopped')
             ORDER BY key DESC LIMIT 1"
        ));
        Ok(query.bind(workspace).bind(host).fetch_optional(&self.pool).await?)
    }
}
