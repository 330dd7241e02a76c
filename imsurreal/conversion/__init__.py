"""UD trees to shallow and deep ones, and aligning such trees with their sentences."""
