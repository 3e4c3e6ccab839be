// The player: moves every chart of its name through their frames, all in the browser.
// The server hears of the position only once it has come to rest.

const REST_MS = 400;
const positions = (window.zsdaPlayers ??= {});

class Player {
  constructor(root) {
    this.root = root;
    this.slider = root.querySelector("input");
    this.playButton = root.querySelector("[name=play]");
    this.stop = new AbortController();
    const actions = {
      first: () => this.jump(0),
      back: () => this.jump(this.index - 1),
      play: () => (this.timer ? this.jump(this.index) : this.play()),
      next: () => this.jump(this.index + 1),
      last: () => this.jump(Infinity),
    };
    for (const [name, act] of Object.entries(actions)) {
      root.querySelector(`[name=${name}]`).onclick = act;
    }
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    const onKey = (event) => {
      const act = { ArrowLeft: actions.back, ArrowRight: actions.next }[event.key];
      const taken = event.target.closest("input, textarea, [role=slider], [role=tab], [role=radiogroup], [role=grid]");
      if (act && !taken && !event.altKey && !event.metaKey) act();
    };
    document.addEventListener("keydown", onKey, { signal: this.stop.signal });
  }

  get last() {
    return this.data.captions.length - 1;
  }

  update(data, send) {
    // A position that this player itself reported comes back late, and must not undo newer moves.
    const ordered = !this.data || (data.position !== this.data.position && data.position !== this.sent);
    const resting = this.wanted === undefined || ordered;
    [this.data, this.send] = [data, send];
    if (resting) {
      this.pause();
      this.wanted = data.position ?? Infinity;
    }
    this.slider.max = this.last;
    this.show();
  }

  show() {
    this.index = Math.max(0, Math.min(this.wanted, this.last));
    this.slider.value = this.index;
    this.slider.setAttribute("aria-valuetext", this.data.captions[this.index]);
    this.root.querySelector("output").textContent = this.data.captions[this.index];
    positions[this.data.name] = this.index;
    // The controls paint first, and a burst of moves costs the charts one redraw.
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => window.dispatchEvent(new Event("zsda-frame")));
  }

  jump(index) {
    this.pause();
    this.wanted = Math.max(0, Math.min(index, this.last));
    this.show();
    this.report = setTimeout(() => this.send("position", (this.sent = this.index)), REST_MS);
  }

  play() {
    this.pause();
    this.playButton.setAttribute("aria-label", "Pause");
    const advance = (index) => {
      this.wanted = index;
      this.show();
      if (this.index >= this.last) return this.jump(this.last);
      this.timer = setTimeout(() => advance(this.index + 1), this.data.interval);
    };
    advance(this.index >= this.last ? 0 : this.index + 1);
    // Told once, so that the server's next order (a reset, say) differs from what it last knew.
    this.send("position", (this.sent = Math.min(this.index || 1, this.last)));
  }

  pause() {
    clearTimeout(this.report);
    this.timer = clearTimeout(this.timer);
    this.playButton.setAttribute("aria-label", "Play");
  }

  close() {
    this.pause();
    this.stop.abort();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".zsda-player");
  const player = (root.player ??= new Player(root));
  player.update(data, setTriggerValue);
  return () => setTimeout(() => root.isConnected || player.close());
}
