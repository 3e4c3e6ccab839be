// Keeps the address bar in step with the settings. Streamlit's own way adds a history entry for
// each change, which would make the Back button useless.

export default function ({ data }) {
  const url = new URL(window.location.href);
  if (data.whole) url.search = "";
  for (const [name, values] of Object.entries(data.settings)) {
    url.searchParams.delete(name);
    for (const value of values) url.searchParams.append(name, value);
  }
  window.history.replaceState(window.history.state, "", url);
}
