//! Rewrites a table as the lines that would say the same: fields with their values, and numbered steps.

use itertools::Itertools;

use super::writer::LEVEL;
use super::{Block, Style};
use crate::usecase::field::{Field, is_blank};
use crate::usecase::label::Label;
use crate::usecase::words::{Words, compact, is_among};

pub type Cell = Vec<Block>;
pub type Row = Vec<Cell>;

/// What a column of a step table holds.
#[derive(Clone, PartialEq)]
enum Column {
    Number,
    /// The name of whoever acts.
    Who,
    Action,
    /// The actions of the party in the heading.
    Party(String),
    Condition,
    /// Notes and data, which go in brackets after their step.
    Aside,
}

const STEP_COLUMNS: [Column; 2] = [Column::Number, Column::Action];
const NUMBERS: &str = "|no|nr|num|number|step|steps|stepno|stepnumber|id|seq|ref|atstep|sno|srno|branchpoint";
const ACTIONS: &str = "action|actions|description|activity|event|events|branchingaction|details|stepdescription\
    |handling|response|resolution|behaviour|behavior|result|outcome|flow|interaction|expectedresult|what|whathappens|task";
const CONDITIONS: &str =
    "condition|conditions|trigger|when|cause|situation|exception|error|alternative|scenario|case|problem";
const DOINGS: &str = "action|actions|response|responses|reaction|step|steps|input|intention|responsibility|does";
const CAPTIONS: &str =
    "|field|item|name|value|description|content|details|detail|element|attribute|property|section|aspect|information";
const REJOINS: &str = "return|returnto|returnsto|rejoin|rejoinat|rejoinsat|resume|resumeat|resumesat|goto|next";
pub const PARTIES: &str = "actor|user|system";
const ASIDES: &str = "note|notes|comment|comments|remark|remarks|data|screen|rules|businessrules|reference";

pub fn flatten(mut rows: Vec<Row>) -> Vec<Block> {
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    if is_catalogue(&rows) {
        let fields = rows[1..].iter().flat_map(|row| rows[0].iter().zip(row));
        return fields.flat_map(|(name, value)| key(name).into_iter().chain(value.iter().cloned())).collect();
    }
    let names_field = |row: &Row| row.first().and_then(field_of).is_some();
    let has_fields = rows.iter().skip(1).any(names_field) || (rows.len() == 1 && names_field(&rows[0]));
    let (mut blocks, mut columns, mut expects_heading) = (Vec::<Block>::new(), Vec::new(), !has_fields);
    for (at, row) in rows.iter().enumerate() {
        let is_caption = |cell| is_among(&compact(&text(cell)), CAPTIONS);
        if at == 0 && has_fields && row.iter().all(is_caption) {
            continue;
        }
        let steps_follow = rows.get(at + 1).is_some_and(|next| !names_field(next));
        let field = field_of(&row[0]);
        let is_heading = |cells: &[Cell]| steps_follow && is_heading(cells);
        let names_flow = field.is_some_and(Field::names_flow);
        if expects_heading && !names_flow && is_heading(row) {
            (columns, expects_heading) = (columns_of(row), false);
        } else if at == 0 && expects_heading && is_heading(row) && heads_conditions(field, rows.get(1)) {
            blocks
                .extend(key(&row[0]).map(|key| Block { text: format!("{}s", key.text.trim_end_matches('s')), ..key }));
            columns = [Column::Condition].into_iter().chain(columns_of(&row[1..])).collect();
            expects_heading = false;
        } else if field == Some(Field::Description) && row.len() > 2 && columns_of(&row[1..]) == STEP_COLUMNS {
            // Cockburn's table heads the main flow "Description".
            blocks.extend(key(&row[0]).map(|key| Block { text: "Main flow".to_owned(), ..key }));
            columns = [Column::Aside].into_iter().chain(STEP_COLUMNS).collect();
        } else if field.is_some() || (has_fields && is_unknown_key(row, &columns)) {
            blocks.extend(key(&row[0]));
            let opens_flow = field.is_some_and(Field::is_flow);
            columns.clear();
            if field == Some(Field::Main { named: false })
                && is_heading(row)
                && columns_of(row).contains(&Column::Action)
            {
                columns = columns_of(row);
            } else if opens_flow && is_heading(&row[1..]) {
                columns = [Column::Aside].into_iter().chain(columns_of(&row[1..])).collect();
            } else if opens_flow {
                blocks.extend(steps(&row[1..], &[]));
            } else {
                blocks.extend(values(&row[1..]));
            }
            expects_heading = opens_flow && row[1..].iter().all(Vec::is_empty);
        } else {
            let mut lines = steps(row, &columns);
            // A step that is too long for its row may run on in the next.
            let follows_step =
                columns.is_empty() && blocks.last().is_some_and(|last| last.wrapped || last.label().is_some());
            if let Some(first) = lines.first_mut().filter(|_| follows_step && row[0].is_empty()) {
                first.wrapped = first.label().is_none() && !first.bullet && !first.text.starts_with(char::is_uppercase);
            }
            blocks.extend(lines);
            expects_heading &= row[1..].iter().all(Vec::is_empty);
        }
    }
    blocks
}

