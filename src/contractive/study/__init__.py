"""What a study is made of: its config, its experiments and their jobs. None of it imports torch."""
