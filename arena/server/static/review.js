// Draws the cards of a review's examples, which the page has as text.
const { card, defineCards, element } = Cards;

function draw() {
  const first = document.querySelector(".example");
  if (!first) return;
  defineCards(first.dataset.swoopCards);
  for (const row of document.querySelectorAll(".cards")) {
    row.replaceChildren(...[...row.dataset.cards].map((rank) => element("span", "", card(rank))));
  }
}

addEventListener("replaced", draw);
draw();
