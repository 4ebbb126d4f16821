//! Progress bars, which show only where standard error is a terminal.

use crate::error::Result;
use crate::formats::visible;
use crate::view::Update;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{BufWriter, IsTerminal, Write};
use std::time::Duration;

/// A quicker command shows no bar.
const DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// What a solve is doing and how far it is. Its clock runs on through a stage that reports nothing.
pub struct ShareBar(ProgressBar);

impl ShareBar {
    pub fn new() -> Self {
        let bar = bar("{bar:30} {percent:>3}% {elapsed:>3} {wide_msg}", STEPS);
        bar.set_draw_target(ProgressDrawTarget::hidden());
        if std::io::stderr().is_terminal() {
            let late = bar.clone();
            std::thread::spawn(move || {
                std::thread::sleep(DELAY);
                late.set_draw_target(ProgressDrawTarget::stderr());
                late.enable_steady_tick(DELAY / 3);
            });
        }
        Self(bar)
    }

    pub fn listener(&self) -> impl Fn(Update) + Send + Sync + 'static {
        let bar = self.0.clone();
        move |update| {
            if let Update::Progress(doing, share) = update {
                bar.set_position((share * STEPS as f64) as u64);
                bar.set_message(visible(&doing).into_owned());
            }
        }
    }
}

impl Drop for ShareBar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Shows how much has been written, since a long output's size is not known in advance.
pub fn counting(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if !std::io::stderr().is_terminal() {
        return write(out);
    }
    let bar = bar("{spinner} {bytes} written", 0);
    let mut counted = BufWriter::with_capacity(1 << 20, bar.wrap_write(out));
    write(&mut counted)?;
    Ok(counted.flush()?)
}

/// It is cleared when it is dropped.
fn bar(template: &str, len: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(len).with_style(style)
}
