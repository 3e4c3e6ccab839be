// Runs a live part: one of the views in live/, on the weights and data that Python stored for it.
//
// A view is a class named `View`, with `constructor(root, data, part)` and `draw()`. It is drawn in
// the next frame after its setting, a player, its width or the theme has changed, or after
// `part.redraw()`. If it has a setting, `part.dragged` holds that, and `part.work` any drawing that
// the server keeps.

class LivePart {
  constructor(root) {
    this.root = root;
    this.stop = new AbortController();
    const { signal } = this.stop;
    window.addEventListener("zsda-frame", () => this.redraw(), { signal });
    window.addEventListener("zsda-drag", ({ detail }) => detail === this.dragged?.setting.name && this.redraw(), { signal });
    // The style sheet gives the colour a transition, which announces a change of theme.
    root.addEventListener("transitionend", (event) => event.target === root && this.redraw(), { signal });
    this.watcher = new ResizeObserver(() => root.clientWidth !== this.width && this.redraw());
    this.watcher.observe(root);
  }

  // `json` is large, and seldom new. `extra` is small, and may be new each time.
  update({ script, json, digest, label, dragged, work, extra }, send) {
    this.work = work && new Dragged(work, send);
    this.dragged = dragged && new Dragged(dragged, send);
    if (extra !== this.extraJson) [this.extra, this.extraJson] = [parseArrays(extra), extra];
    this.root.setAttribute("aria-label", label);
    if (json !== this.json) {
      [this.json, this.digest] = [json, digest];
      this.root.replaceChildren();
      this.view = new VIEWS[script](this.root, parseArrays(json), this);
    }
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.width = this.root.clientWidth;
      if (!this.view || !this.width) return;
      this.view.draw();
      this.root.dataset.draws = Number(this.root.dataset.draws ?? 0) + 1;
    });
  }

  close() {
    this.stop.abort();
    this.watcher.disconnect();
    this.dragged?.forget();
    this.work?.forget();
  }
}

// In the app, a part's `json` comes by a component of its own (store.js), before or after this one.
function storedJson({ json, digest }) {
  const stored = (window.zsdaStored ??= {});
  return json ?? (stored[digest] ??= Promise.withResolvers()).promise;
}

export default async function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".zsda-live");
  const part = (root.live ??= new LivePart(root));
  part.newest = data;
  root.style.minHeight = `${data.height}px`;
  const json = data.digest && data.digest === part.digest ? part.json : await storedJson(data);
  if (part.newest === data) part.update({ ...data, json }, setStateValue);
  return () => setTimeout(() => root.isConnected || part.close());
}
