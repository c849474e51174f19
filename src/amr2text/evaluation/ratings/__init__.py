"""Human evaluation: blind sheets for raters, and the figures from their ratings."""
