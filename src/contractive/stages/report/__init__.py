"""The stages of workflow/rules/report.smk."""
