//! Keeps what was sent to a server as a login out of the text that comes back from it.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct Secrets(Mutex<Vec<String>>);

impl Secrets {
    pub fn add(&self, secret: &str) {
        let mut known = self.known();
        if !secret.is_empty() && !known.iter().any(|other| other == secret) {
            known.push(secret.into());
            // One secret may be a part of another.
            known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    pub fn hide(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in self.known().iter() {
            text = text.replace(secret, "[hidden]");
        }
        text
    }

    fn known(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