fn text(cell: &Cell) -> String {
    cell.iter().map(|block| &block.text).join(" ")
}

fn field_of(cell: &Cell) -> Option<Field> {
    Field::named(&text(cell))
}

fn key(cell: &Cell) -> Option<Block> {
    Some(Block { style: Style::Key, ..Block::new(text(cell), cell.first()?.location.clone()) })
}

/// One use case a row, with the fields as columns.
fn is_catalogue(rows: &[Row]) -> bool {
    let fields: Vec<Field> = rows.first().into_iter().flatten().filter_map(field_of).collect();
    // A test plan has a column of steps too, but no actors.
    let has_actors = fields.iter().any(|field| matches!(field, Field::PrimaryActor | Field::Actors));
    let is_named = fields.iter().any(|field| matches!(field, Field::Id | Field::Name)) && fields.len() > 3;
    let is_flow = |field: &Field| matches!(field, Field::Main { named } if *named || has_actors && is_named);
    let is_numbers = |row: &Row| {
        row.iter().zip(&rows[0]).any(|(cell, name)| {
            field_of(name) == Some(Field::Main { named: false }) && Label::parse(&text(cell)).is_some()
        })
    };
    // "Use case" heads the titles, and not the name beside it, if the cell below is no field.
    let has_titles = rows.len() > 1
        && rows[0].first().is_some_and(|name| compact(&text(name)) == "usecase")
        && rows[1..].iter().all(|row| row.first().and_then(field_of).is_none())
        && fields.iter().any(|field| matches!(field, Field::Main { .. }));
    rows.len() > 1 && (has_titles || fields.len() > 2 && fields.iter().any(is_flow)) && !is_numbers(&rows[1])
}

/// Whether "Exception" heads a column with the condition of each.
fn heads_conditions(field: Option<Field>, below: Option<&Row>) -> bool {
    let condition = below.and_then(|row| row.first()).map(text);
    matches!(field, Some(Field::Branches { .. }))
        && condition
            .is_some_and(|it| Label::split(&it).map_or(it.as_str(), |(_, rest)| rest).contains(char::is_alphabetic))
}

fn is_unknown_key(row: &Row, columns: &[Column]) -> bool {
    let name = text(&row[0]);
    let in_step_table = columns.first().is_some_and(|column| *column != Column::Aside);
    row.len() > 1 && !name.is_empty() && !in_step_table && Label::split(&name).is_none()
}

/// A row may hold a second field beside the first.
fn values(cells: &[Cell]) -> Vec<Block> {
    match cells {
        [value, name, other] if field_of(name).is_some() => {
            [value.clone(), Vec::from_iter(key(name)), other.clone()].concat()
        }
        _ => cells.concat(),
    }
}

fn is_heading(cells: &[Cell]) -> bool {
    const MOST_WORDS: usize = 4;
    let is_caption = |name: String| {
        (name.split(' ').count() <= MOST_WORDS || party_after_noun(&name).is_some()) && Label::split(&name).is_none()
    };
    cells.iter().filter(|cell| !cell.is_empty()).count() > 1 && cells.iter().map(text).all(is_caption)
}

/// The "clerk" of "Actions performed by the clerk".
fn party_after_noun(heading: &str) -> Option<&str> {
    const MOST_WORDS: usize = 3;
    let words = Words::new(heading);
    let party = words.phrase(1, "?performed|taken|made by|from|of ?the").filter(|_| words.is(0, DOINGS))?;
    (party < words.len() && words.len() - party <= MOST_WORDS).then(|| words.from(party))
}

fn columns_of(cells: &[Cell]) -> Vec<Column> {
    let names: Vec<String> = cells.iter().map(|cell| compact(&text(cell))).collect();
    let has_actions = names.iter().any(|name| is_among(name, ACTIONS));
    let column = |(name, cell): (&String, &Cell)| match name {
        name if is_among(name, NUMBERS) => Column::Number,
        name if has_actions && is_among(name, "actor|who|role|by|performer|performedby|actorsystem") => Column::Who,
        name if is_among(name, ACTIONS) => Column::Action,
        name if is_among(name, CONDITIONS) => Column::Condition,
        name if is_among(name, ASIDES) => Column::Aside,
        _ => {
            let name = text(cell);
            let words = Words::new(&name);
            let party = words.before(words.position(1..words.len(), DOINGS).unwrap_or(words.len()));
            let party = party_after_noun(&name).unwrap_or(party);
            Column::Party(party.trim_end_matches("'s").to_owned())
        }
    };
    names.iter().zip(cells).map(column).collect()
}

