"""Whether the things on a page overlap, or leave the screen, by their boxes."""

LONG_NAMES = [
    "The Magnificent Card Counters of Room 4",
    "Wolfeschlegelsteinhausen-Bergerdorff",
    "Distributed Systems Study Group Alpha",
    "Distributed Systems Study Group Beta",
    "A Made-Up Name of Thirty-Nine Character",
    "W" * 60,
    "swoop-there-it-is-final-v2-really",
    "Overfitted and Underprepared Again",
]
ON_THE_FELT = (
    ".plate, .slots, .hand > *, #pile .fan:not(.taken), #pile > small, #caption > *, #controls"
)
_CLASHES = """(selector) => {
  const things = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility())
    .map((one) => ({ one, box: one.getBoundingClientRect() }));
  const said = ({ one }) => `${one.id || one.className || one.tagName} (${one.textContent})`;
  const shared = (a, b) => Math.min(
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  const isIn = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
    && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const found = things.length ? [] : ["there is nothing to measure"];
  things.forEach((thing, at) => {
    const frame = thing.one.closest("#felt")?.getBoundingClientRect() ?? screen;
    if (!isIn(thing.box, screen) || !isIn(thing.box, frame)) found.push(`${said(thing)} is cut`);
    for (const other of things.slice(0, at)) {
      const isOneFan = thing.one.parentNode === other.one.parentNode && thing.one.closest(".fan");
      if (!isOneFan && shared(thing.box, other.box) > 1) {
        found.push(`${said(thing)} covers ${said(other)}`);
      }
    }
  });
  return found;
}"""


def clashes(page, selector):
    return page.evaluate(_CLASHES, selector)
