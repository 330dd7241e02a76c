"""The compiled search core, built from csrc/: arrays in, arrays out."""
