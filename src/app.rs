//! What every part of a running process shares.

use std::sync::Arc;

use tokio::sync::{Notify, OnceCell, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use url::Url;

use crate::accounts::key::ServiceKey;
use crate::error::Result;
use crate::net::{Client, Guard, Net};
use crate::settings::{Networks, Settings, local_url};
use crate::store::Store;
use crate::store::accounts::Workspace;

#[derive(Debug, Clone)]
pub struct App(Arc<Shared>);

#[derive(Debug)]
pub struct Shared {
    pub settings: Settings,
    pub store: Store,
    pub jobs: Jobs,
    /// Work that runs in this process only. It is asked to wind up, and waited for, on leaving.
    pub local_work: TaskTracker,
    /// The process was asked to end. A service first answers the calls under way.
    pub leaving: CancellationToken,
    /// Now all work winds up.
    pub closing: CancellationToken,
    /// A crawl that ran in this process has ended.
    pub crawl_ended: Notify,
    pub net: Net,
    key: OnceCell<ServiceKey>,
    /// As set in the web app.
    stored_public_url: watch::Sender<Option<Url>>,
}

/// Where the crawls that this process starts will run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Jobs {
    /// On whichever worker takes them from the queue.
    Queued,
    /// Here, because they need this process's settings.
    Local {
        /// A host that the operator typed, which may be private.
        open_host: Option<String>,
    },
}

impl App {
    pub fn new(
        settings: Settings,
        store: Store,
        net: Net,
        jobs: Jobs,
        leaving: CancellationToken,
    ) -> Self {
        Self(Arc::new(Shared {
            settings,
            store,
            jobs,
            local_work: TaskTracker::new(),
            leaving,
            closing: CancellationToken::new(),
            crawl_ended: Notify::new(),
            net,
            key: OnceCell::new(),
            stored_public_url: watch::Sender::default(),
        }))
    }

    /// Loaded on first use, so that a command that needs no key runs without one.
    pub async fn key(&self) -> Result<&ServiceKey> {
        self.key.get_or_try_init(|| ServiceKey::load(&self.settings, &self.store)).await
    }

    /// The setting wins over the web app.
    pub fn public_url(&self) -> Option<Url> {
        self.settings.public_url.clone().or_else(|| self.stored_public_url.borrow().clone())
    }

    /// For links that no request asked for. It has no trailing slash.
    pub fn base_url(&self) -> String {
        match self.public_url() {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None => local_url(self.settings.listen),
        }
    }

    /// Every request needs it, so each process keeps a copy and renews that.
    pub async fn reload_public_url(&self) -> Result<()> {
        let stored = self.store.public_url().await?;
        self.stored_public_url.send_replace(stored.and_then(|url| url.parse().ok()));
        Ok(())
    }

    /// What a workspace may reach.
    pub fn guard(&self, workspace: &Workspace) -> Guard {
        let mut guard =
            Guard { open_networks: Networks(workspace.open_networks.clone()), open_host: None };
        if workspace.is_operator {
            guard.open_networks.0.extend(&self.settings.allow_networks.0);
            if let Jobs::Local { open_host } = &self.jobs {
                guard.open_host.clone_from(open_host);
            }
        }
        guard
    }

    pub fn client(&self, workspace: &Workspace) -> Result<Client> {
        self.net.client(self.guard(workspace), None)
    }
}

impl std::ops::Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
