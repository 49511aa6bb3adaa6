// Searching and printing. The page is whole without this, and nothing here turns text into markup.
"use strict";
const search = document.getElementById("search");
const matchCount = document.getElementById("matches");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const maxHighlights = 500;

// The index is made at the first search, so that it does not delay the opening.
let tenants, branches;

function textOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) text += walker.currentNode.data + " ";
  return text.toLowerCase();
}

function branchOf(item) {
  const [row, list] = item.children;
  const about = textOf(row.lastElementChild);
  const labels = all("[title]", row).map((element) => ({ element, text: element.title + " " + about }));
  return { item, labels, text: labels.length ? null : row.firstElementChild.textContent + " " + about, below: [...(list?.children ?? [])].map(branchOf) };
}

function show(element, wanted) {
  if (element.hidden === wanted) element.hidden = !wanted;
  return wanted;
}

// Returns how many names match. The domains above them stay, as their path.
function filterBranch(branch, matches) {
  let count = branch.text !== null && matches(branch.text) ? 1 : 0;
  for (const label of branch.labels) count += show(label.element, matches(label.text));
  for (const child of branch.below) count += filterBranch(child, matches);
  show(branch.item, count > 0);
  return count;
}

function highlight(words) {
  if (!CSS.highlights) return;
  const found = new Highlight();
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_ALL,
    (node) => (node.hidden ? NodeFilter.FILTER_REJECT : node.data ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP));
  while (words.length && found.size < maxHighlights && walker.nextNode()) {
    const node = walker.currentNode, text = node.data.toLowerCase();
    for (const word of words) {
      const at = text.indexOf(word);
      if (at >= 0) found.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
    }
  }
  CSS.highlights.set("match", found);
}

function filter() {
  const rows = all(".overview tbody tr");
  tenants ??= all("article").map((article, i) => ({ article, row: rows[i], text: textOf(article) }));
  branches ??= all(".tree > li").map(branchOf);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  const shown = tenants.filter((t) => show(t.row, show(t.article, matches(t.text)))).length;
  for (const row of all("#everywhere tbody tr")) show(row, matches(textOf(row)));
  const names = branches.reduce((sum, branch) => sum + filterBranch(branch, matches), 0);
  matchCount.textContent = words.length ? `Only what matches "${search.value.trim()}": ${shown} of ${tenants.length} tenants, and ${names} in the tree of names` : "";
  highlight(words);
}

function clearSearch() {
  search.value = "";
  filter();
}

search.hidden = false;
search.addEventListener("input", filter);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus({ preventScroll: true });
    search.select();
  } else if (event.key === "Escape" && search.value) {
    clearSearch();
  } else if (event.key === "Enter" && event.target === search) {
    const first = document.querySelector("article:not([hidden])") ?? document.getElementById("names");
    first.focus({ preventScroll: true });
    first.scrollIntoView();
  }
});

// A link in the tree may lead to a tenant that the search hides.
document.addEventListener("click", (event) => {
  const target = event.target.closest("a")?.hash.slice(1);
  if (target && document.getElementById(target)?.hidden) clearSearch();
});

let openedForPrint = [];
addEventListener("beforeprint", () => (openedForPrint = all("details:not([open])")).forEach((details) => (details.open = true)));
addEventListener("afterprint", () => openedForPrint.forEach((details) => (details.open = false)));
