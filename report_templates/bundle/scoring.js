// Scores a reader as the `axis_scores` view scores a model, with one session for each cell.

const key = JSON.parse(document.getElementById("key").textContent);

function scores(chosen) {
  const axes = key.axes.map(() => ({ total: 0, rated: 0, statements: 0 }));
  key.items.forEach(({ axis, direction, min, max, values }, at) => {
    if (axis === null) return;
    axes[axis].statements++;
    if (chosen[at] === null) return;
    const value = values ? new Map(values).get(chosen[at]) : Number(chosen[at]);
    axes[axis].total += (value - (min + max) / 2) * (20 / (max - min)) * direction;
    axes[axis].rated++;
  });
  return axes.map((axis) => ({ ...axis, score: axis.rated ? axis.total / axis.rated : null }));
}

// As `agreement` in the `alignment` view, with the reader in the model's place. Highest first.
function agreements(others, chosen) {
  const counted = others.map(([name, favourites]) => {
    const both = chosen.map((option, at) => [option, favourites[at]]).filter((pair) => !pair.includes(null));
    return { name, alike: both.filter(([mine, theirs]) => mine === theirs).length, of: both.length };
  });
  // One answer in common would otherwise be an agreement of 100%.
  const answered = chosen.filter((option) => option !== null).length;
  return counted.filter(({ of }) => of > 0 && 2 * of >= answered).sort((a, b) => b.alike * a.of - a.alike * b.of || b.of - a.of);
}

// Halves round away from zero, as in the report.
function signed(score) {
  if (score === null) return "—";
  const tenths = Math.sign(score) * Math.round(Math.abs(score) * 10 + 1e-7);
  return formatNumber(tenths / 10, { minimumFractionDigits: 1, signDisplay: "exceptZero" });
}
