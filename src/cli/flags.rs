//! The command line's definition, which also gives the help, the manual page and the completions.

use crate::report::Format;
use crate::view::{Kind, Pane, Parameter, Settings};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

const ABOUT: &str = "Explore the dynamic programs and EM fits of statistical NLP";
const LONG_ABOUT: &str = "Explore the dynamic programs and EM fits of statistical NLP.\n\n\
    On a terminal, a command opens the explorer on its tab. With --format, --output or --save, or when \
    standard output is not a terminal, it prints the result and exits.";
const USAGE: &[&str] = &["trellis", "trellis --resume", "trellis gmm --format json"];

pub fn command(panes: &[&'static Pane]) -> Command {
    let shell = Arg::new("shell").required(true).value_parser(value_parser!(clap_complete::Shell));
    Command::new("trellis")
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(LONG_ABOUT)
        .after_help(try_these(USAGE))
        .max_term_width(110)
        .args(common().map(|argument| argument.global(true).help_heading("Every command")))
        .subcommands(panes.iter().map(|pane| tab_command(pane)))
        .subcommand(Command::new("completions").about("Print completions for a shell").arg(shell))
        .subcommand(Command::new("manual").about("Print the manual page, for `trellis manual | man -l -`"))
}

/// One page: the program, then the flags of each tab's command.
pub fn write_manual(panes: &[&'static Pane], out: &mut dyn std::io::Write) -> std::io::Result<()> {
    clap_mangen::Man::new(command(panes)).render(out)?;
    for pane in panes {
        let mut options = Vec::new();
        clap_mangen::Man::new(tab_command(pane)).render_options_section(&mut options)?;
        let heading = format!(".SH \"TRELLIS {}\"", pane.command.to_uppercase());
        out.write_all(String::from_utf8_lossy(&options).replace(".SH OPTIONS", &heading).as_bytes())?;
    }
    Ok(())
}

fn flag(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn common() -> [Arg; 10] {
    let file = |name, help| flag(name, "FILE", help).value_hint(ValueHint::FilePath);
    [
        flag("format", "FORMAT", "Print the result and exit").value_parser(Format::NAMES).ignore_case(true),
        file("output", "Write the result to a file. Its extension is the default format"),
        file("save", "Write the model to a file"),
        flag("view", "NAME", "Open or print one view of the tab"),
        flag("step", "N", "Open or print the view at this step").value_parser(value_parser!(usize)),
        flag("sheet", "KIND", "Print the view as a blank worksheet, or solved with the working")
            .value_parser(["blank", "worked"]),
        file("workspace", "Start from a saved workspace"),
        switch("resume", "Start from the workspace that was saved by itself").conflicts_with("workspace"),
        flag("threads", "N", "How many threads to use [default: all cores]")
            .value_parser(value_parser!(u16).range(1..=1024)),
        switch("ascii", "Draw with ASCII only. The default where the locale is not UTF-8"),
    ]
}

fn tab_command(pane: &'static Pane) -> Command {
    let examples: Vec<_> =
        pane.examples.iter().map(|example| format!("  {:<18} {}", example.name, example.about)).collect();
    let exercise = flag("exercise", "SEED", "Start from a fresh exercise with round numbers");
    Command::new(pane.command)
        .about(pane.about)
        .after_help(format!("Built-in examples:\n{}\n\n{}", examples.join("\n"), try_these(pane.usage)))
        .args_override_self(true)
        .args(Settings::parameters(pane).map(argument))
        .arg(flag("example", "NAME", "Start from a built-in example"))
        .arg(exercise.value_parser(value_parser!(u64)).conflicts_with("example"))
}

fn try_these(usage: &[&str]) -> String {
    format!("Examples:\n  {}", usage.join("\n  "))
}

fn argument(parameter: &'static Parameter) -> Arg {
    let mut help = parameter.help.to_owned();
    if !parameter.default.is_empty() && parameter.kind != Kind::Switch {
        help += &format!(" [default: {}]", parameter.default);
    }
    let argument = Arg::new(parameter.name).help(help);
    if parameter.positional {
        return argument.value_name(parameter.name.to_uppercase()).value_hint(ValueHint::AnyPath);
    }
    let argument = argument.long(parameter.name);
    match parameter.kind {
        Kind::Switch => {
            argument.value_name("off").num_args(0..=1).require_equals(true).default_missing_value("on")
        }
        Kind::Choice(choices) => {
            argument.value_name("NAME").value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
        }
        Kind::File => argument.value_name("FILE").value_hint(ValueHint::FilePath),
        Kind::Text => argument.value_name("TEXT").allow_hyphen_values(true),
        Kind::List => argument.value_name("TEXT").action(ArgAction::Append),
        // A negative number is let through, so that the answer is the valid range.
        Kind::Integer { .. } | Kind::Sizes { .. } => argument.value_name("N").allow_hyphen_values(true),
        Kind::Real { .. } | Kind::Scale { .. } => argument.value_name("X").allow_hyphen_values(true),
    }
}

/// The tab's parameters that were given, as typed.
pub fn given(pane: &Pane, matches: &ArgMatches) -> Vec<(&'static Parameter, String)> {
    let values = |parameter: &'static Parameter| {
        let typed = matches.get_many::<String>(parameter.name).into_iter().flatten();
        typed.map(move |text| (parameter, text.clone()))
    };
    Settings::parameters(pane).flat_map(values).collect()
}
