//! What only a person may decide about sites and changes.

use anyhow::Result;
use clap::{Args, Subcommand};
use uuid::Uuid;

use super::admin::InWorkspace;
use crate::accounts::Caller;
use crate::app::App;
use crate::fix::journal::{self, ChangeStatus, Entry};
use crate::fix::policy::{LARGEST_BATCH, Limits};
use crate::fix::sites::{self, Site, Sites, configure};
use crate::fix::{Field, apply};

#[derive(Subcommand)]
pub enum Command {
    /// Manage the sites that agents may change
    #[command(subcommand)]
    Site(SiteCommand),
    /// Read and approve batches of changes
    #[command(subcommand)]
    Changes(ChangesCommand),
}

#[derive(Subcommand)]
pub enum SiteCommand {
    /// List the sites, their policies, and what each still needs
    List(InWorkspace),
    /// Let a site write to the paths that it names: its root, then its redirectsFile if it has one
    Approve {
        name: String,
        #[arg(required = true)]
        paths: Vec<String>,
    },
    /// Loosen or tighten the policy of a site's host. What sites.json states still binds
    Policy {
        name: String,
        #[command(flatten)]
        limits: StatedLimits,
        #[command(flatten)]
        workspace: InWorkspace,
    },
    /// Forget what was configured for a site outside sites.json. Its journal stays
    Delete {
        name: String,
        #[command(flatten)]
        workspace: InWorkspace,
    },
}

#[derive(Args)]
pub struct StatedLimits {
    /// Of seo_title, meta_description, h1, canonical, noindex, image_alt and redirect
    #[arg(long, value_delimiter = ',', value_name = "FIELDS", value_parser = field)]
    allowed_fields: Option<Vec<Field>>,
    /// The most changes in one batch
    #[arg(long, value_name = "COUNT", value_parser = 1..=i64::from(LARGEST_BATCH))]
    max_changes_per_batch: Option<i64>,
    /// Whether nothing may be written
    #[arg(long)]
    read_only: Option<bool>,
    /// Whether a person must approve each batch
    #[arg(long)]
    require_approval: Option<bool>,
}

#[derive(Subcommand)]
pub enum ChangesCommand {
    /// List the batches that await approval
    Waiting(InWorkspace),
    /// Print a batch, with the steps of its manual changes
    Show(WhichBatch),
    /// Print a batch that awaits approval, and let it be written
    Approve(WhichBatch),
    /// Call off what has not been written of a batch
    Reject(WhichBatch),
}

#[derive(Args)]
pub struct WhichBatch {
    batch: Uuid,
    #[command(flatten)]
    workspace: InWorkspace,
}

impl Command {
    pub async fn run(self, app: &App) -> Result<()> {
        match self {
            Self::Site(command) => command.run(app).await,
            Self::Changes(command) => command.run(app).await,
        }
    }
}

impl SiteCommand {
    async fn run(self, app: &App) -> Result<()> {
        let store = &app.store;
        match self {
            Self::List(workspace) => {
                let all = Sites::load(app, &workspace.find(store).await?).await?;
                for name in all.names() {
                    match all.get(name) {
                        Ok(site) => print_site(app, &site).await?,
                        Err(problem) => eprintln!("{problem}"),
                    }
                }
            }
            Self::Approve { name, paths } => {
                let workspace = store.operator().await?.workspace;
                configure::approve_paths(app, &workspace, &name, &paths).await?;
                print_site(app, &sites::find(app, &workspace, &name).await?).await?;
            }
            Self::Policy { name, limits, workspace } => {
                let stated = Limits {
                    allowed_fields: limits.allowed_fields,
                    max_changes_per_batch: limits.max_changes_per_batch.map(|most| most as u32),
                    read_only: limits.read_only,
                    require_approval: limits.require_approval,
                };
                let site =
                    configure::set_policy(app, &workspace.find(store).await?, &name, &stated)
                        .await?;
                print_site(app, &site).await?;
            }
            Self::Delete { name, workspace } => {
                configure::delete(app, &workspace.find(store).await?, &name).await?
            }
        }
        Ok(())
    }
}

impl ChangesCommand {
    async fn run(self, app: &App) -> Result<()> {
        match self {
            Self::Waiting(workspace) => {
                let workspace = workspace.find(&app.store).await?;
                for batch in
                    app.store.batches_with(workspace.id, ChangeStatus::AwaitingApproval).await?
                {
                    println!("{}\t{}\t{}", batch.id, batch.site, batch.actor);
                }
            }
            Self::Show(which) => which.print(app).await?,
            Self::Approve(which) => {
                which.print(app).await?;
                let count = apply::approve(app, &which.operator(app).await?, which.batch).await?;
                eprintln!("Changes approved: {count}. The running service writes them.");
            }
            Self::Reject(which) => {
                let count = apply::reject(app, &which.operator(app).await?, which.batch).await?;
                eprintln!("Changes called off: {count}.");
            }
        }
        Ok(())
    }
}

impl WhichBatch {
    /// As a member of the batch's workspace.
    async fn operator(&self, app: &App) -> Result<Caller> {
        Ok(Caller::person(self.workspace.member(&app.store, None).await?))
    }

    async fn print(&self, app: &App) -> Result<()> {
        let operator = self.operator(app).await?;
        let batch = apply::find_batch(app, &operator, self.batch).await?;
        let site = sites::find(app, &operator.member.workspace, &batch.site).await?;
        println!("Changes to {} ({}), asked for by {}", site.name, batch.connection, batch.actor);
        for Entry { status, record, .. } in
            journal::of_batch(app, batch.workspace_id, &batch.site, batch.id).await?
        {
            let (change, note) = (&record.change, record.note.as_deref());
            let target = change.target.as_ref().map(|src| format!(" ({src})")).unwrap_or_default();
            let remark = match status {
                ChangeStatus::Manual => {
                    Some(journal::instructions(&site, change, note, app.settings.lang))
                }
                _ => record.note.clone(),
            };
            let lines = [
                Some(format!("- {} of {}{target}: {status}", change.field, change.url)),
                Some(format!("  - was: {}", record.before())),
                Some(format!("  - new: {}", change.value)),
                remark.map(|remark| format!("  - {remark}")),
            ];
            let warnings = record.warnings.iter().map(|warning| format!("  - warning: {warning}"));
            // An agent's text must not drive the terminal of the person who judges it.
            lines
                .into_iter()
                .flatten()
                .chain(warnings)
                .for_each(|line| println!("{}", line.replace(char::is_control, " ")));
        }
        Ok(())
    }
}

async fn print_site(app: &App, site: &Site) -> Result<()> {
    println!(
        "{}\t{}\t{}\t{}",
        site.name,
        site.url,
        site.kind,
        serde_json::to_string(&site.policy)?
    );
    for need in site.needs(app).await? {
        println!("\tpending: {}", need.problem());
    }
    Ok(())
}

fn field(name: &str) -> serde_json::Result<Field> {
    serde_json::from_value(name.into())
}
