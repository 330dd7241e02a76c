"""The stages that order words: by tours, by beams, and by moving phrases afterwards."""
