"""What each mark does, where one is at fault, and which ones a sketch needs."""
