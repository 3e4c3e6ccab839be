// The dial. Its needle points the way that the digits' tops do.

const DIAL_RADIUS = 78;
const KEY_DEGREES = 5;

class Dial {
  // The dial turns `most` degrees each way, and the sources reach `trained`.
  // `tilt()` says where it stands, which may be a frame ahead of where it is drawn.
  constructor(parent, { most, trained }, { tilt, turn, release }) {
    const box = add(parent, "div", { className: "dial" });
    const svg = addShape(box, "svg", { viewBox: "-105 -102 210 180", "aria-hidden": true });
    const rim = (degrees) => turned([0, -DIAL_RADIUS], degrees);
    const arc = (degrees) => `M${rim(degrees)}A${DIAL_RADIUS},${DIAL_RADIUS} 0 1 1 ${rim(-degrees)}`;
    addShape(svg, "path", { class: "beyond", d: arc(most) });
    addShape(svg, "path", { class: "trained", d: arc(trained) });
    this.needle = addShape(svg, "path", { class: "needle", d: `M0,-50V${-DIAL_RADIUS}` });
    this.reading = addShape(svg, "text", { class: "reading" });
    this.caption = addShape(svg, "text", { y: 24 });

    const follow = (event) => {
      const [x, y] = pointIn(svg, event);
      turn(clamp(Math.round((Math.atan2(-x, -y) * 180) / Math.PI), -most, most));
    };
    const nudge = ([across, up]) => turn(clamp(tilt() - KEY_DEGREES * (across + up), -most, most));
    this.knob = addHandle(box, "Turn the digits", { press: follow, move: follow, nudge, release });
    setAttributes(this.knob, { role: "slider", "aria-valuemin": -most, "aria-valuemax": most });
    // A mouse may take the dial anywhere. A finger takes the knob, so that a swipe still scrolls.
    svg.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse") return;
      event.preventDefault();
      this.knob.dispatchEvent(new PointerEvent(event.type, event));
    });
  }

  draw(tilt, caption) {
    const [x, y] = turned([0, -DIAL_RADIUS], tilt);
    moveHandle(this.knob, [x + 105, y + 102]);
    setAttributes(this.knob, { "aria-valuenow": -tilt, "aria-valuetext": tiltInWords(tilt) });
    this.needle.setAttribute("transform", `rotate(${-tilt})`);
    setText(this.reading, tiltInWords(tilt));
    setText(this.caption, caption);
  }
}
