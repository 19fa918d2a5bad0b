# Tables, verdicts, chapters and the page.


rule gather:
    input:
        job("gather", lambda scope, table: dict(name=table, parts=plan.parts(scope, table))),
    output:
        "{scope}/tables/{table}.csv",
    log:
        "{scope}/logs/gather/{table}.log",
    wildcard_constraints:
        table="(?!claims|cost)[a-z_]+",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule judge_claims:
    input:
        job("judge_claims", lambda scope: arguments.judge_claims(plan, scope)),
    output:
        "{scope}/tables/claims.csv",
    log:
        "{scope}/logs/judge_claims.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule chapter:
    input:
        job("chapter", lambda scope, chapter: chapters.arguments(plan, scope, chapter, HOME)),
    output:
        "{scope}/chapters/{chapter}.ipynb",
    log:
        "{scope}/logs/chapter/{chapter}.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule report:
    input:
        job(
            "report",
            lambda scope: dict(
                study=str(plan.root),
                chapters=chapters.contents(plan, scope),
                template=Source(HOME / "workflow/report/page.html"),
                style=Source(HOME / "workflow/report/style.css"),
            ),
        ),
    output:
        "{scope}/report.html",
        "{scope}/tables/cost.csv",
    log:
        "{scope}/logs/report.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU


rule illustrate:
    input:
        job("illustrate", lambda _: arguments.illustrate(plan)),
    output:
        plan.root / "extended/samples.png",
    log:
        plan.root / "extended/logs/illustrate.log",
    conda:
        ENVIRONMENT
    shell:
        ON_CPU
