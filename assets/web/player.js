// The player: moves every chart of its name through their frames, all in the browser.
// The server hears of the position only with an action on the page, and just ahead of it.

const ACTIONS = ["pointerdown", "click", "keydown"];
const TAKES_ARROWS = "input:not([type=radio], [type=checkbox]), textarea, [role=slider], [role=grid], .zsda-chart[tabindex], .zsda-live";
const CHOICES = "[role=tab], [role=radiogroup]";

// By name, and kept while a player is off the page: the last order obeyed, the step that is
// wanted, the frame on show, and the position as an address gives it.
const places = (window.zsdaPlayers ??= {});

class Player {
  constructor(root) {
    this.root = root;
    this.slider = root.querySelector("input");
    this.playButton = root.querySelector("[name=play]");
    this.actions = {
      first: () => this.jump(0),
      back: () => this.jump(this.place.frame - 1),
      play: () => (this.timer ? this.jump(this.place.frame) : this.play()),
      next: () => this.jump(this.wantedFrame + 1),
      last: () => this.jump(this.finalFrame),
    };
    for (const [name, act] of Object.entries(this.actions)) {
      root.querySelector(`[name=${name}]`).onclick = act;
    }
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.stop = new AbortController();
    for (const type of ACTIONS) {
      document.addEventListener(type, (event) => this.watch(event), { capture: true, signal: this.stop.signal });
    }
  }

  get place() {
    return places[this.data.name];
  }

  // The last frame that there will be. Those after the last caption are still being computed.
  get finalFrame() {
    return (this.data.count - 1) * this.data.framesAStep;
  }

  get wantedFrame() {
    // An address rounds the position to two decimals.
    const frame = Math.ceil((this.place.wanted - 0.01) * this.data.framesAStep);
    return Math.max(0, Math.min(frame, this.finalFrame));
  }

  update(data, send) {
    [this.data, this.send] = [data, send];
    if (this.place?.order !== data.order) {
      this.pause();
      const wanted = data.position ?? Infinity;
      places[data.name] = { order: data.order, wanted, reported: wanted };
    }
    this.slider.max = data.captions.length - 1;
    this.show();
  }

  show() {
    const { place, data } = this;
    place.frame = Math.min(this.wantedFrame, data.captions.length - 1);
    place.text = place.wanted === Infinity ? "" : String(Math.min(place.wanted, data.count - 1));
    this.slider.value = place.frame;
    this.slider.setAttribute("aria-valuetext", data.captions[place.frame]);
    this.root.querySelector("output").textContent = data.captions[place.frame];
    // The controls paint first, and a burst of moves costs the charts one redraw.
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => window.dispatchEvent(new Event("zsda-frame")));
  }

  go(frame) {
    const step = Math.max(0, Math.min(frame, this.finalFrame)) / this.data.framesAStep;
    this.place.wanted = Number(step.toFixed(2));
    this.show();
  }

  jump(frame) {
    this.pause();
    this.go(frame);
  }

  play() {
    this.pause();
    this.playButton.setAttribute("aria-label", "Pause");
    const advance = (frame) => {
      if (frame >= this.finalFrame) return this.jump(frame);
      this.go(Math.min(frame, this.data.captions.length - 1));
      this.timer = setTimeout(() => advance(this.place.frame + 1), this.data.interval);
    };
    advance(this.place.frame >= this.finalFrame ? 0 : this.place.frame + 1);
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.playButton.setAttribute("aria-label", "Play");
  }

  report() {
    const { place } = this;
    if (place.reported === place.wanted) return;
    place.reported = place.wanted;
    this.send("report", { order: place.order, position: place.wanted });
  }

  // Sees each click and key before the page does.
  watch(event) {
    if (!this.root.isConnected) return;
    if (event.type === "pointerdown" || event.key === "Tab") window.zsdaByPointer = event.key !== "Tab";
    const step = { ArrowLeft: this.actions.back, ArrowRight: this.actions.next }[event.key];
    // Whoever reached a row of choices by the keyboard needs the arrows to move along it.
    const taken = event.target.closest?.(window.zsdaByPointer ? TAKES_ARROWS : `${TAKES_ARROWS}, ${CHOICES}`);
    const isMine = this.root.clientWidth && (event.target.closest?.(".zsda-player") ?? this.root) === this.root;
    if (step && isMine && !taken && !event.altKey && !event.metaKey) {
      event.preventDefault();
      event.stopPropagation();
      step();
    } else if (!this.root.contains(event.target)) {
      this.report();
    }
  }

  close() {
    this.pause();
    this.stop.abort();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".zsda-player");
  const player = (root.player ??= new Player(root));
  player.update(data, setStateValue);
  return () => setTimeout(() => root.isConnected || player.close());
}
