//! Seeded damage to valid inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};
use std::{env, fs};

use fastrand::Rng;

const ODDITIES: &str = "é|İ|ß|日本|👩‍💻|\u{a0}|\u{301}|\u{feff}|\u{2028}|“|’|—|½|٣|\r|\t|\n|\n\n|\n  |\"|'|\\|(|)|[|]|{|}|<|>|&|#|*|\
    ,|.|:|-|?|$|=|/|0|-1|4294967295|18446744073709551616|1e999";

/// Gives `read` damaged copies of the samples, and keeps the first on which it panics in a file.
pub fn for_mutants(name: &str, cases: usize, samples: &[impl AsRef<str>], read: impl Fn(&str)) {
    let setting = |variable| env::var(variable).ok().map(|value| value.parse::<u64>().unwrap());
    let mut random = Rng::with_seed(setting("ABIDE_SEED").unwrap_or(1));
    let end = setting("ABIDE_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let samples: Vec<_> = samples.iter().map(|sample| tokens(sample.as_ref())).collect();
    let mut done = 0;
    while end.map_or(done < cases, |end| Instant::now() < end) {
        let text = mutant(&samples, &mut random);
        if catch_unwind(AssertUnwindSafe(|| read(&text))).is_err() {
            let file = format!("{}/{name}.mutant", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&file, text).unwrap();
            panic!("case {done} failed, and is kept in {file}");
        }
        done += 1;
    }
    println!("{name}: {done} cases");
}

/// Words, and each other character alone.
fn tokens(text: &str) -> Vec<&str> {
    let is_mark = |sign: char| !sign.is_alphanumeric() && sign != '_';
    let pieces = text.split_inclusive(is_mark).map(|piece| piece.split_at(piece.trim_end_matches(is_mark).len()));
    pieces.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty()).collect()
}

fn mutant(samples: &[Vec<&str>], random: &mut Rng) -> String {
    let oddities: Vec<&str> = ODDITIES.split('|').collect();
    let sample = &samples[random.usize(..samples.len())];
    let mut text = sample.clone();
    for _ in 0..random.usize(1..=4) {
        let donor = if random.bool() { sample } else { &samples[random.usize(..samples.len())] };
        let (here, there) = (stretch(&text, random), stretch(donor, random));
        let oddity = oddities[random.usize(..oddities.len())];
        match random.u8(..12) {
            0 => text.truncate(here.start),
            1 | 2 => drop(text.drain(here)),
            3 | 4 => text.insert(here.start, oddity),
            5 => drop(text.splice(here, [oddity])),
            6 => drop(text.splice(here.start..here.start, donor[there].repeat(random.usize(1..20)))),
            7 | 8 => drop(text.splice(here.start..here.start, donor[there].iter().copied())),
            _ => drop(text.splice(here, donor[there].iter().copied())),
        }
    }
    text.concat()
}

/// A few tokens, a whole line, or what stands in quotes. The last two often leave a text well formed.
fn stretch(text: &[&str], random: &mut Rng) -> std::ops::Range<usize> {
    let at = random.usize(..=text.len());
    let next = |from: usize, wanted: &str| (from..text.len()).find(|&at| text[at] == wanted);
    let line = || next(at, "\n").and_then(|start| Some(start..next(start + 1, "\n")?));
    let value = || next(next(at, "=")?, "\"").and_then(|quote| Some(quote + 1..next(quote + 1, "\"")?));
    let whole = match random.u8(..3) {
        0 => line(),
        1 => value(),
        _ => None,
    };
    whole.unwrap_or_else(|| at..text.len().min(at + random.usize(1..4)))
}
