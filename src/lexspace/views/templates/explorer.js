// Suggestions while typing, and "/" to search. Every page works without this script.
const list = document.getElementById("suggestions");
let pending;

async function suggest(event) {
  pending?.abort();
  pending = new AbortController();
  const query = new URLSearchParams({ word: event.target.value });
  try {
    const response = await fetch(`/suggest?${query}`, { signal: pending.signal });
    list.replaceChildren(...(await response.json()).map((word) => new Option(word)));
  } catch {
    // A later keystroke took over, or the explorer has stopped.
  }
}

for (const input of document.querySelectorAll('input[list="suggestions"]')) {
  input.addEventListener("input", suggest);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("search").focus();
  }
});
