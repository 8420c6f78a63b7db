"""`anywheel study report`: from a folder of results to measures.csv and report.html."""
