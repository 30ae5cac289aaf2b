"""Models and rule files of any size, in shapes that strain different parts of the checker."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

LABELS = [
    "Show privacy notice",
    "Collect customer address",
    "Check stock",
    "Ask customer for consent",
    "Send order data to the carrier",
    "Store customer record",
    "Handle the request",
    "Delete customer record",
]
TIMER = "<timerEventDefinition><timeDuration>P2D</timeDuration></timerEventDefinition>"
STEPS = [
    "The customer opens the order page.",
    "The system shows the privacy notice.",
    "The customer enters her name and address.",
    "The clerk checks the stock.",
    "The system sends her address to the carrier.",
    "The clerk looks into the matter.",
]


@dataclass
class Scope:
    """The content of a process or subprocess. All scopes of a diagram share `names`."""

    names: list[str] = field(default_factory=list)
    markup: list[str] = field(default_factory=list)

    def node(self, tag: str, attributes: str = "", inner: str = "") -> str:
        self.names.append(f"n{len(self.names)}")
        self.markup.append(f'<{tag} id="{self.names[-1]}" {attributes}>{inner}</{tag}>')
        return self.names[-1]

    def task(self, tag: str = "task") -> str:
        return self.node(tag, f'name="{LABELS[len(self.names) % 97 % len(LABELS)]}"')

    def chain(self, *nodes: str) -> str:
        for source, target in zip(nodes, nodes[1:], strict=False):
            self.node("sequenceFlow", f'sourceRef="{source}" targetRef="{target}"')
        return nodes[-1]

    def text(self) -> str:
        return "\n".join(self.markup)


Block = Callable[[Scope, str], str]


def write_diagram(folder: Path, content: str) -> None:
    namespace = "http://www.omg.org/spec/BPMN/20100524/MODEL"
    (folder / "model.bpmn").write_text(f'<definitions xmlns="{namespace}" id="model">\n{content}\n</definitions>\n')


def row(block: Block) -> Callable[[Path, int], None]:
    def write(folder: Path, size: int) -> None:
        scope = Scope()
        last = scope.node("startEvent")
        for _ in range(size):
            last = block(scope, last)
        scope.chain(last, scope.node("endEvent"))
        write_diagram(folder, f'<process id="process">{scope.text()}</process>')

    return write


def inclusive_block(scope: Scope, last: str) -> str:
    split, join = scope.node("inclusiveGateway"), scope.node("inclusiveGateway")
    scope.chain(last, split, scope.task(), join)
    return scope.chain(split, scope.task(), join)


def looping_inclusive_block(scope: Scope, last: str) -> str:
    merge, choice = scope.node("exclusiveGateway"), scope.node("exclusiveGateway")
    scope.chain(inclusive_block(scope, scope.chain(last, merge)), choice, merge)
    return choice


def nested_block(scope: Scope, last: str, depth: int = 3) -> str:
    """A subprocess with a timer on its boundary, and more of the same inside."""
    inner = Scope(scope.names)
    tail = inner.chain(inner.node("startEvent"), inner.task())
    inner.chain(nested_block(inner, tail, depth - 1) if depth > 1 else tail, inner.node("endEvent"))
    host, merge = scope.node("subProcess", "", inner.text()), scope.node("exclusiveGateway")
    scope.chain(scope.node("boundaryEvent", f'attachedToRef="{host}"', TIMER), scope.task(), merge)
    return scope.chain(last, host, merge)


def wrapped(scope: Scope, attributes: str = "", start: str = "") -> str:
    """A subprocess with one task. `start` is what its start event waits for."""
    inner = Scope(scope.names)
    inner.chain(inner.node("startEvent", "", start), inner.task(), inner.node("endEvent"))
    return scope.node("subProcess", attributes, inner.text())


def guarded_block(scope: Scope, last: str) -> str:
    """A subprocess that an event subprocess can interrupt."""
    inner = Scope(scope.names)
    inner.chain(inner.node("startEvent"), inner.task(), inner.task(), inner.node("endEvent"))
    wrapped(inner, 'triggeredByEvent="true"', "<errorEventDefinition/>")
    return scope.chain(last, scope.node("subProcess", "", inner.text()))


def reminded_block(scope: Scope, last: str) -> str:
    """A task with a timer that does not interrupt it, and whose reminder may come at any later time."""
    task = scope.task()
    timer = scope.node("boundaryEvent", f'attachedToRef="{task}" cancelActivity="false"', TIMER)
    scope.chain(timer, scope.task(), scope.node("endEvent"))
    return scope.chain(last, task)


def racing_block(scope: Scope, last: str) -> str:
    race, merge = scope.node("eventBasedGateway"), scope.node("exclusiveGateway")
    scope.chain(last, race, scope.node("intermediateCatchEvent", "", TIMER), scope.task(), merge)
    return scope.chain(race, scope.node("intermediateCatchEvent", "", "<messageEventDefinition/>"), scope.task(), merge)


def wide(block: Block) -> Callable[[Path, int], None]:
    """The blocks run side by side."""

    def write(folder: Path, size: int) -> None:
        def fan(scope: Scope, last: str) -> str:
            split, join = scope.chain(last, scope.node("parallelGateway")), scope.node("parallelGateway")
            for _ in range(size):
                scope.chain(block(scope, split), join)
            return join

        row(fan)(folder, 1)

    return write


def calls(folder: Path, size: int) -> None:
    """One process that calls another many times."""
    main = Scope()
    callee = Scope(main.names)
    callee.chain(inclusive_block(callee, callee.node("startEvent")), callee.task(), callee.node("endEvent"))
    steps = [main.node("callActivity", 'calledElement="part"') for _ in range(size)]
    main.chain(main.node("startEvent"), *steps, main.node("endEvent"))
    write_diagram(folder, f'<process id="main">{main.text()}</process><process id="part">{callee.text()}</process>')


def conversation(folder: Path, size: int) -> None:
    """Two pools that take turns to send."""
    shop = Scope()
    pools, flows = [shop, Scope(shop.names)], Scope(shop.names)
    tails = [pool.node("startEvent") for pool in pools]
    for turn in range(size):
        sender, receiver = turn % 2, 1 - turn % 2
        tails[sender] = pools[sender].chain(tails[sender], pools[sender].task("sendTask"))
        tails[receiver] = pools[receiver].chain(tails[receiver], pools[receiver].task("receiveTask"))
        flows.node("messageFlow", f'sourceRef="{tails[sender]}" targetRef="{tails[receiver]}"')
    processes = ""
    for name, pool, tail in zip(["Shop", "Customer"], pools, tails, strict=True):
        pool.chain(tail, pool.node("endEvent"))
        flows.node("participant", f'name="{name}" processRef="{name}"')
        processes += f'<process id="{name}">{pool.text()}</process>'
    write_diagram(folder, f'<collaboration id="talk">{flows.text()}</collaboration>{processes}')


def word(number: int) -> str:
    """A made-up noun for each number."""
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:04}")


def use_case(number: int, steps: list[str], before: str = "", after: str = "") -> str:
    text = f"# UC{number} Handle order {number}\n\nPrimary actor: Customer\n\n"
    text += f"Precondition: The {before} is confirmed.\n\n" if before else ""
    text += "Main flow:\n\n" + "".join(f"{at}. {step}\n" for at, step in enumerate(steps, 1)) + "\nExtensions:\n\n"
    for at in range(1, len(steps), 2):
        text += f"- {at}a. The input is invalid.\n  - {at}a1. The system shows an error.\n"
        text += f"  - {at}a2. Resume at step {min(at + 2, len(steps))}.\n"
    return text + (f"\nPostcondition: The {after} is confirmed.\n\n" if after else "\n")


def linked(providers: int) -> Callable[[Path, int], None]:
    """Use cases in stages of `providers`, any of which meets the precondition of the next stage."""

    def write(folder: Path, size: int) -> None:
        for number in range(size):
            stage = number // providers
            before = f"{word(stage)} voucher" if stage else ""
            (folder / f"uc{number:04}.md").write_text(use_case(number, STEPS, before, f"{word(stage + 1)} voucher"))

    return write


def separate(folder: Path, size: int) -> None:
    (folder / "all.md").write_text("".join(use_case(number, STEPS) for number in range(size)))


def interruptible(folder: Path, size: int) -> None:
    """Each use case has a flow that can start at any step, and a few have a step that cannot be read."""
    flow = "- *a. At any time, the customer asks for help.\n  - *a1. The clerk answers.\n  - *a2. Resume.\n"
    for number in range(size):
        steps = STEPS + ["Der Mitarbeiter gibt die Unterlagen weiter."] * (number % 5 == 0)
        text = use_case(number, steps).replace("Extensions:\n\n", f"Extensions:\n\n{flow}")
        (folder / f"uc{number:04}.md").write_text(text)


def long_use_case(folder: Path, size: int) -> None:
    (folder / "long.md").write_text(use_case(1, [STEPS[at % len(STEPS)] for at in range(size)]))


def many_recipients(folder: Path, size: int) -> None:
    """Each is another value for a rule's variable, and it is uncertain what it is."""
    steps = [f"The system sends her address to the {word(at)} agency." for at in range(size)]
    (folder / "recipients.md").write_text(use_case(1, STEPS[:3] + steps))


