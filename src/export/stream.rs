//! An export as a stream of bytes for a client, which may be slow, and the limit on how many run.

use std::io::{self, Write};

use bytes::Bytes;
use futures::{Stream, StreamExt, stream};
use tokio::sync::mpsc;

use super::{CHUNK_BYTES, Export, Interruption, wait};
use crate::accounts::slots::{Slot, Slots};
use crate::error::{Code, Error, Result};
use crate::limits;

/// Apart, so that small exports never wait for large ones.
static SMALL: Slots = Slots::new(limits::SMALL_DOWNLOADS);
static LARGE: Slots = Slots::new(limits::LARGE_DOWNLOADS);

/// Blocks its writer while the client has chunks to catch up on.
struct Pipe(Option<mpsc::Sender<Bytes>>);

impl Export {
    /// The stream ends without an error only if the whole file has gone through it.
    pub fn stream(self) -> Result<impl Stream<Item = Result<Bytes, Interruption>> + Send + use<>> {
        let slot = self.take_slot()?;
        let (sender, mut chunks) = mpsc::channel(4);
        let writing = tokio::spawn(async move {
            let _slot = slot;
            let outcome = self.write_to(Pipe(Some(sender))).await;
            if let Err(Interruption::Reading(cause)) = &outcome {
                tracing::warn!("an export broke off: {cause}");
            }
            outcome
        });
        let end = stream::once(writing).filter_map(async |outcome| match outcome {
            Ok(outcome) => outcome.err().map(Err),
            Err(panic) => Some(Err(Error::from(panic).into())),
        });
        Ok(stream::poll_fn(move |context| chunks.poll_recv(context)).map(Ok).chain(end))
    }

    fn take_slot(&self) -> Result<Slot> {
        let (slots, most, kind) = match self.rows > limits::SMALL_EXPORT_ROWS {
            true => (&LARGE, limits::LARGE_DOWNLOADS, "large downloads"),
            false => (&SMALL, limits::SMALL_DOWNLOADS, "downloads"),
        };
        slots.take(self.order.workspace).ok_or_else(|| {
            let message = format!("This workspace has its share of the {most} {kind} at once.");
            Error::new(Code::RateLimited, message)
                .hint("Try the same link again when one has ended.")
                .retry_after(10)
        })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        // Only a send that succeeds puts it back, so a stalled client is waited for once.
        let sender = self.0.take().ok_or(io::ErrorKind::BrokenPipe)?;
        wait(sender.send_timeout(Bytes::copy_from_slice(chunk), limits::DOWNLOAD_STALL))
            .map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.0 = Some(sender);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
