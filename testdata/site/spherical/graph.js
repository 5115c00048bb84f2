// Shows the chosen node's statement in the panel. It knows nothing of cg, which tells the statement by its text.

const nodes = [...document.querySelectorAll(".graph svg a")];
const addressOf = (node) => new URL(node.getAttribute("href"), location.href);

async function show() {
  const node = nodes.find((each) => addressOf(each).hash === location.hash);
  if (!node) return;
  const home = addressOf(node);
  const page = new DOMParser().parseFromString(await (await fetch(home)).text(), "text/html");
  if (home.hash !== location.hash) return; // Another node was chosen meanwhile.

  const statement = page.querySelector(home.hash);
  statement.removeAttribute("id");
  for (const link of statement.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), home);
  const more = Object.assign(document.createElement("a"), { href: home, className: "hint", textContent: "Read it in its chapter" });
  document.querySelector("#panel").replaceChildren(statement, more);
  for (const each of nodes) each.classList.toggle("chosen", each === node);
}

for (const node of nodes) {
  node.addEventListener("click", (event) => {
    event.preventDefault();
    location.hash = addressOf(node).hash;
  });
}
addEventListener("hashchange", show);
show();
