// Making elements. Text goes in as text, never as HTML.

// A new element at the end of `parent`, as in add(root, "button", { textContent: "Undo" }).
const add = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));

// Cut at each **, every second piece is the one to stress.
function withBold(text) {
  const bold = (textContent) => Object.assign(document.createElement("strong"), { textContent });
  return text.split("**").map((piece, place) => (place % 2 ? bold(piece) : piece));
}
