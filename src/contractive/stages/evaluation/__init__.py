"""The stages of workflow/rules/evaluation.smk."""
