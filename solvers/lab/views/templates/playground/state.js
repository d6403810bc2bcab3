// All that the visitor has chosen or typed, as text. The tab keeps it through a reload, and the
// browser for the next visit. Their own `code` is the same in every tab. A link's code is
// `foreignCode`, which only its tab keeps.
const STARTER = byId("code").defaultValue;
const state = { ...site.defaults, cells: "", ignore_words: "", code: STARTER, foreignCode: "" };
const codeKey = () => (state.foreignCode ? "foreignCode" : "code");

// A browser may refuse any use of its storage. The page then works without.
function withStorage(name, use) {
  try {
    return use(window[name]);
  } catch {
    return null;
  }
}

const STORES = { code: ["localStorage"], foreignCode: ["sessionStorage"] };
const storesOf = (key) => STORES[key] ?? ["sessionStorage", "localStorage"];

function keep(changes, stores) {
  Object.assign(state, changes);
  for (const [key, value] of Object.entries(changes)) {
    for (const name of stores ?? storesOf(key)) withStorage(name, (store) => store.setItem(`sudoku-solvers ${key}`, value));
  }
  dispatchEvent(new Event("statechange"));
  // The address no longer says what is here, and a reload must not go back to it.
  if (location.hash) history.replaceState(null, "", location.pathname);
}

// A link that acts on this page, and leads nowhere.
const onLink = (id, action) => (byId(id).onclick = (event) => (event.preventDefault(), action()));

function linkToThis() {
  const { text, cells, ignore_words, solvers } = state;
  const code = usesCode() ? state[codeKey()] : "";
  const fields = Object.entries({ text, cells, ignore_words, code, solvers }).filter(([, value]) => value);
  return `${location.href.split("#")[0]}#${new URLSearchParams(fields)}`;
}

for (const key in state) {
  const kept = storesOf(key).map((name) => withStorage(name, (store) => store.getItem(`sudoku-solvers ${key}`)));
  state[key] = kept.find((value) => value !== null) ?? state[key];
}
const linked = new URLSearchParams(location.hash.slice(1));
if (linked.has("text")) {
  const field = (key) => linked.get(key) ?? site.defaults[key] ?? "";
  const foreignCode = field("code") === state.code ? "" : field("code");
  keep({ text: field("text"), cells: field("cells"), ignore_words: field("ignore_words"), solvers: field("solvers"), foreignCode }, ["sessionStorage"]);
}
addEventListener("hashchange", () => location.reload());
