#!/usr/bin/env python3
"""Derives dictionaries/wordnet/ from the WordNet 3.0 database (Debian's wordnet-base).

Each table has one line per word, sorted by its bytes so that abide can search it in place:
the word, a letter for what sort of thing it names (nouns only), and related words, nearest first.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

# WordNet's lexicographer files, as the sorts that the matcher tells apart.
SORTS: dict[int, str] = {18: "h", 14: "g"} | dict.fromkeys((5, 6, 8, 13, 17, 20, 27), "t")
ABSTRACT = "a"
# Animals, food, plants and substances are never a party or data, so their relatives would only add bulk.
WITHOUT_RELATIVES = {5, 13, 17, 20, 27}
# So general that being a kind of one says nothing.
TOO_GENERAL = set(
    "entity abstraction object whole thing unit act action activity event state attribute relation group person "
    "individual someone somebody mortal soul organism being artifact artefact instrumentality communication cognition "
    "content change move make be do have get go take give put set".split()
)
MOST_RELATIVES = 6
WORD = re.compile(r"[a-z]{2,}")
PHRASAL_VERB = re.compile(r"[a-z]{2,}(_[a-z]{2,7})?")


@dataclass(frozen=True)
class Synset:
    file: int
    words: list[str]
    broader: list[str]


def entries(path: Path) -> list[list[str]]:
    """The fields of each line, without the licence that heads the file and without glosses."""
    lines = path.read_text(encoding="latin-1").splitlines()
    return [line.split("|")[0].split() for line in lines if not line.startswith(" ")]


def synsets(path: Path) -> dict[str, Synset]:
    found: dict[str, Synset] = {}
    for fields in entries(path):
        end = 4 + 2 * int(fields[3], 16)
        pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
        broader = [pointers[at + 1] for at in range(0, len(pointers), 4) if pointers[at] == "@"]
        found[fields[0]] = Synset(int(fields[1]), fields[4:end:2], broader)
    return found


def relatives(word: str, senses: list[Synset], known: dict[str, Synset], levels: int) -> list[str]:
    """Synonyms, then the first name of each broader concept."""
    related = [name for sense in senses for name in sense.words[:3]]
    level = senses
    for _ in range(levels):
        level = [known[offset] for sense in level for offset in sense.broader]
        related += [sense.words[0] for sense in level]
    useful = [name for name in dict.fromkeys(related) if name != word and name not in TOO_GENERAL and name.islower()]
    return [name.replace("_", " ") for name in useful if name.count("_") < 2][:MOST_RELATIVES]


def table(database: Path, part: str) -> str:
    known = synsets(database / f"data.{part}")
    lines: list[str] = []
    for fields in entries(database / f"index.{part}"):
        word = fields[0]
        # Senses come commonest first. One that is only written with a capital is a name.
        senses = [known[offset] for offset in fields[-int(fields[2]) :] if word in known[offset].words]
        if not senses or not (WORD if part == "noun" else PHRASAL_VERB).fullmatch(word):
            continue
        if part == "verb":
            sort, related = "", relatives(word, senses[:2], known, levels=1)
        else:
            sort = SORTS.get(senses[0].file, ABSTRACT)
            related = [] if senses[0].file in WITHOUT_RELATIVES else relatives(word, senses[:1], known, levels=2)
        lines.append(f"{word.replace('_', ' ')}\t{sort}\t{','.join(related)}\n")
    return "".join(sorted(lines))


def licence(database: Path) -> str:
    lines = (database / "data.noun").read_text(encoding="latin-1").splitlines()
    return "".join(re.sub(r"^ +\d+ ?", "", line).rstrip() + "\n" for line in lines if line.startswith(" "))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="the folder that holds data.noun and index.noun")
    database: Path = parser.parse_args().database
    folder = Path(__file__).resolve().parent.parent / "dictionaries" / "wordnet"
    files = {"nouns.tsv": table(database, "noun"), "verbs.tsv": table(database, "verb"), "LICENSE": licence(database)}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="ascii", newline="\n")


if __name__ == "__main__":
    main()
