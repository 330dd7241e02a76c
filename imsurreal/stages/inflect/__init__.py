"""The stages that inflect: letter by letter, or by choosing among whole words."""
