"""A study's own choice of questionnaires: their files, their page, their answers and their scores."""
