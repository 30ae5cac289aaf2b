//! Sound and unsound models for each token rule, in the notation of `notation`.

use crate::explorer::Verdicts;

pub struct Case {
    pub rule: &'static str,
    pub model: &'static str,
    pub verdicts: Verdicts,
}

const UNSAFE: u8 = 1;
const STUCK: u8 = 2;
const IMPROPER: u8 = 4;
const DEAD: u8 = 8;
const SOUND: u8 = 0;

pub fn cases() -> impl Iterator<Item = Case> {
    RULES.iter().flat_map(|&(rule, models)| {
        models.iter().map(move |&(faults, model)| {
            let [safeness, option_to_complete, proper_completion, no_dead_activities] =
                [UNSAFE, STUCK, IMPROPER, DEAD].map(|fault| faults & fault == 0);
            Case {
                rule,
                model,
                verdicts: Verdicts { safeness, option_to_complete, proper_completion, no_dead_activities },
            }
        })
    })
}

/// A rule's name, and its models with their faults.
type Rule = (&'static str, &'static [(u8, &'static str)]);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    ("task", &[
        (SOUND, "start > A > B > end"),
        (STUCK, "start > A > B > A"),
        (DEAD, "start > A > end  B > end"),
    ]),
    ("implicit merge and split", &[
        (SOUND, "start > A > B > and1 > end  A > C > and1"),
        (SOUND, "start > A ?> B > D > end  A /> C > D"),
        (SOUND, "start > A ?> B > or1 > end  A ?> C > or1  A > D > or1"),
        (UNSAFE | IMPROPER, "start > A > B > D > end  A > C > D"),
        (IMPROPER, "start > A ?> B > end  A ?> C > end"),
        (STUCK, "start > A ?> B > and1 > end  A > C > and1"),
    ]),
    ("exclusive gateway", &[
        (SOUND, "start > xor1 > A > xor2 > end  xor1 > B > xor2 > xor1"),
        (STUCK | DEAD, "start > xor1 > A > and1 > C > end  xor1 > B > and1"),
        (STUCK, "start > xor1 > end  xor1 > xor2 > A > xor2"),
    ]),
    ("parallel gateway", &[
        (SOUND, "start > and1 > A > and2 > end  and1 > B > and2"),
        (UNSAFE | IMPROPER, "start > and1 > A > xor1 > end  and1 > B > xor1"),
        (UNSAFE | STUCK | DEAD, "start > and1 > xor1 > and2 > A > end  and1 > xor1  B > and2"),
    ]),
    ("inclusive split", &[
        (SOUND, "start > or1 > A > end1  or1 > B > end2"),
        (SOUND, "start > or1 > A > end  or1 /> B > end"),
        (SOUND, "start > or1 a> A > end1  or1 b> B > end2  or1 c> C > end3  or1 d> D > end4  or1 /> E > end1"),
        (STUCK, "start > or1 > A > and1 > end  or1 > B > and1"),
        (UNSAFE | IMPROPER, "start > or1 a> A > xor1 > end  or1 b> B > xor1"),
    ]),
    ("inclusive join", &[
        (SOUND, "start > or1 > A > or2 > end  or1 > B > or2"),
        (SOUND, "start > or1 a> or2 > end  or1 b> or2  or1 c> A > or2  or1 d> B > or2  or1 e> or2"),
        (SOUND, "start > and1 > A > or1 > end  and1 > xor1 > or1  xor1 > end2"),
        (SOUND, "start > xor0 > or1 > A > or2 > xor1 > end  or1 > B > or2  xor1 > xor0"),
        (SOUND, "start > and1 > or1 > end  and1 > A > end2  on1[host=A,timer] > or1"),
        (SOUND, "start > and1 > or1 > end  and1 > A > throw1[link=L]  catch1[link=L] > or1"),
        (SOUND, "start > and1 > or1 > end  and1 > sub1 { start1 > A > end1 } > or1"),
        // Each join waits for the token before the other.
        (STUCK | DEAD, "start > and1 > or1 > A > xor1 > end1  and1 > or2 > B > xor2 > end2  xor1 > or2  xor2 > or1"),
        (UNSAFE | IMPROPER, "start > and1 > xor1 > or1 > end  and1 > xor1  and1 > or1"),
        (UNSAFE | IMPROPER, "start > and1 > xor1 > or1 > end  and1 > xor1  and1 > or1  and1 > or1  and1 > or1"),
    ]),
    ("complex gateway", &[
        (SOUND, "start > complex1 > A > complex2 > end  complex1 > B > complex2"),
        (STUCK, "start > complex1 > A > and1 > end  complex1 > B > and1"),
    ]),
    ("event-based gateway", &[
        (SOUND, "poolP { start1 > xor1 > A > end1  xor1 > B > end1 }
                 poolQ { start2 > race1 > catch1[message] > end2  race1 > receive1 > end2 }  A ~> catch1  B ~> receive1"),
        (SOUND, "race1 > catch1[message] > A > end  race1 > catch2[timer] > B > end"),
        (SOUND, "race1[all] > catch1[message] > and1 > A > end  race1 > catch2[message] > and1"),
        (SOUND, "poolP { start1 > xor1 > A > end1  xor1 > end1 }
                 poolQ { start2 > race1 > receive1 > end2  race1 > catch1[timer] > end2  on1[host=receive1,timer] > end2 }
                 A ~> receive1"),
        (STUCK, "poolP { start1 > xor1 > A > end1  xor1 > B > end1 }
                 poolQ { start2 > xor2 > catch1[message] > end2  xor2 > receive1 > end2 }  A ~> catch1  B ~> receive1"),
        (STUCK | DEAD, "start > race1 > catch1[message] > and1 > A > end  race1 > catch2[timer] > and1"),
    ]),
    ("timer and conditional catch", &[
        (SOUND, "start > catch1[timer] > A > catch2[conditional] > end"),
        (STUCK, "start > xor1 > catch1[timer] > A > xor1"),
    ]),
    ("several start events", &[
        (SOUND, "start1 > A > end  start2[timer] > A  start3[message] > A"),
        (SOUND, "receive1[instantiate] > A > end  start1 > A"),
        (STUCK | DEAD, "start1 > and1 > A > end  start2 > and1"),
    ]),
    ("implicit start", &[
        (SOUND, "A > and1 > end  B > and1"),
        (SOUND, "start > sub1 { A > end1  on1[host=A,timer] > end1  handler1 { start1[timer] > B } } > end"),
        (UNSAFE | IMPROPER, "A > C > end  B > C"),
    ]),
    ("end and implicit end", &[
        (SOUND, "start > and1 > A  and1 > B > end1  and1 > end2"),
        (IMPROPER, "start > and1 > A > end  and1 > B > end"),
    ]),
    ("subprocess", &[
        (SOUND, "start > xor1 > sub1 { start1 > and1 > A > end1  and1 > B } > xor2 > end  xor2 > xor1"),
        (SOUND, "start > sub1 > end"),
        (UNSAFE, "start > and1 > sub1 { start1 > A > end1 }  and1 > sub1"),
        (STUCK | DEAD, "start > sub1 { start1 > xor1 > and1 > end1  xor1 > and1 } > A > end"),
    ]),
    ("call activity", &[
        (SOUND, "start > and1 > call1[calls=processX] > and2 > end  and1 > call2[calls=processX] > and2
                 processX { start1 > A > end1 }"),
        (SOUND, "start > call1[calls=missing] > call2[calls=process] > end"),
        (STUCK | DEAD, "start > call1[calls=processX] > B > end  processX { start1 > xor1 > and1 > end1  xor1 > and1 }"),
    ]),
    ("terminate", &[
        (SOUND, "start > and1 > A > end1[terminate]  and1 > sub1 { start1 > B > B }"),
        (SOUND, "start > sub1 { start1 > and1 > end1[terminate]  and1 > A > A } > B > end"),
        (STUCK, "start > and1 > sub1 { start1 > end1[terminate] }  and1 > A > A"),
        (STUCK, "poolP { start1 > and1 > end1[terminate]  and1 > A }  poolQ { start2 > B > end2 }  A ~> B"),
    ]),
    ("error", &[
        (SOUND, "start > sub1 { start1 > and1 > end1[error=E]  and1 > A > A }  on1[host=sub1,error=E] > B > end"),
        (SOUND, "start > call1[calls=processX]  on1[host=call1,error] > B > end
                 processX { start1 > sub1 { start2 > end2[error=E] }  on2[host=sub1,error=F] }"),
        (SOUND, "start > and1 > end1[error=E]  and1 > A > A"),
        (SOUND, "start > sub1 { start1 > end1[error=E]  handler1 { start2[error] > A > end2[error=E] } }
                 on1[host=sub1,error=E] > B > end"),
        (SOUND, "start > sub1 { start1 > service1 > end1 } > end  on1[host=sub1,error=E] > B > end"),
        (DEAD, "start > sub1 { start1 > A > end1 } > end  on1[host=sub1,error=E] > B > end"),
        (DEAD, "start > sub1 { start1 > end1[error=E] }  on1[host=sub1,error=E] > A > end  on2[host=sub1,error] > B > end"),
        (DEAD, "start > sub1 { start1 > end1[error=E]  handler1 { start2[error] > A } }  on1[host=sub1,error=E] > B > end"),
        (STUCK, "start > and1 > sub1 { start1 > xor1 > end1[error=E]  xor1 > end2 } > and2 > end  and1 > and2
                 on1[host=sub1,error=E] > end3"),
    ]),
    ("escalation", &[
        (SOUND, "start > sub1 { start1 > throw1[escalation=E] > A > end1 } > end  on1[host=sub1,escalation=E,keep] > B > end2"),
        (SOUND, "start > throw1[escalation=E] > A > end"),
        (SOUND, "start > throw1[escalation=E] > A > end  handler1 { start1[escalation=E,keep] > B > end1 }"),
        (DEAD, "start > sub1 { start1 > throw1[escalation=E] > A > end1 } > end  on1[host=sub1,escalation=E] > B > end"),
        (IMPROPER, "start > sub1 { start1 > end1[escalation=E] } > end  on1[host=sub1,escalation=E,keep] > end"),
    ]),
    ("boundary event", &[
        (SOUND, "start > A > end  on1[host=A,timer] > B > end  on2[host=A,error] > end"),
        (SOUND, "start > A > end  on1[host=A,timer,keep] > B > end2"),
        (SOUND, "start > sub1 { start1 > A > A  on2[host=A,timer,keep] }  on1[host=sub1,message] > end"),
        (SOUND, "poolP { start1 > xor1 > A > end1  xor1 > end1 }  poolQ { start2 > B > end2  on1[host=B,timer] > end2 }  A ~> B"),
        (IMPROPER, "start > A > end  on1[host=A,timer,keep] > B > end"),
        (STUCK, "start > and1 > A > and2 > end  and1 > and2  on1[host=A,timer] > end2"),
    ]),
    ("event subprocess", &[
        (SOUND, "start > sub1 { start1 > A > A  handler1 { start2[timer] > B > end2 } } > C > end"),
        (SOUND, "start > A > end  handler1 { start1[message,keep] > B > end1 }  handler2 { start2[error] > C > end2 }"),
        (SOUND, "start > A > end  handler1"),
        (STUCK, "start > sub1 { start1 > A > end1  handler1 { start2[timer,keep] > B > B } } > end"),
        // The first has disarmed the second, which could have freed it.
        (STUCK, "start > A > end  handler1 { start1[timer] > B > B }  handler2 { start2[message] > end2 }"),
        (DEAD, "start > catch1[timer] > end  handler1 { start1[error] > A > end1 }"),
    ]),
    ("signal", &[
        (SOUND, "poolP { start1 > end1[signal=S] }  poolQ { start2[signal=S] > A > end2 }  poolR { start3[signal=S] > B > end3 }"),
        (SOUND, "start > catch1[signal=S] > A > end"),
        (SOUND, "start > sub1 { start1 > throw1[signal=S] > catch1[timer] > catch1 }  on1[host=sub1,signal=S] > A > end"),
        // Both catchers are armed, so both fire.
        (SOUND, "start > and1 > catch1[signal=S] > and2 > A > end  and1 > catch2[signal=S] > and2  and1 > throw1[signal=S]"),
        (STUCK, "start > and1 > throw1[signal=S] > end1  and1 > B > catch1[signal=S] > A > end2"),
        (STUCK | DEAD, "start > throw1[signal=S] > catch1[signal=S] > A > end"),
        (STUCK | DEAD, "poolP { start1 > end1[signal=S] }  poolQ { start2[signal=S] > catch1[signal=S] > A > end2 }"),
    ]),
    ("link", &[
        (SOUND, "start > A > throw1[link=L]  catch1[link=L] > B > end"),
        (SOUND, "A > throw1[link,name=Next]  catch1[link,name=next] > B > end"),
        (DEAD, "start > A > throw1[link=L,name=Out]  catch1[link=M,name=In] > B > end"),
        (STUCK, "start > A > throw1[link=L]  catch1[link=L] > A"),
    ]),
    ("multiple event", &[
        (SOUND, "poolP { start1 > xor1 > A > end1  xor1 > end1 }  poolQ { start2 > catch1[message,timer] > end2 }  A ~> catch1"),
        (SOUND, "poolP { start1 > end1[message,signal=S] }  poolQ { start2[message] > A }  poolR { start3[signal=S] > B }
                 end1 ~> start2"),
        (SOUND, "poolP { start1 > throw1[signal=S] > A }  poolQ { start2[all,message,signal=S] > B > end2 }  A ~> start2"),
        (STUCK, "poolP { start1 > xor1 > A > end1  xor1 > end1 }  poolQ { start2 > catch1[all,message,timer] > end2 }  A ~> catch1"),
        (STUCK | DEAD, "poolP { start1 > xor1 > A  xor1 > B }  poolQ { start2 > catch1[all,message,message] > C }
                        A ~> catch1  B ~> catch1"),
    ]),
    ("compensation", &[
        (SOUND, "start > A > throw1[compensate] > end  on1[host=A,compensate] ..> U[undo]"),
        (SOUND, "start > sub1 { start1 > A > end1  on1[host=A,compensate] ..> U[undo] } > end[compensate]"),
        (SOUND, "start > A > B > end  on1[host=A,compensate] ..> U[undo]  handler1 { start1[timer] > end1[compensate] }"),
        (SOUND, "start > sub1 { start1 > A > end1  on1[host=A,compensate] ..> U[undo]
                                handler1 { start2[compensate] > throw1[compensate] > V > end2 } } > end[compensate]"),
        (DEAD, "start > throw1[compensate] > A > end  on1[host=A,compensate] ..> U[undo]"),
        (DEAD, "start > A > B > end[compensate=B]  on1[host=A,compensate] ..> U[undo]  on2[host=B,compensate] ..> V[undo]"),
        (DEAD, "start > call1[calls=processX] > end[compensate]  processX { start1 > A  on1[host=A,compensate] ..> U[undo] }"),
        (DEAD, "start > sub1 { start1 > A > end1[error]  on1[host=A,compensate] ..> U[undo] }  on2[host=sub1,error] > end[compensate]"),
        (STUCK | DEAD, "start > A > throw1[compensate] > B > end  on1[host=A,compensate] ..> sub1[undo] { start1 > U > U }"),
    ]),
    ("transaction", &[
        (SOUND, "start > transaction1 { start1 > A > and1 > end1[cancel]  and1 > B > B  on1[host=A,compensate] ..> U[undo] }
                 on2[host=transaction1,cancel] > C > end"),
        (DEAD, "start > transaction1 { start1 > A > end1[error]  on1[host=A,compensate] ..> U[undo] }
                on2[host=transaction1,error] > end"),
        (DEAD, "start > transaction1 { start1 > end1[cancel] } > A > end  on1[host=transaction1,cancel] > end"),
    ]),
    ("loop and multi-instance", &[
        (SOUND, "start > A[loop] > B[parallel] > sub1[sequential] { start1 > C > end1 } > end  on1[host=A,timer] > end"),
        (SOUND, "poolP { start1 > A > end1 }  poolQ { start2 > B[loop] > end2 }  A ~> B"),
        (STUCK, "poolP { start1 > sub1[while] { start3 > A > end3[error] } }  poolQ { start2 > B > end2 }  A ~> B"),
        (UNSAFE | IMPROPER, "start > and1 > A[loop] > end  and1 > A"),
    ]),
    ("ad-hoc subprocess", &[
        (SOUND, "start > adhoc1 { A  B > C > end1 } > end"),
        (STUCK, "start > adhoc1 { A  B > C > C } > end"),
    ]),
    ("message flow", &[
        (SOUND, "poolP { start1 > A > B > end1 }  poolQ { start2 > C > D > end2 }  A ~> C  D ~> B"),
        (SOUND, "poolP { start1 > A > end1 }  poolQ { start2 > B > end2 }  A ~> B  B ~> A"),
        (SOUND, "poolP { start1 > A > end1 }  poolQ { start2 > B > C > end2 }  A ~> B  C ~> A"),
        (SOUND, "poolP { start1 > xor1 > A > end1  xor1 > end1 }  poolQ { start2[message] > B > end2 }  A ~> start2"),
        (SOUND, "poolP { start1 > A > B > end1 }  poolQ { start2[message] > C > end2 }  A ~> start2  B ~> start2"),
        (SOUND, "poolP { start1 > xor1 > A  xor1 > B }  poolQ { start2 > C > end2 }  A ~> C  B ~> C"),
        (SOUND, "poolP { start1 > A > end1 }  poolQ { start2 > xor1 > B > end2 }  xor1 ~> A"),
        (STUCK | DEAD, "poolP { start1 > A > B > end1 }  poolQ { start2 > C > D > end2 }  B ~> C  D ~> A"),
        (STUCK, "poolP { start1 > xor1 > send1[message=M]  xor1 > end1 }  poolQ { start2 > receive1[message=M] > end2 }"),
        (STUCK, "poolP { start1 > xor1 > throw1  xor1 > end1 }  poolQ { start2 > catch1 > end2 }  throw1 ~> catch1"),
    ]),
    ("black-box pool", &[
        (SOUND, "poolP { start1[message] > A > catch1[message] > end1 }  poolQ ~> start1  A ~> poolQ  poolQ ~> catch1"),
        (SOUND, "poolP { start1 > A > end1 }  poolQ { start2 > B > end2 }  poolQ ~> A  B ~> poolP"),
        (STUCK | DEAD, "poolP { start1 > race1 > catch1[message] > and1 > A  race1 > catch2[message] > and1 }
                        poolQ ~> catch1  poolQ ~> catch2"),
    ]),
    ("loose ends", &[
        (SOUND, "start > xor1 > A > xor1 > ?"),
        (SOUND, "poolP { start1 > A }  poolQ { B > end2 }  poolP { A > B }"),
        (DEAD, "start > end  ? > A > end"),
        (DEAD, "start > end  on1[host=?,timer] > A > end"),
    ]),
];
