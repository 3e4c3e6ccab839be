// A line of digits, over each network's answers. It has two halves, which stack on a phone.

const NETWORKS = { adapted: "Adapted", baseline: "Not adapted" };

class Strip {
  constructor(parent, count, title) {
    this.element = add(parent, "div", { className: "digit-strip" });
    this.element.style.setProperty("--half", count / 2);
    this.columns = [];
    for (let i = 0; i < count; i++) {
      if (i % (count / 2) === 0) {
        add(this.element, "div", { className: "half" });
        add(this.element.lastChild, "span", { className: "name", textContent: title });
        for (const [network, textContent] of Object.entries(NETWORKS)) {
          add(this.element.lastChild, "span", { className: `name ${network}`, textContent });
        }
      }
      const [place, adapted, baseline] = ["place", "answer adapted", "answer baseline"].map((className) =>
        add(this.element.lastChild, "div", { className }),
      );
      this.columns.push({ place, adapted, baseline });
    }
  }

  get places() {
    return this.columns.map(({ place }) => place);
  }

  // The style sheet marks each `verdict`: right, wrong, differs, unsure or fault.
  answer(column, network, text, verdict = "") {
    setText(this.columns[column][network], String(text));
    this.columns[column][network].dataset.verdict = verdict;
  }
}
