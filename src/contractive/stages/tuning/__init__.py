"""The stages of workflow/rules/tuning.smk."""
