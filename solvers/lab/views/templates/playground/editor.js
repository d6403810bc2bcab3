// "Your solver": a text area with line numbers, which keeps Python's indentation.
const editor = byId("code");
const lineCount = () => editor.value.split("\n").length;
let indents = false; // whether Tab does; not for someone who is only tabbing through the page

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
editor.oninput = () => {
  // A link's code must never become the visitor's own, even when all of it is deleted.
  keep({ [codeKey()]: editor.value || "\n" });
  numberLines();
};
byId("download").onclick = (event) => (event.target.href = URL.createObjectURL(new Blob([editor.value])));
byId("reset").onclick = (event) => {
  event.preventDefault();
  if (editor.value === STARTER || !confirm("Replace this code with best cell?")) return;
  editor.focus();
  editor.select();
  type(STARTER);
};
byId("own").onclick = (event) => {
  event.preventDefault();
  keep({ foreignCode: "" });
  location.reload(); // so that nothing of the link's code lives on in Python
};
editor.value = state[codeKey()];
byId("foreign").hidden = !state.foreignCode;
numberLines();
