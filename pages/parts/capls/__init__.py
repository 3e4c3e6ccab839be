"""The tabs of the CAPLS page that have controls of their own."""
