"""The stages of workflow/rules/lecture.smk."""
