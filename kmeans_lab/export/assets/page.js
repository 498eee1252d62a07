// What the report's page does beyond showing itself. It reads without any of this.
const all = (selector) => [...document.querySelectorAll(selector)];
const dialog = document.querySelector("dialog");

// The bar's panels close at any click but one on their own text.
function closePanels(except) {
  for (const menu of all(".bar details")) menu.open &&= menu === except;
}
addEventListener("click", ({ target }) => closePanels(!target.closest("a") && target.closest(".bar details")));
addEventListener("keydown", ({ key }) => key === "Escape" && closePanels());

// A picture fills the screen when it is clicked.
for (const picture of all("main img:not(.formula, a img)")) {
  const enlarge = () => {
    dialog.querySelector("img")?.remove();
    dialog.append(Object.assign(new Image(), { src: picture.src, alt: picture.alt }));
    dialog.showModal();
    dialog.scrollTo(0, 0);
  };
  picture.classList.add("enlarges");
  picture.tabIndex = 0;
  picture.onclick = enlarge;
  picture.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), enlarge());
}
dialog.onclick = () => dialog.close();

// Copying a selection works on any page, and the clipboard's own API only on a secure one.
for (const code of all(".cell pre")) {
  const button = document.querySelector("#copy").content.firstElementChild.cloneNode(true);
  const idle = button.textContent;
  code.before(button);
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    if (!document.execCommand("copy")) return;
    getSelection().removeAllRanges();
    button.textContent = button.dataset.done;
    setTimeout(() => { button.textContent = idle; }, 1500);
  };
}

// A presenter's keys step the player in view. Past its first or last step they turn the page.
addEventListener("keydown", (event) => {
  const offCentre = (player) => {
    const { top, bottom } = player.getBoundingClientRect();
    return Math.abs(top + bottom - innerHeight) / 2;
  };
  const inView = all(".kmeans-player").filter((player) => offCentre(player) < innerHeight / 2);
  const player = inView.includes(event.target) ? event.target : inView.sort((a, b) => offCentre(a) - offCentre(b))[0];
  if (!dialog.open && player?.followKey(event)) player.scrollIntoView({ block: "nearest" });
});

// For print: how narrow each table can get, in its own type size.
const tables = all("table");
for (const table of tables) table.style.cssText = "width: min-content; font-size: 12px";
const widths = tables.map((table) => table.offsetWidth / 12);
tables.forEach((table, n) => { table.style.cssText = `--least-ems: ${widths[n]}`; });
