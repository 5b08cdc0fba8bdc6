//! Every SQL statement, the private Postgres cluster and the job queue.
//!
//! A query on user data takes a [`WorkspaceId`], or a [`CrawlKey`], which only a query that took
//! one can return.

pub mod accounts;
pub mod audits;
pub mod backup;
pub mod calls;
pub mod cluster;
pub mod comparisons;
mod copy;
pub mod crawls;
pub mod exports;
pub mod files;
pub mod fixable;
pub mod journal;
pub mod leases;
pub mod links;
pub mod live_view;
pub mod monitor;
pub mod oauth;
mod packed;
mod page_counts;
mod page_names;
mod page_orders;
pub mod pages;
mod partitions;
pub mod queue;
pub mod quotas;
mod readings;
pub mod search;
mod search_aids;
pub mod secrets;
mod segments;
pub mod sessions;
pub mod site_map;
pub mod sites;
pub mod sweeps;
pub mod tokens;
pub mod traffic;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, PgPool};

pub use self::accounts::{UserId, WorkspaceId};
pub use self::crawls::CrawlKey;
use crate::error::{Error, Result};

/// The lock lasts as long as the connection, and covers the queue's migrations too.
const LOCK_MIGRATIONS: &str = "SELECT pg_advisory_lock(hashtext('arachnide migrations'))";

#[derive(Debug, Clone)]
pub struct Store {
    pool: PgPool,
    /// Where the database keeps its files, if that is known.
    folder: Option<Arc<Path>>,
}

/// A stretch of a list.
#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub offset: u32,
    pub limit: u32,
}

/// The rows in a window, and how long the whole list is.
#[derive(Debug)]
pub struct Listing<T> {
    pub rows: Vec<T>,
    pub total: u32,
}

impl Window {
    pub fn of<T>(self, list: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        list.into_iter().skip(self.offset as usize).take(self.limit as usize)
    }
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions, folder: Option<&Path>) -> anyhow::Result<Self> {
        let options = options.application_name("arachnide").disable_statement_logging();
        // The pool would hide the cause of a refusal behind its own timeout.
        let mut connection =
            options.connect().await.context("could not connect to the database")?;
        let pool = PgPoolOptions::new()
            .max_connections(24)
            .idle_timeout(Duration::from_secs(60))
            .acquire_timeout(Duration::from_secs(10))
            .test_before_acquire(false)
            .before_acquire(|connection, about| Box::pin(is_alive(connection, about.idle_for)))
            .after_connect(|connection, _| Box::pin(tune_session(connection)))
            .connect_lazy_with(options);

        sqlx::query(LOCK_MIGRATIONS).execute(&mut connection).await?;
        sqlx::migrate!().run(&mut connection).await.context("could not migrate the database")?;
        queue::migrate(&pool).await?;
        sqlx::Connection::close(connection).await?;
        Ok(Self { pool, folder: folder.map(Arc::from) })
    }

    /// Postgres shuts down when its log finds the disk full, so bulk writes stop short of that.
    fn require_room(&self) -> Result<()> {
        const RESERVE: u64 = 100_000_000;
        let disk = self.folder.as_deref().and_then(|folder| rustix::fs::statvfs(folder).ok());
        match disk {
            Some(disk) if disk.f_bavail * disk.f_frsize < RESERVE => Err(Error::disk_full()),
            _ => Ok(()),
        }
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    pub async fn close(&self) {
        let _ = tokio::time::timeout(Duration::from_secs(2), self.pool.close()).await;
    }
}

/// The pool tests a connection that it gets back, so one that has just come back needs no test.
async fn is_alive(connection: &mut sqlx::PgConnection, idle_for: Duration) -> sqlx::Result<bool> {
    if idle_for > Duration::from_millis(100) {
        sqlx::Connection::ping(connection).await?;
    }
    Ok(true)
}

/// A generic plan would lock the partitions of every crawl, and compiling a query takes longer
/// than running any of ours.
async fn tune_session(connection: &mut sqlx::PgConnection) -> sqlx::Result<()> {
    let settings = "SELECT set_config('plan_cache_mode', 'force_custom_plan', false), \
                    set_config('jit', 'off', false), \
                    set_config('client_min_messages', 'warning', false), \
                    set_config('idle_in_transaction_session_timeout', '60s', false)";
    sqlx::query(settings).execute(connection).await.map(drop)
}

/// The name of the constraint that an error says was violated.
fn violated(error: &sqlx::Error) -> Option<&str> {
    error.as_database_error()?.constraint()
}
