//! The whole names by which fields are known.

use super::{Branches, Field};

/// Whole names, without spaces, plurals and the words "use case".
pub const NAMES: &[(Field, &str)] = &[
    (Field::Id, "id|identifier|number|no|code|uniqueid"),
    (Field::Name, "|name|title|idname|nameid|idtitle"),
    (
        Field::System,
        "system|scope|designscope|product|softwaresystem|systemunderdesign|application|business|company|organisation\
        |organization|coveredentity|controller",
    ),
    (
        Field::PrimaryActor,
        "primaryactor|mainactor|initiatingactor|initiator|primaryactorgoal|principalactor|primeactor|primaryuser",
    ),
    (Field::Actors, "actor|user|who|participatingactor|participant|role|actorinvolved|involvedactor"),
    (Field::OtherActors, "secondaryactor|supportingactor|otheractor|offstageactor|externalactor"),
    (Field::Level, "level|goallevel"),
    (Field::Description, "description|briefdescription|shortdescription|brief|summary|overview|narrative"),
    (Field::Trigger, "trigger|triggerevent|triggeringevent|startevent|initiatingevent"),
    (
        Field::Precondition,
        "precondition|entrycondition|entrycriteria|condition|prerequisite|startcondition|initialcondition\
        |beforewestart|beforeyoustart|preconditionassumption|assumptionprecondition",
    ),
    (
        Field::Postcondition,
        "postcondition|successguarantee|guarantee|successendcondition|successfulendcondition|exitcondition\
        |exitcriteria|successoutcome|goalresult|result|outcome|endcondition|successpostcondition|postconditionsuccess\
        |successfulpostcondition|successcondition|successguaranteepostcondition|expectedresult|expectedoutcome|whathappenafter|endstate|endresult",
    ),
    (Field::Includes, "include|included|inclusion|dependency"),
    (Field::Extends, "extend"),
    (
        Field::Main { named: true },
        "mss|flowevent|eventflow|courseevent|sequenceevent|flowactivity|activityflow|flowaction|stepbystep\
        |stepbystepdescription|stepbystepoutline|whatnormallyhappen",
    ),
    (
        Field::Main { named: false },
        "step|flow|scenario|workflow|procedure|sequence|process|interaction|scenariostep|detailedstep|userflow\
        |systemflow|operationalflow|interactionflow|dialog|dialogue|path|simpleflow|detailedflow|flowdescription|processflow\
        |userstep|stepperformed|descriptionstep|stepdescription|scenariodescription|sequenceaction|sequencestep|actionsequence\
        |sequenceinteraction|flowstep|processstep|actionstep|workflowstep|scenarioflow|courseaction|stepinvolved|whathappen",
    ),
    (
        Field::Branches { kind: Branches::Alternatives, plural: true },
        "whatif|whatelsecanhappen|otherthingthatmighthappen|subvariation|otherflow|otherscenario|specialcase\
        |deviation",
    ),
    (
        Field::Branches { kind: Branches::Exceptions, plural: true },
        "whatcangowrong|whatcouldgowrong|thingthatcangowrong|ifsomethingbreak|ifsomethinggoewrong\
        |whenthinggowrong|possibleproblem|potentialproblem|errorstate|negativeflow|negativescenario|failedscenario\
        |failuremode",
    ),
    (Field::Branches { kind: Branches::Subflows, plural: true }, "subflow|subscenario"),
    (
        Field::Other,
        "goal|goalincontext|purpose|context|contextuse|background|characteristicinformation|stakeholder\
        |stakeholderinterest|priority|frequency|frequencyuse|frequencyoccurrence|businessrule|rule|specialrequirement\
        |nonfunctionalrequirement|nonfunctionalconstraint|qualityrequirement|requirement|relatedrequirement|constraint\
        |assumption|note|noteissue|issue|openissue|comment|remark|status|author|createdby|datecreated|version|date\
        |schedule|duedate|reference|related|relatedusecase|extensionpoint|minimalguarantee|minimumguarantee|failedendcondition\
        |failureendcondition|failurepostcondition|postconditionfailure|failureguarantee|datainput|dataoutput|input\
        |output|otherinformation|relatedinformation|technologydatavariationlist|technologydatavariation|sequencediagram\
        |activitydiagram|diagram|acceptancecriteria|miscellaneous|generalization|crossreference|testdata|mockup|wireframe\
        |wireframemockup|screenshot|featurefile|functionpoint|revisionhistory|nfr|resultingevent\
        |minimalpostcondition|failedpostcondition|conclusion|otherstakeholdertheirgoal",
    ),
];

/// The commonest names in other languages. With them a use case is found, and its steps then count as unread.
pub const FOREIGN_NAMES: &[(Field, &str)] = &[
    (Field::Name, "anwendungsfall|casodeuso|casoduso|cad'utilisation|ユースケース|ユースケース名|用例名称"),
    (Field::Actors, "akteur|akteure|hauptakteur|actore|actorprincipal|acteur|ator|atore|attore|attori|アクター|参与者"),
    (
        Field::Precondition,
        "vorbedingung|vorbedingungen|precondición|precondicione|précondition|précondiçõe|precondizioni|事前条件|前置条件",
    ),
    (
        Field::Postcondition,
        "nachbedingung|nachbedingungen|postcondición|postcondicione|pócondiçõe|postcondizioni|事後条件|后置条件",
    ),
    (
        Field::Main { named: true },
        "ablauf|hauptablauf|standardablauf|normalablauf|hauptszenario|flujoprincipal|flujobásico|flujonormal\
        |escenarioprincipal|scénarionominal|scénarioprincipal|fluxoprincipal|fluxobásico|flussoprincipale\
        |scenarioprincipale|hoofdscenario|scenariuszgłówny|scenariuszpodstawowy|основнойсценарий|основнойпоток\
        |基本フロー|メインフロー|基本系列|基本流程|主流程",
    ),
    (
        Field::Branches { kind: Branches::Alternatives, plural: true },
        "erweiterungen|alternativablauf|alternativabläufe|alternativeabläufe|ausnahmen|flujoalternativo|excepcione\
        |scénarioalternatif|fluxoalternativo|exceçõe|flussialternativi|scenariuszealternatywne|代替フロー|例外フロー\
        |代替系列|备选流程|异常流程",
    ),
];
