//! Keeps a worker's lease on a crawl alive, and passes on what the rest of the service tells it.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::net::Sharers;
use crate::store::Store;
use crate::store::leases::{Lease, Pulse};

const HEARTBEAT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone)]
pub struct Tenure {
    pub lease: Lease,
    /// Ends the crawl, which is then audited as far as it got.
    pub stop: CancellationToken,
    /// How many crawls and sweeps fetch from this site, on any worker and for any workspace.
    pub sharers: Sharers,
}

impl Tenure {
    pub fn new(lease: Lease, pulse: Pulse, stop: CancellationToken) -> Self {
        let tenure = Self { lease, stop, sharers: Sharers::default() };
        tenure.heed(pulse);
        tenure
    }

    /// Returns when the crawl was deleted, or another worker has it.
    pub async fn hold(&self, store: &Store) {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            match store.heartbeat(self.lease).await {
                Ok(Some(pulse)) => self.heed(pulse),
                Ok(None) => return,
                // The lease may well outlast an outage of the database.
                Err(_) => {}
            }
        }
    }

    fn heed(&self, pulse: Pulse) {
        self.sharers.set(pulse.visitors_of_site as u32);
        if pulse.stop_requested {
            self.stop.cancel();
        }
    }
}
