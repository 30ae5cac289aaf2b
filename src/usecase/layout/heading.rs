//! Recognises the lines that give a document its structure: titles of use cases, and names of fields.

use crate::usecase::field::Field;
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::label::Label;
use crate::usecase::words::{Words, trim_joints};

/// A line that names a field, and perhaps gives its value.
pub struct FieldLine {
    pub field: Field,
    /// The "A" of "Alternative flow A".
    pub tag: Option<Label>,
    pub value: Option<Block>,
}

impl FieldLine {
    pub fn read(block: &Block) -> Option<Self> {
        let text = block.text.as_str();
        // A numbered line is a step, unless its type says otherwise or it holds nothing but a name.
        let numbered = block.label().is_some() && block.rank() == Rank::Text && block.lead == 0;
        let is_apart = |at: usize, dash: &str| text[..at].ends_with(' ') && text[at + dash.len()..].starts_with(' ');
        let mut signs = text.match_indices([':', '：', '-', '–', '—']);
        // The dash in "02 - Exceptions" only sets the number off.
        let start =
            if block.label().is_some_and(|label| label.is_numeric()) { text.len() - block.body().len() } else { 0 };
        let is_joint = |&(at, sign): &(usize, &str)| at >= start && (matches!(sign, ":" | "：") || is_apart(at, sign));
        let joint = signs.find(is_joint).map(|(at, _)| at);
        let cuts = joint.into_iter().chain((block.lead > 0).then_some(block.lead)).chain([text.len()]);
        let line = cuts
            .filter(|&cut| cut > 0)
            .find_map(|cut| Self::cut(block, cut))
            .or_else(|| Self::tagged(block))
            .or_else(|| Self::prefixed(block))?;
        let stands_alone = block.rank() == Rank::Text && block.lead == 0 && !text.contains([':', '：']);
        let is_everyday_word = !line.field.is_flow() && (block.bullet || text.ends_with('.') || line.value.is_some());
        let is_section = matches!(line.field, Field::Precondition | Field::Postcondition) && line.value.is_none();
        // "Precondition - She has a card" is no sentence.
        let opens_with = |starts: &[&str]| starts.iter().any(|start| block.body().to_lowercase().starts_with(start));
        let is_jargon = match line.field {
            Field::Precondition | Field::Postcondition => opens_with(&["pre", "post"]),
            Field::PrimaryActor | Field::Actors => {
                opens_with(&["primary", "participating", "actors "]) || text.eq_ignore_ascii_case("actors")
            }
            _ => opens_with(&["stakeholders "]),
        };
        let is_condition = matches!(line.field, Field::Precondition | Field::Postcondition) && is_jargon;
        let could_be_step = numbered && !line.field.names_flow() && !is_condition;
        let could_be_step = could_be_step && (line.value.is_some() || line.field == Field::Name);

        let could_be_prose = stands_alone && is_everyday_word && !is_section && !is_jargon;
        (!could_be_prose && !could_be_step).then_some(line)
    }

    fn cut(block: &Block, at: usize) -> Option<Self> {
        let (name, value) = block.text.split_at(at);
        let value = value.trim_start_matches([':', '：', ' ', '-', '–', '—', '.']);
        let is_normal = name.eq_ignore_ascii_case("normal")
            && (block.text[at..].starts_with(':') || block.bullet && value.is_empty() || block.rank() < Rank::Text);
        // "B. Main flow"
        let lettered = Label::split(name).filter(|(label, _)| label.is_simple() && !label.is_numeric());
        let name = lettered.map_or(name, |(_, name)| name);
        let field = Field::named(name).or(is_normal.then_some(Field::Main { named: true }))?;
        let is_one_branch = matches!(field, Field::Branches { plural: false, .. }) && value.is_empty();
        let value = occasion_in_brackets(name).filter(|_| is_one_branch).unwrap_or(value);
        // In "Normal flow - 1.a", the label only numbers the flow.
        let is_number = field == (Field::Main { named: true }) && Label::parse(value).is_some_and(|it| it.is_keyed());
        Some(Self { field, tag: None, value: (!value.is_empty() && !is_number).then(|| block.with_text(value)) })
    }

