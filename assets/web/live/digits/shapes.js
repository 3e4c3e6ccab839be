// Angles and SVG, for all pieces of this view. A tilt is in degrees anticlockwise, and y runs down.

const tiltInWords = (tilt) => (Math.round(tilt) ? `${Math.abs(Math.round(tilt))}° ${tilt > 0 ? "left" : "right"}` : "upright");

function turned([x, y], tilt) {
  const [cos, sin] = [Math.cos((tilt * Math.PI) / 180), Math.sin((tilt * Math.PI) / 180)];
  return [x * cos + y * sin, y * cos - x * sin];
}

// The point of the segment from a to b that is nearest to p: how far along it lies, and how far off.
function nearestOnSegment([px, py], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = clamp(((px - ax) * dx + (py - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return { along, gap: Math.sqrt((px - ax - along * dx) ** 2 + (py - ay - along * dy) ** 2) };
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addShape(parent, tag, attributes = {}, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  shape.textContent = text;
  return parent.appendChild(setAttributes(shape, attributes));
}

// Where a pointer is, in an SVG element's own coordinates.
function pointIn(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

// Only a change is written, since a screen reader repeats whatever is written.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
