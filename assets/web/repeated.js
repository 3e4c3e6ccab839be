// In the app, this stands before a part's own function, which is then called drawPart. The server
// leaves out a large field that it has sent to this tab before, and names it by its digest alone.

export default function (part) {
  const held = (window.zsdaHeld ??= new Map());
  const { large, ...data } = part.data;
  for (const [field, digest] of Object.entries(large.digests)) {
    const place = `${large.key} ${field}`;
    if (field in data) held.set(place, { digest, value: data[field] });
    // A reply that another overtakes is never drawn, so the field may not have arrived.
    if (held.get(place)?.digest !== digest) return part.setTriggerValue("missed", Math.random());
    data[field] = held.get(place).value;
  }
  return drawPart({ ...part, data });
}