    /// "UC3 Main flow", but not the title "UC3 Notes".
    fn prefixed(block: &Block) -> Option<Self> {
        const ENDINGS: &str = "flow|flows|scenario|steps|actors|extensions|preconditions|postconditions";
        let title = opens_with_any(&block.text, &["uc"]).then(|| Title::read(&block.text)).filter(|it| it.explicit)?;
        let words = Words::new(&title.name);
        let field = Field::named(&title.name).filter(|_| words.is(words.len().saturating_sub(1), ENDINGS))?;
        Some(Self { field, tag: None, value: None })
    }

    /// "Alternative flow A: ...", "Exception 2 ...", "Alternative1 - ...".
    fn tagged(block: &Block) -> Option<Self> {
        const MOST_WORDS: usize = 5;
        let body = block.body();
        if !opens_with_any(body, &["alt", "exce", "exte", "err", "vari", "sub", "flow", "scenario", "path", "second"]) {
            return None;
        }
        let words = Words::new(body);
        let glued = body.find(|sign: char| sign.is_ascii_digit()).filter(|&at| at < words.offset(MOST_WORDS));
        let cuts = (1..MOST_WORDS.min(words.len())).rev().map(|at| words.offset(at)).chain(glued);
        cuts.into_iter().find_map(|cut| {
            let field = Field::named(&body[..cut]).filter(|field| field.names_flow())?;
            let rest = body[cut..].trim_start_matches('#');
            let numbered = Words::new(rest);
            let rest = numbered
                .phrase(0, "no|nr|number ?.")
                .filter(|&at| Label::cited(&numbered, at).is_some())
                .map_or(rest, |at| numbered.from(at));
            let first = Words::new(rest);
            let tag = Label::parse(first.written(0)).filter(|tag| tag.has_number() || first.is_capitalised(0));
            let is_title = block.rank() < Rank::Text || !first.is_word(1) || first.is_capitalised(1);
            let ends_in_flow = Words::new(&body[..cut]).has("flow|course|path|scenario");
            let is_heading = ends_in_flow && !block.bullet && block.label().is_none() && !body.ends_with('.');
            let names_occasion = is_heading && matches!(field, Field::Branches { .. }) && first.is(0, "when|if|for");
            let names_step = first.phrase(0, "at|for|to|in step").is_some();
            let value = if tag.is_some() { first.from(1) } else { rest };
            let value = (!value.is_empty()).then(|| block.with_text(value));
            ((tag.is_some() && is_title) || names_step || names_occasion).then_some(Self { field, tag, value })
        })
    }
}

/// The identifier and name in a line that may be the title of a use case.
#[derive(Default)]
pub struct Title {
    pub id: Option<String>,
    pub name: String,
    /// The line says that it is one.
    pub explicit: bool,
}

