"""A model in the languages of other programs. Each writer yields lines, for people to read too."""
