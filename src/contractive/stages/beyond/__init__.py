"""The stages of workflow/rules/beyond.smk."""
