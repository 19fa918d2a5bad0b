name: contractive
channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch=2.13.0 # conda takes a CUDA build only where it finds a card
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