fn steps(cells: &[Cell], columns: &[Column]) -> Vec<Block> {
    let (mut numbers, mut who, mut blocks) = (Vec::new(), None, Vec::new());
    let (mut indent, mut asides, mut is_column_of_numbers) = (0, Vec::new(), false);
    let mut rejoin = None;
    let condition = columns.iter().position(|column| *column == Column::Condition);
    for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let content = text(cell);
        let number = Label::split(&content).filter(|(_, rest)| rest.is_empty());
        match (columns.get(at), number) {
            (Some(Column::Aside), _) if at > 0 => asides.extend(Some(content).filter(|it| !is_blank(it))),
            (Some(Column::Party(name)), Some((step, _))) if is_among(&compact(name), REJOINS) => {
                rejoin = Some(Block { indent, ..cell[0].with_text(&format!("Go to step {step}.")) });
            }
            // In a table of errors, a code is neither a step nor the number of one.
            (Some(Column::Party(_)), number)
                if condition.is_some_and(|condition| at < condition || number.is_some()) =>
            {
                asides.push(content);
            }
            _ if cell.len() > 1 && cell.iter().all(|line| line.label().is_some() && line.body().is_empty()) => {
                numbers.extend(cell.iter().filter_map(Block::label));
                is_column_of_numbers = true;
            }
            (Some(Column::Who), _) => who = Some(content),
            (_, Some((number, _))) => numbers.push(number),
            (column, None) => {
                let role = if let Some(Column::Party(party)) = column { Some(party.clone()) } else { None };
                // A cell may bring its own heading.
                let (role, cell) = match cell.as_slice() {
                    [name, rest @ ..] if !rest.is_empty() && is_among(&compact(&name.text), PARTIES) => {
                        (Some(name.text.trim_end_matches(':').to_owned()), rest)
                    }
                    all => (role, all),
                };
                let first = blocks.len();
                for block in cell {
                    let role = block.role.clone().or_else(|| role.clone());
                    blocks.push(Block { role, indent: block.indent + indent, ..block.clone() });
                }
                // Each cell is a step of its own, whether or not it has a number.
                blocks[first].bullet |= !columns.is_empty();
                indent += if column == Some(&Column::Condition) { LEVEL } else { 0 };
            }
        }
    }
    for block in &mut blocks {
        block.role = block.role.take().or_else(|| who.clone());
    }
    interleave(&mut blocks);
    if let Some(last) = blocks.last_mut().filter(|_| !asides.is_empty()) {
        last.text = format!("{} ({}).", last.text.trim_end_matches('.'), asides.join("; ").trim_end_matches('.'));
    }
    if blocks.is_empty() {
        // A row that holds only "2a." heads the steps below it.
        let heading = |block: &&Block| block.label().is_some_and(|label| label.is_of_alternative());
        blocks.extend(cells.iter().flatten().find(heading).cloned());
    } else if is_column_of_numbers {
        number_lines(&mut blocks, &numbers);
    } else if let (Some(first), Some(number)) = (blocks.first_mut(), numbers.first()) {
        let has_condition = condition.is_some() && number.is_numeric();
        let prefix = match numbers.get(1) {
            Some(step) => format!("{number}. At step {step}, "),
            None if has_condition => format!("At step {number}, "),
            None => format!("{number}. "),
        };
        first.text.insert_str(0, &prefix);
        first.lead += if first.lead > 0 { prefix.len() } else { 0 };
    }
    blocks.extend(rejoin);
    blocks
}

/// Where each party has all its steps in one cell, their numbers give the order.
fn interleave(blocks: &mut Vec<Block>) {
    let number = |line: &Block| line.label().filter(Label::is_numeric).map(|label| label.parts);
    let mut steps: Vec<&[Block]> =
        blocks.chunk_by(|last, next| last.role == next.role && number(next).is_none()).collect();
    let are_numbered = steps.iter().all(|step| number(&step[0]).is_some());
    let is_dialogue = !blocks.iter().map(|line| &line.role).all_equal();
    if is_dialogue && are_numbered && steps.iter().map(|step| number(&step[0])).all_unique() {
        steps.sort_by_key(|step| number(&step[0]));
        let level = |step: &&[Block]| {
            let outdent = |line: &Block| Block { indent: line.indent.saturating_sub(step[0].indent), ..line.clone() };
            step.iter().map(outdent).collect_vec()
        };
        *blocks = steps.iter().flat_map(level).collect();
    }
}

/// One cell may hold several numbers, each typed level with its line in the next cell.
fn number_lines(blocks: &mut [Block], numbers: &[Label]) {
    let outer = blocks.iter().map(|block| block.indent).min().unwrap_or(0);
    let lines = blocks.iter_mut().filter(|block| block.indent == outer && block.label().is_none());
    for (line, number) in lines.zip(numbers) {
        line.text.insert_str(0, &format!("{number}. "));
        line.lead = 0;
    }
}
