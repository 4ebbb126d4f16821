//! Taking the terminal over, and the one routine that gives it back on quit, signal and panic.

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, terminal};
use rustix::termios::{QueueSelector, tcflush};
use std::io::{Result, Write, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

/// Presses and the wheel only. Reports of every movement would load a slow link for nothing.
const MOUSE: [&str; 2] = ["\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"];

static TAKEN: AtomicBool = AtomicBool::new(false);

pub fn take() -> Result<()> {
    // After a stop the shell may have put its own modes back.
    terminal::disable_raw_mode()?;
    terminal::enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(
        stdout(),
        EnterAlternateScreen,
        cursor::Hide,
        DisableLineWrap,
        EnableBracketedPaste,
        Print(MOUSE[0])
    )
}

pub fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // The modes go first, since a write to a stalled line may never return.
        let _ = terminal::disable_raw_mode();
        let reset = SetAttribute(Attribute::Reset);
        let _ = execute!(
            stdout().lock(),
            reset,
            Print(MOUSE[1]),
            DisableBracketedPaste,
            EnableLineWrap,
            cursor::Show,
            LeaveAlternateScreen
        );
        let _ = tcflush(stdout(), QueueSelector::IFlush);
    }
}

/// Writes nothing once another thread has given the terminal back.
pub fn send(bytes: &[u8]) -> Result<()> {
    let mut out = stdout().lock();
    if TAKEN.load(Ordering::SeqCst) {
        out.write_all(bytes)?;
    }
    out.flush()
}

/// Returns when the shell resumes the program.
pub fn suspend() -> Result<()> {
    restore();
    rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
    take()
}

/// A worker's panic is caught and shown in its tab, so only the drawing thread's may end the screen.
pub fn restore_on_panic() {
    let (drawing, report) = (std::thread::current().id(), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == drawing {
            restore();
            report(panic);
        }
    }));
}
