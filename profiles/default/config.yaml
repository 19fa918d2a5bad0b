# Snakemake reads this by itself, as it sits beside the Snakefile.
cores: all # the rules need a number, even for --unlock
resources: [gpu=1] # one job at a time on the card; CPU jobs ask for none
scheduler: greedy # needs no solver, whose binary fails on Apple silicon
quiet: [host] # no banner
ignore-incomplete: true # outputs are checked by their content
