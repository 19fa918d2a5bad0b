"""How jobs run under Snakemake: each is known by its content, and is computed once."""
