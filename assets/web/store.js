// Hands a live part its weights and rows. They travel apart from it, since Streamlit sends a message
// that has not changed only once: so letting go of a handle costs a few bytes, and not megabytes.

const MOST_KEPT = 8;

export default function ({ data: { digest, json } }) {
  const stored = (window.zsdaStored ??= {});
  const entry = stored[digest] ?? Promise.withResolvers();
  entry.resolve(json);
  delete stored[digest];
  stored[digest] = entry;
  for (const old of Object.keys(stored).slice(0, -MOST_KEPT)) delete stored[old];
}
