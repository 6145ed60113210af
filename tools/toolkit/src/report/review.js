// Steps through each game of a review. The board's squares are the picture's last groups, in order.
for (const stepper of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".stepper"))) {
  /** @type {{cells: string, text: string, at: number, blunder: boolean, input: string | null}[]} */
  const steps = JSON.parse(stepper.dataset.steps ?? "");
  const squares = [...stepper.querySelectorAll("g[transform]")];
  const pieces = JSON.parse(stepper.dataset.pieces ?? "");
  const [text, input] = ["p", "code"].map((tag) => /** @type {HTMLElement} */ (stepper.querySelector(tag)));
  const link = /** @type {HTMLAnchorElement} */ (stepper.nextElementSibling);
  let shown = 0;

  /** @param {number} index */
  const show = (index) => {
    shown = Math.max(0, Math.min(steps.length - 1, index));
    const [step, next] = [steps[shown], steps[shown + 1]];
    squares.forEach((square, place) => {
      square.innerHTML = pieces[step.cells[place]];
      square.classList.toggle("next", step.cells[place] === "-" && next !== undefined && next.cells[place] !== "-");
    });
    const address = new URLSearchParams(link.hash.slice(1));
    address.set("at", String(step.at));
    link.hash = String(address);
    text.textContent = step.text;
    input.textContent = step.input;
    input.hidden = step.input === null;
  };
  const nextBlunder = () => {
    const later = steps.findIndex((step, index) => index > shown && step.blunder);
    return later >= 0 ? later : steps.findIndex((step) => step.blunder);
  };
  const targets = [() => 0, () => shown - 1, () => shown + 1, () => steps.length, nextBlunder];
  stepper.querySelectorAll("button").forEach((button, index) => {
    button.addEventListener("click", () => show(targets[index]()));
    button.disabled = targets[index] === nextBlunder && nextBlunder() < 0;
  });
  stepper.addEventListener("keydown", (event) => {
    const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (change) show(shown + change);
  });
  show(Number(stepper.dataset.first));
}