impl Title {
    pub fn read(text: &str) -> Self {
        let text = Label::split(text).filter(|(label, _)| label.is_numeric()).map_or(text, |(_, rest)| rest);
        let words = Words::new(text);
        let start = (0..words.len()).find(|&at| words.is_word(at)).unwrap_or(0);
        let glued = ["usecase", "use_case"].iter().find_map(|said| words.lower(start).strip_prefix(said));
        let glued = glued.filter(|number| is_identifier(number));
        if let Some(number) = glued {
            let id = Some(format!("UC{}", number.trim_start_matches(['-', '_'])));
            return Self { id, name: words.from(start + 1).to_owned(), explicit: true };
        }
        let bracketed = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
        if let Some((name, id)) =
            bracketed.filter(|(_, id)| id.starts_with("UC") && is_identifier(id) && !id.contains(' '))
        {
            return Self { id: Some(id.to_owned()), name: name.to_owned(), explicit: false };
        }
        let said = words.any_phrase(start, &["use case", "use-case|usecase", "uc"]);
        if let Some((name, id)) = bracketed.filter(|(_, id)| said.is_none() && !id.contains('('))
            && let Self { id: id @ Some(_), name: rest, explicit: true } = Self::read(id)
            && rest.is_empty()
        {
            return Self { id, name: name.to_owned(), explicit: true };
        }
        let after =
            said.map_or(start, |at| words.skip(at, "specification|description|spec|narrative|example|scenario"));
        let first = words.skip(after, ":|-|#|[|(|.");
        let first = if words.phrase(first, "uc").is_some() && is_identifier(words.lower(first + 1)) {
            first + 1
        } else {
            first
        };
        let word = words.written(first);
        let is_number = word.starts_with(|sign: char| sign.is_ascii_digit());
        let id = match is_identifier(word) {
            true if is_number => said.map(|_| format!("UC{word}")),
            true => Some(word.to_owned()),
            false => None,
        };
        let name = if id.is_some() {
            words.from(first + 1)
        } else if said.is_some() {
            words.from(after)
        } else {
            text
        };
        // "Use case 1, UC1 - Log in"
        let name = id.as_deref().and_then(|id| name.strip_prefix(id)).unwrap_or(name);
        let has_own_id = id.as_ref().is_some_and(|id| id.to_lowercase().starts_with("uc"));
        let explicit =
            has_own_id || (said.is_some() && (id.is_some() || words.is(after, ":|-")) && !words.ends_at(after));
        let name = if said.is_some() && !explicit { text } else { name };
        Self { id, name: trim_joints(name).trim_end_matches('.').to_owned(), explicit }
    }

    /// Whether a block opens a use case, rather than mentioning one.
    pub fn opens_use_case(block: &Block) -> bool {
        const LONGEST: usize = 160;
        let is_listed = block.bullet || block.label().is_some_and(|label| label.parts.len() == 1);
        let stands_out = block.rank() < Rank::Text || block.lead > 0;
        let says_so = || Words::new(block.body()).any_phrase(0, &["use case :", "use-case|usecase :"]).is_some();
        let is_link = !block.links.is_empty() && !matches!(block.style, Style::Heading(_));
        block.text.len() <= LONGEST
            && !is_link
            && (opens_with_any(&block.text, &["uc", "use"]) || block.text.ends_with(')') && !is_listed)
            && Self::read(&block.text).explicit
            && FieldLine::prefixed(block).is_none()
            && (stands_out || says_so() || (!is_listed && !block.text.ends_with('.')))
    }
}

/// The "No boat" of "Alternative flow (No boat)", but not "(if any)" or another name for the field.
fn occasion_in_brackets(name: &str) -> Option<&str> {
    const MOST_WORDS: usize = 7;
    let (_, inside) = name.trim_end_matches([':', ' ']).strip_suffix(')')?.split_once('(')?;
    let words = Words::new(inside);
    let is_remark =
        words.has("optional|any|applicable|needed|necessary|flow|flows|scenario|scenarios") || words.is(0, "or|what");
    ((2..=MOST_WORDS).contains(&words.len()) && !is_remark && Field::named(inside).is_none()).then_some(inside)
}

/// A cheap test that spares most lines of a document the full one.
fn opens_with_any(text: &str, cues: &[&str]) -> bool {
    const OPENING: usize = 32;
    let opening = text[..text.floor_char_boundary(OPENING)].to_ascii_lowercase();
    cues.iter().any(|cue| opening.contains(cue))
}

/// "UC-3", "C03", "14": a short word with a digit.
fn is_identifier(word: &str) -> bool {
    let letters = word.chars().take_while(|sign| sign.is_alphabetic()).count();
    word.contains(|sign: char| sign.is_ascii_digit()) && letters <= 5
}
