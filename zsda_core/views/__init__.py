"""Settings in, parts out. The app, the lessons, the site and a notebook all call these."""
