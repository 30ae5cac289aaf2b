#!/usr/bin/env python3
"""Derives words.txt, the parser's part-of-speech table, from a WordNet 3.0 database folder."""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
PERSON_FILE = 18
# noun.act, noun.cognition, noun.communication, noun.event, noun.possession and noun.process
ACT_FILES = {4, 9, 10, 11, 21, 22}
ACT_ENDING = re.compile(r"(ion|ment|al|ance|ence|ure|ery|ry|sis|age)$")
AGENT_ENDING = re.compile(r"(er|or|ant|ent|ee|ist|an)$")
PLAIN_WORD = re.compile(r"[a-z]{2,16}")

# How often a (lemma, part of speech) occurs in the texts that WordNet tagged.
Uses = Counter[tuple[str, str]]


@dataclass
class Synset:
    file: int
    words: list[str]
    # (number of the word here, offset of the verb synset, number of the word there)
    verbs: list[tuple[int, str, int]]


def records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            yield line.split(" | ")[0].split()


def synsets(path: Path) -> dict[str, Synset]:
    found: dict[str, Synset] = {}
    for fields in records(path):
        end = 4 + 2 * int(fields[3], 16)
        pointers = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
        verbs = [(int(p[3][:2], 16), p[1], int(p[3][2:], 16)) for p in pointers if p[0] == "+" and p[2] == "v"]
        found[fields[0]] = Synset(int(fields[1]), [word.split("(")[0] for word in fields[4:end:2]], verbs)
    return found


def named_verb(noun: str, senses: list[Synset], verbs: dict[str, Synset], uses: Uses) -> str | None:
    """The verb whose act the noun names: approve for approval."""
    if not ACT_ENDING.search(noun):
        return None
    votes = Counter(
        verbs[offset].words[there - 1]
        for sense in senses
        if sense.file in ACT_FILES
        for here, offset, there in sense.verbs
        if sense.words[here - 1] == noun
    )
    related = [verb for verb in votes if verb != noun and verb[:3] == noun[:3] and PLAIN_WORD.fullmatch(verb)]
    return max(related, key=lambda verb: (uses[verb, "v"], votes[verb]), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder that holds index.noun")
    wordnet: Path = parser.parse_args().wordnet

    uses: Uses = Counter()
    for key, _, count in records(wordnet / "cntlist.rev"):
        word, sense = key.split("%")
        uses[word, SENSE_KEY_PARTS[sense[0]]] += int(count)

    data = {part: synsets(wordnet / f"data.{name}") for part, name in PARTS.items()}
    codes: defaultdict[str, str] = defaultdict(str)
    named: dict[str, str] = {}
    for part, name in PARTS.items():
        for fields in records(wordnet / f"index.{name}"):
            word = fields[0]
            senses = [data[part][offset] for offset in fields[-int(fields[2]) :]]
            # Names are left out, but not adjectives such as "Swedish".
            senses = [sense for sense in senses if part == "a" or word in sense.words]
            if not senses or not PLAIN_WORD.fullmatch(word):
                continue
            codes[word] += f"{part}{min(9, int(math.log2(uses[word, part] + 1)) + min(len(senses), 4) // 2)}"
            if part == "n" and senses[0].file == PERSON_FILE:
                codes[word] += "p"
            elif part == "n" and AGENT_ENDING.search(word) and any(sense.file == PERSON_FILE for sense in senses):
                codes[word] += "q"
            if part == "n" and (verb := named_verb(word, senses, data["v"], uses)):
                named[word] = f" {verb}"

    notice = [line for line in (wordnet / "index.noun").read_text(encoding="utf-8").splitlines() if line[0] == " "]
    header = [
        "Written by tools/derive_words.py; do not edit. Sorted, and searched in place.",
        "A line is a lemma, its parts of speech (n, v, a, r), each with how common it is from 0 to 9,",
        "p if the noun is a person or q if it can be one, and the verb whose act the noun names.",
        "",
        *(line.strip().partition(" ")[2] for line in notice),
    ]
    lines = [f"# {line}".rstrip() for line in header] + [f"{w} {codes[w]}{named.get(w, '')}" for w in sorted(codes)]
    target = Path(__file__).resolve().parent.parent / "dictionaries" / "english" / "words.txt"
    target.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
