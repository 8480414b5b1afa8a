// A photo that will not load leaves the initials beneath it.
for (const photo of document.querySelectorAll(".avatar img")) {
  if (photo.complete && !photo.naturalWidth) photo.remove();
  photo.addEventListener("error", () => photo.remove());
}
