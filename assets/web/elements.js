// Making elements. Text goes in as text, never as HTML.

// A new element at the end of `parent`, as in add(root, "button", { textContent: "Undo" }).
const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));

// Cut at each **, every second piece is the one to stress.
function withBold(text) {
  const bold = (textContent) => Object.assign(document.createElement("strong"), { textContent });
  return text.split("**").map((piece, place) => (place % 2 ? bold(piece) : piece));
}

// Hides each name that would touch an earlier one. Boxes may share 3 px of their blank top and bottom.
function hideOverlapping(names) {
  const apart = (a, b) => a.right < b.left || b.right < a.left || a.bottom - 3 < b.top || b.bottom - 3 < a.top;
  const boxes = names.map((name) => name.getBoundingClientRect());
  const taken = [];
  names.forEach((name, i) => {
    const fits = taken.every((other) => apart(boxes[i], other));
    name.style.visibility = fits ? "" : "hidden";
    if (fits) taken.push(boxes[i]);
  });
}
