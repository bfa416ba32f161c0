// Makes a text area fit for Python: line numbers, indenting, and a mark on the line of an error.
export const code = document.getElementById("code");
const gutter = document.getElementById("lines");
const INDENT = "    ";
let tabLeaves = true; // until they have clicked or typed here, and again after Esc

// Only this command changes the text in a way that the browser can undo.
export function replaceText(from, to, text) {
  code.focus();
  code.setSelectionRange(from, to);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = (at) => (at ? code.value.lastIndexOf("\n", at - 1) + 1 : 0);
const beforeCaret = () => code.value.slice(lineStart(code.selectionStart), code.selectionStart);

export function numberLines() {
  const count = code.value.split("\n").length;
  while (gutter.children.length > count) gutter.lastChild.remove();
  for (let line = gutter.children.length + 1; line <= count; line++) {
    gutter.append(Object.assign(document.createElement("span"), { textContent: line }));
  }
  gutter.scrollTop = code.scrollTop;
}

export function markLine(line) {
  gutter.querySelector(".wrong")?.classList.remove("wrong");
  const mark = gutter.children[line - 1];
  if (!mark) return;
  mark.classList.add("wrong");
  code.scrollTop = (line - 1) * mark.offsetHeight - code.clientHeight / 2;
}

function shiftLines(outwards) {
  const { selectionStart: start, selectionEnd: end, value } = code;
  const from = lineStart(start);
  const lineEnd = value.indexOf("\n", end > start ? end - 1 : end);
  const to = lineEnd < 0 ? value.length : lineEnd;
  const old = value.slice(from, to);
  const shifted = outwards ? old.replace(/^ {1,4}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (shifted === old) return;
  replaceText(from, to, shifted);
  const caret = Math.max(from, start + shifted.length - old.length);
  if (start === end) code.setSelectionRange(caret, caret);
  else code.setSelectionRange(from, from + shifted.length);
}

function newLine() {
  const before = beforeCaret();
  const deeper = /^[^#]*:\s*(#.*)?$/.test(before) ? INDENT : "";
  replaceText(code.selectionStart, code.selectionEnd, `\n${before.match(/^ */)[0]}${deeper}`);
}

code.addEventListener("keydown", (event) => {
  const { key, shiftKey } = event;
  const { selectionStart: start, selectionEnd: end } = code;
  if (key === "Shift" || event.isComposing || (key === "Tab" && tabLeaves)) return;
  tabLeaves = key === "Escape";
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const column = beforeCaret().length;
  if (key === "Tab" && (shiftKey || start < end)) shiftLines(shiftKey);
  else if (key === "Tab") replaceText(start, end, INDENT.slice(column % 4));
  else if (key === "Enter") newLine();
  else if (key === "Backspace" && start === end && /^ +$/.test(beforeCaret())) replaceText(start - (column % 4 || 4), end, "");
  else return;
  event.preventDefault();
});
code.addEventListener("pointerdown", () => (tabLeaves = false));
code.addEventListener("blur", () => (tabLeaves = true));
code.addEventListener("scroll", () => (gutter.scrollTop = code.scrollTop));
code.addEventListener("input", () => {
  numberLines();
  markLine(0);
});
numberLines();
