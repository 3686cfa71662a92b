// What the scripted model says in the pictures.

export const MORTGAGE_VIEW = `<style>
  .layout { display: grid; gap: 20px 32px; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); }
  label { display: grid; gap: 4px; grid-template-columns: 1fr auto; margin: 0 0 14px; }
  label input { grid-column: span 2; width: 100%; margin: 0; accent-color: var(--color-accent); }
  output { font-weight: 600; font-variant-numeric: tabular-nums; }
  #monthly { font-size: 32px; font-weight: 600; line-height: 40px; letter-spacing: -0.02em; }
  .note { color: var(--color-text-tertiary); font-size: 13px; }
  #years { display: flex; gap: 2px; height: 84px; margin: 12px 0 6px; }
  #years div { display: flex; flex: 1; align-items: end; overflow: hidden; border-radius: 2px; background: var(--color-accent-border); }
  #years i { flex: 1; background: var(--color-accent); }
</style>
<div class="layout">
  <form>
    <label>Loan <output></output><input name="loan" type="range" min="100000" max="900000" step="10000" value="420000"></label>
    <label>Interest rate <output></output><input name="rate" type="range" min="1" max="10" step="0.1" value="5.4"></label>
    <label>Term <output></output><input name="term" type="range" min="10" max="40" value="30"></label>
  </form>
  <div>
    <div class="note">Monthly payment</div>
    <div id="monthly"></div>
    <div id="years"></div>
    <div class="note">The share of each year’s payments that is interest</div>
  </div>
</div>
<script>
  const form = document.forms[0];
  const dollars = (amount) => "$" + Math.round(amount).toLocaleString("en");
  function draw() {
    const [loan, rate, term] = [...form.querySelectorAll("input")].map((input) => input.valueAsNumber);
    const growth = 1 + rate / 1200;
    const labels = [dollars(loan), rate + "%", term + " years"];
    form.querySelectorAll("output").forEach((output, index) => (output.value = labels[index]));
    monthly.textContent = dollars((loan * (growth - 1)) / (1 - growth ** (-12 * term)));
    const share = (year) => 100 * (1 - growth ** (6 - 12 * (term - year)));
    years.innerHTML = Array.from({ length: term }, (_, year) => '<div><i style="height:' + share(year) + '%"></i></div>').join("");
  }
  form.addEventListener("input", draw);
  draw();
</script>`;

export const MORTGAGE_ANSWER = `At 5.4% you would pay **$2,358 a month**. A shorter term costs more each month, and far less in all:

| Term | Monthly payment | Total interest |
|---|--:|--:|
| 30 years | $2,358 | $429,000 |
| 20 years | $2,865 | $268,000 |

Move the sliders, then ask me about what you see.`;

export const CODE_ANSWER = `Use \`entry\`, which looks the key up once:

\`\`\`rust
let mut counts: HashMap<&str, usize> = HashMap::new();
for word in text.split_whitespace() {
    *counts.entry(word).or_default() += 1;
}
\`\`\`

- \`or_default\` inserts \`0\` for a new word.
- Use a \`BTreeMap\` if you want the words in order.`;

export const OTHER_TITLES = [
  "Four days in Lisbon on a budget",
  "Why the sky is blue, with a scattering demo",
  "Flash cards for Spanish verbs",
  "Compare three sorting algorithms",
];
