// The totals after each deal so far. Each line ends in its seat's number, so colour is not needed.
const Chart = (() => {
  "use strict";

  function drawChart(replay, at) {
    const ends = replay.frames.filter((frame) => frame.points);
    const lines = [replay.names.map(() => 0), ...ends.filter((frame) => frame.at <= at).map((frame) => frame.totals)];
    const top = Math.max(replay.target, ...ends.at(-1).totals);
    const x = (deal) => 36 + (226 * deal) / ends.length;
    const y = (total) => 166 - (154 * total) / top;
    const rule = (total, kind) =>
      `<path class="${kind}" d="M36 ${y(total)}H262"/><text x="30" y="${y(total) + 4}" text-anchor="end">${total}</text>`;
    const every = Math.ceil(ends.length / 10);
    const deals = ends.map((_, deal) => (deal % every ? "" : `<text x="${x(deal + 1)}" y="184" text-anchor="middle">${deal + 1}</text>`));
    const now = lines.at(-1);
    let above = Infinity;
    const seats = [...now.keys()].sort((one, other) => now[one] - now[other]).map((seat, order) => {
      // Labels keep apart, and inside the chart.
      above = Math.max(Math.min(y(now[seat]), above - 17), 10 + 17 * (now.length - 1 - order));
      const points = lines.map((totals, deal) => `${x(deal)},${y(totals[seat])}`).join(" ");
      const end = x(lines.length - 1) + 22;
      return `<g class="seat${seat}"><polyline points="${points}"/><path d="M${end - 22} ${y(now[seat])}L${end} ${above}"/>
        <circle cx="${end}" cy="${above}" r="8"/><text x="${end}" y="${above + 4}">${seat}</text></g>`;
    });
    document.getElementById("chart").innerHTML = [rule(0, "rule"), rule(Math.round(replay.target / 2), "rule"), rule(replay.target, "rule target"),
      '<text x="2" y="184">deal</text>', ...deals, ...(lines.length > 1 ? seats : [])].join("");
  }

  return { drawChart };
})();
