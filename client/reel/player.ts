// The storyboard's script: a shot's card, or its place in the strip, seeks the
// film to it, and the shot that is playing is marked.

function connect(video: HTMLVideoElement): void {
  const cards = [...document.querySelectorAll<HTMLElement>("article")];
  const links = [...document.querySelectorAll<HTMLElement>("nav a")];
  const starts = cards.map((card) => Number(card.dataset.start));

  for (const shots of [cards, links]) {
    shots.forEach((element, shot) => {
      element.addEventListener("click", () => {
        video.currentTime = starts[shot] ?? 0;
        // A browser may refuse to play; the film then waits at the shot.
        video.play().catch(() => undefined);
      });
    });
  }

  let current = -1;
  video.addEventListener("timeupdate", () => {
    const begun = starts.filter((start) => start <= video.currentTime);
    const shot = Math.max(begun.length - 1, 0);
    if (shot === current) return;
    for (const shots of [cards, links]) {
      shots[current]?.removeAttribute("aria-current");
      shots[shot]?.setAttribute("aria-current", "true");
    }
    current = shot;
    const link = links[shot];
    const strip = link?.parentElement;
    strip?.scrollTo({ left: (link?.offsetLeft ?? 0) - strip.clientWidth / 2 });
  });
}

const video = document.querySelector("video");
if (video !== null) connect(video);

export {};
