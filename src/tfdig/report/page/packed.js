// JSON that details.cc compressed, in an element's `data-packed`.

export function unpack({ dataset }) {
  const binary = atob(dataset.packed);
  delete dataset.packed;
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
