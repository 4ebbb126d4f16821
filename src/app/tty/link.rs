//! Keeps frames from queueing on a slow link.
//!
//! A write returns once `sshd` has the bytes, long before the user sees them. So during animation each
//! frame ends with a question that every terminal answers, and the answer says that the frame has
//! arrived. Nothing waits for a terminal that has never answered.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// "Primary device attributes".
const QUESTION: &[u8] = b"\x1b[c";
/// Frames closer together than this are animation or a held key.
const RAPID: Duration = Duration::from_millis(450);
/// A fifth of a second at 64 kbit/s.
const MOST_IN_FLIGHT: usize = 1_600;
/// After this an answer counts as lost.
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Link {
    answers: bool,
    /// When each unanswered frame was sent, and its size.
    in_flight: VecDeque<(Instant, usize)>,
    last_sent: Option<Instant>,
}

impl Link {
    /// If the next frame must wait, the latest time that it waits until.
    pub fn held_until(&self) -> Option<Instant> {
        let is_full =
            self.answers && self.in_flight.iter().map(|(_, bytes)| bytes).sum::<usize>() > MOST_IN_FLIGHT;
        Some(self.in_flight.back()?.0 + PATIENCE).filter(|until| is_full && Instant::now() < *until)
    }

    /// If an answer is on its way, how long to wait so that it does not land in the shell.
    pub fn owed(&self) -> Option<Instant> {
        Some(self.in_flight.back()?.0 + if self.answers { PATIENCE } else { Duration::from_millis(300) })
    }

    pub fn depart(&mut self, frame: &mut Vec<u8>) {
        let now = Instant::now();
        if self.answers {
            self.in_flight.retain(|(sent, _)| now < *sent + PATIENCE);
        }
        let is_rapid = self.last_sent.replace(now).is_some_and(|last| now - last < RAPID);
        if (is_rapid || !self.in_flight.is_empty()) && (self.answers || self.in_flight.is_empty()) {
            self.in_flight.push_back((now, frame.len()));
            frame.extend_from_slice(QUESTION);
        }
    }

    pub fn delivered(&mut self) {
        self.answers = true;
        self.in_flight.pop_front();
        self.last_sent = Some(Instant::now());
    }
}
