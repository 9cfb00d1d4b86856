// Makes a browser behave like a display: full screen at a click or F, awake, with no pointer.

const POINTER_MS = 2500;

export function kiosk() {
  const fill = () => document.documentElement.requestFullscreen?.().catch(() => {});
  addEventListener("click", fill);
  addEventListener("keydown", ({ key }) => key === "f" && fill());

  // Browsers may refuse, and they let go whenever the page is hidden.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();

  let timer;
  const stir = () => {
    document.body.classList.remove("still");
    clearTimeout(timer);
    timer = setTimeout(() => document.body.classList.add("still"), POINTER_MS);
  };
  addEventListener("pointermove", stir);
  stir();
}
