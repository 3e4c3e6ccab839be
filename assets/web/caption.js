// A line of text that follows a player.

// Cut at each **, every second piece is the one to stress.
function withBold(text) {
  const bold = (textContent) => Object.assign(document.createElement("strong"), { textContent });
  return text.split("**").map((piece, place) => (place % 2 ? bold(piece) : piece));
}

export default function ({ parentElement, data }) {
  const line = parentElement.querySelector(".zsda-caption");
  const show = () => {
    const frame = window.zsdaPlayers?.[data.name]?.frame ?? Infinity;
    const text = data.texts[Math.min(frame, data.texts.length - 1)];
    line.replaceChildren(...(data.leads ? withBold(text) : [text]));
  };
  line.classList.toggle("leads", data.leads);
  line.stop?.abort();
  const stop = (line.stop = new AbortController());
  window.addEventListener("zsda-frame", show, { signal: stop.signal });
  show();
  return () => setTimeout(() => line.isConnected || stop.abort());
}
