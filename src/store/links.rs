//! Links that work once: the first start's, invitations and password resets.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, PgConnection};
use utoipa::ToSchema;
use uuid::Uuid;

use super::accounts::{Role, name_taken};
use super::sessions::{User, set_password};
use super::{Store, UserId, WorkspaceId};
use crate::error::{Code, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum LinkKind {
    FirstStart,
    Invitation,
    Reset,
}

/// What the person who holds a link is told of it.
#[derive(Debug, FromRow, Serialize)]
pub struct Link {
    pub kind: LinkKind,
    workspace: Option<String>,
    role: Option<Role>,
    name: Option<String>,
}

#[derive(Debug, FromRow, Serialize, ToSchema)]
pub struct Invitation {
    pub id: Uuid,
    pub role: Role,
    /// Whom it is for.
    pub note: Option<String>,
    pub expires_at: DateTime<Utc>,
}

#[derive(FromRow)]
struct Used {
    user_id: Option<UserId>,
    workspace_id: Option<WorkspaceId>,
    role: Option<Role>,
}

impl Store {
    pub async fn add_user_link(
        &self,
        user: UserId,
        kind: LinkKind,
        hash: &[u8],
        expires_at: DateTime<Utc>,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO links (id, user_id, kind, hash, expires_at) VALUES ($1, $2, $3, $4, $5)",
        );
        let query = query.bind(Uuid::now_v7()).bind(user).bind(kind).bind(hash).bind(expires_at);
        query.execute(&self.pool).await?;
        Ok(())
    }

    pub async fn add_invitation(
        &self,
        workspace: WorkspaceId,
        invited_by: Option<UserId>,
        invitation: &Invitation,
        hash: &[u8],
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO links (id, kind, workspace_id, invited_by, role, note, hash, expires_at)
             VALUES ($1, 'invitation', $2, $3, $4, $5, $6, $7)",
        )
        .bind(invitation.id)
        .bind(workspace)
        .bind(invited_by)
        .bind(invitation.role)
        .bind(&invitation.note)
        .bind(hash)
        .bind(invitation.expires_at)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn invitations(&self, workspace: WorkspaceId) -> Result<Vec<Invitation>> {
        let query = sqlx::query_as(
            "SELECT * FROM links WHERE workspace_id = $1 AND expires_at > now() ORDER BY id",
        );
        Ok(query.bind(workspace).fetch_all(&self.pool).await?)
    }

    pub async fn withdraw_invitation(&self, workspace: WorkspaceId, id: Uuid) -> Result<()> {
        let query = sqlx::query("DELETE FROM links WHERE workspace_id = $1 AND id = $2");
        let done = query.bind(workspace).bind(id).execute(&self.pool).await?;
        (done.rows_affected() > 0)
            .then_some(())
            .ok_or_else(|| Error::not_found(format!("This workspace has no invitation {id}.")))
    }

    pub async fn link(&self, hash: &[u8]) -> Result<Link> {
        let query = sqlx::query_as(
            "SELECT kind, w.name AS workspace, role, CASE kind WHEN 'reset' THEN u.name END AS name
             FROM links LEFT JOIN workspaces w ON w.id = workspace_id LEFT JOIN users u ON u.id = user_id
             WHERE hash = $1 AND expires_at > now()",
        );
        query.bind(hash).fetch_optional(&self.pool).await?.ok_or_else(spent)
    }

    /// Uses a link up to give its user, or a new one, a password and perhaps a name.
    pub async fn claim_account(
        &self,
        hash: &[u8],
        name: Option<&str>,
        password: &str,
    ) -> Result<User> {
        let mut transaction = self.pool.begin().await?;
        let link = use_up(&mut transaction, hash).await?;
        let id = link.user_id.unwrap_or_else(|| UserId(Uuid::now_v7()));
        if let Some(name) = name {
            let query = sqlx::query(
                "INSERT INTO users (id, name) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET name = $2",
            );
            let named = query.bind(id).bind(name).execute(&mut *transaction).await;
            named.map_err(|error| name_taken(error, name))?;
        }
        let user = set_password(&mut transaction, id, Some(password)).await?;
        admit(&mut transaction, &link, id).await?;
        transaction.commit().await?;
        Ok(user)
    }

    /// Uses an invitation up for a user who has an account.
    pub async fn accept_invitation(&self, hash: &[u8], user: UserId) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let link = use_up(&mut transaction, hash).await?;
        admit(&mut transaction, &link, user).await?;
        Ok(transaction.commit().await?)
    }
}

async fn use_up(transaction: &mut PgConnection, hash: &[u8]) -> Result<Used> {
    let query =
        sqlx::query_as("DELETE FROM links WHERE hash = $1 AND expires_at > now() RETURNING *");
    query.bind(hash).fetch_optional(transaction).await?.ok_or_else(spent)
}

async fn admit(transaction: &mut PgConnection, link: &Used, user: UserId) -> Result<()> {
    let Some((workspace, role)) = link.workspace_id.zip(link.role) else { return Ok(()) };
    let query = sqlx::query("INSERT INTO members VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    let done = query.bind(workspace).bind(user).bind(role).execute(transaction).await?;
    // The link stays good for the person whom it was meant for.
    (done.rows_affected() > 0)
        .then_some(())
        .ok_or_else(|| Error::new(Code::Invalid, "You are a member of this workspace already."))
}

fn spent() -> Error {
    Error::not_found("This link has been used, or has expired.")
}
