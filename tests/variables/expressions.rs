//! What JUEL and FEEL expressions mention.

use abide::engine::{Expression, Mention};
use abide::source::Source;
use itertools::Itertools;

fn parse(text: &str) -> Expression {
    let read = if text.starts_with('=') { Expression::zeebe } else { Expression::juel };
    read(text, Source::new("model.bpmn", "").location(0))
}

/// A guarded name ends in `?`.
const MENTIONS: [(&str, &str); 24] = [
    ("plain text", ""),
    ("Dear ${name}, #{order.total * 1.5e3} \\${escaped}", "name order"),
    ("${a gt 1 and not empty b ? c[d] : 'it\\'s ${e}'}", "a b d c"),
    ("${order ne null or notes le modulus}", "order notes modulus"),
    ("${größe + dateTime().plusDays(days)}", "größe days"),
    ("${flag ? a : now()}", "flag a"),
    ("${items.stream().filter(it -> it.price > limit)}", "limit items"),
    ("${execution.hasVariable('x') && x > y}", "Test:x x? y"),
    ("${execution.getVariable('x') == null || x.empty}", "Read{guarded:true}:x x?"),
    ("${execution.setVariable(\"x\", y)}", "y Write:x"),
    ("${execution.processInstance.removeVariable(name)}", "name Remove:*"),
    ("${runtimeService.setVariable(execution.id, 'x', 1)}", "Write:x"),
    ("${runtimeService.createMessageCorrelation('m').setVariable('x', y).correlate()}", "y"),
    ("=a.b + `first name` // comment", "a first name"),
    ("=string length(x) > 3 and list contains(xs, y)", "x xs y"),
    ("=if is defined(x) then x else get or else(y, z)", "x? x? y? z"),
    ("=x != null and x.total > 1", "x? x?"),
    ("=for line in lines, n in 1..count return line.price * n", "lines count"),
    ("=some x in xs satisfies x between low and high", "xs low high"),
    ("=orders[total > limit and item.open][1]", "total? limit? orders"),
    ("={net: gross / 2, \"tax rate\": net * rate, f: function(a) a + 1}", "gross rate"),
    ("=age in [18..limit) and date and time(due) > @\"2020-01-01\" and x instance of number", "age limit due x"),
    ("=substring(string: order, start position: 2)", "order"),
    ("=x in (> 1, < 0) or not(format)", "x format"),
];

#[test]
fn each_expression_mentions_its_variables() {
    for (text, expected) in MENTIONS {
        let expression = parse(text);
        let mentions = expression.mentions.iter().map(|mention| match mention {
            Mention::Name { name, guarded, .. } => format!("{name}{}", if *guarded { "?" } else { "" }),
            Mention::Access { name, operation, .. } => {
                format!("{operation:?}:{}", name.as_deref().unwrap_or("*")).replace(' ', "")
            }
        });
        assert_eq!((expression.fault.as_deref(), &*mentions.format(" ").to_string()), (None, expected), "{text}");
    }
}

#[test]
fn bad_syntax_says_where() {
    for (text, fault) in [
        ("${a + }", "it cannot go on with '}'"),
        ("=a +", "it ends too early"),
        ("=a == é", "it cannot go on with '= é'"),
    ] {
        assert_eq!(parse(text).fault.as_deref(), Some(fault));
    }
}

#[test]
fn deep_nesting_is_a_fault_and_no_crash() {
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(5_000), close.repeat(5_000));
    for text in [format!("={}", nested("(", ")")), format!("={}", nested("[", "")), format!("${{{}}}", nested("!", ""))]
    {
        assert!(parse(&text).fault.is_some());
    }
}
