"""Changing one feature of an attested clause, by the grammar that expands a sketch."""
