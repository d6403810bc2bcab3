// "Your solver": a text area with line numbers, which keeps Python's indentation.
const editor = byId("code");
const lineCount = () => editor.value.split("\n").length;
let indents = false; // whether Tab does; not for someone who is only tabbing through the page

const FORWARD = byId("second-starter").textContent.trimStart();
const codeNow = () => ({ code: state[codeKey()], isForeign: Boolean(state.foreignCode) });
const codeDrafts = new Drafts("code", ({ code }) => [STARTER, FORWARD].includes(code) || !code.trim());

function showCode() {
  if ((editor.value || "\n") !== state[codeKey()]) editor.value = state[codeKey()];
  numberLines();
  const drafts = codeDrafts.all().filter(({ value }) => value.code !== state[codeKey()]);
  const lines = new Set(editor.value.split("\n"));
  const differing = (code) => code.split("\n").find((line) => !lines.has(line))?.trim().slice(0, 50) ?? "fewer lines";
  const label = ({ time, value }) => `${when(time)}${value.isForeign ? ", from a link" : ""}: ${differing(value.code)}`;
  byId("earlier").replaceChildren(new Option("Your earlier code…", ""), ...drafts.map((draft) => new Option(label(draft), JSON.stringify(draft.value))));
  byId("earlier").hidden = !drafts.length;
}

function openCode({ code, isForeign }) {
  const restarts = isForeign || state.foreignCode;
  codeDrafts.setAside({ code: state.code, isForeign: false }); // which a link's code may be hiding
  codeDrafts.setAside(codeNow());
  keep(isForeign ? { foreignCode: code } : { code, foreignCode: "" });
  showCode();
  if (restarts) location.reload(); // so that nothing of a link's code lives on in Python
}

function numberLines(atFault = 0) {
  byId("lines").replaceChildren(...Array.from({ length: lineCount() }, (_, index) => made("div", { className: index + 1 === atFault ? "at-fault" : "" }, index + 1)));
  editor.rows = lineCount() + 1;
  byId("lines").querySelector(".at-fault")?.scrollIntoView({ block: "center" });
}

// Unlike setting the value, this can be undone with Ctrl+Z.
const type = (text) => document.execCommand("insertText", false, text);

function indent(outwards) {
  const { value, selectionStart: start, selectionEnd: end } = editor;
  if (start === end && !outwards) return type("    ");
  const first = value.slice(0, start).lastIndexOf("\n") + 1;
  const last = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
  const shifted = value.slice(first, last).replace(outwards ? /^ {1,4}/gm : /^(?=.)/gm, outwards ? "" : "    ");
  editor.setSelectionRange(first, last);
  type(shifted);
  editor.setSelectionRange(start === end ? first + shifted.search(/\S|$/) : first, first + (start === end ? shifted.search(/\S|$/) : shifted.length));
}

editor.onkeydown = (event) => {
  if (event.key === "Tab" && indents) indent(event.shiftKey);
  else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
    const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
    type(`\n${line.match(/^ */)[0]}${line.endsWith(":") ? "    " : ""}`);
  } else {
    if (!["Tab", "Shift"].includes(event.key)) indents = event.key !== "Escape";
    return;
  }
  event.preventDefault();
};
editor.onblur = () => (indents = false);
editor.onclick = () => (indents = true);
// A link's code never becomes the visitor's own unasked, even when all of it is deleted.
editor.oninput = () => {
  const before = codeNow();
  keep({ [codeKey()]: editor.value || "\n" });
  codeDrafts.record(before, codeNow());
  showCode();
};
byId("download").onclick = (event) => (event.target.href = URL.createObjectURL(new Blob([editor.value])));
onLink("reset", () => openCode({ code: STARTER, isForeign: false }));
onLink("forward", () => openCode({ code: FORWARD, isForeign: false }));
byId("earlier").onchange = (event) => openCode(JSON.parse(event.target.value));
onLink("own", () => openCode({ code: state.code, isForeign: false }));
onLink("adopt", () => openCode({ code: state.foreignCode, isForeign: false }));
addEventListener("storage", ({ key, newValue }) => {
  if (key === "sudoku-solvers code" && newValue !== null) {
    [state.code, codeDrafts.key] = [newValue, null];
    dispatchEvent(new Event("statechange"));
  }
  showCode();
});
showCode();
