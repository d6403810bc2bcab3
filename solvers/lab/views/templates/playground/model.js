// "The model in your code". Only Run runs that code, and only in the visitor's own Python.
const hasOwnModel = () => state.text.trim() === site.ownModel;
const usesCode = () => hasOwnModel() || chosenSolvers().includes("mine");

function awaitOwnModel() {
  for (const id of ["board", "clear", "words"]) byId(id).hidden = true;
  byId("about").textContent = "";
  tell("Define `model` in the editor, and press Run.");
}

// From here on it is plain data, so every solver gets the same model, even one that is made at random.
async function readOwnModel(ask, code) {
  const puzzle = { text: String(await ask(theirs, "Running your code…", "stated", code)) };
  const found = await ask(ours, "Reading…", "read", puzzle, chosenSolvers());
  if (hasOwnModel()) {
    byId("about").textContent = withAim(found.about, found.problem);
    tell("");
    takeFitted(found);
  }
  return [puzzle, found];
}
