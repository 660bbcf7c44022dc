// A display's pictures, decoded off the main thread. When they come too fast, the newest wins.

export function onFrames(cabinet, display, draw) {
  cabinet.on(`output:${display}`, ({ png }) =>
    cabinet.stream(display, async () => {
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      draw(await createImageBitmap(new Blob([bytes], { type: "image/png" })));
    }),
  );
}
