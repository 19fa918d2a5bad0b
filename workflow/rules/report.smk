# Tables, verdicts, chapters and the page: the paper's, and those in the scope `extended/`.


ruleorder: average_seeds > gather


rule gather:
    """One table for every seed, from the rows that the jobs leave under parts/<table>/."""
    input:
        parts=lambda w: [path for _, path in plan.parts(w.scope, w.table)],
    output:
        table=STUDY / "{scope}tables/{folder}{table}.csv",
    log:
        STUDY / "{scope}logs/gather/{folder}{table}.log",
    wildcard_constraints:
        folder="|seeds/",
        table="(?!claims|cost)[a-z_]+",
    localrule: True
    params:
        name="{table}",
        labels=lambda w: [labels for labels, _ in plan.parts(w.scope, w.table)],
    run:
        stage(jobid)


rule average_seeds:
    """Tables 1, 2 and 3, as means over the training seeds."""
    input:
        by_seed=STUDY / "tables/seeds/{table}.csv",
    output:
        table=STUDY / "tables/{table}.csv",
    log:
        STUDY / "logs/average_seeds/{table}.log",
    wildcard_constraints:
        table="|".join(AVERAGED),
    localrule: True
    params:
        name="{table}",
    run:
        stage(jobid)


rule judge_claims:
    """The verdict on each claim, from the tables alone."""
    input:
        unpack(lambda w: plan.evidence(w.scope)),
    output:
        verdicts=STUDY / "{scope}tables/claims.csv",
    log:
        STUDY / "{scope}logs/judge_claims.log",
    localrule: True
    params:
        rules=plan.study.verdicts,
    run:
        stage(jobid)


rule chapter:
    """One notebook, run on the results that study/chapters.py lists for it."""
    input:
        notebook=HOME / "notebooks/{chapter}.ipynb",
        results=lambda w: [*chapters.files(plan, **w).values()],
    output:
        executed=STUDY / "{scope}chapters/{chapter}.ipynb",
    log:
        STUDY / "{scope}logs/chapter/{chapter}.log",
    params:
        parameters=lambda w: chapters.parameters(plan, **w),
        uses=[QUOTED],
    run:
        stage(jobid)


rule report:
    """The chapters as one page, with what every job behind it cost."""
    input:
        chapters=lambda w: chapters.contents(plan, w.scope),
        template=[HOME / "workflow/report" / name for name in ("page.html", "style.css", "page.js")],
        settings=STUDY / "settings.json",
    output:
        page=STUDY / "{scope}report.html",
        cost=STUDY / "{scope}tables/cost.csv",
    log:
        STUDY / "{scope}logs/report.log",
    localrule: True
    params:
        subject=lambda wildcards: plan.subject,
        history=HISTORY,
    run:
        stage(jobid)


rule record_study:
    """The whole config, as it was validated, and what each chapter reads."""
    output:
        settings=STUDY / "settings.json",
        index=STUDY / "chapters/index.json",
    log:
        STUDY / "logs/record_study.log",
    localrule: True
    params:
        config=plan.study,
        chapters=lambda wildcards: chapters.index(plan),
    run:
        stage(jobid)


rule illustrate:
    """The README's picture."""
    input:
        data=plan.repeated.data,
        samples=lambda w: [*plan.illustrated(w.scope).values()],
    output:
        picture=STUDY / "{scope}samples.png",
    log:
        STUDY / "{scope}logs/illustrate.log",
    localrule: True
    params:
        names=lambda w: [*plan.illustrated(w.scope)],
    run:
        stage(jobid)
