// Play each figure's chains, unless the reader's system asks for no motion.
for (const player of document.querySelectorAll(".player")) {
  const [button, slider, counter] = ["button", "input", "output"].map(tag => player.querySelector(tag));
  let timer = null;
  const draw = () => {
    counter.value = slider.value;
    player.parentNode.style.setProperty("--frame", slider.value - 1);
  };
  const advance = () => {
    slider.value = (slider.value % slider.max) + 1;
    draw();
  };
  const play = playing => {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 150) : null;
    button.textContent = playing ? "Pause" : "Play";
  };
  button.onclick = () => play(!timer);
  slider.oninput = () => {
    play(false);
    draw();
  };
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

// A link into anything folded unfolds it, and paper gets them all.
const unfold = () => document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
addEventListener("hashchange", unfold);
unfold();
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
});
