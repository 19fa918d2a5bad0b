"""The stages of workflow/rules/models.smk."""
