"""Predictors that put vectors to work: tags, duplicate pairs and students' success."""
