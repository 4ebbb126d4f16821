//! Keeps frames from queueing on a slow link.
//!
//! A write returns once `sshd` has the bytes, long before the user sees them. So during animation each
//! frame ends with a question that every terminal answers, and the answer says that the frame has
//! arrived. Over SSH, a terminal that never answers, or a tmux that answers in its place, says nothing about
//! the link. Animation then keeps to the pace of a slow one, while a fresh key is still drawn at once.

use crate::app::Input;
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
/// A little under 64 kbit/s.
const SLOW_BYTES_A_SECOND: f64 = 6_000.0;
const SLOW_BACKLOG: Duration = Duration::from_millis(250);
/// The same input again within this time is a held key.
const REPEAT: Duration = Duration::from_millis(70);

pub struct Link {
    is_remote: bool,
    is_multiplexed: bool,
    answers: bool,
    /// When each unanswered frame was sent, and its size.
    in_flight: VecDeque<(Instant, usize)>,
    last_sent: Option<Instant>,
    /// When a slow link would have carried all that was sent.
    slow_clear: Instant,
    last_input: Option<(Instant, Input)>,
}

impl Link {
    pub fn new() -> Self {
        let is_set = |name| std::env::var_os(name).is_some();
        Self {
            is_remote: is_set("SSH_CONNECTION"),
            is_multiplexed: is_set("TMUX") || is_set("STY"),
            answers: false,
            in_flight: VecDeque::new(),
            last_sent: None,
            slow_clear: Instant::now(),
            last_input: None,
        }
    }

    pub fn heard(&mut self, input: &Input) {
        let now = Instant::now();
        if !self
            .last_input
            .replace((now, input.clone()))
            .is_some_and(|(then, last)| last == *input && now - then < REPEAT)
        {
            self.slow_clear = self.slow_clear.min(now + SLOW_BACKLOG);
        }
    }

    /// If the next frame must wait, the latest time that it waits until.
    pub fn held_until(&self) -> Option<Instant> {
        let is_full =
            self.answers && self.in_flight.iter().map(|(_, bytes)| bytes).sum::<usize>() > MOST_IN_FLIGHT;
        let unanswered = self.in_flight.back().filter(|_| is_full).map(|(sent, _)| *sent + PATIENCE);
        let is_blind = self.is_remote && (self.is_multiplexed || !self.answers);
        let paced = self.slow_clear.checked_sub(SLOW_BACKLOG).filter(|_| is_blind);
        unanswered.max(paced).filter(|until| Instant::now() < *until)
    }

    /// If an answer is on its way, how long to wait so that it does not land in the shell.
    pub fn owed(&self) -> Option<Instant> {
        Some(self.in_flight.back()?.0 + if self.answers { PATIENCE } else { Duration::from_millis(300) })
    }

    pub fn depart(&mut self, frame: &mut Vec<u8>) {
        let now = Instant::now();
        self.slow_clear =
            self.slow_clear.max(now) + Duration::from_secs_f64(frame.len() as f64 / SLOW_BYTES_A_SECOND);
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
