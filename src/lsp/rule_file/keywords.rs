//! The words of the rule language: where each may stand, and what it does.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Outside any declaration.
    File,
    Rule,
    Exception,
    Fact,
    /// Where a condition starts.
    Condition,
    /// Only after certain words, which `context` knows.
    Sequel,
}

use Place::{Condition, Exception, Fact, File, Rule, Sequel};

const KEYWORDS: &[(&str, &[Place], &str)] = &[
    ("regulation", &[File], "Names the regulation that this file holds."),
    ("rule", &[File], "A situation, and what must, must not or may follow it."),
    ("manual", &[File], "A provision that takes human judgement."),
    ("exception", &[File], "Lifts the rules that it names, under a citation of its own."),
    ("define", &[File], "Names a condition."),
    ("template", &[File], "Names clauses that several rules use."),
    ("fact", &[File], "Something about the business that steps seldom say, such as its legal basis."),
    ("terms", &[File], "Dictionary entries that hold for this regulation alone."),
    ("import", &[File], "Takes the definitions, templates, facts and terms of a file."),
    ("extends", &[File], "Takes everything of a regulation but its examples."),
    ("override", &[File], "Replaces a declaration that is inherited or imported."),
    ("disable", &[File], "Switches inherited rules or exceptions off."),
    ("applies if", &[File], "A condition for all the rules of the regulation."),
    ("left out article", &[File], "Lists provisions that are not covered."),
    ("example", &[File, Rule, Exception], "A small model and the verdict expected. `abide test` runs it."),
    ("summary", &[Rule, Exception, Fact], "What it says, for reports."),
    ("reading", &[Rule, Exception], "How it interprets the provision."),
    ("when", &[Rule, Exception], "The situation: a rule triggers when this act completes."),
    ("if", &[Rule], "Narrows the rule. It is tested at the trigger."),
    ("unless", &[Rule], "An exception. It is tested at the trigger."),
    ("must", &[Rule], "The act follows on every run."),
    ("must not", &[Rule], "The act never follows."),
    ("must allow", &[Rule], "Some run leads on to the act."),
    ("may", &[Rule], "A permission: some run leads on to the act."),
    ("need not", &[Rule], "An exemption: some run goes without the act."),
    ("forbidden", &[Rule], "The situation never starts."),
    ("holds", &[Rule], "A CTL formula, taken literally."),
    ("otherwise must", &[Rule], "A remedy. If it follows every breach, the verdict is compensated."),
    ("hinted by", &[Rule], "Words that raise a question where no step triggers the rule."),
    ("use", &[Rule], "Takes the clauses of a template."),
    ("lifts", &[Exception], "The rules that the exception applies to."),
    ("shown by", &[Fact], "How a model shows that the fact holds."),
    ("assume", &[Fact], "What to take the fact for if nothing tells."),
    ("ask", &[Fact], "The question to put if nothing tells and a verdict depends on it."),
    ("not", &[Condition], "The condition does not hold."),
    ("once", &[Condition], "The act has completed earlier in the run."),
    ("anywhere", &[Condition], "Some step of the model performs the act."),
    ("alongside", &[Condition], "Some step of the trigger's own use case or pool performs the act."),
    ("stated", &[Condition], "The run has passed a precondition, postcondition or branch that speaks of the term."),
    ("mentions", &[Condition], "The model's words bring the term up at all, even in a denial."),
    ("step", &[Condition], "A step by its label or id, in quotes."),
    ("read", &[Condition], "A step of an executable model reads the process variable, in quotes."),
    ("write", &[Condition], "A step of an executable model writes the process variable, in quotes."),
    ("remove", &[Condition], "A step of an executable model removes the process variable, in quotes."),
    ("marked", &[Condition], "A step that has this extension property, in quotes."),
    ("and", &[Sequel], "Both."),
    ("or", &[Sequel], "Either."),
    ("since", &[Sequel], "And none of these acts came after it."),
    ("is", &[Sequel], "What the variable stands for is of this kind."),
    ("by", &[Sequel], "Who performs the step, or the notice that extends a deadline."),
    ("allow", &[Sequel], "Some run leads on to the act."),
    ("first", &[Sequel], "The act is complete before the situation starts."),
    ("within", &[Sequel], "A deadline, counted from the trigger."),
    ("extended to", &[Sequel], "A longer deadline, for those who give notice within the first."),
    ("until", &[Sequel], "The act that ends the prohibition."),
    ("more than", &[Sequel], "How often one run may have the act."),
    ("times", &[Sequel], "Ends the limit that `more than` sets."),
    ("article", &[Sequel], "The provision, in quotes."),
    ("edition", &[Sequel], "The version of the law, in quotes."),
    ("because", &[Sequel], "The reason, for the report of coverage."),
    ("given", &[Sequel], "Sets facts for the example."),
    ("file", &[Sequel], "The example is the model in this file."),
];

pub fn at(place: Place) -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().filter(move |(_, places, _)| places.contains(&place)).map(|&(words, ..)| words)
}

/// For a whole entry, or else for the first that starts with the word.
pub fn help(word: &str) -> Option<&'static str> {
    let whole = KEYWORDS.iter().find(|(words, ..)| words.eq_ignore_ascii_case(word));
    whole.or_else(|| KEYWORDS.iter().find(|(words, ..)| starts_with(words, word))).map(|&(.., help)| help)
}

pub fn stands_at(word: &str, place: Place) -> bool {
    at(place).any(|words| starts_with(words, word))
}

/// An example may also stand inside a declaration.
pub fn opens_a_part(word: &str) -> bool {
    stands_at(word, File) && !stands_at(word, Rule)
}

fn starts_with(words: &str, word: &str) -> bool {
    words.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_keyword_of_the_grammar_is_explained() {
        let lines = include_str!("../../../grammars/rules.pest").lines();
        let of_grammar = lines.filter_map(|line| line.strip_prefix("kw_")?.split(' ').next()).chain(["and", "or"]);
        let explained = super::KEYWORDS.iter().flat_map(|(words, ..)| words.split(' '));
        assert_eq!(explained.collect::<BTreeSet<_>>(), of_grammar.collect());
    }
}
