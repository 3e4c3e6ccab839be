// In the app, this stands before a part's own function, which is then called drawPart. The server
// leaves out a large field that it has sent to this tab before, and names it by its digest alone.
//
// A reply that another overtakes is never drawn, so the field may not have arrived. The part then
// lists it as missed. That is state, which every later run sees, and not an event, which only one
// does: the run that answers may be overtaken too.

export default function (part) {
  const held = (window.zsdaHeld ??= new Map());
  const { large, ...data } = part.data;
  const missed = [];
  for (const [field, digest] of Object.entries(large.digests)) {
    const place = `${large.key} ${field}`;
    if (field in data) held.set(place, { digest, value: data[field] });
    if (held.get(place)?.digest === digest) data[field] = held.get(place).value;
    else missed.push(digest);
  }
  return missed.length ? part.setStateValue("missed", missed) : drawPart({ ...part, data });
}
