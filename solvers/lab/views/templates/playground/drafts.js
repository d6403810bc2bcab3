// Nothing that a visitor typed is lost. Each stretch of typing is a draft, under a key of its own
// in the browser's storage, so that no tab can write over another's.
const MOST_LOST = 10; // characters that one edit may remove from a draft, rather than start a new one
const MOST_RUBBED_OUT = 40; // and that many small ones may remove between them
let isUnsaved = false;

function lengthRemoved(before, after) {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

class Drafts {
  key = null; // of the draft that is being typed
  fullest = null; // that draft at its longest

  // `isOurs` tells what the page has anyway, such as an example.
  constructor(kind, isOurs) {
    Object.assign(this, { prefix: `sudoku-solvers draft of ${kind} `, isOurs });
  }

  // The latest first, and each text once.
  all() {
    const entries = withStorage("localStorage", (store) => Object.entries(store).filter(([key]) => key.startsWith(this.prefix)).map(([, text]) => JSON.parse(text)));
    const latestFirst = (entries ?? []).sort((a, b) => b.time - a.time);
    const texts = latestFirst.map(({ value }) => JSON.stringify(value));
    return latestFirst.filter(({ value }, index) => !this.isOurs(value) && texts.indexOf(texts[index]) === index);
  }

  record(before, after) {
    const length = (value) => JSON.stringify(value).length;
    if (!this.key || lengthRemoved(JSON.stringify(before), JSON.stringify(after)) > MOST_LOST) this.setAside(before);
    else if (length(this.fullest) - length(after) > MOST_RUBBED_OUT) this.setAside(this.fullest);
    if (!this.key || length(after) >= length(this.fullest)) this.fullest = after;
    this.write(after, Date.now());
  }

  // Keep it as it is. What is typed next is a new draft.
  setAside(value) {
    this.key = null;
    if (!this.all().some((draft) => JSON.stringify(draft.value) === JSON.stringify(value))) this.write(value, Date.now() - 1);
    this.key = null;
  }

  write(value, time) {
    if (this.isOurs(value)) return;
    this.key ??= this.prefix + Math.random();
    isUnsaved = !withStorage("localStorage", (store) => (store.setItem(this.key, JSON.stringify({ time, value })), true));
    byId("unsaved").hidden = !isUnsaved;
  }
}

const when = (time) => new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" });
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
