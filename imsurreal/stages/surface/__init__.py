"""The stages that set capitals and spaces."""
