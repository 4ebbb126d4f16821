//! Penn-bracketed trees, over any number of lines, without their traces and function tags.

use crate::error::{Error, Result, counted, quoted};
use crate::formats::{Text, composed};
use crate::models::parse::{ROOT, TREE_DEPTH, Tree};

/// How the lines between trees begin in the treebanks that have them.
const COMMENTS: [&str; 6] = ["#", "*", "%", ";", "<", "//"];

/// The trees of a file.
#[derive(Debug, Default)]
pub struct Treebank {
    /// Each has at least one word.
    pub trees: Vec<Tree>,
    /// The line on which each tree begins.
    pub lines: Vec<usize>,
    pub notes: Vec<String>,
}

fn is_comment(line: &str) -> bool {
    COMMENTS.iter().any(|mark| line.starts_with(mark))
}

/// Whether brackets come before any rule, and before any line with a tab in it.
pub fn is_treebank(content: &str) -> bool {
    let lines = content.lines().map(str::trim).filter(|line| !is_comment(line));
    let mut telling = lines
        .take(200)
        .filter(|line| line.starts_with('(') || line.contains(['\t', '→']) || line.contains("->"));
    telling.next().is_some_and(|line| line.starts_with('(') && !line.starts_with("(\t"))
}

/// Reads Penn brackets. A file with no tree is an error.
pub fn read_treebank(text: &Text) -> Result<Treebank> {
    let mut reader = Reader::default();
    let located = |error: Error, line| error.in_file(&text.name).at_line(line);
    for (index, line) in text.content.lines().enumerate() {
        reader.line(line, index + 1).map_err(|error| located(error, index + 1))?;
    }
    let Reader { mut bank, open, began, prose, wordless, .. } = reader;
    if !open.is_empty() {
        let cause = format!("the tree that begins here lacks {}", counted(open.len(), "closing bracket"));
        return Err(located(
            Error::input(cause, "Close it, and write a bracket that is a word as -LRB-."),
            began,
        ));
    }
    if bank.trees.is_empty() {
        let remedy = "Write each like (S (NP (PRP She)) (VP (VBZ runs))).";
        return Err(Error::input("there are no trees", remedy).in_file(&text.name));
    }
    bank.notes.clone_from(&text.notes);
    for (lines, noun, what) in [(prose, "line", "outside the trees"), (wordless, "tree", "with no words")] {
        if let Some(first) = lines.first() {
            let count = counted(lines.len(), noun);
            bank.notes.push(format!("Left out {count} {what} in {}, from line {first}.", text.name));
        }
    }
    Ok(bank)
}

#[derive(Default)]
struct Reader {
    bank: Treebank,
    tree: Tree,
    /// The phrases whose brackets are open.
    open: Vec<usize>,
    /// Whether the last token opened a bracket.
    wants_label: bool,
    began: usize,
    prose: Vec<usize>,
    wordless: Vec<usize>,
}

impl Reader {
    fn line(&mut self, line: &str, number: usize) -> Result<()> {
        // Files that were joined end to end keep their byte-order marks.
        let mut rest = line.trim_start_matches('\u{feff}').trim();
        if self.open.is_empty() && !rest.is_empty() && !is_comment(rest) && !rest.contains(['(', ')']) {
            self.prose.push(number);
            return Ok(());
        }
        while !(rest.is_empty() || self.open.is_empty() && is_comment(rest)) {
            let end = rest.find(|c: char| c == '(' || c == ')' || c.is_whitespace()).unwrap_or(rest.len());
            let (token, after) = rest.split_at(end.max(1));
            match token {
                "(" => self.begin(number)?,
                ")" => self.end()?,
                _ => self.name(token)?,
            }
            self.wants_label = token == "(";
            rest = after.trim_start();
        }
        Ok(())
    }

    fn begin(&mut self, line: usize) -> Result<()> {
        if self.open.is_empty() {
            self.began = line;
        }
        TREE_DEPTH.check(self.open.len() + 1).map_err(|error| error.at_line(self.began))?;
        self.open.push(self.tree.push(self.open.last().copied(), "", false));
        Ok(())
    }

    fn name(&mut self, token: &str) -> Result<()> {
        let Some(&phrase) = self.open.last() else {
            let remedy = "Check the brackets before it, or begin the line with # if it is a comment.";
            return Err(Error::input(format!("{} is outside any tree", quoted(token)), remedy));
        };
        if self.wants_label {
            self.tree.nodes[phrase].label = composed(token).into();
        } else {
            self.tree.push(Some(phrase), composed(token), true);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let remedy = "Check the brackets before it, and write a bracket that is a word as -LRB- or -RRB-.";
        let phrase =
            self.open.pop().ok_or_else(|| Error::input("a closing bracket has no partner", remedy))?;
        let nodes = &mut self.tree.nodes;
        let label = nodes[phrase].label.as_str();
        let is_outermost = self.open.iter().all(|&outer| nodes[outer].label.is_empty());
        if label.is_empty() && !is_outermost {
            let cause = format!("a bracket in the tree that begins on line {} has no label", self.began);
            return Err(Error::input(cause, remedy));
        }
        let is_markup = is_outermost && phrase > 0 && matches!(label, "ID" | "CODE" | "METADATA");
        if is_markup || label == "-NONE-" || phrase + 1 == nodes.len() {
            nodes.truncate(phrase);
        } else if label.is_empty() {
            nodes[phrase].label = ROOT.into();
        } else if nodes.len() > phrase + 2 {
            let length = category(label).len();
            nodes[phrase].label.truncate(length);
        }
        if self.open.is_empty() && nodes.is_empty() {
            self.wordless.push(self.began);
        } else if self.open.is_empty() {
            self.bank.trees.push(std::mem::take(&mut self.tree));
            self.bank.lines.push(self.began);
        }
        Ok(())
    }
}

/// `NP-SBJ-1` and `NP=2` are both `NP`; `-LRB-` is itself.
fn category(label: &str) -> &str {
    label.split(['-', '=']).next().filter(|head| !head.is_empty()).unwrap_or(label)
}
