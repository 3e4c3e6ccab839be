// What a visitor drags. It belongs to the browser, and the server hears of it when the hand lets go.

const KEYS_REST_MS = 350;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// A setting of a few numbers, or null; or, with no `limits`, a drawing. All parts of a page that name it see the same value.
class Dragged {
  // `setting` is Python's `Dragged`, with the `value` that the link has and the last release `heard`.
  // `send` tells the server, or else the address, of a release. In the app it sets the part's state,
  // which goes along with every later click, so that a quick next click cannot wipe it out.
  constructor(setting, send) {
    [this.setting, this.send] = [setting, send];
    this.shared = (window.zsdaDragged ??= {})[setting.name] ??= {};
    // A reply to an earlier release must not pull back what has moved on since.
    const isCurrent = !this.shared.isHeld && (setting.heard ?? 0) >= (this.shared.sent ?? 0);
    if (isCurrent) this.set(setting.value);
  }

  get value() {
    return this.shared.value;
  }

  get isHeld() {
    return Boolean(this.shared.isHeld);
  }

  // To four digits, as a link has it, so that the link gives just the picture that was seen.
  set(numbers) {
    const fit = (number, i) => clamp(Number(number.toPrecision(4)), ...this.setting.limits[i]);
    this.shared.value = this.setting.limits ? numbers && numbers.map(fit) : numbers;
    window.dispatchEvent(new CustomEvent("zsda-drag", { detail: this.setting.name }));
  }

  move(numbers) {
    this.shared.isHeld = true;
    this.set(numbers);
  }

  release(numbers = this.value) {
    this.shared.isHeld = false;
    this.shared.sent = Math.max(Date.now(), (this.shared.sent ?? 0) + 1);
    this.set(numbers);
    const { message = "release", session } = this.setting;
    this.send(message, { session, number: this.shared.sent, value: this.value });
  }

  // For a part that leaves the page, whose last release may never be answered.
  forget() {
    this.shared.isHeld = this.shared.sent = undefined;
  }
}

// Makes `element` a handle or a pad for mouse, touch and keys. A swipe anywhere else still scrolls.
// `press(event)` and `move(event)` follow a pointer, `nudge([across, up])` follows the arrow keys,
// and `release()` comes when the pointer lifts or the keys have rested. Each may be left out.
function grip(element, { press, move, nudge, release }) {
  let pointer;
  element.classList.add("zsda-grip");
  element.addEventListener("pointerdown", (event) => {
    if (event.button || pointer !== undefined) return;
    event.preventDefault();
    element.setPointerCapture((pointer = event.pointerId));
    element.focus({ preventScroll: true, focusVisible: false });
    press?.(event);
  });
  element.addEventListener("pointermove", (event) => event.pointerId === pointer && move?.(event));
  for (const type of ["pointerup", "pointercancel"]) {
    element.addEventListener(type, (event) => {
      if (event.pointerId !== pointer) return;
      pointer = undefined;
      release?.();
    });
  }
  if (nudge) followKeys(element, { nudge, release });
}

function followKeys(element, { nudge, release }) {
  let resting, isNudged;
  element.tabIndex = 0;
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey || event.target !== element) return;
    event.preventDefault();
    clearTimeout(resting);
    isNudged = true;
    nudge(ARROWS[event.key]);
  });
  const letGo = () => {
    if (isNudged) release?.();
    isNudged = false;
  };
  element.addEventListener("keyup", () => {
    clearTimeout(resting);
    resting = setTimeout(letGo, KEYS_REST_MS);
  });
  element.addEventListener("blur", letGo);
}

// A round handle over a picture. Place it with `moveHandle`, in pixels of `parent`.
function addHandle(parent, label, actions) {
  const handle = add(parent, "div", { className: "zsda-handle", title: label });
  grip(handle, actions);
  if (actions.nudge) Object.assign(handle, { role: "application", ariaLabel: `${label}, or press the arrow keys` });
  return handle;
}

const moveHandle = (handle, [left, top]) => (handle.style.translate = `${left}px ${top}px`);
