"""DyNet start-up, layers and encoders."""
