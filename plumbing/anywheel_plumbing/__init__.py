"""What any program needs, and is not particular to Anywheel: users' files, text, language and processes."""
