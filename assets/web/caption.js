// A line of text that follows a player.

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
