// Playing cards, drawn once as SVG symbols. A card is one character of RANKS; "?" is a back.
const Cards = (() => {
  "use strict";

  const RANKS = "A23456789TJQK*";
  const SUITS = [
    ["#1c2230", "M0-10C3-5 9-2 9 3a4.6 4.6 0 0 1-8 3q0 3 3 5h-8q3-2 3-5a4.6 4.6 0 0 1-8-3C-9-2-3-5 0-10z"],
    ["#c5222f", "M0 10C-3 5-9.5 1-9.5-4.2a4.9 4.9 0 0 1 9.5-1.5 4.9 4.9 0 0 1 9.5 1.5C9.5 1 3 5 0 10z"],
    ["#1c2230", "M-2.5-1.5a4.7 4.7 0 1 1 5 0A4.6 4.6 0 1 1 1 4q0 4 3 6h-8q3-2 3-6a4.6 4.6 0 1 1-1.5-5.5z"],
    ["#c5222f", "M0-11Q3-5 8 0 3 5 0 11-3 5-8 0-3-5 0-11z"],
  ];
  const STAR = "M0-10l2.9 6.2 6.6.8-4.9 4.6 1.3 6.6L0 4.9-5.9 8.2l1.3-6.6-4.9-4.6 6.6-.8z";
  // For each number, the heights of the pips in the two side columns, and in the middle one.
  const PIPS = {
    2: [[], [-1, 1]], 3: [[], [-1, 0, 1]], 4: [[-1, 1], []], 5: [[-1, 1], [0]], 6: [[-1, 0, 1], []],
    7: [[-1, 0, 1], [-0.5]], 8: [[-1, 0, 1], [-0.5, 0.5]], 9: [[-1, -0.33, 0.33, 1], [0]],
    T: [[-1, -0.33, 0.33, 1], [-0.66, 0.66]],
  };
  const CROWNS = {
    J: "M-11 6Q-12-7 0-7 8-7 13-12 12-3 11 6z",
    Q: "M-11 6l-2-12 5 5 2-8 4 6 2-8 2 8 4-6 2 8 5-5-2 12z",
    K: "M-11 6l-2-15 8 7 5-10 5 10 8-7-2 15z",
  };

  function cardFace(rank) {
    const [colour, pip] = rank === "*" ? ["#6b2fb3", STAR] : SUITS[RANKS.indexOf(rank) % 4];
    const put = (path, x, y, size, turn = 0) =>
      `<path d="${path}" transform="translate(${x} ${y}) scale(${size}) rotate(${turn})"/>`;
    const label = written(rank);
    const squeeze = rank === "T" ? 'textLength="24" lengthAdjust="spacingAndGlyphs"' : "";
    const corner = `<text x="15" y="29" ${squeeze}>${label}</text>${put(pip, 15, 43, 0.85)}`;
    let middle = put(pip, 50, 70, 2.3);
    if (rank in PIPS) {
      const [sides, centre] = PIPS[rank];
      const spots = [...sides.flatMap((y) => [[37, y], [63, y]]), ...centre.map((y) => [50, y])];
      middle = spots.map(([x, y]) => put(pip, x, 70 + 38 * y, 0.88, y > 0 ? 180 : 0)).join("");
    } else if (rank in CROWNS) {
      middle = `<rect x="29" y="22" width="42" height="96" rx="4" fill="#fbefcb" stroke="${colour}"/>
        <g fill="#d9a21b">${put(CROWNS[rank], 50, 46, 1.25)}${put(CROWNS[rank], 50, 94, 1.25, 180)}</g>
        ${put(pip, 50, 70, 1.2)}`;
    }
    const mark = isSwoopCard(rank) ? `<g fill="#b8860b">${put(STAR, 15, 64, 0.9)}</g>` : "";
    return `<rect x="1" y="1" width="98" height="138" rx="9" stroke="#8b918e" fill="${isSwoopCard(rank) ? "#fff3c4" : "#fffefb"}"/>
      <g fill="${colour}" font-size="28" font-weight="700" text-anchor="middle">
      ${corner}<g transform="rotate(180 50 70)">${corner}</g>${middle}</g>${mark}`;
  }

  let swoopCards = "";
  const isSwoopCard = (rank) => swoopCards.includes(rank);

  function defineCards(ranks) {
    swoopCards = ranks;
    const back = `<rect x="1" y="1" width="98" height="138" rx="9" fill="#fffefb" stroke="#8b918e"/>
      <rect x="7" y="7" width="86" height="126" rx="5" fill="url(#weave)"/>`;
    const symbol = (rank, art) => `<symbol id="card${RANKS.indexOf(rank)}" viewBox="0 0 100 140">${art}</symbol>`;
    document.getElementById("deck")?.remove();
    document.body.insertAdjacentHTML("beforeend", `<svg id="deck" width="0" height="0" aria-hidden="true">
      <pattern id="weave" width="12" height="12" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <path d="M0 0h12v12H0z" fill="#27478a"/><path d="M0 0h12M0 0v12" stroke="#9db5e8" stroke-width="2.5"/></pattern>
      ${symbol("?", back)}${[...RANKS].map((rank) => symbol(rank, cardFace(rank))).join("")}</svg>`);
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children); // a string becomes text, never markup
    return made;
  }

  const written = (rank) => ({ T: "10", "*": "✱", "?": "" })[rank] ?? rank;
  const spoken = (rank) => ({ A: "ace", T: "10", J: "jack", Q: "queen", K: "king", "*": "joker", "?": "hidden card" })[rank] ?? rank;

  function card(rank, className = "") {
    const made = element("span", `card ${className}`);
    made.innerHTML = `<svg viewBox="0 0 100 140" aria-hidden="true"><use href="#card${RANKS.indexOf(rank)}"/></svg>`;
    made.dataset.rank = written(rank); // shown in place of the picture, where that would be too small
    made.classList.toggle("star", isSwoopCard(rank));
    return Object.assign(made, { role: "img", ariaLabel: spoken(rank) });
  }

  return { RANKS, card, defineCards, element, isSwoopCard, spoken, written };
})();
