//! A count of a person's sockets that are doing something, which a socket leaves however it ends.

use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Tally(watch::Sender<usize>);

pub(crate) struct Share(watch::Sender<usize>);

impl Tally {
    pub fn join(&self) -> Share {
        self.0.send_modify(|count| *count += 1);
        Share(self.0.clone())
    }

    pub fn is_zero(&self) -> bool {
        *self.0.borrow() == 0
    }

    pub fn watch(&self) -> watch::Receiver<usize> {
        self.0.subscribe()
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