def many_rules(folder: Path, size: int) -> None:
    row(inclusive_block)(folder, 10)
    rules = [
        f'rule r{at} {{\n  when step "{LABELS[at % 8]}"\n  must {"not " * (at % 2)}step "{LABELS[at // 8 % 8]}"\n}}\n'
        for at in range(size)
    ]
    (folder / "own.rules").write_text("regulation own\n\n" + "\n".join(rules))


# The smaller of the two sizes that are compared.
SHAPES: dict[str, tuple[Callable[[Path, int], None], int]] = {
    "inclusive joins": (row(inclusive_block), 50),
    "inclusive joins in loops": (row(looping_inclusive_block), 50),
    "nested subprocesses": (row(nested_block), 20),
    "event subprocesses": (row(guarded_block), 20),
    "event subprocesses abreast": (wide(guarded_block), 3),
    "reminders": (row(reminded_block), 10),
    "races": (row(racing_block), 30),
    "races abreast": (wide(racing_block), 3),
    "calls": (calls, 30),
    "message flows": (conversation, 50),
    "separate use cases": (separate, 20),
    "chain of use cases": (linked(1), 20),
    "stages of 10 use cases": (linked(10), 20),
    "interruptible use cases": (interruptible, 10),
    "steps in one use case": (long_use_case, 30),
    "recipients": (many_recipients, 20),
    "rules": (many_rules, 200),
}
