"""Data: what each domain looks like, how they differ, and the way in for a visitor's own."""

import streamlit as st

from pages.parts.common import controls, drawing, split_picker
from pages.parts.common.text import finding, note_text
from pages.parts.data import gallery, shift, summary
from zsda_core.datasets.titles import title_of
from zsda_core.figures import images
from zsda_core.readers.options import WARNING
from zsda_core.views.phrases import plain

st.title("Data")
tab, body = controls.tabs("data-tab", ["This data set", "Bring your own", "The papers' data sets"])
with body:
    if tab != "This data set":
        from pages.parts.data import importer

        (importer.upload_panel if tab == "Bring your own" else importer.download_panel)()

split = split_picker.pick(needs_labels=False)
data = split.data
in_split = {*split.targets, *split.sources}
chosen = [name for name in data.domain_names if name in in_split]
finding(
    f"**{plain(title_of(data.name))}**: {len(data.X):,} rows of {data.X.shape[1]:,} features, in "
    f"{len(data.domain_names)} domains, for {data.task}."
)
if tab == "This data set":
    summary.where_next(split)
if data.description:
    st.markdown(plain(data.description))
split_picker.warn_of_new_classes(split)
for note in data.notes:
    (st.warning if note.startswith(WARNING) else st.caption)(note_text(note))

left, right = st.columns(2)
with left:
    looks = ["Points by domain", "Points by label"]
    if images.has_images(data):
        looks.insert(0, "Images")
    look = controls.segments("Show", "look", looks, label_visibility="collapsed")
    if look == "Images":
        drawing.draw(gallery.parts(data, [*split.targets, *split.sources]))
    else:
        drawing.draw(gallery.points(data, chosen, look == "Points by domain"))
with right:
    shift.show(split, chosen)
