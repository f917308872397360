"""The weekly report: what is counted, what is said of it, how it is drawn, and when it is posted."""
