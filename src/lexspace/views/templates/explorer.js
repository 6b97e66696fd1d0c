// Suggestions while typing, "/" to search, and the place in a list. Every page works without this script.
// The list is our own, since a browser's would hide "receive" from somebody who has typed "recieve".
const list = document.getElementById("suggestions");
let pending;

function close(input) {
  pending?.abort();
  list.replaceChildren();
  input.setAttribute("aria-expanded", "false");
  input.removeAttribute("aria-activedescendant");
}

function option(word, number) {
  const item = document.createElement("li");
  item.id = `suggestion-${number}`;
  item.textContent = word;
  item.setAttribute("role", "option");
  return item;
}

async function suggest(input) {
  pending?.abort();
  pending = new AbortController();
  const query = new URLSearchParams({ word: input.value });
  let words;
  try {
    words = await (await fetch(`/suggest?${query}`, { signal: pending.signal })).json();
  } catch {
    return; // A later keystroke took over, or the explorer has stopped.
  }
  input.after(list);
  list.replaceChildren(...words.map(option));
  input.setAttribute("aria-expanded", String(words.length > 0));
  input.removeAttribute("aria-activedescendant");
}

function move(input, step) {
  const items = [...list.children];
  const at = items.findIndex((item) => item.id === input.getAttribute("aria-activedescendant"));
  const next = items.at(at < 0 && step < 0 ? -1 : (at + step) % items.length);
  for (const item of items) item.setAttribute("aria-selected", String(item === next));
  input.setAttribute("aria-activedescendant", next.id);
  input.value = next.textContent;
}

for (const input of document.querySelectorAll('input[role="combobox"]')) {
  input.addEventListener("input", () => (input.value ? suggest(input) : close(input)));
  input.addEventListener("blur", () => close(input));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!list.children.length || !(step || event.key === "Escape")) return;
    event.preventDefault();
    step ? move(input, step) : close(input);
  });
}

list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose the focus first
list.addEventListener("click", (event) => {
  if (event.target === list) return;
  const input = list.previousElementSibling;
  input.value = event.target.textContent;
  input.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("search").select();
  }
});

// "Show more" keeps the reader's place. In a sketch every list grows, so there is no such place.
for (const more of document.querySelectorAll('a[href*="top="]:not([href*="sketch?"])')) {
  more.addEventListener("click", () => sessionStorage.setItem(more.href, scrollY));
}
const place = sessionStorage.getItem(location.href);
sessionStorage.removeItem(location.href);
if (place) scrollTo(0, Number(place));
