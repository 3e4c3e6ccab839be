"""Which method will work at a new site, judged by holding out whole source domains."""
