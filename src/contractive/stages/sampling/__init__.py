"""The stages of workflow/rules/sampling.smk."""
