//! A word's likely tags from its spelling alone, by a ladder of ever more similar rare words:
//! all of them, those of its shape, those with its marks, and those with each of its endings.

use super::counts::lower_case;
use super::ladder::{Rung, Tallies, Tally};
use super::{Counts, Options};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::cmp::Reverse;

/// Unknown words behave like the words that were seen at most this often.
const RARE: u32 = 25;
const LONGEST_ENDING: usize = 5;
const ENDING_WEIGHT: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Shape {
    Number,
    Signs,
    LettersAndDigits,
    Capitals,
    /// Capitalised, as any word would be at the start of a sentence.
    Opening,
    Capitalised,
    LowerCase,
}

impl Shape {
    fn of(word: &str, opens: bool) -> Self {
        match (word.contains(char::is_alphabetic), word.contains(char::is_numeric)) {
            (false, true) => Self::Number,
            (false, false) => Self::Signs,
            (true, true) => Self::LettersAndDigits,
            _ if !word.starts_with(char::is_uppercase) => Self::LowerCase,
            _ if word.chars().nth(1).is_some() && !word.contains(char::is_lowercase) => Self::Capitals,
            _ if opens => Self::Opening,
            _ => Self::Capitalised,
        }
    }

    fn name(self) -> &'static str {
        ["number", "signs", "with digits", "CAPITALS", "Opening", "Capitalised", "lower case"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Detail {
    #[default]
    Nothing,
    /// A bit for each ASCII sign in the word. Bit 0 stands for all other signs.
    Marks(u128),
    /// The last letters, from the end backwards.
    Ending([char; LONGEST_ENDING]),
}

/// Something that a word has in common with some of the rare words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Clue {
    shape: Option<Shape>,
    /// The usual tag of the same word in another case, such as `run` for `Run`.
    other_case: Option<u16>,
    detail: Detail,
}

impl Clue {
    /// What this clue adds to those before it.
    fn name(self, tags: &[String]) -> String {
        match (self.detail, self.other_case, self.shape) {
            (Detail::Ending(letters), ..) => std::iter::once('…')
                .chain(letters.into_iter().rev().filter(|letter| *letter != '\0'))
                .collect(),
            (_, Some(tag), _) => format!("recased {}", tags[usize::from(tag)]),
            (Detail::Marks(0), ..) => "no signs".into(),
            (Detail::Marks(bits), ..) => {
                let marks = (0..128u8)
                    .filter(|bit| bits >> bit & 1 == 1)
                    .map(|bit| if bit == 0 { '…' } else { bit.into() });
                format!("signs {}", marks.collect::<String>())
            }
            (Detail::Nothing, _, shape) => shape.map_or("any rare", Shape::name).into(),
        }
    }
}

/// One rung of a guess, for every tag.
pub struct Guess {
    pub clue: String,
    pub rungs: Vec<Rung>,
    pub probabilities: Vec<f64>,
}

pub(super) struct Guesser {
    options: Options,
    /// The known spellings of each word, by its lower case.
    spellings: HashMap<Box<str>, SmallVec<[u32; 2]>>,
    tallies: Tallies<Clue>,
}

impl Guesser {
    /// A rare word counts once for each of its tags, however often it had it.
    pub fn new(counts: &Counts, options: Options) -> Self {
        let mut guesser = Self { options, spellings: HashMap::default(), tallies: Tallies::new() };
        let words = counts.words.words();
        for (id, word) in words.iter().enumerate().filter(|_| options.lower_case) {
            guesser.spellings.entry(lower_case(word).into()).or_default().push(id as u32);
        }
        for (word, entries) in words.iter().zip(&counts.lexicon) {
            if entries.iter().map(|entry| entry.count).sum::<u32>() > RARE {
                continue;
            }
            for entry in entries {
                let places = [(true, entry.openings), (false, entry.count - entry.openings)];
                for (opens, _) in places.into_iter().filter(|(_, count)| *count > 0) {
                    for clue in guesser.clues(counts, word, opens) {
                        guesser.tallies.add(clue, entry.tag, 1);
                    }
                }
            }
        }
        guesser
    }

    fn other_case(&self, counts: &Counts, word: &str, lower: &str) -> Option<u16> {
        let others = self.spellings.get(lower)?.iter().map(|&id| id as usize);
        let mut totals: SmallVec<[(u32, Reverse<u16>); 8]> = SmallVec::new();
        for entry in others.filter(|&id| counts.words.words()[id] != word).flat_map(|id| &counts.lexicon[id])
        {
            match totals.iter_mut().find(|(_, tag)| tag.0 == entry.tag) {
                Some((total, _)) => *total += entry.count,
                None => totals.push((entry.count, Reverse(entry.tag))),
            }
        }
        totals.into_iter().max().map(|(_, tag)| tag.0)
    }

    fn clues(&self, counts: &Counts, word: &str, opens: bool) -> SmallVec<[Clue; 3 + LONGEST_ENDING]> {
        let lower = lower_case(word);
        let (any, other_case) = (Clue::default(), self.other_case(counts, word, &lower));
        let mut clues = smallvec::smallvec![any];
        if !self.options.suffixes {
            SmallVec::extend(&mut clues, other_case.map(|_| Clue { other_case, ..any }));
            return clues;
        }
        let shape = Some(Shape::of(word, opens));
        let signs = word.chars().filter(|sign| !sign.is_alphanumeric());
        let marks = signs.fold(0, |bits, sign| bits | 1 << if sign.is_ascii() { sign as u32 } else { 0 });
        clues.extend([Clue { shape, ..any }, Clue { shape, other_case, detail: Detail::Marks(marks) }]);
        let mut ending = ['\0'; LONGEST_ENDING];
        for (index, letter) in lower.chars().rev().take(LONGEST_ENDING).enumerate() {
            ending[index] = letter;
            clues.push(Clue { shape, other_case, detail: Detail::Ending(ending) });
        }
        clues
    }

    /// Returns the probability of each tag. `watch` sees every rung, with its weight and its result.
    fn climb(
        &self,
        counts: &Counts,
        word: &str,
        opens: bool,
        mut watch: impl FnMut(Clue, &Tally, f64, &[f64]),
    ) -> Vec<f64> {
        let mut distribution = vec![1.0 / counts.tags.len() as f64; counts.tags.len()];
        for clue in self.clues(counts, word, opens) {
            let Some(tally) = self.tallies.get(&clue) else { continue };
            let each = if matches!(clue.detail, Detail::Ending(_)) { ENDING_WEIGHT } else { 1.0 };
            let weight = self.options.lean * each * tally.outcomes();
            tally.refine(&mut distribution, weight);
            watch(clue, tally, weight, &distribution);
        }
        distribution
    }

    pub fn guess(&self, counts: &Counts, word: &str, opens: bool) -> Vec<f64> {
        self.climb(counts, word, opens, |_, _, _, _| {})
    }

    pub fn working(&self, counts: &Counts, word: &str, opens: bool) -> Vec<Guess> {
        let mut guesses = Vec::new();
        self.climb(counts, word, opens, |clue, tally, weight, distribution| {
            let rungs = (0..counts.tags.len()).map(|tag| tally.rung(tag as u16, weight)).collect();
            guesses.push(Guess {
                clue: clue.name(&counts.tags),
                rungs,
                probabilities: distribution.to_vec(),
            });
        });
        guesses
    }
}
