"""The stages of workflow/rules/data.smk."""
