"""Results as printed reports, JSON, CSV, NumPy archives and figures."""
