// Keeps the address bar in step with the settings and the players. Streamlit's own way adds a
// history entry for each change, which would make the Back button useless.

const REST_MS = 120;

class Address {
  constructor(session) {
    this.session = session;
    window.addEventListener("zsda-frame", () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.write(), REST_MS);
    });
    // After a lost connection, a run of the page shows whether the server still knows this tab.
    const app = document.querySelector("[data-test-connection-state]");
    const changed = () => app.dataset.testConnectionState === "CONNECTED" && this.send("reconnected", true);
    if (app) new MutationObserver(changed).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  update(data, send) {
    // A new session knows only the link that the tab was opened with. The address knows better.
    if (data.session !== this.session) {
      if (this.url) window.history.replaceState(window.history.state, "", this.url);
      this.data = null;
      return window.location.reload();
    }
    if (data.whole) this.send = send;
    if (data.time < this.data?.time) return;
    this.data = data;
    this.write();
  }

  write() {
    if (!this.data) return;
    const { page, pages, settings, orders } = this.data;
    const url = new URL(window.location.href);
    // A late reply may be for a page that the Back button has already left.
    const here = pages.find((name) => url.pathname.endsWith(`/${name}`)) ?? pages[0];
    if (here !== page) return;
    url.search = "";
    for (const [name, values] of Object.entries(settings)) {
      const player = window.zsdaPlayers?.[name];
      const isNewer = player && player.order === orders[name];
      for (const value of isNewer ? [player.text] : values) url.searchParams.append(name, value);
    }
    this.url = url.href;
    if (url.href !== window.location.href) window.history.replaceState(window.history.state, "", url);
  }
}

export default function ({ data, setTriggerValue }) {
  (window.zsdaAddress ??= new Address(data.session)).update(data, setTriggerValue);
}
