"""What goes along with a task as it runs: its log, and a scripted driver."""
