"""The live screens. Each paints a `Frame` on a canvas; none computes any learning."""
